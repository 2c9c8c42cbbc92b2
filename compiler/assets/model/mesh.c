#include "compiler/assets/model/mesh.h"

#include "compiler/assets/model/mesh_error.h"
#include "compiler/assets/model/mesh_normals.h"

#include <meshoptimizer.h>
#include <stdlib.h>
#include <string.h>

enum {
    LEVEL_RATIO = 4,
    FEWEST_TRIANGLES = 16,
    MAX_LEVELS = 16
};

/* meshoptimizer's own allocator throws, and one that replaces it is given no context. */
static _Thread_local void (*exhausted)(void);

static void *allocate(size_t size) {
    void *memory = malloc(size ? size : 1);
    if (!memory && exhausted)
        exhausted();
    if (!memory)
        abort();
    return memory;
}

static void drop_flat_triangles(FxTriangles *mesh) {
    size_t kept = 0;
    for (size_t i = 0; i < mesh->index_count; i += 3)
        if (!fx_vector_is_zero(fx_vector_unit(fx_face_normal(mesh, i / 3)))) {
            memmove(&mesh->indices[kept], &mesh->indices[i], 3 * sizeof(uint32_t));
            kept += 3;
        }
    mesh->index_count = kept;
}

static FxStatus fit(FxTriangles *mesh, FxError *error) {
    drop_flat_triangles(mesh);
    FxVector low = {INFINITY, INFINITY, INFINITY};
    FxVector high = {-INFINITY, -INFINITY, -INFINITY};
    for (size_t i = 0; i < mesh->index_count; i++) {
        const FxVector at = fx_vector_load(mesh->vertices[mesh->indices[i]].position);
        low = (FxVector){fmin(low.x, at.x), fmin(low.y, at.y), fmin(low.z, at.z)};
        high = (FxVector){fmax(high.x, at.x), fmax(high.y, at.y), fmax(high.z, at.z)};
    }
    const FxVector size = fx_vector_add(high, low, -1);
    const FxVector centre = fx_vector_add(low, size, 0.5);
    const double scale = 1 / fmax(size.x, fmax(size.y, size.z));
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        float *position = mesh->vertices[i].position;
        const FxVector offset = fx_vector_add(fx_vector_load(position), centre, -1);
        fx_vector_store(position, fx_vector_add((FxVector){0}, offset, scale));
    }
    drop_flat_triangles(mesh);
    return mesh->index_count ? FX_OK
                             : FX_FAIL(error, FX_BAD_INPUT, "it has no faces with any area");
}

/* No edge collapses across a seam, so those of normals are closed. */
static FxTriangles without_normals(FxArena *arena, const FxTriangles *given) {
    const struct meshopt_Stream kept[] = {
        {given->vertices->position, sizeof given->vertices->position, sizeof(FxVertex)},
        {given->vertices->color, sizeof given->vertices->color, sizeof(FxVertex)}};
    uint32_t *remap = FX_NEW(arena, uint32_t, given->vertex_count);
    FxTriangles mesh = {.indices = FX_NEW(arena, uint32_t, given->index_count),
                        .index_count = given->index_count};
    mesh.vertex_count = meshopt_generateVertexRemapMulti(
        remap, given->indices, given->index_count, given->vertex_count, kept, FX_COUNT_OF(kept));
    meshopt_remapIndexBuffer(mesh.indices, given->indices, mesh.index_count, remap);
    mesh.vertices = FX_NEW(arena, FxVertex, mesh.vertex_count);
    for (size_t i = 0; i < given->vertex_count; i++) {
        mesh.vertices[remap[i]] = given->vertices[i];
        fx_vector_store(mesh.vertices[remap[i]].normal, (FxVector){0});
    }
    return mesh;
}

/* Where seams of colour or loose pieces stand in the way of collapsing edges, vertices are merged
 * by a grid. `moved` is the simplifier's own estimate of how far the surface has moved. The level
 * gets normals of its own: those of the vertices that are left are no fair sample of the rest. */
