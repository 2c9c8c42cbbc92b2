/* The scalar operations, and the one result that each has on every device.
 *
 * This table drives the folder, the verifier, the printer, the host bytecode and both back ends.
 * Packs store an op by its position, so new ones go at the end.
 *
 * In a kernel a float is IEEE binary32, rounded to nearest even, and a subnormal operand or result
 * is a zero of the same sign. On the host a float is binary64. A word is 32 bits that wrap; an op
 * says whether it reads them as signed. Every op is total and has no effect, so any may be run
 * when its result is not wanted. */
#ifndef FX_FORMAT_OPS_H
#define FX_FORMAT_OPS_H

#include "base/scalar.h"

typedef enum {
    FX_VOID,
    FX_BOOL,
    FX_WORD,
    FX_FLOAT,
    FX_ANY, /* in the table only: one type, the same wherever it appears in a row */
} FxType;

enum {
    FX_COMMUTES = 1,
    FX_COSTLY = 2,    /* worth a branch to avoid */
    FX_HOST_ONLY = 4, /* kernels use stdlib's polynomials instead */
};

/* X(NAME, name, result, first, second, third, flags) */
#define FX_OPS(X)                                                                                \
    X(FADD, fadd, FLOAT, FLOAT, FLOAT, VOID, FX_COMMUTES)                                        \
    X(FSUB, fsub, FLOAT, FLOAT, FLOAT, VOID, 0)                                                  \
    X(FMUL, fmul, FLOAT, FLOAT, FLOAT, VOID, FX_COMMUTES)                                        \
    X(FDIV, fdiv, FLOAT, FLOAT, FLOAT, VOID, FX_COSTLY)                                          \
    X(FSQRT, fsqrt, FLOAT, FLOAT, VOID, VOID, FX_COSTLY)                                         \
    X(FNEG, fneg, FLOAT, FLOAT, VOID, VOID, 0)                                                   \
    X(FABS, fabs, FLOAT, FLOAT, VOID, VOID, 0)                                                   \
    X(FFLOOR, ffloor, FLOAT, FLOAT, VOID, VOID, 0)                                               \
    /* a < b ? a : b, and a > b ? a : b */                                                       \
    X(FMIN, fmin, FLOAT, FLOAT, FLOAT, VOID, 0)                                                  \
    X(FMAX, fmax, FLOAT, FLOAT, FLOAT, VOID, 0)                                                  \
    /* Only fne holds for a NaN. */                                                              \
    X(FEQ, feq, BOOL, FLOAT, FLOAT, VOID, FX_COMMUTES)                                           \
    X(FNE, fne, BOOL, FLOAT, FLOAT, VOID, FX_COMMUTES)                                           \
    X(FLT, flt, BOOL, FLOAT, FLOAT, VOID, 0)                                                     \
    X(FLE, fle, BOOL, FLOAT, FLOAT, VOID, 0)                                                     \
    X(STOF, stof, FLOAT, WORD, VOID, VOID, 0)                                                    \
    X(UTOF, utof, FLOAT, WORD, VOID, VOID, 0)                                                    \
    /* Toward zero, saturating; a NaN gives 0. */                                                \
    X(FTOS, ftos, WORD, FLOAT, VOID, VOID, 0)                                                    \
    X(FTOU, ftou, WORD, FLOAT, VOID, VOID, 0)                                                    \
    /* Casts of the binary32 value, made canonical: see fx_canonical. */                         \
    X(BITS, bits, WORD, FLOAT, VOID, VOID, 0)                                                    \
    X(FROM_BITS, from_bits, FLOAT, WORD, VOID, VOID, 0)                                          \
    X(ADD, add, WORD, WORD, WORD, VOID, FX_COMMUTES)                                             \
    X(SUB, sub, WORD, WORD, WORD, VOID, 0)                                                       \
    X(MUL, mul, WORD, WORD, WORD, VOID, FX_COMMUTES)                                             \
    /* As in C, but a zero divisor gives 0, and INT32_MIN by -1 gives INT32_MIN, remainder 0. */ \
    X(SDIV, sdiv, WORD, WORD, WORD, VOID, FX_COSTLY)                                             \
    X(UDIV, udiv, WORD, WORD, WORD, VOID, FX_COSTLY)                                             \
    X(SREM, srem, WORD, WORD, WORD, VOID, FX_COSTLY)                                             \
    X(UREM, urem, WORD, WORD, WORD, VOID, FX_COSTLY)                                             \
    X(AND, and, WORD, WORD, WORD, VOID, FX_COMMUTES)                                             \
    X(OR, or, WORD, WORD, WORD, VOID, FX_COMMUTES)                                               \
    X(XOR, xor, WORD, WORD, WORD, VOID, FX_COMMUTES)                                             \
    /* The count is taken modulo 32. */                                                          \
    X(SHL, shl, WORD, WORD, WORD, VOID, 0)                                                       \
    X(SHR, shr, WORD, WORD, WORD, VOID, 0)                                                       \
    X(SAR, sar, WORD, WORD, WORD, VOID, 0)                                                       \
    X(SMIN, smin, WORD, WORD, WORD, VOID, FX_COMMUTES)                                           \
    X(SMAX, smax, WORD, WORD, WORD, VOID, FX_COMMUTES)                                           \
    X(UMIN, umin, WORD, WORD, WORD, VOID, FX_COMMUTES)                                           \
    X(UMAX, umax, WORD, WORD, WORD, VOID, FX_COMMUTES)                                           \
    X(EQ, eq, BOOL, WORD, WORD, VOID, FX_COMMUTES)                                               \
    X(NE, ne, BOOL, WORD, WORD, VOID, FX_COMMUTES)                                               \
    X(SLT, slt, BOOL, WORD, WORD, VOID, 0)                                                       \
    X(SLE, sle, BOOL, WORD, WORD, VOID, 0)                                                       \
    X(ULT, ult, BOOL, WORD, WORD, VOID, 0)                                                       \
    X(ULE, ule, BOOL, WORD, WORD, VOID, 0)                                                       \
    X(BOTH, both, BOOL, BOOL, BOOL, VOID, FX_COMMUTES)                                           \
    X(EITHER, either, BOOL, BOOL, BOOL, VOID, FX_COMMUTES)                                       \
    X(DIFFER, differ, BOOL, BOOL, BOOL, VOID, FX_COMMUTES)                                       \
    X(NOT, not, BOOL, BOOL, VOID, VOID, 0)                                                       \
    X(SELECT, select, ANY, BOOL, ANY, ANY, 0)                                                    \
    X(SIN, sin, FLOAT, FLOAT, VOID, VOID, FX_HOST_ONLY)                                          \
    X(COS, cos, FLOAT, FLOAT, VOID, VOID, FX_HOST_ONLY)                                          \
    X(EXP, exp, FLOAT, FLOAT, VOID, VOID, FX_HOST_ONLY)                                          \
    X(LOG, log, FLOAT, FLOAT, VOID, VOID, FX_HOST_ONLY)                                          \
    X(ATAN2, atan2, FLOAT, FLOAT, FLOAT, VOID, FX_HOST_ONLY)                                     \
    X(POW, pow, FLOAT, FLOAT, FLOAT, VOID, FX_HOST_ONLY)

typedef enum {
#define X(NAME, name, result, first, second, third, flags) FX_OP_##NAME,
    FX_OPS(X)
#undef X
    FX_OP_COUNT
} FxOp;

typedef struct {
    const char *name;
    FxType result;
    FxType operands[3];
    uint32_t arity;
    uint32_t flags;
} FxOpInfo;

extern const FxOpInfo fx_ops[FX_OP_COUNT];

/* The stored form of a binary32 value: one under 2^-100 in size, or not finite, becomes +0. Devices
 * disagree about the last bit at the edge of the subnormals, and about NaN payloads. */
static inline uint32_t fx_canonical(uint32_t bits) {
    const uint32_t exponent = (bits >> 23) & 0xffU;
    return exponent < 27 || exponent == 0xff ? 0 : bits;
}

/* An op at the host's precision. Operands past its arity are ignored. */
FxScalar fx_op_evaluate(FxOp op, FxScalar a, FxScalar b, FxScalar c);

/* The word that a host value becomes in a kernel. A float is rounded, held to +-FLT_MAX and made
 * canonical. */
uint32_t fx_scalar_to_device(FxType type, FxScalar value);

#endif
