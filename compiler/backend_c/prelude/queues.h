/* Walks with a sieve, in the stages of ir/kernel/walks.h: the walks are listed, their iterations
 * are laid end to end in a queue, and those that no lane passes are dropped from it. */
#ifndef FX_NO_QUEUES

/* With registers allotted loop by loop, a search's sums stay in them. It is slower to compile. An
 * older GCC would forget its other flags. */
#if __GNUC__ >= 12 && !__clang__
#define FX_SEARCH __attribute__((optimize("ira-region=all")))
#else
#define FX_SEARCH
#endif

#define s_walk_at(walks, offset) ((const Walk *)((const char *)(walks) + (offset)))
#define s_offset_of(walks, walk) ((Word)((const char *)(walk) - (const char *)(walks)))

FX_OUTLINE Walk *v_list_split_walks(Walk *walks, Walk *last, Mask waiting, Words from, Words to,
                                    Words step) {
    for (; v_any(waiting); last++) {
        waiting = v_walk(last, waiting, from, to, step);
        last->places = v_mul(v_from(0u), v_words(last->step));
        last->offset = s_offset_of(walks, last);
    }
    return last;
}

/* Adds up to FX_LANES walks to a list. One takes all the lanes if they are in step by a power of
 * two, and their union is so short that its gaps cannot matter. */
FX_INLINE Walk *v_list_walks(Walk *walks, Walk *last, Mask lanes, Words from, Words to,
                             Words step) {
    const Word first = v_least(v_select_words(lanes, from, v_words(FX_SIGN - 1)));
    const Word span = v_greatest(v_select_words(lanes, to, v_words(FX_SIGN))) - first;
    const Word bits = (Word)__builtin_ctz(v_lane(step, 0));
    const Words offset = v_and(v_sub(from, v_words(first)), v_sub(step, v_words(1u)));
    const Mask fit = v_eq(v_or(offset, v_xor(step, v_words(1u << bits))), v_words(0u));
    const Word more = (span - 1) >> bits; /* 0 if there is no lane */
    if (__builtin_expect(v_any(v_unless(lanes, fit)) || more >= 64, 0))
        return v_list_split_walks(walks, last, lanes, from, to, step);
    v_set_walkers(last, lanes, from, to);
    last->from = first;
    last->step = 1u << bits;
    last->count = more + 1;
    last->places = v_shl_by(v_from(0u), bits);
    last->offset = s_offset_of(walks, last);
    return last + v_any(lanes);
}

/* What is listed or queued is wasted if every lane stops first. So both are bounded, and the queue
 * is run sooner if the elements before these all stopped. */
#define FX_WALKS 16
#define FX_QUEUE 256
#define s_lists_more(ranges, walks) ((ranges) < FX_WALKS && (walks) <= FX_WALKS)
#define s_enough(any_went_on) ((any_went_on) ? FX_QUEUE : FX_QUEUE / 4)

/* The iterations that are staged at once where they step by 1. Most walks have no more. */
#define FX_STRETCH (FX_LANES == 1 ? 1 : FX_LANES == 16 ? 32 : 3 * FX_LANES)
#define FX_FOR_VECTORS(count) \
    _Pragma("GCC unroll 4") for (Word at = 0; at < (count); at += FX_LANES)

/* Iterations, each with its walk's offset. */
typedef Word Stage[FX_QUEUE + FX_STRETCH] __attribute__((aligned(4 * FX_LANES)));
typedef struct {
    Stage counters, walks;
} Queue;

/* A place in a list of walks. */
typedef struct {
    const Walk *walk;
    Word done;
} Cursor;

#define s_first(cursor) ((cursor).walk->from + (cursor).done * (cursor).walk->step)

#if FX_LANES > 1
#define v_get(place) (*(const Unaligned *)(place))
#define v_put(place, a) (*(Unaligned *)(place) = (a))
#else
#define v_get(place) (*(place))
#define v_put(place, a) (*(place) = (a))
#endif

#define v_stage_gather(stage, column, length, index) v_put(stage, v_gather(column, length, index))

FX_INLINE void v_stage_load(Word *stage, const Word *column, Word length, Word first) {
    FX_FOR_VECTORS(FX_STRETCH) v_put(stage + at, v_load(column, length, first + at));
}

/* Adds so many iterations to the queue, and gives how many of them are the walk's. The cursor moves
 * on without a branch, which would often be guessed wrongly. */
