#include "compiler/backend_spirv/routines.h"

#define LEADING_ONE 0x00800000U /* also the least normal value */
#define NORMAL_SPAN (FX_FLOAT_EXPONENT - LEADING_ONE)
#define QUIET_NAN 0x7fc00000U
/* 1 - 2^-19, which takes 16 to 32 off a 24-bit result, so that its remainder is positive. */
#define AIM_LOW 0x3f7fffe0U

static FxId mask(FxModule *module, FxId word, uint32_t bits) {
    return fx_module_immediate(module, SpvOpBitwiseAnd, word, bits);
}

static FxId choose(FxModule *module, FxId condition, FxId yes, FxId no) {
    return fx_module_select(module, FX_ID_WORD, condition, yes, no);
}

static FxId scale(FxModule *module, FxId real, uint32_t factor) {
    return fx_module_binary(module, SpvOpFMul, real,
                            fx_module_constant(module, FX_ID_FLOAT, factor));
}

static FxId mantissa(FxModule *module, FxId bits) {
    return fx_module_immediate(module, SpvOpBitwiseOr, mask(module, bits, FX_FLOAT_FRACTION),
                               LEADING_ONE);
}

/* The whole part of a * b. */
static FxId whole_product(FxModule *module, FxId a, FxId b) {
    return fx_module_unary(module, SpvOpConvertFToS, fx_module_binary(module, SpvOpFMul, a, b));
}

/* total - a * b */
static FxId less_product(FxModule *module, FxId total, FxId a, FxId b) {
    return fx_module_binary(module, SpvOpISub, total, fx_module_binary(module, SpvOpIMul, a, b));
}

/* Adds one to `result` if remainder > half. Both are small, so their difference has the sign. */
static FxId round_up(FxModule *module, FxId result, FxId remainder, FxId half) {
    const FxId difference = fx_module_binary(module, SpvOpISub, half, remainder);
    return fx_module_binary(module, SpvOpIAdd, result,
                            fx_module_immediate(module, SpvOpShiftRightLogical, difference, 31));
}

static FxId flush(FxModule *module, const FxId *operands) {
    const FxId bits = fx_module_bits(module, operands[0]);
    const FxId is_tiny =
        fx_module_immediate(module, SpvOpIEqual, mask(module, bits, FX_FLOAT_EXPONENT), 0);
    const FxId flushed = choose(module, is_tiny, mask(module, bits, FX_FLOAT_SIGN), bits);
    return fx_module_select(module, FX_ID_FLOAT, FX_ID_FLUSH, fx_module_real(module, flushed),
                            operands[0]);
}

/* The nearest integer to 2^23 * top / bottom, where bottom <= top < 2 * bottom. It is never a tie
 * and never 2^24. The correction may be one out only where the quotient is almost whole, and there
 * the last rounding gives the same answer either way.
 *
 * The reciprocal depends on the divisor alone, so divisions by one value share it once the driver
 * has inlined them. */
static FxId divide_mantissas(FxModule *module, FxId top, FxId bottom) {
    const FxId one = fx_module_constant(module, FX_ID_FLOAT, FX_FLOAT_POWER(0));
    const FxId reciprocal =
        fx_module_binary(module, SpvOpFDiv, one, fx_module_unary(module, SpvOpConvertSToF, bottom));
    const FxId factor = scale(module, reciprocal, AIM_LOW + (23U << 23));
    const FxId estimate =
        whole_product(module, fx_module_unary(module, SpvOpConvertSToF, top), factor);
    const FxId remainder = less_product(
        module, fx_module_immediate(module, SpvOpShiftLeftLogical, top, 23), estimate, bottom);
    const FxId correction =
        whole_product(module, fx_module_unary(module, SpvOpConvertSToF, remainder), reciprocal);
    const FxId quotient = fx_module_binary(module, SpvOpIAdd, estimate, correction);
    const FxId rest = less_product(module, remainder, correction, bottom);
    return round_up(module, quotient, rest,
                    fx_module_immediate(module, SpvOpShiftRightLogical, bottom, 1));
}

