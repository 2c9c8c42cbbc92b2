/* A hash map from 64-bit keys to 32-bit values, in an arena. It lets a walk over part of a graph
 * cost as much as that part, however large the whole. */
#ifndef FX_COMPILER_IR_MAP_H
#define FX_COMPILER_IR_MAP_H

#include "base/arena.h"

typedef struct FxMapEntry FxMapEntry;

/* All zero is an empty map. */
typedef struct {
    FxMapEntry *entries;
    uint32_t count;
    uint32_t capacity;
} FxMap;

static inline uint64_t fx_pair(uint32_t high, uint32_t low) {
    return (uint64_t)high << 32 | low;
}

/* One step of a quick hash. */
static inline uint64_t fx_mix(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
    return hash ^ hash >> 29;
}

/* FX_NONE if the key is absent. */
uint32_t fx_map_get(const FxMap *map, uint64_t key);
void fx_map_set(FxArena *arena, FxMap *map, uint64_t key, uint32_t value);
/* Gives back the memory of a map that will not be used again. */
void fx_map_retire(const FxMap *map);

#endif
