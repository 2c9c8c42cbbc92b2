#include "runtime/record/changes.h"

#include <string.h>

void fx_class_encode(const FxClass *described, FxByteBuffer *content) {
    fx_byte_buffer_append(content, described->name, strlen(described->name) + 1);
    for (uint32_t i = 0; i < described->component_count; i++) {
        const FxComponent *component = &described->components[i];
        const uint8_t shape[] = {(uint8_t)component->type, (uint8_t)component->width,
                                 component->is_array};
        fx_byte_buffer_append(content, component->name, strlen(component->name) + 1);
        fx_byte_buffer_append(content, shape, sizeof shape);
    }
}

static FxStatus malformed(const char *fault, FxError *error) {
    return FX_FAIL(error, FX_BAD_INPUT, "is damaged: %s", fault);
}

static const char *take_name(FxBytes *rest) {
    return rest->data ? (const char *)fx_take(rest, strnlen(rest->data, rest->size) + 1) : NULL;
}

FxStatus fx_class_decode(FxObjects *objects, FxBytes content, uint32_t frame, FxError *error) {
    FxComponent components[FX_MAX_COMPONENTS];
    FxClass added = {take_name(&content), components, 0, frame};
    while (content.size && added.component_count < FX_MAX_COMPONENTS) {
        const char *name = take_name(&content);
        const uint8_t *shape = fx_take(&content, 3);
        if (shape)
            components[added.component_count++] = (FxComponent){name, shape[0], shape[1], shape[2]};
    }
    if (!content.data || content.size)
        return malformed("it is not a class", error);
    const FxStatus status = fx_objects_add_class(objects, &added, error);
    return status == FX_BAD_USAGE ? malformed(error->message, error) : status;
}

static void move_values(FxByteBuffer *content, FxByteBuffer *values, size_t item_size) {
    uint8_t *planes = fx_byte_buffer_extend(content, values->size);
    const size_t size = item_size ? item_size : 1;
    const size_t count = values->size / size;
    for (size_t plane = 0; planes && plane < size; plane++)
        for (size_t i = 0; i < count; i++)
            planes[plane * count + i] = values->data[i * size + plane];
    content->has_failed |= values->has_failed;
    values->size = 0;
}

static void end_run(FxChanges *out) {
    if (!out->count)
        return;
    fx_byte_buffer_append_varint(&out->content, out->class_number);
    fx_byte_buffer_append_varint(&out->content, out->count);
    move_values(&out->content, &out->heads, 0);
    for (uint32_t i = 0; i < out->layout->described.component_count; i++)
        move_values(&out->content, &out->values[i], out->layout->sizes[i]);
    out->count = 0;
}

void fx_changes_add(FxChanges *out, const FxObjects *objects, uint32_t number, FxRow change,
                    const FxBytes *values, const FxRow *before) {
    if (change.class_number != out->class_number)
        end_run(out);
    out->class_number = change.class_number;
    out->layout = objects->layouts[change.class_number];
    out->count++;
    fx_byte_buffer_append_varint(&out->heads, (number - out->last_number - 1) << 2 | change.events);
    fx_byte_buffer_append_varint(&out->heads, change.changes);
    out->last_number = number;
    out->size += sizeof(uint32_t);
    for (uint32_t left = change.changes; left; left &= left - 1) {
        const uint32_t i = (uint32_t)__builtin_ctz(left);
        const size_t size = values[i].size;
        FxByteBuffer *buffer = &out->values[i];
        if (!out->layout->sizes[i])
            fx_byte_buffer_append_varint(buffer, (uint32_t)size);
        fx_byte_buffer_append(buffer, values[i].data, size);
        out->size += size;
        if (!before || !out->layout->sizes[i] || buffer->has_failed)
            continue;
        const uint8_t *old = fx_row_value(out->layout, before, i).data;
        uint8_t *added = buffer->data + buffer->size - size;
        for (size_t k = 0; k < size; k++)
            added[k] ^= old[k];
    }
}

