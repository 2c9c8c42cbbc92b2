#include "compiler/assets/mesh.h"

#include "compiler/assets/vector.h"
#include "format/host_math.h"

#include <meshoptimizer.h>
#include <stdbool.h>
#include <string.h>

enum {
    LEVEL_RATIO = 4,
    FEWEST_TRIANGLES = 16
};

/* Faces that meet more sharply than this cosine, of 50 degrees, keep an edge between them. */
static const double crease = 0.64;

static FxVector edge(const FxVertex *triangle, size_t from, size_t steps) {
    return fx_vector_add(fx_vector_load(triangle[(from + steps) % 3].position),
                         fx_vector_load(triangle[from].position), -1);
}

static FxVector face_normal(const FxVertex *triangle) {
    return fx_vector_unit(fx_vector_cross(edge(triangle, 0, 1), edge(triangle, 0, 2)));
}

static bool is_zero(FxVector v) {
    return fx_vector_dot(v, v) == 0;
}

static void drop_flat_triangles(FxCorners *corners) {
    size_t kept = 0;
    for (size_t i = 0; i < corners->count; i += 3)
        if (!is_zero(face_normal(&corners->items[i]))) {
            memmove(&corners->items[kept], &corners->items[i], 3 * sizeof(FxVertex));
            kept += 3;
        }
    corners->count = kept;
}

static FxStatus fit(FxCorners *corners, FxError *error) {
    drop_flat_triangles(corners);
    FxVector low = {INFINITY, INFINITY, INFINITY};
    FxVector high = {-INFINITY, -INFINITY, -INFINITY};
    for (size_t i = 0; i < corners->count; i++) {
        const FxVector at = fx_vector_load(corners->items[i].position);
        low = (FxVector){fmin(low.x, at.x), fmin(low.y, at.y), fmin(low.z, at.z)};
        high = (FxVector){fmax(high.x, at.x), fmax(high.y, at.y), fmax(high.z, at.z)};
    }
    const FxVector size = fx_vector_add(high, low, -1);
    const FxVector centre = fx_vector_add(low, size, 0.5);
    const double scale = 1 / fmax(size.x, fmax(size.y, size.z));
    for (size_t i = 0; i < corners->count; i++) {
        float *position = corners->items[i].position;
        const FxVector offset = fx_vector_add(fx_vector_load(position), centre, -1);
        fx_vector_store(position, fx_vector_add((FxVector){0}, offset, scale));
    }
    drop_flat_triangles(corners);
    return corners->count ? FX_OK : FX_FAIL(error, FX_BAD_INPUT, "it has no faces with any area");
}

static FxMesh weld(FxArena *arena, FxCorners corners) {
    FxMesh mesh = {.indices = FX_NEW(arena, uint32_t, corners.count), .index_count = corners.count};
    mesh.vertex_count = meshopt_generateVertexRemap(mesh.indices, NULL, corners.count,
                                                    corners.items, corners.count, sizeof(FxVertex));
    mesh.vertices = FX_NEW(arena, FxVertex, mesh.vertex_count);
    for (size_t i = 0; i < corners.count; i++)
        mesh.vertices[mesh.indices[i]] = corners.items[i];
    return mesh;
}

/* Welds whatever the normals. A vertex gets their mean, or none if it lies on a crease. */
static FxMesh weld_across_normals(FxArena *arena, FxCorners corners) {
    float(*normals)[3] = fx_arena_alloc(arena, corners.count, sizeof *normals);
    for (size_t i = 0; i < corners.count; i++) {
        memcpy(normals[i], corners.items[i].normal, sizeof *normals);
        fx_vector_store(corners.items[i].normal, (FxVector){0});
    }
    const FxMesh mesh = weld(arena, corners);
    FxVector *sums = FX_NEW(arena, FxVector, mesh.vertex_count);
    bool *is_creased = FX_NEW(arena, bool, mesh.vertex_count);
    for (size_t i = 0; i < corners.count; i++) {
        FxVector *sum = &sums[mesh.indices[i]];
        const FxVector normal = fx_vector_load(normals[i]);
        is_creased[mesh.indices[i]] |=
            !is_zero(*sum) && fx_vector_dot(fx_vector_unit(*sum), normal) <= crease;
        *sum = fx_vector_add(*sum, normal, 1);
    }
    for (size_t i = 0; i < mesh.vertex_count; i++)
        if (!is_creased[i])
            fx_vector_store(mesh.vertices[i].normal, fx_vector_unit(sums[i]));
    return mesh;
}

/* No edge collapses across a seam, so those of normals are closed first. Where seams of colour or
 * loose pieces still stand in the way, vertices are merged by a grid. */
