#include "tools/media/still.h"

#include "tools/media/exr.h"
#include "tools/media/png.h"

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

FxStatus fx_still_read(const char *path, FxBytes content, const FxStillHeader *wanted, void *pixels,
                       FxError *error) {
    FxStillHeader found;
    if (!fx_png_inspect(content, &found))
        return fx_exr_read(path, content, wanted, pixels, error);
    FX_TRY(fx_png_read(path, content, wanted, pixels, error));
    if (found.has_alpha && !wanted->has_alpha)
        lay_over_black(wanted, pixels);
    return FX_OK;
}
