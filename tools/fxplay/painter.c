#include "tools/fxplay/painter.h"

#include "tools/common/tool.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* Seconds of simulating after which the wait is worth showing. */
static const double patience = 0.4;

typedef struct {
    FxPictureRequest request;
    uint32_t *pixels;
    size_t capacity;
} Canvas;

struct FxPainter {
    FxPlayer *player;
    FxFilm film; /* with the size that the player has now */
    pthread_t thread;
    /* Three canvases trade places, so neither thread waits for the other or copies a picture. */
    Canvas painting, shown;
    double started;
    bool is_cancelled;

    pthread_mutex_t lock;
    pthread_cond_t changed;
    Canvas ready;
    FxPictureRequest wanted;
    bool has_request, is_painting, has_picture, is_stopping, is_catching_up;
    uint32_t step, goal;
    FxStatus status;
    FxError error;
};

static void swap(Canvas *a, Canvas *b) {
    const Canvas kept = *a;
    *a = *b;
    *b = kept;
}

/* Steps towards a later frame are never wasted, so only a jump back cancels a long run. A short one
 * finishes, or a film that loops quickly might never show a picture. */
static bool on_step(void *context, uint32_t step, uint32_t goal) {
    FxPainter *painter = context;
    pthread_mutex_lock(&painter->lock);
    painter->step = step;
    painter->goal = goal;
    const bool is_slow = fx_tool_clock() - painter->started > patience;
    painter->is_catching_up = is_slow;
    painter->is_cancelled = painter->is_stopping ||
                            (is_slow && painter->wanted.frame < painter->painting.request.frame);
    pthread_mutex_unlock(&painter->lock);
    return !painter->is_cancelled;
}

static FxStatus paint(FxPainter *painter, FxError *error) {
    Canvas *canvas = &painter->painting;
    const FxPictureRequest *request = &canvas->request;
    const size_t count = (size_t)request->width * request->height;
    if (count > canvas->capacity) {
        free(canvas->pixels);
        canvas->pixels = malloc(count * sizeof *canvas->pixels);
        canvas->capacity = canvas->pixels ? count : 0;
        if (!canvas->pixels)
            return FX_FAIL(error, FX_MACHINE, "out of memory for the window's picture");
    }
    if (request->width != painter->film.width || request->height != painter->film.height) {
        FX_TRY(fx_player_set_size(painter->player, request->width, request->height, error));
        painter->film.width = request->width;
        painter->film.height = request->height;
    }
    fx_player_set_input(painter->player, "view_azimuth", request->view.azimuth);
    fx_player_set_input(painter->player, "view_elevation", request->view.elevation);
    fx_player_set_input(painter->player, "view_zoom", request->view.zoom);
    painter->started = fx_tool_clock();
    painter->is_cancelled = false;
    const FxStatus status = fx_player_render_frame(painter->player, &painter->film, request->frame,
                                                   canvas->pixels, NULL, error);
    return painter->is_cancelled ? FX_OK : status;
}

static void *serve(void *context) {
    FxPainter *painter = context;
    pthread_mutex_lock(&painter->lock);
    while (!painter->is_stopping && painter->status == FX_OK) {
        if (!painter->has_request) {
            pthread_cond_wait(&painter->changed, &painter->lock);
            continue;
        }
        painter->painting.request = painter->wanted;
        painter->has_request = false;
        painter->is_painting = true;
        pthread_mutex_unlock(&painter->lock);
        const FxStatus status = paint(painter, &painter->error);
        pthread_mutex_lock(&painter->lock);
        painter->status = status;
        painter->is_painting = painter->is_catching_up = false;
        if (status == FX_OK && !painter->is_cancelled) {
            swap(&painter->painting, &painter->ready);
            painter->has_picture = true;
        }
    }
    pthread_mutex_unlock(&painter->lock);
    return NULL;
}

FxStatus fx_painter_start(FxArena *arena, FxPlayer *player, const FxFilm *film, FxPainter **painter,
                          FxError *error) {
    FxPainter *made = FX_NEW(arena, FxPainter, 1);
    *made = (FxPainter){.player = player,
                        .film = *film,
                        .lock = PTHREAD_MUTEX_INITIALIZER,
                        .changed = PTHREAD_COND_INITIALIZER};
    fx_player_on_progress(player, on_step, made);
    const int cause = pthread_create(&made->thread, NULL, serve, made);
    if (cause)
        return FX_FAIL(error, FX_MACHINE, "cannot start the render thread: %s", strerror(cause));
    *painter = made;
    return FX_OK;
}

static bool same_picture(const FxPictureRequest *a, const FxPictureRequest *b) {
    return a->frame == b->frame && a->width == b->width && a->height == b->height &&
           a->view.azimuth == b->view.azimuth && a->view.elevation == b->view.elevation &&
           a->view.zoom == b->view.zoom;
}

void fx_painter_request(FxPainter *painter, const FxPictureRequest *request) {
    pthread_mutex_lock(&painter->lock);
    if (!same_picture(&painter->wanted, request)) {
        painter->wanted = *request;
        painter->has_request = true;
        pthread_cond_signal(&painter->changed);
    }
    pthread_mutex_unlock(&painter->lock);
}

FxStatus fx_painter_poll(FxPainter *painter, FxPainterNews *news, FxError *error) {
    pthread_mutex_lock(&painter->lock);
    *news = (FxPainterNews){.is_busy = painter->has_request || painter->is_painting,
                            .is_catching_up = painter->is_catching_up,
                            .step = painter->step,
                            .goal = painter->goal};
    if (painter->has_picture) {
        swap(&painter->ready, &painter->shown);
        painter->has_picture = false;
        news->pixels = painter->shown.pixels;
        news->picture = painter->shown.request;
    }
    const FxStatus status = painter->status;
    pthread_mutex_unlock(&painter->lock);
    if (status != FX_OK)
        *error = painter->error;
    return status;
}

void fx_painter_stop(FxPainter *painter) {
    pthread_mutex_lock(&painter->lock);
    painter->is_stopping = true;
    pthread_cond_signal(&painter->changed);
    pthread_mutex_unlock(&painter->lock);
    pthread_join(painter->thread, NULL);
    fx_player_on_progress(painter->player, NULL, NULL);
    free(painter->painting.pixels);
    free(painter->ready.pixels);
    free(painter->shown.pixels);
}