static FxCorners simplified(FxArena *arena, FxCorners corners, size_t triangles) {
    const FxMesh mesh = weld_across_normals(arena, corners);
    uint32_t *kept = FX_NEW(arena, uint32_t, mesh.index_count);
    const float tolerance = 2 / sqrtf((float)triangles); /* about the length of an edge */
    corners.count =
        meshopt_simplify(kept, mesh.indices, mesh.index_count, mesh.vertices->position,
                         mesh.vertex_count, sizeof(FxVertex), 3 * triangles, tolerance, 0, NULL);
    if (corners.count > 3 * triangles || !corners.count)
        corners.count =
            meshopt_simplifySloppy(kept, mesh.indices, mesh.index_count, mesh.vertices->position,
                                   mesh.vertex_count, sizeof(FxVertex), 3 * triangles, 1, NULL);
    for (size_t i = 0; i < corners.count; i++)
        corners.items[i] = mesh.vertices[kept[i]];
    drop_flat_triangles(&corners);
    return corners;
}

static double corner_angle(FxCorners corners, size_t corner) {
    const FxVertex *triangle = &corners.items[corner - corner % 3];
    const FxVector a = edge(triangle, corner % 3, 1);
    const FxVector b = edge(triangle, corner % 3, 2);
    const FxVector across = fx_vector_cross(a, b);
    return fx_host_atan2(sqrt(fx_vector_dot(across, across)), fx_vector_dot(a, b));
}

typedef struct {
    FxVector normal; /* of its face */
    double angle;
    uint32_t next; /* at the same place, in a ring */
} Corner;

static Corner *link_corners(FxArena *arena, FxCorners corners) {
    uint32_t *places = FX_NEW(arena, uint32_t, corners.count);
    const struct meshopt_Stream positions = {corners.items, sizeof corners.items->position,
                                             sizeof(FxVertex)};
    meshopt_generateVertexRemapMulti(places, NULL, corners.count, corners.count, &positions, 1);
    Corner *linked = FX_NEW(arena, Corner, corners.count);
    Corner **first = FX_NEW(arena, Corner *, corners.count);
    for (uint32_t i = 0; i < corners.count; i++) {
        linked[i] = (Corner){face_normal(&corners.items[i - i % 3]), corner_angle(corners, i), i};
        if (!first[places[i]])
            first[places[i]] = &linked[i];
        linked[i].next = first[places[i]]->next;
        first[places[i]]->next = i;
    }
    return linked;
}

/* The faces about a place count by their angles there. Sums in fixed point have no order, so
 * corners that share their faces get equal normals, and weld. */
static void make_normals(FxArena *arena, FxCorners corners) {
    const Corner *linked = link_corners(arena, corners);
    for (uint32_t i = 0; i < corners.count; i++) {
        if (!is_zero(fx_vector_load(corners.items[i].normal)))
            continue;
        FxVector sum = {0};
        uint32_t other = i;
        do {
            const FxVector n = linked[other].normal;
            const double weight = 0x1p32 * linked[other].angle;
            if (fx_vector_dot(n, linked[i].normal) > crease)
                sum = fx_vector_add(
                    sum, (FxVector){round(n.x * weight), round(n.y * weight), round(n.z * weight)},
                    1);
            other = linked[other].next;
        } while (other != i);
        fx_vector_store(corners.items[i].normal,
                        is_zero(sum) ? linked[i].normal : fx_vector_unit(sum));
    }
}

/* Each level is made in the room that follows the one before, from a copy of it. */
static FxMesh with_levels(FxArena *arena, FxCorners finest) {
    FxCorners all = {FX_NEW(arena, FxVertex, 3 * finest.count), 0};
    FxWords levels = {0};
    FxCorners level = {memcpy(all.items, finest.items, finest.count * sizeof(FxVertex)),
                       finest.count};
    while (level.count) {
        make_normals(arena, level);
        FX_PUSH(arena, levels, (uint32_t)(level.count / 3));
        all.count += level.count;
        const size_t coarser = level.count / 3 / LEVEL_RATIO;
        if (coarser < FEWEST_TRIANGLES)
            break;
        level.items = memcpy(all.items + all.count, level.items, level.count * sizeof(FxVertex));
        level = simplified(arena, level, coarser);
    }
    FxMesh mesh = weld(arena, all);
    mesh.levels = levels;
    return mesh;
}

FxStatus fx_mesh_make(FxArena *arena, FxCorners corners, FxMesh *mesh, FxError *error) {
    FX_TRY(fit(&corners, error));
    if (corners.count / 3 > FX_MAX_MESH_TRIANGLES) {
        corners = simplified(arena, corners, FX_MAX_MESH_TRIANGLES);
        FX_TRY(fit(&corners, error));
    }
    *mesh = with_levels(arena, corners);
    return FX_OK;
}
