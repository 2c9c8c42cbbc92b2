/* Loops whose range differs from lane to lane, and sieves for those whose range does not. */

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

/* In the sieve of any other stretch, the last iteration is the lowest bit. */
FX_INLINE int64_t s_sieve_end(int64_t first, int64_t to, int64_t step) {
    const int64_t end = first + 48 * step;
    return end < to ? end : to;
}

/* Clears the first iteration that is set, and gives how many steps it lies before the stretch's
 * end. */
FX_INLINE int s_take_oldest(Sieve *sieve) {
    const int bit = 63 - __builtin_clzll(*sieve);
    *sieve ^= (Sieve)1 << bit;
    return bit + 1;
}