/* The size of a / b when an operand or the result is not normal: zero, infinity or NaN. Negating
 * b's exponent swaps zero and infinity, and squaring takes a result near either limit past it. */
static FxId divide_specially(FxModule *module, FxId a, FxId b_size) {
    const FxId infinity = fx_module_word(module, FX_FLOAT_EXPONENT);
    const FxId inverse =
        fx_module_binary(module, SpvOpISub, infinity, mask(module, b_size, FX_FLOAT_EXPONENT));
    const FxId is_nan = fx_module_binary(module, SpvOpSGreaterThan, b_size, infinity);
    const FxId factor = fx_module_real(module, choose(module, is_nan, b_size, inverse));
    const FxId rough = fx_module_binary(module, SpvOpFMul, a, factor);
    return fx_module_bits(module, fx_module_binary(module, SpvOpFMul, rough, rough));
}

static FxId divide(FxModule *module, const FxId *operands) {
    const FxId a = fx_module_bits(module, operands[0]);
    const FxId b = fx_module_bits(module, operands[1]);
    const FxId a_size = mask(module, a, FX_FLOAT_MAGNITUDE);
    const FxId b_size = mask(module, b, FX_FLOAT_MAGNITUDE);
    const FxId top = mantissa(module, a);
    const FxId bottom = mantissa(module, b);
    const FxId is_less = fx_module_binary(module, SpvOpSLessThan, top, bottom);
    const FxId doubled = fx_module_binary(module, SpvOpIAdd, top, top);
    const FxId quotient = divide_mantissas(module, choose(module, is_less, doubled, top), bottom);

    /* The subtraction borrows from the exponent just when the top was doubled. The quotient's
     * leading one adds one more to it. */
    const FxId difference = fx_module_binary(module, SpvOpISub, a_size, b_size);
    const FxId exponent = fx_module_immediate(
        module, SpvOpIAdd, mask(module, difference, ~FX_FLOAT_FRACTION), FX_FLOAT_POWER(-1));
    const FxId normal = fx_module_binary(module, SpvOpIAdd, exponent, quotient);

    FxId worst = fx_module_extended(module, GLSLstd450UMax, exponent,
                                    fx_module_immediate(module, SpvOpISub, a_size, LEADING_ONE));
    worst = fx_module_extended(module, GLSLstd450UMax, worst,
                               fx_module_immediate(module, SpvOpISub, b_size, LEADING_ONE));
    const FxId is_normal = fx_module_immediate(module, SpvOpULessThan, worst, NORMAL_SPAN);
    const FxId size =
        choose(module, is_normal, normal, divide_specially(module, operands[0], b_size));
    const FxId sign = mask(module, fx_module_binary(module, SpvOpBitwiseXor, a, b), FX_FLOAT_SIGN);
    return fx_module_real(module, fx_module_binary(module, SpvOpBitwiseOr, size, sign));
}

/* The nearest integer to the root of a number in [2^46, 2^48), given as a float and as its low 32
 * bits. A number is past (root + 1/2)^2 when it exceeds root^2 by more than root. */
static FxId root_of_mantissa(FxModule *module, FxId real, FxId low) {
    const FxId reciprocal = fx_module_extended_float(module, GLSLstd450InverseSqrt, real);
    const FxId estimate = whole_product(module, real, scale(module, reciprocal, AIM_LOW));
    const FxId remainder =
        fx_module_unary(module, SpvOpConvertSToF, less_product(module, low, estimate, estimate));
    const FxId correction =
        whole_product(module, remainder, scale(module, reciprocal, FX_FLOAT_POWER(-1)));
    const FxId whole = fx_module_binary(module, SpvOpIAdd, estimate, correction);
    return round_up(module, whole, less_product(module, low, whole, whole), whole);
}

