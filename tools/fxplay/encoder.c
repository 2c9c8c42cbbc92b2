#include "tools/fxplay/encoder.h"

#include "tools/fxplay/ffmpeg.h"

struct FxEncoder {
    FxFfmpeg av;
    const FxFormat *format;
    FxNewFile *file;
    AVFormatContext *container; /* null for pictures */
    AVCodecContext *codec;
    struct SwsContext *converter;
    AVFrame *frame;
    AVPacket *packet;
};

/* Turns one of FFmpeg's results into a status. */
static FxStatus check(const FxEncoder *encoder, int result, FxError *error) {
    if (result >= 0)
        return FX_OK;
    char cause[AV_ERROR_MAX_STRING_SIZE];
    encoder->av.av_strerror(result, cause, sizeof cause);
    return FX_FAIL(error, FX_MACHINE, "cannot write %s: %s", encoder->file->name, cause);
}

static FxStatus no_memory(FxError *error) {
    return FX_FAIL(error, FX_MACHINE, "out of memory for the encoder");
}

static FxStatus missing(const char *what, const char *name, FxError *error) {
    return FX_FAIL(error, FX_MACHINE,
                   "this build of FFmpeg has no %s %s; export a sequence with -o frame####.png",
                   name, what);
}

static FxStatus make_container(FxEncoder *encoder, FxError *error) {
    /* By descriptor, so that FFmpeg never reads the user's file name as a URL. */
    char url[32];
    snprintf(url, sizeof url, "file:/dev/fd/%d", encoder->file->descriptor);
    const char *name = encoder->format->container;
    if (encoder->av.avformat_alloc_output_context2(&encoder->container, NULL, name, url) < 0)
        return missing("container", name, error);
    encoder->container->flags |= AVFMT_FLAG_BITEXACT;
    return FX_OK;
}

static void describe_film(AVCodecContext *codec, const FxFormat *format, const FxFilm *film) {
    codec->width = (int)film->width;
    codec->height = (int)film->height;
    codec->sample_aspect_ratio = (AVRational){1, 1};
    codec->framerate = (AVRational){(int)film->fps.numerator, (int)film->fps.denominator};
    codec->time_base = av_inv_q(codec->framerate);
    codec->pix_fmt = format->pixels;
    codec->color_primaries = AVCOL_PRI_BT709;
    codec->color_trc = format->is_yuv ? AVCOL_TRC_BT709 : AVCOL_TRC_IEC61966_2_1;
    codec->colorspace = format->is_yuv ? AVCOL_SPC_BT709 : AVCOL_SPC_RGB;
    codec->color_range = format->is_yuv ? AVCOL_RANGE_MPEG : AVCOL_RANGE_JPEG;
    if (format->is_yuv)
        codec->chroma_sample_location = AVCHROMA_LOC_LEFT;
}

static FxStatus open_codec(FxEncoder *encoder, const FxFilm *film, FxError *error) {
    const FxFfmpeg *av = &encoder->av;
    const FxFormat *format = encoder->format;
    const AVCodec *kind = av->avcodec_find_encoder_by_name(format->codec);
    if (!kind)
        return missing("encoder", format->codec, error);
    encoder->codec = av->avcodec_alloc_context3(kind);
    if (!encoder->codec)
        return no_memory(error);
    describe_film(encoder->codec, format, film);
    encoder->codec->flags |= AV_CODEC_FLAG_BITEXACT;
    if (encoder->container && encoder->container->oformat->flags & AVFMT_GLOBALHEADER)
        encoder->codec->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    AVDictionary *options = NULL;
    int result = av->av_dict_parse_string(&options, format->codec_options, "=", ",", 0);
    if (result >= 0)
        result = av->avcodec_open2(encoder->codec, kind, &options);
    av->av_dict_free(&options);
    if (result == AVERROR(ENOMEM))
        return no_memory(error);
    if (result < 0)
        return FX_FAIL(error, FX_BAD_USAGE,
                       "the %s encoder refuses %ux%u at %u/%u frames a second; try another --size",
                       format->title, film->width, film->height, film->fps.numerator,
                       film->fps.denominator);
    return FX_OK;
}

/* Tags alone convert nothing: swscale would use BT.601 and centre the chroma. */
static FxStatus open_converter(FxEncoder *encoder, FxError *error) {
    const FxFfmpeg *av = &encoder->av;
    const AVCodecContext *codec = encoder->codec;
    encoder->converter = av->sws_alloc_context();
    if (!encoder->converter)
        return no_memory(error);
    const struct {
        const char *name;
        int value;
    } settings[] = {
        {"srcw", codec->width},
        {"srch", codec->height},
        {"src_format", AV_PIX_FMT_RGBA},
        {"dstw", codec->width},
        {"dsth", codec->height},
        {"dst_format", codec->pix_fmt},
        {"sws_flags",
         SWS_BILINEAR | SWS_BITEXACT | SWS_ACCURATE_RND | SWS_FULL_CHR_H_INT | SWS_FULL_CHR_H_INP},
        {"dst_h_chr_pos", 0},
    };
    for (size_t i = 0; i < FX_COUNT_OF(settings); i++)
        FX_TRY(check(encoder,
                     av->av_opt_set_int(encoder->converter, settings[i].name, settings[i].value, 0),
                     error));
    FX_TRY(check(encoder, av->sws_init_context(encoder->converter, NULL, NULL), error));
    if (!encoder->format->is_yuv)
        return FX_OK;
    const int *matrix = av->sws_getCoefficients(SWS_CS_ITU709);
    const int one = 1 << 16;
    return check(
        encoder,
        av->sws_setColorspaceDetails(encoder->converter, matrix, 1, matrix, 0, 0, one, one), error);
}

