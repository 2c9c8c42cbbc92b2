/* The FFmpeg calls that the writers make, loaded when one starts. All are in versions 5.1 to 7. */
#ifndef FX_TOOLS_MEDIA_FFMPEG_H
#define FX_TOOLS_MEDIA_FFMPEG_H

#include "base/library.h"

#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/cpu.h>
#include <libavutil/opt.h>
#include <libswresample/swresample.h>
#include <libswscale/swscale.h>
#include <stdbool.h>

#define FX_FFMPEG_CALLS(X)             \
    X(av_dict_free)                    \
    X(av_dict_parse_string)            \
    X(av_dict_set)                     \
    X(av_force_cpu_flags)              \
    X(av_frame_alloc)                  \
    X(av_frame_free)                   \
    X(av_frame_get_buffer)             \
    X(av_frame_make_writable)          \
    X(av_frame_unref)                  \
    X(av_guess_format)                 \
    X(av_interleaved_write_frame)      \
    X(av_log_set_level)                \
    X(av_new_packet)                   \
    X(av_opt_set_int)                  \
    X(av_packet_alloc)                 \
    X(av_packet_free)                  \
    X(av_packet_rescale_ts)            \
    X(av_packet_unref)                 \
    X(av_rescale)                      \
    X(av_strerror)                     \
    X(av_write_trailer)                \
    X(avcodec_alloc_context3)          \
    X(avcodec_find_decoder_by_name)    \
    X(avcodec_find_encoder_by_name)    \
    X(avcodec_free_context)            \
    X(avcodec_open2)                   \
    X(avcodec_parameters_from_context) \
    X(avcodec_receive_frame)           \
    X(avcodec_receive_packet)          \
    X(avcodec_send_frame)              \
    X(avcodec_send_packet)             \
    X(avformat_alloc_output_context2)  \
    X(avformat_free_context)           \
    X(avformat_new_stream)             \
    X(avformat_write_header)           \
    X(avio_closep)                     \
    X(avio_open)                       \
    X(swr_alloc_set_opts2)             \
    X(swr_convert)                     \
    X(swr_free)                        \
    X(swr_init)                        \
    X(sws_alloc_context)               \
    X(sws_freeContext)                 \
    X(sws_getCoefficients)             \
    X(sws_init_context)                \
    X(sws_scale)                       \
    X(sws_setColorspaceDetails)

typedef struct {
    FX_FFMPEG_CALLS(FX_SYMBOL_POINTER)
    const char *subject; /* the file that is being written, for messages */
} FxFfmpeg;

/* Also silences FFmpeg's own log, so that a failure is one message. */
FxStatus fx_ffmpeg_load(FxFfmpeg *av, const char *subject, FxError *error);

/* Turns one of FFmpeg's results into a status. */
FxStatus fx_ffmpeg_check(const FxFfmpeg *av, int result, FxError *error);
FxStatus fx_ffmpeg_no_memory(FxError *error);

/* A name for an open file, so that FFmpeg never reads the user's own as a URL. */
typedef struct {
    char text[32];
} FxFfmpegUrl;

FxFfmpegUrl fx_ffmpeg_url(int descriptor);

/* One of FFmpeg's encoders, with a frame to fill and, in a video, the stream that it feeds. */
typedef struct {
    const FxFfmpeg *av;
    AVCodecContext *codec;
    AVFrame *frame;
    AVPacket *packet;
    AVFormatContext *container;
    AVStream *stream;
    int64_t delay; /* added to each packet's times, in the codec's ticks */
} FxEncoder;

FxStatus fx_encoder_find(const FxFfmpeg *av, const char *name, FxError *error);
/* The caller describes `codec` between these two. `container` may be null. Opening gives FFmpeg's
 * own result, and allocates the frame. */
FxStatus fx_encoder_new(FxEncoder *encoder, const FxFfmpeg *av, const char *name,
                        AVFormatContext *container, FxError *error);
int fx_encoder_open(FxEncoder *encoder, const char *options);
/* Encodes a frame into the container. A null frame drains the codec. */
FxStatus fx_encoder_write(FxEncoder *encoder, const AVFrame *frame, FxError *error);
/* All zero is closed. */
void fx_encoder_close(FxEncoder *encoder);

#endif
