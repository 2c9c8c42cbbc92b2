/* Portable float maps, whose rows run upward. Some versions of libvips turn them over. */
#include "compiler/assets/image/color_space.h"
#include "compiler/assets/image/form.h"
#include "compiler/assets/image/rows.h"

#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_HEADER = 100,
    UPSIDE_DOWN = 4 /* as an EXIF orientation */
};

/* After "PF", or "Pf" for grey, come the width, the height, and a scale that is negative if the low
 * byte is first. */
FxStatus fx_image_read_pfm(const FxImageFile *file, const FxImageForm *form, FxStill *still) {
    const FxBytes content = file->content;
    char header[LONGEST_HEADER + 1] = {0};
    memcpy(header, content.data, content.size < LONGEST_HEADER ? content.size : LONGEST_HEADER);
    char *end = header + strlen("PF");
    const long width = strtol(end, &end, 10);
    const long height = strtol(end, &end, 10);
    FX_TRY(fx_image_check_size(file, width, height));
    end += strspn(end, " \n");
    const bool is_swapped = *end != '-';
    const size_t start = (size_t)(end - header) + strcspn(end, "\n") + 1;
    const uint32_t colors = header[1] == 'F' ? 3 : 1;
    const size_t length = (size_t)width * colors;
    if (content.size < start + length * (size_t)height * sizeof(float))
        return fx_image_refuse(file, form, "it ends too soon");
    const FxSampleLayout layout = {(uint32_t)width, colors, colors, .size = sizeof(float)};
    FxColorSpace space;
    FX_TRY(fx_color_space_open(file->arena, &layout, &space, file->error));
    FxImageRows rows = fx_image_rows_begin(file->arena, (FxSize){layout.width, (uint32_t)height},
                                           UPSIDE_DOWN, FX_TEXELS_HALVES, still);
    float *samples = FX_NEW(file->arena, float, length);
    const char *next = (const char *)content.data + start;
    for (long y = 0; y < height; y++) {
        for (size_t i = 0; i < length; i++, next += sizeof(float)) {
            uint32_t bits;
            memcpy(&bits, next, sizeof bits);
            bits = is_swapped ? __builtin_bswap32(bits) : bits;
            memcpy(&samples[i], &bits, sizeof bits);
        }
        fx_color_space_convert(&space, samples, rows.light);
        fx_image_rows_add_light(&rows);
    }
    fx_color_space_close(&space);
    return FX_OK;
}
