/* Operations on a value in each lane, named v_*. A name ending in _by takes a second operand that
 * all lanes share: any shift count, or a divisor that is a positive constant. */
#if FX_LANES > 1

#define FX_NUMBER(lane, a) lane
#define FX_PARTNER(lane, bit) ((lane) ^ (bit))

#define v_from(a) ((Words){FX_EACH(FX_NUMBER, 0)} + (a))
#define v_lane(a, lane) (a)[lane]
#define v_as_float(a) ((Floats)(a))
#define v_as_word(a) ((Words)(a))

#if FX_SSE2 || FX_AVX2 || FX_AVX512 || FX_NEON
#define FX_PLACE "+" FX_REGISTER
#else
#define FX_PLACE "+m"
#endif
FX_INLINE Floats v_hide(Floats a) {
    __asm__("" : FX_PLACE(a));
    return a;
}

#define v_fadd(a, b) ((a) + (b))
#define v_fsub(a, b) ((a) - (b))
#define v_fmul(a, b) ((a) * (b))
#define v_fdiv(a, b) ((a) / (b))
#define v_fneg(a) ((Floats)((Words)(a) ^ FX_SIGN))
#define v_fabs(a) ((Floats)((Words)(a) & ~FX_SIGN))
#define v_stof(a) __builtin_convertvector((Ints)(a), Floats)

/* Both halves are exact, so the sum rounds once. */
FX_INLINE Floats v_utof(Words a) {
    return v_stof(a >> 16) * 65536.0f + v_stof(a & 0xffff);
}

FX_INLINE Words v_ftou(Floats a) {
    const Words excess = v_only(v_fle(v_floats(0x1p31f), a), v_ftos(a - 0x1p31f) + 1);
    return v_ftos(v_fmax(a, v_floats(0.0f))) + excess;
}

#define v_non_finite(a) v_eq((Words)(a)&FX_EXPONENT, v_words(FX_EXPONENT))

/* Adding one to the exponent makes the largest negative, so one comparison tests both ends. */
FX_INLINE Words v_canonical_word(Words a) {
    return v_only(v_slt(v_words(FX_MIN_EXPONENT), (a & FX_EXPONENT) + (1u << 23)), a);
}

#define v_bits(a) v_canonical_word((Words)(a))
#define v_from_bits(a) ((Floats)v_canonical_word(a))
#define v_canonical(a) ((Floats)v_bits(a))

#define v_add(a, b) ((a) + (b))
#define v_sub(a, b) ((a) - (b))
#define v_mul(a, b) ((a) * (b))
#define v_and(a, b) ((a) & (b))
#define v_or(a, b) ((a) | (b))
#define v_xor(a, b) ((a) ^ (b))
#define v_shl(a, b) ((a) << (31 & (b)))
#define v_shr(a, b) ((a) >> (31 & (b)))
#define v_sar(a, b) ((Words)((Ints)(a) >> (Ints)(31 & (b))))
#define v_shl_by v_shl
#define v_shr_by v_shr
#define v_sar_by(a, b) ((Words)((Ints)(a) >> (int32_t)(31 & (b))))

/* Adding -0 changes no float. */
#if FX_AVX2
#define v_fadd_where(mask, a, b) ((a) + v_select_floats(mask, b, v_floats(-0.0f)))
#define v_add_where(mask, a, b) ((a) + v_only(mask, b))
#define v_count_where(mask, a) ((a) - (Words)(mask))
#else
#define v_fadd_where(mask, a, b) v_select_floats(mask, (a) + (b), a)
#define v_add_where(mask, a, b) v_select_words(mask, (a) + (b), a)
#define v_count_where(mask, a) v_add_where(mask, a, 1)
#endif

#define v_udiv_by(a, b) ((a) / (b))
#define v_urem_by(a, b) ((a) % (b))
#define v_sdiv_by(a, b) ((Words)((Ints)(a) / (int32_t)(b)))
#define v_srem_by(a, b) ((Words)((Ints)(a) % (int32_t)(b)))

/* No machine here divides vectors of words, but a quotient of doubles truncates to the same. */
typedef double Doubles __attribute__((vector_size(8 * FX_LANES)));
#define v_doubles(a) __builtin_convertvector((Ints)(a), Doubles)

FX_INLINE Words v_sdiv(Words a, Words b) {
    const Mask is_plain = v_ult(v_words(1u), b + 1);
    const Doubles quotient = v_doubles(a) / v_doubles(v_select_words(is_plain, b, v_words(1u)));
    return v_select_words(is_plain, __builtin_convertvector(quotient, Ints), -a & b);
}

FX_INLINE Words v_udiv(Words a, Words b) {
    const Doubles divisor = v_doubles(v_umax(b, v_words(2u)) ^ FX_SIGN) + 0x1p31;
    const Doubles quotient = (v_doubles(a ^ FX_SIGN) + 0x1p31) / divisor;
    return v_select_words(v_ult(v_words(1u), b), __builtin_convertvector(quotient, Ints), a & -b);
}

FX_INLINE Words v_srem(Words a, Words b) {
    return v_only(v_ne(b, v_words(0u)), a - v_sdiv(a, b) * b);
}
FX_INLINE Words v_urem(Words a, Words b) {
    return v_only(v_ne(b, v_words(0u)), a - v_udiv(a, b) * b);
}

