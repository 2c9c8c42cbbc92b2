/* Vector types, and the instructions that vector extensions cannot spell. They are written as
 * assembly because GCC and Clang name their builtins differently, and because the intrinsics
 * headers take longer to read than most kernels take to compile. */
#if FX_LANES > 1

typedef uint32_t Words __attribute__((vector_size(4 * FX_LANES)));
typedef int32_t Ints __attribute__((vector_size(4 * FX_LANES)));
typedef float Floats __attribute__((vector_size(4 * FX_LANES)));
typedef Ints Mask; /* a lane is all ones or all zeros */
typedef Words Unaligned __attribute__((aligned(4), may_alias));

/* f(0, a), f(1, a) and so on, for every lane. */
#define FX_FOUR(f, a, n) f(n, a), f(n + 1, a), f(n + 2, a), f(n + 3, a)
#if FX_LANES == 4
#define FX_EACH(f, a) FX_FOUR(f, a, 0)
#elif FX_LANES == 8
#define FX_EACH(f, a) FX_FOUR(f, a, 0), FX_FOUR(f, a, 4)
#else
#define FX_EACH(f, a) FX_FOUR(f, a, 0), FX_FOUR(f, a, 4), FX_FOUR(f, a, 8), FX_FOUR(f, a, 12)
#endif

#define FX_SSE2 (FX_LANES == 4 && __SSE2__)
#define FX_AVX2 (FX_LANES == 8 && __AVX2__)
#define FX_AVX512 (FX_LANES == 16 && __AVX512F__ && __AVX512DQ__)
#define FX_NEON (FX_LANES == 4 && __aarch64__)

#if __aarch64__
#define FX_REGISTER "w"
#else
#define FX_REGISTER "v"
#endif
/* Offered the choice, Clang always goes through memory. */
#if __clang__ || !(FX_AVX2 || FX_AVX512)
#define FX_OPERAND FX_REGISTER
#else
#define FX_OPERAND "vm"
#endif

#define FX_UNARY(Result, name, Type, code)                        \
    FX_INLINE Result name(Type a) {                               \
        Result result;                                            \
        __asm__(code : "=" FX_REGISTER(result) : FX_REGISTER(a)); \
        return result;                                            \
    }
#define FX_BINARY(Type, name, code)                                              \
    FX_INLINE Type name(Type a, Type b) {                                        \
        Type result;                                                             \
        __asm__(code : "=" FX_REGISTER(result) : FX_REGISTER(a), FX_OPERAND(b)); \
        return result;                                                           \
    }

#if FX_AVX2
FX_INLINE Floats v_select_floats(Mask mask, Floats a, Floats b) {
    Floats result;
    __asm__("vblendvps %1, %2, %3, %0" : "=x"(result) : "x"(mask), FX_OPERAND(a), "x"(b));
    return result;
}
#else
FX_INLINE Floats v_select_floats(Mask mask, Floats a, Floats b) {
    return (Floats)(((Mask)a & mask) | ((Mask)b & ~mask));
}
#endif
#define v_select_words(mask, a, b) ((Words)v_select_floats(mask, (Floats)(a), (Floats)(b)))
#define v_select_mask(mask, a, b) (((a) & (mask)) | ((b) & ~(mask)))

/* v_lanes gives a bit for each lane that is set. */
#if FX_SSE2
#define v_lanes(mask) ((Word)__builtin_ia32_movmskps((Floats)(mask)))
#elif FX_AVX2
#define v_lanes(mask) ((Word)__builtin_ia32_movmskps256((Floats)(mask)))
#elif FX_AVX512
#define v_lanes(mask) ((Word)__builtin_ia32_cvtd2mask512(mask))
#elif FX_NEON
FX_UNARY(Ints, v_total, Ints, "addv %s0, %1.4s")
#define v_lanes(mask) ((Word)v_total((mask) & (Ints){1, 2, 4, 8})[0])
#else
FX_OUTLINE Word v_lanes(Mask mask) {
    Word lanes = 0;
    for (int lane = 0; lane < FX_LANES; lane++)
        lanes |= (Word)mask[lane] & 1u << lane;
    return lanes;
}
#endif

