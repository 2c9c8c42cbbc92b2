#include "runtime/confined/child/tape.h"

#include <stdlib.h>
#include <string.h>

size_t fx_tape_begin(FxTape *tape) {
    tape->depth++;
    return tape->at;
}

void fx_tape_end(FxTape *tape) {
    if (--tape->depth == 0)
        tape->at = tape->size = 0;
}

/* Not by realloc, which may ask the system for more than the filter allows. */
static bool grow(FxTape *tape, size_t capacity) {
    char *bytes = malloc(capacity);
    if (!bytes)
        return false;
    if (tape->size)
        memcpy(bytes, tape->bytes, tape->size);
    free(tape->bytes);
    tape->bytes = bytes;
    tape->capacity = capacity;
    return true;
}

bool fx_tape_get(FxTape *tape, FxChannel *channel, void *data, size_t size) {
    if (!tape->depth || !size)
        return fx_channel_get(channel, data, size);
    if (tape->at == tape->size) {
        if (size > tape->capacity - tape->size && !grow(tape, 2 * (tape->size + size)))
            return false;
        if (!fx_channel_get(channel, tape->bytes + tape->size, size))
            return false;
        tape->size += size;
    }
    memcpy(data, tape->bytes + tape->at, size);
    tape->at += size;
    return true;
}
