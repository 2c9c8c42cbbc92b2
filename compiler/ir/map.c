#include "compiler/ir/map.h"

#include <stdbool.h>

struct FxMapEntry {
    uint64_t key;
    uint32_t value;
    bool is_used;
};

static FxMapEntry *find(const FxMap *map, uint64_t key) {
    const uint32_t mask = map->capacity - 1;
    uint32_t at = (uint32_t)(fx_mix(0, key) >> 32) & mask;
    while (map->entries[at].is_used && map->entries[at].key != key)
        at = (at + 1) & mask;
    return &map->entries[at];
}

uint32_t fx_map_get(const FxMap *map, uint64_t key) {
    if (!map->count)
        return FX_NONE;
    const FxMapEntry *entry = find(map, key);
    return entry->is_used ? entry->value : FX_NONE;
}

void fx_map_retire(const FxMap *map) {
    fx_arena_retire(map->entries, map->capacity * sizeof *map->entries);
}

static void grow(FxArena *arena, FxMap *map) {
    const FxMap old = *map;
    map->capacity = old.capacity ? old.capacity * 2 : 16;
    map->entries = FX_NEW(arena, FxMapEntry, map->capacity);
    for (uint32_t i = 0; i < old.capacity; i++)
        if (old.entries[i].is_used)
            *find(map, old.entries[i].key) = old.entries[i];
    fx_map_retire(&old);
}

/* A miss takes about 2.5 probes at half full, and 8.5 at three quarters. Only a large map is worth
 * that to save its memory. */
static uint32_t max_count(const FxMap *map) {
    return map->capacity < 1U << 14 ? map->capacity / 2 : map->capacity / 4 * 3;
}

void fx_map_set(FxArena *arena, FxMap *map, uint64_t key, uint32_t value) {
    if (map->count >= max_count(map))
        grow(arena, map);
    FxMapEntry *entry = find(map, key);
    map->count += !entry->is_used;
    *entry = (FxMapEntry){key, value, true};
}
