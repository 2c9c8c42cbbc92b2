/* Gathers of four elements in a row. */
#ifndef FX_NO_RUNS

typedef struct {
    Words each[4];
} Run;

#if FX_LANES > 1 && (FX_AVX2 || FX_AVX512)
/* Each lane loads all four at once, into a quarter or a half of a vector. Four vectors of those are
 * then transposed. The indices go through memory, and count from four before the column. */
#define FX_RUN_AT(lane) "movl 4*(" lane ")(%[each]), %k[at]; "
#define FX_RUN_FIRST(lane, into) FX_RUN_AT(lane) "vmovdqu -16(%[column],%[at],4), %x[" into "]; "
#define FX_RUN_NEXT(insert, part, lane, into) \
    FX_RUN_AT(lane "+4*" part)                \
    insert " $" part ", -16(%[column],%[at],4), %[" into "], %[" into "]; "
#if FX_AVX512
#define FX_RUN_PART(part, lane, into) FX_RUN_NEXT("vinserti32x4", part, lane, into)
#define FX_RUN_REST(lane, into) \
    FX_RUN_PART("1", lane, into) FX_RUN_PART("2", lane, into) FX_RUN_PART("3", lane, into)
#else
#define FX_RUN_REST(lane, into) FX_RUN_NEXT("vinserti128", "1", lane, into)
#endif
#define FX_RUNS(lane, into) FX_RUN_FIRST(lane, into) FX_RUN_REST(lane, into)
#define FX_ALL_RUNS FX_RUNS("0", "a") FX_RUNS("1", "b") FX_RUNS("2", "c") FX_RUNS("3", "d")
FX_INLINE Run v_gather_run(const Word *column, Word length, Words index) {
    const Words inside = v_umin(index + 4, v_words(length + 4));
    Words a, b, c, d, spare;
    uintptr_t at;
    __asm__(FX_ALL_RUNS "vpunpckldq %[b], %[a], %[spare]; vpunpckhdq %[b], %[a], %[a]; "
                        "vpunpckldq %[d], %[c], %[b]; vpunpckhdq %[d], %[c], %[c]; "
                        "vpunpckhqdq %[c], %[a], %[d]; vpunpcklqdq %[c], %[a], %[c]; "
                        "vpunpcklqdq %[b], %[spare], %[a]; vpunpckhqdq %[b], %[spare], %[b]"
            : [a] "=&x"(a), [b] "=&x"(b), [c] "=&x"(c), [d] "=&x"(d), [spare] "=&x"(spare),
              [at] "=&r"(at)
            : [column] "r"(column), [each] "r"(&inside), "m"(inside));
    return (Run){{a, b, c, d}};
}
#else
FX_INLINE Run v_gather_run(const Word *column, Word length, Words index) {
    return (Run){{v_gather(column, length, index), v_gather(column, length, index + 1),
                  v_gather(column, length, index + 2), v_gather(column, length, index + 3)}};
}
#endif

#endif
