#include "tools/fxplay/preview/render_thread.h"

#include "tools/common/tool.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Seconds of simulating after which the wait is worth showing. */
static const double patience = 0.25;
/* Seconds between two readings of the cached ranges, and of the timings. */
static const double refresh_period = 0.4;

/* All zero is none. */
typedef struct {
    bool renders, saves, has_settings, sheds, regrows;
    const FxPack *pack;
    bool is_set[FX_MAX_SLIDERS];
    double values[FX_MAX_SLIDERS][4];
    FxPictureRequest saved;
} Tasks;

struct FxRenderThread {
    const FxPlayOptions *options;
    sem_t *wakeup;
    pthread_t thread;
    FxSceneInfo handed; /* to the window */
    /* Three pictures trade places, so neither thread waits for the other or copies one. */
    FxPicture pictures[3];
    FxPicture *shown;

    /* The thread's own. */
    FxFrameRenderer frame_renderer;
    FxSceneInfo scene_info;
    FxStatus scene_status; /* of the scene to be drawn at all */
    FxError scene_error;
    FxPicture *rendering;
    FxQuality last_quality; /* zero after a change of the scene */
    FxStopwatch stopwatch;
    double started, timed_since, ranges_listed_at;
    bool is_timing, is_saving, is_slow, is_cancelled, are_ranges_stale;
    bool has_failed; /* since the last picture or reload */

    pthread_mutex_t lock;
    pthread_cond_t changed;
    FxPicture *ready;
    FxPictureRequest wanted;
    Tasks tasks;
    bool is_stopping, awaits_reload;
    FxRenderThreadState state;
    FxRenderThreadEvents events;
    FxSceneInfo posted;
};

static void swap(FxPicture **a, FxPicture **b) {
    FxPicture *kept = *a;
    *a = *b;
    *b = kept;
}

/* Steps towards a later frame are never wasted, so only a jump back or a change of the scene ends a
 * long run. A short one finishes, or a film that loops quickly might never show a picture. */
static bool on_step(void *context, uint32_t step, uint32_t goal) {
    FxRenderThread *render_thread = context;
    pthread_mutex_lock(&render_thread->lock);
    FxRenderThreadState *state = &render_thread->state;
    if (goal != state->goal || step < state->step)
        state->first_step = step;
    state->step = step;
    state->goal = goal;
    state->is_catching_up = render_thread->is_slow =
        fx_tool_clock() - render_thread->started > patience;
    const bool is_in_vain = render_thread->tasks.pack || render_thread->tasks.has_settings ||
                            render_thread->wanted.frame < render_thread->rendering->request.frame;
    render_thread->is_cancelled =
        render_thread->is_stopping ||
        (render_thread->is_slow && is_in_vain && !render_thread->is_saving);
    pthread_mutex_unlock(&render_thread->lock);
    return !render_thread->is_cancelled;
}

static void notify(FxRenderThread *render_thread, const char *opening, const char *rest) {
    pthread_mutex_lock(&render_thread->lock);
    snprintf(render_thread->events.notice, sizeof render_thread->events.notice, "%s%.256s", opening,
             rest);
    pthread_mutex_unlock(&render_thread->lock);
}

