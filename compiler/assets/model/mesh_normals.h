/* The normals of faces, and of the vertices that a file gives none. */
#ifndef FX_COMPILER_ASSETS_MODEL_MESH_NORMALS_H
#define FX_COMPILER_ASSETS_MODEL_MESH_NORMALS_H

#include "compiler/assets/model/mesh.h"
#include "compiler/assets/model/vector.h"

/* How the faces about a vertex count toward its normal. Angles do not depend on how a surface is
 * cut into triangles. Areas keep a wide face flat beside what is left of a bevel. */
typedef enum {
    FX_WEIGH_BY_ANGLE,
    FX_WEIGH_BY_AREA
} FxFaceWeight;

/* Twice as long as the triangle's area. */
FxVector fx_face_normal(const FxTriangles *mesh, size_t triangle);

/* The same triangles, with a unit normal at every vertex, and with equal vertices made one. */
FxTriangles fx_mesh_with_normals(FxArena *arena, const FxTriangles *mesh, FxFaceWeight weight);

#endif
