/* Reading and replacing the parts of values by their index: items, columns and elements. */
#include "compiler/frontend/expand/expander.h"

#include <string.h>

/* Up to this many, choosing among items costs less than a table. */
enum {
    MAX_CHOSEN_ITEMS = 4
};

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
    if (value->kind != FX_VALUE_NUMBER) {
        fx_fail(expander, span, "%s has no items", fx_value_describe(expander->arena, value));
        if (value->kind == FX_VALUE_FUNCTION)
            fx_report_help(expander->diagnostics, "a call is written `f(x)`, and a list `[a, b]`");
        return &fx_poison;
    }
    const FxValue **parts = FX_NEW(expander->arena, const FxValue *, value->number.type.width);
    for (uint32_t i = 0; i < value->number.type.width; i++)
        parts[i] = fx_value_part(expander->arena, value, i);
    return fx_value_list(expander->arena, parts, value->number.type.width);
}

/* Such an index is left for the run, if the list allows that. */
static bool is_data(const FxGraph *graph, FxRef index) {
    return !fx_node(graph, index)->is_known || fx_node(graph, index)->has_param;
}

/* Why a list does not. */
typedef struct {
    const char *reason, *help;
} Obstacle;

/* FX_NONE after an error. */
static uint32_t constant_index(FxExpander *expander, FxSpan span, const FxValue *list, FxRef index,
                               Obstacle obstacle) {
    FxScalar at;
    if (!fx_bake(expander, index, &at)) {
        fx_fail(expander, span, "this index must be constant, since %s", obstacle.reason);
        if (obstacle.help)
            fx_report_help(expander->diagnostics, "%s", obstacle.help);
    } else if (at.word >= list->group.count) {
        fx_fail(expander, span, "there is no item %d: this has %u, counted from 0",
                (int32_t)at.word, list->group.count);
    } else {
        return at.word;
    }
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
    if (is_data(expander->graph, ref)) {
        if (!fx_spend(expander, span, list->group.size))
            return &fx_poison;
        const FxValue *alike = fx_choose_images(expander, span, list, ref);
        if (fx_is_poison(alike))
            return alike;
        const FxValue *chosen = choose_item(expander, alike, ref);
        if (chosen)
            return alike == list ? chosen
                                 : fx_keep_images(expander->arena, chosen, alike->group.items[0]);
    }
    const uint32_t at = constant_index(expander, span, list, ref,
                                       (Obstacle){.reason = "the items are not of one type"});
    return at == FX_NONE ? &fx_poison : list->group.items[at];
}

/* The list with `item` selected into the place that `index` picks, if it picks one. A number that
 * `item` only has from that place, as the `.x` of `xs[i].y = v` does, is left alone. */
static const FxValue *select_into(FxExpander *expander, const FxValue *list, FxRef index,
                                  const FxValue *item) {
    FxArena *arena = expander->arena;
    FxGraph *graph = expander->graph;
    FxWords all = {0};
    FxWords given = {0};
    FxWords read = {0};
    fx_value_leaves(arena, list, FX_SCALARS, &all);
    fx_value_leaves(arena, item, FX_SCALARS, &given);
    if (given.count > 1)
        fx_value_leaves(arena, choose_item(expander, list, index), FX_SCALARS, &read);
    for (uint32_t i = 0; i < list->group.count; i++) {
        const FxRef is_picked = fx_graph_op(graph, FX_OP_EQ, index, fx_graph_word(graph, i), 0);
        FxRef *own = all.items + (size_t)i * given.count;
        for (uint32_t part = 0; part < given.count; part++)
            if (!read.count || read.items[part] != given.items[part])
                own[part] =
                    fx_graph_op(graph, FX_OP_SELECT, is_picked, given.items[part], own[part]);
    }
    return fx_value_with_leaves(arena, list, FX_SCALARS, &(const FxRef *){all.items});
}

static const char *versus(FxArena *arena, const FxValue *one, const FxValue *other) {
    const char *first = fx_value_describe(arena, one);
    const char *second = fx_value_describe(arena, other);
    return fx_format(arena, "%s and %s", first,
                     strcmp(first, second) == 0 ? "one that is made differently" : second);
}

static Obstacle find_obstacle(FxExpander *expander, const FxValue *list, const FxValue *item) {
    FxArena *arena = expander->arena;
    if (!list->group.count)
        return (Obstacle){"the list is empty", "a list cannot grow; start it at its full length"};
    FxWords scalars = {0};
    fx_value_leaves(arena, list, FX_SCALARS, &scalars);
    if (scalars.count > FX_MAX_WRITTEN_NUMBERS)
        return (Obstacle){fx_format(arena, "the list holds %u numbers: the limit is %d",
                                    scalars.count, FX_MAX_WRITTEN_NUMBERS),
                          "for more, make an array with `map` or `scatter`"};
    const FxValue *first = list->group.items[0];
    for (uint32_t i = 1; i < list->group.count; i++) {
        const FxValue *other = list->group.items[i];
        if (!fx_values_have_one_shape(first, other) || !fx_common_model(expander, first, other))
            return (Obstacle){fx_format(arena, "the list holds %s", versus(arena, first, other)),
                              "give its items one type; a float is written with a dot, as 1.0"};
    }
    /* A number that does not fit is refused as it is for a variable. */
    if (first->kind != FX_VALUE_NUMBER &&
        !(fx_common_model(expander, first, item) && fx_convert_like(expander, item, first)))
        return (Obstacle){fx_format(arena, "it chooses between %s", versus(arena, first, item)),
                          "only numbers can differ while a scene runs, and each keeps its type"};
    return (Obstacle){0};
}

static const FxValue *with_item(FxExpander *expander, FxSpan span, const FxValue *list, FxRef index,
                                const FxValue *item) {
    Obstacle obstacle = {0};
    if (is_data(expander->graph, index)) {
        if (!fx_spend(expander, span, list->group.size))
            return &fx_poison;
        obstacle = find_obstacle(expander, list, item);
        if (!obstacle.reason) {
            const FxValue *first = list->group.items[0];
            item = fx_convert_like(expander, fx_replacement(expander, span, first, item), first);
            return fx_is_poison(item) ? item : select_into(expander, list, index, item);
        }
    }
    const uint32_t at = constant_index(expander, span, list, index, obstacle);
    if (at == FX_NONE)
        return &fx_poison;
    return fx_value_replace(expander->arena, list, at,
                            fx_replacement(expander, span, list->group.items[at], item));
}

const FxValue *fx_with_index(FxExpander *expander, FxSpan span, const FxValue *value,
                             const FxValue *index, const FxValue *part) {
    if (value->kind == FX_VALUE_ARRAY)
        return fx_fail(expander, span, "an array cannot be changed; `map` makes a new one");
    const FxValue *list = as_list(expander, span, value);
    if (fx_is_poison(list) || !is_index(expander, span, index, 1) || fx_is_poison(part))
        return &fx_poison;
    list =
        fx_weighed(expander, span, with_item(expander, span, list, index->number.parts[0], part));
    if (value->kind == FX_VALUE_RECORD)
        return fx_value_replace(expander->arena, value, 0, list);
    return value->kind == FX_VALUE_LIST
               ? list
               : fx_convert_like(expander, fx_join(expander, span, list), value);
}
