#include "format/decoder.h"

#include "base/library.h"
#include "base/mapping.h"
#include "base/pages.h"

#include <libavcodec/avcodec.h>
#include <libavutil/imgutils.h>
#include <libavutil/pixdesc.h>
#include <stdlib.h>
#include <string.h>

/* All are in versions 5.1 to 7. */
#define DECODER_CALLS(X)      \
    X(av_frame_alloc)         \
    X(av_frame_free)          \
    X(av_image_get_linesize)  \
    X(av_mallocz)             \
    X(av_packet_alloc)        \
    X(av_packet_free)         \
    X(av_pix_fmt_desc_get)    \
    X(avcodec_alloc_context3) \
    X(avcodec_find_decoder)   \
    X(avcodec_flush_buffers)  \
    X(avcodec_free_context)   \
    X(avcodec_open2)          \
    X(avcodec_receive_frame)  \
    X(avcodec_send_packet)

enum {
    MAX_THREADS = 8, /* each holds frames of its own */
    /* A video that is played backward would be decoded from a key frame for each of its frames, so
     * those just before the one asked for are kept. */
    MAX_KEPT = 64,
    MAX_KEPT_WORDS = 32 << 20,
};

const int fx_stream_codec_ids[FX_CODEC_COUNT] = {
    AV_CODEC_ID_H264, AV_CODEC_ID_HEVC, AV_CODEC_ID_VP8,
    AV_CODEC_ID_VP9,  AV_CODEC_ID_AV1,  AV_CODEC_ID_FFV1,
};

struct FxDecoder {
    DECODER_CALLS(FX_SYMBOL_POINTER)
    const uint8_t *bytes;
    FxStreamHeader *stream; /* a copy, with the table, since a mapped pack may be overwritten */
    const FxPacket *packets;
    AVCodecContext *codec;
    AVPacket *packet;
    uint32_t key, next; /* the packet that decoding started from, and the one to send */
    bool has_ended;
    FxColorTags tags;
    /* The latest that the codec gave, in order. The `pts` of each is its number. */
    AVFrame *kept[MAX_KEPT];
    uint32_t kept_count, room;
};

FxColorTags fx_frame_tags(const AVFrame *frame) {
    return (FxColorTags){(uint8_t)frame->colorspace, (uint8_t)frame->color_primaries,
                         (uint8_t)frame->color_trc, (uint8_t)frame->color_range};
}

FxColorTags fx_decoder_tags(const FxDecoder *decoder) {
    return decoder->tags;
}

static void keep_last(FxDecoder *decoder, uint32_t count) {
    while (decoder->kept_count > count) {
        decoder->av_frame_free(&decoder->kept[0]);
        memmove(decoder->kept, decoder->kept + 1, --decoder->kept_count * sizeof(AVFrame *));
    }
}

/* The last key at or before a packet that is not shown after a frame. */
static uint32_t key_for(const FxDecoder *decoder, uint32_t packet, uint32_t frame) {
    while (packet && !(decoder->packets[packet].is_key && decoder->packets[packet].frame <= frame))
        packet--;
    return packet;
}

/* Frames that follow a key but are shown before it are predicted from what was not decoded. */
static int send_next(FxDecoder *decoder) {
    const uint32_t count = decoder->stream->packet_count;
    while (decoder->next < count &&
           decoder->packets[decoder->next].frame < decoder->packets[decoder->key].frame)
        decoder->next++;
    if (decoder->next == count)
        return decoder->avcodec_send_packet(decoder->codec, NULL);
    const FxPacket *next = &decoder->packets[decoder->next++];
    /* FFmpeg copies data that it does not own, and pads it. */
    decoder->packet->data = (uint8_t *)decoder->bytes + next->offset;
    decoder->packet->size = (int)next->size;
    decoder->packet->pts = next->frame;
    const int result = decoder->avcodec_send_packet(decoder->codec, decoder->packet);
    fx_mapping_release((FxBytes){decoder->bytes + next->offset, next->size});
    return result;
}

/* A key is only a place to start if it gives a whole picture by itself. */
static bool is_whole(const FxDecoder *decoder, const AVFrame *frame) {
    if (frame->decode_error_flags || frame->flags & AV_FRAME_FLAG_CORRUPT)
        return false;
    return decoder->kept_count ? frame->pts > decoder->kept[decoder->kept_count - 1]->pts
                               : frame->pts == decoder->packets[decoder->key].frame &&
                                     frame->pict_type == AV_PICTURE_TYPE_I;
}

