#include "runtime/record/commands.h"

#include <string.h>

enum {
    SLOT_SHIFT = 32,
    OBJECT_SHIFT = 40,
    WORD = sizeof(uint32_t), /* data is a size and then the bytes, and is placed in words */
};

FxStatus fx_commands_add(FxCommands *commands, uint32_t object, uint32_t slot, FxBytes data,
                         FxError *error) {
    if (object < 1 || object > FX_MAX_OBJECTS)
        return FX_FAIL(error, FX_BAD_USAGE, "objects are numbered from 1 to %d, so not %u",
                       FX_MAX_OBJECTS, object);
    if (data.size > FX_MAX_VALUE_SIZE)
        return FX_FAIL(error, FX_BAD_USAGE, "a value has at most %d bytes, but this has %zu",
                       FX_MAX_VALUE_SIZE, data.size);
    const uint64_t place = commands->data.size / WORD;
    if (place > UINT32_MAX)
        return FX_FAIL(error, FX_BAD_USAGE, "a frame holds at most 16 GiB of commands");
    uint32_t *words = fx_byte_buffer_extend(&commands->data, WORD + data.size + -data.size % WORD);
    uint64_t *key = words ? fx_byte_buffer_extend(&commands->keys, sizeof *key) : NULL;
    if (!key)
        return FX_NO_MEMORY(error);
    *key = (uint64_t)object << OBJECT_SHIFT | (uint64_t)slot << SLOT_SHIFT | place;
    words[0] = (uint32_t)data.size;
    if (data.size)
        memcpy(words + 1, data.data, data.size);
    return FX_OK;
}

/* Places rise already, and each pass is stable, so only the upper four bytes need one. */
bool fx_commands_sort(FxCommands *commands, FxByteBuffer *scratch) {
    const size_t count = commands->keys.size / sizeof(uint64_t);
    uint64_t *from = (uint64_t *)commands->keys.data;
    size_t sorted = 1;
    while (sorted < count && from[sorted - 1] < from[sorted])
        sorted++;
    if (sorted >= count)
        return true;
    scratch->size = 0;
    uint64_t *to = fx_byte_buffer_extend(scratch, commands->keys.size);
    for (unsigned shift = SLOT_SHIFT; to && shift < 64; shift += 8) {
        size_t starts[257] = {0};
        for (size_t i = 0; i < count; i++)
            starts[(from[i] >> shift & 255) + 1]++;
        for (size_t digit = 1; digit < 256; digit++)
            starts[digit] += starts[digit - 1];
        for (size_t i = 0; i < count; i++)
            to[starts[from[i] >> shift & 255]++] = from[i];
        uint64_t *const filled = to;
        to = from;
        from = filled;
    }
    return to;
}

void fx_commands_clear(FxCommands *commands) {
    commands->keys.size = commands->data.size = 0;
}

void fx_commands_free(FxCommands *commands) {
    fx_byte_buffer_free(&commands->keys);
    fx_byte_buffer_free(&commands->data);
}

bool fx_commands_next(const FxCommands *commands, size_t *next, FxOrder *order) {
    const uint64_t *keys = (const uint64_t *)commands->keys.data;
    const size_t count = commands->keys.size / sizeof *keys;
    if (*next == count)
        return false;
    order->number = (uint32_t)(keys[*next] >> OBJECT_SHIFT);
    order->creations = order->destructions = order->class_number = order->sets = 0;
    for (; *next < count && keys[*next] >> OBJECT_SHIFT == order->number; ++*next) {
        const uint32_t slot = keys[*next] >> SLOT_SHIFT & 255;
        const uint32_t *words = (const uint32_t *)commands->data.data + (uint32_t)keys[*next];
        if (slot == FX_SLOT_CREATE) {
            order->creations++;
            order->class_number = words[1];
        } else if (slot == FX_SLOT_DESTROY) {
            order->destructions++;
        } else {
            order->sets |= 1U << (slot - FX_SLOT_SET);
            order->values[slot - FX_SLOT_SET] = (FxBytes){words + 1, words[0]};
        }
    }
    return true;
}

static FxStatus check_order(const FxOrder *order, const FxObjects *objects, FxError *error) {
    const FxRow *row = fx_objects_find(objects, order->number);
    if (order->creations > 1 || order->destructions > 1)
        return FX_FAIL(error, FX_BAD_USAGE, "object %u is %s twice", order->number,
                       order->creations > 1 ? "created" : "destroyed");
    if (row ? order->creations > order->destructions : !order->creations)
        return FX_FAIL(error, FX_BAD_USAGE, "object %u %s", order->number,
                       row ? "is created, but exists already" : "does not exist");
    const FxLayout *layout =
        objects->layouts[order->creations || !row ? order->class_number : row->class_number];
    for (uint32_t left = order->sets; left; left &= left - 1) {
        const uint32_t i = (uint32_t)__builtin_ctz(left);
        if (i >= layout->described.component_count)
            return FX_FAIL(error, FX_BAD_USAGE, "object %u is a '%s', which has no component %u",
                           order->number, layout->described.name, i);
        if (!fx_layout_fits(layout, i, order->values[i].size))
            return FX_FAIL(error, FX_BAD_USAGE, "'%s' of object %u cannot hold %zu bytes",
                           layout->described.components[i].name, order->number,
                           order->values[i].size);
    }
    return FX_OK;
}

FxStatus fx_commands_check(const FxCommands *commands, const FxObjects *objects, FxError *error) {
    FxOrder order;
    for (size_t next = 0; fx_commands_next(commands, &next, &order);)
        FX_TRY(check_order(&order, objects, error));
    return FX_OK;
}
