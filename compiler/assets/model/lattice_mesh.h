/* Triangles whose corners are whole numbers, so that equal corners are one, and how they join. */
#ifndef FX_COMPILER_ASSETS_MODEL_LATTICE_MESH_H
#define FX_COMPILER_ASSETS_MODEL_LATTICE_MESH_H

#include "compiler/assets/model/vector.h"
#include "compiler/ir/map.h"

enum {
    FX_LATTICE_SPAN = 2000000 /* of a mesh's longest side, which is centred on 0 */
};

typedef struct {
    int32_t at[3];
} FxLatticePoint;

typedef enum {
    FX_FACE_IS_EXPOSED = 1, /* it is part of the surface, to which distances are measured */
    FX_FACE_ENCLOSES = 2,   /* it is part of a closed skin, and faces out of what that holds */
} FxFaceRole;

typedef struct {
    uint32_t corners[3]; /* among the points */
    uint32_t roles;
} FxFace;

/* A corner is named by 3 * its face + its place there, and an edge by the corner that it leaves. */
typedef struct {
    FxArena *arena;
    FX_LIST(FxLatticePoint) points;
    FX_LIST(FxFace) faces;
    FxMap point_by_block, face_by_hash;
    FxWords next_in_block;
} FxLatticeMesh;

/* The point that is nearest, if one is within `tolerance` on each axis, or else a new one. */
uint32_t fx_lattice_point(FxLatticeMesh *mesh, FxVector position, int32_t tolerance);
/* Adds an exposed face, unless two of its corners are one, or a face has those three already. */
void fx_lattice_add_face(FxLatticeMesh *mesh, const uint32_t corners[3]);

static inline FxVector fx_lattice_position(const FxLatticeMesh *mesh, uint32_t point) {
    const int32_t *at = mesh->points.items[point].at;
    return (FxVector){at[0], at[1], at[2]};
}

/* The point that is `ahead` places on from a corner, in its face. */
static inline uint32_t fx_corner_point(const FxLatticeMesh *mesh, uint32_t corner, uint32_t ahead) {
    return mesh->faces.items[corner / 3].corners[(corner + ahead) % 3];
}

static inline FxVector fx_corner_position(const FxLatticeMesh *mesh, uint32_t corner,
                                          uint32_t ahead) {
    return fx_lattice_position(mesh, fx_corner_point(mesh, corner, ahead));
}

uint32_t fx_longest_edge(const FxLatticeMesh *mesh, uint32_t face);

/* Rings, among the exposed faces. Each gives for an edge the next between the same two points, or
 * for a corner the next at the same point. They run from higher numbers to lower, so only the
 * lowest of a ring is not above its next. */
uint32_t *fx_edge_rings(FxArena *arena, const FxLatticeMesh *mesh);
uint32_t *fx_corner_rings(FxArena *arena, const FxLatticeMesh *mesh);

#endif
