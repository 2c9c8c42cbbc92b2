/* The caller's planes: which of the pack's they are, and how their rows come from its columns. */
#include "runtime/picture/picture.h"

#include "base/color.h"

#include <string.h>

enum {
    IMAGE_PLANES = 4 /* of an FxImage, with its colour first */
};

/* One of the caller's planes. Its pixels are the declared fields in a row, or else one as RGB565.
 */
typedef struct {
    const char *name;
    FxPlane plane;
    size_t pixel_size;
    const FxPicturePlane *declared; /* null if the pack has none such, or it is not wanted */
} Target;

size_t fx_pixel_size(FxPixelFormat format) {
    static const size_t sizes[] = {[FX_PIXELS_RGBA8] = 4,
                                   [FX_PIXELS_RGB565] = 2,
                                   [FX_PIXELS_RGBA16] = 8,
                                   [FX_PIXELS_FLOAT] = 16};
    return (size_t)format < FX_COUNT_OF(sizes) ? sizes[format] : 0;
}

static const char *color_name(const FxImage *image) {
    static const char names[][3][20] = {
        [FX_PIXELS_RGBA8] = {"rgba8", "rgba8_alpha", "rgba8_srgb_alpha"},
        [FX_PIXELS_RGB565] = {"rgba8"},
        [FX_PIXELS_RGBA16] = {"rgba16", "rgba16_alpha", "rgba16_srgb_alpha"},
        [FX_PIXELS_FLOAT] = {"float", "float_alpha", "float_alpha"},
    };
    return names[image->format][image->is_transparent ? 1 + image->blends_levels : 0];
}

static Target image_target(const FxImage *image, uint32_t index) {
    const Target targets[IMAGE_PLANES] = {
        {"color", image->color, fx_pixel_size(image->format), NULL},
        {"depth", image->depth, sizeof(float), NULL},
        {"normal", image->normal, 3 * sizeof(float), NULL},
        {"id", image->id, sizeof(FxPixelId), NULL},
    };
    return targets[index];
}

static uint32_t count_targets(const FxPlaneSet *planes) {
    return IMAGE_PLANES + planes->aov_count;
}

/* The colour is drawn in its form even if it stays on the device. */
static Target target_at(const FxPlayer *player, const FxPlaneSet *planes, uint32_t index) {
    const FxNamedPlane *named = index < IMAGE_PLANES ? NULL : &planes->aovs[index - IMAGE_PLANES];
    Target target =
        named ? (Target){named->name, named->plane, 0, NULL} : image_target(&planes->image, index);
    if (!index)
        target.name = color_name(&planes->image);
    else if (!target.plane.pixels)
        return target;
    target.declared = fx_picture_plane(&player->plan->picture, target.name);
    if (named && target.declared)
        target.pixel_size = target.declared->fields.count * sizeof(uint32_t);
    return target;
}

static FxStatus check_stride(Target target, uint32_t width, FxError *error) {
    const size_t row = width * target.pixel_size;
    if (target.plane.pixels && target.plane.stride && target.plane.stride < row)
        return FX_FAIL(error, FX_BAD_USAGE,
                       "the %s plane's stride is %zu bytes, but a row takes %zu", target.name,
                       target.plane.stride, row);
    return FX_OK;
}

FxStatus fx_image_check(const FxImage *image, uint32_t width, FxError *error) {
    if (!fx_pixel_size(image->format))
        return FX_FAIL(error, FX_BAD_USAGE, "there is no pixel format %d", (int)image->format);
    if (image->format == FX_PIXELS_RGB565 && image->is_transparent)
        return FX_FAIL(error, FX_BAD_USAGE, "RGB565 has no alpha, so it cannot be transparent");
    for (uint32_t i = 0; i < IMAGE_PLANES; i++)
        FX_TRY(check_stride(image_target(image, i), width, error));
    return FX_OK;
}

/* What the first plane that sets an input gives it, or 0. */
static uint32_t value_asked(const FxPlayer *player, const FxPlaneSet *planes, const char *input) {
    for (uint32_t i = 0; i < count_targets(planes); i++) {
        const FxPicturePlane *declared = target_at(player, planes, i).declared;
        for (uint32_t k = 0; declared && k < declared->settings.count; k++)
            if (strcmp(declared->settings.items[k].input, input) == 0)
                return declared->settings.items[k].value;
    }
    return 0;
}