FxStatus fx_changes_take(FxChanges *out, FxBytes *content, FxError *error) {
    end_run(out);
    *content = (FxBytes){out->content.data, out->content.size};
    out->content.size = out->size = out->last_number = 0;
    return out->content.has_failed ? FX_NO_MEMORY(error) : FX_OK;
}

void fx_changes_free(FxChanges *out) {
    fx_byte_buffer_free(&out->content);
    fx_byte_buffer_free(&out->heads);
    for (uint32_t i = 0; i < FX_MAX_COMPONENTS; i++)
        fx_byte_buffer_free(&out->values[i]);
}

/* An object of the run being read, which has values to come. */
typedef struct {
    FxRow *row;
    uint32_t changes;
} Pending;

static FxStatus decode_head(FxObjects *objects, FxBytes *rest, uint32_t class_number,
                            uint32_t *number, FxByteBuffer *pending, FxError *error) {
    const uint32_t step = fx_take_number(rest);
    const uint32_t changes = fx_take_number(rest);
    const uint32_t events = step & 3;
    *number += (step >> 2) + 1;
    const uint64_t allowed = events == FX_EVENT_DESTROYED
                                 ? 0
                                 : objects->layouts[class_number]->described.component_count;
    if (!rest->data || *number > FX_MAX_OBJECTS || (uint64_t)changes >> allowed)
        return malformed("it names an object or component that cannot exist", error);
    FxRow *row = fx_objects_find(objects, *number);
    if (fx_row_is_alive(row) == (events == FX_EVENT_CREATED) ||
        (!(events & FX_EVENT_CREATED) && row->class_number != class_number))
        return malformed("it does not follow from the frame before", error);
    row = fx_objects_apply(objects, *number, events, class_number);
    if (!row)
        return events == FX_EVENT_DESTROYED ? FX_OK : FX_NO_MEMORY(error);
    row->changes |= changes;
    fx_byte_buffer_append(pending, &(Pending){row, changes}, sizeof(Pending));
    return pending->has_failed ? FX_NO_MEMORY(error) : FX_OK;
}

static FxStatus decode_values(const FxLayout *layout, uint32_t component, FxBytes *rest,
                              const Pending *pending, size_t count, FxError *error) {
    const size_t size = layout->sizes[component];
    size_t changed = 0;
    for (size_t i = 0; i < count; i++)
        changed += pending[i].changes >> component & 1;
    const uint8_t *planes = fx_take(rest, changed * size);
    for (size_t i = 0; rest->data && i < count; i++) {
        if (!(pending[i].changes >> component & 1))
            continue;
        if (size) {
            uint8_t *value = (uint8_t *)pending[i].row + layout->offsets[component];
            for (size_t plane = 0; plane < size; plane++)
                value[plane] ^= planes[plane * changed];
            planes++;
            continue;
        }
        const uint32_t length = fx_take_number(rest);
        const FxBytes value = {fx_take(rest, length), length};
        if (!value.data || !fx_layout_fits(layout, component, length))
            return malformed("it has a value of the wrong size", error);
        if (!fx_row_store(layout, pending[i].row, component, value))
            return FX_NO_MEMORY(error);
    }
    return rest->data ? FX_OK : malformed("it ends inside its values", error);
}

FxStatus fx_changes_decode(FxObjects *objects, FxBytes content, FxByteBuffer *scratch,
                           FxError *error) {
    for (uint32_t number = 0; content.size;) {
        const uint32_t class_number = fx_take_number(&content);
        const uint32_t count = fx_take_number(&content);
        if (!count || class_number >= objects->class_count)
            return malformed("it has a run that is empty, or of no class", error);
        scratch->size = 0;
        for (uint32_t i = 0; i < count; i++)
            FX_TRY(decode_head(objects, &content, class_number, &number, scratch, error));
        const FxLayout *layout = objects->layouts[class_number];
        for (uint32_t i = 0; i < layout->described.component_count; i++)
            FX_TRY(decode_values(layout, i, &content, (const Pending *)scratch->data,
                                 scratch->size / sizeof(Pending), error));
    }
    return FX_OK;
}
