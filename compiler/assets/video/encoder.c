#include "compiler/assets/video/encoder.h"

enum {
    THREADS = 4, /* the bytes depend on it */
    KEY_INTERVAL = 30,
    /* Steps of 1.6 levels in 255, and at ten bits of 0.8, where x264 counts from 12 lower. */
    QUANTIZER = 8,
    DEEP_QUANTIZER = 14,
};

static FxStatus check(int result, FxError *error) {
    if (result == AVERROR(ENOMEM) || result == AVERROR_EXTERNAL)
        return fx_media_no_memory(error);
    return result >= 0 ? FX_OK
                       : FX_FAIL(error, FX_MACHINE, "this build of x264 cannot code its frames");
}

FxStatus fx_stream_encoder_open(FxStreamEncoder *encoder, FxStreamWriter writer,
                                enum AVPixelFormat format, const int size[2], bool is_lossless,
                                FxError *error) {
    const FxMedia *media = writer.media;
    *encoder = (FxStreamEncoder){.writer = writer};
    const AVCodec *kind = media->av.avcodec_find_encoder_by_name("libx264");
    if (!kind)
        return FX_FAIL(error, FX_MACHINE, "its codec needs a build of FFmpeg that has x264");
    AVCodecContext *codec = encoder->codec = media->av.avcodec_alloc_context3(kind);
    AVFrame *frame = encoder->frame = media->av.av_frame_alloc();
    encoder->packet = media->av.av_packet_alloc();
    if (!codec || !frame || !encoder->packet)
        return fx_media_no_memory(error);
    codec->width = frame->width = size[0];
    codec->height = frame->height = size[1];
    frame->format = codec->pix_fmt = format;
    frame->pts = 0;
    codec->time_base = (AVRational){1, 30};
    codec->flags |= AV_CODEC_FLAG_BITEXACT | AV_CODEC_FLAG_GLOBAL_HEADER;
    codec->thread_count = THREADS;
    codec->gop_size = KEY_INTERVAL;
    const bool is_deep = media->av.av_pix_fmt_desc_get(format)->comp[0].depth > 8;
    const int quantizer = is_lossless ? 0 : is_deep ? DEEP_QUANTIZER : QUANTIZER;
    /* At these rates, the slower presets' arithmetic coding could not be decoded in time. */
    FX_TRY(check(media->av.av_opt_set(codec->priv_data, "preset", "ultrafast", 0), error));
    const char *settings = fx_format(writer.arena, "cpu-independent=1:qp=%d", quantizer);
    FX_TRY(check(media->av.av_opt_set(codec->priv_data, "x264-params", settings, 0), error));
    FX_TRY(check(media->av.avcodec_open2(codec, kind, NULL), error));
    return check(media->av.av_frame_get_buffer(frame, 0), error);
}

static FxStatus encode(FxStreamEncoder *encoder, const AVFrame *frame, FxError *error) {
    const FxMedia *media = encoder->writer.media;
    AVPacket *packet = encoder->packet;
    FX_TRY(check(media->av.avcodec_send_frame(encoder->codec, frame), error));
    for (;;) {
        const int result = media->av.avcodec_receive_packet(encoder->codec, packet);
        if (result == AVERROR(EAGAIN) || result == AVERROR_EOF)
            return FX_OK;
        FX_TRY(check(result, error));
        FX_TRY(fx_stream_add(&encoder->writer, packet,
                             (FxBytes){packet->data, (size_t)packet->size}, error));
    }
}

FxStatus fx_stream_encoder_add(FxStreamEncoder *encoder, FxError *error) {
    FX_TRY(encode(encoder, encoder->frame, error));
    encoder->frame->pts++;
    return check(encoder->writer.media->av.av_frame_make_writable(encoder->frame), error);
}

FxStatus fx_stream_encoder_finish(FxStreamEncoder *encoder, FxBytes *stream, FxError *error) {
    const AVCodecContext *codec = encoder->codec;
    FX_TRY(encode(encoder, NULL, error));
    const FxStreamForm form = {FX_CODEC_H264,  {codec->extradata, (size_t)codec->extradata_size},
                               codec->pix_fmt, codec->width,
                               codec->height,  .is_open = false};
    return fx_stream_finish(&encoder->writer, form, 0, stream, error);
}

void fx_stream_encoder_close(FxStreamEncoder *encoder) {
    const FxMedia *media = encoder->writer.media;
    if (!media)
        return;
    fx_stream_keep(&encoder->writer, 0);
    media->av.av_packet_free(&encoder->packet);
    media->av.av_frame_free(&encoder->frame);
    media->av.avcodec_free_context(&encoder->codec);
}
