#include "compiler/frontend/expand/value.h"

#include "compiler/frontend/expand/types.h"

#include <string.h>

const FxValue fx_poison = {.kind = FX_VALUE_POISON};
const FxValue fx_none = {.kind = FX_VALUE_NONE};

FxType fx_notation_type(FxNotation notation) {
    return notation == FX_AS_BOOL ? FX_BOOL : notation == FX_AS_FLOAT ? FX_FLOAT : FX_WORD;
}

double fx_scalar_number(FxScalar scalar, FxNotation notation) {
    if (notation == FX_AS_FLOAT)
        return scalar.real;
    return notation == FX_AS_INT ? (double)(int32_t)scalar.word : (double)scalar.word;
}

FxValue *fx_value_copy(FxArena *arena, const FxValue *value) {
    FxValue *copy = fx_arena_copy(arena, value, 1, sizeof *value);
    copy->signal = 0;
    return copy;
}

const FxValue *fx_value_number(FxArena *arena, FxNumberType type, const FxRef *parts) {
    FxValue *value = FX_NEW(arena, FxValue, 1);
    value->kind = FX_VALUE_NUMBER;
    value->number.type = type;
    memcpy(value->number.parts, parts, type.width * sizeof *parts);
    return value;
}

const FxValue *fx_value_scalar(FxArena *arena, FxNotation notation, FxRef ref) {
    return fx_value_number(arena, (FxNumberType){notation, 1, false}, &ref);
}

const FxValue *fx_value_part(FxArena *arena, const FxValue *number, uint32_t part) {
    return fx_value_scalar(arena, number->number.type.notation, number->number.parts[part]);
}

const FxValue *fx_value_text(FxArena *arena, FxValueKind kind, const FxName *name, FxSpan origin) {
    return fx_value_copy(arena, &(FxValue){.kind = kind, .text = {name, origin}});
}

static bool is_group(const FxValue *value) {
    return value->kind == FX_VALUE_LIST || value->kind == FX_VALUE_RECORD;
}

const FxValue *fx_value_regroup(FxArena *arena, const FxValue *group, const FxValue *const *items) {
    uint64_t size = group->group.count;
    for (uint32_t i = 0; i < group->group.count; i++) {
        if (fx_is_poison(items[i]))
            return &fx_poison;
        size += is_group(items[i]) ? items[i]->group.size : 0;
    }
    FxValue *copy = fx_value_copy(arena, group);
    copy->group.items = items;
    copy->group.size = size < UINT32_MAX ? (uint32_t)size : UINT32_MAX;
    return copy;
}

const FxValue *fx_value_list(FxArena *arena, const FxValue *const *items, uint32_t count) {
    return fx_value_regroup(arena, &(FxValue){.kind = FX_VALUE_LIST, .group.count = count}, items);
}

const FxValue *fx_value_record(FxArena *arena, const FxSyntax *declaration, FxName *const *names,
                               const FxValue *const *items, uint32_t count) {
    const FxValue record = {.kind = FX_VALUE_RECORD,
                            .group = {.count = count, .names = names, .declaration = declaration}};
    return fx_value_regroup(arena, &record, items);
}

const FxValue *fx_value_replace(FxArena *arena, const FxValue *group, uint32_t at,
                                const FxValue *item) {
    const FxValue **items =
        fx_arena_copy(arena, group->group.items, group->group.count, sizeof(const FxValue *));
    items[at] = item;
    return fx_value_regroup(arena, group, items);
}

uint32_t fx_value_field(const FxValue *record, const char *name) {
    for (uint32_t i = 0; i < record->group.count; i++)
        if (strcmp(record->group.names[i]->text, name) == 0)
            return i;
    return FX_NONE;
}

const char *fx_value_type_name(const FxValue *value) {
    static const char *const names[] = {
        [FX_VALUE_POISON] = "error",      [FX_VALUE_NONE] = "none",
        [FX_VALUE_ENUM] = "enum",         [FX_VALUE_STRING] = "string",
        [FX_VALUE_LIST] = "list",         [FX_VALUE_RECORD] = "record",
        [FX_VALUE_FUNCTION] = "function", [FX_VALUE_GENERATOR] = "generator",
        [FX_VALUE_RANGE] = "range",       [FX_VALUE_ARRAY] = "array",
        [FX_VALUE_STATE] = "state",
    };
    if (value->kind == FX_VALUE_NUMBER)
        return fx_number_type_name(value->number.type);
    if (value->kind == FX_VALUE_RECORD && value->group.declaration)
        return value->group.declaration->name->text;
    return names[value->kind];
}

const char *fx_value_describe(FxArena *arena, const FxValue *value) {
    if (value->kind == FX_VALUE_NONE)
        return "none";
    if (value->kind == FX_VALUE_ENUM)
        return fx_format(arena, ".%s", value->text.name->text);
    if (value->kind == FX_VALUE_LIST)
        return fx_format(arena, "a list of %u", value->group.count);
    if (value->kind == FX_VALUE_RECORD && value->group.declaration)
        return fx_with_article(arena, fx_outer_name(value->group.declaration)->text);
    return fx_with_article(arena, fx_value_type_name(value));
}

