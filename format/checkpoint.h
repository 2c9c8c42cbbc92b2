/* A checkpoint as a file: columns of words, each compressed and checksummed. fx-checkpoint(5) gives
 * the layout. It is written and read a column at a time, so neither takes a second whole state. */
#ifndef FX_FORMAT_CHECKPOINT_H
#define FX_FORMAT_CHECKPOINT_H

#include "base/file.h"
#include "base/hash.h"

enum {
    FX_CHECKPOINT_VERSION = 1
};

typedef struct {
    uint32_t step;
    uint32_t column_count;
    FxHash key;
} FxCheckpointHead;

/* Failures in here are FX_MACHINE, and abandon the file. */
typedef struct {
    FxNewFile file; /* the caller begins and commits it */
    uint64_t checksum;
    uint64_t size;
} FxCheckpointWriter;

FxStatus fx_checkpoint_write_head(FxCheckpointWriter *writer, FxCheckpointHead head,
                                  FxError *error);
FxStatus fx_checkpoint_write_column(FxCheckpointWriter *writer, const uint32_t *words,
                                    uint32_t length, FxError *error);

typedef struct {
    FxCheckpointHead head;
    FxBytes rest; /* the columns that have not been read */
} FxCheckpointReader;

/* Checks every size and checksum in any bytes, which must outlive the reader. Damage is
 * FX_BAD_INPUT, with a message that says what is wrong with "it". */
FxStatus fx_checkpoint_open(FxBytes bytes, FxCheckpointReader *reader, FxError *error);
/* The length of the next column, or 0 after the last. */
uint32_t fx_checkpoint_next_length(const FxCheckpointReader *reader);
/* `words` has room for that length, which is not 0. */
FxStatus fx_checkpoint_read_column(FxCheckpointReader *reader, uint32_t *words, FxError *error);

#endif
