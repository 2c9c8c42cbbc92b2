/* Reads a still picture of any form into a texture. form.c tells the forms apart, and each
 * reader gives its rows to rows.h. */
#ifndef FX_COMPILER_ASSETS_IMAGE_IMAGE_H
#define FX_COMPILER_ASSETS_IMAGE_IMAGE_H

#include "base/text.h"
#include "compiler/assets/image/texture.h"

typedef struct {
    FxArena *arena;
    const char *path;
    FxBytes content;
    uint32_t drawing_side; /* the pixels to give the longer side of an SVG, or 0 for a default */
    FxError *error;
    const char *layer; /* of an EXR, or null for its picture */
    bool is_patched;   /* `content` has been given an ending that the file lacks */
} FxImageFile;

typedef struct {
    FxTexture texture;
    FxSize size; /* that the file states, upright */
    bool is_drawing;
    FX_LIST(const char *) companions; /* the paths of other files that it reads */
    const char *warning;              /* or null */
} FxStill;

/* A message follows the words "cannot import FILE:". */
FxStatus fx_image_import(const FxImageFile *file, FxStill *still);

#endif