/* The root of a zero, an infinity, a NaN or a negative value. */
static FxId root_specially(FxModule *module, FxId bits) {
    const FxId is_infinite = fx_module_immediate(module, SpvOpIEqual, bits, FX_FLOAT_EXPONENT);
    const FxId large = choose(module, is_infinite, bits, fx_module_word(module, QUIET_NAN));
    const FxId is_zero =
        fx_module_immediate(module, SpvOpIEqual, mask(module, bits, FX_FLOAT_EXPONENT), 0);
    return choose(module, is_zero, mask(module, bits, FX_FLOAT_SIGN), large);
}

static FxId root(FxModule *module, const FxId *operands) {
    const FxId bits = fx_module_bits(module, operands[0]);
    const FxId offset = fx_module_immediate(module, SpvOpISub, bits, LEADING_ONE);
    /* The fraction, under a bit that is set for an odd power of two. */
    const FxId reduced = mask(module, offset, LEADING_ONE | FX_FLOAT_FRACTION);
    const FxId real =
        fx_module_real(module, fx_module_immediate(module, SpvOpIAdd, reduced, FX_FLOAT_POWER(46)));
    const FxId is_odd = fx_module_immediate(module, SpvOpSGreaterThan, reduced, FX_FLOAT_FRACTION);
    const FxId even = fx_module_immediate(module, SpvOpShiftLeftLogical, bits, 23);
    const FxId low = choose(module, is_odd, fx_module_binary(module, SpvOpIAdd, even, even), even);
    const FxId whole = root_of_mantissa(module, real, low);

    const FxId biased = fx_module_immediate(module, SpvOpIAdd, bits, FX_FLOAT_POWER(-2));
    const FxId exponent = mask(
        module, fx_module_immediate(module, SpvOpShiftRightLogical, biased, 1), FX_FLOAT_EXPONENT);
    const FxId normal = fx_module_binary(module, SpvOpIAdd, exponent, whole);
    const FxId is_normal = fx_module_immediate(module, SpvOpULessThan, offset, NORMAL_SPAN);
    return fx_module_real(module, choose(module, is_normal, normal, root_specially(module, bits)));
}

/* The float with these bits if `is_safe`, else a zero. */
static FxId float_or_zero(FxModule *module, FxId is_safe, FxId bits) {
    return fx_module_real(module, choose(module, is_safe, bits, fx_module_word(module, 0)));
}

/* The driver's Floor is loose about the sign of zero, infinities and NaN, so it is trusted only for
 * the size of a finite result. From 2^23 up a float is whole already. */
static FxId round_down(FxModule *module, const FxId *operands) {
    const FxId bits = fx_module_bits(module, operands[0]);
    const FxId is_small = fx_module_immediate(
        module, SpvOpSLessThan, mask(module, bits, FX_FLOAT_MAGNITUDE), FX_FLOAT_POWER(23));
    const FxId whole =
        fx_module_extended_float(module, GLSLstd450Floor, float_or_zero(module, is_small, bits));
    const FxId size = mask(module, fx_module_bits(module, whole), FX_FLOAT_MAGNITUDE);
    const FxId small =
        fx_module_binary(module, SpvOpBitwiseOr, size, mask(module, bits, FX_FLOAT_SIGN));
    return fx_module_real(module, choose(module, is_small, small, bits));
}

static FxId to_signed(FxModule *module, const FxId *operands) {
    const FxId bits = fx_module_bits(module, operands[0]);
    const FxId size = mask(module, bits, FX_FLOAT_MAGNITUDE);
    const FxId fits = fx_module_immediate(module, SpvOpSLessThan, size, FX_FLOAT_POWER(31));
    const FxId whole = fx_module_unary(module, SpvOpConvertFToS, float_or_zero(module, fits, bits));
    const FxId limit = fx_module_immediate(
        module, SpvOpIAdd, fx_module_immediate(module, SpvOpShiftRightLogical, bits, 31),
        INT32_MAX);
    const FxId is_nan = fx_module_immediate(module, SpvOpSGreaterThan, size, FX_FLOAT_EXPONENT);
    return choose(module, fx_module_binary(module, SpvOpLogicalOr, fits, is_nan), whole, limit);
}

