/* Pictures as stdlib/core/texture.fx reads them: upright, and followed by their mipmaps.
 *
 * Each mipmap is half the size of the one before, rounded down, and covers the same area. Its
 * texels are means of premultiplied linear light. The last is one texel. */
#ifndef FX_COMPILER_ASSETS_IMAGE_TEXTURE_H
#define FX_COMPILER_ASSETS_IMAGE_TEXTURE_H

#include "compiler/assets/image/reducer.h"

enum {
    FX_MAX_IMAGE_SIDE = 16384,
    FX_PAGE_LENGTH = 1 << 25 /* texels: the longest column that every Vulkan device can bind */
};

typedef struct {
    FxSize size;
    FxTexelCodec codec;
    FxTexels texels; /* in rows from the top left */
    size_t length;   /* with the mipmaps */
} FxTexture;

typedef struct {
    size_t start;
    FxSize size;
} FxMipmap;

FxMipmap fx_mipmap_next(FxMipmap level);
size_t fx_texture_length(FxSize size);

/* A clear one. Its maker fills in the picture, and then has the mipmaps built. */
FxTexture fx_texture_new(FxArena *arena, FxSize size, FxEncoding encoding);
void fx_texture_build_mipmaps(FxArena *arena, const FxTexture *texture);
/* All of that, from rows of red, green, blue and straight alpha in sRGB, `stride` bytes apart. Each
 * side is from 1 to FX_MAX_IMAGE_SIDE. */
FxTexture fx_texture_of_bytes(FxArena *arena, FxSize size, const uint8_t *rows, size_t stride);

/* Pixels, as x + 65536 y, each listed in proportion to its alpha; or to its luminance, if the whole
 * picture is opaque. They follow a Hilbert curve, so entries that are evenly spaced in the list are
 * evenly spaced in the picture. It is empty if no pixel has any weight. */
FxWords fx_texture_emission_table(FxArena *arena, const FxTexture *texture);

#endif
