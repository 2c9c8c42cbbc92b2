#include "tools/fxplay/export.h"

#include "api/sound.h"
#include "base/cores.h"
#include "tools/common/tool.h"

#include <errno.h>
#include <pthread.h>
#include <string.h>
#include <sys/stat.h>

enum {
    MAX_WORKERS = 16,
    SPARE_SLOTS = 2,
    WORKERS_PIXELS = 16 * 1920 * 1080, /* the most that they hold together, if there are several */
    GIF_SMOOTH_RATE = 50
};

typedef struct {
    FxBand band;
    bool is_full;
} Slot;

typedef struct {
    FxExport *export;
    FxWriter writer;
    pthread_t thread;
    bool is_running;
} Worker;

struct FxExport {
    const FxDestination *destination;
    FxWords frames;
    uint32_t rows, bands; /* a band's, and a frame's */
    FxVideo *video;
    Worker *workers;
    Slot slots[MAX_WORKERS + SPARE_SLOTS];
    uint32_t worker_count, slot_count;

    pthread_mutex_t lock;
    pthread_cond_t changed;
    uint64_t reserved, submitted, taken;
    bool is_closing;
    FxStatus status; /* the first failure of a worker's, with `error` */
    FxError error;
};

static FxStatus write_band(Worker *worker, const FxBand *band, FxError *error) {
    if (worker->export->video)
        FX_TRY(fx_video_write(worker->export->video, band->planes.image.color.pixels, error));
    return fx_writer_write(&worker->writer, band, error);
}

static void *work(void *context) {
    Worker *worker = context;
    FxExport *export = worker->export;
    pthread_mutex_lock(&export->lock);
    while (export->status == FX_OK && (!export->is_closing || export->taken < export->submitted)) {
        if (export->taken == export->submitted) {
            pthread_cond_wait(&export->changed, &export->lock);
            continue;
        }
        Slot *slot = &export->slots[export->taken++ % export->slot_count];
        pthread_mutex_unlock(&export->lock);
        FxError error;
        const FxStatus status = write_band(worker, &slot->band, &error);
        pthread_mutex_lock(&export->lock);
        if (status != FX_OK && export->status == FX_OK) {
            export->status = status;
            export->error = error;
        }
        slot->is_full = false;
        pthread_cond_broadcast(&export->changed);
    }
    pthread_mutex_unlock(&export->lock);
    return NULL;
}

/* Begins a file and drops it, so that a bad path is known before any frame. A pipe's reader would
 * take that for the end. */
static FxStatus try_path(const FxSequence *names, const FxWords *frames, FxError *error) {
    char path[PATH_MAX];
    struct stat status;
    FX_TRY(fx_sequence_name(names, frames->items[0], path, error));
    const int cause = stat(path, &status) == 0 ? 0 : errno;
    if (!cause && S_ISFIFO(status.st_mode))
        return FX_OK;
    fx_sequence_sweep(names, frames);
    FxNewFile file;
    if (fx_tool_begin(&file, path, error) != FX_OK)
        return FX_FAIL(error, FX_MACHINE, "%s; %s", error->message,
                       cause == ENOENT && errno == ENOENT ? "make its folder first"
                                                          : "give -o another place");
    fx_tool_abandon(&file);
    return FX_OK;
}

/* With no rows, it only says that it is wanted. */
static FxPlane new_plane(const FxSession *session, size_t pixel_size, uint32_t rows) {
    const size_t stride = session->film.width * pixel_size;
    return (FxPlane){FX_NEW(session->arena, char, stride *rows + FX_VIDEO_PADDING_BYTES), stride};
}

static FxPlaneSet new_planes(const FxDestination *destination, uint32_t rows) {
    const FxSession *session = destination->session;
    const FxSamples samples = destination->encoding.codec->samples;
    FxImage image = {
        .format = samples == FX_SAMPLES_8    ? FX_PIXELS_RGBA8
                  : samples == FX_SAMPLES_16 ? FX_PIXELS_RGBA16
                                             : FX_PIXELS_FLOAT,
        .is_transparent = destination->encoding.has_alpha,
        .blends_levels = !session->options->encoding.blends_light,
    };
    image.color = new_plane(session, fx_pixel_size(image.format), rows);
    FxNamedPlane *aovs = FX_NEW(session->arena, FxNamedPlane, destination->passes.count);
    for (uint32_t i = 0; i < destination->passes.count; i++) {
        const FxPlaneInfo *plane = &destination->passes.items[i].plane;
        aovs[i] = (FxNamedPlane){plane->name,
                                 new_plane(session, plane->field_count * sizeof(uint32_t), rows)};
    }
    return (FxPlaneSet){image, aovs, destination->passes.count};
}

FxPlaneSet fx_export_planes(const FxDestination *destination) {
    return new_planes(destination, 0);
}

static uint32_t least(uint64_t a, uint32_t b) {
    return a < b ? (uint32_t)a : b;
}

/* Compressing a picture often takes longer than rendering it, so whole ones are shared out. */
static uint32_t count_workers(const FxExport *export) {
    const FxSession *session = export->destination->session;
    if (export->destination->is_video || export->bands > 1)
        return 1;
    const uint32_t threads = session->options->device.threads;
    const uint64_t fitting = WORKERS_PIXELS / ((uint64_t)session->film.width * export->rows);
    return least(fitting ? fitting : 1, least(least(export->frames.count, MAX_WORKERS),
                                              threads ? threads : fx_core_count()));
}

