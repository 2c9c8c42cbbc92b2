/* Pictures as the library reads them: upright, of a bounded size, and in linear light. */
#ifndef FX_COMPILER_ASSETS_IMAGE_H
#define FX_COMPILER_ASSETS_IMAGE_H

#include "base/text.h"

enum {
    FX_MAX_IMAGE_SIDE = 2048
};

/* Rows run from the top. Each word holds two 16-bit channels, the first in its low half. Alpha is
 * straight. */
typedef struct {
    uint32_t width, height;
    uint32_t *red_green, *blue_alpha;
} FxTexture;

FxStatus fx_image_import(FxArena *arena, const char *path, FxBytes content, FxTexture *image,
                         FxError *error);

/* Pixels, as x + 65536 y, each listed in proportion to its alpha; or to its luminance, if the whole
 * image is opaque. They follow a Hilbert curve, so entries that are evenly spaced in the list are
 * evenly spaced in the picture. It is empty if no pixel has any weight. */
FxWords fx_image_places(FxArena *arena, const FxTexture *image);

#endif
