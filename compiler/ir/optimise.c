#include "compiler/ir/optimise.h"

#include "compiler/ir/lower.h"
#include "compiler/ir/shape.h"

static bool is_on_host(const FxGraph *graph, FxRef ref, const void *context) {
    (void)context;
    return fx_graph_on_host(graph, ref);
}

FxWalk fx_walk_outputs(const FxGraph *graph, FxArena *scratch, bool keeps_dead) {
    const FxWords roots = fx_output_roots(graph, scratch, false);
    FxWalk walk = {
        .graph = graph, .arena = scratch, .is_leaf = is_on_host, .keeps_dead = keeps_dead};
    fx_walk(&walk, roots.items, roots.count);
    return walk;
}

FxRef fx_rebuild(FxGraph *graph, const FxWalk *walk, uint32_t at, const FxRef *rebuilt) {
    const FxVisit *visit = &walk->visits.items[at];
    FxNode node = *fx_visited(walk, at);
    FxRef *operands = NULL;
    for (uint32_t i = 0; i < visit->operand_count; i++) {
        if (visit->operands[i] == FX_NONE || rebuilt[visit->operands[i]] == node.operands[i])
            continue;
        if (!operands)
            operands =
                fx_arena_copy(walk->arena, node.operands, node.operand_count, sizeof *operands);
        operands[i] = rebuilt[visit->operands[i]];
    }
    node.operands = operands;
    return operands ? fx_graph_add(graph, node) : visit->ref;
}

/* The roots are in the order of fx_output_roots. Extents are on the host, and so never change. */
void fx_replace_outputs(FxGraph *graph, const FxWalk *walk, const FxRef *rebuilt) {
    uint32_t root = 0;
    for (uint32_t i = 0; i < graph->outputs.count; i++) {
        FxGraphOutput *output = &graph->outputs.items[i];
        root += output->is_array ? 3 : 0;
        for (uint32_t k = 0; k < output->fields.count; k++)
            output->fields.items[k].node = rebuilt[walk->roots.items[root++]];
    }
}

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
    if (is_outside(walk->graph, ref, walk->context))
        return (FxHash){0, ref};
    return (FxHash){1, fx_node(walk->graph, ref)->number};
}

static FxHash hash_binder(const FxGraph *graph, FxRef binder) {
    FxArena arena = {.exhausted = graph->arena->exhausted};
    FxWalk walk = {.graph = graph,
                   .arena = &arena,
                   .is_leaf = is_outside,
                   .context = &binder,
                   .keeps_dead = true};
    fx_walk(&walk, &binder, 1);
    const FxHash hash = fx_shape_hash(&walk, describe_exactly, &walk);
    fx_arena_free(&arena);
    return hash;
}

/* Dead results are walked too, since one that is dead in one array may be live in its twin. */
void fx_merge_arrays(FxGraph *graph, FxArena *scratch) {
    const FxWalk walk = fx_walk_outputs(graph, scratch, true);
    FxRef *rebuilt = FX_NEW(scratch, FxRef, walk.visits.count);
    FxHash *hashes = FX_NEW(scratch, FxHash, walk.visits.count);
    FxMap visit_by_hash = {0};
    for (uint32_t at = 0; at < walk.visits.count; at++) {
        rebuilt[at] = fx_rebuild(graph, &walk, at, rebuilt);
        const FxNode *node = fx_node(graph, rebuilt[at]);
        if (!fx_node_binds(node) || !fx_node_makes_columns(node))
            continue;
        hashes[at] = hash_binder(graph, rebuilt[at]);
        const uint32_t twin = fx_map_get(&visit_by_hash, hashes[at].low);
        if (twin == FX_NONE)
            fx_map_set(scratch, &visit_by_hash, hashes[at].low, at);
        else if (fx_hash_equal(hashes[twin], hashes[at]))
            rebuilt[at] = rebuilt[twin];
    }
    fx_replace_outputs(graph, &walk, rebuilt);
}

void fx_graph_optimise(FxGraph *graph) {
    static void (*const passes[])(FxGraph *, FxArena *) = {fx_merge_arrays, fx_fuse_maps};
    for (size_t i = 0; i < FX_COUNT_OF(passes); i++) {
        FxArena scratch = {.exhausted = graph->arena->exhausted};
        passes[i](graph, &scratch);
        fx_arena_free(&scratch);
    }
}
