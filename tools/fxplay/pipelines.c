#include "tools/fxplay/pipelines.h"

#include "base/cache.h"

static FxCache folder(FxArena *arena) {
    return fx_cache_within(fx_cache_open(arena), "pipelines");
}

static const void *load(void *context, FxHash key, size_t *size) {
    FxPipelines *pipelines = context;
    fx_arena_free(&pipelines->loaded);
    const FxCache cache = folder(&pipelines->loaded);
    const FxBytes found = fx_cache_get(&cache, key, NULL);
    *size = found.size;
    return found.data;
}

static void save(void *context, FxHash key, const void *bytes, size_t size) {
    FxPipelines *pipelines = context;
    const FxCache cache = folder(&pipelines->loaded);
    fx_cache_put(&cache, key, (FxHash){0}, (FxBytes){bytes, size});
    pipelines->has_grown = true;
}

FxPipelineStore fx_pipelines_store(FxPipelines *pipelines) {
    return (FxPipelineStore){load, save, pipelines};
}

void fx_pipelines_close(FxPipelines *pipelines) {
    if (pipelines->has_grown) {
        const FxCache cache = folder(&pipelines->loaded);
        fx_cache_trim(&cache, FX_CACHE_LIMIT);
    }
    fx_arena_free(&pipelines->loaded);
    *pipelines = (FxPipelines){0};
}
