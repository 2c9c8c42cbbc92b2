/* Records the requests inside a gate as they arrive, so that the child can replay them for each
 * iteration with no round trip to the parent. */
#ifndef FX_RUNTIME_CONFINED_CHILD_TAPE_H
#define FX_RUNTIME_CONFINED_CHILD_TAPE_H

#include "runtime/confined/channel.h"

#include <stdint.h>

/* All zero is empty. */
typedef struct {
    char *bytes;
    size_t at, size, capacity;
    uint32_t depth; /* of gates */
} FxTape;

/* Gives the place to set `at` to, for reading what follows again. */
size_t fx_tape_begin(FxTape *tape);
void fx_tape_end(FxTape *tape);
/* From the tape, or past its end from the channel. False if that is broken, or memory is short. */
bool fx_tape_get(FxTape *tape, FxChannel *channel, void *data, size_t size);

#endif
