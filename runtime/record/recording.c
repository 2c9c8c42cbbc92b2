/* The reader: it adds frames' changes to the objects, from the start or from a whole frame. */
#include "runtime/record/changes.h"
#include "runtime/record/index.h"

#include <stdlib.h>

struct FxRecording {
    FxChunkFile file;
    FxRecordSettings settings;
    FxTrackIndex index;
    uint32_t whole_count;
    FxObjects objects;
    FxByteBuffer scratch;
    uint64_t offset;     /* of the next chunk; 0 after a failure */
    uint32_t next_frame; /* the lowest that may follow */
};

static const FxIndexEntry *entries_of(const FxRecording *recording, size_t *count) {
    *count = recording->index.entries.size / sizeof(FxIndexEntry);
    return (const FxIndexEntry *)recording->index.entries.data;
}

static bool is_known(uint32_t tag) {
    return tag == FX_TAG_CLASS || tag == FX_TAG_DELTA || tag == FX_TAG_WHOLE;
}

/* Reads the next chunk and moves past it. It is decoded if it has the tag, and else only checked.
 */
static FxStatus read_chunk(FxRecording *recording, uint32_t tag, FxChunk *chunk, FxError *error) {
    FxChunkFile *file = &recording->file;
    const uint64_t offset = recording->offset;
    FxBytes content;
    recording->offset = 0;
    FX_TRY(fx_chunks_read_head(file, offset, chunk, error));
    if (!is_known(chunk->tag) && chunk->flags & FX_CHUNK_IS_REQUIRED)
        return fx_chunks_report(file, offset, chunk, "is from a newer fxc", error);
    FX_TRY(fx_chunks_read_content(file, offset, chunk, &content, error));
    FxStatus status = FX_OK;
    if (chunk->tag == tag && tag == FX_TAG_CLASS)
        status = fx_class_decode(&recording->objects, content, chunk->frame, error);
    else if (chunk->tag == tag &&
             (chunk->frame < recording->next_frame || chunk->frame >= FX_MAX_FRAMES))
        status = FX_FAIL(error, FX_BAD_INPUT, "is out of order");
    else if (chunk->tag == tag)
        status = fx_changes_decode(&recording->objects, content, &recording->scratch, error);
    if (status == FX_BAD_INPUT)
        return fx_chunks_report(file, offset, chunk, error->message, error);
    recording->offset = status == FX_OK ? offset + sizeof *chunk + chunk->size : 0;
    return status;
}

/* Reads all the chunks of a class or a whole frame. */
static FxStatus read_indexed(FxRecording *recording, const FxIndexEntry *entry, FxError *error) {
    FxChunk chunk;
    recording->offset = entry->offset;
    do {
        FX_TRY(read_chunk(recording, entry->tag, &chunk, error));
        if (chunk.tag != entry->tag || chunk.frame != entry->frame) {
            recording->offset = 0;
            return fx_chunks_report(&recording->file, entry->offset, &chunk,
                                    "is not what the index lists", error);
        }
    } while (chunk.flags & FX_CHUNK_IS_CONTINUED);
    return FX_OK;
}

static FxStatus load(FxRecording *recording, const char *path, FxError *error) {
    FX_TRY(fx_chunks_open(&recording->file, path, &recording->settings, error));
    FX_TRY(fx_track_index(&recording->file, &recording->index, error));
    size_t count;
    const FxIndexEntry *entries = entries_of(recording, &count);
    for (size_t i = 0; i < count; i++) {
        recording->whole_count += entries[i].tag == FX_TAG_WHOLE;
        if (entries[i].tag == FX_TAG_CLASS)
            FX_TRY(read_indexed(recording, &entries[i], error));
    }
    recording->offset = sizeof(FxRecordingHeader);
    return FX_OK;
}

FxStatus fx_recording_open(const char *path, FxRecording **recording, FxError *error) {
    *recording = calloc(1, sizeof **recording);
    const FxStatus status = *recording ? load(*recording, path, error) : FX_NO_MEMORY(error);
    if (status != FX_OK) {
        fx_recording_close(*recording);
        *recording = NULL;
    }
    return status;
}

