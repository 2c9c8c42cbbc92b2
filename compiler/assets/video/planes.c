#include "compiler/assets/video/planes.h"

/* By depth, and then by how far chroma is reduced. */
static const enum AVPixelFormat opaque_formats[2][3] = {
    {AV_PIX_FMT_YUV444P, AV_PIX_FMT_YUV422P, AV_PIX_FMT_YUV420P},
    {AV_PIX_FMT_YUV444P10, AV_PIX_FMT_YUV422P10, AV_PIX_FMT_YUV420P10},
};

static const enum AVPixelFormat clear_formats[2][3] = {
    {AV_PIX_FMT_YUVA444P, AV_PIX_FMT_YUVA422P, AV_PIX_FMT_YUVA420P},
    {AV_PIX_FMT_YUVA444P10, AV_PIX_FMT_YUVA422P10, AV_PIX_FMT_YUVA420P10},
};

static FxStatus load_scaler(FxPlanes *planes, FxError *error) {
    static const char *const file = "libswscale.so." AV_STRINGIFY(LIBSWSCALE_VERSION_MAJOR);
#define X(name) {#name, offsetof(FxPlanes, name)},
    static const FxLibrarySymbol symbols[] = {FX_SCALER_CALLS(X)};
#undef X
    return fx_library_load("that needs the FFmpeg libraries", &file, 1, symbols,
                           FX_COUNT_OF(symbols), planes, error);
}

FxStatus fx_planes_open(FxPlanes *planes, const FxMedia *media, const AVFrame *first,
                        const int size[2], FxError *error) {
    *planes = (FxPlanes){.is_opaque = true};
    FX_TRY(load_scaler(planes, error));
    planes->media = media;
    const AVPixFmtDescriptor *layout = media->av.av_pix_fmt_desc_get(first->format);
    FX_TRY(fx_video_color(media, first, first->format, &planes->color, error));
    const bool is_deep = layout->comp[0].depth > 8;
    const bool has_alpha = layout->flags & AV_PIX_FMT_FLAG_ALPHA;
    /* Alpha weighs the colours that are reduced, which needs them as RGB. */
    const bool is_weighed = has_alpha && size[1] < first->height;
    const bool is_rgb = !fx_is_yuv(layout) || is_weighed;
    const int reduction = is_rgb || !layout->log2_chroma_w ? 0 : !layout->log2_chroma_h ? 1 : 2;
    planes->coded = planes->meant = opaque_formats[is_deep][reduction];
    planes->matte = !has_alpha ? AV_PIX_FMT_NONE : is_deep ? AV_PIX_FMT_GRAY10 : AV_PIX_FMT_GRAY8;
    planes->padded[0] = FFALIGN(size[0], reduction > 0 ? 2 : 1);
    planes->padded[1] = FFALIGN(size[1], reduction > 1 ? 2 : 1);
    AVFrame *scaled = planes->scaled = media->av.av_frame_alloc();
    planes->wide = media->av.av_frame_alloc();
    if (!scaled || !planes->wide)
        return fx_media_no_memory(error);
    scaled->width = size[0];
    scaled->height = size[1];
    scaled->format = has_alpha ? clear_formats[is_deep][reduction] : planes->coded;
    scaled->colorspace = fx_video_matrix(first);
    scaled->color_range = first->color_range;
    if (is_rgb) {
        planes->meant = is_deep ? AV_PIX_FMT_GBRP10 : AV_PIX_FMT_GBRP;
        scaled->format = is_deep || is_weighed ? AV_PIX_FMT_RGBA64 : AV_PIX_FMT_RGBA;
    }
    return media->av.av_frame_get_buffer(scaled, 0) < 0 ? fx_media_no_memory(error) : FX_OK;
}

