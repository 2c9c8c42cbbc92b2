/* Frames decoded by FFmpeg from a file in memory. FFmpeg is loaded by the first file that needs it,
 * and may open nothing itself: a playlist cannot lead it to another file or to the network. */
#ifndef FX_COMPILER_ASSETS_MEDIA_H
#define FX_COMPILER_ASSETS_MEDIA_H

#include "base/library.h"
#include "base/text.h"
#include "compiler/limits.h"

#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/pixdesc.h>
#include <stdbool.h>

/* All are in versions 5.1 to 7. */
#define FX_MEDIA_CALLS(X)            \
    X(av_dict_get)                   \
    X(av_find_best_stream)           \
    X(av_frame_alloc)                \
    X(av_frame_free)                 \
    X(av_frame_get_side_data)        \
    X(av_free)                       \
    X(av_log_set_level)              \
    X(av_malloc)                     \
    X(av_packet_alloc)               \
    X(av_packet_free)                \
    X(av_packet_unref)               \
    X(av_pix_fmt_desc_get)           \
    X(av_read_frame)                 \
    X(av_read_image_line2)           \
    X(av_sample_fmt_is_planar)       \
    X(av_strdup)                     \
    X(avcodec_alloc_context3)        \
    X(avcodec_free_context)          \
    X(avcodec_open2)                 \
    X(avcodec_parameters_to_context) \
    X(avcodec_receive_frame)         \
    X(avcodec_send_packet)           \
    X(avcodec_version)               \
    X(avformat_alloc_context)        \
    X(avformat_close_input)          \
    X(avformat_find_stream_info)     \
    X(avformat_open_input)           \
    X(avio_alloc_context)            \
    X(avio_context_free)

typedef struct {
    struct {
        FX_MEDIA_CALLS(FX_SYMBOL_POINTER)
    } av;
    FxBytes content;
    size_t position;
    AVIOContext *reader;
    AVFormatContext *format;
    const AVStream *stream;
    AVCodecContext *codec;
    AVPacket *packet;
    AVFrame *frame; /* the latest */
} FxMedia;

/* Opens the best stream of a type. Only the extension of `path` is used, for formats that have no
 * signature. Close it whatever this gives. A message here and in the other importers follows the
 * words "cannot import FILE:". */
FxStatus fx_media_open(FxMedia *media, const char *path, FxBytes content, enum AVMediaType type,
                       FxError *error);
/* Decodes the next frame, if there is one. Damaged sound is skipped, as players do. */
FxStatus fx_media_next(FxMedia *media, bool *has_frame, FxError *error);
void fx_media_close(FxMedia *media);

#endif
