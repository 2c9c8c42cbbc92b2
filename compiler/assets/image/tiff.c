/* The TIFFs that libvips would misread or refuse, which libtiff unpacks for it: YCbCr that is not
 * in a JPEG, as FFmpeg saves a frame of video; samples that are not whole bytes; halves and
 * doubles; and floats with alpha, which libvips takes to run to 255. */
#include "compiler/assets/image/rows.h"
#include "compiler/assets/image/vips.h"

#include <math.h>
#include <string.h>
#include <tiffio.h>

#define CALLS(X)                 \
    X(TIFFClose)                 \
    X(TIFFComputeStrip)          \
    X(TIFFGetField)              \
    X(TIFFGetFieldDefaulted)     \
    X(TIFFIsTiled)               \
    X(TIFFOpen)                  \
    X(TIFFReadEncodedStrip)      \
    X(TIFFReadRGBAImageOriented) \
    X(TIFFReadTile)

typedef struct {
    CALLS(FX_SYMBOL_POINTER)
    TIFF *handle;
    uint32_t width, height;
    uint16_t model, compression, bits, channels, format, planes, orientation;
    uint32_t colors;
} Tiff;

/* A strip or a tile, of one plane or of all. */
typedef struct {
    uint32_t left, top, plane;
    uint32_t width, height, channels;
    size_t stride;
    uint8_t *bytes;
} Block;

static void read_tags(Tiff *tiff) {
    tiff->TIFFGetField(tiff->handle, TIFFTAG_IMAGEWIDTH, &tiff->width);
    tiff->TIFFGetField(tiff->handle, TIFFTAG_IMAGELENGTH, &tiff->height);
    tiff->TIFFGetField(tiff->handle, TIFFTAG_PHOTOMETRIC, &tiff->model);
    tiff->TIFFGetField(tiff->handle, TIFFTAG_COMPRESSION, &tiff->compression);
    tiff->TIFFGetFieldDefaulted(tiff->handle, TIFFTAG_BITSPERSAMPLE, &tiff->bits);
    tiff->TIFFGetFieldDefaulted(tiff->handle, TIFFTAG_SAMPLESPERPIXEL, &tiff->channels);
    tiff->TIFFGetFieldDefaulted(tiff->handle, TIFFTAG_SAMPLEFORMAT, &tiff->format);
    tiff->TIFFGetFieldDefaulted(tiff->handle, TIFFTAG_PLANARCONFIG, &tiff->planes);
    tiff->TIFFGetFieldDefaulted(tiff->handle, TIFFTAG_ORIENTATION, &tiff->orientation);
    tiff->colors = tiff->model == PHOTOMETRIC_RGB ? 3 : 1;
}

/* With no such tag, which is how FFmpeg saves RGBA, the first extra channel is straight alpha. */
static uint16_t find_alpha(const Tiff *tiff, FxSampleLayout *stated) {
    uint16_t count = 0;
    const uint16_t *kinds = NULL;
    if (!tiff->TIFFGetField(tiff->handle, TIFFTAG_EXTRASAMPLES, &count, &kinds))
        return EXTRASAMPLE_UNASSALPHA;
    while (stated->spares < count && kinds[stated->spares] == EXTRASAMPLE_UNSPECIFIED)
        stated->spares++;
    return stated->spares < count ? kinds[stated->spares] : EXTRASAMPLE_UNSPECIFIED;
}

static bool is_float(const Tiff *tiff) {
    return tiff->format == SAMPLEFORMAT_IEEEFP;
}

static bool needs_unpacking(const Tiff *tiff) {
    if ((tiff->model != PHOTOMETRIC_RGB && tiff->model != PHOTOMETRIC_MINISBLACK) ||
        tiff->channels < tiff->colors)
        return false;
    if (is_float(tiff))
        return tiff->bits == 16 || tiff->bits == 64 ||
               (tiff->bits == 32 && tiff->channels > tiff->colors);
    const bool packs_grey = tiff->channels == 1 && 8 % tiff->bits == 0;
    return tiff->format == SAMPLEFORMAT_UINT && tiff->bits < 16 && tiff->bits != 8 && !packs_grey;
}