void fx_recording_close(FxRecording *recording) {
    if (!recording)
        return;
    fx_chunks_close(&recording->file, &(FxError){0});
    fx_byte_buffer_free(&recording->index.entries);
    fx_byte_buffer_free(&recording->scratch);
    fx_objects_free(&recording->objects);
    free(recording);
}

FxRecordingInfo fx_recording_info(const FxRecording *recording) {
    const FxTrackIndex *index = &recording->index;
    const uint32_t frames = index->summary.frame_count;
    return (FxRecordingInfo){
        .settings = recording->settings,
        .frame_count = frames,
        .first_frame = frames ? index->summary.first_frame : FX_NONE,
        .last_frame = frames ? index->summary.last_frame : FX_NONE,
        .whole_count = recording->whole_count,
        .class_count = recording->objects.class_count,
        .size = recording->file.size,
        .bytes_read = recording->file.bytes_read,
        .is_cut = index->is_cut,
        .flaw = index->flaw.message[0] ? index->flaw.message : NULL,
    };
}

const FxClass *fx_recording_class(const FxRecording *recording, uint32_t number) {
    const FxObjects *objects = &recording->objects;
    return number < objects->class_count ? &objects->layouts[number]->described : NULL;
}

FxStatus fx_recording_skip(FxRecording *recording, uint32_t frame, uint32_t *found,
                           FxError *error) {
    *found = FX_NONE;
    if (!recording->offset)
        return FX_FAIL(error, FX_BAD_USAGE, "after a failure, a recording needs a seek");
    while (recording->offset < recording->index.summary.offset) {
        FxChunk chunk;
        FX_TRY(read_chunk(recording, FX_TAG_DELTA, &chunk, error));
        if (chunk.tag != FX_TAG_DELTA || chunk.flags & FX_CHUNK_IS_CONTINUED)
            continue;
        recording->next_frame = chunk.frame + 1;
        if (chunk.frame >= frame) {
            *found = chunk.frame;
            return FX_OK;
        }
    }
    if (!recording->index.flaw.message[0] || recording->index.is_cut)
        return FX_OK;
    *error = recording->index.flaw;
    return FX_BAD_INPUT;
}

FxStatus fx_recording_seek(FxRecording *recording, uint32_t frame, uint32_t *found,
                           FxError *error) {
    *found = FX_NONE;
    fx_objects_end_frame(&recording->objects, true);
    recording->offset = sizeof(FxRecordingHeader);
    recording->next_frame = 0;
    size_t count;
    const FxIndexEntry *entries = entries_of(recording, &count);
    while (count && (entries[count - 1].tag != FX_TAG_WHOLE || entries[count - 1].frame > frame))
        count--;
    if (count) {
        FX_TRY(read_indexed(recording, &entries[count - 1], error));
        recording->next_frame = entries[count - 1].frame + 1;
        if (entries[count - 1].frame == frame) {
            *found = frame;
            return FX_OK;
        }
    }
    return fx_recording_skip(recording, frame, found, error);
}

FxStatus fx_recording_advance(FxRecording *recording, uint32_t *found, FxError *error) {
    fx_objects_end_frame(&recording->objects, false);
    return fx_recording_skip(recording, 0, found, error);
}

static bool next_object(const FxRecording *recording, FxRecordedObject *object,
                        bool must_be_changed) {
    const FxRow *row = fx_objects_next(&recording->objects, &object->number, must_be_changed);
    if (row)
        *object =
            (FxRecordedObject){object->number, row->class_number, row->events & FX_EVENT_CREATED,
                               row->events & FX_EVENT_DESTROYED, row->changes};
    return row;
}

bool fx_recording_next_object(const FxRecording *recording, FxRecordedObject *object) {
    return next_object(recording, object, false);
}

bool fx_recording_next_change(const FxRecording *recording, FxRecordedObject *object) {
    return next_object(recording, object, true);
}

FxRecordedValue fx_recording_value(const FxRecording *recording, uint32_t object,
                                   uint32_t component) {
    const FxRow *row = fx_objects_find(&recording->objects, object);
    const FxLayout *layout = row ? recording->objects.layouts[row->class_number] : NULL;
    if (!layout || component >= layout->described.component_count)
        return (FxRecordedValue){0};
    const FxBytes value = fx_row_value(layout, row, component);
    return (FxRecordedValue){value.data, value.size};
}
