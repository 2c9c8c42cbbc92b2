/* A recording to another: the chosen frames and classes, with a new index. */
#include "tools/common/tool.h"
#include "tools/fxtrack/jobs.h"

typedef struct {
    FxTrackJob *job;
    FxRecorder *recorder;
    uint32_t class_count; /* added so far */
    bool *is_copied;      /* by object */
} Copy;

static FxStatus add_classes(Copy *copy, uint32_t frame, FxError *error) {
    const FxClass *next;
    for (; (next = fx_recording_class(copy->job->walk.recording, copy->class_count)) &&
           next->first_frame <= frame;
         copy->class_count++)
        FX_TRY(fx_recorder_add_class(copy->recorder, next, &(uint32_t){0}, error));
    return FX_OK;
}

static FxStatus copy_frame(void *context, FxError *error) {
    Copy *copy = context;
    const FxTrackJob *job = copy->job;
    FX_TRY(add_classes(copy, job->walk.frame, error));
    for (FxRecordedObject object = {0}; fx_recording_next_change(job->walk.recording, &object);) {
        bool *is_copied = &copy->is_copied[object.number];
        if (object.is_destroyed && *is_copied)
            FX_TRY(fx_recorder_destroy(copy->recorder, object.number, error));
        *is_copied =
            fx_is_there(&object) && job->schema.classes.items[object.class_number].is_wanted;
        if (object.is_created && *is_copied)
            FX_TRY(fx_recorder_create(copy->recorder, object.number, object.class_number, error));
        for (uint32_t i = 0; *is_copied && i < FX_MAX_COMPONENTS; i++) {
            if (!(object.changes >> i & 1))
                continue;
            const FxRecordedValue value = fx_recording_value(job->walk.recording, object.number, i);
            FX_TRY(
                fx_recorder_set(copy->recorder, object.number, i, value.data, value.size, error));
        }
    }
    return fx_recorder_submit(copy->recorder, job->walk.frame, error);
}

static FxStatus copy_all(Copy *copy, FxError *error) {
    FxTrackJob *job = copy->job;
    const FxRecordSettings settings = fx_recording_info(job->walk.recording).settings;
    FX_TRY(fx_tool_begin(&job->file, job->output, error));
    FX_TRY(fx_recorder_open_descriptor(job->file.descriptor, job->output, &settings,
                                       &copy->recorder, error));
    FX_TRY(fx_walk_frames(&job->walk, copy_frame, copy, error));
    FX_TRY(add_classes(copy, FX_NONE, error));
    FX_TRY(fx_recorder_finish(copy->recorder, error));
    return fx_tool_commit(&job->file, error);
}

FxStatus fx_export_copy(FxTrackJob *job, FxError *error) {
    Copy copy = {job, .is_copied = FX_NEW(job->arena, bool, FX_MAX_OBJECTS + 1)};
    const FxStatus status = copy_all(&copy, error);
    fx_recorder_free(copy.recorder);
    return status;
}
