/* Which faces of a mesh enclose something, and which way is out, whatever their winding.
 *
 * About each edge, the sides of faces that look at each other bound one region of space. A rim
 * joins a face's own two sides. A region of positive volume is the inside of a closed skin. */
#ifndef FX_COMPILER_ASSETS_MODEL_SKINS_H
#define FX_COMPILER_ASSETS_MODEL_SKINS_H

#include "compiler/assets/model/lattice_mesh.h"

/* Gives those faces the role FX_FACE_ENCLOSES, and winds them counter-clockwise from outside.
 * Winding decides one thing: a skin that faces in, and lies within others, is a hollow in them. */
void fx_find_skins(FxLatticeMesh *mesh);

#endif