/* As unsigned words, negative floats lie above the NaNs, and both give 0. */
static FxId to_unsigned(FxModule *module, const FxId *operands) {
    const FxId bits = fx_module_bits(module, operands[0]);
    const FxId fits = fx_module_immediate(module, SpvOpULessThan, bits, FX_FLOAT_POWER(32));
    const FxId whole = fx_module_unary(module, SpvOpConvertFToU, float_or_zero(module, fits, bits));
    const FxId is_zero = fx_module_immediate(module, SpvOpUGreaterThan, bits, FX_FLOAT_EXPONENT);
    const FxId limit = fx_module_word(module, UINT32_MAX);
    return choose(module, fx_module_binary(module, SpvOpLogicalOr, fits, is_zero), whole, limit);
}

static const struct {
    FxId (*body)(FxModule *module, const FxId *operands);
    FxId result;
    uint32_t arity;
} table[FX_ROUTINE_COUNT] = {
    [FX_ROUTINE_FLUSH] = {flush, FX_ID_FLOAT, 1},
    [FX_ROUTINE_DIVIDE] = {divide, FX_ID_FLOAT, 2},
    [FX_ROUTINE_ROOT] = {root, FX_ID_FLOAT, 1},
    [FX_ROUTINE_FLOOR] = {round_down, FX_ID_FLOAT, 1},
    [FX_ROUTINE_TO_SIGNED] = {to_signed, FX_ID_WORD, 1},
    [FX_ROUTINE_TO_UNSIGNED] = {to_unsigned, FX_ID_WORD, 1},
};

FxId fx_spirv_call(FxModule *module, FxSpirvRoutines *routines, FxSpirvRoutine routine, FxId a,
                   FxId b) {
    if (!routines->called[routine])
        routines->called[routine] = fx_module_id(module);
    const uint32_t operands[] = {routines->called[routine], a, b};
    return fx_module_define(module, FX_MODULE_CODE, SpvOpFunctionCall, table[routine].result,
                            operands, 1 + table[routine].arity);
}

static void define(FxModule *module, uint32_t routine, FxId id, FxId signature) {
    FX_PUT(module, CODE, SpvOpFunction, table[routine].result, id,
           SpvFunctionControlInlineMask | SpvFunctionControlConstMask, signature);
    FxId operands[2] = {0};
    for (uint32_t i = 0; i < table[routine].arity; i++)
        operands[i] =
            fx_module_define(module, FX_MODULE_CODE, SpvOpFunctionParameter, FX_ID_FLOAT, NULL, 0);
    fx_module_label(module, fx_module_id(module));
    const FxId result = table[routine].body(module, operands);
    FX_PUT(module, CODE, SpvOpReturnValue, result);
    fx_module_put(module, FX_MODULE_CODE, SpvOpFunctionEnd, NULL, 0);
}

void fx_spirv_define_routines(FxModule *module, const FxSpirvRoutines *routines) {
    FxId signatures[2][3] = {{0}}; /* a type may be declared only once */
    for (uint32_t i = 0; i < FX_ROUTINE_COUNT; i++) {
        if (!routines->called[i])
            continue;
        FxId *signature = &signatures[table[i].result == FX_ID_FLOAT][table[i].arity];
        const uint32_t types[] = {table[i].result, FX_ID_FLOAT, FX_ID_FLOAT};
        if (!*signature)
            *signature = fx_module_define(module, FX_MODULE_GLOBALS, SpvOpTypeFunction, 0, types,
                                          1 + table[i].arity);
        define(module, i, routines->called[i], *signature);
    }
}
