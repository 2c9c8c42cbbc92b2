/* The FFmpeg calls that fxplay makes, loaded when an export starts. All are in versions 5.1 to 7.
 */
#ifndef FX_TOOLS_FXPLAY_FFMPEG_H
#define FX_TOOLS_FXPLAY_FFMPEG_H

#include "base/library.h"

#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/opt.h>
#include <libswscale/swscale.h>

#define FX_FFMPEG_CALLS(X)             \
    X(av_dict_free)                    \
    X(av_dict_parse_string)            \
    X(av_frame_alloc)                  \
    X(av_frame_free)                   \
    X(av_frame_get_buffer)             \
    X(av_frame_make_writable)          \
    X(av_interleaved_write_frame)      \
    X(av_log_set_level)                \
    X(av_opt_set_int)                  \
    X(av_packet_alloc)                 \
    X(av_packet_free)                  \
    X(av_packet_rescale_ts)            \
    X(av_packet_unref)                 \
    X(av_strerror)                     \
    X(av_write_trailer)                \
    X(avcodec_alloc_context3)          \
    X(avcodec_find_encoder_by_name)    \
    X(avcodec_free_context)            \
    X(avcodec_open2)                   \
    X(avcodec_parameters_from_context) \
    X(avcodec_receive_packet)          \
    X(avcodec_send_frame)              \
    X(avformat_alloc_output_context2)  \
    X(avformat_free_context)           \
    X(avformat_new_stream)             \
    X(avformat_write_header)           \
    X(avio_closep)                     \
    X(avio_open)                       \
    X(sws_alloc_context)               \
    X(sws_freeContext)                 \
    X(sws_getCoefficients)             \
    X(sws_init_context)                \
    X(sws_scale)                       \
    X(sws_setColorspaceDetails)

typedef struct {
    FX_FFMPEG_CALLS(FX_SYMBOL_POINTER)
} FxFfmpeg;

/* Also silences FFmpeg's own log, so that a failure is one message. */
FxStatus fx_ffmpeg_load(FxFfmpeg *ffmpeg, FxError *error);

#endif
