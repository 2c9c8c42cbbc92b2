/* Whether an EXR is whole, and its linear light as the levels that a video's codec is fed. */
#include "base/color.h"
#include "base/exr/loader.h"
#include "base/hash.h"
#include "tools/media/exr.h"

#include <libavutil/intreadwrite.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    BOX_SIZE = 16,
    SUM_SIZE = sizeof(FxHashText) /* with the space before it */
};

static float level_of(float light) {
    return light <= 0.0031308F ? 12.92F * light : 1.055F * powf(light, 1 / 2.4F) - 0.055F;
}

/* A half's 11 bits move a byte's level by less than this. */
static const float dither_margin = 1.0F / 16;

/* Gives whole levels. Light that only adds gets the least alpha that carries it, as in
 * stdlib/render/pixels.fx. */
static void unpremultiply(float pixel[4], const FxStillHeader *wanted, float levels, float dither) {
    const float covered = pixel[3];
    const float peak = fmaxf(pixel[0], fmaxf(pixel[1], pixel[2]));
    const bool glows = peak > covered * 1.0001F;
    if (glows && !wanted->blends_light) {
        const float needed =
            levels * fminf(covered + (1 - covered) * level_of((peak - covered) / (1 - covered)), 1);
        pixel[3] = floorf(needed + dither);
        for (int i = 0; i < 3; i++) {
            const float added = level_of(pixel[i]) / level_of(peak);
            const float hue = added + (level_of(pixel[i] / peak) - added) * (covered / peak);
            pixel[i] =
                roundf(fminf(floorf(hue * needed + dither) / fmaxf(pixel[3], 1), 1) * levels);
        }
        return;
    }
    const float alpha = glows ? ceilf(peak * levels) / levels : covered;
    for (int i = 0; i < 4; i++) {
        const float level = i == 3 ? alpha : alpha > 0 ? level_of(fminf(pixel[i] / alpha, 1)) : 0;
        pixel[i] = floorf(level * levels + (glows ? 0.5F : dither));
    }
}

static void convert(float *row, uint32_t y, const FxStillHeader *wanted, void *pixels) {
    const bool is_deep = wanted->samples != FX_SAMPLES_8;
    size_t at = (size_t)y * wanted->width * 4;
    for (uint32_t x = 0; x < wanted->width; x++, row += 4) {
        for (int i = 0; i < 4; i++)
            row[i] = i == 3 && !wanted->has_alpha ? 1 : row[i] > 0 ? fminf(row[i], 1) : 0;
        unpremultiply(row, wanted, is_deep ? UINT16_MAX : UINT8_MAX,
                      is_deep ? 0.5F : fx_dither_at(x, y, dither_margin));
        for (int i = 0; i < 4; i++, at++)
            if (is_deep)
                ((uint16_t *)pixels)[at] = (uint16_t)row[i];
            else
                ((uint8_t *)pixels)[at] = (uint8_t)row[i];
    }
}

FxStatus fx_exr_read(const char *path, FxBytes content, const FxStillHeader *wanted, void *pixels,
                     FxError *error) {
    FxExrModule module;
    FX_TRY(fx_exr_module_load(&module, error));
    FxExrLayer layer;
    const bool fits = module.fx_exr_layer_open(&layer, content.data, content.size, NULL) &&
                      layer.width == wanted->width && layer.height == wanted->height;
    float *row = fits ? malloc(sizeof *row * 4 * layer.width) : NULL;
    uint32_t y = 0;
    for (; row && y < layer.height && module.fx_exr_layer_read(&layer, y, row); y++)
        if (pixels)
            convert(row, y, wanted, pixels);
    const bool lacks_memory = fits && !row;
    free(row);
    module.fx_exr_layer_close(&layer);
    if (lacks_memory)
        return FX_FAIL(error, FX_MACHINE, "out of memory for %s", path);
    return fits && y == layer.height
               ? FX_OK
               : FX_FAIL(error, FX_BAD_INPUT, "cannot read %s: %s", path,
                         layer.cause[0] ? layer.cause : "it is of another size");
}

/* What fxplay writes starts with these bytes, then the size and text of a stamp, which ends with a
 * hash of all that follows it. A file that has either the name or the hash must have it all. */
static bool take_stamp(FxBytes content, FxStillHeader *header) {
    static const char start[] = "\x76\x2f\x31\x01\2\0\0\0fxc\0string";
    const size_t at = sizeof start + 4;
    const char *bytes = content.data;
    if (content.size < at)
        return false;
    const size_t size = AV_RL32(bytes + sizeof start);
    const char *text = bytes + at;
    if (size <= SUM_SIZE || size - SUM_SIZE >= FX_STAMP_SIZE || size > content.size - at ||
        memcmp(text + size - SUM_SIZE + 1,
               fx_hash_text(fx_hash(text + size, content.size - at - size)).text,
               SUM_SIZE - 1) != 0)
        return strncmp(bytes + FX_EXR_PREAMBLE_SIZE, "fxc", sizeof "fxc") != 0;
    memcpy(header->stamp, text, size - SUM_SIZE);
    return memcmp(bytes, start, sizeof start) == 0 && text[size - SUM_SIZE] == ' ' &&
           strlen(header->stamp) == size - SUM_SIZE;
}

/* Only a file with no stamp is decoded. If the machine fails at that, reading it will say so. */
bool fx_exr_inspect(FxBytes content, FxStillHeader *header) {
    static const char window[] = "displayWindow\0box2i\0\x10\0\0";
    *header = (FxStillHeader){.samples = FX_SAMPLES_FLOAT};
    if (content.size < FX_EXR_PREAMBLE_SIZE + sizeof window + BOX_SIZE ||
        memcmp(content.data, "v/1\1", 4) != 0 || !take_stamp(content, header))
        return false;
    const char *const named = memmem(content.data, content.size - BOX_SIZE, window, sizeof window);
    if (!named)
        return false;
    const char *const box = named + sizeof window;
    header->width = AV_RL32(box + 8) - AV_RL32(box) + 1;
    header->height = AV_RL32(box + 12) - AV_RL32(box + 4) + 1;
    if ((uint64_t)header->width * header->height > INT32_MAX) /* more than any frame has */
        return false;
    return header->stamp[0] ||
           fx_exr_read("", content, header, NULL, &(FxError){0}) != FX_BAD_INPUT;
}
