#include "compiler/backend_spirv/arithmetic.h"

#include <assert.h>

/* The ops that are one instruction of two operands. */
static const SpvOp direct[FX_OP_COUNT] = {
    [FX_OP_FEQ] = SpvOpFOrdEqual,
    [FX_OP_FNE] = SpvOpFUnordNotEqual,
    [FX_OP_FLT] = SpvOpFOrdLessThan,
    [FX_OP_FLE] = SpvOpFOrdLessThanEqual,
    [FX_OP_ADD] = SpvOpIAdd,
    [FX_OP_SUB] = SpvOpISub,
    [FX_OP_MUL] = SpvOpIMul,
    [FX_OP_AND] = SpvOpBitwiseAnd,
    [FX_OP_OR] = SpvOpBitwiseOr,
    [FX_OP_XOR] = SpvOpBitwiseXor,
    [FX_OP_EQ] = SpvOpIEqual,
    [FX_OP_NE] = SpvOpINotEqual,
    [FX_OP_SLT] = SpvOpSLessThan,
    [FX_OP_SLE] = SpvOpSLessThanEqual,
    [FX_OP_ULT] = SpvOpULessThan,
    [FX_OP_ULE] = SpvOpULessThanEqual,
    [FX_OP_BOTH] = SpvOpLogicalAnd,
    [FX_OP_EITHER] = SpvOpLogicalOr,
    [FX_OP_DIFFER] = SpvOpLogicalNotEqual,
};

/* A sum, since the word may be the hidden zero itself, which an exclusive or would cancel. */
static FxId hide_word(FxSpirvArithmetic *arithmetic, FxId word) {
    return fx_module_binary(arithmetic->module, SpvOpIAdd, word, arithmetic->zero);
}

static FxId hide_float(FxSpirvArithmetic *arithmetic, FxId real) {
    FxModule *module = arithmetic->module;
    return fx_module_real(module, hide_word(arithmetic, fx_module_bits(module, real)));
}

FxSpirvValue fx_spirv_constant(FxSpirvArithmetic *arithmetic, FxType type, uint32_t bits) {
    if (type == FX_FLOAT && bits == 0)
        return (FxSpirvValue){fx_module_real(arithmetic->module, arithmetic->zero), true};
    return (FxSpirvValue){fx_module_constant(arithmetic->module, fx_module_type(type), bits),
                          false};
}

static FxId call(FxSpirvArithmetic *arithmetic, FxSpirvRoutine routine, FxId a, FxId b) {
    return fx_spirv_call(arithmetic->module, &arithmetic->routines, routine, a, b);
}

FxId fx_spirv_flush(FxSpirvArithmetic *arithmetic, FxId real) {
    return call(arithmetic, FX_ROUTINE_FLUSH, real, 0);
}

FxId fx_spirv_canonical(FxSpirvArithmetic *arithmetic, FxId bits) {
    FxModule *module = arithmetic->module;
    const uint32_t least = FX_FLOAT_POWER(-100);
    const FxId size = fx_module_immediate(module, SpvOpBitwiseAnd, bits, FX_FLOAT_MAGNITUDE);
    const FxId offset = fx_module_immediate(module, SpvOpISub, size, least);
    const FxId is_kept =
        fx_module_immediate(module, SpvOpULessThan, offset, FX_FLOAT_EXPONENT - least);
    return fx_module_select(module, FX_ID_WORD, is_kept, bits, arithmetic->zero);
}

static FxId change_bits(FxModule *module, SpvOp op, FxId real, uint32_t word) {
    return fx_module_real(module,
                          fx_module_immediate(module, op, fx_module_bits(module, real), word));
}

/* A driver may round an unsigned word twice. Its halves are exact, and their sum rounds once. */
static FxId unsigned_to_float(FxModule *module, FxId word) {
    const FxId high = fx_module_unary(
        module, SpvOpConvertSToF, fx_module_immediate(module, SpvOpShiftRightLogical, word, 16));
    const FxId low = fx_module_unary(module, SpvOpConvertSToF,
                                     fx_module_immediate(module, SpvOpBitwiseAnd, word, 0xffff));
    const FxId shift = fx_module_constant(module, FX_ID_FLOAT, FX_FLOAT_POWER(16));
    return fx_module_binary(module, SpvOpFAdd, fx_module_binary(module, SpvOpFMul, high, shift),
                            low);
}

/* An op that makes a new float. The driver cannot know `a`, or else cannot know `b`. */
static FxId compute_float(FxSpirvArithmetic *arithmetic, FxOp op, FxId a, FxId b) {
    FxModule *module = arithmetic->module;
    switch (op) {
    case FX_OP_FADD:
        return fx_spirv_flush(arithmetic, fx_module_binary(module, SpvOpFAdd, a, b));
    case FX_OP_FSUB: /* not OpFSub, since a driver may fold x - x even for an infinity */
        b = change_bits(module, SpvOpBitwiseXor, b, FX_FLOAT_SIGN);
        return fx_spirv_flush(arithmetic, fx_module_binary(module, SpvOpFAdd, a, b));
    case FX_OP_FMUL:
        return fx_spirv_flush(arithmetic, fx_module_binary(module, SpvOpFMul, a, b));
    case FX_OP_FDIV:
        return call(arithmetic, FX_ROUTINE_DIVIDE, a, b);
    case FX_OP_FSQRT:
        return call(arithmetic, FX_ROUTINE_ROOT, a, 0);
    default:
        assert(op == FX_OP_FFLOOR);
        return call(arithmetic, FX_ROUTINE_FLOOR, a, 0);
    }
}

static FxSpirvValue choose(FxModule *module, FxType type, FxId condition, FxSpirvValue yes,
                           FxSpirvValue no) {
    return (FxSpirvValue){fx_module_select(module, fx_module_type(type), condition, yes.id, no.id),
                          yes.is_opaque && no.is_opaque};
}

