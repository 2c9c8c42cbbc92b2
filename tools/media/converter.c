#include "tools/media/converter.h"

#include "base/text.h"

#include <libavfilter/avfilter.h>
#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>

#define FILTER_CALLS(X)          \
    X(av_buffersink_get_frame)   \
    X(av_buffersrc_write_frame)  \
    X(avfilter_graph_alloc)      \
    X(avfilter_graph_config)     \
    X(avfilter_graph_free)       \
    X(avfilter_graph_get_filter) \
    X(avfilter_graph_parse_ptr)

typedef struct {
    FILTER_CALLS(FX_SYMBOL_POINTER)
} Filters;

struct FxConverter {
    FxEncoder *encoder;
    int pixel_size;
    struct SwsContext *scaler;
    AVFrame *scaled; /* the encoder's own, unless there is a graph */
    Filters filters;
    AVFilterGraph *graph;
    AVFilterContext *source, *sink;
};

static FxStatus load_filters(Filters *filters, FxError *error) {
    static const char *const file = "libavfilter.so." AV_STRINGIFY(LIBAVFILTER_VERSION_MAJOR);
#define X(name) {#name, offsetof(Filters, name)},
    static const FxLibrarySymbol symbols[] = {FILTER_CALLS(X)};
#undef X
    return fx_library_load("a palette needs FFmpeg's filters", &file, 1, symbols,
                           FX_COUNT_OF(symbols), filters, error);
}

FxStatus fx_converter_find(const FxCodec *codec, FxError *error) {
    Filters filters;
    return codec->opaque == AV_PIX_FMT_PAL8 ? load_filters(&filters, error) : FX_OK;
}

/* One palette for the whole film would mean holding all its frames. The dither is ordered, so that
 * what stands still does not crawl. */
static FxStatus open_graph(FxArena *arena, FxConverter *converter, FxError *error) {
    const FxFfmpeg *av = converter->encoder->av;
    const AVCodecContext *codec = converter->encoder->codec;
    const Filters *filters = &converter->filters;
    FX_TRY(load_filters(&converter->filters, error));
    AVFilterGraph *graph = converter->graph = filters->avfilter_graph_alloc();
    if (!graph)
        return fx_ffmpeg_no_memory(error);
    AVFrame *scaled = converter->scaled = av->av_frame_alloc();
    if (!scaled)
        return fx_ffmpeg_no_memory(error);
    graph->nb_threads = 1;
    scaled->format = AV_PIX_FMT_RGB32;
    scaled->width = codec->width;
    scaled->height = codec->height;
    scaled->pts = 0;
    FX_TRY(fx_ffmpeg_check(av, av->av_frame_get_buffer(scaled, 0), error));
    const char *text = fx_format(
        arena,
        "buffer@source=video_size=%dx%d:pix_fmt=%d:time_base=%d/%d,split[a][b];"
        "[a]palettegen=stats_mode=single[palette];"
        "[b][palette]paletteuse=new=1:dither=bayer:bayer_scale=4,buffersink@sink",
        codec->width, codec->height, scaled->format, codec->time_base.num, codec->time_base.den);
    FX_TRY(fx_ffmpeg_check(av, filters->avfilter_graph_parse_ptr(graph, text, NULL, NULL, NULL),
                           error));
    converter->source = filters->avfilter_graph_get_filter(graph, "buffer@source");
    converter->sink = filters->avfilter_graph_get_filter(graph, "buffersink@sink");
    if (!converter->source || !converter->sink)
        return fx_ffmpeg_check(av, AVERROR_FILTER_NOT_FOUND, error);
    return fx_ffmpeg_check(av, filters->avfilter_graph_config(graph, NULL), error);
}

