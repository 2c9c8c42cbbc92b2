/* The built-in functions that make and read dictionaries: see compiler/ir/optimise/dictionaries.h.
 */
#include "compiler/frontend/builtins/builtin.h"
#include "compiler/ir/graph/builder.h"

static uint32_t constant_word(const FxExpander *expander, const FxValue *value) {
    return fx_node(expander->graph, value->number.parts[0])->value.word;
}

static const FxValue *new_keys(FxExpander *expander, const FxBuiltinCall *call) {
    const uint32_t first = expander->key_count;
    expander->key_count += constant_word(expander, call->arguments[0]);
    return fx_int(expander, first);
}

/* The keys are one column, so that nothing takes them for numbers that may differ by row. */
static const FxValue *dictionary(FxExpander *expander, const FxBuiltinCall *call) {
    if (call->arguments[0]->group.count != call->arguments[1]->group.count)
        return fx_fail(expander, call->span, "a dictionary needs one word for each key");
    if (!call->arguments[0]->group.count)
        return fx_value_scalar(expander->arena, FX_AS_UINT, fx_graph_word(expander->graph, 0));
    FxWords operands = {0};
    fx_value_leaves(expander->arena, fx_table(expander, call->span, call->arguments[0]), FX_COLUMNS,
                    &operands);
    fx_value_leaves(expander->arena, call->arguments[1], FX_SCALARS, &operands);
    const FxNode node = {
        .kind = FX_NODE_DICTIONARY, .operands = operands.items, .operand_count = operands.count};
    return fx_value_scalar(expander->arena, FX_AS_UINT, fx_graph_add(expander->graph, node));
}

static const FxValue *lookup(FxExpander *expander, const FxBuiltinCall *call) {
    return fx_value_scalar(expander->arena, FX_AS_UINT,
                           fx_graph_lookup(expander->graph, call->arguments[0]->number.parts[0],
                                           constant_word(expander, call->arguments[1])));
}

static const FxValue *shifted(FxExpander *expander, const FxBuiltinCall *call) {
    const FxNode node = {.kind = FX_NODE_SHIFT,
                         .number = constant_word(expander, call->arguments[1]),
                         .operands = call->arguments[0]->number.parts,
                         .operand_count = 1};
    return fx_value_scalar(expander->arena, FX_AS_UINT, fx_graph_add(expander->graph, node));
}

const FxBuiltin fx_dictionary_builtins[] = {
    {"new_keys", new_keys},
    {"dictionary", dictionary},
    {"lookup", lookup},
    {"shifted", shifted},
    {0},
};
