#include "compiler/assets/model/bvh.h"

enum {
    LEAF_FACES = 4,
    DEEPEST = 128, /* each level halves a span of 22 bits on some axis, or else a count */
};

static const FxBox empty_box = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};

static void grow_box(FxBox *box, const float low[3], const float high[3]) {
    for (uint32_t axis = 0; axis < 3; axis++) {
        box->low[axis] = low[axis] < box->low[axis] ? low[axis] : box->low[axis];
        box->high[axis] = high[axis] > box->high[axis] ? high[axis] : box->high[axis];
    }
}

static FxBox box_of(const FxLatticeMesh *mesh, uint32_t face) {
    FxBox box = empty_box;
    for (uint32_t k = 0; k < 3; k++) {
        float corner[3];
        fx_vector_store(corner, fx_corner_position(mesh, 3 * face, k));
        grow_box(&box, corner, corner);
    }
    return box;
}

static FxFramedFace frame_face(const FxLatticeMesh *mesh, uint32_t face) {
    const uint32_t longest = fx_longest_edge(mesh, face);
    const FxVector origin = fx_corner_position(mesh, longest, 0);
    const FxVector base = fx_vector_add(fx_corner_position(mesh, longest, 1), origin, -1);
    const FxVector apex = fx_vector_add(fx_corner_position(mesh, longest, 2), origin, -1);
    const FxVector u = fx_vector_unit(base);
    FxVector normal = fx_vector_cross(base, apex);
    if (fx_vector_is_zero(normal))
        normal = fx_vector_cross(u, fabs(u.x) < 0.5 ? (FxVector){1, 0, 0} : (FxVector){0, 1, 0});
    const FxVector v = fx_vector_unit(fx_vector_cross(normal, u));
    return (FxFramedFace){origin,
                          u,
                          v,
                          fx_vector_dot(base, u),
                          fx_vector_dot(apex, u),
                          fmax(fx_vector_dot(apex, v), 0),
                          box_of(mesh, face),
                          face,
                          mesh->faces.items[face].roles};
}

typedef struct {
    float middle[3];
    uint32_t face;
} Item;

/* Parts some items at the middle of their longest side, and gives how many come first. */
static uint32_t partition(Item *items, uint32_t count) {
    FxBox box = empty_box;
    for (uint32_t i = 0; i < count; i++)
        grow_box(&box, items[i].middle, items[i].middle);
    uint32_t axis = 0;
    for (uint32_t k = 1; k < 3; k++)
        axis = box.high[k] - box.low[k] > box.high[axis] - box.low[axis] ? k : axis;
    const float middle = (box.low[axis] + box.high[axis]) / 2;
    uint32_t before = 0;
    for (uint32_t i = 0; i < count; i++)
        if (items[i].middle[axis] < middle) {
            const Item moved = items[i];
            items[i] = items[before];
            items[before++] = moved;
        }
    return before ? before : count / 2;
}

static FxBox build_node(FxArena *arena, FxBvh *bvh, uint32_t node, Item *items, uint32_t first,
                        uint32_t count) {
    FxBvhNode made = {empty_box, first, count};
    if (count <= LEAF_FACES) {
        for (uint32_t i = first; i < first + count; i++) {
            bvh->faces[i] = frame_face(bvh->mesh, items[i].face);
            grow_box(&made.box, bvh->faces[i].box.low, bvh->faces[i].box.high);
        }
    } else {
        const uint32_t before = partition(items + first, count);
        made = (FxBvhNode){.first = bvh->nodes.count};
        FX_PUSH(arena, bvh->nodes, made);
        FX_PUSH(arena, bvh->nodes, made);
        made.box = build_node(arena, bvh, made.first, items, first, before);
        const FxBox other =
            build_node(arena, bvh, made.first + 1, items, first + before, count - before);
        grow_box(&made.box, other.low, other.high);
    }
    bvh->nodes.items[node] = made;
    return made.box;
}

FxBvh fx_bvh_build(FxArena *arena, const FxLatticeMesh *mesh) {
    FxBvh bvh = {.mesh = mesh};
    Item *items = FX_NEW(arena, Item, mesh->faces.count);
    for (uint32_t face = 0; face < mesh->faces.count; face++) {
        if (!mesh->faces.items[face].roles)
            continue;
        const FxBox box = box_of(mesh, face);
        for (uint32_t axis = 0; axis < 3; axis++)
            items[bvh.face_count].middle[axis] = (box.low[axis] + box.high[axis]) / 2;
        items[bvh.face_count++].face = face;
    }
    bvh.faces = FX_NEW(arena, FxFramedFace, bvh.face_count);
    FX_PUSH(arena, bvh.nodes, (FxBvhNode){0});
    build_node(arena, &bvh, 0, items, 0, bvh.face_count);
    fx_arena_retire(items, mesh->faces.count * sizeof *items);
    return bvh;
}