static FxTriangles simplify_level(FxArena *arena, const FxTriangles *finer, size_t triangles,
                                  float *moved) {
    FxArena scratch = {.exhausted = arena->exhausted};
    const FxTriangles mesh = without_normals(&scratch, finer);
    FxTriangles level = mesh;
    level.indices = FX_NEW(&scratch, uint32_t, mesh.index_count);
    const float tolerance = 2 / sqrtf((float)triangles); /* about the length of an edge */
    level.index_count =
        meshopt_simplify(level.indices, mesh.indices, mesh.index_count, mesh.vertices->position,
                         mesh.vertex_count, sizeof(FxVertex), 3 * triangles, tolerance, 0, moved);
    if (level.index_count > 2 * (3 * triangles) || !level.index_count)
        level.index_count = meshopt_simplifySloppy(level.indices, mesh.indices, mesh.index_count,
                                                   mesh.vertices->position, mesh.vertex_count,
                                                   sizeof(FxVertex), 3 * triangles, 1, moved);
    drop_flat_triangles(&level);
    if (level.index_count)
        level = fx_mesh_with_normals(arena, &level, FX_WEIGH_BY_AREA);
    fx_arena_free(&scratch);
    return level;
}

static float longest_span(const FxTriangles *mesh) {
    float span = 0;
    for (size_t i = 0; i < mesh->index_count; i++) {
        const float from = mesh->vertices[mesh->indices[i]].position[2];
        const float to = mesh->vertices[mesh->indices[i - i % 3 + (i + 1) % 3]].position[2];
        span = fabsf(to - from) > span ? fabsf(to - from) : span;
    }
    return span;
}

static FxTriangles join_levels(FxArena *arena, const FxTriangles *levels, size_t count) {
    size_t vertices = 0;
    size_t indices = 0;
    for (size_t k = 0; k < count; k++) {
        vertices += levels[k].vertex_count;
        indices += levels[k].index_count;
    }
    FxTriangles all = {FX_NEW(arena, FxVertex, vertices), FX_NEW(arena, uint32_t, indices), 0, 0};
    for (const FxTriangles *level = levels; level < levels + count; level++) {
        for (size_t i = 0; i < level->index_count; i++)
            all.indices[all.index_count++] = (uint32_t)all.vertex_count + level->indices[i];
        memcpy(all.vertices + all.vertex_count, level->vertices,
               level->vertex_count * sizeof(FxVertex));
        all.vertex_count += level->vertex_count;
    }
    return all;
}

FxStatus fx_mesh_make(FxArena *arena, FxTriangles given, FxMesh *mesh, FxError *error) {
    FX_TRY(fit(&given, error));
    exhausted = arena->exhausted;
    meshopt_setAllocator(allocate, free);
    FxArena scratch = {.exhausted = arena->exhausted};
    FxTriangles levels[MAX_LEVELS] = {fx_mesh_with_normals(&scratch, &given, FX_WEIGH_BY_ANGLE)};
    fx_arena_retire(given.vertices, given.vertex_count * sizeof(FxVertex));
    float errors[MAX_LEVELS] = {0};
    size_t count = 1;
    for (; count < MAX_LEVELS; count++) {
        const size_t target = levels[count - 1].index_count / 3 / LEVEL_RATIO;
        if (target < FEWEST_TRIANGLES)
            break;
        levels[count] = simplify_level(&scratch, &levels[count - 1], target, &errors[count]);
        if (!levels[count].index_count)
            break;
    }
    fx_mesh_raise_errors(arena, levels, count, errors);
    *mesh = (FxMesh){.all = join_levels(arena, levels, count)};
    for (size_t k = 0; k < count; k++)
        FX_PUSH(arena, mesh->levels,
                (FxMeshLevel){(uint32_t)(levels[k].index_count / 3), errors[k],
                              longest_span(&levels[k])});
    fx_arena_free(&scratch);
    return FX_OK;
}
