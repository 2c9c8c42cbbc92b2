/* The built-in function that finds the way from one value to another of the same structure.
 *
 * The two graphs are walked side by side. Where they part at two numbers that the host has, those
 * are blended. A number that the scene wrote is blended whole, whatever it is made of, and one that
 * the library worked out is built again from its blended parts: so a camera goes round by its
 * angle, and not along the chord between two eyes. */
#include "compiler/frontend/builtins/builtin.h"
#include "compiler/ir/graph/builder.h"

typedef struct {
    FxRef from, to;
} Pair;

typedef struct {
    FxGraph *graph;
    FxArena *arena;
    FxRef blend;
    FxMap done;      /* from a pair to its blend, which is 0 if the two do not match */
    FxMap variables; /* from a pair of variables to the one that stands for both */
    FX_LIST(Pair) stack;
} Morph;

static FxRef real(FxGraph *graph, double value) {
    return fx_graph_constant(graph, FX_FLOAT, fx_float(value));
}

static bool is_host_number(const FxGraph *graph, FxRef ref) {
    const FxNode *node = fx_node(graph, ref);
    return fx_graph_on_host(graph, ref) && !node->is_column && node->type != FX_VOID;
}

static bool are_host_numbers(const FxGraph *graph, Pair pair) {
    return is_host_number(graph, pair.from) && is_host_number(graph, pair.to) &&
           fx_node(graph, pair.from)->type == fx_node(graph, pair.to)->type;
}

/* Exact at both ends. What is not a float changes halfway. */
static FxRef blend_numbers(const Morph *morph, Pair pair) {
    FxGraph *graph = morph->graph;
    const bool is_float = fx_node(graph, pair.to)->type == FX_FLOAT;
    const FxRef is_short =
        fx_graph_op(graph, FX_OP_FLT, morph->blend, real(graph, is_float ? 1 : 0.5), 0);
    if (!is_float)
        return fx_graph_if(graph, is_short, pair.from, pair.to);
    const FxRef gap = fx_graph_op(graph, FX_OP_FSUB, pair.to, pair.from, 0);
    const FxRef gone = fx_graph_op(graph, FX_OP_FMUL, gap, morph->blend, 0);
    return fx_graph_if(graph, is_short, fx_graph_op(graph, FX_OP_FADD, pair.from, gone, 0),
                       pair.to);
}

static bool are_surely_equal(const FxNode *a, const FxNode *b) {
    return a->is_known && b->is_known && !a->has_param && !b->has_param && a->type == b->type &&
           a->value.raw == b->value.raw;
}

/* Whether two nodes do the same with their operands. Two simulations never count as one. */
static bool are_alike(const FxNode *a, const FxNode *b) {
    return a->kind == b->kind && a->number == b->number && a->results == b->results &&
           a->operand_count == b->operand_count && a->type == b->type && !fx_node_is_state(a) &&
           (a->operand_count || a->kind == FX_NODE_BOUND);
}

/* The variable for two nodes that are alike, or FX_NONE if they use different ones. */
static FxVariable shared_variable(Morph *morph, const FxNode *a, const FxNode *b) {
    const uint64_t key = fx_pair(a->variable, b->variable);
    if (a->variable == b->variable)
        return a->variable;
    if (fx_node_binds(a) && fx_map_get(&morph->variables, key) == FX_NONE)
        fx_map_set(morph->arena, &morph->variables, key,
                   fx_graph_variable(morph->graph, morph->graph->variables.items[a->variable]));
    return fx_map_get(&morph->variables, key);
}

static bool has_fixed_size(const FxGraph *graph, const FxNode *node) {
    const bool is_grid = node->kind == FX_NODE_MAP || node->kind == FX_NODE_SCATTER;
    for (uint32_t i = 0; is_grid && i < FX_MAP_HEAD; i++)
        if (fx_operand(graph, node, i)->rate > FX_RATE_FIXED)
            return false;
    return node->kind != FX_NODE_BINS || fx_operand(graph, node, 1)->rate <= FX_RATE_FIXED;
}

/* 0 if the pair does not match, or FX_NONE once it has stacked an operand that is still to do. */
static FxRef blend_parts(Morph *morph, const FxNode *a, const FxNode *b) {
    FxNode node = *b;
    node.variable = are_alike(a, b) ? shared_variable(morph, a, b) : FX_NONE;
    if (node.variable == FX_NONE)
        return 0;
    const uint32_t waiting = morph->stack.count;
    FxRef *operands = FX_NEW(morph->arena, FxRef, node.operand_count);
    bool is_matched = true;
    for (uint32_t i = 0; i < node.operand_count; i++) {
        operands[i] = fx_map_get(&morph->done, fx_pair(a->operands[i], b->operands[i]));
        if (operands[i] == FX_NONE)
            FX_PUSH(morph->arena, morph->stack, (Pair){a->operands[i], b->operands[i]});
        is_matched &= operands[i] != 0;
    }
    if (morph->stack.count > waiting)
        return FX_NONE;
    node.operands = operands;
    return is_matched && has_fixed_size(morph->graph, &node) ? fx_graph_add(morph->graph, node) : 0;
}

