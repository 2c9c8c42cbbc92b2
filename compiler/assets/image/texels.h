/* The encodings of a texel, as stdlib/core/texture.fx reads them, to and from linear light. */
#ifndef FX_COMPILER_ASSETS_IMAGE_TEXELS_H
#define FX_COMPILER_ASSETS_IMAGE_TEXELS_H

#include "base/arena.h"

/* In the order of `encodings`. Red is in the low bits of the first word, and alpha in the high bits
 * of the last. */
typedef enum {
    FX_TEXELS_BYTES,  /* one word of sRGB, with straight alpha */
    FX_TEXELS_SHORTS, /* two of linear light, with straight alpha */
    FX_TEXELS_HALVES, /* two of premultiplied floats: no sign, 6 bits of exponent, 10 of fraction */
} FxEncoding;

/* Premultiplied linear red, green and blue, and alpha. */
typedef float FxLight __attribute__((vector_size(16)));

/* A column of each word. Bytes have no second. */
typedef struct {
    uint32_t *words[2];
} FxTexels;

typedef struct {
    FxEncoding encoding;
    const float *light_of_byte;
    const uint8_t *byte_of_short;
} FxTexelCodec;

FxTexelCodec fx_texel_codec(FxArena *arena, FxEncoding encoding);
FxTexels fx_texels_new(FxArena *arena, FxEncoding encoding, size_t count);

static inline FxTexels fx_texels_from(FxTexels texels, size_t first) {
    return (FxTexels){{texels.words[0] + first, texels.words[1] ? texels.words[1] + first : NULL}};
}

void fx_texels_decode(const FxTexelCodec *codec, FxTexels texels, size_t count, FxLight *light);
/* Light is held to what the encoding has, and a NaN is 0. */
void fx_texels_encode(const FxTexelCodec *codec, const FxLight *light, size_t count,
                      FxTexels texels);

#endif
