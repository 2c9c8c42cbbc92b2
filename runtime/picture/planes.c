/* From the columns of "image" to the rows of the caller's planes. */
#include "runtime/picture/picture.h"

#include "base/color.h"

#include <string.h>

/* The fields of "image", as encode_outputs in stdlib/render/pixels.fx orders them. */
enum {
    FIELD_WORD = 0,
    FIELD_LIGHT = 1,
    FIELD_STRAIGHT = 5,
    FIELD_DEPTH = 7,
    FIELD_NORMAL = 8,
    FIELD_ID = 11,
};

/* A plane whose pixels are words from some fields in a row, or else one word as RGB565. */
typedef struct {
    const char *name;
    FxPlane plane;
    uint32_t first_field;
    size_t pixel_size;
} Layout;

size_t fx_pixel_size(FxPixelFormat format) {
    static const size_t sizes[] = {[FX_PIXELS_RGBA8] = 4,
                                   [FX_PIXELS_RGB565] = 2,
                                   [FX_PIXELS_RGBA16] = 8,
                                   [FX_PIXELS_FLOAT] = 16};
    return (size_t)format < FX_COUNT_OF(sizes) ? sizes[format] : 0;
}

enum {
    PLANE_COUNT = 4 /* the colour, then the passes */
};

static Layout layout_of(const FxImage *image, uint32_t plane) {
    const bool is_straight = image->is_transparent || image->format == FX_PIXELS_RGBA16;
    const uint32_t color = is_straight ? FIELD_STRAIGHT : FIELD_WORD;
    const Layout layouts[PLANE_COUNT] = {
        {"color", image->color, image->format == FX_PIXELS_FLOAT ? FIELD_LIGHT : color,
         fx_pixel_size(image->format)},
        {"depth", image->depth, FIELD_DEPTH, sizeof(float)},
        {"normal", image->normal, FIELD_NORMAL, 3 * sizeof(float)},
        {"id", image->id, FIELD_ID, sizeof(FxPixelId)},
    };
    return layouts[plane];
}

bool fx_image_has_passes(const FxImage *image) {
    return image->depth.pixels || image->normal.pixels || image->id.pixels;
}

FxStatus fx_image_check(const FxImage *image, uint32_t width, FxError *error) {
    if (!fx_pixel_size(image->format))
        return FX_FAIL(error, FX_BAD_USAGE, "there is no pixel format %d", (int)image->format);
    if (image->format == FX_PIXELS_RGB565 && image->is_transparent)
        return FX_FAIL(error, FX_BAD_USAGE, "RGB565 has no alpha, so it cannot be transparent");
    for (uint32_t i = 0; i < PLANE_COUNT; i++) {
        const Layout layout = layout_of(image, i);
        const size_t row = width * layout.pixel_size;
        if (layout.plane.pixels && layout.plane.stride && layout.plane.stride < row)
            return FX_FAIL(error, FX_BAD_USAGE,
                           "the %s plane's stride is %zu bytes, but a row takes %zu", layout.name,
                           layout.plane.stride, row);
    }
    return FX_OK;
}

/* The byte nearest to a step stands for that step. The pattern is transposed, since the bytes'
 * own would bias it. */
static uint32_t quantise(uint32_t byte, uint32_t top, uint32_t x, uint32_t y) {
    return (byte * top + (uint32_t)(255 * fx_dither_at(y, x, (float)top / 510))) / 255;
}

void fx_store_rgb565(void *to, const uint32_t *words, uint32_t count, uint32_t x, uint32_t y) {
    for (uint32_t i = 0; i < count; i++) {
        const uint16_t packed = (uint16_t)(quantise(words[i] & 255, 31, x + i, y) << 11 |
                                           quantise(words[i] >> 8 & 255, 63, x + i, y) << 5 |
                                           quantise(words[i] >> 16 & 255, 31, x + i, y));
        memcpy((char *)to + i * sizeof packed, &packed, sizeof packed);
    }
}

static void copy_row(uint8_t *to, size_t pixel_size, const uint32_t *words, FxRectangle row) {
    const uint32_t count = row.width;
    if (pixel_size == sizeof *words) {
        memcpy(to, words, count * sizeof *words);
    } else if (pixel_size == sizeof(uint16_t)) {
        fx_store_rgb565(to, words, count, row.x, row.y);
    } else {
        for (size_t i = 0; i < count; i++)
            memcpy(to + i * pixel_size, &words[i], sizeof *words);
    }
}

static FxStatus read_plane(const FxDrawing *drawing, FxRectangle area, Layout layout,
                           FxError *error) {
    FxPlayer *player = drawing->player;
    const FxRectangle region = drawing->region;
    const size_t row_size = area.width * layout.pixel_size;
    const size_t stride = layout.plane.stride ? layout.plane.stride : row_size;
    const size_t field_count = (layout.pixel_size + sizeof(uint32_t) - 1) / sizeof(uint32_t);
    if (!layout.plane.pixels)
        return FX_OK;
    if (layout.first_field + field_count > drawing->output->fields.count)
        return FX_FAIL(error, FX_BAD_INPUT, "the scene's image has no such %s plane", layout.name);
    const FxField *fields = &drawing->output->fields.items[layout.first_field];
    const bool is_as_stored = layout.pixel_size == sizeof(uint32_t) && stride == row_size &&
                              area.width == region.width && area.height == region.height;
    if (is_as_stored && (uintptr_t)layout.plane.pixels % _Alignof(uint32_t) == 0)
        return fx_player_read(player, fields, layout.plane.pixels, error);
    FX_TRY(fx_resources_stage(player, region.width * region.height, error));
    for (size_t field = 0; field < field_count; field++) {
        FX_TRY(fx_player_read(player, &fields[field], player->staging, error));
        uint8_t *to = (uint8_t *)layout.plane.pixels + field * sizeof(uint32_t);
        const uint32_t *from =
            player->staging + (size_t)(area.y - region.y) * region.width + (area.x - region.x);
        for (size_t row = 0; row < area.height; row++)
            copy_row(to + row * stride, layout.pixel_size, from + row * region.width,
                     (FxRectangle){area.x, area.y + (uint32_t)row, area.width, 1});
    }
    return FX_OK;
}

FxStatus fx_read_color(const FxDrawing *drawing, FxRectangle area, const FxImage *image,
                       FxError *error) {
    return read_plane(drawing, area, layout_of(image, 0), error);
}

FxStatus fx_read_passes(const FxDrawing *drawing, FxRectangle area, const FxImage *image,
                        FxError *error) {
    for (uint32_t i = 1; i < PLANE_COUNT; i++)
        FX_TRY(read_plane(drawing, area, layout_of(image, i), error));
    return FX_OK;
}