static FxSpirvValue float_op(FxSpirvArithmetic *arithmetic, FxOp op, FxSpirvValue a,
                             FxSpirvValue b) {
    FxModule *module = arithmetic->module;
    switch (op) {
    case FX_OP_FNEG:
        return (FxSpirvValue){change_bits(module, SpvOpBitwiseXor, a.id, FX_FLOAT_SIGN),
                              a.is_opaque};
    case FX_OP_FABS:
        return (FxSpirvValue){change_bits(module, SpvOpBitwiseAnd, a.id, FX_FLOAT_MAGNITUDE),
                              a.is_opaque};
    case FX_OP_FMIN:
        return choose(module, FX_FLOAT, fx_module_binary(module, SpvOpFOrdLessThan, a.id, b.id), a,
                      b);
    case FX_OP_FMAX:
        return choose(module, FX_FLOAT, fx_module_binary(module, SpvOpFOrdLessThan, b.id, a.id), a,
                      b);
    case FX_OP_STOF:
        return (FxSpirvValue){
            fx_module_unary(module, SpvOpConvertSToF, hide_word(arithmetic, a.id)), true};
    case FX_OP_UTOF:
        return (FxSpirvValue){unsigned_to_float(module, hide_word(arithmetic, a.id)), true};
    case FX_OP_FROM_BITS:
        return (FxSpirvValue){fx_module_real(module, fx_spirv_canonical(arithmetic, a.id)), false};
    default:
        if (!a.is_opaque && !b.is_opaque)
            a.id = hide_float(arithmetic, a.id);
        return (FxSpirvValue){compute_float(arithmetic, op, a.id, b.id), true};
    }
}

static FxId divide_unsigned(FxModule *module, SpvOp op, FxId a, FxId b) {
    const FxId zero = fx_module_word(module, 0);
    const FxId divisor = fx_module_extended(module, GLSLstd450UMax, b, fx_module_word(module, 1));
    const FxId result = fx_module_binary(module, op, a, divisor);
    return fx_module_select(module, FX_ID_WORD, fx_module_binary(module, SpvOpIEqual, b, zero),
                            zero, result);
}

/* The word, negated if `sign` is negative. */
static FxId with_sign(FxModule *module, FxId word, FxId sign) {
    const FxId ones = fx_module_immediate(module, SpvOpShiftRightArithmetic, sign, 31);
    return fx_module_binary(module, SpvOpISub,
                            fx_module_binary(module, SpvOpBitwiseXor, word, ones), ones);
}

/* On sizes, as SPIR-V's signed forms are undefined for overflow and for negative remainders. */
static FxId divide_signed(FxModule *module, SpvOp op, FxId a, FxId b) {
    const FxId a_size = with_sign(module, a, a);
    const FxId size = divide_unsigned(module, op, a_size, with_sign(module, b, b));
    return with_sign(module, size,
                     op == SpvOpUMod ? a : fx_module_binary(module, SpvOpBitwiseXor, a, b));
}

static FxId shift(FxModule *module, SpvOp op, FxId word, FxId count) {
    return fx_module_binary(module, op, word,
                            fx_module_immediate(module, SpvOpBitwiseAnd, count, 31));
}

/* An op that gives a word or a bool. */
static FxId integer_op(FxSpirvArithmetic *arithmetic, FxOp op, FxId a, FxId b) {
    FxModule *module = arithmetic->module;
    switch (op) {
    case FX_OP_FTOS:
        return call(arithmetic, FX_ROUTINE_TO_SIGNED, a, 0);
    case FX_OP_FTOU:
        return call(arithmetic, FX_ROUTINE_TO_UNSIGNED, a, 0);
    case FX_OP_BITS:
        return fx_spirv_canonical(arithmetic, fx_module_bits(module, a));
    case FX_OP_SDIV:
        return divide_signed(module, SpvOpUDiv, a, b);
    case FX_OP_SREM:
        return divide_signed(module, SpvOpUMod, a, b);
    case FX_OP_UDIV:
        return divide_unsigned(module, SpvOpUDiv, a, b);
    case FX_OP_UREM:
        return divide_unsigned(module, SpvOpUMod, a, b);
    case FX_OP_SHL:
        return shift(module, SpvOpShiftLeftLogical, a, b);
    case FX_OP_SHR:
        return shift(module, SpvOpShiftRightLogical, a, b);
    case FX_OP_SAR:
        return shift(module, SpvOpShiftRightArithmetic, a, b);
    case FX_OP_SMIN:
        return fx_module_extended(module, GLSLstd450SMin, a, b);
    case FX_OP_SMAX:
        return fx_module_extended(module, GLSLstd450SMax, a, b);
    case FX_OP_UMIN:
        return fx_module_extended(module, GLSLstd450UMin, a, b);
    case FX_OP_UMAX:
        return fx_module_extended(module, GLSLstd450UMax, a, b);
    case FX_OP_NOT:
        return fx_module_unary(module, SpvOpLogicalNot, a);
    default:
        assert(direct[op] != SpvOpNop);
        return fx_module_binary(module, direct[op], a, b);
    }
}

FxSpirvValue fx_spirv_op(FxSpirvArithmetic *arithmetic, FxOp op, FxType type,
                         const FxSpirvValue operands[3]) {
    if (op == FX_OP_SELECT)
        return choose(arithmetic->module, type, operands[0].id, operands[1], operands[2]);
    if (type == FX_FLOAT)
        return float_op(arithmetic, op, operands[0], operands[1]);
    return (FxSpirvValue){integer_op(arithmetic, op, operands[0].id, operands[1].id), false};
}
