#include "runtime/record/writer.h"

#include <string.h>

enum {
    CHUNK_SIZE = 1 << 20, /* or so, which is all that a reader needs to hold of a frame */
    /* Where frames are large, whole ones come sooner: once the changes since the last have passed
     * this size, and this many times its own. */
    LONG_STRETCH = 32 << 20,
    STRETCH_TO_WHOLE = 8,
};

static void add_index_entry(FxTrackWriter *writer, uint32_t tag, uint32_t frame) {
    fx_byte_buffer_append(&writer->index, &(FxIndexEntry){tag, frame, writer->file.size},
                          sizeof(FxIndexEntry));
}

static FxStatus write_changes(FxTrackWriter *writer, uint32_t tag, uint32_t frame, uint32_t flags,
                              FxError *error) {
    FxBytes content;
    FX_TRY(fx_changes_take(&writer->changes, &content, error));
    const FxChunk chunk = {tag, flags | FX_CHUNK_IS_REQUIRED | FX_CHUNK_IS_COMPRESSED,
                           .frame = frame};
    return fx_chunks_append(&writer->file, chunk, content, error);
}

FxStatus fx_track_write_class(FxTrackWriter *writer, FxError *error) {
    const FxClass *added = &writer->objects.layouts[writer->objects.class_count - 1]->described;
    add_index_entry(writer, FX_TAG_CLASS, added->first_frame);
    fx_class_encode(added, &writer->changes.content);
    return write_changes(writer, FX_TAG_CLASS, added->first_frame, 0, error);
}

/* Those of `sets` that are not what the object has, or if it is new, that are not zeros. */
static uint32_t real_changes(const FxLayout *layout, uint32_t sets, const FxBytes *values,
                             const FxRow *before) {
    static const uint64_t zeros[4];
    for (uint32_t left = sets; left; left &= left - 1) {
        const uint32_t i = (uint32_t)__builtin_ctz(left);
        const FxBytes old =
            before ? fx_row_value(layout, before, i) : (FxBytes){zeros, layout->sizes[i]};
        if (old.size == values[i].size && memcmp(old.data, values[i].data, old.size) == 0)
            sets &= ~(1U << i);
    }
    return sets;
}

static FxStatus apply_order(FxTrackWriter *writer, const FxOrder *order, FxError *error) {
    FxObjects *objects = &writer->objects;
    const FxRow *old = fx_objects_find(objects, order->number);
    if (!old && (order->destructions || !order->creations))
        return FX_OK;
    const FxRow *before = order->creations ? NULL : old;
    FxRow change = {.class_number = before ? before->class_number : (uint16_t)order->class_number,
                    .events = (order->creations ? FX_EVENT_CREATED : 0) |
                              (order->destructions ? FX_EVENT_DESTROYED : 0)};
    const FxLayout *layout = objects->layouts[change.class_number];
    if (change.events != FX_EVENT_DESTROYED)
        change.changes = real_changes(layout, order->sets, order->values, before);
    if (!change.events && !change.changes)
        return FX_OK;
    fx_changes_add(&writer->changes, objects, order->number, change, order->values, before);
    FxRow *row = fx_objects_apply(objects, order->number, change.events, change.class_number);
    bool is_stored = row || change.events == FX_EVENT_DESTROYED;
    for (uint32_t left = change.changes; left && is_stored; left &= left - 1) {
        const uint32_t i = (uint32_t)__builtin_ctz(left);
        is_stored = fx_row_store(layout, row, i, order->values[i]);
    }
    return is_stored ? FX_OK : FX_NO_MEMORY(error);
}

static FxStatus write_whole(FxTrackWriter *writer, uint32_t frame, FxError *error) {
    add_index_entry(writer, FX_TAG_WHOLE, frame);
    uint32_t number = 0;
    for (const FxRow *row; (row = fx_objects_next(&writer->objects, &number, false));) {
        if (writer->changes.size >= CHUNK_SIZE)
            FX_TRY(write_changes(writer, FX_TAG_WHOLE, frame, FX_CHUNK_IS_CONTINUED, error));
        const FxLayout *layout = writer->objects.layouts[row->class_number];
        FxBytes values[FX_MAX_COMPONENTS];
        uint32_t all = 0;
        for (uint32_t i = 0; i < layout->described.component_count; i++) {
            values[i] = fx_row_value(layout, row, i);
            all |= 1U << i;
        }
        const FxRow change = {real_changes(layout, all, values, NULL), row->class_number,
                              FX_EVENT_CREATED};
        fx_changes_add(&writer->changes, &writer->objects, number, change, values, NULL);
    }
    return write_changes(writer, FX_TAG_WHOLE, frame, 0, error);
}

FxStatus fx_track_write_frame(FxTrackWriter *writer, uint32_t frame, const FxCommands *commands,
                              FxError *error) {
    FxOrder order;
    for (size_t next = 0; fx_commands_next(commands, &next, &order);) {
        if (writer->changes.size >= CHUNK_SIZE)
            FX_TRY(write_changes(writer, FX_TAG_DELTA, frame, FX_CHUNK_IS_CONTINUED, error));
        FX_TRY(apply_order(writer, &order, error));
    }
    FX_TRY(write_changes(writer, FX_TAG_DELTA, frame, 0, error));
    FX_TRY(fx_chunks_publish(&writer->file, error));
    fx_objects_end_frame(&writer->objects, false);
    if (!writer->summary.frame_count++)
        writer->summary.first_frame = frame;
    writer->summary.last_frame = frame;
    const uint64_t start = writer->file.size;
    const uint64_t stretch = start - writer->whole_end;
    if (writer->summary.frame_count % writer->whole_interval != 0 &&
        (stretch < LONG_STRETCH || stretch < STRETCH_TO_WHOLE * writer->whole_size))
        return FX_OK;
    FX_TRY(write_whole(writer, frame, error));
    writer->whole_end = writer->file.size;
    writer->whole_size = writer->whole_end - start;
    return FX_OK;
}

FxStatus fx_track_finish(FxTrackWriter *writer, FxError *error) {
    writer->summary.offset = writer->file.size;
    fx_byte_buffer_append(&writer->index, &writer->summary, sizeof writer->summary);
    if (writer->index.has_failed)
        return FX_NO_MEMORY(error);
    const FxChunk chunk = {FX_TAG_INDEX, .frame = writer->summary.last_frame};
    FX_TRY(fx_chunks_append(&writer->file, chunk, (FxBytes){writer->index.data, writer->index.size},
                            error));
    FX_TRY(fx_chunks_publish(&writer->file, error));
    return fx_chunks_close(&writer->file, error);
}

void fx_track_free(FxTrackWriter *writer) {
    fx_chunks_close(&writer->file, &(FxError){0});
    fx_objects_free(&writer->objects);
    fx_changes_free(&writer->changes);
    fx_byte_buffer_free(&writer->index);
}
