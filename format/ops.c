#include "format/ops.h"

#include "format/host_math.h"

#include <float.h>
#include <math.h>
#include <string.h>

const FxOpInfo fx_ops[FX_OP_COUNT] = {
#define X(NAME, name, result, first, second, third, flags)   \
    {#name,                                                  \
     FX_##result,                                            \
     {FX_##first, FX_##second, FX_##third},                  \
     1 + (FX_##second != FX_VOID) + (FX_##third != FX_VOID), \
     flags},
    FX_OPS(X)
#undef X
};

static uint32_t canonical_bits(double real) {
    const float rounded = (float)real;
    uint32_t bits;
    memcpy(&bits, &rounded, sizeof bits);
    return fx_canonical(bits);
}

static double canonical_real(uint32_t word) {
    const uint32_t bits = fx_canonical(word);
    float real;
    memcpy(&real, &bits, sizeof real);
    return real;
}

/* A NaN gives 0. */
static double clamp(double real, double low, double high) {
    if (isnan(real))
        return 0;
    if (real < low)
        return low;
    return real > high ? high : real;
}

static double float_result(FxOp op, FxScalar a, FxScalar b) {
    switch (op) {
    case FX_OP_FADD:
        return a.real + b.real;
    case FX_OP_FSUB:
        return a.real - b.real;
    case FX_OP_FMUL:
        return a.real * b.real;
    case FX_OP_FDIV:
        return a.real / b.real;
    case FX_OP_FSQRT:
        return a.real < 0 ? NAN : sqrt(a.real);
    case FX_OP_FNEG:
        return -a.real;
    case FX_OP_FABS:
        return fabs(a.real);
    case FX_OP_FFLOOR:
        return floor(a.real);
    case FX_OP_FMIN:
        return a.real < b.real ? a.real : b.real;
    case FX_OP_FMAX:
        return a.real > b.real ? a.real : b.real;
    case FX_OP_STOF:
        return (int32_t)a.word;
    case FX_OP_UTOF:
        return a.word;
    case FX_OP_FROM_BITS:
        return canonical_real(a.word);
    case FX_OP_SIN:
        return fx_host_sin(a.real);
    case FX_OP_COS:
        return fx_host_cos(a.real);
    case FX_OP_EXP:
        return fx_host_exp(a.real);
    case FX_OP_LOG:
        return fx_host_log(a.real);
    case FX_OP_ATAN2:
        return fx_host_atan2(a.real, b.real);
    case FX_OP_POW:
        return fx_host_pow(a.real, b.real);
    default:
        return 0;
    }
}

static uint32_t word_of_floats(FxOp op, double a, double b) {
    switch (op) {
    case FX_OP_FEQ:
        return a == b;
    case FX_OP_FNE:
        return a != b;
    case FX_OP_FLT:
        return a < b;
    case FX_OP_FLE:
        return a <= b;
    case FX_OP_FTOS:
        return (uint32_t)(int32_t)clamp(a, INT32_MIN, INT32_MAX);
    case FX_OP_FTOU:
        return (uint32_t)clamp(a, 0, UINT32_MAX);
    case FX_OP_BITS:
        return canonical_bits(a);
    default:
        return 0;
    }
}

static uint32_t word_of_words(FxOp op, uint32_t a, uint32_t b) {
    /* In 64 bits, INT32_MIN by -1 does not overflow. */
    const int64_t signed_a = (int32_t)a;
    const int64_t signed_b = (int32_t)b;
    switch (op) {
    case FX_OP_ADD:
        return a + b;
    case FX_OP_SUB:
        return a - b;
    case FX_OP_MUL:
        return a * b;
    case FX_OP_SDIV:
        return b ? (uint32_t)(signed_a / signed_b) : 0;
    case FX_OP_UDIV:
        return b ? a / b : 0;
    case FX_OP_SREM:
        return b ? (uint32_t)(signed_a % signed_b) : 0;
    case FX_OP_UREM:
        return b ? a % b : 0;
    case FX_OP_AND:
    case FX_OP_BOTH:
        return a & b;
    case FX_OP_OR:
    case FX_OP_EITHER:
        return a | b;
    case FX_OP_XOR:
    case FX_OP_DIFFER:
        return a ^ b;
    case FX_OP_SHL:
        return a << b % 32;
    case FX_OP_SHR:
        return a >> b % 32;
    case FX_OP_SAR:
        return (uint32_t)((uint64_t)signed_a >> b % 32);
    case FX_OP_SMIN:
        return signed_a < signed_b ? a : b;
    case FX_OP_SMAX:
        return signed_a > signed_b ? a : b;
    case FX_OP_UMIN:
        return a < b ? a : b;
    case FX_OP_UMAX:
        return a > b ? a : b;
    case FX_OP_EQ:
        return a == b;
    case FX_OP_NE:
        return a != b;
    case FX_OP_SLT:
        return signed_a < signed_b;
    case FX_OP_SLE:
        return signed_a <= signed_b;
    case FX_OP_ULT:
        return a < b;
    case FX_OP_ULE:
        return a <= b;
    case FX_OP_NOT:
        return !a;
    default:
        return 0;
    }
}

FxScalar fx_op_evaluate(FxOp op, FxScalar a, FxScalar b, FxScalar c) {
    if (op == FX_OP_SELECT)
        return a.word ? b : c;
    if (fx_ops[op].result == FX_FLOAT) {
        /* Processors differ in the sign and payload of a NaN, and folded values are hashed. */
        const double real = float_result(op, a, b);
        return fx_float(isnan(real) ? NAN : real);
    }
    if (fx_ops[op].operands[0] == FX_FLOAT)
        return fx_word(word_of_floats(op, a.real, b.real));
    return fx_word(word_of_words(op, a.word, b.word));
}

uint32_t fx_scalar_to_device(FxType type, FxScalar value) {
    if (type == FX_FLOAT)
        return canonical_bits(clamp(value.real, -FLT_MAX, FLT_MAX));
    return type == FX_BOOL ? value.word != 0 : value.word;
}
