/* A recording with its checksums made right, read through and by seeks. And the text form, whose
 * recording must come back from its own text, and goes to an exporter. */
#include "base/hash.h"
#include "runtime/record/chunks.h"
#include "tests/fuzz/targets.h"
#include "tests/record/scratch.h"
#include "tools/common/tool.h"
#include "tools/fxtrack/jobs.h"

#include <stdlib.h>
#include <string.h>

static void seal(char *start, size_t size) {
    const uint64_t sum = fx_hash(start, size).low;
    memcpy(start + size, &sum, sizeof sum);
}

static void reseal(char *bytes, size_t size) {
    if (size >= sizeof(FxRecordingHeader))
        seal(bytes, offsetof(FxRecordingHeader, checksum));
    FxChunk chunk;
    for (size_t at = sizeof(FxRecordingHeader); at + sizeof chunk <= size;
         at += sizeof chunk + chunk.size) {
        memcpy(&chunk, bytes + at, sizeof chunk);
        if (chunk.size <= size - at - sizeof chunk)
            chunk.content_checksum = fx_hash(bytes + at + sizeof chunk, chunk.size).low;
        memcpy(bytes + at, &chunk, sizeof chunk);
        seal(bytes + at, offsetof(FxChunk, checksum));
    }
}

static FxStatus read_on(FxRecording *recording, uint32_t frame, FxError *error) {
    FX_TRY(fx_recording_seek(recording, frame, &frame, error));
    while (frame != FX_NONE) {
        for (FxRecordedObject object = {0}; fx_recording_next_object(recording, &object);)
            for (uint32_t i = 0; i < FX_MAX_COMPONENTS; i++) {
                const FxRecordedValue value = fx_recording_value(recording, object.number, i);
                for (size_t k = 0; k < value.size; k++)
                    (void)((const volatile char *)value.data)[k];
            }
        FX_TRY(fx_recording_advance(recording, &frame, error));
    }
    return FX_OK;
}

FxStatus fuzz_recording(FxArena *arena, FxBytes input, FxError *error) {
    char *copy = fx_arena_copy(arena, input.data, input.size, 1);
    reseal(copy, input.size);
    const Scratch file = scratch_of((FxBytes){copy, input.size});
    FxRecording *recording;
    FxStatus status = fx_recording_open(file.path, &recording, error);
    if (status == FX_OK) {
        fuzz_expect_refusal(read_on(recording, fx_recording_info(recording).last_frame, error),
                            error->message);
        status = read_on(recording, 0, error);
    }
    fx_recording_close(recording);
    scratch_close(&file);
    return fuzz_expect_refusal(status, error->message);
}

static void export(FxArena *arena, FxBytes bytes, FxTrackWork *exporter) {
    const Scratch file = scratch_of(bytes);
    FxTrackJob job = {arena, file.path, "/dev/null", .radius = 1};
    FxError error;
    if (fx_recording_open(file.path, &job.walk.recording, &error) != FX_OK ||
        fx_schema_make(arena, job.walk.recording, &job.schema_request, &job.schema, &error) !=
            FX_OK)
        abort();
    if (fx_recording_info(job.walk.recording).frame_count && exporter(&job, &error) == FX_MACHINE)
        fuzz_expect_refusal(FX_MACHINE, error.message);
    fx_tool_abandon(&job.file);
    fx_recording_close(job.walk.recording);
    scratch_close(&file);
}

FxStatus fuzz_track_text(FxArena *arena, FxBytes input, FxError *error) {
    static FxTrackWork *const exporters[] = {fx_export_fbx, fx_export_glb,  fx_export_csv,
                                             fx_export_ply, fx_export_midi, fx_export_copy};
    FxBytes first;
    FxBytes second = {"", 0};
    FxBytes text;
    FX_TRY(fuzz_expect_refusal(recording_of_text(arena, input, &first, error), error->message));
    if (text_of_recording(arena, first, &text, error) != FX_OK ||
        recording_of_text(arena, text, &second, error) != FX_OK)
        fuzz_expect_refusal(FX_MACHINE, error->message);
    fuzz_expect_same(first, second);
    export(arena, first, exporters[input.size % FX_COUNT_OF(exporters)]);
    return FX_OK;
}
