#include "runtime/record/byte_buffer.h"

#include <stdlib.h>
#include <string.h>

void *fx_byte_buffer_extend(FxByteBuffer *buffer, size_t size) {
    if (!buffer->data || size > buffer->capacity - buffer->size) {
        const size_t wanted = buffer->size + size + buffer->size / 2 + 16;
        uint8_t *grown = size < SIZE_MAX / 4 ? realloc(buffer->data, wanted) : NULL;
        if (!grown) {
            buffer->has_failed = true;
            return NULL;
        }
        buffer->data = grown;
        buffer->capacity = wanted;
    }
    buffer->size += size;
    return buffer->data + buffer->size - size;
}

void fx_byte_buffer_append(FxByteBuffer *buffer, const void *data, size_t size) {
    void *room = fx_byte_buffer_extend(buffer, size);
    if (room && size)
        memcpy(room, data, size);
}

void fx_byte_buffer_append_varint(FxByteBuffer *buffer, uint32_t number) {
    uint8_t bytes[5];
    size_t size = 0;
    for (; number >= 128; number >>= 7)
        bytes[size++] = (uint8_t)(number | 128);
    bytes[size++] = (uint8_t)number;
    fx_byte_buffer_append(buffer, bytes, size);
}

void fx_byte_buffer_free(FxByteBuffer *buffer) {
    free(buffer->data);
    *buffer = (FxByteBuffer){0};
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
