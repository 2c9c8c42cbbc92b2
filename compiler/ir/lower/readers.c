/* What reads a routine's columns, where that decides their place. */
#include "compiler/ir/lower/lowering.h"
#include "compiler/ir/optimise/optimise.h"

const FxPart *fx_join_parts(FxGraph *graph, const FxWalk *walk) {
    FxPart *parts = FX_NEW(walk->arena, FxPart, walk->visits.count);
    for (uint32_t at = 0; at < walk->visits.count; at++) {
        const FxVisit *visit = &walk->visits.items[at];
        const FxNode *join = fx_visited(walk, at);
        if (join->kind != FX_NODE_JOIN)
            continue;
        uint32_t live = 0;
        while (!visit->results[live])
            live++;
        FxRef offset = fx_graph_word(graph, 0);
        for (uint32_t first = 0; first < join->operand_count; first += join->results) {
            const uint32_t map = fx_map_behind(walk, visit->operands[first + live]);
            parts[map] = (FxPart){at, first, offset};
            offset = fx_length_after(graph, offset, fx_grid_size(graph, fx_visited(walk, map)));
        }
    }
    return parts;
}

const uint32_t *fx_first_indices(const FxWalk *walk) {
    uint32_t *indices = FX_NEW(walk->arena, uint32_t, walk->visits.count);
    for (uint32_t at = 0; at < walk->visits.count; at++)
        indices[at] = at;
    for (uint32_t at = walk->visits.count; at-- > 0;) {
        const FxVisit *visit = &walk->visits.items[at];
        if (!visit->is_leaf && fx_visited(walk, at)->kind == FX_NODE_LOAD)
            indices[visit->operands[0]] = visit->operands[1];
    }
    return indices;
}