#if __clang__
#define v_exchange(a, bit) __builtin_shufflevector(a, a, FX_EACH(FX_PARTNER, (bit) % FX_LANES))
#else
#define v_exchange(a, bit) __builtin_shuffle(a, (Words){FX_EACH(FX_PARTNER, bit)})
#endif

#define FX_REDUCE(name, op)                \
    FX_INLINE Word name(Words a) {         \
        if (FX_LANES > 8)                  \
            a = op(a, v_exchange(a, 8));   \
        if (FX_LANES > 4)                  \
            a = op(a, v_exchange(a, 4));   \
        a = op(a, v_exchange(a, 2));       \
        return op(a, v_exchange(a, 1))[0]; \
    }
FX_REDUCE(v_least, v_smin)
FX_REDUCE(v_greatest, v_smax)
FX_REDUCE(v_union, v_or)

/* Consecutive elements. Those outside the column come from the zeros on either side of it. */
FX_INLINE Words v_load(const Word *column, Word length, Word first) {
    const Word *before = column - FX_NATIVE_LANES;
    return *(const Unaligned *)(before + s_umin(first + FX_NATIVE_LANES, length + FX_NATIVE_LANES));
}

#if FX_AVX512
FX_INLINE Words v_gather_far(const Word *column, Word length, Words index) {
    const Mask is_inside = v_ult(index, v_words(length));
    return (Words)__builtin_ia32_gathersiv16si((Ints){0}, column, (Ints)index, is_inside, 4);
}

#if __ELF__
static const Word fx_past_stretch = ~31u;

/* Sorted items mostly look up places that lie together, so this first tries the 32 words that start
 * four before the first lane's, or the last that the column's zeros allow. As one statement it
 * compiles far sooner, and that need not say what it reads, since no kernel writes a column that it
 * gathers from. */
FX_INLINE Words v_gather(const Word *column, Word length, Words index) {
    Words result, low;
    Mask lanes;
    uintptr_t middle, first;
    __asm__("vmovd %x[index], %k[middle]; add $12, %k[middle]; cmp %[length], %k[middle]; "
            "cmova %[length], %k[middle]; lea -16(%[middle]), %k[first]; "
            "vpbroadcastd %k[first], %[low]; vpsubd %[low], %[index], %[result]; "
            "vptestmd %[past]%{1to16%}, %[result], %[lanes]; kortestw %[lanes], %[lanes]; jnz 1f; "
            "vmovdqu32 -64(%[column],%[middle],4), %[low]; "
            "vpermi2d (%[column],%[middle],4), %[low], %[result]; "
            "2: .subsection 1; 1: vpbroadcastd %[length], %[low]; "
            "vpcmpltud %[low], %[index], %[lanes]; vpxord %[result], %[result], %[result]; "
            "vpgatherdd (%[column],%[index],4), %[result]%{%[lanes]%}; jmp 2b; .previous"
            : [result] "=&v"(result), [low] "=&v"(low), [lanes] "=&Yk"(lanes),
              [middle] "=&r"(middle), [first] "=&r"(first)
            : [column] "r"(column), [length] "r"(length), [index] "v"(index),
              [past] "m"(fx_past_stretch));
    return result;
}
#else
#define v_gather v_gather_far
#endif
#elif FX_AVX2
/* Plain loads beat the gather instruction on many processors. The indices go through memory, which
 * is cheaper than taking them out of a register one by one. It is one statement, as above. */
#define FX_FETCH(offset) "movl " offset "(%[each]), %k[at]; "
#define FX_FIRST(offset, half) FX_FETCH(offset) "vmovd (%[column],%[at],4), " half "; "
#define FX_NEXT(offset, lane, half) \
    FX_FETCH(offset) "vpinsrd $" lane ", (%[column],%[at],4), " half ", " half "; "
#define FX_HALF(a, b, c, d, half) \
    FX_FIRST(a, half) FX_NEXT(b, "1", half) FX_NEXT(c, "2", half) FX_NEXT(d, "3", half)
#define FX_GATHER                           \
    FX_HALF("0", "4", "8", "12", "%x[low]") \
    FX_HALF("16", "20", "24", "28", "%x[high]") "vinserti128 $1, %x[high], %[low], %[low]"
FX_INLINE Words v_gather(const Word *column, Word length, Words index) {
    const Words inside = v_umin(index, v_words(length));
    Words low, high;
    uintptr_t at;
    __asm__(FX_GATHER
            : [low] "=&x"(low), [high] "=&x"(high), [at] "=&r"(at)
            : [column] "r"(column), [each] "r"(&inside), "m"(inside));
    return low;
}
#else
#define FX_ELEMENT(lane, a) column[a[lane]]
FX_INLINE Words v_gather(const Word *column, Word length, Words index) {
    union {
        Words all;
        Word each[FX_LANES];
    } inside = {v_umin(index, v_words(length))};
    __asm__("" : "+m"(inside));
    return (Words){FX_EACH(FX_ELEMENT, inside.each)};
}
#endif

#endif
