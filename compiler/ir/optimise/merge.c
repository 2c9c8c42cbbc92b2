/* Merging of equal arrays. Each binds a variable of its own, so the builder keeps them apart. */
#include "compiler/ir/graph/structural_hash.h"
#include "compiler/ir/optimise/optimise.h"

/* Whether a node uses no variable that is bound by `*context` or within it. */
static bool is_outside(const FxGraph *graph, FxRef ref, const void *context) {
    const FxRef binder = *(const FxRef *)context;
    uint32_t count;
    const FxVariable *variables = fx_graph_free(graph, ref, &count);
    for (uint32_t i = 0; i < count; i++)
        if (!fx_graph_uses(graph, binder, variables[i]))
            return false;
    return ref != binder;
}

static FxHash describe_exactly(void *context, FxRef ref) {
    const FxWalk *walk = context;
    if (fx_node_is_size(fx_node(walk->graph, ref)))
        return (FxHash){2, fx_node(walk->graph, ref)->value.raw};
    if (is_outside(walk->graph, ref, walk->context))
        return (FxHash){0, ref};
    return (FxHash){1, fx_node(walk->graph, ref)->number};
}

static FxHash hash_binder(const FxGraph *graph, FxRef binder) {
    FxArena scratch = {.exhausted = graph->arena->exhausted};
    FxWalk walk = {.graph = graph,
                   .arena = &scratch,
                   .is_leaf = is_outside,
                   .context = &binder,
                   .keeps_dead = true};
    fx_walk(&walk, &binder, 1);
    const FxHash hash = fx_structural_hash(&walk, describe_exactly, &walk);
    fx_arena_free(&scratch);
    return hash;
}

/* Merges among the visits from `first` up to `end`. */
static void merge_visits(FxGraph *graph, const FxWalk *walk, uint32_t first, uint32_t end,
                         FxRef *rebuilt) {
    FxHash *hashes = FX_NEW(walk->arena, FxHash, end - first);
    FxMap visit_by_hash = {0};
    for (uint32_t at = first; at < end; at++) {
        rebuilt[at] = fx_rebuild(graph, walk, at, rebuilt);
        const FxNode *node = fx_node(graph, rebuilt[at]);
        if (!fx_node_binds(node) || !fx_node_makes_columns(node))
            continue;
        const FxHash hash = hashes[at - first] = hash_binder(graph, rebuilt[at]);
        const uint32_t duplicate = fx_map_get(&visit_by_hash, hash.low);
        if (duplicate == FX_NONE)
            fx_map_set(walk->arena, &visit_by_hash, hash.low, at);
        else if (fx_hash_equal(hashes[duplicate - first], hash))
            rebuilt[at] = rebuilt[duplicate];
    }
}

/* Dead results are walked too, since one that is dead in one array may be live in its twin. Outputs
 * share no passes, so merging across them would save nothing and stand in the way of fusion. */
void fx_merge_arrays(FxGraph *graph, FxArena *scratch) {
    const FxWalk walk = fx_walk_outputs(graph, scratch, true);
    FxRef *rebuilt = FX_NEW(scratch, FxRef, walk.visits.count);
    for (uint32_t i = 0, root = 0, end = 0; i < graph->outputs.count; i++) {
        const uint32_t first = end;
        for (uint32_t left = fx_output_root_count(&graph->outputs.items[i]); left > 0;
             left--, root++)
            end = walk.roots.items[root] < end ? end : walk.roots.items[root] + 1;
        merge_visits(graph, &walk, first, end, rebuilt);
    }
    fx_replace_outputs(graph, &walk, rebuilt);
}
