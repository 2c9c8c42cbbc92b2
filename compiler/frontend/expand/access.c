/* Reading and replacing the named parts of values: fields and components. */
#include "compiler/frontend/expand/expander.h"
#include "compiler/frontend/spelling.h"

#include <string.h>

/* Gives how many components a name like "xy" or "rgb" picks, or 0. */
static uint8_t parse_swizzle(const char *name, uint32_t width, uint32_t picks[4]) {
    const char *letters = strchr("xyzw", name[0]) ? "xyzw" : "rgba";
    uint8_t count = 0;
    for (; name[count]; count++) {
        const char *letter = memchr(letters, name[count], width);
        if (!letter || count == 4 || width == 1)
            return 0;
        picks[count] = (uint32_t)(letter - letters);
    }
    return count;
}

static const FxValue *refuse_member(FxExpander *expander, FxSpan span, const FxValue *value,
                                    const FxName *name) {
    fx_fail(expander, span, "%s has no `.%s`", fx_value_describe(expander->arena, value),
            name->text);
    if (value->kind == FX_VALUE_NUMBER && value->number.type.width > 1)
        fx_report_help(expander->diagnostics, "its parts are %.*s",
                       value->number.type.width * 3 - 1,
                       value->number.type.is_color ? ".r .g .b .a" : ".x .y .z .w");
    if (value->kind == FX_VALUE_LIST && strcmp(name->text, "length") == 0)
        fx_report_help(expander->diagnostics, "write `len(list)`");
    if (value->kind == FX_VALUE_NONE && parse_swizzle(name->text, 4, (uint32_t[4]){0}))
        fx_report_help(expander->diagnostics, "a function gives none unless it has a `return`");
    if (fx_matrix_size(value))
        fx_report_help(expander->diagnostics, "its columns are `m[0]`, `m[1]` and so on");
    if (value->kind != FX_VALUE_RECORD || fx_matrix_size(value))
        return &fx_poison;
    FxSpelling spelling = {.word = name->text};
    FxText fields = fx_text(expander->arena);
    for (uint32_t i = 0; i < value->group.count; i++) {
        fx_spelling_offer(&spelling, value->group.names[i]->text);
        fx_text_print(&fields, "%s%s", i ? ", " : "", value->group.names[i]->text);
    }
    if (spelling.best)
        fx_report_help(expander->diagnostics, "did you mean `.%s`?", spelling.best);
    else
        fx_report_help(expander->diagnostics, "its fields are %s", fields.data);
    return &fx_poison;
}

const FxValue *fx_member(FxExpander *expander, const FxSyntax *member, const FxValue *value) {
    if (fx_is_poison(value))
        return value;
    if (value->kind == FX_VALUE_ARRAY) {
        FxValue *array = fx_value_copy(expander->arena, value);
        array->array.element = fx_member(expander, member, value->array.element);
        return fx_is_poison(array->array.element) ? &fx_poison : array;
    }
    const uint32_t field =
        value->kind == FX_VALUE_RECORD ? fx_value_field(value, member->name->text) : FX_NONE;
    if (field != FX_NONE)
        return value->group.items[field];
    uint32_t picks[4];
    const uint8_t width = value->kind == FX_VALUE_NUMBER
                              ? parse_swizzle(member->name->text, value->number.type.width, picks)
                              : 0;
    if (!width)
        return refuse_member(expander, member->name_span, value, member->name);
    FxRef parts[4];
    for (uint32_t i = 0; i < width; i++)
        parts[i] = value->number.parts[picks[i]];
    return fx_value_number(expander->arena,
                           (FxNumberType){value->number.type.notation, width, false}, parts);
}

const FxValue *fx_replacement(FxExpander *expander, FxSpan span, const FxValue *old,
                              const FxValue *value) {
    if ((old->kind != FX_VALUE_NUMBER && !fx_matrix_size(old)) || fx_is_poison(value))
        return value;
    const FxValue *converted = fx_convert_like(expander, value, old);
    if (converted)
        return converted;
    fx_fail(expander, span, "%s cannot be stored in %s", fx_value_describe(expander->arena, value),
            fx_value_describe(expander->arena, old));
    if (value->kind == FX_VALUE_NUMBER || fx_matrix_size(value))
        fx_report_help(expander->diagnostics,
                       "a variable keeps the type it starts with; start it as `%s(0)`",
                       fx_value_type_name(value));
    return &fx_poison;
}

const FxValue *fx_with_field(FxExpander *expander, FxSpan span, const FxValue *record,
                             const FxName *name, const FxValue *part) {
    const uint32_t field = fx_value_field(record, name->text);
    if (field == FX_NONE)
        return refuse_member(expander, span, record, name);
    const FxSyntax *declaration = record->group.declaration;
    if (fx_matrix_size(record) && !fx_is_poison(part)) {
        part = fx_convert_like(expander, part, record->group.items[field]);
        if (!part)
            return fx_fail(expander, span, "the columns of a matrix keep their number and size");
    } else if (declaration && declaration->items.items[field]->type) {
        FxScope scope = fx_scope_new(expander, declaration, NULL);
        for (uint32_t i = 0; i < field; i++)
            fx_declare(expander, &scope.cells[declaration->items.items[i]->slot],
                       record->group.items[i]);
        part = fx_admit(expander, &scope, declaration->items.items[field], part, span);
    } else {
        part = fx_replacement(expander, span, record->group.items[field], part);
    }
    return fx_weighed(expander, span, fx_value_replace(expander->arena, record, field, part));
}

const FxValue *fx_with_member(FxExpander *expander, const FxSyntax *member, const FxValue *value,
                              const FxValue *part) {
    if (value->kind == FX_VALUE_RECORD)
        return fx_with_field(expander, member->name_span, value, member->name, part);
    if (value->kind == FX_VALUE_ARRAY)
        return fx_fail(expander, member->span, "an array cannot be changed; `map` makes a new one");
    const FxValue *old = fx_member(expander, member, value);
    if (fx_is_poison(old) || fx_is_poison(part))
        return &fx_poison;
    const bool is_other_size = part->kind == FX_VALUE_NUMBER && part->number.type.width > 1 &&
                               part->number.type.width != old->number.type.width;
    part = fx_replacement(expander, member->span, old, part);
    if (is_other_size)
        fx_report_help(expander->diagnostics, "give it as many parts as `.%s` names",
                       member->name->text);
    if (fx_is_poison(part))
        return part;
    uint32_t picks[4];
    const uint32_t width = parse_swizzle(member->name->text, value->number.type.width, picks);
    FxValue *changed = fx_value_copy(expander->arena, value);
    for (uint32_t i = 0; i < width; i++)
        changed->number.parts[picks[i]] = part->number.parts[i];
    return changed;
}
