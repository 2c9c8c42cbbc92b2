#include "tools/media/ffmpeg.h"

#include "base/arena.h"

enum {
    PLAIN_SOUND_FRAME = 1024 /* samples, for a codec that has no size of its own */
};

FxStatus fx_ffmpeg_load(FxFfmpeg *av, const char *subject, FxError *error) {
    /* The versions whose headers this was built with. libavformat brings libavcodec and libavutil.
     */
    static const char *const files[] = {
        "libavformat.so." AV_STRINGIFY(LIBAVFORMAT_VERSION_MAJOR),
        "libswscale.so." AV_STRINGIFY(LIBSWSCALE_VERSION_MAJOR),
        "libswresample.so." AV_STRINGIFY(LIBSWRESAMPLE_VERSION_MAJOR),
    };
#define X(name) {#name, offsetof(FxFfmpeg, name)},
    static const FxLibrarySymbol symbols[] = {FX_FFMPEG_CALLS(X)};
#undef X
    FX_TRY(fx_library_load("that format needs the FFmpeg libraries", files, FX_COUNT_OF(files),
                           symbols, FX_COUNT_OF(symbols), av, error));
    av->av_log_set_level(AV_LOG_QUIET);
    av->subject = subject;
    return FX_OK;
}

FxStatus fx_ffmpeg_check(const FxFfmpeg *av, int result, FxError *error) {
    if (result >= 0)
        return FX_OK;
    char cause[AV_ERROR_MAX_STRING_SIZE];
    av->av_strerror(result, cause, sizeof cause);
    return FX_FAIL(error, FX_MACHINE, "cannot write %s: %s", av->subject, cause);
}

FxStatus fx_ffmpeg_no_memory(FxError *error) {
    return FX_FAIL(error, FX_MACHINE, "out of memory for the encoder");
}

FxFfmpegUrl fx_ffmpeg_url(int descriptor) {
    FxFfmpegUrl url;
    snprintf(url.text, sizeof url.text, "file:/dev/fd/%d", descriptor);
    return url;
}

FxStatus fx_encoder_find(const FxFfmpeg *av, const char *name, FxError *error) {
    if (av->avcodec_find_encoder_by_name(name))
        return FX_OK;
    return FX_FAIL(error, FX_MACHINE, "this build of FFmpeg has no %s encoder", name);
}

FxStatus fx_encoder_new(FxEncoder *encoder, const FxFfmpeg *av, const char *name,
                        AVFormatContext *container, FxError *error) {
    FX_TRY(fx_encoder_find(av, name, error));
    *encoder = (FxEncoder){
        .av = av,
        .codec = av->avcodec_alloc_context3(av->avcodec_find_encoder_by_name(name)),
        .frame = av->av_frame_alloc(),
        .packet = av->av_packet_alloc(),
        .container = container,
        .stream = container ? av->avformat_new_stream(container, NULL) : NULL,
    };
    if (!encoder->codec || !encoder->frame || !encoder->packet || (container && !encoder->stream))
        return fx_ffmpeg_no_memory(error);
    encoder->codec->flags |= AV_CODEC_FLAG_BITEXACT;
    if (container && container->oformat->flags & AVFMT_GLOBALHEADER)
        encoder->codec->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    return FX_OK;
}

static void describe_frame(AVFrame *frame, const AVCodecContext *codec) {
    frame->pts = 0;
    if (codec->codec_type == AVMEDIA_TYPE_AUDIO) {
        frame->format = codec->sample_fmt;
        frame->sample_rate = codec->sample_rate;
        frame->ch_layout = codec->ch_layout;
        frame->nb_samples = codec->frame_size ? codec->frame_size : PLAIN_SOUND_FRAME;
        return;
    }
    frame->format = codec->pix_fmt;
    frame->width = codec->width;
    frame->height = codec->height;
    frame->sample_aspect_ratio = codec->sample_aspect_ratio;
    frame->color_primaries = codec->color_primaries;
    frame->color_trc = codec->color_trc;
    frame->colorspace = codec->colorspace;
    frame->color_range = codec->color_range;
    frame->chroma_location = codec->chroma_sample_location;
}

int fx_encoder_open(FxEncoder *encoder, const char *options) {
    const FxFfmpeg *av = encoder->av;
    AVDictionary *dictionary = NULL;
    int result = av->av_dict_parse_string(&dictionary, options, "=", ",", 0);
    if (result >= 0)
        result = av->avcodec_open2(encoder->codec, NULL, &dictionary);
    av->av_dict_free(&dictionary);
    if (result >= 0 && encoder->stream) {
        encoder->stream->time_base = encoder->codec->time_base;
        result = av->avcodec_parameters_from_context(encoder->stream->codecpar, encoder->codec);
    }
    describe_frame(encoder->frame, encoder->codec);
    return result < 0 ? result : av->av_frame_get_buffer(encoder->frame, 0);
}

FxStatus fx_encoder_write(FxEncoder *encoder, const AVFrame *frame, FxError *error) {
    const FxFfmpeg *av = encoder->av;
    AVPacket *packet = encoder->packet;
    FX_TRY(fx_ffmpeg_check(av, av->avcodec_send_frame(encoder->codec, frame), error));
    for (;;) {
        const int result = av->avcodec_receive_packet(encoder->codec, packet);
        if (result == AVERROR(EAGAIN) || result == AVERROR_EOF)
            return FX_OK;
        FX_TRY(fx_ffmpeg_check(av, result, error));
        if (encoder->codec->codec_type == AVMEDIA_TYPE_VIDEO)
            packet->duration = 1;
        packet->pts += encoder->delay;
        packet->dts += encoder->delay;
        packet->stream_index = encoder->stream->index;
        av->av_packet_rescale_ts(packet, encoder->codec->time_base, encoder->stream->time_base);
        FX_TRY(
            fx_ffmpeg_check(av, av->av_interleaved_write_frame(encoder->container, packet), error));
    }
}

void fx_encoder_close(FxEncoder *encoder) {
    const FxFfmpeg *av = encoder->av;
    if (!av)
        return;
    av->avcodec_free_context(&encoder->codec);
    av->av_frame_free(&encoder->frame);
    av->av_packet_free(&encoder->packet);
}
