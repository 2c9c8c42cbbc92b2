/* Scatters. Their ops commute, so a thread may combine its own entries first, in a copy of the
 * part of a column that they fall in, and pay for an atomic only once for each word it changed. */
#ifndef FX_NO_SCATTERS

FX_INLINE void s_merge_add(Word *place, Word word) {
    __atomic_fetch_add(place, word, __ATOMIC_RELAXED);
}

#define FX_MERGE_EXTREME(op)                                                           \
    FX_INLINE void s_merge_##op(Word *place, Word word) {                              \
        Word old = __atomic_load_n(place, __ATOMIC_RELAXED);                           \
        while (s_##op(old, word) != old &&                                             \
               !__atomic_compare_exchange_n(place, &old, word, true, __ATOMIC_RELAXED, \
                                            __ATOMIC_RELAXED)) {                       \
        }                                                                              \
    }
FX_MERGE_EXTREME(smin)
FX_MERGE_EXTREME(smax)
FX_MERGE_EXTREME(umin)
FX_MERGE_EXTREME(umax)

/* Element i of the column, for i - first under `count`, is words[i & ring]. A thread that is alone
 * has the column itself for its slab. Any other's `first` and `count` are multiples of the grain.
 */
typedef struct {
    Word *words, *column;
    Word length, ring, first, count;
    Word misses; /* lanes since it last started afresh that did not fit */
} Slab;

#define FX_SLAB_GRAIN 64u

/* The slab of the nth of 2^bits columns that share a window. */
FX_INLINE Slab s_slab(FxNativeWindow *window, Word nth, Word bits, Word *column, Word length) {
    const Word size = FX_NATIVE_WINDOW_WORDS >> bits;
    if (!window)
        return (Slab){column, column, length, ~0u, 0, length};
    return (Slab){window->words + nth * size, column, length, size - 1};
}

FX_OUTLINE void s_fill_slab(Slab *slab, Word first, Word end, Word identity) {
    const Words blank = v_words(identity);
    for (Word *const words = slab->words, ring = slab->ring; first < end; first += FX_LANES)
        __builtin_memcpy(words + (first & ring), &blank, sizeof blank);
}

/* Widens a slab to hold the places from `low` to `high`, if it has room. */
FX_OUTLINE bool s_widen_slab(Slab *slab, Word low, Word high, Word identity) {
    const Word least = low & -FX_SLAB_GRAIN, beyond = high + FX_SLAB_GRAIN;
    const Word old_first = slab->count ? slab->first : least, old_end = old_first + slab->count;
    const Word first = s_umin(least, old_first), end = s_umax(beyond & -FX_SLAB_GRAIN, old_end);
    if (end - first - 1 > slab->ring)
        return false;
    s_fill_slab(slab, first, old_first, identity);
    s_fill_slab(slab, old_end, end, identity);
    slab->first = first;
    slab->count = end - first;
    return true;
}

FX_INLINE bool v_widen_slab(Slab *slab, Mask mask, Words index, Word identity) {
    return s_widen_slab(slab, v_least(v_select_words(mask, index, v_words(FX_SIGN - 1))),
                        v_greatest(v_select_words(mask, index, v_words(0u))), identity);
}

/* Lanes are cheaper to read from memory than to take out of a register. */
typedef union {
    Words all;
    Word each[FX_LANES];
} Spilled;

/* A word cannot be read at once from the upper half of a store of 64 bytes. */
FX_INLINE void v_spill(Word each[FX_LANES], Words a) {
#if FX_LANES == 16 && __AVX512DQ__
    __asm__("vmovdqu32 %t2, %0; vextracti32x8 $1, %2, %1"
            : "=m"(*(Word(*)[8])each), "=m"(*(Word(*)[8])(each + 8))
            : "v"(a));
#else
    __builtin_memcpy(each, &a, sizeof a);
    __asm__("" : "+m"(*(Word(*)[FX_LANES])each));
#endif
}

/* A slab that is full starts afresh once its misses have cost about as much as that does. So
 * entries in no order take little more than an atomic each, and sorted ones next to none. Idle
 * lanes combine the identity with the slab's first words, or the zeros after a short column, and
 * need no branch. */
#define FX_SCATTER(op, identity)                                                                   \
    FX_OUTLINE void s_close_slab_##op(Slab *slab) {                                                \
        for (Word i = 0; slab->words != slab->column && i < slab->count; i += FX_LANES) {          \
            const Spilled some = {                                                                 \
                v_load(slab->words, slab->ring + 1, (slab->first + i) & slab->ring)};              \
            for (Word left = v_lanes(v_ne(some.all, v_words(identity))); left; left &= left - 1)   \
                s_merge_##op(slab->column + slab->first + i + __builtin_ctz(left),                 \
                             some.each[__builtin_ctz(left)]);                                      \
        }                                                                                          \
        slab->count = slab->misses = 0;                                                            \
    }                                                                                              \
    FX_OUTLINE bool v_scatter_outside_##op(Slab *slab, Mask mask, Mask outside, Words index,       \
                                           Words a) {                                              \
        if (v_widen_slab(slab, outside, index, identity))                                          \
            return false;                                                                          \
        const Spilled places = {index}, words = {a};                                               \
        for (Word left = v_lanes(mask); left; left &= left - 1)                                    \
            s_merge_##op(slab->column + places.each[__builtin_ctz(left)],                          \
                         words.each[__builtin_ctz(left)]);                                         \
        if ((slab->misses += FX_LANES) * 16 >= slab->count)                                        \
            s_close_slab_##op(slab);                                                               \
        return true;                                                                               \
    }                                                                                              \
    FX_INLINE void v_scatter_##op(Slab *slab, Mask mask, Words index, Words a) {                   \
        mask =                                                                                     \
            v_both(mask, v_both(v_ult(index, v_words(slab->length)), v_ne(a, v_words(identity)))); \
        const Mask outside = v_both(mask, v_ule(v_words(slab->count), index - slab->first));       \
        if (__builtin_expect(v_any(outside), 0) &&                                                 \
            v_scatter_outside_##op(slab, mask, outside, index, a))                                 \
            return;                                                                                \
        if (!v_any(mask))                                                                          \
            return;                                                                                \
        Spilled places, words;                                                                     \
        v_spill(places.each, v_select_words(mask, index, v_from(slab->first)) & slab->ring);       \
        v_spill(words.each, v_select_words(mask, a, v_words(identity)));                           \
        Word *const all = slab->words;                                                             \
        _Pragma("GCC unroll 16") for (Word lane = 0; lane < FX_LANES; lane++)                      \
            all[places.each[lane]] = s_##op(all[places.each[lane]], words.each[lane]);             \
    }
FX_SCATTER(add, 0u)
FX_SCATTER(smin, FX_SIGN - 1)
FX_SCATTER(smax, FX_SIGN)
FX_SCATTER(umin, ~0u)
FX_SCATTER(umax, 0u)

#endif
