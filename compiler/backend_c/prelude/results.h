/* What every stored value goes through: it is made canonical, counted if it was not finite, and
 * written. A kernel may do that hundreds of times, and each has a rare case. As one statement with
 * that case out of line, it costs the C compiler no blocks and the processor no taken branch. */
#if FX_LANES > 1 && FX_AVX2 && __ELF__

static const Words fx_lane_numbers = {FX_EACH(FX_NUMBER, 0)};
static const Words fx_exponents = {FX_EACH(FX_SAME, FX_EXPONENT)};
static const Words fx_exponent_ones = {FX_EACH(FX_SAME, 1u << 23)};
static const Words fx_min_exponents = {FX_EACH(FX_SAME, FX_MIN_EXPONENT)};

/* One more than the exponent has the sign bit set if the float is not finite. */
FX_INLINE Floats v_checked(Floats a, Mask mask, uint64_t *count) {
    Floats result;
    uint64_t lanes, live;
    __asm__("vpand %[exponents], %[a], %[result]; vpaddd %[ones], %[result], %[result]; "
            "vtestps %[mask], %[result]; jnz 1f; "
            "2: vpcmpgtd %[least], %[result], %[result]; vpand %[a], %[result], %[result]; "
            ".subsection 1; 1: vmovmskps %[result], %k[lanes]; vmovmskps %[mask], %k[live]; "
            "and %[live], %[lanes]; popcnt %[lanes], %[lanes]; add %[lanes], %[count]; "
            "jmp 2b; .previous"
            : [result] "=&x"(result), [lanes] "=&r"(lanes), [live] "=&r"(live), [count] "+m"(*count)
            : [a] "x"(a), [mask] "x"(mask), [exponents] "m"(fx_exponents),
              [ones] "m"(fx_exponent_ones), [least] "m"(fx_min_exponents));
    return result;
}

/* The first `count` lanes, or all of them. */
FX_INLINE void v_store(Word *place, Word count, Words a) {
    Mask mask;
    __asm__("cmp $8, %[count]; jb 1f; vmovups %[a], %[place]; 2: .subsection 1; "
            "1: vmovd %[count], %x[mask]; vpbroadcastd %x[mask], %[mask]; "
            "vpcmpgtd %[numbers], %[mask], %[mask]; vmaskmovps %[a], %[mask], %[place]; "
            "jmp 2b; .previous"
            : [place] "+m"(*(Unaligned *)place), [mask] "=&x"(mask)
            : [count] "r"(count), [a] "x"(a), [numbers] "m"(fx_lane_numbers));
}

#elif FX_LANES > 1 && FX_AVX512 && __ELF__

static const Word fx_exponent = FX_EXPONENT;
static const Word fx_exponent_one = 1u << 23;
static const Word fx_min_exponent = FX_MIN_EXPONENT;

/* The class 0x99 holds both infinities and both kinds of NaN. */
FX_INLINE Floats v_checked(Floats a, Mask mask, uint64_t *count) {
    Floats result;
    Mask lanes;
    uint64_t bits;
    __asm__(
        "vfpclassps $0x99, %[a], %[lanes]%{%[mask]%}; kortestw %[lanes], %[lanes]; jnz 1f; "
        "2: vpandd %[exponent]%{1to16%}, %[a], %[result]; "
        "vpaddd %[one]%{1to16%}, %[result], %[result]; "
        "vpcmpgtd %[least]%{1to16%}, %[result], %[lanes]; "
        "vmovaps %[a], %[result]%{%[lanes]%}%{z%}; "
        ".subsection 1; 1: kmovw %[lanes], %k[bits]; popcnt %[bits], %[bits]; "
        "add %[bits], %[count]; jmp 2b; .previous"
        : [result] "=&v"(result), [lanes] "=&Yk"(lanes), [bits] "=&r"(bits), [count] "+m"(*count)
        : [a] "v"(a), [mask] "Yk"(mask), [exponent] "m"(fx_exponent), [one] "m"(fx_exponent_one),
          [least] "m"(fx_min_exponent));
    return result;
}

FX_INLINE void v_store(Word *place, Word count, Words a) {
    Mask mask;
    Word bits;
    __asm__("cmp $16, %[count]; jb 1f; vmovups %[a], %[place]; 2: .subsection 1; "
            "1: xor %[bits], %[bits]; bts %[count], %[bits]; dec %[bits]; kmovw %[bits], %[mask]; "
            "vmovups %[a], %[place]%{%[mask]%}; jmp 2b; .previous"
            : [place] "+m"(*(Unaligned *)place), [mask] "=&Yk"(mask), [bits] "=&r"(bits)
            : [count] "r"(count), [a] "v"(a));
}

#else

FX_INLINE Floats v_checked(Floats a, Mask mask, uint64_t *count) {
    *count += v_count(v_both(mask, v_non_finite(a)));
    return v_canonical(a);
}

#if FX_LANES > 1
FX_OUTLINE void v_store_some(Word *place, Word count, Words a) {
    for (Word lane = 0; lane < count; lane++)
        place[lane] = a[lane];
}

FX_INLINE void v_store(Word *place, Word count, Words a) {
    if (__builtin_expect(count >= FX_LANES, 1))
        *(Unaligned *)place = a;
    else
        v_store_some(place, count, a);
}
#endif

#endif

/* A column's marks of blank blocks, which the caller will keep true: see FxNativeBlanks. */
FX_INLINE uint8_t *s_blanks(Word *column, Word length) {
    FxNativeBlanks *const blanks = (FxNativeBlanks *)(column + length + FX_NATIVE_LANES);
    __atomic_store_n(&blanks->state, FX_BLANKS_KEPT, __ATOMIC_RELAXED);
    return blanks->marks;
}

FX_INLINE void s_store_blank(Word *column, uint8_t *marks, Word place) {
    if (__builtin_expect(marks[place / FX_NATIVE_LANES], 1))
        return;
    marks[place / FX_NATIVE_LANES] = 1;
    for (Word lane = 0; lane < FX_NATIVE_LANES; lane += FX_LANES)
        v_store(column + place + lane, FX_LANES, v_words(0u));
}

FX_INLINE uint64_t v_sum_where(Mask mask, Words a) {
    uint64_t total = 0;
    for (Word lane = 0; lane < FX_LANES; lane++)
        total += v_lanes(mask) >> lane & 1 ? v_lane(a, lane) : 0;
    return total;
}
