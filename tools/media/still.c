#include "tools/media/still.h"

#include "base/color.h"
#include "tools/media/exr.h"
#include "tools/media/png.h"

#include <stdlib.h>

bool fx_still_inspect(FxBytes content, FxStillHeader *header) {
    return fx_png_inspect(content, header) || fx_exr_inspect(content, header);
}

/* The levels are blended, as a browser or an editor would. */
static void lay_over_black(const FxStillHeader *header, void *pixels) {
    uint8_t *bytes = pixels;
    uint16_t *words = pixels;
    for (size_t i = 0; i < (size_t)header->width * header->height * 4; i++) {
        const bool is_alpha = i % 4 == 3;
        if (header->samples == FX_SAMPLES_8)
            bytes[i] = is_alpha ? UINT8_MAX : (uint8_t)((bytes[i] * bytes[i | 3] + 127) / 255);
        else
            words[i] = is_alpha ? UINT16_MAX
                                : (uint16_t)(((uint32_t)words[i] * words[i | 3] + 32767) / 65535);
    }
}

static FxStatus read_png(const char *path, FxBytes content, const FxStillHeader *wanted,
                         bool has_alpha, void *pixels, FxError *error) {
    FX_TRY(fx_png_read(path, content, wanted, pixels, error));
    if (has_alpha && !wanted->has_alpha)
        lay_over_black(wanted, pixels);
    return FX_OK;
}

static FxStatus read_png_dithered(const char *path, FxBytes content, const FxStillHeader *wanted,
                                  bool has_alpha, uint8_t *bytes, FxError *error) {
    FxStillHeader deep = *wanted;
    deep.samples = FX_SAMPLES_16;
    uint16_t *words = calloc((size_t)deep.width * deep.height, 4 * sizeof *words);
    if (!words)
        return FX_FAIL(error, FX_MACHINE, "out of memory for %s", path);
    const FxStatus status = read_png(path, content, &deep, has_alpha, words, error);
    size_t at = 0;
    for (uint32_t y = 0; y < deep.height; y++)
        for (uint32_t x = 0; x < deep.width; x++)
            for (int i = 0; i < 4; i++, at++)
                bytes[at] = (uint8_t)((float)words[at] / 257 + fx_dither_at(x, y, 1.0F / 32));
    free(words);
    return status;
}

FxStatus fx_still_read(const char *path, FxBytes content, const FxStillHeader *wanted, void *pixels,
                       FxError *error) {
    FxStillHeader found;
    if (!fx_png_inspect(content, &found))
        return fx_exr_read(path, content, wanted, pixels, error);
    return found.samples == FX_SAMPLES_16 && wanted->samples == FX_SAMPLES_8
               ? read_png_dithered(path, content, wanted, found.has_alpha, pixels, error)
               : read_png(path, content, wanted, found.has_alpha, pixels, error);
}