#if FX_AVX2 || FX_AVX512
FX_UNARY(Floats, v_fsqrt, Floats, "vsqrtps %1, %0")
FX_UNARY(Ints, v_truncate, Floats, "vcvttps2dq %1, %0")
FX_BINARY(Floats, v_fmin, "vminps %2, %1, %0")
FX_BINARY(Floats, v_fmax, "vmaxps %2, %1, %0")
FX_BINARY(Words, v_smin, "vpminsd %2, %1, %0")
FX_BINARY(Words, v_smax, "vpmaxsd %2, %1, %0")
FX_BINARY(Words, v_umin, "vpminud %2, %1, %0")
FX_BINARY(Words, v_umax, "vpmaxud %2, %1, %0")
#elif FX_NEON
FX_UNARY(Floats, v_fsqrt, Floats, "fsqrt %0.4s, %1.4s")
FX_BINARY(Words, v_smin, "smin %0.4s, %1.4s, %2.4s")
FX_BINARY(Words, v_smax, "smax %0.4s, %1.4s, %2.4s")
FX_BINARY(Words, v_umin, "umin %0.4s, %1.4s, %2.4s")
FX_BINARY(Words, v_umax, "umax %0.4s, %1.4s, %2.4s")
#else
FX_INLINE Words v_smin(Words a, Words b) {
    return v_select_words((Ints)a < (Ints)b, a, b);
}
FX_INLINE Words v_smax(Words a, Words b) {
    return v_select_words((Ints)a < (Ints)b, b, a);
}
FX_INLINE Words v_umin(Words a, Words b) {
    return v_select_words(a < b, a, b);
}
FX_INLINE Words v_umax(Words a, Words b) {
    return v_select_words(a < b, b, a);
}
#endif

#define FX_LANEWISE(Result, name, op)               \
    FX_OUTLINE Result name(Floats a) {              \
        Result result = {0};                        \
        for (int lane = 0; lane < FX_LANES; lane++) \
            result[lane] = op(a[lane]);             \
        return result;                              \
    }

#if FX_SSE2
#define v_fsqrt __builtin_ia32_sqrtps
#define v_fmin __builtin_ia32_minps
#define v_fmax __builtin_ia32_maxps
FX_UNARY(Ints, v_truncate, Floats, "cvttps2dq %1, %0")
#elif !FX_AVX2 && !FX_AVX512
FX_INLINE Floats v_fmin(Floats a, Floats b) {
    return v_select_floats(a < b, a, b);
}
FX_INLINE Floats v_fmax(Floats a, Floats b) {
    return v_select_floats(a > b, a, b);
}
#endif

#if FX_NEON
FX_UNARY(Words, v_ftos, Floats, "fcvtzs %0.4s, %1.4s")
#elif FX_SSE2 || FX_AVX2 || FX_AVX512
/* The instruction gives INT32_MIN for all that does not fit. */
FX_INLINE Words v_ftos(Floats a) {
    return (Words)((v_truncate(a) ^ (a >= 0x1p31f)) & (a == a));
}
#else
FX_LANEWISE(Words, v_ftos, s_ftos)
FX_LANEWISE(Floats, v_fsqrt, s_fsqrt)
#endif

#if FX_AVX2
FX_UNARY(Floats, v_ffloor, Floats, "vroundps $9, %1, %0")
#elif FX_AVX512
FX_UNARY(Floats, v_ffloor, Floats, "vrndscaleps $9, %1, %0")
#elif FX_NEON
FX_UNARY(Floats, v_ffloor, Floats, "frintm %0.4s, %1.4s")
#elif FX_SSE2
FX_INLINE Floats v_ffloor(Floats a) {
    const Ints whole = v_truncate(a);
    const Ints below = whole + (__builtin_convertvector(whole, Floats) > a);
    const Words result = (Words) __builtin_convertvector(below, Floats) | ((Words)a & FX_SIGN);
    return v_select_floats((Floats)((Words)a & ~FX_SIGN) < 0x1p23f, (Floats)result, a);
}
#else
FX_LANEWISE(Floats, v_ffloor, s_ffloor)
#endif

#endif
