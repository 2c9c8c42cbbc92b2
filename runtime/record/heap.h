/* Bytes that grow, and keep their room when they are emptied. Running out of memory is remembered,
 * so that a run of appends is checked once. */
#ifndef FX_RUNTIME_RECORD_HEAP_H
#define FX_RUNTIME_RECORD_HEAP_H

#include "base/text.h"

#include <stdbool.h>

/* All zero is empty. */
typedef struct {
    uint8_t *data;
    size_t size, capacity;
    bool has_failed;
} FxHeap;

/* Adds `size` bytes and gives them, or null. */
void *fx_heap_extend(FxHeap *heap, size_t size);
void fx_heap_append(FxHeap *heap, const void *data, size_t size);
/* Seven bits a byte, lowest first. */
void fx_heap_append_number(FxHeap *heap, uint32_t number);
void fx_heap_free(FxHeap *heap);

/* These read from the front of `rest`. Past its end they give null or 0, and leave it null. */
const uint8_t *fx_take(FxBytes *rest, size_t size);
uint32_t fx_take_number(FxBytes *rest);

#define FX_NO_MEMORY(error) FX_FAIL(error, FX_MACHINE, "out of memory")

#endif
