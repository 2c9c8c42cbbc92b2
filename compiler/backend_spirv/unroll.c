#include "compiler/backend_spirv/unroll.h"

enum {
    MOST_COST = 640, /* of all copies. A dearer body has work to hide its loads behind. */
    MOST_COPIES = 8,
    MOST_LOADS = 32, /* under way, each in a register */
};

/* The loads that differ between invocations; or 0 if one of them waits for the iteration before, or
 * if the body does more than compute. */
static uint32_t count_loads(FxArena *arena, const FxLanes *lanes, uint32_t loop) {
    static const uint32_t plain = FX_KIND(OP) | FX_KIND(CONSTANT) | FX_KIND(UNIFORM) |
                                  FX_KIND(INDEX) | FX_KIND(LOAD) | FX_KIND(IF) | FX_KIND(ELSE) |
                                  FX_KIND(END_IF) | FX_KIND(MERGE) | FX_KIND(CARRY);
    const uint32_t end = lanes->facts[loop].end;
    bool *is_carried = FX_NEW(arena, bool, end - loop);
    uint32_t loads = 0;
    for (uint32_t at = loop + 1; at < end; at++) {
        const FxInst *inst = &lanes->code[at];
        bool *own = &is_carried[at - loop];
        *own = inst->kind == FX_INST_CARRY ||
               (inst->kind == FX_INST_MERGE && is_carried[lanes->facts[at].owner - loop]);
        for (uint32_t i = 0; !*own && i < fx_inst_arity(inst); i++)
            *own = inst->operands[i] > loop && is_carried[inst->operands[i] - loop];
        if (!(plain >> inst->kind & 1) || (inst->kind == FX_INST_LOAD && *own))
            return 0;
        loads += inst->kind == FX_INST_LOAD && lanes->facts[at].shape != FX_LANE_UNIFORM;
    }
    return loads;
}

uint32_t fx_spirv_unrolling(FxArena *arena, const FxLanes *lanes, uint32_t loop) {
    const FxFact *fact = &lanes->facts[loop];
    if (fact->diverges || fx_lanes_is_walk(lanes, loop) ||
        !fx_lanes_is_false(lanes, lanes->code[fact->end].operands[0]))
        return 1;
    const uint32_t loads = count_loads(arena, lanes, loop);
    uint32_t copies = loads ? MOST_COPIES : 1;
    const uint32_t span = fx_lanes_span(lanes, loop, MOST_COPIES);
    const uint32_t cost = fx_lanes_cost(lanes, fact->middle, fact->end);
    while (copies > 1 &&
           (copies > span || copies * loads > MOST_LOADS || copies * cost > MOST_COST))
        copies /= 2;
    return copies;
}
