#include "compiler/assets/model/distance_index.h"

#include "compiler/assets/model/model_cache.h"
#include "compiler/assets/model/overlaps.h"
#include "compiler/assets/model/seams.h"
#include "compiler/assets/model/skins.h"

#include <string.h>

enum {
    REVISION = 5,       /* of what make_anew gives */
    WELD_TOLERANCE = 4, /* in lattice units: what six decimals leave of a seam */
    FEWEST_CACHED = 200,
};

static FxLatticePlace place_lattice(const float *corners, size_t count) {
    FxVector low = fx_vector_load(corners);
    FxVector high = low;
    for (size_t i = 0; i < 3 * count; i++) {
        const FxVector at = fx_vector_load(corners + 3 * i);
        low = (FxVector){fmin(low.x, at.x), fmin(low.y, at.y), fmin(low.z, at.z)};
        high = (FxVector){fmax(high.x, at.x), fmax(high.y, at.y), fmax(high.z, at.z)};
    }
    FxLatticePlace place = {.extent = fx_vector_add(high, low, -1)};
    place.center = fx_vector_add(low, place.extent, 0.5);
    place.unit = fmax(place.extent.x, fmax(place.extent.y, place.extent.z)) / FX_LATTICE_SPAN;
    for (size_t i = 0; i < 3 * count; i++) {
        const FxVector offset = fx_vector_add(fx_vector_load(corners + 3 * i), place.center, -1);
        place.radius = fmax(place.radius, sqrt(fx_vector_dot(offset, offset)));
    }
    return place;
}

static void weld(FxLatticeMesh *mesh, const float *corners, size_t count, FxLatticePlace place) {
    for (size_t i = 0; i < count && place.unit > 0; i++) {
        uint32_t points[3];
        for (size_t k = 0; k < 3; k++) {
            const FxVector offset =
                fx_vector_add(fx_vector_load(corners + 9 * i + 3 * k), place.center, -1);
            points[k] = fx_lattice_point(mesh, fx_vector_add((FxVector){0}, offset, 1 / place.unit),
                                         WELD_TOLERANCE);
        }
        fx_lattice_add_face(mesh, points);
    }
}

static FxStatus make_anew(FxArena *arena, const float *corners, size_t count,
                          FxDistanceIndex *index, FxError *error) {
    FxArena scratch = {.exhausted = arena->exhausted};
    FxLatticeMesh mesh = {.arena = &scratch};
    index->place = place_lattice(corners, count);
    weld(&mesh, corners, count, index->place);
    FxStatus status = FX_OK;
    if (mesh.faces.count) {
        fx_close_seams(&mesh, WELD_TOLERANCE);
        fx_find_skins(&mesh);
        fx_bury_overlaps(&mesh);
        status = fx_octree_build(arena, &mesh, &index->octree, error);
    } else {
        status = FX_FAIL(error, FX_BAD_INPUT, "it has no faces with any area");
    }
    fx_arena_free(&scratch);
    return status;
}

enum {
    PLACE,
    CELLS,
    TRIANGLES,
    PART_COUNT
};

static FxWords as_words(FxBytes bytes) {
    const uint32_t count = (uint32_t)(bytes.size / sizeof(uint32_t));
    return (FxWords){(uint32_t *)bytes.data, count, count};
}

static bool load_cached(FxArena *arena, FxHash key, FxDistanceIndex *index) {
    FxBytes parts[PART_COUNT];
    if (!fx_model_cache_get(arena, key, parts, PART_COUNT))
        return false;
    if (parts[PLACE].size != sizeof index->place)
        return false;
    memcpy(&index->place, parts[PLACE].data, sizeof index->place);
    index->octree = (FxOctree){as_words(parts[CELLS]), as_words(parts[TRIANGLES])};
    return true;
}

FxStatus fx_distance_index_make(FxArena *arena, const float *corners, size_t count,
                                FxDistanceIndex *index, FxError *error) {
    if (count < FEWEST_CACHED)
        return make_anew(arena, corners, count, index, error);
    const char *maker = fx_format(arena, "distance index %d %s", REVISION, PACKAGE_VERSION);
    const FxHash key =
        fx_hash_chain(fx_hash(maker, strlen(maker)), corners, 9 * count * sizeof *corners);
    if (load_cached(arena, key, index))
        return FX_OK;
    FX_TRY(make_anew(arena, corners, count, index, error));
    const FxBytes parts[PART_COUNT] = {
        {&index->place, sizeof index->place},
        {index->octree.cells.items, index->octree.cells.count * sizeof(uint32_t)},
        {index->octree.triangles.items, index->octree.triangles.count * sizeof(uint32_t)},
    };
    fx_model_cache_put(arena, key, parts, PART_COUNT);
    return FX_OK;
}
