/* Gathers a codec's packets into a stream of a pack; see format/stream.h. */
#ifndef FX_COMPILER_ASSETS_VIDEO_STREAM_WRITER_H
#define FX_COMPILER_ASSETS_VIDEO_STREAM_WRITER_H

#include "base/spool.h"
#include "compiler/assets/media.h"
#include "format/stream.h"

/* Start one with its first two fields. */
typedef struct {
    FxArena *arena;
    const FxMedia *media;
    /* In the order of decoding; their `pts` gives that of showing. Their data is at `pos` in the
     * spool, which also has that of the packets that were dropped. */
    FX_LIST(AVPacket *) packets;
    uint64_t size;
    FxArena scratch;
    FxSpool *spool;
    int64_t spooled;
} FxStreamWriter;

/* What the packets decode to. */
typedef struct {
    FxStreamCodec codec;
    FxBytes setup;
    enum AVPixelFormat format;
    int width, height;
    bool is_open;  /* see FxStreamHeader */
    bool is_matte; /* only its first plane is wanted */
} FxStreamForm;

/* Copies `data`, which takes the time and flags of `packet`. */
FxStatus fx_stream_add(FxStreamWriter *writer, const AVPacket *packet, FxBytes data,
                       FxError *error);
/* Drops all but the first packets. With none kept, the writer holds nothing. */
void fx_stream_keep(FxStreamWriter *writer, uint32_t count);
/* Indices of the packets, in the order of showing. */
const uint32_t *fx_stream_order(const FxStreamWriter *writer);
/* Gives the stream, and keeps no packets. `lead` is as in its header. */
FxStatus fx_stream_finish(FxStreamWriter *writer, FxStreamForm form, uint32_t lead, FxBytes *stream,
                          FxError *error);

#endif
