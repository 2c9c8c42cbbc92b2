/* The cache of what takes long to make from a model. An entry is several parts under one key. */
#ifndef FX_COMPILER_ASSETS_MODEL_MODEL_CACHE_H
#define FX_COMPILER_ASSETS_MODEL_MODEL_CACHE_H

#include "base/cache.h"

/* False unless every part is there. */
bool fx_model_cache_get(FxArena *arena, FxHash key, FxBytes *parts, uint32_t count);
void fx_model_cache_put(FxArena *arena, FxHash key, const FxBytes *parts, uint32_t count);

#endif
