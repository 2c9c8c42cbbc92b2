/* How a video's samples convert to linear light: by its tags, or without them as players assume. */
#ifndef FX_COMPILER_ASSETS_VIDEO_COLOR_H
#define FX_COMPILER_ASSETS_VIDEO_COLOR_H

#include "compiler/assets/media.h"

/* stdlib/core/video_light.fx has the same list. */
typedef enum {
    FX_TRANSFER_SRGB,
    FX_TRANSFER_LINEAR,
    FX_TRANSFER_HLG,
    FX_TRANSFER_PQ
} FxTransfer;

typedef struct {
    /* Coded red, green and blue from 0 to 1: each is a row times (the three samples, 1). */
    double matrix[3][4];
    FxTransfer transfer;
    bool is_wide;       /* its primaries are not sRGB's */
    double gamut[3][3]; /* sRGB's linear light from its own */
    double siting[2];   /* where chroma lies among the pixels that share it, from 0 to 1 */
} FxVideoColor;

/* That of a frame of YUV. */
enum AVColorSpace fx_video_matrix(const AVFrame *frame);
/* `frame` is the file's, and `format` is that of the samples as they are stored. */
FxStatus fx_video_color(const FxMedia *media, const AVFrame *frame, enum AVPixelFormat format,
                        FxVideoColor *color, FxError *error);

#endif
