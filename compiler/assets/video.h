/* Moving pictures as the library reads them. A pack has no decoder, so every frame is kept, at a
 * byte a pixel: each block of 4 x 4 has two colours, and each pixel one of 16 shades between them.
 */
#ifndef FX_COMPILER_ASSETS_VIDEO_H
#define FX_COMPILER_ASSETS_VIDEO_H

#include "base/text.h"

typedef struct {
    double start, duration; /* seconds of the file */
    uint32_t height;        /* the most rows */
} FxVideoPart;

/* Blocks run by rows from the top left, a frame after a frame. */
typedef struct {
    uint32_t width, height, frame_count, block_count;
    bool is_reduced;   /* further than was asked */
    float *times;      /* at which each frame is first shown; the first is 0 */
    double duration;   /* until the last frame ends */
    uint32_t *ends[2]; /* bytes of sRGB red, green, blue and straight alpha */
    uint32_t *shades;  /* two words a block, and four bits a pixel, from the lowest */
} FxVideo;

/* Frames are reduced until all of them hold at most FX_MAX_VIDEO_PIXELS. */
FxStatus fx_video_import(FxArena *arena, const char *path, FxBytes content, FxVideoPart part,
                         FxVideo *video, FxError *error);

#endif