static void change_scene(FxRenderThread *render_thread, const Tasks *tasks) {
    FxFrameRenderer *frame_renderer = &render_thread->frame_renderer;
    FxError error;
    for (uint32_t i = 0; i < render_thread->scene_info.slider_count; i++) {
        const FxParamInfo *param = &render_thread->scene_info.sliders[i].param;
        if (tasks->is_set[i] &&
            fx_player_set_param(frame_renderer->player, param->name, tasks->values[i], param->width,
                                &error) != FX_OK)
            notify(render_thread, "", error.message);
    }
    FxEdit edit = {0};
    const FxStatus refusal =
        tasks->pack ? fx_player_reload(frame_renderer->player, tasks->pack, &edit, &error) : FX_OK;
    if (tasks->pack && refusal == FX_OK)
        frame_renderer->pack = tasks->pack;
    render_thread->scene_status =
        fx_scene_info_read(frame_renderer->pack, frame_renderer->player, &render_thread->scene_info,
                           &render_thread->scene_error);
    fx_scene_info_override(&render_thread->scene_info, render_thread->options->width,
                           render_thread->options->height, frame_renderer->film.shutter);
    frame_renderer->film = render_thread->scene_info.film;
    if (refusal != FX_OK) {
        render_thread->scene_status = refusal;
        render_thread->scene_error = error;
    }
    render_thread->last_quality = (FxQuality){0};
    render_thread->is_timing &= !tasks->pack;
    render_thread->has_failed &= !tasks->pack;

    pthread_mutex_lock(&render_thread->lock);
    render_thread->posted = render_thread->scene_info;
    render_thread->events.scene_info = &render_thread->handed;
    if (tasks->pack) {
        render_thread->events.picture = NULL;
        render_thread->events.is_reload_answered = true;
        render_thread->events.is_reloaded = refusal == FX_OK;
        render_thread->events.edit = edit;
    }
    pthread_mutex_unlock(&render_thread->lock);
}

/* Reads the stopwatch if it is running, and starts it afresh. */
static FxStatus lap(FxRenderThread *render_thread, FxError *error) {
    FxStats stats;
    FX_TRY(fx_player_stats(render_thread->frame_renderer.player, &stats, error));
    if (render_thread->is_timing) {
        const FxTimings timings = fx_stopwatch_read(&render_thread->stopwatch, &stats);
        pthread_mutex_lock(&render_thread->lock);
        render_thread->state.timings = timings;
        pthread_mutex_unlock(&render_thread->lock);
        render_thread->timed_since = fx_tool_clock();
    }
    FX_TRY(fx_stopwatch_start(&render_thread->stopwatch, &stats, error));
    render_thread->is_timing = true;
    return FX_OK;
}

static FxStatus make_picture(FxRenderThread *render_thread, FxError *error) {
    if (render_thread->scene_status != FX_OK) {
        *error = render_thread->scene_error;
        return render_thread->scene_status;
    }
    const bool wants_timings = render_thread->rendering->request.wants_timings;
    fx_player_time_passes(render_thread->frame_renderer.player, wants_timings);
    render_thread->is_timing &= wants_timings;
    if (wants_timings && !render_thread->is_timing) {
        render_thread->timed_since = 0;
        FX_TRY(lap(render_thread, error));
    }
    FX_TRY(
        fx_frame_renderer_render(&render_thread->frame_renderer, render_thread->rendering, error));
    const bool is_due =
        wants_timings && fx_tool_clock() - render_thread->timed_since > refresh_period;
    return is_due ? lap(render_thread, error) : FX_OK;
}

static void paint(FxRenderThread *render_thread) {
    const uint32_t recoveries = render_thread->frame_renderer.recoveries;
    const FxQuality quality = render_thread->rendering->request.quality;
    FxError error = {""};
    const FxStatus status = make_picture(render_thread, &error);
    const bool is_plain = status == FX_OK && !render_thread->is_slow &&
                          memcmp(&quality, &render_thread->last_quality, sizeof quality) == 0;
    render_thread->last_quality = quality;
    render_thread->are_ranges_stale = render_thread->scene_status == FX_OK;
    if (render_thread->frame_renderer.recoveries != recoveries && status == FX_OK)
        notify(render_thread, "the device was lost, and has been opened again", "");

    pthread_mutex_lock(&render_thread->lock);
    FxRenderThreadState *state = &render_thread->state;
    state->process = fx_player_process(render_thread->frame_renderer.player);
    state->plain_pictures += is_plain;
    state->plain_seconds += is_plain ? fx_tool_clock() - render_thread->started : 0;
    render_thread->tasks.renders |= render_thread->is_cancelled;
    if (!render_thread->is_cancelled) {
        state->status = status;
        state->error = error;
        render_thread->events.has_failed |= status != FX_OK && !render_thread->has_failed;
        render_thread->has_failed = status != FX_OK;
    }
    if (status == FX_OK) {
        swap(&render_thread->rendering, &render_thread->ready);
        render_thread->events.picture = render_thread->ready;
    }
    pthread_mutex_unlock(&render_thread->lock);
}

