#include "compiler/assets/model/overlaps.h"

#include "compiler/assets/model/bvh.h"

enum {
    MOST_CORNERS = 32,   /* of a piece, which is then cut no further */
    FREE_SPLITS = 50000, /* that a mesh may take, and then so many for each face */
    SPLITS_A_FACE = 2,
};

/* In lattice units: how near is touching, and how far off a face its sides are looked at. */
static const double touching = 1;
static const double clearance = 4;

/* In the axes of the face that is being cut. */
typedef struct {
    double u, v;
} Flat;

typedef struct {
    Flat ends[2];
} Cut;

/* Convex, and counter-clockwise. The cuts that may still cross it are a range of the cutter's. */
typedef struct {
    Flat corners[MOST_CORNERS];
    uint32_t count;
    uint32_t first_cut, end_cut;
} Piece;

typedef struct {
    FxArena *arena;
    FxBvh bvh;
    const FxFramedFace *face;
    uint32_t splits_left;
    FxWords near;
    FX_LIST(Cut) cuts;
    FX_LIST(Piece) waiting;
    FX_LIST(FxVector) kept; /* the corners of the exposed triangles of faces that are partly so */
} Cutter;

static Flat between(Flat a, Flat b, double part) {
    return (Flat){a.u + (b.u - a.u) * part, a.v + (b.v - a.v) * part};
}

/* How far to the left of a line a point is. */
static double left_of(Flat from, Flat to, Flat point) {
    const Flat run = {to.u - from.u, to.v - from.v};
    const double length = sqrt(run.u * run.u + run.v * run.v);
    return length > 0 ? (run.u * (point.v - from.v) - run.v * (point.u - from.u)) / length
                      : INFINITY;
}

/* Whether a cut passes through a piece, and not just along or up to its border. */
static bool crosses(Cut cut, const Piece *piece) {
    double first = 0;
    double last = 1;
    for (uint32_t k = 0; k < piece->count && first < last; k++) {
        const Flat from = piece->corners[k];
        const Flat to = piece->corners[(k + 1) % piece->count];
        const double start = left_of(from, to, cut.ends[0]) - touching;
        const double end = left_of(from, to, cut.ends[1]) - touching;
        if (start <= 0 && end <= 0)
            return false;
        if (start < 0)
            first = fmax(first, start / (start - end));
        else if (end < 0)
            last = fmin(last, start / (start - end));
    }
    return first < last;
}

/* Where another face meets the plane of this one. False if that is no line. */
static bool find_cut(const Cutter *cutter, const FxFramedFace *other, Cut *cut) {
    const FxFramedFace *face = cutter->face;
    const FxVector normal = fx_vector_cross(face->u, face->v);
    Flat corners[3];
    double heights[3];
    for (uint32_t k = 0; k < 3; k++) {
        const FxVector at = fx_vector_add(fx_corner_position(cutter->bvh.mesh, 3 * other->face, k),
                                          face->origin, -1);
        corners[k] = (Flat){fx_vector_dot(at, face->u), fx_vector_dot(at, face->v)};
        heights[k] = fabs(fx_vector_dot(at, normal)) < clearance ? 0 : fx_vector_dot(at, normal);
    }
    Flat ends[3];
    uint32_t count = 0;
    for (uint32_t k = 0; k < 3; k++) {
        const uint32_t next = (k + 1) % 3;
        if (heights[k] == 0)
            ends[count++] = corners[k];
        else if (heights[k] * heights[next] < 0)
            ends[count++] =
                between(corners[k], corners[next], heights[k] / (heights[k] - heights[next]));
    }
    if (count == 2)
        *cut = (Cut){{ends[0], ends[1]}};
    return count == 2 && (ends[0].u != ends[1].u || ends[0].v != ends[1].v);
}

static bool is_by_face(const FxBox *box, const void *context) {
    const FxFramedFace *face = context;
    for (uint32_t axis = 0; axis < 3; axis++)
        if (box->low[axis] > face->box.high[axis] + clearance ||
            box->high[axis] < face->box.low[axis] - clearance)
            return false;
    return true;
}

static Piece whole_face(Cutter *cutter) {
    const FxFramedFace *face = cutter->face;
    Piece whole = {{{0, 0}, {face->length, 0}, {face->apex_u, face->apex_v}}, .count = 3};
    cutter->near.count = cutter->cuts.count = 0;
    fx_bvh_gather(&cutter->bvh, is_by_face, face, UINT32_MAX, cutter->arena, &cutter->near);
    for (uint32_t i = 0; i < cutter->near.count; i++) {
        const FxFramedFace *other = &cutter->bvh.faces[cutter->near.items[i]];
        Cut cut;
        if (other->roles & FX_FACE_ENCLOSES && find_cut(cutter, other, &cut) &&
            crosses(cut, &whole))
            FX_PUSH(cutter->arena, cutter->cuts, cut);
    }
    whole.end_cut = cutter->cuts.count;
    return whole;
}

