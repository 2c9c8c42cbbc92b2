#include "format/bytecode.h"

#include <string.h>

static bool op_fits(const FxHostInstruction *inst, uint32_t register_count) {
    const uint32_t operands[] = {inst->a, inst->b, inst->c};
    for (uint32_t i = 0; i < FX_COUNT_OF(operands); i++)
        if (i < fx_ops[inst->code].arity ? operands[i] >= register_count : operands[i] != 0)
            return false;
    return inst->to < register_count;
}

/* What is wrong with an instruction, or null. */
static const char *fault(const FxBytecode *code, uint32_t at, uint32_t register_count,
                         uint32_t asset_count) {
    static const char bad_register[] = "names a register that does not exist";
    static const char bad_jump[] = "jumps out of bounds";
    const FxHostInstruction *inst = &code->items[at];
    const bool has_a = inst->a < register_count;
    const bool has_to_and_a = has_a && inst->to < register_count;
    const bool jumps_forward = inst->to > at && inst->to <= code->count;
    switch (inst->code) {
    case FX_HOST_MOVE:
        return has_to_and_a ? NULL : bad_register;
    case FX_HOST_JUMP:
        return jumps_forward ? NULL : bad_jump;
    case FX_HOST_JUMP_UNLESS:
        if (!has_a)
            return bad_register;
        return jumps_forward ? NULL : bad_jump;
    case FX_HOST_NEXT:
        if (!has_a || inst->b >= register_count || inst->c >= register_count)
            return bad_register;
        return inst->to <= at ? NULL : bad_jump;
    case FX_HOST_TABLE:
        return has_to_and_a && (uint64_t)inst->b + inst->c <= register_count ? NULL : bad_register;
    case FX_HOST_ASSET:
        if (!has_to_and_a)
            return bad_register;
        return inst->b < asset_count && inst->c <= 1 ? NULL : "reads an asset that does not exist";
    default:
        if (inst->code >= FX_OP_COUNT)
            return "has an unknown code";
        return op_fits(inst, register_count) ? NULL : bad_register;
    }
}

FxStatus fx_bytecode_check(const FxBytecode *code, uint32_t register_count, uint32_t asset_count,
                           FxError *error) {
    for (uint32_t at = 0; at < code->count; at++) {
        const char *reason = fault(code, at, register_count, asset_count);
        if (reason)
            return FX_FAIL(error, FX_BAD_INPUT, "host instruction %u %s", at, reason);
    }
    return FX_OK;
}

/* Steps a loop's counter, unless that would reach its end. */
static bool advance(FxScalar *counter, FxScalar end, FxScalar step) {
    const int64_t stride = (int32_t)step.word > 1 ? (int32_t)step.word : 1;
    const int64_t next = (int32_t)counter->word + stride;
    if (next >= (int32_t)end.word)
        return false;
    *counter = fx_word((uint32_t)next);
    return true;
}

static FxScalar read_asset(FxBytes asset, uint32_t index, bool as_float) {
    FxScalar value = {0};
    if (index < asset.size / sizeof value.word)
        memcpy(&value.word, (const char *)asset.data + index * sizeof value.word,
               sizeof value.word);
    return as_float ? fx_op_evaluate(FX_OP_FROM_BITS, value, value, value) : value;
}

/* The result of an instruction that is not a jump. */
static FxScalar compute(const FxHostInstruction *inst, const FxScalar *registers,
                        const FxBytes *assets) {
    const FxScalar a = registers[inst->a];
    switch (inst->code) {
    case FX_HOST_MOVE:
        return a;
    case FX_HOST_TABLE:
        return a.word < inst->c ? registers[inst->b + a.word] : fx_word(0);
    case FX_HOST_ASSET:
        return read_asset(assets[inst->b], a.word, inst->c == 1);
    default:
        return fx_op_evaluate((FxOp)inst->code, a, registers[inst->b], registers[inst->c]);
    }
}

FxStatus fx_bytecode_run(const FxBytecode *code, FxScalar *registers, const FxBytes *assets,
                         FxError *error) {
    uint32_t iterations = 0;
    for (uint32_t at = 0; at < code->count;) {
        const FxHostInstruction *inst = &code->items[at++];
        switch (inst->code) {
        case FX_HOST_JUMP:
            at = inst->to;
            break;
        case FX_HOST_JUMP_UNLESS:
            if (!registers[inst->a].word)
                at = inst->to;
            break;
        case FX_HOST_NEXT:
            if (!advance(&registers[inst->a], registers[inst->b], registers[inst->c]))
                break;
            if (++iterations >= FX_HOST_ITERATION_LIMIT)
                return FX_FAIL(
                    error, FX_BAD_INPUT,
                    "loops over constant or time-rate values ran more than %d iterations",
                    FX_HOST_ITERATION_LIMIT);
            at = inst->to;
            break;
        default:
            registers[inst->to] = compute(inst, registers, assets);
        }
    }
    return FX_OK;
}
