#include "compiler/assets/model/candidates.h"

enum {
    MOST_NEIGHBOURS = 8 /* of an edge or a corner, that are looked at */
};

/* In lattice units: it covers the rounding of a kernel that finds a position's cube. */
static const double margin = 0.5;

FxCandidates fx_candidates_new(FxArena *arena, const FxLatticeMesh *mesh) {
    FxCandidates candidates = {.arena = arena, .next_edge = fx_edge_rings(arena, mesh)};
    candidates.next_corner = fx_corner_rings(arena, mesh);
    candidates.bvh = fx_bvh_build(arena, mesh);
    return candidates;
}

/* A cube's ends on each axis, and the squares of their distances from a point on the surface. */
typedef struct {
    double ends[3][2], squares[3][2];
} Reach;

/* What is nearer than that point to somewhere in the cube is nearer to one of its corners too. */
static bool is_in_reach(const FxBox *box, const void *context) {
    const Reach *reach = context;
    double excess = 0;
    for (uint32_t axis = 0; axis < 3; axis++) {
        double over[2];
        for (uint32_t end = 0; end < 2; end++) {
            const double at = reach->ends[axis][end];
            const double above = at > box->low[axis] ? at : box->low[axis];
            const double gap = at - (above < box->high[axis] ? above : box->high[axis]);
            over[end] = gap * gap - reach->squares[axis][end];
        }
        excess += over[0] < over[1] ? over[0] : over[1];
    }
    return excess <= 1;
}

static bool are_mostly_wider(const FxCandidates *candidates, uint32_t first, double width) {
    uint32_t wider = 0;
    for (uint32_t i = first; i < candidates->stack.count; i++)
        wider += candidates->bvh.faces[candidates->stack.items[i]].length > width;
    return 2 * wider > candidates->stack.count - first;
}

FxCandidateList fx_gather_candidates(FxCandidates *candidates, FxCube cube, uint32_t near,
                                     uint32_t most, bool is_needed) {
    const FxVector offset = fx_offset_from_face(&candidates->bvh.faces[near], cube.center);
    const double center[3] = {cube.center.x, cube.center.y, cube.center.z};
    const double away[3] = {offset.x, offset.y, offset.z};
    Reach reach;
    for (uint32_t i = 0; i < 6; i++) {
        const double step = i & 1 ? cube.half + margin : -cube.half - margin;
        reach.ends[i / 2][i & 1] = center[i / 2] + step;
        reach.squares[i / 2][i & 1] = (away[i / 2] + step) * (away[i / 2] + step);
    }
    const uint32_t first = candidates->stack.count;
    const FxBvh *bvh = &candidates->bvh;
    if (!fx_bvh_gather(bvh, is_in_reach, &reach, most, candidates->arena, &candidates->stack)) {
        const bool goes_on = is_needed && are_mostly_wider(candidates, first, 4 * cube.half);
        candidates->stack.count = first;
        if (goes_on)
            fx_bvh_gather(bvh, is_in_reach, &reach, UINT32_MAX, candidates->arena,
                          &candidates->stack);
    }
    return (FxCandidateList){first, candidates->stack.count - first};
}

/* Whether any of a cube is on the side of a plane that `way` points to. */
static bool reaches(FxCube cube, FxVector origin, FxVector way) {
    return fx_vector_dot(fx_vector_add(cube.center, origin, -1), way) +
               (cube.half + margin) * (fabs(way.x) + fabs(way.y) + fabs(way.z)) >=
           0;
}

static FxVector reversed(FxVector way) {
    return (FxVector){-way.x, -way.y, -way.z};
}

static FxVector in_plane(const FxFramedFace *face, double u, double v) {
    return fx_vector_add(fx_vector_add((FxVector){0}, face->u, u), face->v, v);
}

/* Whether a cube meets the prism that stands on a face. */
static bool is_over_face(const FxFramedFace *face, FxCube cube) {
    const FxVector end = fx_vector_add(face->origin, face->u, face->length);
    const FxVector apex = fx_vector_add(face->origin, face->v, face->apex_v);
    return reaches(cube, face->origin, face->v) &&
           reaches(cube, face->origin, in_plane(face, face->apex_v, -face->apex_u)) &&
           reaches(cube, end, in_plane(face, -face->apex_v, face->apex_u - face->length)) &&
           reaches(cube, face->origin, face->u) && reaches(cube, end, reversed(face->u)) &&
           reaches(cube, apex, reversed(face->v));
}