/* What is to the left of one of a piece's cuts, or to the right, with the other cuts across it. */
static void add_half(Cutter *cutter, const Piece *piece, uint32_t chosen, bool is_left) {
    const Cut cut = cutter->cuts.items[chosen];
    Piece half = {.first_cut = cutter->cuts.count};
    for (uint32_t k = 0; k < piece->count && half.count + 2 <= MOST_CORNERS; k++) {
        const Flat from = piece->corners[k];
        const Flat to = piece->corners[(k + 1) % piece->count];
        const double start = left_of(cut.ends[!is_left], cut.ends[is_left], from);
        const double end = left_of(cut.ends[!is_left], cut.ends[is_left], to);
        if (start >= 0)
            half.corners[half.count++] = from;
        if (fmin(start, end) < 0 && fmax(start, end) > 0)
            half.corners[half.count++] = between(from, to, start / (start - end));
    }
    for (uint32_t i = piece->first_cut; i < piece->end_cut; i++) {
        const Cut other = cutter->cuts.items[i];
        if (i != chosen && crosses(other, &half))
            FX_PUSH(cutter->arena, cutter->cuts, other);
    }
    half.end_cut = cutter->cuts.count;
    if (half.count >= 3)
        FX_PUSH(cutter->arena, cutter->waiting, half);
}

static FxVector in_space(const FxFramedFace *face, Flat point) {
    return fx_vector_add(fx_vector_add(face->origin, face->u, point.u), face->v, point.v);
}

static bool is_exposed(const Cutter *cutter, const Piece *piece) {
    Flat middle = piece->corners[0];
    for (uint32_t k = 1; k < piece->count; k++)
        middle = between(middle, piece->corners[k], 1.0 / (k + 1));
    const FxVector at = in_space(cutter->face, middle);
    const FxVector normal = fx_vector_cross(cutter->face->u, cutter->face->v);
    return !fx_bvh_winding(&cutter->bvh, fx_vector_add(at, normal, clearance)) ||
           !fx_bvh_winding(&cutter->bvh, fx_vector_add(at, normal, -clearance));
}

static void keep(Cutter *cutter, const Piece *piece) {
    for (uint32_t k = 2; k < piece->count; k++) {
        const uint32_t fan[] = {0, k - 1, k};
        for (uint32_t i = 0; i < 3; i++)
            FX_PUSH(cutter->arena, cutter->kept, in_space(cutter->face, piece->corners[fan[i]]));
    }
}

/* Whether any of the face is buried. If so, the rest of it is kept. A piece that cannot be cut
 * further counts as exposed, which can only understate a distance. */
static bool cut_face(Cutter *cutter) {
    const uint32_t kept = cutter->kept.count;
    const Piece whole = whole_face(cutter);
    FX_PUSH(cutter->arena, cutter->waiting, whole);
    bool is_any_buried = false;
    for (uint32_t pieces = 0; cutter->waiting.count; pieces++) {
        const Piece piece = cutter->waiting.items[--cutter->waiting.count];
        const uint32_t cuts = piece.end_cut - piece.first_cut;
        cutter->cuts.count = piece.end_cut;
        if (cuts && piece.count + 3 <= MOST_CORNERS && cutter->splits_left) {
            cutter->splits_left--;
            const uint32_t chosen = piece.first_cut + (uint32_t)(fx_mix(1, pieces) % cuts);
            add_half(cutter, &piece, chosen, true);
            add_half(cutter, &piece, chosen, false);
        } else if (cuts || is_exposed(cutter, &piece)) {
            keep(cutter, &piece);
        } else {
            is_any_buried = true;
        }
    }
    cutter->kept.count = is_any_buried ? cutter->kept.count : kept;
    return is_any_buried;
}

void fx_bury_overlaps(FxLatticeMesh *mesh) {
    bool is_any_closed = false;
    for (uint32_t face = 0; face < mesh->faces.count; face++)
        is_any_closed |= mesh->faces.items[face].roles & FX_FACE_ENCLOSES;
    if (!is_any_closed)
        return;
    FxArena scratch = {.exhausted = mesh->arena->exhausted};
    Cutter cutter = {.arena = &scratch, .bvh = fx_bvh_build(&scratch, mesh)};
    cutter.splits_left = FREE_SPLITS + SPLITS_A_FACE * mesh->faces.count;
    for (uint32_t i = 0; i < cutter.bvh.face_count; i++) {
        cutter.face = &cutter.bvh.faces[i];
        if (cut_face(&cutter))
            mesh->faces.items[cutter.face->face].roles &= ~(uint32_t)FX_FACE_IS_EXPOSED;
    }
    for (uint32_t i = 0; i < cutter.kept.count; i += 3) {
        uint32_t points[3];
        for (uint32_t k = 0; k < 3; k++)
            points[k] = fx_lattice_point(mesh, cutter.kept.items[i + k], 1);
        fx_lattice_add_face(mesh, points);
    }
    fx_arena_free(&scratch);
}
