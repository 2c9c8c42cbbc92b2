/* TIFFs of YCbCr that is not in a JPEG, as FFmpeg saves a frame of video. libvips takes those for
 * RGB, so libtiff converts them first. */
#include "compiler/assets/image_rows.h"
#include "compiler/assets/vips.h"

#include <tiffio.h>

#define CALLS(X)    \
    X(TIFFClose)    \
    X(TIFFGetField) \
    X(TIFFOpen)     \
    X(TIFFReadRGBAImageOriented)

typedef struct {
    CALLS(FX_SYMBOL_POINTER)
} Calls;

static bool has_plain_ycbcr(const Calls *calls, TIFF *tiff) {
    uint16_t model = 0;
    uint16_t compression = 0;
    calls->TIFFGetField(tiff, TIFFTAG_PHOTOMETRIC, &model);
    calls->TIFFGetField(tiff, TIFFTAG_COMPRESSION, &compression);
    return model == PHOTOMETRIC_YCBCR && compression != COMPRESSION_JPEG;
}

static FxStatus convert(FxVips *vips, const Calls *calls, TIFF *tiff) {
    uint32_t width = 0;
    uint32_t height = 0;
    calls->TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &width);
    calls->TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &height);
    FX_TRY(fx_image_check_size(vips->file, width, height));
    uint32_t *words = FX_NEW(vips->file->arena, uint32_t, (size_t)width * height);
    if (!calls->TIFFReadRGBAImageOriented(tiff, width, height, words, ORIENTATION_TOPLEFT, 1))
        return fx_vips_refuse(vips);
    VipsImage *image = vips->vips_image_new_from_memory(
        words, sizeof *words * width * height, (int)width, (int)height, 4, VIPS_FORMAT_UCHAR);
    return fx_vips_advance(vips, !image, &image);
}

FxStatus fx_vips_load_ycbcr(FxVips *vips) {
#define X(name) {#name, offsetof(Calls, name)},
    static const FxLibrarySymbol symbols[] = {CALLS(X)};
#undef X
    Calls calls;
    FX_TRY(fx_vips_find(vips, symbols, FX_COUNT_OF(symbols), &calls));
    TIFF *tiff = calls.TIFFOpen(vips->file->path, "rm");
    const FxStatus status =
        tiff && has_plain_ycbcr(&calls, tiff) ? convert(vips, &calls, tiff) : FX_OK;
    if (tiff)
        calls.TIFFClose(tiff);
    return status;
}
