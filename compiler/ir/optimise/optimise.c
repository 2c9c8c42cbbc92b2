/* What the optimiser's passes share, and their order. */
#include "compiler/ir/optimise/optimise.h"

#include "compiler/ir/lower/lower.h"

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

/* Extents are on the host, and so never change. */
void fx_replace_outputs(FxGraph *graph, const FxWalk *walk, const FxRef *rebuilt) {
    uint32_t end = 0;
    for (uint32_t i = 0; i < graph->outputs.count; i++) {
        FxGraphOutput *output = &graph->outputs.items[i];
        end += fx_output_root_count(output);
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

void fx_graph_optimise(FxGraph *graph) {
    static void (*const passes[])(FxGraph *, FxArena *) = {fx_merge_arrays, fx_forward_columns,
                                                           fx_fuse_maps, fx_separate_parts};
    for (size_t i = 0; i < FX_COUNT_OF(passes); i++) {
        FxArena scratch = {.exhausted = graph->arena->exhausted};
        passes[i](graph, &scratch);
        fx_arena_free(&scratch);
    }
}