/* A scene may write a float as a whole number. */
static bool is_written(const FxGraph *graph, const FxNode *node) {
    const bool is_converted = node->kind == FX_NODE_OP && node->number == FX_OP_STOF;
    return node->is_written || (is_converted && fx_operand(graph, node, 0)->is_written);
}

/* A choice by rate stays open while a signal is free in it, so only one of a pair may have it. */
static FxRef settled(const FxGraph *graph, FxRef ref) {
    while (fx_node(graph, ref)->kind == FX_NODE_BY_RATE && fx_graph_on_host(graph, ref))
        ref = fx_node(graph, ref)->operands[0];
    return ref;
}

static FxRef blend_pair(Morph *morph, Pair pair) {
    const FxNode *a = fx_node(morph->graph, pair.from);
    const FxNode *b = fx_node(morph->graph, pair.to);
    if (pair.from == pair.to || are_surely_equal(a, b))
        return pair.to;
    const bool is_on_host = are_host_numbers(morph->graph, pair);
    const bool are_data = a->rate > FX_RATE_SIZE && b->rate > FX_RATE_SIZE;
    if (is_on_host && (b->type == FX_FLOAT || are_data) &&
        (is_written(morph->graph, a) || is_written(morph->graph, b)))
        return blend_numbers(morph, pair);
    const FxRef built = blend_parts(morph, fx_node(morph->graph, settled(morph->graph, pair.from)),
                                    fx_node(morph->graph, settled(morph->graph, pair.to)));
    const bool are_slots = a->kind == FX_NODE_SLOT && b->kind == FX_NODE_SLOT;
    if (!built && is_on_host && (b->type == FX_FLOAT || are_slots))
        return blend_numbers(morph, pair);
    return built;
}

static FxRef blend_graphs(Morph *morph, Pair roots) {
    FX_PUSH(morph->arena, morph->stack, roots);
    while (morph->stack.count) {
        const Pair top = morph->stack.items[morph->stack.count - 1];
        const uint64_t key = fx_pair(top.from, top.to);
        if (fx_map_get(&morph->done, key) != FX_NONE) {
            morph->stack.count--;
            continue;
        }
        const FxRef blended = blend_pair(morph, top);
        if (blended != FX_NONE)
            fx_map_set(morph->arena, &morph->done, key, blended);
    }
    return fx_map_get(&morph->done, fx_pair(roots.from, roots.to));
}

static const FxValue *morphed(FxExpander *expander, const FxBuiltinCall *call) {
    if (!fx_values_have_one_shape(call->arguments[0], call->arguments[1]))
        return &fx_none;
    Morph morph = {.graph = expander->graph,
                   .arena = expander->arena,
                   .blend = call->arguments[2]->number.parts[0]};
    FxWords from = {0};
    FxWords to = {0};
    fx_value_leaves(expander->arena, call->arguments[0], FX_ALL_LEAVES, &from);
    fx_value_leaves(expander->arena, call->arguments[1], FX_ALL_LEAVES, &to);
    const FxRef first_new = morph.graph->nodes.count;
    for (uint32_t i = 0; i < to.count; i++) {
        to.items[i] = blend_graphs(&morph, (Pair){from.items[i], to.items[i]});
        if (!to.items[i])
            return &fx_none;
    }
    if (!fx_spend(expander, call->span, morph.graph->nodes.count - first_new))
        return &fx_poison;
    return fx_value_with_leaves(expander->arena, call->arguments[1], FX_ALL_LEAVES,
                                &(const FxRef *){to.items});
}

void fx_mark_written(FxGraph *graph, const FxValue *value) {
    for (uint32_t i = 0; value->kind == FX_VALUE_NUMBER && i < value->number.type.width; i++)
        if (fx_node(graph, value->number.parts[i])->rate > FX_RATE_SIZE)
            graph->nodes.items[value->number.parts[i]].is_written = true;
}

static const FxValue *as_written(FxExpander *expander, const FxBuiltinCall *call) {
    fx_mark_written(expander->graph, call->arguments[0]);
    return call->arguments[0];
}

const FxBuiltin fx_morph_builtins[] = {{"morphed", morphed}, {"as_written", as_written}, {0}};