/* swscale would bring these to the limited range. */
static enum AVPixelFormat without_range(enum AVPixelFormat format) {
    static const enum AVPixelFormat twins[][2] = {
        {AV_PIX_FMT_YUVJ420P, AV_PIX_FMT_YUV420P}, {AV_PIX_FMT_YUVJ422P, AV_PIX_FMT_YUV422P},
        {AV_PIX_FMT_YUVJ444P, AV_PIX_FMT_YUV444P}, {AV_PIX_FMT_YUVJ440P, AV_PIX_FMT_YUV440P},
        {AV_PIX_FMT_YUVJ411P, AV_PIX_FMT_YUV411P},
    };
    for (size_t i = 0; i < FX_COUNT_OF(twins); i++)
        if (format == twins[i][0])
            return twins[i][1];
    return format;
}

static bool is_yuv_frame(const FxPlanes *planes, const AVFrame *frame) {
    return fx_is_yuv(planes->media->av.av_pix_fmt_desc_get(frame->format));
}

/* Between two of YUV, the matrix and the range must be the same. */
static FxStatus convert(const FxPlanes *planes, struct SwsContext **scaler, const AVFrame *from,
                        const AVFrame *to, FxError *error) {
    *scaler = planes->sws_getCachedContext(
        *scaler, from->width, from->height, without_range(from->format), to->width, to->height,
        to->format,
        SWS_BICUBIC | SWS_BITEXACT | SWS_ACCURATE_RND | SWS_FULL_CHR_H_INT | SWS_FULL_CHR_H_INP,
        NULL, NULL, NULL);
    if (!*scaler)
        return FX_FAIL(error, FX_BAD_INPUT,
                       "its pixels are %s, a form that is not read; save it as H.264 or ProRes",
                       planes->media->av.av_pix_fmt_desc_get(from->format)->name);
    if (is_yuv_frame(planes, from) != is_yuv_frame(planes, to)) {
        const AVFrame *yuv = is_yuv_frame(planes, from) ? from : to;
        const int *weights = planes->sws_getCoefficients((int)fx_video_matrix(yuv));
        const bool is_full = yuv->color_range == AVCOL_RANGE_JPEG;
        planes->sws_setColorspaceDetails(*scaler, weights, is_full, weights, is_full, 0, 1 << 16,
                                         1 << 16);
    }
    planes->sws_scale(*scaler, (const uint8_t *const *)from->data, from->linesize, 0, from->height,
                      to->data, to->linesize);
    return FX_OK;
}

FxStatus fx_frame_to_rgba(const FxMedia *media, const AVFrame *frame, bool is_deep, uint8_t *pixels,
                          int stride, FxError *error) {
    FxPlanes planes = {.media = media};
    AVFrame rgba = {.linesize = {stride},
                    .width = frame->width,
                    .height = frame->height,
                    .format = is_deep ? AV_PIX_FMT_RGBA64 : AV_PIX_FMT_RGBA};
    rgba.data[0] = pixels;
    FX_TRY(load_scaler(&planes, error));
    const FxStatus status = convert(&planes, &planes.scaler, frame, &rgba, error);
    fx_planes_close(&planes);
    return status;
}

/* Multiplies the colours of 16-bit RGBA by its alpha, or divides them. */
static void scale_by_alpha(const AVFrame *frame, bool divides) {
    for (ptrdiff_t y = 0; y < frame->height; y++) {
        uint16_t *pixel = (uint16_t *)(frame->data[0] + y * frame->linesize[0]);
        for (int x = 0; x < frame->width; x++, pixel += 4)
            for (int c = 0; c < 3 && pixel[3] < UINT16_MAX; c++)
                pixel[c] =
                    (uint16_t)(divides ? FFMIN(pixel[c] * 65535U / FFMAX(pixel[3], 1U), 65535U)
                                       : (uint32_t)pixel[c] * pixel[3] / 65535);
    }
}

