/* A large model's levels of detail take seconds, which an edit to its scene should not. */
#include "compiler/assets/model/mesh.h"
#include "compiler/assets/model/model_cache.h"

#include <meshoptimizer.h>
#include <string.h>

enum {
    REVISION = 1, /* of what fx_mesh_make gives */
    FEWEST_INDICES = 3 * 10000,
};

enum {
    VERTICES,
    INDICES,
    LEVELS,
    PART_COUNT
};

static FxHash hash_of(FxArena *arena, FxTriangles given) {
    const char *maker =
        fx_format(arena, "mesh %d %s %d", REVISION, PACKAGE_VERSION, MESHOPTIMIZER_VERSION);
    const FxHash hash = fx_hash_chain(fx_hash(maker, strlen(maker)), given.vertices,
                                      given.vertex_count * sizeof *given.vertices);
    return fx_hash_chain(hash, given.indices, given.index_count * sizeof *given.indices);
}

static bool load_cached(FxArena *arena, FxHash key, FxMesh *mesh) {
    FxBytes parts[PART_COUNT];
    if (!fx_model_cache_get(arena, key, parts, PART_COUNT))
        return false;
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
    const FxHash key = hash_of(arena, given);
    if (load_cached(arena, key, mesh))
        return FX_OK;
    FX_TRY(fx_mesh_make(arena, given, mesh, error));
    const FxBytes parts[PART_COUNT] = {
        {mesh->all.vertices, mesh->all.vertex_count * sizeof(FxVertex)},
        {mesh->all.indices, mesh->all.index_count * sizeof(uint32_t)},
        {mesh->levels.items, mesh->levels.count * sizeof(FxMeshLevel)},
    };
    fx_model_cache_put(arena, key, parts, PART_COUNT);
    return FX_OK;
}
