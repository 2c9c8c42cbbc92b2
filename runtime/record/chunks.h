/* The container of a recording: a header, then chunks that are compressed and checksummed one by
 * one. fxt(5) gives the layout. */
#ifndef FX_RUNTIME_RECORD_CHUNKS_H
#define FX_RUNTIME_RECORD_CHUNKS_H

#include "api/record.h"
#include "base/file.h"
#include "runtime/record/byte_buffer.h"

#include <zstd.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "a recording is little-endian");

#define FX_TAG(a, b, c, d) ((a) | (b) << 8 | (c) << 16 | (d) << 24)

enum {
    FX_RECORDING_VERSION = 1,
    FX_TAG_CLASS = FX_TAG('C', 'L', 'A', 'S'),
    FX_TAG_DELTA = FX_TAG('D', 'E', 'L', 'T'),
    FX_TAG_WHOLE = FX_TAG('W', 'H', 'O', 'L'),
    FX_TAG_INDEX = FX_TAG('I', 'N', 'D', 'X'),
    FX_CHUNK_IS_REQUIRED = 1,
    FX_CHUNK_IS_CONTINUED = 2, /* the frame goes on in the next chunk */
    FX_CHUNK_IS_COMPRESSED = 4,
    FX_MAX_CHUNK_SIZE = 1 << 30,
};

/* Every version keeps the magic, the version and the place of the checksum. */
typedef struct {
    char magic[8];
    uint32_t version;
    FxRecordSettings settings;
    uint64_t checksum; /* of the fields above */
} FxRecordingHeader;

/* Its own checksum tells a damaged size from a file that was cut, without reading the content. */
typedef struct {
    uint32_t tag, flags, frame, size;
    uint64_t content_checksum;
    uint64_t checksum; /* of the fields above */
} FxChunk;

/* The index is a mark for each class and whole frame, in order, and then a summary. */
typedef struct {
    uint32_t tag, frame;
    uint64_t offset;
} FxIndexEntry;

typedef struct {
    uint32_t frame_count, first_frame, last_frame, unused;
    uint64_t offset; /* of the index itself, as the last bytes of the file */
} FxSummary;

typedef struct {
    int descriptor;
    char *name;
    FxNewFile *unpublished; /* until it has taken its name */
    uint64_t size;
    uint64_t bytes_read;
    FxByteBuffer stored, plain;
    ZSTD_CCtx *compressor;
    ZSTD_DCtx *decompressor;
} FxChunkFile;

/* Close the file even if these fail. Without a descriptor (-1), the path is opened. A file that
 * ends inside its header opens with zero settings. */
FxStatus fx_chunks_create(FxChunkFile *file, const char *path, int descriptor,
                          const FxRecordSettings *settings, FxError *error);
FxStatus fx_chunks_open(FxChunkFile *file, const char *path, FxRecordSettings *settings,
                        FxError *error);
/* One that was created by its path replaces what had that name only now. It may be called again. */
FxStatus fx_chunks_publish(FxChunkFile *file, FxError *error);
/* Only one that was being written can fail. */
FxStatus fx_chunks_close(FxChunkFile *file, FxError *error);

/* It takes the tag, flags and frame from `chunk`, and compresses if that is asked for and pays. */
FxStatus fx_chunks_append(FxChunkFile *file, FxChunk chunk, FxBytes content, FxError *error);

FxStatus fx_chunks_read_bytes(FxChunkFile *file, uint64_t offset, void *data, size_t size,
                              FxError *error);
FxStatus fx_chunks_read_head(FxChunkFile *file, uint64_t offset, FxChunk *chunk, FxError *error);
/* The content is aligned, and lasts until the next is read. */
FxStatus fx_chunks_read_content(FxChunkFile *file, uint64_t offset, const FxChunk *chunk,
                                FxBytes *content, FxError *error);
/* Names a chunk and what is wrong with it, and gives FX_BAD_INPUT. */
FxStatus fx_chunks_report(const FxChunkFile *file, uint64_t offset, const FxChunk *chunk,
                          const char *fault, FxError *error);

#endif
