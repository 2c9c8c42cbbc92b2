#include "compiler/assets/model/skins.h"

#include "compiler/assets/model/bvh.h"

#include <stdlib.h>

/* A face as it leaves an edge. A side is 2 * its face, and 1 more for the back. */
typedef struct {
    double angle;
    int64_t layer;    /* orders faces that lie on each other, alike at each of their edges */
    uint32_t leading; /* the side that looks toward greater angles */
} Wing;

typedef FX_LIST(Wing) Wings;

static uint32_t region_of(uint32_t *parents, uint32_t side) {
    while (parents[side] != side)
        side = parents[side] = parents[parents[side]];
    return side;
}

static int compare_wings(const void *left, const void *right) {
    const Wing *a = left;
    const Wing *b = right;
    if (a->angle != b->angle)
        return a->angle < b->angle ? -1 : 1;
    return (a->layer > b->layer) - (a->layer < b->layer);
}

/* It rises from -1 to 3 in a turn. Angles that differ only by rounding are made equal. */
static double pseudo_angle(double x, double y) {
    const double share = x != 0 || y != 0 ? y / (fabs(x) + fabs(y)) : 0;
    const double angle = round((x < 0 ? 2 - share : share) * 0x1p24) / 0x1p24;
    return angle < 3 ? angle : -1;
}

static bool runs_upward(const FxLatticeMesh *mesh, uint32_t edge) {
    return fx_corner_point(mesh, edge, 0) < fx_corner_point(mesh, edge, 1);
}

/* The normal of a face's leading side. */
static FxVector leading_normal(const FxLatticeMesh *mesh, uint32_t edge) {
    const bool is_upward = runs_upward(mesh, edge);
    const FxVector from = fx_corner_position(mesh, edge, !is_upward);
    return fx_vector_cross(fx_vector_add(fx_corner_position(mesh, edge, is_upward), from, -1),
                           fx_vector_add(fx_corner_position(mesh, edge, 2), from, -1));
}

static void sort_wings(const FxLatticeMesh *mesh, const uint32_t *next, uint32_t first,
                       Wings wings) {
    const bool is_upward = runs_upward(mesh, first);
    const FxVector axis =
        fx_vector_unit(fx_vector_add(fx_corner_position(mesh, first, is_upward),
                                     fx_corner_position(mesh, first, !is_upward), -1));
    const FxVector askew = {0.5219, 0.7411, 0.4223};
    const FxVector x = fx_vector_unit(fx_vector_cross(axis, askew));
    const FxVector y = fx_vector_cross(axis, x);
    for (uint32_t i = 0, edge = first; i < wings.count; i++, edge = next[edge]) {
        const FxVector normal = leading_normal(mesh, edge);
        wings.items[i].angle = pseudo_angle(fx_vector_dot(normal, x), fx_vector_dot(normal, y));
        wings.items[i].layer = fx_vector_dot(normal, askew) > 0 ? (int64_t)edge : -(int64_t)edge;
    }
    qsort(wings.items, wings.count, sizeof *wings.items, compare_wings);
}

/* A forest over the sides, with a tree for each region. */
static uint32_t *join_sides(FxArena *arena, const FxLatticeMesh *mesh) {
    const uint32_t *next = fx_edge_rings(arena, mesh);
    uint32_t *parents = FX_NEW(arena, uint32_t, 2 * (size_t)mesh->faces.count);
    for (uint32_t side = 0; side < 2 * mesh->faces.count; side++)
        parents[side] = side;
    Wings wings = {0};
    for (uint32_t first = 0; first < 3 * mesh->faces.count; first++) {
        if (next[first] < first)
            continue;
        wings.count = 0;
        for (uint32_t edge = first; edge != first || !wings.count; edge = next[edge])
            FX_PUSH(arena, wings, (Wing){.leading = edge / 3 * 2 + !runs_upward(mesh, edge)});
        if (wings.count > 2)
            sort_wings(mesh, next, first, wings);
        for (uint32_t i = 0; i < wings.count; i++) {
            const uint32_t a = region_of(parents, wings.items[i].leading);
            const uint32_t b = region_of(parents, wings.items[(i + 1) % wings.count].leading ^ 1);
            parents[a < b ? b : a] = a < b ? a : b;
        }
    }
    return parents;
}

