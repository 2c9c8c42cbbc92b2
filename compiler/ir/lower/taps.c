/* A tap is a read of a simulation's state at some step. It aliases the simulation's own buffers,
 * unless the simulation seeks to another step while the tap still has readers. Then it needs a
 * copy. A seek of one that reads it does not count, since the player puts back what that moves. */
#include "compiler/ir/lower/lowering.h"

/* For each visit, the last one outside all repeats that reads it. A root is read for good. */
static const uint32_t *find_last_readers(const FxWalk *walk) {
    uint32_t *last = FX_NEW(walk->arena, uint32_t, walk->visits.count);
    for (uint32_t i = 0; i < walk->roots.count; i++)
        last[walk->roots.items[i]] = FX_NONE;
    for (uint32_t at = walk->visits.count; at-- > 0;) {
        const FxVisit *visit = &walk->visits.items[at];
        const FxNode *node = fx_visited(walk, at);
        const bool is_reader = fx_node_makes_columns(node) &&
                               !fx_set_has_kind(walk->graph, node->free, FX_VARIABLE_REPEAT);
        const uint32_t reader = is_reader ? at : last[at];
        for (uint32_t i = 0; i < visit->operand_count; i++)
            if (visit->operands[i] != FX_NONE && last[visit->operands[i]] < reader)
                last[visit->operands[i]] = reader;
    }
    return last;
}

const bool *fx_copied_taps(const FxWalk *walk) {
    bool *is_copied = FX_NEW(walk->arena, bool, walk->visits.count);
    const uint32_t *last = find_last_readers(walk);
    /* For each tap, the next of its system that is at another step. */
    uint32_t *moves = FX_NEW(walk->arena, uint32_t, walk->visits.count);
    FxMap next_by_state = {0};
    for (uint32_t at = walk->visits.count; at-- > 0;) {
        const FxNode *tap = fx_visited(walk, at);
        if (tap->kind != FX_NODE_TAP)
            continue;
        const FxRef state = fx_state_of(walk->graph, tap->operands[0]);
        const uint32_t next = fx_map_get(&next_by_state, state);
        const bool stays =
            next != FX_NONE && fx_visited(walk, next)->operands[1] == tap->operands[1];
        moves[at] = stays ? moves[next] : next;
        is_copied[at] = moves[at] < last[at];
        fx_map_set(walk->arena, &next_by_state, state, at);
    }
    return is_copied;
}