/* These two give FFmpeg's own results. */
static int decode_one(FxDecoder *decoder) {
    AVFrame *frame = decoder->av_frame_alloc();
    int result = frame ? 0 : AVERROR(ENOMEM);
    while (result >= 0 &&
           (result = decoder->avcodec_receive_frame(decoder->codec, frame)) == AVERROR(EAGAIN))
        result = send_next(decoder);
    if (result >= 0 && is_whole(decoder, frame)) {
        keep_last(decoder, decoder->room - 1);
        decoder->kept[decoder->kept_count++] = frame;
        return 0;
    }
    decoder->av_frame_free(&frame);
    decoder->has_ended = result == AVERROR_EOF && decoder->kept_count;
    return decoder->has_ended ? 0 : result < 0 ? result : AVERROR_INVALIDDATA;
}

static int decode_until(FxDecoder *decoder, uint32_t frame) {
    int result = 0;
    while (!result && !decoder->has_ended &&
           (!decoder->kept_count || decoder->kept[decoder->kept_count - 1]->pts < frame))
        result = decode_one(decoder);
    if (result)
        keep_last(decoder, 0);
    return result;
}

/* Where a key fails, ones further and further back are tried. */
static int seek(FxDecoder *decoder, uint32_t key, uint32_t frame) {
    for (uint64_t back = 1;; back *= 2) {
        keep_last(decoder, 0);
        decoder->avcodec_flush_buffers(decoder->codec);
        decoder->key = decoder->next = key;
        decoder->has_ended = false;
        const int result = decode_until(decoder, frame);
        if (!result || !key || result == AVERROR(ENOMEM))
            return result;
        for (uint64_t i = 0; i < back && key; i++)
            key = key_for(decoder, key - 1, frame);
    }
}

static int reach(FxDecoder *decoder, uint32_t frame) {
    const uint32_t last = FFMIN(frame + FX_MAX_REORDERING, decoder->stream->packet_count - 1);
    const uint32_t key = key_for(decoder, last, frame);
    const int64_t ahead = decoder->kept_count ? frame - decoder->kept[0]->pts : INT64_MIN;
    const bool is_near = key <= decoder->next + MAX_THREADS;
    if (ahead >= 0 && is_near && !decode_until(decoder, frame))
        return 0;
    const uint32_t fitting = MAX_KEPT_WORDS / fx_stream_frame_words(decoder->stream);
    decoder->room = ahead < 0 && ahead > -MAX_KEPT ? FFMAX(FFMIN(fitting, MAX_KEPT), 2) : 2;
    return seek(decoder, key, frame);
}

static bool copy_planes(const FxDecoder *decoder, const AVFrame *frame, uint32_t *words) {
    const FxStreamHeader *stream = decoder->stream;
    const AVPixFmtDescriptor *layout = decoder->av_pix_fmt_desc_get(frame->format);
    const FxColorTags tags = fx_frame_tags(frame);
    if (memcmp(&tags, &decoder->tags, sizeof tags) != 0 || frame->width != (int)stream->width ||
        frame->height != (int)stream->height || layout->comp[0].depth != (int)stream->depth)
        return false;
    words[fx_stream_frame_words(stream) - 1] = 0;
    char *to = (char *)words;
    for (int i = 0; i < FX_STREAM_PLANES && stream->planes[i].rows; i++) {
        const FxStreamPlane plane = stream->planes[i];
        const int rows = AV_CEIL_RSHIFT(frame->height, i % 3 ? layout->log2_chroma_h : 0);
        if (!frame->data[i] || rows != (int)plane.rows ||
            decoder->av_image_get_linesize(frame->format, frame->width, i) != (int)plane.row_size)
            return false;
        for (ptrdiff_t row = 0; row < rows; row++, to += plane.row_size)
            memcpy(to, frame->data[i] + row * frame->linesize[i], plane.row_size);
    }
    return true;
}

bool fx_decoder_lacks_memory(int result, int width, int height) {
    const size_t size = (size_t)width * (size_t)height * 4 * FX_MAX_REORDERING + FX_HUGE_PAGE;
    return result == AVERROR(ENOMEM) || !fx_pages_are_available(size);
}

static FxStatus no_memory(FxError *error) {
    return FX_FAIL(error, FX_MACHINE, "out of memory");
}

static FxStatus fail(const FxDecoder *decoder, int result, uint32_t frame, FxError *error) {
    return fx_decoder_lacks_memory(result, (int)decoder->stream->width,
                                   (int)decoder->stream->height)
               ? no_memory(error)
               : FX_FAIL(error, FX_BAD_INPUT, "the video is damaged at or near its frame %u",
                         frame);
}

