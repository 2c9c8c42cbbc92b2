/* The built-in functions that make arrays: map, scatter, sort, bins and scan. */
#include "compiler/frontend/builtins/builtin.h"

#include <string.h>

const FxLabel *fx_label(FxExpander *expander, const FxBuiltinCall *call, const FxValue *shape) {
    FxLabel *label = FX_NEW(expander->arena, FxLabel, 1);
    const FxSyntax *owner = call->caller ? call->caller->owner : NULL;
    if (owner && owner->declaration)
        owner = owner->declaration;
    label->name = owner ? owner->name->text : call->name;
    if (owner && call->caller->naming)
        label->name = fx_format(expander->arena, "%s.%s", label->name, call->caller->naming);
    if (expander->site.source || call->span.source->origin != FX_FROM_LIBRARY)
        label->owner = expander->node_name;
    FxColumnInfos columns = {0};
    fx_value_name_leaves(expander->arena, shape, "", &columns);
    label->columns = columns.items;
    return label;
}

bool fx_check_array_place(FxExpander *expander, FxSpan span, FxRef node) {
    if (!fx_graph_uses_kind(expander->graph, node, FX_VARIABLE_ELEMENT) &&
        !fx_graph_uses_kind(expander->graph, node, FX_VARIABLE_LOOP))
        return true;
    fx_fail(expander, span,
            "an array cannot differ for each element of another, or each iteration of a loop");
    fx_report_help(expander->diagnostics,
                   "make it once, outside, and index it; or use `repeat`, or a loop over a list");
    return false;
}

const FxValue *fx_add_columns(FxExpander *expander, FxSpan span, FxNode node,
                              const FxWords *operands, const FxValue *shape, FxLeafKinds kinds) {
    node.operands = operands->items;
    node.operand_count = operands->count;
    const FxRef ref = fx_graph_add(expander->graph, node);
    if (!fx_check_array_place(expander, span, ref))
        return &fx_poison;
    FxRef *columns = FX_NEW(expander->arena, FxRef, node.results);
    for (uint32_t i = 0; i < node.results; i++)
        columns[i] = fx_graph_pick(expander->graph, ref, i);
    return fx_value_with_leaves(expander->arena, shape, kinds, &(const FxRef *){columns});
}

const FxValue *fx_array_value(FxExpander *expander, const FxValue *element, FxRef length) {
    const FxRef one = fx_graph_word(expander->graph, 1);
    const FxValue array = {.kind = FX_VALUE_ARRAY, .array = {element, 1, {length, one, one}}};
    return fx_is_poison(element) ? element : fx_value_copy(expander->arena, &array);
}

FxRef fx_array_length(FxGraph *graph, const FxValue *array) {
    const FxRef *extent = array->array.extent;
    return fx_graph_op(graph, FX_OP_MUL, fx_graph_op(graph, FX_OP_MUL, extent[0], extent[1], 0),
                       extent[2], 0);
}

FxRef fx_array_column(const FxValue *array) {
    const FxValue *element = array->array.element;
    return element->kind == FX_VALUE_NUMBER ? element->number.parts[0] : 0;
}

const FxValue *fx_plain_record(FxExpander *expander, const char *const *names,
                               const FxValue *const *items) {
    uint32_t count = 0;
    while (names[count])
        count++;
    FxName **fields = FX_NEW(expander->arena, FxName *, count);
    for (uint32_t i = 0; i < count; i++)
        fields[i] = fx_name(&expander->loader->names, names[i]);
    return fx_value_record(expander->arena, NULL, fields,
                           fx_arena_copy(expander->arena, items, count, sizeof(const FxValue *)),
                           count);
}

/* Appends a size, which a param no longer changes if it is constant. It may also follow the frame's
 * size. */
static bool add_size(FxExpander *expander, FxSpan span, const FxValue *size, FxWords *operands) {
    double elements = 1;
    for (uint32_t i = 0; i < size->number.type.width; i++) {
        FxRef part = size->number.parts[i];
        FxScalar scalar;
        if (fx_bake(expander, part, &scalar)) {
            part = fx_graph_size(expander->graph, part, scalar);
            elements *= (int32_t)scalar.word < 0 ? 1e10 : scalar.word;
        }
        if (!fx_graph_on_host(expander->graph, part) ||
            fx_node(expander->graph, part)->rate > FX_RATE_FIXED) {
            fx_fail(expander, span, "the size of an array cannot vary");
            return false;
        }
        FX_PUSH(expander->arena, *operands, part);
    }
    if (elements >= INT32_MAX)
        fx_fail(expander, span, "an array has 0 to %d elements", INT32_MAX - 1);
    return elements < INT32_MAX;
}

