#include "format/slice.h"

uint32_t fx_instruction_reads(FxHostInstruction instruction, FxRegisterRun runs[3]) {
    runs[0] = (FxRegisterRun){instruction.a, 1};
    runs[1] = (FxRegisterRun){instruction.b, instruction.code == FX_HOST_TABLE ? instruction.c : 1};
    runs[2] = (FxRegisterRun){instruction.c, 1};
    switch (instruction.code) {
    case FX_HOST_JUMP:
        return 0;
    case FX_HOST_MOVE:
    case FX_HOST_JUMP_UNLESS:
    case FX_HOST_ASSET:
        return 1;
    case FX_HOST_TABLE:
        return 2;
    case FX_HOST_NEXT:
        return 3;
    default:
        return fx_ops[instruction.code].arity;
    }
}

static bool jumps_forward(FxHostInstruction instruction) {
    return instruction.code == FX_HOST_JUMP || instruction.code == FX_HOST_JUMP_UNLESS;
}

/* Of anything but a forward jump. */
static uint32_t written_by(FxHostInstruction instruction) {
    return instruction.code == FX_HOST_NEXT ? instruction.a : instruction.to;
}

void fx_bytecode_mark_written(const FxBytecode *code, bool *is_written) {
    for (uint32_t i = 0; i < code->count; i++)
        if (!jumps_forward(code->items[i]))
            is_written[written_by(code->items[i])] = true;
}

static bool reads_marked(FxHostInstruction instruction, const bool *is_marked) {
    FxRegisterRun runs[3];
    const uint32_t count = fx_instruction_reads(instruction, runs);
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t k = 0; k < runs[i].count; k++)
            if (is_marked[runs[i].first + k])
                return true;
    return false;
}

/* A jump decides all the code that it spans, and all that the jumps in there span. Any other
 * instruction decides just itself. Gives the end of that code. */
static uint32_t mark_decided(const FxBytecode *code, uint32_t from, bool *is_marked,
                             bool *has_grown) {
    uint32_t to = from + 1;
    for (uint32_t at = from; at < to && at < code->count;) {
        const FxHostInstruction one = code->items[at++];
        const bool is_jump = jumps_forward(one) || one.code == FX_HOST_NEXT;
        if (!jumps_forward(one)) {
            *has_grown |= !is_marked[written_by(one)];
            is_marked[written_by(one)] = true;
        }
        if (is_jump && one.to > to)
            to = one.to;
        if (is_jump && one.to < from)
            at = from = one.to;
    }
    return to;
}

void fx_bytecode_mark_dependent(const FxBytecode *code, bool *is_marked) {
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (uint32_t at = 0; at < code->count;)
            at = reads_marked(code->items[at], is_marked)
                     ? mark_decided(code, at, is_marked, &has_grown)
                     : at + 1;
    }
}

static void mark_reads(FxHostInstruction instruction, bool *is_needed) {
    FxRegisterRun runs[3];
    const uint32_t count = fx_instruction_reads(instruction, runs);
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t k = 0; k < runs[i].count; k++)
            is_needed[runs[i].first + k] = true;
}

/* A jump matters if it passes over anything that does. `places[i]` counts the instructions before
 * number i that were kept by the last sweep. */
static bool is_live(FxHostInstruction instruction, uint32_t at, const uint32_t *places,
                    const bool *is_needed) {
    if (jumps_forward(instruction))
        return places[instruction.to] > places[at];
    return is_needed[written_by(instruction)] ||
           (instruction.code == FX_HOST_NEXT && places[at] > places[instruction.to]);
}

bool fx_bytecode_slice(FxArena *arena, const FxBytecode *code, bool *is_needed, FxBytecode *slice) {
    bool *is_kept = fx_arena_try(arena, code->count, sizeof *is_kept);
    uint32_t *places = fx_arena_try(arena, (size_t)code->count + 1, sizeof *places);
    if (!is_kept || !places)
        return false;
    uint32_t count;
    do {
        count = places[code->count];
        for (uint32_t at = code->count; at-- > 0;) {
            if (is_kept[at] || !is_live(code->items[at], at, places, is_needed))
                continue;
            is_kept[at] = true;
            mark_reads(code->items[at], is_needed);
        }
        for (uint32_t at = 0; at < code->count; at++)
            places[at + 1] = places[at] + is_kept[at];
    } while (places[code->count] != count);

    *slice = (FxBytecode){fx_arena_try(arena, count, sizeof *slice->items), count, count};
    for (uint32_t at = 0; slice->items && at < code->count; at++) {
        FxHostInstruction instruction = code->items[at];
        if (jumps_forward(instruction) || instruction.code == FX_HOST_NEXT)
            instruction.to = places[instruction.to];
        if (is_kept[at])
            slice->items[places[at]] = instruction;
    }
    return slice->items != NULL;
}
