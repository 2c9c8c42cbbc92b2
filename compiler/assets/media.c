#include "compiler/assets/media.h"

#include "base/mapping.h"

#include <libavutil/avstring.h>
#include <string.h>

enum {
    READER_SIZE = 64 * 1024
};

/* A demuxer passes over damage, and only its log says so. This is the one that is reading, until it
 * logs an error. */
static _Thread_local const void *watched;

static void take_log(void *context, int level, const char *format, va_list arguments) {
    (void)format;
    (void)arguments;
    if (context == watched && level <= AV_LOG_ERROR)
        watched = NULL;
}

static FxStatus load_ffmpeg(FxMedia *media, FxError *error) {
    static const char *const file = "libavformat.so." AV_STRINGIFY(LIBAVFORMAT_VERSION_MAJOR);
#define X(name) {#name, offsetof(FxMedia, av.name)},
    static const FxLibrarySymbol symbols[] = {FX_MEDIA_CALLS(X)};
#undef X
    FX_TRY(fx_library_load("that needs the FFmpeg libraries", &file, 1, symbols,
                           FX_COUNT_OF(symbols), media, error));
    media->av.av_log_set_callback(take_log);
    return FX_OK;
}

static int read_bytes(void *context, uint8_t *buffer, int wanted) {
    FxMedia *media = context;
    if (media->position >= media->content.size)
        return AVERROR_EOF;
    const size_t size = FFMIN((size_t)wanted, media->content.size - media->position);
    memcpy(buffer, (const char *)media->content.data + media->position, size);
    fx_mapping_release((FxBytes){(const char *)media->content.data + media->position, size});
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
    media->format = media->av.avformat_alloc_context();
    if (media->format) {
        media->format->pb = media->reader;
        media->format->flags |= AVFMT_FLAG_CUSTOM_IO;
        media->format->protocol_whitelist = media->av.av_strdup("none");
    }
    if (!media->reader || !media->format || !media->format->protocol_whitelist)
        return fx_media_no_memory(error);
    return FX_OK;
}

FxStatus fx_media_load(FxMedia *media, FxBytes content, FxError *error) {
    *media = (FxMedia){
        .content = content,
        .stated = {AVCOL_SPC_UNSPECIFIED, AVCOL_PRI_UNSPECIFIED, AVCOL_TRC_UNSPECIFIED,
                   AVCOL_RANGE_UNSPECIFIED},
    };
    FX_TRY(load_ffmpeg(media, error));
    media->packet = media->av.av_packet_alloc();
    media->frame = media->av.av_frame_alloc();
    return media->packet && media->frame ? FX_OK : fx_media_no_memory(error);
}

static const char *kind_of(enum AVMediaType type) {
    return type == AVMEDIA_TYPE_AUDIO ? "sound" : "video";
}

static bool is_playlist(const AVInputFormat *format) {
    return strcmp(format->name, "hls") == 0 || strcmp(format->name, "dash") == 0 ||
           strcmp(format->name, "concat") == 0;
}

/* Once FFmpeg has decoded a frame, it has only that frame's tags, even where those say nothing. */
static void note_tags(FxMedia *media) {
    const int index =
        media->av.av_find_best_stream(media->format, AVMEDIA_TYPE_VIDEO, -1, -1, NULL, 0);
    if (index < 0)
        return;
    const AVCodecParameters *stream = media->format->streams[index]->codecpar;
    media->stated = (FxColorTags){(uint8_t)stream->color_space, (uint8_t)stream->color_primaries,
                                  (uint8_t)stream->color_trc, (uint8_t)stream->color_range};
}

/* FFmpeg reads patterns and protocols into a name, so it is shown the extension alone. */
static FxStatus open_format(FxMedia *media, const char *path, enum AVMediaType type,
                            FxError *error) {
    const char *dot = strrchr(path, '.');
    char name[16] = "file.";
    if (dot && sscanf(dot, ".%8[a-zA-Z0-9]", name + strlen(name)) != 1)
        name[0] = 0;
    const AVInputFormat *format = NULL;
    const int score = media->av.av_probe_input_buffer2(media->reader, &format, name, NULL, 0, 0);
    if (score >= 0 && is_playlist(format))
        return FX_FAIL(error, FX_BAD_INPUT,
                       "it is a playlist, a form that is not read; join its parts into one file");
    int result =
        score < 0 ? score : media->av.avformat_open_input(&media->format, name, format, NULL);
    if (result >= 0) {
        note_tags(media);
        result = media->av.avformat_find_stream_info(media->format, NULL);
    }
    if (result >= 0)
        return FX_OK;
    if (result == AVERROR(ENOMEM))
        return fx_media_no_memory(error);
    if (score <= AVPROBE_SCORE_RETRY)
        return FX_FAIL(error, FX_BAD_INPUT, "it is not a %s file of any form that FFmpeg knows",
                       kind_of(type));
    return FX_FAIL(error, FX_BAD_INPUT, "it is damaged or cut short: it starts as %s does",
                   format->long_name ? format->long_name : format->name);
}

