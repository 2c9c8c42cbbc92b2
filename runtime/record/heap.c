#include "runtime/record/heap.h"

#include <stdlib.h>
#include <string.h>

void *fx_heap_extend(FxHeap *heap, size_t size) {
    if (!heap->data || size > heap->capacity - heap->size) {
        const size_t wanted = heap->size + size + heap->size / 2 + 16;
        uint8_t *grown = size < SIZE_MAX / 4 ? realloc(heap->data, wanted) : NULL;
        if (!grown) {
            heap->has_failed = true;
            return NULL;
        }
        heap->data = grown;
        heap->capacity = wanted;
    }
    heap->size += size;
    return heap->data + heap->size - size;
}

void fx_heap_append(FxHeap *heap, const void *data, size_t size) {
    void *room = fx_heap_extend(heap, size);
    if (room && size)
        memcpy(room, data, size);
}

void fx_heap_append_number(FxHeap *heap, uint32_t number) {
    uint8_t bytes[5];
    size_t size = 0;
    for (; number >= 128; number >>= 7)
        bytes[size++] = (uint8_t)(number | 128);
    bytes[size++] = (uint8_t)number;
    fx_heap_append(heap, bytes, size);
}

void fx_heap_free(FxHeap *heap) {
    free(heap->data);
    *heap = (FxHeap){0};
}

const uint8_t *fx_take(FxBytes *rest, size_t size) {
    const uint8_t *start = size <= rest->size ? rest->data : NULL;
    *rest = start ? (FxBytes){start + size, rest->size - size} : (FxBytes){0};
    return start;
}

uint32_t fx_take_number(FxBytes *rest) {
    uint64_t number = 0;
    for (unsigned shift = 0; shift < 32; shift += 7) {
        const uint8_t *byte = fx_take(rest, 1);
        if (!byte)
            break;
        number |= (uint64_t)(*byte & 127) << shift;
        if (*byte < 128 && number <= UINT32_MAX)
            return (uint32_t)number;
    }
    *rest = (FxBytes){0};
    return 0;
}
