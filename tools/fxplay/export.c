#include "tools/fxplay/export.h"

#include "tools/common/tool.h"
#include "tools/fxplay/encoder.h"
#include "tools/fxplay/sequence.h"

#include <pthread.h>
#include <string.h>

enum {
    QUEUE_LENGTH = 3
};

struct FxExport {
    const FxFormat *format;
    FxSequence names;
    const FxWords *frames;
    FxEncoder *encoder;
    FxNewFile file;
    char path[PATH_MAX]; /* of `file` */
    uint32_t *queue[QUEUE_LENGTH];
    pthread_t thread;
    bool has_thread;

    pthread_mutex_t lock;
    pthread_cond_t changed;
    uint32_t submitted, written;
    bool is_closing;
    FxStatus status; /* the thread's, with `error` */
    FxError error;
};

bool fx_export_is_still(const char *path) {
    const FxFormat *format = fx_format_of(path);
    return format && !format->container && !fx_sequence(path).is_numbered;
}

static FxStatus begin_file(FxExport *export, uint32_t index, FxError *error) {
    FX_TRY(fx_sequence_name(&export->names, export->frames->items[index], export->path, error));
    return fx_tool_begin(&export->file, export->path, error);
}

/* The first file is begun before any frame, so that a bad path is known at once. */
static FxStatus write_frame(FxExport *export, uint32_t index, FxError *error) {
    const bool is_picture = !export->format->container;
    if (is_picture && index > 0)
        FX_TRY(begin_file(export, index, error));
    FX_TRY(fx_encoder_write(export->encoder, export->queue[index % QUEUE_LENGTH], error));
    return is_picture ? fx_tool_commit(&export->file, error) : FX_OK;
}

static void *write_frames(void *context) {
    FxExport *export = context;
    pthread_mutex_lock(&export->lock);
    while (export->status == FX_OK &&
           (!export->is_closing || export->written < export->submitted)) {
        if (export->written == export->submitted) {
            pthread_cond_wait(&export->changed, &export->lock);
            continue;
        }
        pthread_mutex_unlock(&export->lock);
        const FxStatus status = write_frame(export, export->written, &export->error);
        pthread_mutex_lock(&export->lock);
        export->status = status;
        export->written++;
        pthread_cond_broadcast(&export->changed);
    }
    pthread_mutex_unlock(&export->lock);
    return NULL;
}

static FxStatus start(FxArena *arena, FxExport *export, const FxFilm *film, FxError *error) {
    FX_TRY(begin_file(export, 0, error));
    FX_TRY(fx_encoder_open(arena, export->format, film, &export->file, &export->encoder, error));
    for (uint32_t i = 0; i < QUEUE_LENGTH && i < export->frames->count; i++)
        export->queue[i] =
            FX_NEW(arena, uint32_t, (size_t)film->width * film->height + FX_ENCODER_PADDING_WORDS);
    const int cause = pthread_create(&export->thread, NULL, write_frames, export);
    if (cause)
        return FX_FAIL(error, FX_MACHINE, "cannot start the encoder: %s", strerror(cause));
    export->has_thread = true;
    return FX_OK;
}

FxStatus fx_export_open(FxArena *arena, const char *path, const FxFilm *film, const FxWords *frames,
                        FxExport **export, FxError *error) {
    const FxFormat *format;
    FX_TRY(fx_format_choose(path, film, &format, error));
    if (fx_export_is_still(path) && frames->count > 1)
        return FX_FAIL(error, FX_BAD_USAGE,
                       "%s holds one frame, not %u; put #### in the name for the frame's number",
                       path, frames->count);
    FxExport *made = FX_NEW(arena, FxExport, 1);
    made->format = format;
    made->names = format->container ? (FxSequence){.path = path} : fx_sequence(path);
    made->frames = frames;
    pthread_mutex_init(&made->lock, NULL);
    pthread_cond_init(&made->changed, NULL);
    const FxStatus status = start(arena, made, film, error);
    if (status == FX_OK)
        *export = made;
    else
        fx_export_close(made);
    return status;
}

/* Waits until at most `pending` frames are unwritten. */
static FxStatus drain(FxExport *export, uint32_t pending, FxError *error) {
    pthread_mutex_lock(&export->lock);
    while (export->status == FX_OK && export->submitted - export->written > pending)
        pthread_cond_wait(&export->changed, &export->lock);
    const FxStatus status = export->status;
    pthread_mutex_unlock(&export->lock);
    if (status != FX_OK)
        *error = export->error;
    return status;
}

FxStatus fx_export_reserve(FxExport *export, uint32_t **pixels, FxError *error) {
    *pixels = export->queue[export->submitted % QUEUE_LENGTH];
    return drain(export, QUEUE_LENGTH - 1, error);
}

void fx_export_submit(FxExport *export) {
    pthread_mutex_lock(&export->lock);
    export->submitted++;
    pthread_cond_broadcast(&export->changed);
    pthread_mutex_unlock(&export->lock);
}

FxStatus fx_export_finish(FxExport *export, FxError *error) {
    FX_TRY(drain(export, 0, error));
    if (!export->format->container)
        return FX_OK;
    FX_TRY(fx_encoder_finish(export->encoder, error));
    return fx_tool_commit(&export->file, error);
}

void fx_export_close(FxExport *export) {
    pthread_mutex_lock(&export->lock);
    export->is_closing = true;
    pthread_cond_broadcast(&export->changed);
    pthread_mutex_unlock(&export->lock);
    if (export->has_thread)
        pthread_join(export->thread, NULL);
    if (export->encoder)
        fx_encoder_close(export->encoder);
    fx_tool_abandon(&export->file);
    pthread_cond_destroy(&export->changed);
    pthread_mutex_destroy(&export->lock);
}
