/* Gathers that come together. */

FX_INLINE void s_fetch_ahead(const Word *column, Word index) {
    __builtin_prefetch((const void *)((uintptr_t)column + 4 * (uintptr_t)index + 256));
}

/* An order that changes little goes through a column as a few runs, which the processor loses among
 * those of other columns. This fetches for the foremost, and the rest find their lines there. */
#define v_fetch_ahead(column, index) s_fetch_ahead(column, v_greatest(index))

/* The elements at an index and after it. */
typedef struct {
    Words each[2];
} Pair;

#if FX_LANES > 1 && FX_AVX2
/* Each lane loads both at once. Two lanes' indices leave their register together. */
#define FX_TWO_PAIRS(take, into)                                            \
    take " %x[inside], %[both]; movl %k[both], %k[at]; shrq $32, %[both]; " \
         "vpbroadcastq -4(%[column],%[at],4), " into "; "                   \
         "vpbroadcastq -4(%[column],%[both],4), %[spare]; "                 \
         "vpblendd $0xcc, %[spare], " into ", " into "; "
#define FX_FOUR_PAIRS(a, b) FX_TWO_PAIRS("vmovq", a) FX_TWO_PAIRS("vpextrq $1,", b)
#define FX_LOW_PAIRS FX_FOUR_PAIRS("%[a]", "%[b]") "vextracti128 $1, %[inside], %x[inside]; "
#define FX_EIGHT_PAIRS FX_LOW_PAIRS FX_FOUR_PAIRS("%[c]", "%[d]")
FX_INLINE Pair v_gather_pair(const Word *column, Word length, Words index) {
    Words inside = v_umin(index + 1, v_words(length + 1)), a, b, c, d, spare;
    uintptr_t both, at;
    __asm__(FX_EIGHT_PAIRS "vpblendd $0xf0, %[c], %[a], %[c]; vpblendd $0xf0, %[d], %[b], %[d]; "
                           "vshufps $0x88, %[d], %[c], %[a]; vshufps $0xdd, %[d], %[c], %[b]"
            : [inside] "+x"(inside), [a] "=&x"(a), [b] "=&x"(b), [c] "=&x"(c), [d] "=&x"(d),
              [spare] "=&x"(spare), [both] "=&r"(both), [at] "=&r"(at)
            : [column] "r"(column));
    return (Pair){{a, b}};
}
#else
FX_INLINE Pair v_gather_pair(const Word *column, Word length, Words index) {
    return (Pair){{v_gather(column, length, index), v_gather(column, length, index + 1)}};
}
#endif

/* column[index + shift], where the lanes mostly look up places just after the first lane's. */
#if FX_LANES > 1 && FX_AVX2
FX_BINARY(Words, v_permute, "vpermd %2, %1, %0")

FX_INLINE Words v_gather_near(const Word *column, Word length, Words index, Word shift) {
    typedef long long Quads __attribute__((vector_size(32)));
    const Words offsets = index - index[0];
    if (__builtin_expect(!__builtin_ia32_ptestz256((Quads)offsets, (Quads)v_words(~15u)), 0))
        return v_gather(column, length, index + shift);
    const Word *before = column - FX_NATIVE_LANES;
    const Word first = s_umin(index[0] + shift + FX_NATIVE_LANES, length + FX_NATIVE_LANES);
    const Unaligned *near = (const Unaligned *)(before + first);
    return v_select_words((Mask)(offsets << 28), v_permute(offsets, near[1]),
                          v_permute(offsets, near[0]));
}
#else
#define v_gather_near(column, length, index, shift) v_gather(column, length, (index) + (shift))
#endif
