/* Model files, read by Assimp, which is loaded by the first one. */
#ifndef FX_COMPILER_ASSETS_MODEL_MODEL_H
#define FX_COMPILER_ASSETS_MODEL_MODEL_H

#include "compiler/assets/model/mesh.h"

typedef struct {
    FxMesh mesh;
    FX_LIST(const char *) companions; /* the other files that were read: materials and buffers */
    FX_LIST(const char *) textures;   /* counted from the model's folder */
    FX_LIST(const char *) missing;    /* what it names and can do without: `the texture "a.png"` */
} FxModel;

/* The whole scene in the file, in its rest pose, as one mesh. Colours are the material's times the
 * vertex's; textures are not read. */
FxStatus fx_model_import(FxArena *arena, const char *path, FxBytes content, FxModel *model,
                         FxError *error);

#endif
