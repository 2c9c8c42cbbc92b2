/* The rows of a decoded frame as linear light. The arithmetic is all here, not in swscale, so it
 * is exact for RGB files and the same with every build of FFmpeg. */
#ifndef FX_COMPILER_ASSETS_PIXELS_H
#define FX_COMPILER_ASSETS_PIXELS_H

#include "compiler/assets/media.h"

typedef struct {
    const FxMedia *media;
    const AVPixFmtDescriptor *layout;
    uint32_t *words[2];
    float *channels[4]; /* of the latest row: red, green, blue and straight alpha, from 0 to 1 */
    float *light;       /* by 16-bit sRGB code, and negative until it is needed */
} FxPixelReader;

FxStatus fx_pixels_open(FxArena *arena, const FxMedia *media, FxPixelReader *reader,
                        FxError *error);
void fx_pixels_read(FxPixelReader *reader, int row);

/* How the stored picture is set upright: its axes are swapped, and then each is reversed. */
typedef struct {
    bool swaps, flips_x, flips_y;
} FxOrientation;

/* Of the latest frame. */
FxOrientation fx_media_orientation(const FxMedia *media);

#endif
