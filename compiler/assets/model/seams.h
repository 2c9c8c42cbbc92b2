/* Closing the cracks of a mesh whose faces meet along a line, but not at the same corners. */
#ifndef FX_COMPILER_ASSETS_MODEL_SEAMS_H
#define FX_COMPILER_ASSETS_MODEL_SEAMS_H

#include "compiler/assets/model/lattice_mesh.h"

/* Splits each open edge at the corners of other open edges that run along it, within `tolerance`.
 * These are T-junctions. All faces must have just the role FX_FACE_IS_EXPOSED. */
void fx_close_seams(FxLatticeMesh *mesh, double tolerance);

#endif