FxStatus fx_planes_check(const FxPlayer *player, const FxPlaneSet *planes, uint32_t width,
                         FxError *error) {
    FX_TRY(fx_image_check(&planes->image, width, error));
    for (uint32_t i = 0; i < count_targets(planes); i++) {
        const Target target = target_at(player, planes, i);
        const FxPicturePlane *declared = target.declared;
        if (i && !target.plane.pixels)
            continue;
        if (!declared || declared->is_aov != (i > 0) ||
            declared->fields.count != (target.pixel_size + 3) / sizeof(uint32_t))
            return FX_FAIL(error, i < IMAGE_PLANES ? FX_BAD_INPUT : FX_BAD_USAGE,
                           "the scene has no %s '%s'", i ? "AOV" : "pixels of the form",
                           target.name);
        FX_TRY(check_stride(target, width, error));
        for (uint32_t k = 0; k < declared->settings.count; k++) {
            const FxSetting setting = declared->settings.items[k];
            if (value_asked(player, planes, setting.input) != setting.value)
                return FX_FAIL(error, FX_BAD_USAGE,
                               "'%s' cannot be drawn with the other planes; draw it alone",
                               target.name);
        }
    }
    return FX_OK;
}

void fx_planes_set_inputs(FxPlayer *player, const FxPlaneSet *planes) {
    const FxPicture *picture = &player->plan->picture;
    for (uint32_t i = 0; i < picture->planes.count; i++)
        for (uint32_t k = 0; k < picture->planes.items[i].settings.count; k++) {
            const char *input = picture->planes.items[i].settings.items[k].input;
            fx_player_set_input(player, input, value_asked(player, planes, input));
        }
}

uint32_t fx_planes_next_run(const FxDrawing *drawing, uint32_t after) {
    uint32_t next = 0;
    for (uint32_t i = 0; i < count_targets(drawing->planes); i++) {
        const FxPicturePlane *declared = target_at(drawing->player, drawing->planes, i).declared;
        if (declared && declared->own_run > after && (!next || declared->own_run < next))
            next = declared->own_run;
    }
    return next;
}

bool fx_planes_need_samples(const FxDrawing *drawing) {
    for (uint32_t i = 0; i < count_targets(drawing->planes); i++) {
        const Target target = target_at(drawing->player, drawing->planes, i);
        if (target.plane.pixels && !target.declared->own_run)
            return true;
    }
    return !fx_planes_next_run(drawing, 0);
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

static void copy_rows(const FxLanding *landing, const uint32_t *words) {
    const FxRectangle area = landing->area;
    const FxRectangle region = landing->region;
    words += (size_t)(area.y - region.y) * region.width + (area.x - region.x);
    for (size_t row = 0; row < area.height; row++)
        copy_row((uint8_t *)landing->to + row * landing->stride, landing->pixel_size,
                 words + row * region.width,
                 (FxRectangle){area.x, area.y + (uint32_t)row, area.width, 1});
}

static FxStatus read_plane(const FxDrawing *drawing, FxRectangle area, Target target,
                           FxError *error) {
    const FxRectangle region = drawing->region;
    const size_t row_size = area.width * target.pixel_size;
    const size_t stride = target.plane.stride ? target.plane.stride : row_size;
    const FxFieldNames names = target.declared->fields;
    const bool is_as_stored = target.pixel_size == sizeof(uint32_t) && stride == row_size &&
                              area.width == region.width && area.height == region.height &&
                              (uintptr_t)target.plane.pixels % _Alignof(uint32_t) == 0;
    for (size_t field = 0; field < names.count; field++) {
        const FxLanding landing = {.take = is_as_stored ? NULL : copy_rows,
                                   .to = (uint8_t *)target.plane.pixels + field * sizeof(uint32_t),
                                   .pixel_size = target.pixel_size,
                                   .stride = stride,
                                   .area = area,
                                   .region = region};
        FX_TRY(fx_player_start_read(
            drawing->player, fx_plan_field(drawing->output, names.items[field]), landing, error));
    }
    return FX_OK;
}

FxStatus fx_planes_read(const FxDrawing *drawing, uint32_t own_run, FxRectangle area,
                        FxError *error) {
    for (uint32_t i = 0; i < count_targets(drawing->planes); i++) {
        const Target target = target_at(drawing->player, drawing->planes, i);
        if (target.plane.pixels && target.declared->own_run == own_run)
            FX_TRY(read_plane(drawing, area, target, error));
    }
    return FX_OK;
}
