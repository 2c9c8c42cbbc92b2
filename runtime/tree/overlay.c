/* The nodes that a host added, over a picture in any format. A canvas draws on aligned RGBA8 alone.
 * So a picture that is no finer is drawn as that, and then stored; and for a finer one the nodes
 * are drawn apart, and then blended. */
#include "base/color.h"
#include "format/host_math.h"
#include "runtime/picture/picture.h"
#include "runtime/tree/parts.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool is_fine(const FxImage *image) {
    return image->format == FX_PIXELS_RGBA16 || image->format == FX_PIXELS_FLOAT;
}

static bool suits_canvas(const FxImage *image) {
    return image->format == FX_PIXELS_RGBA8 &&
           ((uintptr_t)image->color.pixels | image->color.stride) % sizeof(uint32_t) == 0;
}

FxStatus fx_overlay_prepare(FxRenderList *list, const FxImage *image, uint32_t width,
                            uint32_t height, FxImage *ground, FxError *error) {
    *ground = *image;
    FX_TRY(fx_image_check(image, width, error));
    if (!list->has_flats || !image->color.pixels || suits_canvas(image))
        return FX_OK;
    const size_t length = (size_t)width * height;
    if (length > list->scratch_length) {
        free(list->scratch);
        list->scratch = malloc(length * sizeof *list->scratch);
        list->scratch_length = list->scratch ? length : 0;
        if (!list->scratch)
            return FX_FAIL(error, FX_MACHINE, "out of memory for %u x %u pixels", width, height);
    }
    if (!is_fine(image)) {
        ground->format = FX_PIXELS_RGBA8;
        ground->color = (FxPlane){list->scratch, 0};
    }
    return FX_OK;
}

static double level_of(double light) {
    return light <= 0.0031308 ? light * 12.92 : 1.055 * fx_host_pow(light, 1 / 2.4) - 0.055;
}

/* `light` is premultiplied. */
static void blend(const double lights[256], const uint8_t above[4], double light[4]) {
    const double alpha = above[3] / 255.0;
    for (uint32_t i = 0; i < 4; i++)
        light[i] = (i < 3 ? lights[above[i]] : 1) * alpha + light[i] * (1 - alpha);
}

static void blend_float(const double lights[256], const uint8_t above[4], void *pixel) {
    float parts[4];
    memcpy(parts, pixel, sizeof parts);
    double light[4] = {parts[0], parts[1], parts[2], parts[3]};
    blend(lights, above, light);
    for (uint32_t i = 0; i < 4; i++)
        parts[i] = (float)light[i];
    memcpy(pixel, parts, sizeof parts);
}

static void blend_rgba16(const double lights[256], const uint8_t above[4], void *pixel) {
    uint16_t parts[4];
    memcpy(parts, pixel, sizeof parts);
    double light[4] = {[3] = parts[3] / 65535.0};
    for (uint32_t i = 0; i < 3; i++)
        light[i] = fx_srgb_light(parts[i] / 65535.0) * light[3];
    blend(lights, above, light);
    for (uint32_t i = 0; i < 4; i++)
        parts[i] =
            (uint16_t)(fmin(i < 3 ? level_of(light[i] / light[3]) : light[i], 1) * 65535 + 0.5);
    memcpy(pixel, parts, sizeof parts);
}

static void store_row(const FxTree *tree, const uint32_t *words, FxRectangle place,
                      FxPixelFormat format, char *row) {
    if (format == FX_PIXELS_RGBA8) {
        memcpy(row, words, place.width * sizeof *words);
        return;
    }
    if (format == FX_PIXELS_RGB565) {
        fx_store_rgb565(row, words, place.width, place.x, place.y);
        return;
    }
    const size_t size = fx_pixel_size(format);
    for (uint32_t x = 0; x < place.width; x++, row += size) {
        const uint8_t *bytes = (const uint8_t *)&words[x];
        if (bytes[3])
            (format == FX_PIXELS_FLOAT ? blend_float : blend_rgba16)(tree->lights, bytes, row);
    }
}

static FxStatus make_canvas(FxTree *tree, FxError *error) {
    for (uint32_t i = 0; i < FX_COUNT_OF(tree->lights); i++)
        tree->lights[i] = fx_srgb_decode((uint8_t)i);
    return fx_canvas_new(tree->player->choice.threads, &tree->canvas, error);
}

FxStatus fx_overlay_finish(FxRenderList *list, FxRectangle area, const FxImage *image,
                           FxError *error) {
    FxTree *tree = list->tree;
    if (!list->has_flats || !image->color.pixels)
        return FX_OK;
    if (!tree->canvas)
        FX_TRY(make_canvas(tree, error));
    const FxFlatView view = {(int32_t)area.x, (int32_t)area.y, area.width, area.height,
                             (float)list->film.height / 1080};
    const size_t stride =
        image->color.stride ? image->color.stride : area.width * fx_pixel_size(image->format);
    if (suits_canvas(image))
        return fx_canvas_draw(tree->canvas, list->flats, &view, image->color.pixels,
                              stride / sizeof(uint32_t), error);
    if (is_fine(image))
        memset(list->scratch, 0, sizeof *list->scratch * area.width * area.height);
    FX_TRY(fx_canvas_draw(tree->canvas, list->flats, &view, list->scratch, area.width, error));
    for (size_t y = 0; y < area.height; y++)
        store_row(tree, list->scratch + y * area.width,
                  (FxRectangle){area.x, area.y + (uint32_t)y, area.width, 1}, image->format,
                  (char *)image->color.pixels + y * stride);
    return FX_OK;
}