static void save(FxRenderThread *render_thread, FxPictureRequest request) {
    char name[256];
    FxError error;
    render_thread->is_saving = true;
    const FxStatus status =
        fx_frame_renderer_save(&render_thread->frame_renderer, request,
                               basename(render_thread->options->line.file), name, &error);
    render_thread->is_saving = false;
    render_thread->last_quality = (FxQuality){0};
    notify(render_thread,
           status == FX_OK ? "saved " : "no screenshot: ", status == FX_OK ? name : error.message);
}

static void list_cached_ranges(FxRenderThread *render_thread) {
    FxTimeRange ranges[FX_MAX_CACHED_RANGES];
    uint32_t count = FX_MAX_CACHED_RANGES;
    FxError error;
    if (fx_player_cached_ranges(render_thread->frame_renderer.player, ranges, &count, &error) !=
        FX_OK)
        count = 0;
    render_thread->ranges_listed_at = fx_tool_clock();
    render_thread->are_ranges_stale = false;
    pthread_mutex_lock(&render_thread->lock);
    render_thread->state.cached_count = count;
    memcpy(render_thread->state.cached, ranges, count * sizeof *ranges);
    pthread_mutex_unlock(&render_thread->lock);
}

static void do_tasks(FxRenderThread *render_thread, const Tasks *tasks) {
    FxPlayer *player = render_thread->frame_renderer.player;
    render_thread->started = fx_tool_clock();
    render_thread->is_slow = render_thread->is_cancelled = false;
    if (tasks->regrows)
        fx_player_regrow(player);
    if (tasks->sheds)
        render_thread->are_ranges_stale |= fx_player_shed(player) > 0;
    if (tasks->pack || tasks->has_settings)
        change_scene(render_thread, tasks);
    if (tasks->renders)
        paint(render_thread);
    if (tasks->saves)
        save(render_thread, tasks->saved);
    sem_post(render_thread->wakeup);
    if (render_thread->are_ranges_stale &&
        fx_tool_clock() >= render_thread->ranges_listed_at + refresh_period)
        list_cached_ranges(render_thread);
}

static bool has_tasks(const FxRenderThread *render_thread) {
    return render_thread->tasks.renders || render_thread->tasks.saves ||
           render_thread->tasks.sheds || render_thread->tasks.regrows;
}

static void *serve(void *context) {
    FxRenderThread *render_thread = context;
    pthread_mutex_lock(&render_thread->lock);
    while (!render_thread->is_stopping) {
        const double due = render_thread->ranges_listed_at + refresh_period;
        if (!has_tasks(render_thread) &&
            (!render_thread->are_ranges_stale || fx_tool_clock() < due)) {
            const struct timespec until = fx_tool_moment(due);
            if (render_thread->are_ranges_stale)
                pthread_cond_clockwait(&render_thread->changed, &render_thread->lock,
                                       CLOCK_MONOTONIC, &until);
            else
                pthread_cond_wait(&render_thread->changed, &render_thread->lock);
            continue;
        }
        const Tasks tasks = render_thread->tasks;
        render_thread->tasks = (Tasks){0};
        render_thread->rendering->request = render_thread->wanted;
        pthread_mutex_unlock(&render_thread->lock);
        do_tasks(render_thread, &tasks);
        pthread_mutex_lock(&render_thread->lock);
        render_thread->state.is_catching_up = false;
    }
    pthread_mutex_unlock(&render_thread->lock);
    return NULL;
}

