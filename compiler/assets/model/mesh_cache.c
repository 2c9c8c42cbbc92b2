/* A large model's levels of detail take seconds, which an edit to its scene should not. */
#include "base/cache.h"
#include "compiler/assets/model/mesh.h"

#include <meshoptimizer.h>
#include <string.h>

enum {
    REVISION = 1, /* of what fx_mesh_make gives */
    FEWEST_INDICES = 3 * 10000,
    CACHE_GIB = 4,
};

typedef enum {
    VERTICES,
    INDICES,
    LEVELS,
    PART_COUNT
} Part;

static FxHash key_of(FxHash mesh, Part part) {
    return fx_hash_chain(mesh, &part, sizeof part);
}

static FxHash hash_of(FxArena *arena, FxTriangles given) {
    const char *maker =
        fx_format(arena, "mesh %d %s %d", REVISION, PACKAGE_VERSION, MESHOPTIMIZER_VERSION);
    const FxHash hash = fx_hash_chain(fx_hash(maker, strlen(maker)), given.vertices,
                                      given.vertex_count * sizeof *given.vertices);
    return fx_hash_chain(hash, given.indices, given.index_count * sizeof *given.indices);
}

static bool load_cached(const FxCache *cache, FxHash key, FxMesh *mesh) {
    FxBytes parts[PART_COUNT];
    for (Part part = 0; part < PART_COUNT; part++) {
        parts[part] = fx_cache_get(cache, key_of(key, part), NULL);
        if (!parts[part].size)
            return false;
    }
    *mesh = (FxMesh){.all = {(FxVertex *)parts[VERTICES].data, (uint32_t *)parts[INDICES].data,
                             parts[VERTICES].size / sizeof(FxVertex),
                             parts[INDICES].size / sizeof(uint32_t)}};
    mesh->levels.items = (FxMeshLevel *)parts[LEVELS].data;
    mesh->levels.count = mesh->levels.capacity =
        (uint32_t)(parts[LEVELS].size / sizeof(FxMeshLevel));
    return true;
}

FxStatus fx_mesh_make_once(FxArena *arena, FxTriangles given, FxMesh *mesh, FxError *error) {
    if (given.index_count < FEWEST_INDICES)
        return fx_mesh_make(arena, given, mesh, error);
    const FxCache cache = fx_cache_within(fx_cache_open(arena), "models");
    const FxHash key = hash_of(arena, given);
    if (load_cached(&cache, key, mesh))
        return FX_OK;
    FX_TRY(fx_mesh_make(arena, given, mesh, error));
    const FxBytes parts[PART_COUNT] = {
        {mesh->all.vertices, mesh->all.vertex_count * sizeof(FxVertex)},
        {mesh->all.indices, mesh->all.index_count * sizeof(uint32_t)},
        {mesh->levels.items, mesh->levels.count * sizeof(FxMeshLevel)},
    };
    for (Part part = 0; part < PART_COUNT; part++)
        fx_cache_put(&cache, key_of(key, part), key, parts[part]);
    fx_cache_trim(&cache, (uint64_t)CACHE_GIB << 30);
    return FX_OK;
}
