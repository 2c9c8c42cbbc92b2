#include "compiler/ir/optimise/on_demand.h"

#include "compiler/ir/graph/extents.h"
#include "compiler/ir/optimise/optimise.h"

typedef struct {
    FxGraph *graph;
    FxArena *scratch;
    FxWalk walk;       /* of all nodes, dead ones too */
    FxMap new_numbers; /* by state and column, of those that are kept */
    FxRef *rebuilt;    /* by visit */
} Dropper;

static bool has_on_demand(const FxNode *node) {
    return fx_node_is_state(node) && node->label && node->label->is_on_demand;
}

static void number_demanded(Dropper *dropper, FxWords roots) {
    FxWalk live = {.graph = dropper->graph, .arena = dropper->scratch, .follows_demand = true};
    fx_walk(&live, roots.items, roots.count);
    for (uint32_t at = 0; at < live.visits.count; at++) {
        const FxVisit *visit = &live.visits.items[at];
        const FxNode *node = fx_visited(&live, at);
        for (uint32_t k = 0, kept = 0; has_on_demand(node) && k < node->results; k++)
            if (visit->results[k])
                fx_map_set(dropper->scratch, &dropper->new_numbers, fx_pair(visit->ref, k), kept++);
    }
}

/* FX_NONE for a column that is dropped. A state that only dead code reaches is left as it is. */
static uint32_t new_number(const Dropper *dropper, FxRef state, uint32_t column) {
    const FxNode *node = fx_node(dropper->graph, state);
    uint32_t steady = 0;
    while (has_on_demand(node) && steady < node->results && node->label->is_on_demand[steady])
        steady++;
    if (fx_map_get(&dropper->new_numbers, fx_pair(state, steady)) == FX_NONE)
        return column;
    return fx_map_get(&dropper->new_numbers, fx_pair(state, column));
}

static FxRef without_dropped(const Dropper *dropper, uint32_t at) {
    const FxVisit *visit = &dropper->walk.visits.items[at];
    FxNode node = *fx_visited(&dropper->walk, at);
    FxArena *arena = dropper->graph->arena;
    FxColumnInfo *columns = FX_NEW(arena, FxColumnInfo, node.results);
    FxWords operands = {0};
    uint32_t kept = 0;
    for (uint32_t i = 0; i < node.operand_count; i++) {
        if (i < 2 * node.results && new_number(dropper, visit->ref, i % node.results) == FX_NONE)
            continue;
        FX_PUSH(dropper->scratch, operands, dropper->rebuilt[visit->operands[i]]);
        if (i < node.results)
            columns[kept++] = node.label->columns[i];
    }
    FxLabel *label = fx_arena_copy(arena, node.label, 1, sizeof *label);
    label->columns = columns;
    label->is_on_demand = NULL;
    node.label = label;
    node.results = kept;
    node.operands = operands.items;
    node.operand_count = operands.count;
    return fx_graph_add(dropper->graph, node);
}

/* Dead code may still name a column that is dropped. */
static FxRef zeros_like(FxGraph *graph, FxRef column) {
    const FxRef one = fx_graph_word(graph, 1);
    const FxRef operands[] = {fx_column_length(graph, &(FxMap){0}, column), one, one,
                              fx_graph_constant(graph, fx_node(graph, column)->type, fx_word(0))};
    const FxNode zeros = {.kind = FX_NODE_MAP,
                          .number = 1,
                          .variable = fx_graph_variable(graph, FX_VARIABLE_ELEMENT),
                          .results = 1,
                          .operands = operands,
                          .operand_count = FX_COUNT_OF(operands)};
    return fx_graph_pick(graph, fx_graph_add(graph, zeros), 0);
}

static FxRef renumber(const Dropper *dropper, uint32_t at) {
    FxGraph *graph = dropper->graph;
    const FxVisit *visit = &dropper->walk.visits.items[at];
    FxNode node = *fx_visited(&dropper->walk, at);
    const FxStateColumn named = fx_state_column(&dropper->walk, at);
    if (!named.state)
        return has_on_demand(&node) ? without_dropped(dropper, at)
                                    : fx_rebuild(graph, &dropper->walk, at, dropper->rebuilt);
    const uint32_t column = new_number(dropper, named.state, named.column);
    if (column == FX_NONE)
        return zeros_like(graph, fx_node(graph, named.state)->operands[named.column]);
    if (node.kind == FX_NODE_BOUND)
        return fx_graph_member(graph, node.variable, 1 + column, node.type);
    node.operands = &dropper->rebuilt[visit->operands[0]];
    const bool is_before = node.number != named.column;
    node.number = column + (is_before ? fx_operand(graph, &node, 0)->results / 2 : 0);
    return fx_graph_add(graph, node);
}

void fx_drop_undemanded(FxGraph *graph) {
    FxRef found = 1;
    while (found < graph->nodes.count && !has_on_demand(fx_node(graph, found)))
        found++;
    if (found == graph->nodes.count)
        return;
    FxArena scratch = {.exhausted = graph->arena->exhausted};
    Dropper dropper = {graph, &scratch,
                       .walk = {.graph = graph, .arena = &scratch, .keeps_dead = true}};
    const FxWords roots = fx_output_roots(graph, &scratch, false);
    number_demanded(&dropper, roots);
    fx_walk(&dropper.walk, roots.items, roots.count);
    dropper.rebuilt = FX_NEW(&scratch, FxRef, dropper.walk.visits.count);
    for (uint32_t at = 0; at < dropper.walk.visits.count; at++)
        dropper.rebuilt[at] = renumber(&dropper, at);
    fx_replace_outputs(graph, &dropper.walk, dropper.rebuilt);
    fx_arena_free(&scratch);
}
