/* A bounding volume hierarchy over the faces of a mesh. */
#ifndef FX_COMPILER_ASSETS_MODEL_BVH_H
#define FX_COMPILER_ASSETS_MODEL_BVH_H

#include "compiler/assets/model/lattice_mesh.h"

typedef struct {
    float low[3], high[3];
} FxBox;

/* A face in axes of its own. Its longest edge runs from `origin`, along `u`. */
typedef struct {
    FxVector origin, u, v;
    double length, apex_u, apex_v;
    FxBox box;
    uint32_t face, roles;
} FxFramedFace;

typedef struct {
    FxBox box;
    uint32_t first; /* of its faces; or if it has none, of its two children */
    uint32_t count;
} FxBvhNode;

typedef struct {
    const FxLatticeMesh *mesh;
    FxFramedFace *faces; /* in the order of the leaves */
    uint32_t face_count;
    FX_LIST(FxBvhNode) nodes;
} FxBvh;

/* Of the faces that have any role. There must be one. */
FxBvh fx_bvh_build(FxArena *arena, const FxLatticeMesh *mesh);

/* From the nearest point of a face to a position. The apex is over the longest edge, so the
 * position's side of it tells which edge may be nearest. */
static inline FxVector fx_offset_from_face(const FxFramedFace *face, FxVector position) {
    const FxVector offset = fx_vector_add(position, face->origin, -1);
    double u = fx_vector_dot(offset, face->u);
    double v = fx_vector_dot(offset, face->v);
    const double foot = u < face->apex_u ? 0 : face->length;
    const double run = face->apex_u - foot;
    if (v <= 0) {
        u = u < 0 ? 0 : u > face->length ? face->length : u;
        v = 0;
    } else if (v * fabs(run) > face->apex_v * (run > 0 ? u - foot : foot - u)) {
        const double along =
            ((u - foot) * run + v * face->apex_v) / (run * run + face->apex_v * face->apex_v);
        const double part = along < 0 ? 0 : along > 1 ? 1 : along;
        u = foot + run * part;
        v = face->apex_v * part;
    }
    return fx_vector_add(fx_vector_add(offset, face->u, -u), face->v, -v);
}

/* The exposed face that is nearest to a position, or one that is at most 1 + `tolerance` times as
 * far. `guess` is any exposed face: the nearer, the quicker. */
uint32_t fx_bvh_nearest(const FxBvh *bvh, FxVector position, uint32_t guess, double tolerance);

/* How many closed skins hold a position. */
int32_t fx_bvh_winding(const FxBvh *bvh, FxVector position);

typedef bool FxBoxTest(const FxBox *box, const void *context);

/* Appends the faces whose boxes pass a test, which any box about such a one must pass too. False if
 * it stopped because there are over `most`. */
bool fx_bvh_gather(const FxBvh *bvh, FxBoxTest *test, const void *context, uint32_t most,
                   FxArena *arena, FxWords *found);

#endif
