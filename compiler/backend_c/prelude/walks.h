/* Walks: loops in which lanes whose ranges lie close together share one counter. Each lane sees its
 * own iterations in order, so the grouping changes no result. */
#ifndef FX_NO_WALKS

/* A lane takes an iteration if counter - its start < its length, unsigned. Both sides are kept
 * offset by 2^31, because signed comparisons are the cheap ones. */
typedef struct {
    Words origin, limit;
    Words places; /* in a list: those of a vector of iterations, from the first of them */
    Word from, step, count;
    Word offset; /* in a list: the bytes before it */
} Walk;

#define v_walkers(walk) v_slt(v_words(FX_SIGN), (walk)->limit)

#define v_takes(walk, able, counter) \
    v_both(able, v_slt(v_sub(counter, (walk)->origin), (walk)->limit))

FX_INLINE void v_set_walkers(Walk *walk, Mask lanes, Words from, Words to) {
    walk->origin = v_xor(from, v_words(FX_SIGN));
    walk->limit = v_select_words(lanes, v_sub(to, walk->origin), v_words(FX_SIGN));
}

/* The lanes that step alike from `first`. With a step that is no power of two, that is only those
 * that start there. */
FX_INLINE Mask v_in_step(Words from, Words step, Word first, Word stride) {
    const Word phase = stride & (stride - 1) ? ~0u : stride - 1;
    const Words offset = v_and(v_sub(from, v_words(first)), v_words(phase));
    return v_eq(v_or(offset, v_xor(step, v_words(stride))), v_words(0u));
}

/* A walk for the lane that starts first, and those that can follow it without a gap. Gives the
 * lanes that still wait. */
FX_OUTLINE Mask v_walk(Walk *walk, Mask waiting, Words from, Words to, Words step) {
    const Word first = v_least(v_select_words(waiting, from, v_words(FX_SIGN - 1)));
    const Mask leaders = v_both(waiting, v_eq(from, v_words(first)));
    const Word stride = v_lane(step, __builtin_ctz(v_lanes(leaders)));
    const Mask able = v_both(waiting, v_in_step(from, step, first, stride));
    for (Word end = first;;) {
        const Mask lanes = v_both(able, v_sle(from, v_words(end)));
        const Word reach = v_greatest(v_select_words(lanes, to, v_words(FX_SIGN)));
        if (reach == end || !v_any(v_unless(able, lanes))) {
            v_set_walkers(walk, lanes, from, to);
            walk->from = first;
            walk->step = stride;
            walk->count = (reach - first - 1) / stride + 1;
            return v_unless(waiting, lanes);
        }
        end = reach;
    }
}

#endif
