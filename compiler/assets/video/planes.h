/* Frames of any kind of pixels as the planes that x264 takes. No colour is converted: YUV stays YUV
 * with the first frame's matrix and range, and RGB is three planes in the order of GBRP. */
#ifndef FX_COMPILER_ASSETS_VIDEO_PLANES_H
#define FX_COMPILER_ASSETS_VIDEO_PLANES_H

#include "compiler/assets/video/color.h"

#include <libswscale/swscale.h>

#define FX_SCALER_CALLS(X)      \
    X(sws_freeContext)          \
    X(sws_getCachedContext)     \
    X(sws_getCoefficients)      \
    X(sws_setColorspaceDetails) \
    X(sws_scale)

typedef struct {
    FX_SCALER_CALLS(FX_SYMBOL_POINTER)
    const FxMedia *media;
    enum AVPixelFormat coded, matte; /* as x264 is told; `matte` is none without alpha */
    enum AVPixelFormat meant;        /* what the planes of `coded` hold */
    int padded[2];                   /* the size, in whole samples of chroma */
    bool is_opaque;                  /* in every frame so far */
    FxVideoColor color;              /* of the first frame */
    struct SwsContext *scaler, *widener;
    AVFrame *scaled;
    AVFrame *wide; /* the frame as 16-bit RGBA, where it must pass through that */
} FxPlanes;

/* For frames like `first`, brought to `size`. Close it whatever this gives. */
FxStatus fx_planes_open(FxPlanes *planes, const FxMedia *media, const AVFrame *first,
                        const int size[2], FxError *error);
/* `matte` is null without alpha. */
FxStatus fx_planes_fill(FxPlanes *planes, const AVFrame *frame, AVFrame *coded, AVFrame *matte,
                        FxError *error);
/* All zero is closed. */
void fx_planes_close(FxPlanes *planes);

/* For a still: a whole frame as RGBA of 8 or 16 bits. */
FxStatus fx_frame_to_rgba(const FxMedia *media, const AVFrame *frame, bool is_deep, uint8_t *pixels,
                          int stride, FxError *error);

static inline bool fx_is_yuv(const AVPixFmtDescriptor *layout) {
    return layout->nb_components >= 3 && !(layout->flags & AV_PIX_FMT_FLAG_RGB);
}

#endif
