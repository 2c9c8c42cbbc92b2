/* Operations on one value, named s_*. Kernels use them for what all lanes share. */

#include <stdbool.h>

#ifndef FX_LANES
#if defined __AVX512F__ && defined __AVX512DQ__ && defined __AVX512CD__
#define FX_LANES 16
#elif defined __AVX2__
#define FX_LANES 8
#elif defined __SSE2__ || defined __aarch64__
#define FX_LANES 4
#else
#define FX_LANES 1
#endif
#endif

/* Code for a second vector, the next along x, where FX_NATIVE_LANES has room for one. */
#if FX_LANES == 4 || FX_LANES == 8
#define FX_TWIN(...) __VA_ARGS__
#else
#define FX_TWIN(...)
#endif

/* Code for further vectors, in a kernel that does not mind how many elements it takes at once. */
#if FX_LANES > 1
#define FX_GANG(...) __VA_ARGS__
#else
#define FX_GANG(...)
#endif

#if __FLT_EVAL_METHOD__ == 2 || defined __FAST_MATH__
#error "kernels need each float operation rounded to binary32"
#endif

#define FX_INLINE static inline __attribute__((always_inline, unused))
#define FX_OUTLINE static __attribute__((noinline, unused))

/* A name of one kernel's own, since a file may hold many. */
#define FX_OWN(name) FX_JOIN(FX_NATIVE_ENTRY, name)
#define FX_JOIN(a, b) FX_PASTE(a, b)
#define FX_PASTE(a, b) a##_##b

#define FX_SIGN 0x80000000u
#define FX_EXPONENT 0x7f800000u
#define FX_MIN_EXPONENT (27u << 23) /* of a canonical float that is not zero */

typedef uint32_t Word;
typedef union {
    Word word;
    float real;
} Pun;

/* Casts that change no bit. */
FX_INLINE float s_as_float(Word a) {
    return (Pun){.word = a}.real;
}
FX_INLINE Word s_as_word(float a) {
    return (Pun){.real = a}.word;
}

/* The C compiler keeps subnormals when it folds constants, so it must not see both operands. */
FX_INLINE float s_hide(float a) {
    Word bits = s_as_word(a);
    __asm__("" : "+r"(bits));
    return s_as_float(bits);
}

#define s_fadd(a, b) ((a) + (b))
#define s_fsub(a, b) ((a) - (b))
#define s_fmul(a, b) ((a) * (b))
#define s_fdiv(a, b) ((a) / (b))
#define s_fsqrt(a) __builtin_sqrtf(a)
#define s_fneg(a) (-(a))
#define s_fabs(a) __builtin_fabsf(a)
#define s_feq(a, b) ((a) == (b))
#define s_fne(a, b) ((a) != (b))
#define s_flt(a, b) ((a) < (b))
#define s_fle(a, b) ((a) <= (b))
#define s_stof(a) ((float)(int32_t)(a))
#define s_utof(a) ((float)(a))
FX_INLINE float s_fmin(float a, float b) {
    return a < b ? a : b;
}
FX_INLINE float s_fmax(float a, float b) {
    return a > b ? a : b;
}

FX_INLINE float s_ffloor(float a) {
    if (!(s_fabs(a) < 0x1p23f))
        return a;
    const int32_t whole = (int32_t)a;
    return __builtin_copysignf((float)(whole - ((float)whole > a)), a);
}

FX_INLINE Word s_ftos(float a) {
    if (s_fabs(a) < 0x1p31f)
        return (Word)(int32_t)a;
    return a > 0 ? FX_SIGN - 1 : a < 0 ? FX_SIGN : 0;
}

FX_INLINE Word s_ftou(float a) {
    return a >= 0x1p32f ? ~0u : a > 0 ? (Word)a : 0;
}

FX_INLINE bool s_non_finite(float a) {
    return (s_as_word(a) & FX_EXPONENT) == FX_EXPONENT;
}

FX_INLINE Word s_canonical_word(Word a) {
    return (a & FX_EXPONENT) - FX_MIN_EXPONENT < FX_EXPONENT - FX_MIN_EXPONENT ? a : 0;
}

#define s_bits(a) s_canonical_word(s_as_word(a))
#define s_from_bits(a) s_as_float(s_canonical_word(a))
#define s_canonical(a) s_as_float(s_bits(a))

#define s_add(a, b) ((a) + (b))
#define s_sub(a, b) ((a) - (b))
#define s_mul(a, b) ((a) * (b))
#define s_and(a, b) ((a) & (b))
#define s_or(a, b) ((a) | (b))
#define s_xor(a, b) ((a) ^ (b))
#define s_shl(a, b) ((a) << (31 & (b)))
#define s_shr(a, b) ((a) >> (31 & (b)))
#define s_sar(a, b) ((Word)((int32_t)(a) >> (31 & (b))))
#define s_eq(a, b) ((a) == (b))
#define s_ne(a, b) ((a) != (b))
#define s_slt(a, b) ((int32_t)(a) < (int32_t)(b))
#define s_sle(a, b) ((int32_t)(a) <= (int32_t)(b))
#define s_ult(a, b) ((a) < (b))
#define s_ule(a, b) ((a) <= (b))
FX_INLINE Word s_smin(Word a, Word b) {
    return s_slt(a, b) ? a : b;
}
FX_INLINE Word s_smax(Word a, Word b) {
    return s_slt(a, b) ? b : a;
}
FX_INLINE Word s_umin(Word a, Word b) {
    return a < b ? a : b;
}
FX_INLINE Word s_umax(Word a, Word b) {
    return a < b ? b : a;
}
FX_INLINE Word s_udiv(Word a, Word b) {
    return b ? a / b : 0;
}
FX_INLINE Word s_urem(Word a, Word b) {
    return b ? a % b : 0;
}
FX_INLINE Word s_srem(Word a, Word b) {
    return b + 1 > 1 ? (Word)((int32_t)a % (int32_t)b) : 0;
}
FX_INLINE Word s_sdiv(Word a, Word b) {
    return b + 1 > 1 ? (Word)((int32_t)a / (int32_t)b) : a * b;
}

#define s_both(a, b) ((a) & (b))
#define s_either(a, b) ((a) | (b))
#define s_differ(a, b) ((a) ^ (b))
#define s_not(a) (!(a))
#define s_select(c, a, b) ((c) ? (a) : (b))

/* The caller's SSE code is slow on some processors while the upper halves of the registers are in
 * use. GCC clears them itself only from -O2. */
#if defined __AVX__ && !defined __clang__
#define s_leave() __builtin_ia32_vzeroupper()
#else
#define s_leave()
#endif

#define fx_column(binding, column) (work->buffers[binding].columns[column])

#define s_load(column, length, index) (column)[s_umin(index, length)]
