/* The built-in functions that make and read dictionaries: see compiler/ir/optimise/dictionaries.h.
 */
#include "compiler/frontend/builtins/builtin.h"

static uint32_t constant_word(const FxExpander *expander, const FxValue *value) {
    return fx_node(expander->graph, value->number.parts[0])->value.word;
}

static const FxValue *new_keys(FxExpander *expander, const FxBuiltinCall *call) {
    const uint32_t first = expander->key_count;
    expander->key_count += constant_word(expander, call->arguments[0]);
    return fx_int(expander, first);
}

static const FxValue *dictionary(FxExpander *expander, const FxBuiltinCall *call) {
    FxWords entries = {0};
    fx_value_leaves(expander->arena, call->arguments[0], FX_SCALARS, &entries);
    const FxNode node = {
        .kind = FX_NODE_DICTIONARY, .operands = entries.items, .operand_count = entries.count};
    return fx_value_scalar(expander->arena, FX_AS_UINT,
                           entries.count ? fx_graph_add(expander->graph, node)
                                         : fx_graph_word(expander->graph, 0));
}

static const FxValue *lookup(FxExpander *expander, const FxBuiltinCall *call) {
    const FxNode node = {.kind = FX_NODE_LOOKUP,
                         .number = constant_word(expander, call->arguments[1]),
                         .operands = call->arguments[0]->number.parts,
                         .operand_count = 1};
    return fx_value_scalar(expander->arena, FX_AS_UINT, fx_graph_add(expander->graph, node));
}

const FxBuiltin fx_dictionary_builtins[] = {
    {"new_keys", new_keys},
    {"dictionary", dictionary},
    {"lookup", lookup},
    {0},
};
