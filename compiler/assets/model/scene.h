/* The scene that Assimp has read, flattened to triangles. */
#ifndef FX_COMPILER_ASSETS_MODEL_SCENE_H
#define FX_COMPILER_ASSETS_MODEL_SCENE_H

#include "compiler/assets/model/source.h"

#include <assimp/scene.h>

/* Every mesh where its nodes, and in a glTF its skin and morph weights, put it at rest. `tints` has
 * the colour of each material. The triangles are in the source's scratch arena. */
FxStatus fx_model_flatten(const FxModelSource *source, const struct aiScene *scene,
                          const struct aiColor4D *tints, FxTriangles *triangles);

#endif
