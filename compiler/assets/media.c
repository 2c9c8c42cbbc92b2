#include "compiler/assets/media.h"

#include <string.h>

enum {
    READER_SIZE = 64 * 1024
};

static FxStatus load_ffmpeg(FxMedia *media, FxError *error) {
    static const char *const file = "libavformat.so." AV_STRINGIFY(LIBAVFORMAT_VERSION_MAJOR);
#define X(name) {#name, offsetof(FxMedia, av.name)},
    static const FxLibrarySymbol symbols[] = {FX_MEDIA_CALLS(X)};
#undef X
    FX_TRY(fx_library_load("that needs the FFmpeg libraries", &file, 1, symbols,
                           FX_COUNT_OF(symbols), media, error));
    media->av.av_log_set_level(AV_LOG_QUIET);
    return FX_OK;
}

static int read_bytes(void *context, uint8_t *buffer, int wanted) {
    FxMedia *media = context;
    if (media->position >= media->content.size)
        return AVERROR_EOF;
    const size_t size = FFMIN((size_t)wanted, media->content.size - media->position);
    memcpy(buffer, (const char *)media->content.data + media->position, size);
    media->position += size;
    return (int)size;
}

/* FFmpeg turns every other kind of seek into these two. */
static int64_t seek_bytes(void *context, int64_t offset, int whence) {
    FxMedia *media = context;
    if (whence & AVSEEK_SIZE)
        return (int64_t)media->content.size;
    if ((whence & ~AVSEEK_FORCE) != SEEK_SET || offset < 0)
        return AVERROR(EINVAL);
    media->position = (size_t)offset;
    return offset;
}

static FxStatus allocate(FxMedia *media, FxError *error) {
    uint8_t *buffer = media->av.av_malloc(READER_SIZE);
    if (buffer)
        media->reader = media->av.avio_alloc_context(buffer, READER_SIZE, 0, media, read_bytes,
                                                     NULL, seek_bytes);
    if (!media->reader)
        media->av.av_free(buffer);
    media->packet = media->av.av_packet_alloc();
    media->frame = media->av.av_frame_alloc();
    media->format = media->av.avformat_alloc_context();
    if (media->format) {
        media->format->pb = media->reader;
        media->format->flags |= AVFMT_FLAG_CUSTOM_IO;
        media->format->protocol_whitelist = media->av.av_strdup("none");
    }
    if (!media->reader || !media->packet || !media->frame || !media->format ||
        !media->format->protocol_whitelist)
        return FX_FAIL(error, FX_MACHINE, "there is not enough memory");
    return FX_OK;
}

/* FFmpeg reads patterns and protocols into a name, so it is shown the extension alone. */
static bool open_format(FxMedia *media, const char *path, enum AVMediaType type) {
    const char *dot = strrchr(path, '.');
    char name[16] = "file.";
    if (dot && sscanf(dot, ".%8[a-zA-Z0-9]", name + strlen(name)) != 1)
        name[0] = 0;
    return media->av.avformat_open_input(&media->format, name, NULL, NULL) >= 0 &&
           (type != AVMEDIA_TYPE_AUDIO ||
            media->av.avformat_find_stream_info(media->format, NULL) >= 0);
}

static bool open_codec(FxMedia *media, const AVCodec *decoder) {
    AVCodecContext *codec = media->codec = media->av.avcodec_alloc_context3(decoder);
    if (!codec || media->av.avcodec_parameters_to_context(codec, media->stream->codecpar) < 0)
        return false;
    codec->pkt_timebase = media->stream->time_base;
    codec->flags |= AV_CODEC_FLAG_BITEXACT;
    codec->idct_algo = FF_IDCT_SIMPLE;
    codec->max_pixels = FX_MAX_DECODED_PIXELS;
    /* A JPEG that is cut short would pass. Other decoders, if told this, refuse good files. */
    if (codec->codec_id == AV_CODEC_ID_MJPEG)
        codec->err_recognition = AV_EF_EXPLODE;
    return media->av.avcodec_open2(codec, decoder, NULL) >= 0;
}

FxStatus fx_media_open(FxMedia *media, const char *path, FxBytes content, enum AVMediaType type,
                       FxError *error) {
    const char *kind = type == AVMEDIA_TYPE_AUDIO ? "sound" : "picture";
    *media = (FxMedia){.content = content};
    FX_TRY(load_ffmpeg(media, error));
    FX_TRY(allocate(media, error));
    if (!open_format(media, path, type))
        return FX_FAIL(error, FX_BAD_INPUT, "it is damaged, or not a %s file", kind);
    const AVCodec *decoder = NULL;
    const int index = media->av.av_find_best_stream(media->format, type, -1, -1, &decoder, 0);
    if (index < 0 && index != AVERROR_DECODER_NOT_FOUND)
        return FX_FAIL(error, FX_BAD_INPUT, "it holds no %s", kind);
    media->stream = index < 0 ? NULL : media->format->streams[index];
    if (index < 0 || !open_codec(media, decoder))
        return FX_FAIL(error, FX_BAD_INPUT, "FFmpeg cannot decode its kind of %s", kind);
    return FX_OK;
}

/* Gives the decoder the stream's next packet, or tells it that there is none. */
static int feed(FxMedia *media) {
    while (media->av.av_read_frame(media->format, media->packet) >= 0) {
        const bool is_wanted = media->packet->stream_index == media->stream->index;
        const int result =
            is_wanted ? media->av.avcodec_send_packet(media->codec, media->packet) : 0;
        media->av.av_packet_unref(media->packet);
        if (is_wanted)
            return result;
    }
    return media->av.avcodec_send_packet(media->codec, NULL);
}

FxStatus fx_media_next(FxMedia *media, bool *has_frame, FxError *error) {
    for (;;) {
        int result = media->av.avcodec_receive_frame(media->codec, media->frame);
        *has_frame = result >= 0;
        if (result == AVERROR(EAGAIN))
            result = feed(media);
        if (*has_frame || result == AVERROR_EOF)
            return FX_OK;
        if (result == AVERROR(ENOMEM))
            return FX_FAIL(error, FX_MACHINE, "there is not enough memory");
        if (result < 0 && media->codec->codec_type != AVMEDIA_TYPE_AUDIO)
            return FX_FAIL(error, FX_BAD_INPUT,
                           "it is damaged, cut short, or larger than %d million pixels",
                           FX_MAX_DECODED_PIXELS / 1000000);
    }
}

/* The last of the calls is there only if all are. */
void fx_media_close(FxMedia *media) {
    if (!media->av.avio_context_free)
        return;
    media->av.av_frame_free(&media->frame);
    media->av.av_packet_free(&media->packet);
    media->av.avcodec_free_context(&media->codec);
    media->av.avformat_close_input(&media->format);
    if (media->reader)
        media->av.av_free(media->reader->buffer);
    media->av.avio_context_free(&media->reader);
}