FxStatus fx_decoder_read(FxDecoder *decoder, uint32_t frame, uint32_t *words, uint32_t length,
                         FxError *error) {
    const FxStreamHeader *stream = decoder->stream;
    if (length != fx_stream_frame_words(stream))
        return FX_FAIL(error, FX_BAD_INPUT, "its array is not the length of a frame");
    const uint32_t wanted = stream->lead + FFMIN(frame, stream->packet_count - 1 - stream->lead);
    const int result = reach(decoder, wanted);
    if (result)
        return fail(decoder, result, frame, error);
    /* Some packets show nothing, and the frame before them stays. */
    uint32_t at = decoder->kept_count - 1;
    while (at && decoder->kept[at]->pts > wanted)
        at--;
    if (!copy_planes(decoder, decoder->kept[at], words))
        return FX_FAIL(error, FX_BAD_INPUT,
                       "the video changes its size, pixels or colours at its frame %u", frame);
    return FX_OK;
}

static FxStatus open_codec(FxDecoder *decoder, uint32_t threads, FxError *error) {
    const FxStreamHeader *stream = decoder->stream;
    const AVCodec *kind =
        decoder->avcodec_find_decoder((enum AVCodecID)fx_stream_codec_ids[stream->codec]);
    if (!kind)
        return FX_FAIL(error, FX_MACHINE, "this build of FFmpeg lacks the video's decoder");
    AVCodecContext *codec = decoder->codec = decoder->avcodec_alloc_context3(kind);
    decoder->packet = decoder->av_packet_alloc();
    if (!codec || !decoder->packet ||
        !(codec->extradata =
              decoder->av_mallocz((size_t)stream->setup_size + AV_INPUT_BUFFER_PADDING_SIZE)))
        return no_memory(error);
    memcpy(codec->extradata, decoder->bytes + fx_stream_index_size(stream->packet_count),
           stream->setup_size);
    codec->extradata_size = (int)stream->setup_size;
    codec->width = (int)stream->width;
    codec->height = (int)stream->height;
    /* Left to find this out, FFmpeg drops frames until it has. */
    codec->has_b_frames = (int)stream->reordering;
    codec->max_pixels = FX_MAX_STREAM_PIXELS;
    codec->flags |= AV_CODEC_FLAG_BITEXACT | AV_CODEC_FLAG_UNALIGNED;
    /* Only in AV1 is film grain part of the standard's frames. */
    if (stream->codec != FX_CODEC_AV1)
        codec->export_side_data = AV_CODEC_EXPORT_DATA_FILM_GRAIN;
    /* After an open key, H.264 names frames that were not decoded, which would count as damage. So
     * there only a frame's own flags tell of damage, and they are not to be trusted across threads.
     */
    const bool is_strict = stream->codec != FX_CODEC_H264 || !stream->is_open;
    codec->err_recognition = is_strict ? AV_EF_EXPLODE | AV_EF_CRCCHECK : 0;
    codec->thread_count = is_strict ? (int)FFMIN(threads, MAX_THREADS) : 1;
    /* The level of the log is the host's to set. */
    codec->log_level_offset = AV_LOG_MAX_OFFSET;
    int result = decoder->avcodec_open2(codec, kind, NULL);
    /* The first packet may say how all the others are to be decoded. */
    if (!result)
        result = seek(decoder, 0, 0);
    if (result)
        return fail(decoder, result, 0, error);
    decoder->tags = fx_frame_tags(decoder->kept[0]);
    return FX_OK;
}

FxStatus fx_decoder_open(FxBytes stream, uint32_t threads, FxDecoder **decoder, FxError *error) {
    static const char *const file = "libavcodec.so." AV_STRINGIFY(LIBAVCODEC_VERSION_MAJOR);
#define X(name) {#name, offsetof(FxDecoder, name)},
    static const FxLibrarySymbol symbols[] = {DECODER_CALLS(X)};
#undef X
    FxDecoder *made = *decoder = calloc(1, sizeof *made);
    const uint32_t count = ((const FxStreamHeader *)stream.data)->packet_count;
    const size_t size = FFMIN(fx_stream_index_size(count), stream.size);
    if (!made || !(made->stream = malloc(size)))
        return no_memory(error);
    memcpy(made->stream, stream.data, size);
    if (made->stream->packet_count != count || !fx_stream_index_is_valid(made->stream, stream.size))
        return FX_FAIL(error, FX_BAD_INPUT, "the pack has changed");
    made->bytes = stream.data;
    made->packets = fx_stream_packets(made->stream);
    made->room = 2;
    FX_TRY(fx_library_load("a video needs FFmpeg's libavcodec", &file, 1, symbols,
                           FX_COUNT_OF(symbols), made, error));
    return open_codec(made, threads, error);
}

void fx_decoder_close(FxDecoder *decoder) {
    if (!decoder)
        return;
    keep_last(decoder, 0);
    if (decoder->codec)
        decoder->avcodec_free_context(&decoder->codec);
    if (decoder->packet)
        decoder->av_packet_free(&decoder->packet);
    free(decoder->stream);
    free(decoder);
}