/* Appends the scalars of an element as its columns hold them. */
static bool add_element(FxExpander *expander, FxSpan span, const FxValue *element,
                        FxWords *operands) {
    FxWords nested = {0};
    const uint32_t first = operands->count;
    fx_value_leaves(expander->arena, element, FX_EXTENTS, &nested);
    fx_value_leaves(expander->arena, element, FX_SCALARS, operands);
    for (uint32_t i = first; i < operands->count; i++)
        operands->items[i] = fx_storable(expander->graph, operands->items[i]);
    if (!nested.count && operands->count > first)
        return true;
    if (!fx_is_poison(element))
        fx_fail(expander, span,
                "an array holds numbers, or lists and records of them, but this is %s",
                nested.count ? "another array" : fx_value_describe(expander->arena, element));
    return false;
}

static const FxValue *element_index(FxExpander *expander, FxVariable variable, uint8_t dimensions) {
    FxRef parts[3];
    for (uint32_t i = 0; i < dimensions; i++)
        parts[i] = fx_graph_member(expander->graph, variable, i, FX_WORD);
    return fx_value_number(expander->arena, (FxNumberType){FX_AS_INT, dimensions, false}, parts);
}

static const FxValue *map(FxExpander *expander, const FxBuiltinCall *call) {
    const uint8_t dimensions = call->arguments[0]->number.type.width;
    FxWords operands = {0};
    if (!add_size(expander, call->span, call->arguments[0], &operands))
        return &fx_poison;
    while (operands.count < FX_MAP_HEAD)
        FX_PUSH(expander->arena, operands, fx_graph_word(expander->graph, 1));
    const FxVariable variable = fx_graph_variable(expander->graph, FX_VARIABLE_ELEMENT);
    const FxValue *index = element_index(expander, variable, dimensions);
    const FxValue *element = fx_apply(expander, call->span, call->arguments[1], &index, 1);
    if (!add_element(expander, call->span, element, &operands))
        return &fx_poison;
    FxValue array = {.kind = FX_VALUE_ARRAY,
                     .array = {.element = element, .dimensions = dimensions}};
    memcpy(array.array.extent, operands.items, sizeof array.array.extent);
    const FxNode node = {.kind = FX_NODE_MAP,
                         .number = dimensions,
                         .variable = variable,
                         .results = operands.count - FX_MAP_HEAD,
                         .label = fx_label(expander, call, element)};
    return fx_add_columns(expander, call->span, node, &operands, &array, FX_COLUMNS);
}

/* Gives the first entry's value, whose shape all must have. */
static const FxValue *add_entries(FxExpander *expander, FxSpan span, const FxValue *entries,
                                  FxWords *operands) {
    const bool is_list = entries->kind == FX_VALUE_LIST;
    const FxValue *model = NULL;
    for (uint32_t i = 0; i < (is_list ? entries->group.count : 1); i++) {
        const FxValue *entry = is_list ? entries->group.items[i] : entries;
        const bool is_record = entry->kind == FX_VALUE_RECORD;
        const uint32_t at = is_record ? fx_value_field(entry, "at") : FX_NONE;
        const uint32_t value = is_record ? fx_value_field(entry, "value") : FX_NONE;
        if (at == FX_NONE || value == FX_NONE || !fx_is_scalar(entry->group.items[at], FX_AS_INT)) {
            model = NULL;
            break;
        }
        model = model ? model : entry->group.items[value];
        const FxValue *words = fx_convert_like(expander, entry->group.items[value], model);
        if (!words)
            return fx_fail(expander, span, "the values of a scatter must all be of one type");
        FX_PUSH(expander->arena, *operands, entry->group.items[at]->number.parts[0]);
        if (!add_element(expander, span, words, operands))
            return &fx_poison;
    }
    if (model || fx_is_poison(entries))
        return model ? model : entries;
    return fx_fail(
        expander, span,
        "each item of a scatter gives `record(at: int, value: ...)`, or a list of those");
}

static const FxValue *scatter(FxExpander *expander, const FxBuiltinCall *call) {
    static const struct {
        FxOp op;
        uint32_t fill;
    } ways[][2] = {{{FX_OP_ADD, 0}, {FX_OP_ADD, 0}},
                   {{FX_OP_SMIN, INT32_MAX}, {FX_OP_UMIN, UINT32_MAX}},
                   {{FX_OP_SMAX, 1U << 31}, {FX_OP_UMAX, 0}}};
    FxWords operands = {0};
    if (!add_size(expander, call->span, call->arguments[0], &operands))
        return &fx_poison;
    FX_PUSH(expander->arena, operands, 0);
    /* Nothing is as long as the items, so their number may change with time. */
    const FxRef items = call->arguments[2]->number.parts[0];
    if (fx_graph_on_host(expander->graph, items) &&
        fx_node(expander->graph, items)->rate > FX_RATE_FIXED)
        FX_PUSH(expander->arena, operands, items);
    else if (!add_size(expander, call->span, call->arguments[2], &operands))
        return &fx_poison;
    const FxVariable variable = fx_graph_variable(expander->graph, FX_VARIABLE_ELEMENT);
    const FxValue *index = element_index(expander, variable, 1);
    const FxValue *element =
        add_entries(expander, call->span,
                    fx_apply(expander, call->span, call->arguments[3], &index, 1), &operands);
    if (fx_is_poison(element))
        return element;
    FxColumnInfos columns = {0};
    fx_value_name_leaves(expander->arena, element, "", &columns);
    const FxNotation notation = columns.items[0].notation;
    for (uint32_t i = 0; i < columns.count; i++)
        if (columns.items[i].notation != notation || fx_notation_type(notation) != FX_WORD) {
            fx_fail(expander, call->span, "a scatter combines ints alone, or uints alone");
            fx_report_help(expander->diagnostics,
                           "a sum of floats would depend on its order; scale them to ints");
            return &fx_poison;
        }
    const char *how = call->arguments[1]->text.name->text;
    const int way = strcmp(how, "add") == 0 ? 0 : strcmp(how, "min") == 0 ? 1 : 2;
    operands.items[1] = fx_graph_word(expander->graph, ways[way][notation == FX_AS_UINT].fill);
    const FxNode node = {.kind = FX_NODE_SCATTER,
                         .number = ways[way][notation == FX_AS_UINT].op,
                         .variable = variable,
                         .results = columns.count,
                         .label = fx_label(expander, call, element)};
    return fx_add_columns(expander, call->span, node, &operands,
                          fx_array_value(expander, element, operands.items[0]), FX_COLUMNS);
}

