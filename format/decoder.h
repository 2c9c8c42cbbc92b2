/* Any frame of a stream, through an FFmpeg that the first decoder loads. A frame has the same bytes
 * whatever was asked for before it, and however many threads there are. */
#ifndef FX_FORMAT_DECODER_H
#define FX_FORMAT_DECODER_H

#include "format/stream.h"

typedef struct FxDecoder FxDecoder;

/* What a frame says of its colours, as FFmpeg's enums. */
typedef struct {
    uint8_t matrix, primaries, transfer, range;
} FxColorTags;

struct AVFrame;
FxColorTags fx_frame_tags(const struct AVFrame *frame);

/* The stream was found sound, and outlasts the decoder. Close it whatever this gives. */
FxStatus fx_decoder_open(FxBytes stream, uint32_t threads, FxDecoder **decoder, FxError *error);
/* Fills `length` words, which must be fx_stream_frame_words, with a frame, counted from the first
 * that is shown. One past the end is the last. Damage that the codec finds is not concealed: it is
 * FX_BAD_INPUT. */
FxStatus fx_decoder_read(FxDecoder *decoder, uint32_t frame, uint32_t *words, uint32_t length,
                         FxError *error);
/* Those of the first frame. One with others cannot be read. */
FxColorTags fx_decoder_tags(const FxDecoder *decoder);
void fx_decoder_close(FxDecoder *decoder);

/* Whether a failure of FFmpeg's is for want of memory. Its decoders report most of those as damage.
 */
bool fx_decoder_lacks_memory(int result, int width, int height);

/* FFmpeg's AVCodecID for each FxStreamCodec. */
extern const int fx_stream_codec_ids[FX_CODEC_COUNT];

#endif
