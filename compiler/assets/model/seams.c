#include "compiler/assets/model/seams.h"

enum {
    MOST_ROUNDS = 6, /* each splits one edge of a face */
    MOST_RIMS = 16,  /* at a point, that are looked at */
};

/* The open edges at each point, as lists. A link is 2 * an edge + which of its ends is there. */
typedef struct {
    FxArena *arena;
    const FxLatticeMesh *mesh;
    double tolerance;
    const uint32_t *next_edge;
    uint32_t *first_link, *next_link; /* each 1 more than the link, or 0 */
} Rims;

static Rims find_rims(FxArena *arena, const FxLatticeMesh *mesh, double tolerance) {
    Rims rims = {arena, mesh, tolerance, .next_edge = fx_edge_rings(arena, mesh)};
    rims.first_link = FX_NEW(arena, uint32_t, mesh->points.count);
    rims.next_link = FX_NEW(arena, uint32_t, 6 * (size_t)mesh->faces.count);
    for (uint32_t link = 0; link < 6 * mesh->faces.count; link++) {
        if (rims.next_edge[link / 2] != link / 2)
            continue;
        uint32_t *first = &rims.first_link[fx_corner_point(mesh, link / 2, link & 1)];
        rims.next_link[link] = *first;
        *first = link + 1;
    }
    return rims;
}

/* The nearest point on an edge that a rim leads to from `point`, going away from its end `from`. */
static uint32_t next_junction(const Rims *rims, uint32_t edge, uint32_t from, uint32_t point) {
    const FxLatticeMesh *mesh = rims->mesh;
    const FxVector start = fx_corner_position(mesh, edge, from);
    const FxVector span = fx_vector_add(fx_corner_position(mesh, edge, !from), start, -1);
    const double reached =
        fx_vector_dot(fx_vector_add(fx_lattice_position(mesh, point), start, -1), span);
    double least = fx_vector_dot(span, span);
    const double widest = rims->tolerance * rims->tolerance * least;
    uint32_t found = FX_NONE;
    for (uint32_t i = 0, past = rims->first_link[point]; past && i < MOST_RIMS;
         i++, past = rims->next_link[past - 1]) {
        const uint32_t other = fx_corner_point(mesh, (past - 1) / 2, past & 1);
        const FxVector offset = fx_vector_add(fx_lattice_position(mesh, other), start, -1);
        const FxVector aside = fx_vector_cross(offset, span);
        const double along = fx_vector_dot(offset, span);
        if (along > reached && along < least && fx_vector_dot(aside, aside) <= widest &&
            other != fx_corner_point(mesh, edge, 2)) {
            least = along;
            found = other;
        }
    }
    return found;
}

/* Appends the corners of a fan that takes the place of an edge's face, if it has junctions. */
static bool split_edge(const Rims *rims, uint32_t edge, uint32_t from, FxWords *corners) {
    uint32_t point = fx_corner_point(rims->mesh, edge, from);
    uint32_t next = next_junction(rims, edge, from, point);
    if (rims->next_edge[edge] != edge || next == FX_NONE)
        return false;
    for (bool is_last = false; !is_last;
         point = next, next = next_junction(rims, edge, from, point)) {
        is_last = next == FX_NONE;
        next = is_last ? fx_corner_point(rims->mesh, edge, !from) : next;
        FX_PUSH(rims->arena, *corners, from ? next : point);
        FX_PUSH(rims->arena, *corners, from ? point : next);
        FX_PUSH(rims->arena, *corners, fx_corner_point(rims->mesh, edge, 2));
    }
    return true;
}

static bool split_faces(FxLatticeMesh *mesh, double tolerance) {
    FxArena scratch = {.exhausted = mesh->arena->exhausted};
    const Rims rims = find_rims(&scratch, mesh, tolerance);
    FxWords corners = {0};
    for (uint32_t face = 0; face < mesh->faces.count; face++) {
        bool is_split = false;
        for (uint32_t link = 6 * face; link < 6 * face + 6 && !is_split; link++)
            is_split = split_edge(&rims, link / 2, link & 1, &corners);
        for (uint32_t k = 0; k < 3 && !is_split; k++)
            FX_PUSH(&scratch, corners, mesh->faces.items[face].corners[k]);
    }
    const bool has_grown = corners.count > 3 * mesh->faces.count;
    if (has_grown) {
        fx_map_retire(&mesh->face_by_hash);
        mesh->face_by_hash = (FxMap){0};
        mesh->faces.count = 0;
        for (uint32_t i = 0; i < corners.count; i += 3)
            fx_lattice_add_face(mesh, corners.items + i);
    }
    fx_arena_free(&scratch);
    return has_grown;
}

void fx_close_seams(FxLatticeMesh *mesh, double tolerance) {
    for (uint32_t round = 0; round < MOST_ROUNDS; round++)
        if (!split_faces(mesh, tolerance))
            return;
}