/* Inside an array, its element's scalars are the columns. */
static FxLeafKinds element_kinds(FxLeafKinds kinds) {
    return kinds & FX_COLUMNS ? FX_SCALARS : (FxLeafKinds)0;
}

bool fx_is_library_record(const FxValue *value, const char *name) {
    const FxSyntax *record = value->kind == FX_VALUE_RECORD ? value->group.declaration : NULL;
    return record && record->span.source->origin == FX_FROM_LIBRARY &&
           strcmp(record->name->text, name) == 0;
}

void fx_value_leaves(FxArena *arena, const FxValue *value, FxLeafKinds kinds, FxWords *leaves) {
    if (value->kind == FX_VALUE_NUMBER && kinds & FX_SCALARS) {
        for (uint32_t i = 0; i < value->number.type.width; i++)
            FX_PUSH(arena, *leaves, value->number.parts[i]);
    } else if (is_group(value)) {
        for (uint32_t i = 0; i < value->group.count; i++)
            fx_value_leaves(arena, value->group.items[i], kinds, leaves);
    } else if (value->kind == FX_VALUE_ARRAY) {
        for (uint32_t i = 0; kinds & FX_EXTENTS && i < value->array.dimensions; i++)
            FX_PUSH(arena, *leaves, value->array.extent[i]);
        fx_value_leaves(arena, value->array.element, element_kinds(kinds), leaves);
    }
}

const FxValue *fx_value_with_leaves(FxArena *arena, const FxValue *value, FxLeafKinds kinds,
                                    const FxRef **leaves) {
    if (value->kind == FX_VALUE_NUMBER && kinds & FX_SCALARS) {
        *leaves += value->number.type.width;
        return fx_value_number(arena, value->number.type, *leaves - value->number.type.width);
    }
    if (is_group(value)) {
        const FxValue **items = FX_NEW(arena, const FxValue *, value->group.count);
        for (uint32_t i = 0; i < value->group.count; i++)
            items[i] = fx_value_with_leaves(arena, value->group.items[i], kinds, leaves);
        return fx_value_regroup(arena, value, items);
    }
    if (value->kind != FX_VALUE_ARRAY)
        return value;
    FxValue *array = fx_value_copy(arena, value);
    for (uint32_t i = 0; kinds & FX_EXTENTS && i < value->array.dimensions; i++)
        array->array.extent[i] = *(*leaves)++;
    array->array.element =
        fx_value_with_leaves(arena, value->array.element, element_kinds(kinds), leaves);
    return array;
}

void fx_value_name_leaves(FxArena *arena, const FxValue *value, const char *path,
                          FxColumnInfos *infos) {
    const char *dot = *path ? "." : "";
    if (value->kind == FX_VALUE_ARRAY) {
        fx_value_name_leaves(arena, value->array.element, path, infos);
    } else if (value->kind == FX_VALUE_NUMBER) {
        const FxNumberType type = value->number.type;
        const char *letters = type.is_color ? "rgba" : "xyzw";
        for (uint32_t i = 0; i < type.width; i++) {
            const char *name =
                type.width == 1 ? path : fx_format(arena, "%s%s%c", path, dot, letters[i]);
            FX_PUSH(arena, *infos, (FxColumnInfo){name, type.notation});
        }
    } else if (is_group(value)) {
        for (uint32_t i = 0; i < value->group.count; i++) {
            const char *name =
                value->kind == FX_VALUE_LIST
                    ? fx_format(arena, "%s[%u]", path, i)
                    : fx_format(arena, "%s%s%s", path, dot, value->group.names[i]->text);
            fx_value_name_leaves(arena, value->group.items[i], name, infos);
        }
    }
}

bool fx_values_have_one_shape(const FxValue *a, const FxValue *b) {
    if (a->kind != b->kind)
        return false;
    switch (a->kind) {
    case FX_VALUE_NUMBER:
        return a->number.type.notation == b->number.type.notation &&
               a->number.type.width == b->number.type.width;
    case FX_VALUE_ENUM:
    case FX_VALUE_STRING:
        return a->text.name == b->text.name;
    case FX_VALUE_ARRAY:
        return a->array.dimensions == b->array.dimensions &&
               fx_values_have_one_shape(a->array.element, b->array.element);
    case FX_VALUE_LIST:
    case FX_VALUE_RECORD:
        if (a->group.count != b->group.count || a->group.declaration != b->group.declaration)
            return false;
        for (uint32_t i = 0; i < a->group.count; i++)
            if (!fx_values_have_one_shape(a->group.items[i], b->group.items[i]) ||
                (a->kind == FX_VALUE_RECORD && a->group.names[i] != b->group.names[i]))
                return false;
        return true;
    case FX_VALUE_FUNCTION:
        return a->function.syntax == b->function.syntax &&
               a->function.captured == b->function.captured;
    default:
        return a == b || a->kind == FX_VALUE_NONE;
    }
}
