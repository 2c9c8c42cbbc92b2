/* Substitution. It visits only the nodes in which a replaced variable is free, and builds each
 * again, so that it folds. */
#include "compiler/ir/graph/builder.h"

typedef struct {
    FxRef before, after;
} Change;

struct FxSubstitution {
    FxGraph *graph;
    FxArena *arena;
    FxMap members;    /* (variable, member) to its replacement */
    FxMap variables;  /* each one that changes: to its new name if its binder is copied, else 0 */
    uint64_t changed; /* fx_variable_bit of each of those */
    FxMap nodes;      /* to their replacements */
    uint32_t first_mark;
    FX_LIST(Change) done; /* one whose mark is lost is made again, and comes out the same */
    FxWords stack;
    FxWords operands;
};

FxSubstitution *fx_substitution_new(FxGraph *graph, FxArena *arena) {
    FxSubstitution *substitution = FX_NEW(arena, FxSubstitution, 1);
    substitution->graph = graph;
    substitution->arena = arena;
    substitution->first_mark = graph->tables->next_mark;
    return substitution;
}

static void note_variable(FxSubstitution *substitution, FxVariable variable, FxVariable name) {
    fx_map_set(substitution->arena, &substitution->variables, variable, name);
    substitution->changed |= fx_variable_bit(variable);
}

void fx_substitution_set(FxSubstitution *substitution, FxVariable variable, uint32_t member,
                         FxRef replacement) {
    FxArena *arena = substitution->arena;
    fx_map_set(arena, &substitution->members, fx_pair(variable, member), replacement);
    note_variable(substitution, variable, 0);
}

void fx_substitution_set_node(FxSubstitution *substitution, FxRef ref, FxRef replacement) {
    FxArena *arena = substitution->arena;
    uint32_t count;
    const FxVariable *variables = fx_graph_free(substitution->graph, ref, &count);
    for (uint32_t i = 0; i < count; i++)
        if (substitution->graph->variables.items[variables[i]] == FX_VARIABLE_SIGNAL)
            note_variable(substitution, variables[i], 0);
    fx_map_set(arena, &substitution->nodes, ref, replacement);
}

static FxRef recall(const FxSubstitution *substitution, FxRef ref) {
    const uint32_t at = fx_node(substitution->graph, ref)->mark - substitution->first_mark;
    if (at < substitution->done.count && substitution->done.items[at].before == ref)
        return substitution->done.items[at].after;
    return fx_map_get(&substitution->nodes, ref);
}

static void remember(FxSubstitution *substitution, FxRef before, FxRef after) {
    FxGraph *graph = substitution->graph;
    graph->nodes.items[before].mark = substitution->first_mark + substitution->done.count;
    graph->tables->next_mark++;
    FX_PUSH(substitution->arena, substitution->done, ((Change){before, after}));
}

/* What a node becomes, or FX_NONE if that is still to be worked out. */
static FxRef look_up(const FxSubstitution *substitution, FxRef ref) {
    const FxGraph *graph = substitution->graph;
    const FxVariableSet *set = &graph->tables->sets.items[fx_node(graph, ref)->free];
    for (uint32_t i = 0; set->bits & substitution->changed && i < set->count; i++)
        if (fx_variable_bit(set->members[i]) & substitution->changed &&
            fx_map_get(&substitution->variables, set->members[i]) != FX_NONE)
            return recall(substitution, ref);
    return ref;
}

static FxRef rebuild(FxSubstitution *substitution, FxRef ref) {
    FxGraph *graph = substitution->graph;
    FxNode node = *fx_node(graph, ref);
    const FxVariable name = fx_map_get(&substitution->variables, node.variable);
    if (node.kind == FX_NODE_BOUND && name == 0) {
        const FxRef member =
            fx_map_get(&substitution->members, fx_pair(node.variable, node.number));
        return member == FX_NONE ? ref : member;
    }
    if (node.kind == FX_NODE_ASK && name == 0)
        return look_up(substitution, node.operands[0]);
    if (name != FX_NONE)
        node.variable = name;
    substitution->operands.count = 0;
    for (uint32_t i = 0; i < node.operand_count; i++)
        FX_PUSH(substitution->arena, substitution->operands,
                look_up(substitution, node.operands[i]));
    node.operands = substitution->operands.items;
    return fx_graph_add(graph, node);
}

/* Stacks the operands that are still to be done, and says whether there were any. */
static bool stack_operands(FxSubstitution *substitution, const FxNode *node) {
    FxGraph *graph = substitution->graph;
    if (fx_node_binds(node) && fx_map_get(&substitution->variables, node->variable) == FX_NONE) {
        const FxVariable name = fx_graph_variable(graph, graph->variables.items[node->variable]);
        note_variable(substitution, node->variable, name);
    }
    const uint32_t before = substitution->stack.count;
    for (uint32_t i = node->operand_count; i-- > 0;)
        if (look_up(substitution, node->operands[i]) == FX_NONE)
            FX_PUSH(substitution->arena, substitution->stack, node->operands[i]);
    return substitution->stack.count > before;
}

FxRef fx_substitute(FxSubstitution *substitution, FxRef ref) {
    const FxGraph *graph = substitution->graph;
    FxWords *stack = &substitution->stack;
    FX_PUSH(substitution->arena, *stack, ref);
    while (stack->count) {
        const FxRef top = stack->items[stack->count - 1];
        if (look_up(substitution, top) != FX_NONE)
            stack->count--;
        else if (!stack_operands(substitution, fx_node(graph, top)))
            remember(substitution, top, rebuild(substitution, top));
    }
    return look_up(substitution, ref);
}
