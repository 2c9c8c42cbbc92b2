/* Scatters. Their ops commute, so a thread may combine its own entries first, in its window, and
 * pay for an atomic only on the words that it has changed when a line leaves the window. */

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

/* A bit for each word of a line that is not `identity`. */
FX_INLINE Word s_changed(const Word *words, Word identity) {
    Word changed = 0;
    for (Word first = 0; first < FX_NATIVE_LINE_WORDS; first += FX_LANES) {
        Words some;
        __builtin_memcpy(&some, words + first, sizeof some);
        changed |= v_lanes(v_ne(some, v_words(identity))) << first;
    }
    return changed;
}

FX_INLINE void s_close_line(FxNativeWindow *window, Word line) {
    if (window->lines[line].home)
        window->lines[line].merge(window->lines[line].home,
                                  window->words + line * FX_NATIVE_LINE_WORDS);
    window->lines[line].home = 0;
}

FX_OUTLINE void s_close_window(FxNativeWindow *window) {
    for (Word line = 0; window && line < 1u << FX_NATIVE_LINE_BITS; line++)
        s_close_line(window, line);
}

FX_OUTLINE void s_open_line(FxNativeWindow *window, Word line, Word *home, Word identity,
                            void (*merge)(Word *, const Word *)) {
    s_close_line(window, line);
    window->lines[line].home = home;
    window->lines[line].missed = 0;
    window->lines[line].merge = merge;
    for (Word i = 0; i < FX_NATIVE_LINE_WORDS; i++)
        window->words[line * FX_NATIVE_LINE_WORDS + i] = identity;
}

/* By the golden ratio, since the rows and planes of a grid lie powers of two apart. */
FX_INLINE Words v_line_of(const Word *column, Words index) {
    const Word first = (Word)((uintptr_t)column / (FX_NATIVE_LINE_WORDS * sizeof *column));
    return (index / FX_NATIVE_LINE_WORDS + first) * 0x9e3779b1u >> (32 - FX_NATIVE_LINE_BITS);
}

/* Where two lanes whose numbers differ by `bit` have one index, the first takes both entries and
 * the other's index becomes ~0. In memory the second would have to wait for the first. */
#if FX_LANES == 1
#define FX_PAIR_UP(op, index, a, bit)
#else
#define FX_PAIR_UP(op, index, a, bit)                                  \
    if (FX_LANES > (bit)) {                                            \
        const Mask is_same = v_eq(index, v_exchange(index, bit));      \
        a = v_select_words(is_same, v_##op(a, v_exchange(a, bit)), a); \
        index |= (Words)v_both(is_same, v_ne(v_from(0u) & (bit), 0));  \
    }
#endif

/* Lanes are cheaper to read from memory than to take out of a register. */
typedef union {
    Words all;
    Word each[FX_LANES];
} Spilled;

/* A home gets a line only when it asks twice running, so entries in no order cost no more than an
 * atomic each, and do not push out the lines that are busy. */
#define FX_SCATTER(op, identity)                                                                 \
    FX_OUTLINE void s_merge_line_##op(Word *home, const Word *words) {                           \
        for (Word left = s_changed(words, identity); left; left &= left - 1)                     \
            s_merge_##op(home + __builtin_ctz(left), words[__builtin_ctz(left)]);                \
    }                                                                                            \
    FX_INLINE void v_scatter_shared_##op(FxNativeWindow *window, Word *column, Word lanes,       \
                                         Words index, const Word *words) {                       \
        const Words offsets = index % FX_NATIVE_LINE_WORDS;                                      \
        Spilled lines = {v_line_of(column, index)}, homes = {index - offsets};                   \
        Spilled places = {lines.all * FX_NATIVE_LINE_WORDS + offsets};                           \
        __asm__("" : "+m"(lines), "+m"(homes), "+m"(places));                                    \
        for (; lanes; lanes &= lanes - 1) {                                                      \
            const Word lane = __builtin_ctz(lanes), line = lines.each[lane];                     \
            Word *home = column + homes.each[lane], *place = window->words + places.each[lane];  \
            if (__builtin_expect(window->lines[line].home != home, 0)) {                         \
                if (window->lines[line].missed != home) {                                        \
                    window->lines[line].missed = home;                                           \
                    s_merge_##op(home + places.each[lane] % FX_NATIVE_LINE_WORDS, words[lane]);  \
                    continue;                                                                    \
                }                                                                                \
                s_open_line(window, line, home, identity, s_merge_line_##op);                    \
            }                                                                                    \
            *place = s_##op(*place, words[lane]);                                                \
        }                                                                                        \
    }                                                                                            \
    FX_OUTLINE void v_scatter_##op(FxNativeWindow *window, Word *column, Word length, Mask mask, \
                                   Words index, Words a) {                                       \
        const Mask matters = v_both(v_ult(index, v_words(length)), v_ne(a, v_words(identity)));  \
        if (!v_any(v_both(mask, matters)))                                                       \
            return;                                                                              \
        index = v_select_words(v_both(mask, matters), index, v_words(~0u));                      \
        FX_PAIR_UP(op, index, a, 1)                                                              \
        FX_PAIR_UP(op, index, a, 2)                                                              \
        FX_PAIR_UP(op, index, a, 4)                                                              \
        Word lanes = v_lanes(v_ne(index, v_words(~0u)));                                         \
        Spilled places = {index}, words = {a};                                                   \
        __asm__("" : "+m"(places), "+m"(words));                                                 \
        if (window) {                                                                            \
            v_scatter_shared_##op(window, column, lanes, index, words.each);                     \
            return;                                                                              \
        }                                                                                        \
        for (; lanes; lanes &= lanes - 1) {                                                      \
            Word *place = column + places.each[__builtin_ctz(lanes)];                            \
            *place = s_##op(*place, words.each[__builtin_ctz(lanes)]);                           \
        }                                                                                        \
    }
FX_SCATTER(add, 0u)
FX_SCATTER(smin, FX_SIGN - 1)
FX_SCATTER(smax, FX_SIGN)
FX_SCATTER(umin, ~0u)
FX_SCATTER(umax, 0u)
