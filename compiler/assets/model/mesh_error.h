/* How different a level of detail looks from the full model.
 *
 * A simplifier knows how far it has moved a surface, but not that a crown of leaves has thinned or
 * a pattern of colours has blurred. So every level is drawn from several sides, and its coverage,
 * colours and normals are compared with the full model's in squares of every size. A difference of
 * d in the mean of a square of side s is an error of d * s: an outline would have to move that far
 * to change as much light. */
#ifndef FX_COMPILER_ASSETS_MODEL_MESH_ERROR_H
#define FX_COMPILER_ASSETS_MODEL_MESH_ERROR_H

#include "compiler/assets/model/mesh.h"

/* Raises each of `errors` but the first to at least the error of its level against `levels[0]`. The
 * levels lie about the origin. Nothing is left in the arena. */
void fx_mesh_raise_errors(const FxArena *arena, const FxTriangles *levels, size_t count,
                          float *errors);

#endif