FxStatus fx_render_thread_start(const FxSession *session, const FxSceneInfo *scene_info,
                                FxPresenter *presenter, sem_t *wakeup,
                                FxRenderThread **render_thread, FxError *error) {
    FxRenderThread *made = FX_NEW(session->arena, FxRenderThread, 1);
    made->options = session->options;
    made->wakeup = wakeup;
    made->frame_renderer =
        (FxFrameRenderer){session->pack, session->player, presenter, .film = scene_info->film};
    made->scene_info = *scene_info;
    made->rendering = &made->pictures[0];
    made->ready = &made->pictures[1];
    made->shown = &made->pictures[2];
    made->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    made->changed = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
    fx_player_on_progress(session->player, on_step, made);
    const int cause = pthread_create(&made->thread, NULL, serve, made);
    if (cause)
        return FX_FAIL(error, FX_MACHINE, "cannot start the render thread: %s", strerror(cause));
    *render_thread = made;
    return FX_OK;
}

static Tasks *begin_task(FxRenderThread *render_thread) {
    pthread_mutex_lock(&render_thread->lock);
    return &render_thread->tasks;
}

static void end_task(FxRenderThread *render_thread) {
    if (has_tasks(render_thread) || render_thread->is_stopping)
        pthread_cond_signal(&render_thread->changed);
    pthread_mutex_unlock(&render_thread->lock);
}

bool fx_render_thread_stop(FxRenderThread *render_thread) {
    if (!render_thread)
        return false;
    begin_task(render_thread);
    render_thread->is_stopping = true;
    end_task(render_thread);
    pthread_join(render_thread->thread, NULL);
    fx_player_on_progress(render_thread->frame_renderer.player, NULL, NULL);
    fx_stopwatch_free(&render_thread->stopwatch);
    for (size_t i = 0; i < FX_COUNT_OF(render_thread->pictures); i++)
        free(render_thread->pictures[i].pixels);
    return render_thread->events.is_reloaded;
}

void fx_render_thread_request(FxRenderThread *render_thread, const FxPictureRequest *request,
                              bool is_forced) {
    Tasks *tasks = begin_task(render_thread);
    tasks->renders |= is_forced || !fx_request_equal(&render_thread->wanted, request);
    render_thread->wanted = *request;
    end_task(render_thread);
}

void fx_render_thread_screenshot(FxRenderThread *render_thread) {
    Tasks *tasks = begin_task(render_thread);
    tasks->saves = true;
    tasks->saved = render_thread->wanted;
    end_task(render_thread);
}

void fx_render_thread_set_slider(FxRenderThread *render_thread, uint32_t slider,
                                 const double values[4]) {
    Tasks *tasks = begin_task(render_thread);
    if (!render_thread->awaits_reload) {
        tasks->renders = tasks->has_settings = tasks->is_set[slider] = true;
        memcpy(tasks->values[slider], values, sizeof tasks->values[slider]);
    }
    end_task(render_thread);
}

void fx_render_thread_reload(FxRenderThread *render_thread, const FxPack *pack) {
    Tasks *tasks = begin_task(render_thread);
    tasks->renders = render_thread->awaits_reload = true;
    tasks->pack = pack;
    end_task(render_thread);
}

void fx_render_thread_limit_checkpoints(FxRenderThread *render_thread, bool sheds) {
    Tasks *tasks = begin_task(render_thread);
    tasks->sheds = sheds;
    tasks->regrows = !sheds;
    end_task(render_thread);
}

void fx_render_thread_poll(FxRenderThread *render_thread, FxRenderThreadState *state,
                           FxRenderThreadEvents *events) {
    pthread_mutex_lock(&render_thread->lock);
    *state = render_thread->state;
    *events = render_thread->events;
    render_thread->events = (FxRenderThreadEvents){0};
    if (events->picture)
        swap(&render_thread->ready, &render_thread->shown);
    if (events->scene_info)
        render_thread->handed = render_thread->posted;
    render_thread->awaits_reload &= !events->is_reload_answered;
    pthread_mutex_unlock(&render_thread->lock);
}
