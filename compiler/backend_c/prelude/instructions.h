/* The arithmetic that vector extensions cannot spell. */
#if FX_LANES > 1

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
    const Mask is_large = v_fle(v_floats(0x1p31f), a);
    return v_only(v_feq(a, a), (Words)v_truncate(a) ^ v_only(is_large, v_words(~0u)));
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
