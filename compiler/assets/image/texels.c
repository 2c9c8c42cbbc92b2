#include "compiler/assets/image/texels.h"

#include "format/host_math.h"

#include <string.h>

/* The bits of 2^-31, which is added to the light so that zero is a half like any other. */
enum {
    HALF_BIAS = 0x30000000
};

FxTexelCodec fx_texel_codec(FxArena *arena, FxEncoding encoding) {
    if (encoding != FX_TEXELS_BYTES)
        return (FxTexelCodec){.encoding = encoding};
    float *lights = FX_NEW(arena, float, UINT8_MAX + 1);
    uint8_t *bytes = FX_NEW(arena, uint8_t, UINT16_MAX + 1);
    size_t first = 0;
    for (int byte = 0; byte <= UINT8_MAX; byte++) {
        lights[byte] = (float)fx_srgb_light(byte / 255.0);
        const double next = byte < UINT8_MAX ? fx_srgb_light((byte + 0.5) / 255) : 1;
        const size_t end = (size_t)(next * UINT16_MAX) + 1;
        memset(bytes + first, byte, end - first);
        first = end;
    }
    return (FxTexelCodec){encoding, lights, bytes};
}

FxTexels fx_texels_new(FxArena *arena, FxEncoding encoding, size_t count) {
    FxTexels texels = {{FX_NEW(arena, uint32_t, count)}};
    if (encoding != FX_TEXELS_BYTES)
        texels.words[1] = FX_NEW(arena, uint32_t, count);
    return texels;
}

static float light_of_half(uint32_t half) {
    const uint32_t bits = (half << 13) + HALF_BIAS;
    float light;
    memcpy(&light, &bits, sizeof light);
    return light - 0x1p-31F;
}

static FxLight decode_texel(const FxTexelCodec *codec, FxTexels texels, size_t at) {
    const uint32_t low = texels.words[0][at];
    if (codec->encoding == FX_TEXELS_BYTES) {
        const float *lights = codec->light_of_byte;
        return (FxLight){lights[low & 255], lights[low >> 8 & 255], lights[low >> 16 & 255], 1} *
               ((float)(low >> 24) * (1 / 255.0F));
    }
    const uint32_t high = texels.words[1][at];
    if (codec->encoding == FX_TEXELS_HALVES)
        return (FxLight){light_of_half(low & UINT16_MAX), light_of_half(low >> 16),
                         light_of_half(high & UINT16_MAX), light_of_half(high >> 16)};
    const FxLight straight = {(float)(low & UINT16_MAX), (float)(low >> 16),
                              (float)(high & UINT16_MAX), UINT16_MAX};
    return straight / UINT16_MAX * ((float)(high >> 16) / UINT16_MAX);
}

void fx_texels_decode(const FxTexelCodec *codec, FxTexels texels, size_t count, FxLight *light) {
    for (size_t at = 0; at < count; at++)
        light[at] = decode_texel(codec, texels, at);
}

static float saturate(float value, float most) {
    return value > 0 ? value < most ? value : most : 0;
}

static uint32_t half_of_light(float light) {
    const float biased = saturate(light, 8.58e9F) + 0x1p-31F;
    uint32_t bits;
    memcpy(&bits, &biased, sizeof bits);
    return (bits - HALF_BIAS + (1U << 12)) >> 13;
}

/* The colour is divided by the alpha as it is stored, and that is raised if it could not carry the
 * colour. So over black, where the eye is keenest, a faint texel is not off by a step of alpha. */
static void unpremultiply(FxLight light, float levels, uint32_t channels[4]) {
    const float redder = light[0] > light[1] ? light[0] : light[1];
    const float peak = saturate(redder > light[2] ? redder : light[2], 1);
    const uint32_t least = (uint32_t)(peak * levels + 0.98F);
    const uint32_t nearest = (uint32_t)(saturate(light[3], 1) * levels + 0.5F);
    channels[3] = nearest > least ? nearest : least;
    const float scale = channels[3] ? levels / (float)channels[3] : 0;
    for (int c = 0; c < 3; c++)
        channels[c] = (uint32_t)(saturate(light[c] * scale, 1) * UINT16_MAX + 0.5F);
}

void fx_texels_encode(const FxTexelCodec *codec, const FxLight *light, size_t count,
                      FxTexels texels) {
    const uint8_t *bytes = codec->byte_of_short;
    for (size_t at = 0; at < count; at++) {
        uint32_t channels[4];
        if (codec->encoding == FX_TEXELS_BYTES) {
            unpremultiply(light[at], UINT8_MAX, channels);
            texels.words[0][at] = bytes[channels[0]] | (uint32_t)bytes[channels[1]] << 8 |
                                  (uint32_t)bytes[channels[2]] << 16 | channels[3] << 24;
            continue;
        }
        if (codec->encoding == FX_TEXELS_SHORTS)
            unpremultiply(light[at], UINT16_MAX, channels);
        else
            for (int c = 0; c < 4; c++)
                channels[c] = half_of_light(c < 3 ? light[at][c] : saturate(light[at][c], 1));
        texels.words[0][at] = channels[0] | channels[1] << 16;
        texels.words[1][at] = channels[2] | channels[3] << 16;
    }
}