static void turn_over(FxFace *face) {
    *face = (FxFace){{face->corners[0], face->corners[2], face->corners[1]}, face->roles};
}

/* For each face, the region that it encloses, or FX_NONE. */
static uint32_t *find_insides(FxArena *arena, const FxLatticeMesh *mesh, bool *faces_in) {
    uint32_t *parents = join_sides(arena, mesh);
    double *volumes = FX_NEW(arena, double, 2 * (size_t)mesh->faces.count);
    for (uint32_t face = 0; face < mesh->faces.count; face++) {
        const uint32_t front = region_of(parents, 2 * face);
        const uint32_t back = region_of(parents, 2 * face + 1);
        if (front == back)
            continue;
        const double volume = fx_vector_dot(fx_corner_position(mesh, 3 * face, 0),
                                            fx_vector_cross(fx_corner_position(mesh, 3 * face, 1),
                                                            fx_corner_position(mesh, 3 * face, 2)));
        volumes[back] += volume;
        volumes[front] -= volume;
    }
    uint32_t *insides = FX_NEW(arena, uint32_t, mesh->faces.count);
    for (uint32_t face = 0; face < mesh->faces.count; face++) {
        const uint32_t front = region_of(parents, 2 * face);
        const uint32_t back = region_of(parents, 2 * face + 1);
        faces_in[face] = volumes[front] > 0;
        insides[face] = faces_in[face] == (volumes[back] > 0) ? FX_NONE
                        : faces_in[face]                      ? front
                                                              : back;
    }
    return insides;
}

/* Of the regions whose skins all face in, those that other skins do not wholly hold are solid. */
static void rule_out_hollows(FxArena *arena, const FxLatticeMesh *mesh, const uint32_t *insides,
                             bool *is_solid) {
    FxBvh bvh = fx_bvh_build(arena, mesh);
    for (FxFramedFace *face = bvh.faces; face < bvh.faces + bvh.face_count; face++)
        face->roles =
            insides[face->face] != FX_NONE && is_solid[insides[face->face]] ? face->roles : 0;
    for (uint32_t corner = 0; corner < 3 * mesh->faces.count; corner++) {
        const uint32_t region = insides[corner / 3];
        if (region != FX_NONE && !is_solid[region])
            is_solid[region] = !fx_bvh_winding(&bvh, fx_corner_position(mesh, corner, 0));
    }
}

void fx_find_skins(FxLatticeMesh *mesh) {
    FxArena scratch = {.exhausted = mesh->arena->exhausted};
    bool *faces_in = FX_NEW(&scratch, bool, mesh->faces.count);
    const uint32_t *insides = find_insides(&scratch, mesh, faces_in);
    bool *is_solid = FX_NEW(&scratch, bool, 2 * (size_t)mesh->faces.count);
    for (uint32_t face = 0; face < mesh->faces.count; face++) {
        if (insides[face] == FX_NONE)
            continue;
        mesh->faces.items[face].roles |= FX_FACE_ENCLOSES;
        is_solid[insides[face]] |= !faces_in[face];
        if (faces_in[face])
            turn_over(&mesh->faces.items[face]);
    }
    bool may_be_hollow = false;
    for (uint32_t face = 0; face < mesh->faces.count; face++)
        may_be_hollow |= insides[face] != FX_NONE && !is_solid[insides[face]];
    if (may_be_hollow)
        rule_out_hollows(&scratch, mesh, insides, is_solid);
    for (uint32_t face = 0; face < mesh->faces.count; face++)
        if (insides[face] != FX_NONE && !is_solid[insides[face]])
            turn_over(&mesh->faces.items[face]);
    fx_arena_free(&scratch);
}
