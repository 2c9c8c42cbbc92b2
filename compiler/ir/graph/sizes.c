/* Sizes: constants that reach kernels as data.
 *
 * A size is told from another by where it came from, never by its value, and no fold looks at its
 * value but a comparison. So a kernel's code is the same whatever its sizes are. What makes columns
 * takes its extents with the sizes compiled in, and there equal ones are one node. */
#include "compiler/ir/graph/builder.h"
#include "compiler/ir/graph/walk.h"

FxRef fx_graph_size(FxGraph *graph, FxRef origin, FxScalar value) {
    const FxNode *node = fx_node(graph, origin);
    if (fx_node_is_size(node))
        return origin;
    if (node->type == FX_BOOL)
        return fx_graph_constant(graph, FX_BOOL, value);
    /* Equal code is one node wherever it came from, so it cannot tell sizes apart. */
    const uint32_t number = node->rate == FX_RATE_CODE ? graph->nodes.count : origin;
    return fx_graph_add(
        graph,
        (FxNode){.kind = FX_NODE_SIZE, .number = number, .type = node->type, .value = value});
}

FxRef fx_graph_count(FxGraph *graph, uint32_t count) {
    return fx_graph_size(graph, fx_graph_word(graph, count), fx_word(count));
}

/* What a node becomes if that takes no look at its operands, or else FX_NONE. */
static FxRef compiled_before(const FxGraph *graph, FxRef ref) {
    const FxNode *node = fx_node(graph, ref);
    if (!node->has_size || (node->kind != FX_NODE_OP && !fx_graph_on_host(graph, ref)))
        return ref;
    return fx_map_get(&graph->tables->compiled_in, ref);
}

static bool is_leaf(const FxGraph *graph, FxRef ref, const void *context) {
    (void)context;
    return fx_node_is_size(fx_node(graph, ref)) || compiled_before(graph, ref) != FX_NONE;
}

static FxRef compile_leaf(FxGraph *graph, FxRef ref) {
    const FxNode *node = fx_node(graph, ref);
    return fx_node_is_size(node) ? fx_graph_constant(graph, node->type, node->value)
                                 : compiled_before(graph, ref);
}

FxRef fx_sizes_compiled_in(FxGraph *graph, FxRef ref) {
    if (is_leaf(graph, ref, NULL))
        return compile_leaf(graph, ref);
    FxWalk walk = {.graph = graph, .arena = graph->arena, .is_leaf = is_leaf, .keeps_dead = true};
    fx_walk(&walk, &ref, 1);
    FxRef *rebuilt = FX_NEW(graph->arena, FxRef, walk.visits.count);
    for (uint32_t at = 0; at < walk.visits.count; at++) {
        const FxVisit *visit = &walk.visits.items[at];
        rebuilt[at] = visit->is_leaf ? compile_leaf(graph, visit->ref)
                                     : fx_rebuild(graph, &walk, at, rebuilt);
        fx_map_set(graph->arena, &graph->tables->compiled_in, visit->ref, rebuilt[at]);
    }
    return rebuilt[walk.roots.items[0]];
}

/* A signal is a node of its own for each place that names it. */
static FxRef plain_extent(FxGraph *graph, FxRef ref) {
    FxNode node = *fx_node(graph, ref);
    if (!node.site)
        return fx_sizes_compiled_in(graph, ref);
    node.site = 0;
    return fx_graph_add(graph, node);
}

bool fx_are_equal_extents(FxGraph *graph, const FxRef *a, const FxRef *b, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (plain_extent(graph, a[i]) != plain_extent(graph, b[i]))
            return false;
    return true;
}
