/* A bool in each lane: comparisons, and choosing by them. v_lanes gives a bit for each lane set. */
#if FX_LANES > 1
#if FX_AVX512

typedef uint16_t Mask; /* a bit a lane, as in the mask registers */

#define v_mask(a) ((Mask) - (Word)(a))
#define v_lanes(mask) ((Word)(Mask)(mask))
#define v_any(mask) (!__builtin_ia32_kortestzhi(mask, mask))

#define FX_COMPARE_FLOATS(a, b, how) __builtin_ia32_cmpps512_mask(a, b, how, 0xffff, 4)
#define FX_COMPARE(kind, a, b, how) \
    __builtin_ia32_##kind##512_mask((Ints)(a), (Ints)(b), how, 0xffff)
#define v_feq(a, b) FX_COMPARE_FLOATS(a, b, 0)
#define v_fne(a, b) FX_COMPARE_FLOATS(a, b, 4)
#define v_flt(a, b) FX_COMPARE_FLOATS(a, b, 17)
#define v_fle(a, b) FX_COMPARE_FLOATS(a, b, 18)
#define v_eq(a, b) FX_COMPARE(cmpd, a, b, 0)
#define v_ne(a, b) FX_COMPARE(cmpd, a, b, 4)
#define v_slt(a, b) FX_COMPARE(cmpd, a, b, 1)
#define v_sle(a, b) FX_COMPARE(cmpd, a, b, 2)
#define v_ult(a, b) FX_COMPARE(ucmpd, a, b, 1)
#define v_ule(a, b) FX_COMPARE(ucmpd, a, b, 2)

#if __clang__
#define v_select_floats(mask, a, b) __builtin_ia32_selectps_512(mask, a, b)
#define v_select_words(mask, a, b) ((Words)__builtin_ia32_selectd_512(mask, (Ints)(a), (Ints)(b)))
#else
#define v_select_floats(mask, a, b) __builtin_ia32_blendmps_512_mask(b, a, mask)
#define v_select_words(mask, a, b) \
    ((Words)__builtin_ia32_blendmd_512_mask((Ints)(b), (Ints)(a), mask))
#endif
#define v_only(mask, a) v_select_words(mask, a, (Words){0})

#else

typedef Ints Mask; /* a lane is all ones or all zeros */

#define v_mask(a) ((Mask)v_words(-(Word)(a)))
#define v_any(mask) (v_lanes(mask) != 0)

#define v_feq(a, b) ((a) == (b))
#define v_fne(a, b) ((a) != (b))
#define v_flt(a, b) ((a) < (b))
#define v_fle(a, b) ((a) <= (b))
#define v_eq(a, b) ((a) == (b))
#define v_slt(a, b) ((Ints)(a) < (Ints)(b))
#define v_sle(a, b) ((Ints)(a) <= (Ints)(b))
#define v_ult(a, b) ((a) < (b))
#define v_ule(a, b) ((a) <= (b))

#if FX_AVX2
/* GCC would compare twice, where the negation is mostly free. */
FX_BINARY(Words, v_opaque_eq, "vpcmpeqd %2, %1, %0")
#define v_ne(a, b) (~(Mask)v_opaque_eq(a, b))

FX_INLINE Floats v_select_floats(Mask mask, Floats a, Floats b) {
    Floats result;
    __asm__("vblendvps %1, %2, %3, %0" : "=x"(result) : "x"(mask), FX_OPERAND(a), "x"(b));
    return result;
}
#else
#define v_ne(a, b) ((a) != (b))

FX_INLINE Floats v_select_floats(Mask mask, Floats a, Floats b) {
    return (Floats)(((Mask)a & mask) | ((Mask)b & ~mask));
}
#endif
#define v_select_words(mask, a, b) ((Words)v_select_floats(mask, (Floats)(a), (Floats)(b)))
#define v_only(mask, a) ((Words)(mask) & (a))

#if FX_SSE2
#define v_lanes(mask) ((Word)__builtin_ia32_movmskps((Floats)(mask)))
#elif FX_AVX2
#define v_lanes(mask) ((Word)__builtin_ia32_movmskps256((Floats)(mask)))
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

#endif

#if FX_LANES == 4
#define v_count(mask) ((Word)(0x4332322132212110u >> 4 * v_lanes(mask)) & 15)
#else
#define v_count(mask) ((Word)__builtin_popcount(v_lanes(mask)))
#endif

#define v_both(a, b) ((Mask)((a) & (b)))
#define v_unless(a, b) ((Mask)((a) & ~(b)))
#define v_either(a, b) ((Mask)((a) | (b)))
#define v_differ(a, b) ((Mask)((a) ^ (b)))
#define v_not(a) ((Mask) ~(a))
#define v_select_mask(mask, a, b) v_either(v_both(a, mask), v_unless(b, mask))

#endif