FxStatus fx_media_open_file(FxMedia *media, const char *path, enum AVMediaType type,
                            FxError *error) {
    FX_TRY(allocate(media, error));
    FX_TRY(open_format(media, path, type, error));
    int index = media->av.av_find_best_stream(media->format, type, -1, -1, NULL, 0);
    /* One that FFmpeg cannot describe is not among the best, but its codec can still be named. */
    for (uint32_t i = 0; index < 0 && i < media->format->nb_streams; i++)
        index = media->format->streams[i]->codecpar->codec_type == type ? (int)i : index;
    if (index < 0)
        return FX_FAIL(error, FX_BAD_INPUT, "it holds no %s", kind_of(type));
    media->stream = media->format->streams[index];
    const AVCodecParameters *stream = media->stream->codecpar;
    if (stream->codec_id == AV_CODEC_ID_HEVC)
        fx_hevc_filter_setup(&media->layers, stream->extradata, (size_t)stream->extradata_size);
    return FX_OK;
}

/* FFmpeg's own decoders of VP8 and VP9 drop alpha. */
static const AVCodec *find_decoder(const FxMedia *media) {
    const enum AVCodecID id = media->stream->codecpar->codec_id;
    if ((id == AV_CODEC_ID_VP8 || id == AV_CODEC_ID_VP9) &&
        media->av.av_dict_get(media->stream->metadata, "alpha_mode", NULL, 0))
        return media->av.avcodec_find_decoder_by_name(id == AV_CODEC_ID_VP8 ? "libvpx"
                                                                            : "libvpx-vp9");
    return media->av.avcodec_find_decoder(id);
}

static FxStatus refuse_codec(const FxMedia *media, FxError *error) {
    const AVCodecParameters *stream = media->stream->codecpar;
    const AVCodecDescriptor *known = media->av.avcodec_descriptor_get(stream->codec_id);
    char tag[AV_FOURCC_MAX_STRING_SIZE];
    return FX_FAIL(error, FX_BAD_INPUT,
                   "its %s is coded as '%s', a form that is not read; save it as %s",
                   kind_of(stream->codec_type),
                   known ? known->name : media->av.av_fourcc_make_string(tag, stream->codec_tag),
                   stream->codec_type == AVMEDIA_TYPE_AUDIO ? "WAV or FLAC" : "H.264 or ProRes");
}

FxStatus fx_media_refuse_start(const FxMedia *media, FxError *error) {
    return FX_FAIL(error, FX_BAD_INPUT,
                   "FFmpeg reads it as %s in %s, and decodes none of it: it is damaged or cut "
                   "short, or of a newer form than this FFmpeg",
                   find_decoder(media)->name, media->format->iformat->name);
}

FxStatus fx_media_open_decoder(FxMedia *media, FxError *error) {
    const AVCodec *decoder = find_decoder(media);
    if (!decoder)
        return refuse_codec(media, error);
    AVCodecContext *codec = media->codec = media->av.avcodec_alloc_context3(decoder);
    if (!codec || media->av.avcodec_parameters_to_context(codec, media->stream->codecpar) < 0)
        return fx_media_no_memory(error);
    codec->pkt_timebase = media->stream->time_base;
    codec->flags |= AV_CODEC_FLAG_BITEXACT | AV_CODEC_FLAG_UNALIGNED;
    codec->idct_algo = FF_IDCT_SIMPLE;
    codec->thread_count = codec->codec_type == AVMEDIA_TYPE_VIDEO ? 0 : 1;
    codec->thread_type = FF_THREAD_SLICE;
    codec->max_pixels = FX_MAX_STREAM_PIXELS;
    /* A JPEG that is cut short would pass. Other decoders, if told this, refuse good files. */
    if (codec->codec_id == AV_CODEC_ID_MJPEG)
        codec->err_recognition = AV_EF_EXPLODE;
    const int result = media->av.avcodec_open2(codec, decoder, NULL);
    if (result == AVERROR(ENOMEM))
        return fx_media_no_memory(error);
    if (result == AVERROR_INVALIDDATA)
        return fx_media_refuse_start(media, error);
    return result < 0 ? refuse_codec(media, error) : FX_OK;
}

