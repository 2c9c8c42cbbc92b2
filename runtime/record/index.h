/* What a reader keeps in memory of a whole file: where its classes and whole frames are, and where
 * its frames end. It is read from the end of the file, or failing that, from the chunks' heads. */
#ifndef FX_RUNTIME_RECORD_INDEX_H
#define FX_RUNTIME_RECORD_INDEX_H

#include "runtime/record/chunks.h"

typedef struct {
    FxByteBuffer entries;
    FxSummary summary; /* its `offset` is where reading ends */
    bool is_cut;
    FxError flaw; /* empty if the file ends as it should */
} FxTrackIndex;

/* Start with zeros. Free `entries` even if this fails. */
FxStatus fx_track_index(FxChunkFile *file, FxTrackIndex *index, FxError *error);

#endif
