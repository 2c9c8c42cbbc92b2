/* A mesh made ready for finding the signed distance to it. */
#ifndef FX_COMPILER_ASSETS_MODEL_DISTANCE_INDEX_H
#define FX_COMPILER_ASSETS_MODEL_DISTANCE_INDEX_H

#include "compiler/assets/model/octree.h"

enum {
    FX_MAX_INDEXED_TRIANGLES = 5000000
};

/* Where the lattice lies in the mesh's own space. */
typedef struct {
    FxVector center, extent; /* of the mesh's bounding box */
    double unit;             /* of the lattice */
    double radius;           /* about the centre, that holds it all */
} FxLatticePlace;

typedef struct {
    FxLatticePlace place;
    FxOctree octree;
} FxDistanceIndex;

/* `corners` has x, y and z of three corners for each of `count` triangles. The index comes from
 * the cache if it has been made before. */
FxStatus fx_distance_index_make(FxArena *arena, const float *corners, size_t count,
                                FxDistanceIndex *index, FxError *error);

#endif
