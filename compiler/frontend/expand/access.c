/* Reading and replacing the parts of values: fields, components, items and elements. */
#include "compiler/frontend/expand/expander.h"
#include "compiler/frontend/spelling.h"

#include <string.h>

/* Up to this many, choosing among items costs less than a table. */
enum {
    MAX_CHOSEN_ITEMS = 4
};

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
    part = fx_is_poison(old) ? old : fx_replacement(expander, member->span, old, part);
    if (fx_is_poison(part))
        return part;
    uint32_t picks[4];
    const uint32_t width = parse_swizzle(member->name->text, value->number.type.width, picks);
    FxValue *changed = fx_value_copy(expander->arena, value);
    for (uint32_t i = 0; i < width; i++)
        changed->number.parts[picks[i]] = part->number.parts[i];
    return changed;
}

FxRef fx_storable(FxGraph *graph, FxRef scalar) {
    if (fx_node(graph, scalar)->type != FX_BOOL)
        return scalar;
    return fx_graph_op(graph, FX_OP_SELECT, scalar, fx_graph_word(graph, 1),
                       fx_graph_word(graph, 0));
}

static const FxValue *load(FxExpander *expander, const FxValue *element, FxRef place) {
    FxGraph *graph = expander->graph;
    if (element->kind == FX_VALUE_LIST || element->kind == FX_VALUE_RECORD) {
        const FxValue **items = FX_NEW(expander->arena, const FxValue *, element->group.count);
        for (uint32_t i = 0; i < element->group.count; i++)
            items[i] = load(expander, element->group.items[i], place);
        return fx_value_regroup(expander->arena, element, items);
    }
    if (element->kind != FX_VALUE_NUMBER)
        return element;
    FxRef parts[4];
    for (uint32_t i = 0; i < element->number.type.width; i++) {
        parts[i] = fx_graph_load(graph, element->number.parts[i], place);
        if (element->number.type.notation == FX_AS_BOOL)
            parts[i] = fx_graph_op(graph, FX_OP_NE, parts[i], fx_graph_word(graph, 0), 0);
    }
    return fx_value_number(expander->arena, element->number.type, parts);
}

/* The items' scalars, item after item, once all have the type of `*model`. False if they differ. */
static bool tabulate(FxExpander *expander, const FxValue *list, const FxValue **model,
                     FxWords *scalars) {
    *model = list->group.count ? list->group.items[0] : NULL;
    for (uint32_t i = 1; *model && i < list->group.count; i++)
        *model = fx_common_model(expander, *model, list->group.items[i]);
    for (uint32_t i = 0; *model && i < list->group.count; i++)
        fx_value_leaves(expander->arena, fx_convert_like(expander, list->group.items[i], *model),
                        FX_SCALARS, scalars);
    return *model != NULL;
}

static bool are_on_host(const FxGraph *graph, const FxWords *scalars) {
    for (uint32_t i = 0; i < scalars->count; i++)
        if (!fx_graph_on_host(graph, scalars->items[i]))
            return false;
    return true;
}

static const FxValue *table_element(FxExpander *expander, const FxValue *model,
                                    const FxWords *scalars, uint32_t count) {
    const uint32_t width = scalars->count / count;
    FxRef *columns = FX_NEW(expander->arena, FxRef, width);
    FxRef *values = FX_NEW(expander->arena, FxRef, count);
    for (uint32_t column = 0; column < width; column++) {
        for (uint32_t i = 0; i < count; i++)
            values[i] = fx_storable(expander->graph, scalars->items[i * width + column]);
        columns[column] = fx_graph_add(
            expander->graph,
            (FxNode){.kind = FX_NODE_TABLE, .operands = values, .operand_count = count});
    }
    return fx_value_with_leaves(expander->arena, model, FX_SCALARS, &(const FxRef *){columns});
}

const FxValue *fx_table(FxExpander *expander, FxSpan span, const FxValue *list) {
    const FxValue *model;
    FxWords scalars = {0};
    if (!tabulate(expander, list, &model, &scalars))
        return fx_fail(expander, span, "a table needs at least one item, and all of one type");
    FxWords columns = {0};
    fx_value_leaves(expander->arena, model, FX_COLUMNS, &columns);
    if (!scalars.count || columns.count)
        return fx_fail(expander, span, "a table holds numbers, or lists and records of them");
    if (!are_on_host(expander->graph, &scalars))
        return fx_fail(expander, span, "the items of a table may vary only with time");
    const FxRef one = fx_graph_word(expander->graph, 1);
    const FxValue array = {
        .kind = FX_VALUE_ARRAY,
        .array = {table_element(expander, model, &scalars, list->group.count),
                  1,
                  {fx_graph_count(expander->graph, list->group.count), one, one}}};
    return fx_value_copy(expander->arena, &array);
}

