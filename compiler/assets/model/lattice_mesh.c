#include "compiler/assets/model/lattice_mesh.h"

#include <stdlib.h>

enum {
    BLOCK_BITS = 7, /* of the side of a block of the lattice, whose points are in one list */
    BIAS = 1 << 21  /* makes a coordinate positive */
};

static uint64_t block_key(const int32_t at[3]) {
    uint64_t key = 0;
    for (uint32_t axis = 0; axis < 3; axis++)
        key = key << 20 | (uint32_t)(at[axis] + BIAS) >> BLOCK_BITS;
    return key;
}

static int32_t gap_between(FxLatticePoint a, FxLatticePoint b) {
    int32_t gap = 0;
    for (uint32_t axis = 0; axis < 3; axis++)
        gap = abs(a.at[axis] - b.at[axis]) > gap ? abs(a.at[axis] - b.at[axis]) : gap;
    return gap;
}

static uint32_t nearest_point(const FxLatticeMesh *mesh, FxLatticePoint point, int32_t tolerance) {
    uint32_t nearest = FX_NONE;
    int32_t least = tolerance + 1;
    uint64_t searched = UINT64_MAX;
    for (uint32_t side = 0; side < 8 && least; side++) {
        int32_t at[3];
        for (uint32_t axis = 0; axis < 3; axis++)
            at[axis] = point.at[axis] + (side >> axis & 1 ? tolerance : -tolerance);
        if (block_key(at) == searched)
            continue;
        searched = block_key(at);
        for (uint32_t i = fx_map_get(&mesh->point_by_block, searched); i != FX_NONE;
             i = mesh->next_in_block.items[i])
            if (gap_between(point, mesh->points.items[i]) < least) {
                least = gap_between(point, mesh->points.items[i]);
                nearest = i;
            }
    }
    return nearest;
}

uint32_t fx_lattice_point(FxLatticeMesh *mesh, FxVector position, int32_t tolerance) {
    const FxLatticePoint point = {
        {(int32_t)round(position.x), (int32_t)round(position.y), (int32_t)round(position.z)}};
    const uint32_t known = nearest_point(mesh, point, tolerance);
    if (known != FX_NONE)
        return known;
    const uint64_t key = block_key(point.at);
    FX_PUSH(mesh->arena, mesh->next_in_block, fx_map_get(&mesh->point_by_block, key));
    fx_map_set(mesh->arena, &mesh->point_by_block, key, mesh->points.count);
    FX_PUSH(mesh->arena, mesh->points, point);
    return mesh->points.count - 1;
}

static bool has_corners(const FxFace *face, const uint32_t corners[3]) {
    uint32_t matches = 0;
    for (uint32_t i = 0; i < 9; i++)
        matches += face->corners[i / 3] == corners[i % 3];
    return matches == 3;
}

void fx_lattice_add_face(FxLatticeMesh *mesh, const uint32_t corners[3]) {
    if (corners[0] == corners[1] || corners[1] == corners[2] || corners[2] == corners[0])
        return;
    uint64_t key = 0;
    for (uint32_t k = 0; k < 3; k++)
        key += fx_mix(fx_mix(1, corners[k]), 0);
    for (uint32_t known; (known = fx_map_get(&mesh->face_by_hash, key)) != FX_NONE; key++)
        if (has_corners(&mesh->faces.items[known], corners)) {
            mesh->faces.items[known].roles |= FX_FACE_IS_EXPOSED;
            return;
        }
    fx_map_set(mesh->arena, &mesh->face_by_hash, key, mesh->faces.count);
    FX_PUSH(mesh->arena, mesh->faces,
            (FxFace){{corners[0], corners[1], corners[2]}, FX_FACE_IS_EXPOSED});
}

uint32_t fx_longest_edge(const FxLatticeMesh *mesh, uint32_t face) {
    uint32_t longest = 3 * face;
    double most = 0;
    for (uint32_t edge = 3 * face; edge < 3 * face + 3; edge++) {
        const FxVector span =
            fx_vector_add(fx_corner_position(mesh, edge, 1), fx_corner_position(mesh, edge, 0), -1);
        longest = fx_vector_dot(span, span) > most ? edge : longest;
        most = fmax(most, fx_vector_dot(span, span));
    }
    return longest;
}

/* The lowest of a ring leads to the highest. */
static void join_ring(uint32_t *next, uint32_t lowest, uint32_t added) {
    next[added] = lowest == added ? added : next[lowest];
    next[lowest] = added;
}

uint32_t *fx_edge_rings(FxArena *arena, const FxLatticeMesh *mesh) {
    FxArena scratch = {.exhausted = arena->exhausted};
    FxMap lowest = {0};
    uint32_t *next = FX_NEW(arena, uint32_t, 3 * (size_t)mesh->faces.count);
    for (uint32_t edge = 0; edge < 3 * mesh->faces.count; edge++) {
        if (!(mesh->faces.items[edge / 3].roles & FX_FACE_IS_EXPOSED))
            continue;
        const uint32_t from = fx_corner_point(mesh, edge, 0);
        const uint32_t to = fx_corner_point(mesh, edge, 1);
        const uint64_t key = from < to ? fx_pair(from, to) : fx_pair(to, from);
        const uint32_t known = fx_map_get(&lowest, key);
        if (known == FX_NONE)
            fx_map_set(&scratch, &lowest, key, edge);
        join_ring(next, known == FX_NONE ? edge : known, edge);
    }
    fx_arena_free(&scratch);
    return next;
}

uint32_t *fx_corner_rings(FxArena *arena, const FxLatticeMesh *mesh) {
    uint32_t *past_lowest = FX_NEW(arena, uint32_t, mesh->points.count);
    uint32_t *next = FX_NEW(arena, uint32_t, 3 * (size_t)mesh->faces.count);
    for (uint32_t corner = 0; corner < 3 * mesh->faces.count; corner++) {
        if (!(mesh->faces.items[corner / 3].roles & FX_FACE_IS_EXPOSED))
            continue;
        uint32_t *past = &past_lowest[fx_corner_point(mesh, corner, 0)];
        *past = *past ? *past : corner + 1;
        join_ring(next, *past - 1, corner);
    }
    return next;
}
