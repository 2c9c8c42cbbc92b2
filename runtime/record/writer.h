/* Frames of checked commands to a file: their changes, whole frames now and then, and the index. */
#ifndef FX_RUNTIME_RECORD_WRITER_H
#define FX_RUNTIME_RECORD_WRITER_H

#include "runtime/record/changes.h"
#include "runtime/record/chunks.h"
#include "runtime/record/commands.h"

/* Start with zeros, and create `file`. After a failure it can only be freed. */
typedef struct {
    FxChunkFile file;
    uint32_t whole_interval;
    uint64_t whole_end, whole_size; /* of the last whole frame, in the file */
    FxObjects objects;              /* settled, between calls */
    FxChanges changes;
    FxByteBuffer index;
    FxSummary summary;
} FxTrackWriter;

/* Writes the class that was last added to `objects`. */
FxStatus fx_track_write_class(FxTrackWriter *writer, FxError *error);
FxStatus fx_track_write_frame(FxTrackWriter *writer, uint32_t frame, const FxCommands *commands,
                              FxError *error);
/* Writes the index, and closes the file. */
FxStatus fx_track_finish(FxTrackWriter *writer, FxError *error);
void fx_track_free(FxTrackWriter *writer);

#endif
