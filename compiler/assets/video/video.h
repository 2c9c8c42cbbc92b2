/* A video as the library reads it: streams that the player decodes, and all that
 * stdlib/core/video.fx needs to convert their frames to linear light. */
#ifndef FX_COMPILER_ASSETS_VIDEO_VIDEO_H
#define FX_COMPILER_ASSETS_VIDEO_VIDEO_H

#include "compiler/assets/video/clip.h"
#include "compiler/assets/video/color.h"

typedef struct {
    double start, duration; /* seconds of the file */
    uint32_t height;        /* the most rows, once it is upright */
} FxVideoPart;

/* Where a component's samples lie in a decoded frame, in bytes, and their bits. */
typedef struct {
    uint32_t start, across, down, mask;
} FxSamples;

typedef struct {
    FxClip clip;
    FxVideoColor color;
    FxVideoOrientation orientation;
    uint32_t size[2];     /* upright, in square pixels */
    FxSamples samples[4]; /* alpha's are in the clip's matte if it has one, and all 0 if opaque */
    uint32_t chroma_shift[2];
    double alpha_gain, alpha_offset;
    bool is_premultiplied; /* as only HEVC can say */
    bool is_deep;          /* its samples have more than 8 bits */
} FxVideo;

FxStatus fx_video_import(FxArena *arena, const char *path, FxBytes content, FxVideoPart part,
                         FxVideo *video, FxError *error);

#endif
