/* Follows the prelude when a pack of format 1 is rebuilt: its C calls walks by these names. */
#ifndef FX_NO_WALKS

typedef struct {
    Mask lanes;
    int64_t from, to, step;
} Span;

FX_INLINE Span v_span(Mask waiting, Words from, Words to, Words step) {
    Walk walk;
    const Mask lanes = v_unless(waiting, v_walk(&walk, waiting, from, to, step));
    const int64_t first = (int32_t)walk.from;
    return (Span){lanes, first, first + (int64_t)(walk.count - 1) * walk.step + 1, walk.step};
}

#undef FX_STRETCH
#undef v_takes
#define Walk Span
#define v_walk v_span
#define v_origin(from) v_xor(from, v_words(FX_SIGN))
#define v_limit(lanes, from, to) v_select_words(lanes, v_sub(to, v_origin(from)), v_words(FX_SIGN))
#define v_takes(counter, origin, limit) v_slt(v_sub(counter, origin), limit)
#define v_retire(lanes, limit) v_select_words(lanes, v_words(FX_SIGN), limit)
#define v_left(limit) v_slt(v_words(FX_SIGN), limit)
#define s_sieve_end(span, first) s_sieve_end(first, (span).to, (span).step)

#endif
