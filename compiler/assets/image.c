#include "compiler/assets/image.h"

#include "compiler/assets/pixels.h"

#include <string.h>

/* Reduces rows as they are decoded, so that each pixel is the mean of the area that it covers. */
typedef struct {
    uint32_t from[2], to[2]; /* the stored width and height, before and after */
    FxOrientation orientation;
    double (*row)[4], (*sums)[4]; /* premultiplied; each has one spare pixel */
    FxTexture *image;
} Reduction;

/* The pixel that an old one starts in, and the part of the old one that is in it. */
static double overlap(uint32_t old, uint32_t from, uint32_t to, uint32_t *pixel) {
    const uint64_t start = (uint64_t)old * to;
    *pixel = (uint32_t)(start / from);
    return (double)FFMIN((uint64_t)(*pixel + 1) * from - start, to) / to;
}

static void reduce_row(const Reduction *reduction, float *const *channels) {
    memset(reduction->row, 0, (reduction->to[0] + 1) * sizeof *reduction->row);
    for (uint32_t old = 0; old < reduction->from[0]; old++) {
        uint32_t x;
        const double part = overlap(old, reduction->from[0], reduction->to[0], &x);
        for (int c = 0; c < 4; c++) {
            const double value = (double)channels[3][old] * (c < 3 ? channels[c][old] : 1);
            reduction->row[x][c] += value * part;
            reduction->row[x + 1][c] += value * (1 - part);
        }
    }
}

static uint32_t quantised(double value) {
    return (uint32_t)(FFMIN(value, 1) * UINT16_MAX + 0.5);
}

static void store_row(const Reduction *reduction, uint32_t y) {
    const FxTexture *image = reduction->image;
    const FxOrientation turn = reduction->orientation;
    const double area = (double)reduction->from[0] * reduction->from[1] /
                        ((double)reduction->to[0] * reduction->to[1]);
    for (uint32_t x = 0; x < reduction->to[0]; x++) {
        const double *sum = reduction->sums[x];
        const double scale = sum[3] > 0 ? 1 / sum[3] : 0;
        const uint32_t across = turn.swaps ? y : x;
        const uint32_t down = turn.swaps ? x : y;
        const uint32_t at = (turn.flips_x ? image->width - 1 - across : across) +
                            (turn.flips_y ? image->height - 1 - down : down) * image->width;
        image->red_green[at] = quantised(sum[0] * scale) | quantised(sum[1] * scale) << 16;
        image->blue_alpha[at] = quantised(sum[2] * scale) | quantised(sum[3] / area) << 16;
    }
}

static void add_row(const Reduction *reduction, double kept, double added) {
    for (uint32_t x = 0; x < reduction->to[0]; x++)
        for (int c = 0; c < 4; c++)
            reduction->sums[x][c] = reduction->sums[x][c] * kept + reduction->row[x][c] * added;
}

static void reduce(const Reduction *reduction, FxPixelReader *reader) {
    for (uint32_t old = 0; old < reduction->from[1]; old++) {
        fx_pixels_read(reader, (int)old);
        reduce_row(reduction, reader->channels);
        uint32_t y;
        const double part = overlap(old, reduction->from[1], reduction->to[1], &y);
        add_row(reduction, 1, part);
        if ((uint64_t)(old + 1) * reduction->to[1] >= (uint64_t)(y + 1) * reduction->from[1]) {
            store_row(reduction, y);
            add_row(reduction, 0, 1 - part);
        }
    }
}

static FxStatus decode(FxArena *arena, FxMedia *media, FxTexture *image, FxError *error) {
    bool has_frame;
    FX_TRY(fx_media_next(media, &has_frame, error));
    if (!has_frame)
        return FX_FAIL(error, FX_BAD_INPUT, "it is damaged or cut short");
    FxPixelReader reader;
    FX_TRY(fx_pixels_open(arena, media, &reader, error));
    Reduction reduction = {
        .from = {(uint32_t)media->frame->width, (uint32_t)media->frame->height},
        .orientation = fx_media_orientation(media),
        .image = image,
    };
    const uint64_t side = FFMAX3(reduction.from[0], reduction.from[1], FX_MAX_IMAGE_SIDE);
    for (int axis = 0; axis < 2; axis++) {
        const uint64_t size =
            ((uint64_t)reduction.from[axis] * FX_MAX_IMAGE_SIDE + side / 2) / side;
        reduction.to[axis] = (uint32_t)FFMAX(size, 1);
    }
    reduction.row = fx_arena_alloc(arena, reduction.to[0] + 1, sizeof *reduction.row);
    reduction.sums = fx_arena_alloc(arena, reduction.to[0] + 1, sizeof *reduction.sums);
    image->width = reduction.to[reduction.orientation.swaps];
    image->height = reduction.to[!reduction.orientation.swaps];
    image->red_green = FX_NEW(arena, uint32_t, (size_t)image->width * image->height);
    image->blue_alpha = FX_NEW(arena, uint32_t, (size_t)image->width * image->height);
    reduce(&reduction, &reader);
    return FX_OK;
}

FxStatus fx_image_import(FxArena *arena, const char *path, FxBytes content, FxTexture *image,
                         FxError *error) {
    FxMedia media;
    FxStatus status = fx_media_open(&media, path, content, AVMEDIA_TYPE_VIDEO, error);
    if (status == FX_OK)
        status = decode(arena, &media, image, error);
    fx_media_close(&media);
    return status;
}
