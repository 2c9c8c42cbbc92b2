/* A checkpoint: read as it is, and again with its checksums made right. */
#include "format/checkpoint.h"
#include "tests/fuzz/targets.h"

#include <string.h>

enum {
    HEADER_SIZE = 40,
    COLUMN_HEAD = 16, /* its length, and the size of what follows */
    MOST_WORDS = 1 << 16,
};

static void reseal(char *bytes, size_t size) {
    uint64_t sum = 0;
    uint64_t record = HEADER_SIZE;
    while (size >= sizeof sum && record <= size - sizeof sum) {
        sum = fx_hash_chain((FxHash){0, sum}, bytes, record).low;
        memcpy(bytes + record, &sum, sizeof sum);
        bytes += record + sizeof sum;
        size -= record + sizeof sum;
        if (size < COLUMN_HEAD)
            return;
        memcpy(&record, bytes + sizeof(uint64_t), sizeof record);
        record += COLUMN_HEAD;
    }
}

static FxStatus read_all(FxArena *arena, FxBytes bytes, FxError *error) {
    FxCheckpointReader reader;
    FX_TRY(fx_checkpoint_open(bytes, &reader, error));
    for (uint32_t length; (length = fx_checkpoint_next_length(&reader)) && length <= MOST_WORDS;)
        FX_TRY(fx_checkpoint_read_column(&reader, FX_NEW(arena, uint32_t, length), error));
    return FX_OK;
}

FxStatus fuzz_checkpoint(FxArena *arena, FxBytes input, FxError *error) {
    fuzz_expect_refusal(read_all(arena, input, error), error->message);
    char *copy = fx_arena_copy(arena, input.data, input.size, 1);
    reseal(copy, input.size);
    return fuzz_expect_refusal(read_all(arena, (FxBytes){copy, input.size}, error), error->message);
}
