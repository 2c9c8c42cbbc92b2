/* A video stream, as an asset of a pack: packets of a codec whose standard fixes every bit of its
 * frames. It is a header, a table of packets in the order of decoding, the codec's setup, and then
 * the packets' data. The stream gives no meaning to its samples; stdlib/core/video.fx does. */
#ifndef FX_FORMAT_STREAM_H
#define FX_FORMAT_STREAM_H

#include "base/text.h"

#include <stdbool.h>

enum {
    FX_STREAM_PLANES = 4,
    FX_MAX_REORDERING = 16,
    FX_MAX_STREAM_SIDE = 16384,
    FX_MAX_STREAM_PIXELS = 1 << 26
};

typedef enum {
    FX_CODEC_H264,
    FX_CODEC_HEVC,
    FX_CODEC_VP8,
    FX_CODEC_VP9,
    FX_CODEC_AV1,
    FX_CODEC_FFV1,
    FX_CODEC_COUNT
} FxStreamCodec;

typedef struct {
    uint32_t row_size, rows; /* in bytes; all zero for a plane that is not wanted */
} FxStreamPlane;

/* A decoded frame is its planes end to end, and then zeros up to a whole word. */
typedef struct {
    uint32_t codec;
    uint32_t width, height;
    uint32_t depth; /* bits in a sample of the first component */
    FxStreamPlane planes[FX_STREAM_PLANES];
    uint32_t lead; /* frames before the first that is shown, which later ones are predicted from */
    uint32_t packet_count;
    uint32_t setup_size;
    uint16_t is_open;    /* some frames that follow a key are shown before it */
    uint16_t reordering; /* the most frames that are decoded before one and shown after it */
} FxStreamHeader;

typedef struct {
    uint64_t offset; /* from the start of the stream */
    uint32_t size;
    uint32_t frame;  /* its place in the order of showing, from 0 */
    uint32_t is_key; /* as the file said: decoding may start here, if it then succeeds */
    uint32_t unused;
} FxPacket;

static inline const FxPacket *fx_stream_packets(const FxStreamHeader *stream) {
    return (const FxPacket *)(stream + 1);
}

static inline size_t fx_stream_index_size(uint32_t packet_count) {
    return sizeof(FxStreamHeader) + packet_count * sizeof(FxPacket);
}

/* Whether all of a stream's ranges and sizes are within it and the limits. It is aligned to 8. */
bool fx_stream_is_valid(FxBytes stream);
/* The same, of a copy of its header and table. */
bool fx_stream_index_is_valid(const FxStreamHeader *header, size_t stream_size);

uint32_t fx_stream_frame_words(const FxStreamHeader *stream);

#endif
