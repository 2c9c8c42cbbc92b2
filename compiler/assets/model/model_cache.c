#include "compiler/assets/model/model_cache.h"

enum {
    CACHE_GIB = 4
};

static FxCache open_models(FxArena *arena) {
    return fx_cache_within(fx_cache_open(arena), "models");
}

static FxHash key_of(FxHash whole, uint32_t part) {
    return fx_hash_chain(whole, &part, sizeof part);
}

bool fx_model_cache_get(FxArena *arena, FxHash key, FxBytes *parts, uint32_t count) {
    const FxCache cache = open_models(arena);
    for (uint32_t part = 0; part < count; part++) {
        parts[part] = fx_cache_get(&cache, key_of(key, part), NULL);
        if (!parts[part].size)
            return false;
    }
    return true;
}

void fx_model_cache_put(FxArena *arena, FxHash key, const FxBytes *parts, uint32_t count) {
    const FxCache cache = open_models(arena);
    for (uint32_t part = 0; part < count; part++)
        fx_cache_put(&cache, key_of(key, part), key, parts[part]);
    fx_cache_trim(&cache, (uint64_t)CACHE_GIB << 30);
}
