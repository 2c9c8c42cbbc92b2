/* A growable buffer of bytes, which keeps its capacity when it is emptied. Running out of memory is
 * remembered, so that a run of appends is checked once. */
#ifndef FX_RUNTIME_RECORD_BYTE_BUFFER_H
#define FX_RUNTIME_RECORD_BYTE_BUFFER_H

#include "base/text.h"

#include <stdbool.h>

/* All zero is empty. */
typedef struct {
    uint8_t *data;
    size_t size, capacity;
    bool has_failed;
} FxByteBuffer;

/* Adds `size` bytes and gives them, or null. */
void *fx_byte_buffer_extend(FxByteBuffer *buffer, size_t size);
void fx_byte_buffer_append(FxByteBuffer *buffer, const void *data, size_t size);
/* Seven bits a byte, lowest first. */
void fx_byte_buffer_append_varint(FxByteBuffer *buffer, uint32_t number);
void fx_byte_buffer_free(FxByteBuffer *buffer);

/* These read from the front of `rest`. Past its end they give null or 0, and leave it null. */
const uint8_t *fx_take(FxBytes *rest, size_t size);
uint32_t fx_take_number(FxBytes *rest);

#define FX_NO_MEMORY(error) FX_FAIL(error, FX_MACHINE, "out of memory")

#endif
