/* Where the closed parts of a mesh overlap, what is buried is no part of its surface. */
#ifndef FX_COMPILER_ASSETS_MODEL_OVERLAPS_H
#define FX_COMPILER_ASSETS_MODEL_OVERLAPS_H

#include "compiler/assets/model/lattice_mesh.h"

/* A face with a closed part on both its sides ceases to be exposed. One that is only partly so is
 * cut where the skins pass through it, and its exposed pieces are added as faces. */
void fx_bury_overlaps(FxLatticeMesh *mesh);

#endif