/* Null if the items are not of one type. Like an array's, an item outside the list is zero. */
static const FxValue *choose_item(FxExpander *expander, const FxValue *list, FxRef index) {
    FxGraph *graph = expander->graph;
    const uint32_t count = list->group.count;
    const FxValue *model;
    FxWords scalars = {0};
    if (!tabulate(expander, list, &model, &scalars))
        return NULL;
    if (count > MAX_CHOSEN_ITEMS && are_on_host(graph, &scalars))
        return load(expander, table_element(expander, model, &scalars, count), index);
    const uint32_t width = scalars.count / count;
    FxRef *chosen = FX_NEW(expander->arena, FxRef, width);
    for (uint32_t part = 0; part < width; part++) {
        chosen[part] =
            fx_graph_constant(graph, fx_node(graph, scalars.items[part])->type, fx_word(0));
        for (uint32_t i = 0; i < count; i++)
            chosen[part] =
                fx_graph_op(graph, FX_OP_SELECT,
                            fx_graph_op(graph, FX_OP_EQ, index, fx_graph_word(graph, i), 0),
                            scalars.items[i * width + part], chosen[part]);
    }
    return fx_value_with_leaves(expander->arena, model, FX_SCALARS, &(const FxRef *){chosen});
}

static bool is_index(FxExpander *expander, FxSpan span, const FxValue *index, uint32_t dimensions) {
    const bool is_whole =
        index->kind == FX_VALUE_NUMBER && fx_notation_type(index->number.type.notation) == FX_WORD;
    if (is_whole && (index->number.type.width == 1 || index->number.type.width == dimensions))
        return true;
    if (!fx_is_poison(index)) {
        fx_fail(expander, span, "this index must be an int%s, but it is %s",
                dimensions > 1 ? fx_format(expander->arena, " or an ivec%u", dimensions) : "",
                fx_value_describe(expander->arena, index));
        if (fx_is_scalar(index, FX_AS_FLOAT))
            fx_report_help(expander->diagnostics, "convert it with `int(...)`");
    }
    return false;
}

/* A list as it is, a vector as the list of its parts, and a matrix as that of its columns. */
static const FxValue *as_list(FxExpander *expander, FxSpan span, const FxValue *value) {
    if (value->kind == FX_VALUE_LIST || fx_is_poison(value))
        return value;
    if (fx_matrix_size(value))
        return value->group.items[0];
    if (value->kind != FX_VALUE_NUMBER)
        return fx_fail(expander, span, "%s has no items",
                       fx_value_describe(expander->arena, value));
    const FxValue **parts = FX_NEW(expander->arena, const FxValue *, value->number.type.width);
    for (uint32_t i = 0; i < value->number.type.width; i++)
        parts[i] = fx_value_part(expander->arena, value, i);
    return fx_value_list(expander->arena, parts, value->number.type.width);
}

/* FX_NONE after an error. */
static uint32_t constant_index(FxExpander *expander, FxSpan span, const FxValue *list, FxRef index,
                               const char *otherwise) {
    FxScalar at;
    if (!fx_bake(expander, index, &at))
        fx_fail(expander, span, "this index must be constant, since %s", otherwise);
    else if (at.word >= list->group.count)
        fx_fail(expander, span, "there is no item %d: this has %u, counted from 0",
                (int32_t)at.word, list->group.count);
    else
        return at.word;
    return FX_NONE;
}

const FxValue *fx_index(FxExpander *expander, FxSpan span, const FxValue *value,
                        const FxValue *index) {
    if (value->kind == FX_VALUE_ARRAY) {
        if (!is_index(expander, span, index, value->array.dimensions))
            return &fx_poison;
        const FxRef *parts = index->number.parts;
        const uint32_t width = index->number.type.width;
        const FxRef at[3] = {parts[0], parts[1],
                             width > 2 ? parts[2] : fx_graph_word(expander->graph, 0)};
        return load(expander, value->array.element,
                    width == 1 ? parts[0]
                               : fx_graph_place(expander->graph, at, value->array.extent));
    }
    const FxValue *list = as_list(expander, span, value);
    if (fx_is_poison(list) || !is_index(expander, span, index, 1))
        return &fx_poison;
    const FxRef ref = index->number.parts[0];
    const FxNode *node = fx_node(expander->graph, ref);
    if (!node->is_known || node->has_param) {
        if (!fx_spend(expander, span, list->group.size))
            return &fx_poison;
        const FxValue *chosen = choose_item(expander, list, ref);
        if (chosen)
            return chosen;
    }
    const uint32_t at = constant_index(expander, span, list, ref, "the items are not of one type");
    return at == FX_NONE ? &fx_poison : list->group.items[at];
}

const FxValue *fx_with_index(FxExpander *expander, FxSpan span, const FxValue *value,
                             const FxValue *index, const FxValue *part) {
    if (value->kind == FX_VALUE_ARRAY)
        return fx_fail(expander, span, "an array cannot be changed; `map` makes a new one");
    const FxValue *list = as_list(expander, span, value);
    if (fx_is_poison(list) || !is_index(expander, span, index, 1))
        return &fx_poison;
    const uint32_t at =
        constant_index(expander, span, list, index->number.parts[0], "it picks the item to change");
    if (at == FX_NONE)
        return &fx_poison;
    list = fx_value_replace(expander->arena, list, at,
                            fx_replacement(expander, span, list->group.items[at], part));
    list = fx_weighed(expander, span, list);
    if (value->kind == FX_VALUE_RECORD)
        return fx_value_replace(expander->arena, value, 0, list);
    return value->kind == FX_VALUE_LIST
               ? list
               : fx_convert_like(expander, fx_join(expander, span, list), value);
}