/* Clips that were joined may each have a matrix and a range of their own. */
static FxStatus scale(FxPlanes *planes, const AVFrame *frame, FxError *error) {
    const FxMedia *media = planes->media;
    const AVFrame *scaled = planes->scaled;
    FxVideoColor color;
    FX_TRY(fx_video_color(media, frame, frame->format, &color, error));
    if (color.transfer != planes->color.transfer || color.gamut[0][0] != planes->color.gamut[0][0])
        return FX_FAIL(error, FX_BAD_INPUT,
                       "its transfer or primaries change part way, a form that is not read; take "
                       "each part with `start` and `duration`");
    const bool is_weighed = planes->matte != AV_PIX_FMT_NONE && scaled->height < frame->height &&
                            scaled->format == AV_PIX_FMT_RGBA64;
    const bool is_alike =
        fx_video_matrix(frame) == scaled->colorspace &&
        (frame->color_range == AVCOL_RANGE_JPEG) == (scaled->color_range == AVCOL_RANGE_JPEG);
    if (!is_weighed && (is_alike || !is_yuv_frame(planes, frame)))
        return convert(planes, &planes->scaler, frame, scaled, error);
    AVFrame *wide = planes->wide;
    if (wide->width != frame->width || wide->height != frame->height) {
        media->av.av_frame_unref(wide);
        wide->width = frame->width;
        wide->height = frame->height;
        wide->format = AV_PIX_FMT_RGBA64;
        if (media->av.av_frame_get_buffer(wide, 0) < 0)
            return fx_media_no_memory(error);
    }
    FX_TRY(convert(planes, &planes->widener, frame, wide, error));
    if (is_weighed)
        scale_by_alpha(wide, false);
    FX_TRY(convert(planes, &planes->scaler, wide, scaled, error));
    if (is_weighed)
        scale_by_alpha(scaled, true);
    return FX_OK;
}

/* Copies a component of `scaled` to a plane, which repeats the last row and column. Gives whether
 * every sample is the greatest that there can be. */
static bool copy_component(const FxPlanes *planes, int component, AVFrame *to, int plane) {
    const FxMedia *media = planes->media;
    const AVFrame *from = planes->scaled;
    const AVPixFmtDescriptor *layout = media->av.av_pix_fmt_desc_get(from->format);
    const AVComponentDescriptor source = layout->comp[component];
    const int depth = media->av.av_pix_fmt_desc_get(to->format)->comp[0].depth;
    const int shifts[] = {plane ? layout->log2_chroma_w : 0, plane ? layout->log2_chroma_h : 0};
    const int width = AV_CEIL_RSHIFT(from->width, shifts[0]);
    const int height = AV_CEIL_RSHIFT(from->height, shifts[1]);
    const int padded = to->width >> shifts[0];
    uint32_t common = UINT16_MAX;
    for (ptrdiff_t y = 0; y < to->height >> shifts[1]; y++) {
        const uint8_t *row =
            from->data[source.plane] + FFMIN(y, height - 1) * from->linesize[source.plane];
        uint8_t *target = to->data[plane] + y * to->linesize[plane];
        for (ptrdiff_t x = 0; x < padded; x++) {
            const uint8_t *sample = row + FFMIN(x, width - 1) * source.step + source.offset;
            if (depth == 8)
                common &= target[x] = sample[source.depth > 8];
            else
                common &= ((uint16_t *)target)[x] =
                    *(const uint16_t *)sample >> (source.depth - depth);
        }
    }
    return common == (1U << depth) - 1;
}

FxStatus fx_planes_fill(FxPlanes *planes, const AVFrame *frame, AVFrame *coded, AVFrame *matte,
                        FxError *error) {
    FX_TRY(scale(planes, frame, error));
    const AVPixFmtDescriptor *meant = planes->media->av.av_pix_fmt_desc_get(planes->meant);
    for (int component = 0; component < 3; component++)
        copy_component(planes, component, coded, meant->comp[component].plane);
    if (matte)
        planes->is_opaque &= copy_component(planes, 3, matte, 0);
    return FX_OK;
}

void fx_planes_close(FxPlanes *planes) {
    if (!planes->media)
        return;
    planes->sws_freeContext(planes->scaler);
    planes->sws_freeContext(planes->widener);
    planes->media->av.av_frame_free(&planes->wide);
    planes->media->av.av_frame_free(&planes->scaled);
}