bool fx_face_meets_cube(const FxFramedFace *face, FxCube cube) {
    const double center[3] = {cube.center.x, cube.center.y, cube.center.z};
    for (uint32_t axis = 0; axis < 3; axis++)
        if (face->box.low[axis] > center[axis] + cube.half + margin ||
            face->box.high[axis] < center[axis] - cube.half - margin)
            return false;
    const FxVector normal = fx_vector_cross(face->u, face->v);
    return reaches(cube, face->origin, normal) && reaches(cube, face->origin, reversed(normal)) &&
           is_over_face(face, cube);
}

/* Whether it meets the wedge in which an edge is nearer than the faces about it. */
static bool is_by_edge(const FxCandidates *candidates, uint32_t first, FxCube cube) {
    const FxLatticeMesh *mesh = candidates->bvh.mesh;
    const FxVector from = fx_corner_position(mesh, first, 0);
    const FxVector to = fx_corner_position(mesh, first, 1);
    const FxVector span = fx_vector_add(to, from, -1);
    if (!reaches(cube, from, span) || !reaches(cube, to, reversed(span)))
        return false;
    for (uint32_t i = 0, edge = first; i < MOST_NEIGHBOURS && (!i || edge != first);
         i++, edge = candidates->next_edge[edge]) {
        const FxVector wing = fx_vector_add(fx_corner_position(mesh, edge, 2), from, -1);
        if (!reaches(cube, from, fx_vector_cross(span, fx_vector_cross(span, wing))))
            return false;
    }
    return true;
}

/* Whether it meets the cone in which a corner is nearer than the edges about it. */
static bool is_by_corner(const FxCandidates *candidates, uint32_t first, FxCube cube) {
    const FxLatticeMesh *mesh = candidates->bvh.mesh;
    const FxVector tip = fx_corner_position(mesh, first, 0);
    for (uint32_t i = 0, corner = first; i < MOST_NEIGHBOURS && (!i || corner != first);
         i++, corner = candidates->next_corner[corner])
        for (uint32_t ahead = 1; ahead < 3; ahead++)
            if (!reaches(cube, tip,
                         fx_vector_add(tip, fx_corner_position(mesh, corner, ahead), -1)))
                return false;
    return true;
}

/* Of the faces that share an edge or a corner, the lowest stands for it. */
static bool has_nearest_feature(const FxCandidates *candidates, const FxFramedFace *face,
                                FxCube cube) {
    if (is_over_face(face, cube))
        return true;
    for (uint32_t i = 3 * face->face; i < 3 * face->face + 3; i++)
        if ((candidates->next_edge[i] >= i && is_by_edge(candidates, i, cube)) ||
            (candidates->next_corner[i] >= i && is_by_corner(candidates, i, cube)))
            return true;
    return false;
}

/* The distances to the face that is nearest to a cube's centre. */
typedef struct {
    const FxFramedFace *face;
    double at_center, at_corners[8];
    bool has_corners;
} Ceiling;

static double distance_to(const FxFramedFace *face, FxVector position) {
    const FxVector offset = fx_offset_from_face(face, position);
    return sqrt(fx_vector_dot(offset, offset));
}

/* The distance to a face is convex. So it is above its tangent at the centre, and the ceiling is
 * below what its own corners span. */
static bool may_be_under(const FxFramedFace *face, FxCube cube, Ceiling *ceiling) {
    const FxVector offset = fx_offset_from_face(face, cube.center);
    const double distance = sqrt(fx_vector_dot(offset, offset));
    if (distance < ceiling->at_center + cube.half / 2)
        return true;
    for (uint32_t k = 0; k < 8 && !ceiling->has_corners; k++)
        ceiling->at_corners[k] = distance_to(ceiling->face, fx_cube_corner(cube, k)) + 4 * margin;
    ceiling->has_corners = true;
    const FxVector slope = fx_vector_add((FxVector){0}, offset, cube.half / distance);
    for (uint32_t k = 0; k < 8; k++)
        if (distance + fx_vector_dot(slope, fx_cube_corner((FxCube){.half = 1}, k)) <=
            ceiling->at_corners[k])
            return true;
    return false;
}

FxCandidateList fx_sift_candidates(FxCandidates *candidates, FxCube cube, uint32_t near,
                                   FxCandidateList from) {
    Ceiling ceiling = {.face = &candidates->bvh.faces[near]};
    ceiling.at_center = distance_to(ceiling.face, cube.center);
    const uint32_t first = candidates->stack.count;
    for (uint32_t i = from.first; i < from.first + from.count; i++) {
        const uint32_t place = candidates->stack.items[i];
        const FxFramedFace *face = &candidates->bvh.faces[place];
        if (face->roles & FX_FACE_IS_EXPOSED
                ? may_be_under(face, cube, &ceiling) && has_nearest_feature(candidates, face, cube)
                : fx_face_meets_cube(face, cube))
            FX_PUSH(candidates->arena, candidates->stack, place);
    }
    return (FxCandidateList){first, candidates->stack.count - first};
}
