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

/* The roots are in the order of fx_output_roots. */
static uint32_t count_roots(const FxGraphOutput *output) {
    return (output->is_array ? 3 : 0) + output->fields.count;
}

/* Extents are on the host, and so never change. */
void fx_replace_outputs(FxGraph *graph, const FxWalk *walk, const FxRef *rebuilt) {
    uint32_t end = 0;
    for (uint32_t i = 0; i < graph->outputs.count; i++) {
        FxGraphOutput *output = &graph->outputs.items[i];
        end += count_roots(output);
        for (uint32_t k = 0; k < output->fields.count; k++)
            output->fields.items[k].node =
                rebuilt[walk->roots.items[end - output->fields.count + k]];
    }
}

uint32_t fx_map_behind(const FxWalk *walk, uint32_t at) {
    if (at == FX_NONE || walk->visits.items[at].is_leaf ||
        fx_visited(walk, at)->kind != FX_NODE_PICK)
        return FX_NONE;
    const uint32_t source = walk->visits.items[at].operands[0];
    return fx_visited(walk, source)->kind == FX_NODE_MAP ? source : FX_NONE;
}

uint32_t fx_map_loaded(const FxWalk *walk, uint32_t at) {
    const FxVisit *visit = &walk->visits.items[at];
    const bool is_load = !visit->is_leaf && fx_visited(walk, at)->kind == FX_NODE_LOAD;
    return is_load ? fx_map_behind(walk, visit->operands[0]) : FX_NONE;
}

/* A count that counts nothing is just its value, but is always on the device. */
FxRef fx_on_device(FxGraph *graph, FxRef value) {
    const FxRef operands[] = {value, fx_graph_bool(graph, false)};
    if (fx_node(graph, value)->rate == FX_RATE_ELEMENT)
        return value;
    return fx_graph_add(graph,
                        (FxNode){.kind = FX_NODE_COUNT, .operands = operands, .operand_count = 2});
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

static FxHash hash_binder(const FxGraph *graph, FxArena *scratch, FxRef binder) {
    FxWalk walk = {.graph = graph,
                   .arena = scratch,
                   .is_leaf = is_outside,
                   .context = &binder,
                   .keeps_dead = true};
    fx_walk(&walk, &binder, 1);
    return fx_shape_hash(&walk, describe_exactly, &walk);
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
        const FxHash hash = hashes[at - first] = hash_binder(graph, walk->arena, rebuilt[at]);
        const uint32_t twin = fx_map_get(&visit_by_hash, hash.low);
        if (twin == FX_NONE)
            fx_map_set(walk->arena, &visit_by_hash, hash.low, at);
        else if (fx_hash_equal(hashes[twin - first], hash))
            rebuilt[at] = rebuilt[twin];
    }
}

/* Dead results are walked too, since one that is dead in one array may be live in its twin. Outputs
 * share no passes, so merging across them would save nothing and stand in the way of fusion. */
void fx_merge_arrays(FxGraph *graph, FxArena *scratch) {
    const FxWalk walk = fx_walk_outputs(graph, scratch, true);
    FxRef *rebuilt = FX_NEW(scratch, FxRef, walk.visits.count);
    for (uint32_t i = 0, root = 0, end = 0; i < graph->outputs.count; i++) {
        const uint32_t first = end;
        for (uint32_t left = count_roots(&graph->outputs.items[i]); left > 0; left--, root++)
            end = walk.roots.items[root] < end ? end : walk.roots.items[root] + 1;
        merge_visits(graph, &walk, first, end, rebuilt);
    }
    fx_replace_outputs(graph, &walk, rebuilt);
}

void fx_graph_optimise(FxGraph *graph) {
    static void (*const passes[])(FxGraph *, FxArena *) = {fx_merge_arrays, fx_forward_columns,
                                                           fx_fuse_maps};
    for (size_t i = 0; i < FX_COUNT_OF(passes); i++) {
        FxArena scratch = {.exhausted = graph->arena->exhausted};
        passes[i](graph, &scratch);
        fx_arena_free(&scratch);
    }
}