static FxStatus make_frame(FxEncoder *encoder, FxError *error) {
    const AVCodecContext *codec = encoder->codec;
    AVFrame *frame = encoder->frame = encoder->av.av_frame_alloc();
    encoder->packet = encoder->av.av_packet_alloc();
    if (!frame || !encoder->packet)
        return no_memory(error);
    frame->width = codec->width;
    frame->height = codec->height;
    frame->format = codec->pix_fmt;
    frame->color_primaries = codec->color_primaries;
    frame->color_trc = codec->color_trc;
    frame->colorspace = codec->colorspace;
    frame->color_range = codec->color_range;
    frame->pts = 0;
    return check(encoder, encoder->av.av_frame_get_buffer(frame, 0), error);
}

static FxStatus write_header(FxEncoder *encoder, FxError *error) {
    const FxFfmpeg *av = &encoder->av;
    AVFormatContext *container = encoder->container;
    AVStream *stream = av->avformat_new_stream(container, NULL);
    if (!stream)
        return no_memory(error);
    stream->time_base = encoder->codec->time_base;
    stream->avg_frame_rate = encoder->codec->framerate;
    FX_TRY(check(encoder, av->avcodec_parameters_from_context(stream->codecpar, encoder->codec),
                 error));
    FX_TRY(check(encoder, av->avio_open(&container->pb, container->url, AVIO_FLAG_WRITE), error));
    if (!(container->pb->seekable & AVIO_SEEKABLE_NORMAL))
        return FX_FAIL(error, FX_BAD_USAGE, "cannot write %s: a video needs a file, not a pipe",
                       encoder->file->name);
    /* These options read the file back, which a device such as /dev/null cannot do. */
    const char *settings = encoder->file->temporary[0] ? encoder->format->container_options : NULL;
    AVDictionary *options = NULL;
    int result = av->av_dict_parse_string(&options, settings, "=", ",", 0);
    if (result >= 0)
        result = av->avformat_write_header(container, &options);
    av->av_dict_free(&options);
    return check(encoder, result, error);
}

static FxStatus start(FxEncoder *encoder, const FxFilm *film, FxError *error) {
    if (encoder->format->container)
        FX_TRY(make_container(encoder, error));
    FX_TRY(open_codec(encoder, film, error));
    FX_TRY(open_converter(encoder, error));
    FX_TRY(make_frame(encoder, error));
    return encoder->container ? write_header(encoder, error) : FX_OK;
}

FxStatus fx_encoder_open(FxArena *arena, const FxFormat *format, const FxFilm *film,
                         FxNewFile *file, FxEncoder **encoder, FxError *error) {
    FxEncoder *made = FX_NEW(arena, FxEncoder, 1);
    made->format = format;
    made->file = file;
    FX_TRY(fx_ffmpeg_load(&made->av, error));
    const FxStatus status = start(made, film, error);
    if (status == FX_OK)
        *encoder = made;
    else
        fx_encoder_close(made);
    return status;
}

static FxStatus write_packet(FxEncoder *encoder, FxError *error) {
    AVPacket *packet = encoder->packet;
    if (!encoder->container)
        return fx_file_append(encoder->file, (FxBytes){packet->data, (size_t)packet->size}, error);
    packet->duration = 1;
    encoder->av.av_packet_rescale_ts(packet, encoder->codec->time_base,
                                     encoder->container->streams[0]->time_base);
    return check(encoder, encoder->av.av_interleaved_write_frame(encoder->container, packet),
                 error);
}

/* A null frame drains the codec. */
static FxStatus encode(FxEncoder *encoder, const AVFrame *frame, FxError *error) {
    const FxFfmpeg *av = &encoder->av;
    FX_TRY(check(encoder, av->avcodec_send_frame(encoder->codec, frame), error));
    for (;;) {
        const int result = av->avcodec_receive_packet(encoder->codec, encoder->packet);
        if (result == AVERROR(EAGAIN) || result == AVERROR_EOF)
            return FX_OK;
        FX_TRY(check(encoder, result, error));
        FX_TRY(write_packet(encoder, error));
        av->av_packet_unref(encoder->packet);
    }
}

FxStatus fx_encoder_write(FxEncoder *encoder, const uint32_t *pixels, FxError *error) {
    AVFrame *frame = encoder->frame;
    FX_TRY(check(encoder, encoder->av.av_frame_make_writable(frame), error));
    const uint8_t *const planes[4] = {(const uint8_t *)pixels};
    const int strides[4] = {frame->width * (int)sizeof *pixels};
    FX_TRY(check(encoder,
                 encoder->av.sws_scale(encoder->converter, planes, strides, 0, frame->height,
                                       frame->data, frame->linesize),
                 error));
    FX_TRY(encode(encoder, frame, error));
    frame->pts++;
    return FX_OK;
}

FxStatus fx_encoder_finish(FxEncoder *encoder, FxError *error) {
    FX_TRY(encode(encoder, NULL, error));
    FX_TRY(check(encoder, encoder->av.av_write_trailer(encoder->container), error));
    return check(encoder, encoder->av.avio_closep(&encoder->container->pb), error);
}

void fx_encoder_close(FxEncoder *encoder) {
    const FxFfmpeg *av = &encoder->av;
    if (encoder->container)
        av->avio_closep(&encoder->container->pb);
    av->avformat_free_context(encoder->container);
    av->avcodec_free_context(&encoder->codec);
    av->sws_freeContext(encoder->converter);
    av->av_frame_free(&encoder->frame);
    av->av_packet_free(&encoder->packet);
}
