#include "compiler/assets/planes.h"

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

FxStatus fx_planes_open(FxPlanes *planes, const FxMedia *media, const int size[2], FxError *error) {
    *planes = (FxPlanes){.is_opaque = true};
    FX_TRY(load_scaler(planes, error));
    planes->media = media;
    const AVPixFmtDescriptor *layout = media->av.av_pix_fmt_desc_get(media->frame->format);
    const bool is_deep = layout->comp[0].depth > 8;
    const bool has_alpha = layout->flags & AV_PIX_FMT_FLAG_ALPHA;
    const int reduction = !layout->log2_chroma_w ? 0 : !layout->log2_chroma_h ? 1 : 2;
    planes->coded = planes->meant = opaque_formats[is_deep][reduction];
    planes->matte = !has_alpha ? AV_PIX_FMT_NONE : is_deep ? AV_PIX_FMT_GRAY10 : AV_PIX_FMT_GRAY8;
    planes->padded[0] = FFALIGN(size[0], reduction > 0 ? 2 : 1);
    planes->padded[1] = FFALIGN(size[1], reduction > 1 ? 2 : 1);
    AVFrame *scaled = planes->scaled = media->av.av_frame_alloc();
    if (!scaled)
        return fx_media_no_memory(error);
    scaled->width = size[0];
    scaled->height = size[1];
    scaled->format = has_alpha ? clear_formats[is_deep][reduction] : planes->coded;
    if (!fx_is_yuv(layout)) {
        planes->meant = is_deep ? AV_PIX_FMT_GBRP10 : AV_PIX_FMT_GBRP;
        scaled->format = is_deep ? AV_PIX_FMT_RGBA64 : AV_PIX_FMT_RGBA;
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

static FxStatus open_scaler(FxPlanes *planes, const AVFrame *frame, const AVFrame *scaled,
                            FxError *error) {
    planes->scaler = planes->sws_getCachedContext(
        planes->scaler, frame->width, frame->height, without_range(frame->format), scaled->width,
        scaled->height, scaled->format,
        SWS_BICUBIC | SWS_BITEXACT | SWS_ACCURATE_RND | SWS_FULL_CHR_H_INT | SWS_FULL_CHR_H_INP,
        NULL, NULL, NULL);
    if (!planes->scaler)
        return FX_FAIL(error, FX_BAD_INPUT,
                       "its pixels are %s, a form that is not read; save it as H.264 or ProRes",
                       planes->media->av.av_pix_fmt_desc_get(frame->format)->name);
    return FX_OK;
}

static void scale(const FxPlanes *planes, const AVFrame *frame, const AVFrame *scaled) {
    planes->sws_scale(planes->scaler, (const uint8_t *const *)frame->data, frame->linesize, 0,
                      frame->height, scaled->data, scaled->linesize);
}

FxStatus fx_frame_to_rgba(const FxMedia *media, const AVFrame *frame, enum AVColorSpace matrix,
                          bool is_deep, uint8_t *pixels, int stride, FxError *error) {
    FxPlanes planes = {.media = media};
    AVFrame rgba = {.linesize = {stride},
                    .width = frame->width,
                    .height = frame->height,
                    .format = is_deep ? AV_PIX_FMT_RGBA64 : AV_PIX_FMT_RGBA};
    rgba.data[0] = pixels;
    FX_TRY(load_scaler(&planes, error));
    FX_TRY(open_scaler(&planes, frame, &rgba, error));
    const int *weights = planes.sws_getCoefficients((int)matrix);
    const int one = 1 << 16;
    if (fx_is_yuv(media->av.av_pix_fmt_desc_get(frame->format)))
        planes.sws_setColorspaceDetails(planes.scaler, weights,
                                        frame->color_range == AVCOL_RANGE_JPEG, weights, 1, 0, one,
                                        one);
    scale(&planes, frame, &rgba);
    fx_planes_close(&planes);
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
                common &= target[x] = *sample;
            else
                common &= ((uint16_t *)target)[x] =
                    *(const uint16_t *)sample >> (source.depth - depth);
        }
    }
    return common == (1U << depth) - 1;
}

FxStatus fx_planes_fill(FxPlanes *planes, const AVFrame *frame, AVFrame *coded, AVFrame *matte,
                        FxError *error) {
    FX_TRY(open_scaler(planes, frame, planes->scaled, error));
    scale(planes, frame, planes->scaled);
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
    planes->media->av.av_frame_free(&planes->scaled);
}
