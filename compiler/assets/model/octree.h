/* An octree for the signed distance to a mesh, in lattice units. stdlib/geometry/mesh_distance.fx
 * reads it.
 *
 * `cells` starts with a grid of roots, 16 an axis and 2^21 wide, about the origin. A cell is a
 * word: 4 * an index into `cells`, + its FxCellKind.
 *
 *     branch    its 8 children, with X changing fastest
 *     listed    a head: a count << 14, + a winding number of 5 bits << 9, + the anchor at which
 * that holds, as 3 bits an axis from X up, each the middle of an eighth of the cell. Then that many
 * of 4 * a triangle + its FxFaceRoles here sampled   the distances at its 8 corners, two to a word
 * from the low half, each rounded down to a 4,096th of its side
 *
 * A triangle is three corners, of which the first two are its longest edge. A corner is two words:
 * x, y and z, each + 2^20 in 21 bits, from the lowest bit of the first. */
#ifndef FX_COMPILER_ASSETS_MODEL_OCTREE_H
#define FX_COMPILER_ASSETS_MODEL_OCTREE_H

#include "base/error.h"
#include "compiler/assets/model/lattice_mesh.h"

typedef enum {
    FX_CELL_BRANCH,
    FX_CELL_LISTED,
    FX_CELL_SAMPLED_OUTSIDE,
    FX_CELL_SAMPLED_INSIDE,
} FxCellKind;

typedef struct {
    FxWords cells, triangles;
} FxOctree;

/* The mesh must have an exposed face. */
FxStatus fx_octree_build(FxArena *arena, const FxLatticeMesh *mesh, FxOctree *octree,
                         FxError *error);

#endif
