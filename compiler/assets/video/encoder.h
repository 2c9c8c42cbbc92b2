/* H.264 from x264, whose bytes do not depend on the machine, for a stream of a pack. */
#ifndef FX_COMPILER_ASSETS_VIDEO_ENCODER_H
#define FX_COMPILER_ASSETS_VIDEO_ENCODER_H

#include "compiler/assets/video/stream_writer.h"

typedef struct {
    FxStreamWriter writer;
    AVCodecContext *codec;
    AVFrame *frame; /* to be filled */
    AVPacket *packet;
} FxStreamEncoder;

/* `format` is planar YUV or grey, of 8 or 10 bits. Close it whatever this gives. */
FxStatus fx_stream_encoder_open(FxStreamEncoder *encoder, FxStreamWriter writer,
                                enum AVPixelFormat format, const int size[2], bool is_lossless,
                                FxError *error);
/* Encodes its frame, and gives it one to fill next. */
FxStatus fx_stream_encoder_add(FxStreamEncoder *encoder, FxError *error);
FxStatus fx_stream_encoder_finish(FxStreamEncoder *encoder, FxBytes *stream, FxError *error);
/* All zero is closed. */
void fx_stream_encoder_close(FxStreamEncoder *encoder);

#endif
