#include "compiler/assets/video/webp.h"

#include <string.h>
#include <webp/demux.h>

#define WEBP_CALLS(X)               \
    X(WebPAnimDecoderDelete)        \
    X(WebPAnimDecoderGetNext)       \
    X(WebPAnimDecoderHasMoreFrames) \
    X(WebPAnimDecoderNewInternal)   \
    X(WebPGetFeaturesInternal)

struct FxWebp {
    WEBP_CALLS(FX_SYMBOL_POINTER)
    WebPData data;
    WebPBitstreamFeatures features;
    WebPAnimDecoder *decoder;
    int stated_end;     /* of the latest frame, in milliseconds */
    int64_t start, end; /* of the same, as it is shown */
};

static FxStatus damaged(FxError *error) {
    return FX_FAIL(error, FX_BAD_INPUT, "it is damaged or cut short");
}

bool fx_webp_recognise(FxBytes content) {
    const char *bytes = content.data;
    return content.size >= 12 && memcmp(bytes, "RIFF", 4) == 0 && memcmp(bytes + 8, "WEBP", 4) == 0;
}

FxStatus fx_webp_measure(FxArena *arena, FxBytes content, FxWebp **webp, int size[2],
                         FxError *error) {
    static const char *const file = "libwebpdemux.so.2";
#define X(name) {#name, offsetof(FxWebp, name)},
    static const FxLibrarySymbol symbols[] = {WEBP_CALLS(X)};
#undef X
    FxWebp *made = *webp = FX_NEW(arena, FxWebp, 1);
    made->data = (WebPData){content.data, content.size};
    FX_TRY(fx_library_load("that needs libwebp", &file, 1, symbols, FX_COUNT_OF(symbols), made,
                           error));
    if (made->WebPGetFeaturesInternal(content.data, content.size, &made->features,
                                      WEBP_DECODER_ABI_VERSION) != VP8_STATUS_OK)
        return damaged(error);
    size[0] = made->features.width;
    size[1] = made->features.height;
    return FX_OK;
}

FxStatus fx_webp_next(FxWebp *webp, FxMedia *media, bool *has_frame, double *gap, FxError *error) {
    if (!webp->decoder)
        webp->decoder = webp->WebPAnimDecoderNewInternal(&webp->data, NULL, WEBP_DEMUX_ABI_VERSION);
    if (!webp->decoder)
        return damaged(error);
    webp->start = webp->end;
    *has_frame = webp->WebPAnimDecoderHasMoreFrames(webp->decoder);
    if (!*has_frame)
        return FX_OK;
    uint8_t *pixels;
    int stated_end;
    if (!webp->WebPAnimDecoderGetNext(webp->decoder, &pixels, &stated_end))
        return damaged(error);
    /* As in browsers, a frame that states next to no time lasts a tenth of a second. */
    const int64_t stated = (int64_t)stated_end - webp->stated_end;
    webp->stated_end = stated_end;
    webp->end += stated <= 10 ? 100 : stated;
    *gap = (double)(webp->end - webp->start) / 1000;

    AVFrame *frame = media->frame;
    media->av.av_frame_unref(frame);
    frame->format = AV_PIX_FMT_RGBA;
    frame->width = webp->features.width;
    frame->height = webp->features.height;
    if (media->av.av_frame_get_buffer(frame, 0) < 0)
        return fx_media_no_memory(error);
    const int row_size = 4 * frame->width;
    media->av.av_image_copy_plane(frame->data[0], frame->linesize[0], pixels, row_size, row_size,
                                  frame->height);
    return FX_OK;
}

double fx_webp_time(const FxWebp *webp) {
    return (double)webp->start / 1000;
}

void fx_webp_close(FxWebp *webp) {
    if (webp && webp->decoder)
        webp->WebPAnimDecoderDelete(webp->decoder);
}