static double squared_gap(const FxBox *box, FxVector position) {
    const double at[3] = {position.x, position.y, position.z};
    double sum = 0;
    for (uint32_t axis = 0; axis < 3; axis++) {
        const double above = at[axis] > box->low[axis] ? at[axis] : box->low[axis];
        const double gap = at[axis] - (above < box->high[axis] ? above : box->high[axis]);
        sum += gap * gap;
    }
    return sum;
}

static double squared_distance(const FxFramedFace *face, FxVector position) {
    const FxVector offset = fx_offset_from_face(face, position);
    return fx_vector_dot(offset, offset);
}

uint32_t fx_bvh_nearest(const FxBvh *bvh, FxVector position, uint32_t guess, double tolerance) {
    const double stretch = (1 + tolerance) * (1 + tolerance);
    double least = squared_distance(&bvh->faces[guess], position);
    struct {
        uint32_t node;
        double gap;
    } stack[DEEPEST];
    stack[0].node = 0;
    stack[0].gap = 0;
    for (uint32_t depth = 1; depth--;) {
        if (stack[depth].gap * stretch >= least)
            continue;
        const FxBvhNode *node = &bvh->nodes.items[stack[depth].node];
        for (uint32_t i = node->first; i < node->first + node->count; i++) {
            const double square = squared_distance(&bvh->faces[i], position);
            if (square < least && bvh->faces[i].roles & FX_FACE_IS_EXPOSED) {
                least = square;
                guess = i;
            }
        }
        if (node->count)
            continue;
        const double gaps[2] = {squared_gap(&bvh->nodes.items[node->first].box, position),
                                squared_gap(&bvh->nodes.items[node->first + 1].box, position)};
        for (uint32_t k = 0; k < 2; k++) {
            const uint32_t child = k ^ (gaps[0] < gaps[1]);
            stack[depth].node = node->first + child;
            stack[depth++].gap = gaps[child];
        }
    }
    return guess;
}

/* On which side of an edge a ray along X passes. The edge's reverse gives the opposite, always. */
static bool passes_left(FxVector from, FxVector to) {
    const double left = from.y * to.z;
    const double right = from.z * to.y;
    return left != right ? left > right : from.y != to.y ? from.y < to.y : from.z < to.z;
}

/* 1 if a ray along X leaves through a face, and -1 if it enters. */
static int32_t crossing(const FxLatticeMesh *mesh, const FxFramedFace *face, FxVector position) {
    FxVector corners[3];
    for (uint32_t k = 0; k < 3; k++)
        corners[k] = fx_vector_add(fx_corner_position(mesh, 3 * face->face, k), position, -1);
    const bool leaves = passes_left(corners[0], corners[1]);
    if (passes_left(corners[1], corners[2]) != leaves ||
        passes_left(corners[2], corners[0]) != leaves)
        return 0;
    const FxVector normal = fx_vector_cross(face->u, face->v);
    if (normal.x * fx_vector_dot(normal, corners[0]) <= 0)
        return 0;
    return leaves ? 1 : -1;
}

int32_t fx_bvh_winding(const FxBvh *bvh, FxVector position) {
    int32_t winding = 0;
    uint32_t stack[DEEPEST];
    stack[0] = 0;
    for (uint32_t depth = 1; depth--;) {
        const FxBvhNode *node = &bvh->nodes.items[stack[depth]];
        const FxBox *box = &node->box;
        if (position.x > box->high[0] || position.y < box->low[1] || position.y > box->high[1] ||
            position.z < box->low[2] || position.z > box->high[2])
            continue;
        for (uint32_t i = node->first; i < node->first + node->count; i++)
            if (bvh->faces[i].roles & FX_FACE_ENCLOSES)
                winding += crossing(bvh->mesh, &bvh->faces[i], position);
        for (uint32_t k = 0; k < 2 && !node->count; k++)
            stack[depth++] = node->first + k;
    }
    return winding;
}

bool fx_bvh_gather(const FxBvh *bvh, FxBoxTest *test, const void *context, uint32_t most,
                   FxArena *arena, FxWords *found) {
    uint32_t stack[DEEPEST];
    stack[0] = 0;
    for (uint32_t depth = 1; depth--;) {
        const FxBvhNode *node = &bvh->nodes.items[stack[depth]];
        if (!test(&node->box, context))
            continue;
        for (uint32_t i = node->first; i < node->first + node->count; i++) {
            if (!test(&bvh->faces[i].box, context))
                continue;
            if (!most--)
                return false;
            FX_PUSH(arena, *found, i);
        }
        for (uint32_t k = 0; k < 2 && !node->count; k++)
            stack[depth++] = node->first + k;
    }
    return true;
}
