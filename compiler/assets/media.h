/* Frames decoded by FFmpeg from a file in memory. FFmpeg is loaded by the first file that needs it,
 * and may open nothing itself: a playlist cannot lead it to another file or to the network. */
#ifndef FX_COMPILER_ASSETS_MEDIA_H
#define FX_COMPILER_ASSETS_MEDIA_H

#include "base/library.h"
#include "base/text.h"
#include "compiler/assets/video/hevc_layers.h"
#include "compiler/limits.h"
#include "format/decoder.h"

#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/imgutils.h>
#include <libavutil/opt.h>
#include <libavutil/pixdesc.h>
#include <stdbool.h>

/* All are in versions 5.1 to 7. */
#define FX_MEDIA_CALLS(X)               \
    X(av_color_space_name)              \
    X(av_color_transfer_name)           \
    X(av_dict_get)                      \
    X(av_find_best_stream)              \
    X(av_fourcc_make_string)            \
    X(av_frame_alloc)                   \
    X(av_frame_free)                    \
    X(av_frame_get_buffer)              \
    X(av_frame_get_side_data)           \
    X(av_frame_make_writable)           \
    X(av_frame_move_ref)                \
    X(av_frame_unref)                   \
    X(av_free)                          \
    X(av_guess_sample_aspect_ratio)     \
    X(av_image_get_linesize)            \
    X(av_log_set_callback)              \
    X(avformat_index_get_entry)         \
    X(avformat_index_get_entries_count) \
    X(av_malloc)                        \
    X(av_image_copy_plane)              \
    X(av_packet_make_writable)          \
    X(av_shrink_packet)                 \
    X(av_opt_set)                       \
    X(av_packet_alloc)                  \
    X(av_packet_free)                   \
    X(av_packet_get_side_data)          \
    X(av_packet_unref)                  \
    X(av_pix_fmt_desc_get)              \
    X(av_probe_input_buffer2)           \
    X(av_read_frame)                    \
    X(av_sample_fmt_is_planar)          \
    X(av_seek_frame)                    \
    X(av_strdup)                        \
    X(avcodec_alloc_context3)           \
    X(avcodec_descriptor_get)           \
    X(avcodec_find_decoder)             \
    X(avcodec_find_decoder_by_name)     \
    X(avcodec_find_encoder_by_name)     \
    X(avcodec_flush_buffers)            \
    X(avcodec_free_context)             \
    X(avcodec_open2)                    \
    X(avcodec_parameters_to_context)    \
    X(avcodec_receive_frame)            \
    X(avcodec_receive_packet)           \
    X(avcodec_send_frame)               \
    X(avcodec_send_packet)              \
    X(avcodec_version)                  \
    X(avformat_alloc_context)           \
    X(avformat_close_input)             \
    X(avformat_find_stream_info)        \
    X(avformat_open_input)              \
    X(avio_alloc_context)               \
    X(avio_context_free)

typedef struct {
    struct {
        FX_MEDIA_CALLS(FX_SYMBOL_POINTER)
    } av;
    FxBytes content;
    size_t position;
    AVIOContext *reader;
    AVFormatContext *format;
    AVStream *stream;
    AVCodecContext *codec;
    AVPacket *packet;
    AVFrame *frame; /* the latest */
    FxHevcLayers layers;
    FxColorTags stated; /* by the container */
    double reached;     /* the seconds at which the packets read so far end, in any stream */
    bool has_begun; /* a key has been decoded, or a frame given, since it was opened or sought */
} FxMedia;

/* Opens the best stream of a type. Only the extension of `path` is used, for formats that have no
 * signature. Close it whatever this gives. A message here and in the other importers follows the
 * words "cannot import FILE:". */
FxStatus fx_media_open(FxMedia *media, const char *path, FxBytes content, enum AVMediaType type,
                       FxError *error);
/* The steps of that: FFmpeg with no file, the file with its best stream, and that stream's decoder.
 * Each follows the one before. */
FxStatus fx_media_load(FxMedia *media, FxBytes content, FxError *error);
FxStatus fx_media_open_file(FxMedia *media, const char *path, enum AVMediaType type,
                            FxError *error);
FxStatus fx_media_open_decoder(FxMedia *media, FxError *error);

/* For a stream that gives no frame, where damage cannot be told from a form that is not read. */
FxStatus fx_media_refuse_start(const FxMedia *media, FxError *error);

/* Reads the stream's next packet. It gives FFmpeg's own result, and a file that ends early is
 * damaged. */
int fx_media_read(FxMedia *media);
/* Decodes the next frame, if there is one. Damaged sound is skipped, as players do, and so is the
 * start of a video that was cut between key frames. */
FxStatus fx_media_next(FxMedia *media, bool *has_frame, FxError *error);

/* To a key at or before a time, if the file lets it. */
bool fx_media_seek(FxMedia *media, int64_t ticks);

static inline double fx_media_seconds(const FxMedia *media, int64_t ticks) {
    return (double)ticks * av_q2d(media->stream->time_base);
}

static inline FxStatus fx_media_no_memory(FxError *error) {
    return FX_FAIL(error, FX_MACHINE, "there is not enough memory");
}

void fx_media_close(FxMedia *media);

#endif
