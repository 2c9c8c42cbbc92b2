/* Loops whose range differs from lane to lane. */

/* Whether a counter that is under `to` still is after a step, which must not wrap. */
#define v_goes_on(counter, to, step) v_ult(step, v_sub(to, counter))

/* A bit for each iteration in a stretch of a loop, set if it is worth running. */
typedef uint64_t Sieve;

/* Moves `next` past a stretch, and gives the elements there that have a wanted bit, first lowest.
 */
FX_INLINE Sieve s_sift_flags(const Word *column, Word length, int64_t *next, int64_t to,
                             Word wanted) {
    const Word count = s_umin((Word)(to - *next), 64);
    Sieve sieve = 0;
    Word at = 0;
    do {
        const Words flags = v_and(v_load(column, length, (Word)*next + at), v_words(wanted));
        sieve |= (Sieve)v_lanes(v_ne(flags, v_words(0u))) << at;
    } while ((at += FX_LANES) < count);
    *next += count;
    return sieve & ~(Sieve)0 >> (64 - count);
}

#ifndef FX_NO_WALKS

/* Lanes whose ranges lie close together, walked with one counter. Each sees its own iterations in
 * order, so the grouping changes no result. */
typedef struct {
    Mask lanes;
    int64_t from, to, step;
} Walk;

/* The lane that starts first, and those that can follow it without a gap. With a step that is no
 * power of two, that is only those that start with it. */
FX_OUTLINE Walk v_split_walk(Mask waiting, Words from, Words to, Words step) {
    const Word first = v_least(v_select_words(waiting, from, v_words(FX_SIGN - 1)));
    const Mask leaders = v_both(waiting, v_eq(from, v_words(first)));
    const Word stride = v_lane(step, __builtin_ctz(v_lanes(leaders)));
    const Word phase = stride & (stride - 1) ? ~0u : stride - 1;
    const Mask in_phase = v_eq(v_and(v_sub(from, v_words(first)), v_words(phase)), v_words(0u));
    const Mask able = v_both(v_both(waiting, in_phase), v_eq(step, v_words(stride)));
    for (Word end = first;;) {
        const Mask lanes = v_both(able, v_sle(from, v_words(end)));
        const Word reach = v_greatest(v_select_words(lanes, to, v_words(FX_SIGN)));
        if (reach == end || !v_any(v_unless(able, lanes)))
            return (Walk){lanes, (int32_t)first, (int32_t)reach, stride};
        end = reach;
    }
}

/* The next walk for lanes that have iterations left. It takes them all if they step by 1 and their
 * union, gaps included, is not much longer than the longest of them. */
FX_INLINE Walk v_walk(Mask waiting, Words from, Words to, Words step) {
    const Word first = v_least(v_select_words(waiting, from, v_words(FX_SIGN - 1)));
    const Word end = v_greatest(v_select_words(waiting, to, v_words(FX_SIGN)));
    const Mask is_long = v_ult(v_words(s_umax((end - first) / 4, 4) - 4), v_sub(to, from));
    if (v_any(v_both(waiting, is_long)) && !v_any(v_unless(waiting, v_eq(step, v_words(1u)))))
        return (Walk){waiting, (int32_t)first, (int32_t)end, 1};
    return v_split_walk(waiting, from, to, step);
}

/* A lane takes an iteration if counter - from < limit, unsigned. Both sides are kept offset by
 * 2^31, because signed comparisons are the cheap ones. */
#define v_origin(from) v_xor(from, v_words(FX_SIGN))
#define v_limit(lanes, from, to) v_select_words(lanes, v_sub(to, v_origin(from)), v_words(FX_SIGN))
#define v_takes(counter, origin, limit) v_slt(v_sub(counter, origin), limit)
#define v_retire(lanes, limit) v_select_words(lanes, v_words(FX_SIGN), limit)
#define v_left(limit) v_slt(v_words(FX_SIGN), limit)

/* In the sieve of a stretch of a walk, the last iteration is the lowest bit. */
FX_INLINE int64_t s_sieve_end(Walk walk, int64_t first) {
    const int64_t end = first + 48 * walk.step;
    return end < walk.to ? end : walk.to;
}

/* Clears the first iteration that is set, and gives how many steps it lies before the stretch's
 * end. */
FX_INLINE int s_take_oldest(Sieve *sieve) {
    const int bit = 63 - __builtin_clzll(*sieve);
    *sieve ^= (Sieve)1 << bit;
    return bit + 1;
}

/* With v_pick, lanes need not take the iterations of a stretch together: each has a sieve of its
 * own, whose first iteration is its highest bit. */
#ifdef FX_STRETCH

#define v_note(sieves, passed) v_select_words(passed, 2 * (sieves) + 1, 2 * (sieves))
#define v_pending(sieves, limit) v_both(v_ne(sieves, v_words(0u)), v_left(limit))

FX_INLINE Stretch v_places(Word step) {
    return (Stretch){v_from(0u) * step, v_from(FX_LANES) * step};
}

/* What a load gives at each iteration. */
FX_INLINE Stretch v_stash(const Word *column, Word length, Word first, int64_t step,
                          Stretch places) {
    if (__builtin_expect(step == 1, 1))
        return (Stretch){v_load(column, length, first), v_load(column, length, first + FX_LANES)};
    return (Stretch){v_gather_far(column, length, places.low + first),
                     v_gather_far(column, length, places.high + first)};
}

FX_UNARY(Words, v_leading_zeros, Words, "vplzcntd %1, %0")

FX_INLINE Words v_take_oldest(Words *sieves) {
    const Words iterations = v_leading_zeros(*sieves);
    *sieves &= v_words(FX_SIGN - 1) >> (iterations & 31);
    return iterations;
}
#endif

#endif
