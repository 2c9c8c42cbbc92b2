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

/* The home is fetched now, so that even entries in no order do not wait for memory. */
FX_OUTLINE void s_open_line(FxNativeWindow *window, Word line, Word *home, Word identity,
                            void (*merge)(Word *, const Word *)) {
    __builtin_prefetch(home, 1, 2);
    s_close_line(window, line);
    window->lines[line].home = home;
    window->lines[line].merge = merge;
    for (Word i = 0; i < FX_NATIVE_LINE_WORDS; i++)
        window->words[line * FX_NATIVE_LINE_WORDS + i] = identity;
}

/* By the golden ratio, since the rows and planes of a grid lie powers of two apart. */
FX_INLINE Words v_line_of(const Word *column, Words index) {
    const Word first = (Word)((uintptr_t)column / (FX_NATIVE_LINE_WORDS * sizeof *column));
    return (index / FX_NATIVE_LINE_WORDS + first) * 0x9e3779b1u >> (32 - FX_NATIVE_LINE_BITS);
}

#define FX_SCATTER(op, identity)                                                                 \
    FX_OUTLINE void s_merge_line_##op(Word *home, const Word *words) {                           \
        for (Word left = s_changed(words, identity); left; left &= left - 1)                     \
            s_merge_##op(home + __builtin_ctz(left), words[__builtin_ctz(left)]);                \
    }                                                                                            \
    FX_OUTLINE void v_scatter_shared_##op(FxNativeWindow *window, Word *column, Word lanes,      \
                                          Words index, Words a) {                                \
        const Words lines = v_line_of(column, index);                                            \
        const Words homes = index / FX_NATIVE_LINE_WORDS * FX_NATIVE_LINE_WORDS;                 \
        const Words places = lines * FX_NATIVE_LINE_WORDS + (index - homes);                     \
        for (; lanes; lanes &= lanes - 1) {                                                      \
            const int lane = __builtin_ctz(lanes);                                               \
            Word *home = column + v_lane(homes, lane);                                           \
            if (__builtin_expect(window->lines[v_lane(lines, lane)].home != home, 0))            \
                s_open_line(window, v_lane(lines, lane), home, identity, s_merge_line_##op);     \
            Word *place = window->words + v_lane(places, lane);                                  \
            *place = s_##op(*place, v_lane(a, lane));                                            \
        }                                                                                        \
    }                                                                                            \
    FX_OUTLINE void v_scatter_##op(FxNativeWindow *window, Word *column, Word length, Mask mask, \
                                   Words index, Words a) {                                       \
        const Mask matters = v_both(v_ult(index, v_words(length)), v_ne(a, v_words(identity)));  \
        Word lanes = v_lanes(v_both(mask, matters));                                             \
        if (window && lanes) {                                                                   \
            v_scatter_shared_##op(window, column, lanes, index, a);                              \
            return;                                                                              \
        }                                                                                        \
        for (; lanes; lanes &= lanes - 1) {                                                      \
            const int lane = __builtin_ctz(lanes);                                               \
            Word *place = column + v_lane(index, lane);                                          \
            *place = s_##op(*place, v_lane(a, lane));                                            \
        }                                                                                        \
    }
FX_SCATTER(add, 0u)
FX_SCATTER(smin, FX_SIGN - 1)
FX_SCATTER(smax, FX_SIGN)
FX_SCATTER(umin, ~0u)
FX_SCATTER(umax, 0u)
