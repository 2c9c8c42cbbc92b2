/* Reads a still picture of any form into a texture. */
#ifndef FX_COMPILER_ASSETS_IMAGE_H
#define FX_COMPILER_ASSETS_IMAGE_H

#include "base/text.h"
#include "compiler/assets/texture.h"

FxStatus fx_image_import(FxArena *arena, const char *path, FxBytes content, FxTexture *image,
                         FxError *error);

#endif
