#include "runtime/reuse/guards.h"

#include "format/slice.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAY_BE_FALSE = 1,
    MAY_BE_TRUE = 2,
    MAY_BE_EITHER = MAY_BE_FALSE | MAY_BE_TRUE,
};

/* `places` has a zero for each register. */
static void list_guards(FxGuards *guards, uint32_t *places, bool *is_guard) {
    const FxRoutine *routine = guards->routine;
    for (uint32_t i = 0; i < routine->passes.count; i = fx_pass_end(routine, i)) {
        const FxRegister guard = routine->passes.items[i].guard;
        if (guard != FX_NONE && !is_guard[guard]) {
            is_guard[guard] = true;
            places[guard] = guards->registers.count;
            guards->registers.items[guards->registers.count++] = guard;
        }
        guards->of_pass[i] = guard == FX_NONE ? FX_NONE : places[guard];
    }
}

/* `flags` marks the registers that the guards' code reads, and is spoiled. */
static void find_doubts(FxGuards *guards, const FxPlan *plan, bool *flags) {
    for (uint32_t i = 0; i < plan->inputs.count; i++) {
        const FxInput *input = &plan->inputs.items[i];
        if (strcmp(input->name, "time") == 0 || strcmp(input->name, "midpoint") == 0)
            guards->follows_time |= flags[input->target];
        else if (!input->is_fixed)
            guards->doubts[input->target] = MAY_BE_EITHER;
    }
    for (uint32_t i = 0; i < plan->register_count; i++)
        flags[i] = guards->doubts[i];
    fx_bytecode_mark_dependent(&guards->code, flags);
    for (uint32_t i = 0; i < plan->register_count; i++)
        guards->doubts[i] = flags[i] ? MAY_BE_EITHER : 0;
}

bool fx_guards_find(FxArena *arena, const FxPlan *plan, uint32_t routine, FxGuards *guards) {
    const uint32_t count = plan->routines.items[routine].passes.count;
    *guards = (FxGuards){.routine = &plan->routines.items[routine],
                         .registers.items = fx_arena_try(arena, count, sizeof(FxRegister)),
                         .of_pass = fx_arena_try(arena, count, sizeof(uint32_t)),
                         .doubts = fx_arena_try(arena, plan->register_count, sizeof(uint8_t))};
    uint32_t *places = calloc((size_t)plan->register_count + 1, sizeof *places);
    bool *flags = calloc((size_t)plan->register_count + 1, sizeof *flags);
    bool has_room = guards->registers.items && guards->of_pass && guards->doubts && places && flags;
    if (has_room)
        list_guards(guards, places, flags);
    has_room = has_room && fx_bytecode_slice(arena, &guards->routine->code, flags, &guards->code);
    if (has_room)
        find_doubts(guards, plan, flags);
    free(places);
    free(flags);
    return has_room;
}

static uint8_t truths_of(const FxGuards *guards, const FxScalar *registers, FxRegister source) {
    if (guards->doubts[source])
        return guards->doubts[source];
    return registers[source].word ? MAY_BE_TRUE : MAY_BE_FALSE;
}

/* Logic in three values. Any other operation on what is in doubt may give anything. */
static void narrow_doubt(FxGuards *guards, const FxScalar *registers, FxHostInstruction one) {
    if ((one.code != FX_OP_BOTH && one.code != FX_OP_EITHER && one.code != FX_OP_NOT) ||
        !guards->doubts[one.to])
        return;
    const uint8_t a = truths_of(guards, registers, one.a);
    const uint8_t b = truths_of(guards, registers, one.b);
    if (one.code == FX_OP_NOT)
        guards->doubts[one.to] = a == MAY_BE_EITHER ? a : a ^ MAY_BE_EITHER;
    else if (one.code == FX_OP_BOTH)
        guards->doubts[one.to] = (a & b & MAY_BE_TRUE) | ((a | b) & MAY_BE_FALSE);
    else
        guards->doubts[one.to] = ((a | b) & MAY_BE_TRUE) | (a & b & MAY_BE_FALSE);
}

FxStatus fx_guards_mark(FxGuards *guards, const FxPlan *plan, FxScalar *registers, bool *may_hold,
                        FxError *error) {
    FX_TRY(fx_bytecode_run(&guards->code, registers, plan->assets.items, error));
    for (uint32_t i = 0; i < guards->code.count; i++)
        narrow_doubt(guards, registers, guards->code.items[i]);
    for (uint32_t i = 0; i < guards->registers.count; i++) {
        const FxRegister guard = guards->registers.items[i];
        may_hold[i] |= registers[guard].word || guards->doubts[guard] & MAY_BE_TRUE;
    }
    return FX_OK;
}

void fx_guards_select(const FxGuards *guards, const bool *may_hold, FxPassRanges *ranges) {
    ranges->count = 0;
    for (uint32_t first = 0, end; first < guards->routine->passes.count; first = end) {
        end = fx_pass_end(guards->routine, first);
        if (guards->of_pass[first] != FX_NONE && !may_hold[guards->of_pass[first]])
            continue;
        if (ranges->count && ranges->items[ranges->count - 1].end == first)
            ranges->items[ranges->count - 1].end = end;
        else
            ranges->items[ranges->count++] = (FxPassRange){first, end};
    }
}