FX_INLINE uint64_t v_stage(Queue *queue, uint64_t staged, Cursor *cursor, Words counters,
                           Word most) {
    const Word rest = cursor->walk->count - cursor->done;
    const int64_t goes_on = ((int64_t)most - rest) >> 63;
    const Words offset = v_words(cursor->walk->offset);
    FX_FOR_VECTORS(most) {
        v_put(queue->counters + staged + at, counters + at);
        v_put(queue->walks + staged + at, offset);
    }
    cursor->done = (cursor->done + most) & (Word)goes_on;
    cursor->walk = s_walk_at(cursor->walk, ~goes_on & sizeof(Walk));
    return s_umin(rest, most);
}

#define FX_FOR_LANES _Pragma("GCC unroll 16") for (int lane = 0; lane < FX_LANES; lane++)

/* An array that has each lane's value in every lane of one element. */
#define FX_SPREAD(Type, name, each) \
    Type name[FX_LANES];            \
    FX_FOR_LANES name[lane] = each; \
    __asm__("" : "+m"(name));
#define FX_SPREAD_WORDS(name, a) FX_SPREAD(Words, name, v_words(v_lane(a, lane)))
#define FX_SPREAD_FLOATS(name, a) \
    FX_SPREAD(Floats, name, v_as_float(v_words(v_lane(v_as_word(a), lane))))
#define FX_SPREAD_MASK(name, a) FX_SPREAD(Mask, name, v_mask(v_lanes(a) >> lane & 1))

/* Writes the lanes that have a bit in `kept`, and then anything, up to FX_LANES words in all. */
#if FX_LANES > 1 && FX_AVX512
FX_INLINE Word v_compress(Word *place, Word kept, Words a) {
    __asm__("vpcompressd %0, %0%{%1%}" : "+v"(a) : "Yk"((Mask)kept));
    *(Unaligned *)place = a;
    return (Word)__builtin_popcount(kept);
}
#elif FX_LANES > 1 && FX_AVX2
/* For each set of lanes, their numbers, four bits each. */
#define FX_KEEP0(a) a, 16 * (a)
#define FX_KEEP1(a) FX_KEEP0(a), FX_KEEP0(16 * a + 1)
#define FX_KEEP2(a) FX_KEEP1((a)), FX_KEEP1((16 * a + 2))
#define FX_KEEP3(a) FX_KEEP2(a), FX_KEEP2((16 * a + 3))
#define FX_KEEP4(a) FX_KEEP3(a), FX_KEEP3((16 * a + 4))
#define FX_KEEP5(a) FX_KEEP4(a), FX_KEEP4((16 * a + 5))
#define FX_KEEP6(a) FX_KEEP5(a), FX_KEEP5((16 * a + 6))
static const Word fx_kept_lanes[] = {FX_KEEP6(0u), FX_KEEP6(7u)};

FX_INLINE Word v_compress(Word *place, Word kept, Words a) {
    *(Unaligned *)place = v_permute(v_words(fx_kept_lanes[kept]) >> 4 * v_from(0u), a);
    return (Word)__builtin_popcount(kept);
}
#else
FX_INLINE Word v_compress(Word *place, Word kept, Words a) {
    Word count = 0;
    FX_FOR_LANES {
        place[count] = v_lane(a, lane);
        count += kept >> lane & 1;
    }
    return count;
}
#endif

/* Moves the iterations from `n` on that passed down to `queued`, and gives how many they are. */
FX_INLINE Word v_keep(Queue *queue, uint64_t queued, uint64_t n, uint64_t staged, Mask passed) {
    const Word kept = v_lanes(passed) & ~(~0u << s_umin((Word)(staged - n), FX_LANES));
    const Words counters = v_get(queue->counters + n), walks = v_get(queue->walks + n);
    v_compress(queue->walks + queued, kept, walks);
    return v_compress(queue->counters + queued, kept, counters);
}

/* A broadcast straight from memory, which GCC does not make of a word that it has loaded too. */
FX_INLINE Words v_words_at(const Word *place) {
#if FX_LANES > 1 && (FX_AVX2 || FX_AVX512)
    Words each;
    __asm__("vpbroadcastd %1, %0" : "=v"(each) : "m"(*place));
    return each;
#else
    return v_words(*place);
#endif
}

#endif