static FxStatus open_video(FxExport *export, FxError *error) {
    const FxVideoSpec *spec = &export->destination->video;
    FX_TRY(fx_video_open(export->destination->session->arena, spec, &export->video, error));
    if (export->destination->session->options->chunk_count > 1)
        fx_tool_say("%s gets only this chunk, frames %u to %u; for one video of all chunks, "
                    "render ####.png and use --encode",
                    spec->path, export->frames.items[0],
                    export->frames.items[export->frames.count - 1]);
    if (fx_has_extension(spec->path, ".gif") &&
        spec->rate.numerator > (uint64_t)GIF_SMOOTH_RATE * spec->rate.denominator)
        fx_tool_say("warning: browsers slow down a GIF of over %d frames a second; try --fps %d",
                    GIF_SMOOTH_RATE, GIF_SMOOTH_RATE);
    return FX_OK;
}

static FxStatus start(FxExport *export, FxError *error) {
    const FxDestination *destination = export->destination;
    FX_TRY(try_path(&destination->color, &export->frames, error));
    for (uint32_t i = 0; i < destination->passes.count; i++)
        FX_TRY(try_path(&destination->passes.items[i].names, &export->frames, error));
    if (destination->is_video)
        FX_TRY(open_video(export, error));
    export->worker_count = count_workers(export);
    export->slot_count =
        least((uint64_t) export->frames.count * export->bands, export->worker_count + SPARE_SLOTS);
    export->workers = FX_NEW(destination->session->arena, Worker, export->worker_count);
    for (uint32_t i = 0; i < export->worker_count; i++) {
        Worker *worker = &export->workers[i];
        worker->export = export;
        FX_TRY(fx_writer_open(&worker->writer, destination, error));
        const int cause = pthread_create(&worker->thread, NULL, work, worker);
        if (cause)
            return FX_FAIL(error, FX_MACHINE, "cannot start the encoder: %s", strerror(cause));
        worker->is_running = true;
    }
    for (uint32_t i = 0; i < export->slot_count; i++)
        export->slots[i].band.planes = new_planes(destination, export->rows);
    return FX_OK;
}

FxStatus fx_export_open(const FxDestination *destination, const FxWords *frames, uint32_t rows,
                        FxExport **export, FxError *error) {
    const FxSession *session = destination->session;
    const uint32_t height = session->film.height;
    const bool takes_bands = !destination->encoding.codec->encoder && !destination->passes.count;
    FxExport *made = FX_NEW(session->arena, FxExport, 1);
    made->destination = destination;
    made->frames = *frames;
    made->rows = takes_bands ? least(rows, height) : height;
    made->bands = (height + made->rows - 1) / made->rows;
    pthread_mutex_init(&made->lock, NULL);
    pthread_cond_init(&made->changed, NULL);
    const FxStatus status = start(made, error);
    if (status == FX_OK)
        *export = made;
    else
        fx_export_close(made);
    return status;
}

static FxStatus await_empty(FxExport *export, const Slot *slot, FxError *error) {
    pthread_mutex_lock(&export->lock);
    while (export->status == FX_OK && slot->is_full)
        pthread_cond_wait(&export->changed, &export->lock);
    const FxStatus status = export->status;
    pthread_mutex_unlock(&export->lock);
    if (status != FX_OK)
        *error = export->error;
    return status;
}

FxStatus fx_export_reserve(FxExport *export, const FxBand **band, FxError *error) {
    const FxFilm *film = &export->destination->session->film;
    Slot *slot = &export->slots[export->reserved % export->slot_count];
    FX_TRY(await_empty(export, slot, error));
    const uint32_t top = (uint32_t)(export->reserved % export->bands) * export->rows;
    slot->band.frame = export->frames.items[export->reserved++ / export->bands];
    slot->band.area = (FxRectangle){0, top, film->width, least(export->rows, film->height - top)};
    *band = &slot->band;
    return FX_OK;
}

void fx_export_submit(FxExport *export) {
    pthread_mutex_lock(&export->lock);
    export->slots[export->submitted++ % export->slot_count].is_full = true;
    pthread_cond_broadcast(&export->changed);
    pthread_mutex_unlock(&export->lock);
}

FxStatus fx_export_finish(FxExport *export, FxError *error) {
    for (uint32_t i = 0; i < export->slot_count; i++)
        FX_TRY(await_empty(export, &export->slots[i], error));
    if (!export->video)
        return FX_OK;
    /* The sound of a pack that was overwritten meanwhile has been read as silence. */
    FX_TRY(fx_player_sound(export->destination->session->player, &(FxSound){0}, error));
    return fx_video_finish(export->video, error);
}

void fx_export_close(FxExport *export) {
    pthread_mutex_lock(&export->lock);
    export->is_closing = true;
    pthread_cond_broadcast(&export->changed);
    pthread_mutex_unlock(&export->lock);
    for (uint32_t i = 0; i < export->worker_count; i++) {
        if (export->workers[i].is_running)
            pthread_join(export->workers[i].thread, NULL);
        fx_writer_close(&export->workers[i].writer);
    }
    if (export->video)
        fx_video_close(export->video);
    pthread_cond_destroy(&export->changed);
    pthread_mutex_destroy(&export->lock);
}
