/* Loose triangles made into a mesh that is ready to draw. */
#ifndef FX_COMPILER_ASSETS_MESH_H
#define FX_COMPILER_ASSETS_MESH_H

#include "base/text.h"

enum {
    FX_MAX_MESH_TRIANGLES = 20000
};

typedef struct {
    float position[3];
    float normal[3]; /* zero where it is still to be made */
    float color[3];
} FxVertex;

/* Three vertices a triangle, counter-clockwise from outside. */
typedef struct {
    FxVertex *items;
    size_t count;
} FxCorners;

typedef struct {
    FxVertex *vertices;
    uint32_t *indices;
    size_t vertex_count, index_count;
    FxWords levels; /* the triangles in each level of detail; they lie end to end from the finest */
} FxMesh;

/* Centres the triangles, scales their longest side to 1, drops those without area, simplifies them
 * to the limit, gives every vertex a unit normal, and adds coarser levels. `corners` is used up. */
FxStatus fx_mesh_make(FxArena *arena, FxCorners corners, FxMesh *mesh, FxError *error);

#endif