/* Tags alone convert nothing: swscale would use BT.601 and centre the chroma. */
static FxStatus open_scaler(FxConverter *converter, const FxCodec *codec, FxError *error) {
    const FxFfmpeg *av = converter->encoder->av;
    const AVFrame *frame = converter->scaled;
    struct SwsContext *scaler = converter->scaler = av->sws_alloc_context();
    if (!scaler)
        return fx_ffmpeg_no_memory(error);
    const struct {
        const char *name;
        int value;
    } settings[] = {
        {"srcw", frame->width},
        {"srch", frame->height},
        {"src_format", codec->samples == FX_SAMPLES_8 ? AV_PIX_FMT_RGBA : AV_PIX_FMT_RGBA64},
        {"dstw", frame->width},
        {"dsth", frame->height},
        {"dst_format", frame->format},
        {"sws_flags",
         SWS_BILINEAR | SWS_BITEXACT | SWS_ACCURATE_RND | SWS_FULL_CHR_H_INT | SWS_FULL_CHR_H_INP},
        {"dst_h_chr_pos", 0},
    };
    for (size_t i = 0; i < FX_COUNT_OF(settings); i++)
        FX_TRY(fx_ffmpeg_check(
            av, av->av_opt_set_int(scaler, settings[i].name, settings[i].value, 0), error));
    FX_TRY(fx_ffmpeg_check(av, av->sws_init_context(scaler, NULL, NULL), error));
    if (!codec->is_yuv)
        return FX_OK;
    const int *matrix = av->sws_getCoefficients(SWS_CS_ITU709);
    const int one = 1 << 16;
    return fx_ffmpeg_check(
        av, av->sws_setColorspaceDetails(scaler, matrix, 1, matrix, 0, 0, one, one), error);
}

FxStatus fx_converter_open(FxArena *arena, const FxCodec *codec, FxEncoder *encoder,
                           FxConverter **converter, FxError *error) {
    FxConverter *made = *converter = FX_NEW(arena, FxConverter, 1);
    made->encoder = encoder;
    made->pixel_size = 4 * (int)codec->samples;
    made->scaled = encoder->frame;
    if (codec->opaque == AV_PIX_FMT_PAL8)
        FX_TRY(open_graph(arena, made, error));
    return open_scaler(made, codec, error);
}

static FxStatus filter(FxConverter *converter, const AVFrame *frame, FxError *error) {
    FxEncoder *encoder = converter->encoder;
    const FxFfmpeg *av = encoder->av;
    const Filters *filters = &converter->filters;
    FX_TRY(fx_ffmpeg_check(av, filters->av_buffersrc_write_frame(converter->source, frame), error));
    for (;;) {
        av->av_frame_unref(encoder->frame);
        const int result = filters->av_buffersink_get_frame(converter->sink, encoder->frame);
        if (result == AVERROR(EAGAIN))
            return FX_OK;
        if (result == AVERROR_EOF)
            return fx_encoder_write(encoder, NULL, error);
        FX_TRY(fx_ffmpeg_check(av, result, error));
        FX_TRY(fx_encoder_write(encoder, encoder->frame, error));
    }
}

static FxStatus pass_on(FxConverter *converter, const AVFrame *frame, FxError *error) {
    return converter->graph ? filter(converter, frame, error)
                            : fx_encoder_write(converter->encoder, frame, error);
}

FxStatus fx_converter_write(FxConverter *converter, const void *pixels, FxError *error) {
    if (!pixels)
        return pass_on(converter, NULL, error);
    const FxFfmpeg *av = converter->encoder->av;
    AVFrame *frame = converter->scaled;
    FX_TRY(fx_ffmpeg_check(av, av->av_frame_make_writable(frame), error));
    const uint8_t *const planes[4] = {pixels};
    const int strides[4] = {frame->width * converter->pixel_size};
    FX_TRY(fx_ffmpeg_check(av,
                           av->sws_scale(converter->scaler, planes, strides, 0, frame->height,
                                         frame->data, frame->linesize),
                           error));
    FX_TRY(pass_on(converter, frame, error));
    frame->pts++;
    return FX_OK;
}

void fx_converter_close(FxConverter *converter) {
    const FxFfmpeg *av = converter->encoder->av;
    av->sws_freeContext(converter->scaler);
    if (!converter->graph)
        return;
    converter->filters.avfilter_graph_free(&converter->graph);
    av->av_frame_free(&converter->scaled);
}