static bool add_words(FxExpander *expander, const FxBuiltinCall *call, const FxValue *array,
                      FxWords *operands) {
    const FxValue *element = array->array.element;
    if (element->kind == FX_VALUE_NUMBER && element->number.type.width == 1 &&
        element->number.type.notation != FX_AS_FLOAT) {
        FX_PUSH(expander->arena, *operands, element->number.parts[0]);
        return true;
    }
    fx_fail(expander, call->span, "`%s` takes an array of ints, but each element of this is %s",
            call->name, fx_value_describe(expander->arena, element));
    return false;
}

static const FxValue *int_array(FxExpander *expander, FxRef length, uint32_t extra) {
    FxGraph *graph = expander->graph;
    return fx_array_value(expander, fx_int(expander, 0),
                          fx_graph_op(graph, FX_OP_ADD, length, fx_graph_word(graph, extra), 0));
}

static uint32_t constant_word(const FxExpander *expander, const FxValue *value) {
    return fx_node(expander->graph, value->number.parts[0])->value.word;
}

static const FxValue *sort_or_scan(FxExpander *expander, const FxBuiltinCall *call) {
    const bool is_scan = strcmp(call->name, "scan") == 0;
    FxWords operands = {0};
    if (!add_words(expander, call, call->arguments[0], &operands))
        return &fx_poison;
    const FxValue *shape =
        int_array(expander, fx_array_length(expander->graph, call->arguments[0]), is_scan);
    const FxNode node = {.kind = is_scan ? FX_NODE_SCAN : FX_NODE_SORT,
                         .number = is_scan ? 0 : constant_word(expander, call->arguments[1]),
                         .results = 1,
                         .label = fx_label(expander, call, shape)};
    return fx_add_columns(expander, call->span, node, &operands, shape, FX_COLUMNS);
}

static const FxValue *bins(FxExpander *expander, const FxBuiltinCall *call) {
    const FxValue *ties = call->arguments[2];
    const bool has_ties = ties->kind == FX_VALUE_ARRAY;
    const FxRef length = fx_array_length(expander->graph, call->arguments[0]);
    FxWords operands = {0};
    if (!add_words(expander, call, call->arguments[0], &operands) ||
        !add_size(expander, call->span, call->arguments[1], &operands) ||
        (has_ties && !add_words(expander, call, ties, &operands)))
        return &fx_poison;
    if (has_ties &&
        !fx_are_equal_extents(expander->graph, &(FxRef){fx_array_length(expander->graph, ties)},
                              &length, 1))
        return fx_fail(expander, call->span, "`ties` must be as long as `keys`");
    const FxValue *shape =
        fx_plain_record(expander, (const char *[]){"order", "starts", NULL},
                        (const FxValue *[]){int_array(expander, length, 0),
                                            int_array(expander, operands.items[1], 1)});
    const FxNode node = {.kind = FX_NODE_BINS,
                         .number = has_ties ? constant_word(expander, call->arguments[3]) : 0,
                         .results = 2,
                         .label = fx_label(expander, call, shape)};
    return fx_add_columns(expander, call->span, node, &operands, shape, FX_COLUMNS);
}

static const FxValue *extent(FxExpander *expander, const FxBuiltinCall *call) {
    const FxValue *array = call->arguments[0];
    return fx_value_number(expander->arena,
                           (FxNumberType){FX_AS_INT, (uint8_t)array->array.dimensions, false},
                           array->array.extent);
}

static const FxValue *table(FxExpander *expander, const FxBuiltinCall *call) {
    return fx_table(expander, call->span, call->arguments[0]);
}

const FxBuiltin fx_array_builtins[] = {
    {"map", map},   {"scatter", scatter}, {"sort", sort_or_scan}, {"scan", sort_or_scan},
    {"bins", bins}, {"extent", extent},   {"table", table},       {0},
};