static float float_at(const Tiff *tiff, const void *row, size_t at) {
    if (tiff->bits > 16)
        return tiff->bits == 32 ? ((const float *)row)[at] : (float)((const double *)row)[at];
    const int half = ((const uint16_t *)row)[at];
    const int exponent = half >> 10 & 31;
    const int fraction = half & 1023;
    const float size = exponent == 31 ? (fraction ? NAN : INFINITY)
                       : exponent     ? ldexpf((float)(1024 + fraction), exponent - 25)
                                      : ldexpf((float)fraction, -24);
    return half >> 15 ? -size : size;
}

static uint16_t short_at(const Tiff *tiff, const uint8_t *row, size_t at) {
    const size_t first = at * tiff->bits;
    const uint8_t *const bytes = row + first / 8;
    const uint32_t white = (1U << tiff->bits) - 1;
    const uint32_t window = (uint32_t)bytes[0] << 16 | (uint32_t)bytes[1] << 8 | bytes[2];
    const uint32_t sample = window >> (24 - tiff->bits - first % 8) & white;
    return (uint16_t)((sample * UINT16_MAX + white / 2) / white);
}

static void place_block(const Tiff *tiff, const Block *block, void *samples) {
    for (size_t y = 0; y < block->height && block->top + y < tiff->height; y++) {
        const uint8_t *const row = block->bytes + y * block->stride;
        for (size_t x = 0; x < block->width && block->left + x < tiff->width; x++) {
            const size_t to =
                ((block->top + y) * tiff->width + block->left + x) * tiff->channels + block->plane;
            for (size_t c = 0; c < block->channels; c++)
                if (is_float(tiff))
                    ((float *)samples)[to + c] = float_at(tiff, row, x * block->channels + c);
                else
                    ((uint16_t *)samples)[to + c] = short_at(tiff, row, x * block->channels + c);
        }
    }
}

static bool read_block(const Tiff *tiff, const Block *block) {
    const uint16_t plane = (uint16_t)block->plane;
    if (tiff->TIFFIsTiled(tiff->handle))
        return tiff->TIFFReadTile(tiff->handle, block->bytes, block->left, block->top, 0, plane) >
               0;
    const uint32_t strip = tiff->TIFFComputeStrip(tiff->handle, block->top, plane);
    return tiff->TIFFReadEncodedStrip(tiff->handle, strip, block->bytes,
                                      (tmsize_t)(block->stride * block->height)) > 0;
}

static FxStatus read_blocks(const FxVips *vips, const Tiff *tiff, void *samples) {
    Block block = {.width = tiff->width,
                   .channels = tiff->planes == PLANARCONFIG_SEPARATE ? 1 : tiff->channels};
    uint32_t depth = 1;
    tiff->TIFFGetFieldDefaulted(tiff->handle, TIFFTAG_ROWSPERSTRIP, &block.height);
    block.height = block.height < tiff->height ? block.height : tiff->height;
    tiff->TIFFGetField(tiff->handle, TIFFTAG_TILEWIDTH, &block.width);
    tiff->TIFFGetField(tiff->handle, TIFFTAG_TILELENGTH, &block.height);
    tiff->TIFFGetField(tiff->handle, TIFFTAG_TILEDEPTH, &depth);
    if (depth != 1)
        return fx_image_refuse(vips->file, vips->form, "a volume is not supported");
    FX_TRY(fx_image_check_size(vips->file, block.width, block.height));
    block.stride = ((size_t)block.width * block.channels * tiff->bits + 7) / 8;
    /* With room for `short_at` to read past the end. */
    block.bytes = (uint8_t *)FX_NEW(vips->file->arena, double, block.stride *block.height / 8 + 2);
    for (block.plane = 0; block.plane < tiff->channels; block.plane += block.channels)
        for (block.top = 0; block.top < tiff->height; block.top += block.height)
            for (block.left = 0; block.left < tiff->width; block.left += block.width) {
                if (!read_block(tiff, &block))
                    return fx_vips_refuse(vips);
                place_block(tiff, &block, samples);
            }
    return FX_OK;
}

