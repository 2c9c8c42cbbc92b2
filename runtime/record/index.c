#include "runtime/record/index.h"

#include <string.h>

/* Gives FX_BAD_INPUT unless the file ends with a sound index. */
static FxStatus read_stored(FxChunkFile *file, FxTrackIndex *index, FxError *error) {
    uint64_t offset;
    FxChunk chunk;
    FxBytes content;
    FX_TRY(fx_chunks_read_bytes(file, file->size - sizeof offset, &offset, sizeof offset, error));
    FX_TRY(fx_chunks_read_head(file, offset, &chunk, error));
    if (chunk.tag != FX_TAG_INDEX || offset + sizeof chunk + chunk.size != file->size)
        return FX_BAD_INPUT;
    FX_TRY(fx_chunks_read_content(file, offset, &chunk, &content, error));
    const size_t size = content.size - sizeof index->summary;
    if (content.size < sizeof index->summary || size % sizeof(FxIndexEntry))
        return FX_BAD_INPUT;
    fx_byte_buffer_append(&index->entries, content.data, size);
    memcpy(&index->summary, (const char *)content.data + size, sizeof index->summary);
    index->summary.offset = offset;
    return FX_OK;
}

/* Takes in a class, frame or whole frame whose last chunk has been found. */
static void note(FxTrackIndex *index, const FxChunk *last, uint64_t end) {
    FxSummary *summary = &index->summary;
    if (last->tag == FX_TAG_CLASS || last->tag == FX_TAG_WHOLE)
        fx_byte_buffer_append(&index->entries,
                              &(FxIndexEntry){last->tag, last->frame, summary->offset},
                              sizeof(FxIndexEntry));
    if (last->tag == FX_TAG_DELTA) {
        summary->first_frame = summary->frame_count++ ? summary->first_frame : last->frame;
        summary->last_frame = last->frame;
    }
    summary->offset = end;
}

/* A damaged chunk stays within the end, so that reading as far as it fails. */
static FxStatus scan(FxChunkFile *file, FxTrackIndex *index, FxError *error) {
    index->summary.offset = sizeof(FxRecordingHeader);
    for (uint64_t offset = index->summary.offset; offset + sizeof(FxChunk) <= file->size;) {
        FxChunk chunk;
        FxStatus status = fx_chunks_read_head(file, offset, &chunk, error);
        const uint64_t end = offset + sizeof chunk + (status == FX_OK ? chunk.size : 0);
        if (status == FX_OK && chunk.tag == FX_TAG_INDEX && end == file->size)
            status = fx_chunks_report(file, offset, &chunk, "is damaged: it is no index", error);
        if (status != FX_OK) {
            index->summary.offset = file->size;
            index->flaw = *error;
            return status == FX_BAD_INPUT ? FX_OK : status;
        }
        if (end <= file->size && !(chunk.flags & FX_CHUNK_IS_CONTINUED))
            note(index, &chunk, end);
        offset = end;
    }
    index->is_cut = true;
    if (index->summary.frame_count)
        fx_error_set(&index->flaw, "%s was cut short: it is whole up to frame %u", file->name,
                     index->summary.last_frame);
    else
        fx_error_set(&index->flaw, "%s was cut short before the end of any frame", file->name);
    return FX_OK;
}

FxStatus fx_track_index(FxChunkFile *file, FxTrackIndex *index, FxError *error) {
    FxStatus status = read_stored(file, index, error);
    if (status == FX_BAD_INPUT)
        status = scan(file, index, error);
    return index->entries.has_failed ? FX_NO_MEMORY(error) : status;
}
