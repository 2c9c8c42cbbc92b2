/* The recorder: two buffers of commands, and a thread that writes one while the other fills. */
#include "runtime/record/writer.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>

enum {
    DEFAULT_WHOLE_INTERVAL = 60
};

struct FxRecorder {
    FxCommands filling;
    FxByteBuffer scratch;
    uint32_t next_frame; /* the lowest that may be submitted */
    bool has_thread, is_busy;
    pthread_t thread;
    sem_t begun, ended;

    /* The thread's, while it is busy. */
    FxCommands submitted;
    uint32_t frame; /* FX_NONE ends the thread */
    FxTrackWriter writer;
    FxStatus status; /* a failure here is for good */
    FxError failure;
};

static void await(sem_t *semaphore) {
    while (sem_wait(semaphore) != 0)
        continue;
}

static void *write_frames(void *context) {
    FxRecorder *recorder = context;
    for (await(&recorder->begun); recorder->frame != FX_NONE; await(&recorder->begun)) {
        recorder->status = fx_track_write_frame(&recorder->writer, recorder->frame,
                                                &recorder->submitted, &recorder->failure);
        sem_post(&recorder->ended);
    }
    return NULL;
}

/* Waits until the thread is idle. */
static FxStatus catch_up(FxRecorder *recorder, FxError *error) {
    if (recorder->is_busy)
        await(&recorder->ended);
    recorder->is_busy = false;
    if (recorder->status != FX_OK)
        *error = recorder->failure;
    return recorder->status;
}

FxStatus fx_recorder_open(const char *path, const FxRecordSettings *settings, FxRecorder **recorder,
                          FxError *error) {
    return fx_recorder_open_descriptor(-1, path, settings, recorder, error);
}

FxStatus fx_recorder_open_descriptor(int descriptor, const char *name,
                                     const FxRecordSettings *settings, FxRecorder **recorder,
                                     FxError *error) {
    *recorder = NULL;
    if (!settings->fps.numerator || !settings->fps.denominator)
        return FX_FAIL(error, FX_BAD_USAGE, "a recording's frame rate cannot be %u/%u",
                       settings->fps.numerator, settings->fps.denominator);
    FxRecorder *made = calloc(1, sizeof *made);
    if (!made)
        return FX_NO_MEMORY(error);
    const FxRecordSettings full = {settings->fps, settings->whole_interval
                                                      ? settings->whole_interval
                                                      : DEFAULT_WHOLE_INTERVAL};
    made->writer.whole_interval = full.whole_interval;
    sem_init(&made->begun, 0, 0);
    sem_init(&made->ended, 0, 0);
    made->has_thread = pthread_create(&made->thread, NULL, write_frames, made) == 0;
    const FxStatus status =
        made->has_thread ? fx_chunks_create(&made->writer.file, name, descriptor, &full, error)
                         : FX_FAIL(error, FX_MACHINE, "cannot start the recorder's thread");
    if (status == FX_OK)
        *recorder = made;
    else
        fx_recorder_free(made);
    return status;
}

FxStatus fx_recorder_finish(FxRecorder *recorder, FxError *error) {
    FX_TRY(catch_up(recorder, error));
    if (recorder->filling.keys.size)
        return FX_FAIL(error, FX_BAD_USAGE, "the last commands were not submitted");
    const FxStatus status = fx_track_finish(&recorder->writer, error);
    recorder->status = FX_FAIL(&recorder->failure, FX_BAD_USAGE, "the recording is finished");
    return status;
}

void fx_recorder_free(FxRecorder *recorder) {
    if (!recorder)
        return;
    catch_up(recorder, &(FxError){0});
    recorder->frame = FX_NONE;
    sem_post(&recorder->begun);
    if (recorder->has_thread)
        pthread_join(recorder->thread, NULL);
    sem_destroy(&recorder->begun);
    sem_destroy(&recorder->ended);
    fx_track_free(&recorder->writer);
    fx_commands_free(&recorder->filling);
    fx_commands_free(&recorder->submitted);
    fx_byte_buffer_free(&recorder->scratch);
    free(recorder);
}

FxStatus fx_recorder_add_class(FxRecorder *recorder, const FxClass *added, uint32_t *number,
                               FxError *error) {
    FX_TRY(catch_up(recorder, error));
    FxClass dated = *added;
    dated.first_frame = recorder->next_frame;
    *number = recorder->writer.objects.class_count;
    FX_TRY(fx_objects_add_class(&recorder->writer.objects, &dated, error));
    recorder->status = fx_track_write_class(&recorder->writer, &recorder->failure);
    return catch_up(recorder, error);
}

FxStatus fx_recorder_create(FxRecorder *recorder, uint32_t object, uint32_t class_number,
                            FxError *error) {
    if (class_number >= recorder->writer.objects.class_count)
        return FX_FAIL(error, FX_BAD_USAGE, "there is no class %u", class_number);
    return fx_commands_add(&recorder->filling, object, FX_SLOT_CREATE,
                           (FxBytes){&class_number, sizeof class_number}, error);
}

FxStatus fx_recorder_destroy(FxRecorder *recorder, uint32_t object, FxError *error) {
    return fx_commands_add(&recorder->filling, object, FX_SLOT_DESTROY, (FxBytes){0}, error);
}

FxStatus fx_recorder_set(FxRecorder *recorder, uint32_t object, uint32_t component,
                         const void *data, size_t size, FxError *error) {
    if (component >= FX_MAX_COMPONENTS)
        return FX_FAIL(error, FX_BAD_USAGE, "components are numbered from 0 to %d, so not %u",
                       FX_MAX_COMPONENTS - 1, component);
    return fx_commands_add(&recorder->filling, object, FX_SLOT_SET + component,
                           (FxBytes){data, size}, error);
}

static FxStatus hand_over(FxRecorder *recorder, uint32_t frame, FxError *error) {
    if (frame >= FX_MAX_FRAMES)
        return FX_FAIL(error, FX_BAD_USAGE, "frames are numbered from 0 to %d, so not %u",
                       FX_MAX_FRAMES - 1, frame);
    if (frame < recorder->next_frame)
        return FX_FAIL(error, FX_BAD_USAGE, "frame %u cannot follow frame %u", frame,
                       recorder->next_frame - 1);
    if (!fx_commands_sort(&recorder->filling, &recorder->scratch))
        return FX_NO_MEMORY(error);
    FX_TRY(catch_up(recorder, error));
    if (fx_commands_check(&recorder->filling, &recorder->writer.objects, error) != FX_OK)
        return FX_FAIL(error, FX_BAD_USAGE, "in frame %u, %s", frame, error->message);
    const FxCommands written = recorder->submitted;
    recorder->submitted = recorder->filling;
    recorder->filling = written;
    recorder->frame = frame;
    recorder->next_frame = frame + 1;
    recorder->is_busy = true;
    sem_post(&recorder->begun);
    return FX_OK;
}

FxStatus fx_recorder_submit(FxRecorder *recorder, uint32_t frame, FxError *error) {
    const FxStatus status = hand_over(recorder, frame, error);
    fx_commands_clear(&recorder->filling);
    return status;
}
