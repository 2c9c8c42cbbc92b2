/* Seeded random numbers, the same on every machine. */
#ifndef FX_TESTS_COMMON_RANDOM_H
#define FX_TESTS_COMMON_RANDOM_H

#include <stddef.h>
#include <stdint.h>

/* SplitMix64: any state, zero included, starts a good sequence. */
static inline uint32_t random_word(uint64_t *state) {
    uint64_t mixed = *state += 0x9e3779b97f4a7c15U;
    mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9U;
    mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111ebU;
    return (uint32_t)(mixed >> 32);
}

static inline uint32_t random_below(uint64_t *state, size_t limit) {
    return (uint32_t)(random_word(state) % limit);
}

#endif