/* libvips saves the alpha of linear floats as up to 255. A renderer's filter overshoots 1 by far
 * less than 1. */
static void normalise_alpha(const Tiff *tiff, size_t first, float *samples, size_t count) {
    float most = 0;
    for (size_t at = first; at < count; at += tiff->channels)
        most = isfinite(samples[at]) ? fmaxf(most, samples[at]) : most;
    for (size_t at = first; at < count && most > 2; at += tiff->channels)
        samples[at] /= UINT8_MAX;
}

static FxStatus unpack(FxVips *vips, const Tiff *tiff) {
    FxArena *arena = vips->file->arena;
    FX_TRY(fx_image_check_size(vips->file, tiff->width, tiff->height));
    const size_t count = (size_t)tiff->width * tiff->height * tiff->channels;
    void *const samples = is_float(tiff) ? (void *)FX_NEW(arena, float, count)
                                         : (void *)FX_NEW(arena, uint16_t, count);
    FX_TRY(read_blocks(vips, tiff, samples));
    if (is_float(tiff) && tiff->colors + vips->stated.spares < tiff->channels)
        normalise_alpha(tiff, tiff->colors + vips->stated.spares, samples, count);
    uint32_t size = 0;
    const char *profile = NULL;
    if (tiff->TIFFGetField(tiff->handle, TIFFTAG_ICCPROFILE, &size, &profile))
        vips->stated.profile = (FxBytes){fx_arena_string(arena, profile, size), size};
    vips->stated.colors = tiff->colors;
    vips->orientation = tiff->orientation;
    return fx_vips_adopt(vips, samples, (FxSize){tiff->width, tiff->height}, tiff->channels,
                         is_float(tiff) ? VIPS_FORMAT_FLOAT : VIPS_FORMAT_USHORT);
}

static FxStatus convert_ycbcr(FxVips *vips, const Tiff *tiff) {
    FX_TRY(fx_image_check_size(vips->file, tiff->width, tiff->height));
    uint32_t *words = FX_NEW(vips->file->arena, uint32_t, (size_t)tiff->width * tiff->height);
    if (!tiff->TIFFReadRGBAImageOriented(tiff->handle, tiff->width, tiff->height, words,
                                         ORIENTATION_TOPLEFT, 1))
        return fx_vips_refuse(vips);
    return fx_vips_adopt(vips, words, (FxSize){tiff->width, tiff->height}, 4, VIPS_FORMAT_UCHAR);
}

static FxStatus load(FxVips *vips, Tiff *tiff) {
    read_tags(tiff);
    if (tiff->model == PHOTOMETRIC_YCBCR && tiff->compression != COMPRESSION_JPEG)
        return convert_ycbcr(vips, tiff);
    const uint16_t alpha = find_alpha(tiff, &vips->stated);
    if (tiff->model == PHOTOMETRIC_MINISBLACK || tiff->model == PHOTOMETRIC_MINISWHITE)
        vips->stated.colors = 1;
    if (tiff->bits && needs_unpacking(tiff)) {
        vips->stated.is_premultiplied = alpha == EXTRASAMPLE_ASSOCALPHA;
        return unpack(vips, tiff);
    }
    if (tiff->bits == 24 || (tiff->bits > 8 && tiff->bits % 8))
        return fx_image_refuse(
            vips->file, vips->form,
            fx_format(vips->file->arena, "such samples of %d bits are not supported", tiff->bits));
    return FX_OK;
}

FxStatus fx_vips_load_tiff(FxVips *vips) {
#define X(name) {#name, offsetof(Tiff, name)},
    static const FxLibrarySymbol symbols[] = {CALLS(X)};
#undef X
    Tiff tiff = {0};
    FX_TRY(fx_vips_find(vips, symbols, FX_COUNT_OF(symbols), &tiff));
    tiff.handle = tiff.TIFFOpen(vips->file->path, "rm");
    if (!tiff.handle)
        return FX_OK;
    const FxStatus status = load(vips, &tiff);
    tiff.TIFFClose(tiff.handle);
    return status;
}
