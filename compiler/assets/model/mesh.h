/* Triangles made into a mesh that is ready to draw. */
#ifndef FX_COMPILER_ASSETS_MODEL_MESH_H
#define FX_COMPILER_ASSETS_MODEL_MESH_H

#include "base/text.h"

typedef struct {
    float position[3];
    float normal[3]; /* zero where it is still to be made */
    float color[3];
} FxVertex;

/* Three indices a triangle, counter-clockwise from outside. */
typedef struct {
    FxVertex *vertices;
    uint32_t *indices;
    size_t vertex_count, index_count;
} FxTriangles;

typedef struct {
    uint32_t triangles;
    float error; /* how far it strays from the finest: see mesh_error.h */
    float span;  /* of its longest edge along Z, over which it cannot bend */
} FxMeshLevel;

typedef struct {
    FxTriangles all; /* the levels of detail, end to end from the finest */
    FX_LIST(FxMeshLevel) levels;
} FxMesh;

/* Centres the triangles, scales their longest side to 1, drops those without area, gives every
 * vertex a unit normal, and adds coarser levels. `given` is used up. */
FxStatus fx_mesh_make(FxArena *arena, FxTriangles given, FxMesh *mesh, FxError *error);
/* The same, from the cache if it has been made before. */
FxStatus fx_mesh_make_once(FxArena *arena, FxTriangles given, FxMesh *mesh, FxError *error);

#endif