FxStatus fx_media_open(FxMedia *media, const char *path, FxBytes content, enum AVMediaType type,
                       FxError *error) {
    FX_TRY(fx_media_load(media, content, error));
    FX_TRY(fx_media_open_file(media, path, type, error));
    return fx_media_open_decoder(media, error);
}

/* Only these say where they end. An MP4's stated length may be that of its chapters, so its index
 * is asked. */
static bool ends_early(const FxMedia *media) {
    const AVFormatContext *format = media->format;
    const char *name = format->iformat->name;
    const uint8_t *bytes = media->content.data;
    size_t size = media->content.size;
    if (strstr(name, "mp4")) {
        const AVIndexEntry *last = media->av.avformat_index_get_entry(
            media->stream, media->av.avformat_index_get_entries_count(media->stream) - 1);
        return last && (uint64_t)last->pos + (uint64_t)last->size > size;
    }
    if (strcmp(name, "gif") == 0) {
        while (size > 1 && (!bytes[size - 1] || av_isspace(bytes[size - 1])))
            size--;
        return bytes[size - 1] != ';';
    }
    return (strstr(name, "matroska") || strcmp(name, "avi") == 0) &&
           format->duration_estimation_method == AVFMT_DURATION_FROM_STREAM &&
           media->reached + 0.5 < (double)format->duration / AV_TIME_BASE;
}

int fx_media_read(FxMedia *media) {
    AVPacket *packet = media->packet;
    for (;;) {
        media->av.av_packet_unref(packet);
        watched = media->format;
        const int result = media->av.av_read_frame(media->format, packet);
        const bool has_complained = !watched;
        watched = NULL;
        if (has_complained && media->stream->codecpar->codec_type == AVMEDIA_TYPE_VIDEO)
            return AVERROR_INVALIDDATA;
        if (result < 0)
            return result == AVERROR_EOF && ends_early(media) ? AVERROR_INVALIDDATA : result;
        const double end = (double)FFMAX(packet->pts, packet->dts) + (double)packet->duration;
        media->reached = FFMAX(
            media->reached, end * av_q2d(media->format->streams[packet->stream_index]->time_base));
        if (packet->stream_index != media->stream->index)
            continue;
        if (media->stream->codecpar->codec_id == AV_CODEC_ID_HEVC) {
            if (media->av.av_packet_make_writable(packet) < 0)
                return AVERROR(ENOMEM);
            media->av.av_shrink_packet(
                packet,
                (int)fx_hevc_filter_packet(&media->layers, packet->data, (size_t)packet->size));
        }
        if (packet->size)
            return 0;
    }
}

bool fx_media_seek(FxMedia *media, int64_t ticks) {
    media->av.avcodec_flush_buffers(media->codec);
    media->has_begun = false;
    return media->av.av_seek_frame(media->format, media->stream->index, ticks,
                                   AVSEEK_FLAG_BACKWARD) >= 0;
}

/* Gives the decoder the stream's next packet, or tells it that there is none. */
static int feed(FxMedia *media) {
    const int result = fx_media_read(media);
    if (result >= 0) {
        media->has_begun |= (media->packet->flags & AV_PKT_FLAG_KEY) != 0;
        return media->av.avcodec_send_packet(media->codec, media->packet);
    }
    const int last = media->av.avcodec_send_packet(media->codec, NULL);
    return result == AVERROR_EOF ? last : result;
}

FxStatus fx_media_next(FxMedia *media, bool *has_frame, FxError *error) {
    const bool is_video = media->codec->codec_type == AVMEDIA_TYPE_VIDEO;
    for (;;) {
        int result = media->av.avcodec_receive_frame(media->codec, media->frame);
        if (result >= 0 && is_video &&
            (media->frame->decode_error_flags || media->frame->flags & AV_FRAME_FLAG_CORRUPT))
            result = AVERROR_INVALIDDATA;
        *has_frame = result >= 0;
        media->has_begun |= *has_frame;
        if (result == AVERROR(EAGAIN))
            result = feed(media);
        if (*has_frame || result == AVERROR_EOF)
            return FX_OK;
        if (result < 0 &&
            fx_decoder_lacks_memory(result, media->codec->width, media->codec->height))
            return fx_media_no_memory(error);
        if (result < 0 && is_video && media->has_begun)
            return FX_FAIL(error, FX_BAD_INPUT, "it is damaged or cut short");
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
