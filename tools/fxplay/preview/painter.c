#include "tools/fxplay/preview/painter.h"

#include "tools/common/tool.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Seconds of simulating after which the wait is worth showing. */
static const double patience = 0.25;
/* Seconds between two readings of the cached ranges, and of the timings. */
static const double survey_period = 0.4;

/* All zero is none. */
typedef struct {
    bool paints, saves, has_settings, sheds, regrows;
    const FxPack *pack;
    bool is_set[FX_MOST_SLIDERS];
    double values[FX_MOST_SLIDERS][4];
    FxPictureRequest saved;
} Chores;

struct FxPainter {
    const FxPlayOptions *options;
    sem_t *bell;
    pthread_t thread;
    FxFacts handed; /* to the window */
    /* Three pictures trade places, so neither thread waits for the other or copies one. */
    FxPicture pictures[3];
    FxPicture *shown;

    /* The thread's own. */
    FxEasel easel;
    FxFacts facts;
    FxStatus fitness; /* of the scene to be drawn at all */
    FxError unfitness;
    FxPicture *painting;
    FxQuality last_quality; /* zero after a change of the scene */
    FxStopwatch stopwatch;
    double started, timed_since, surveyed_at;
    bool is_timing, is_saving, is_slow, is_cancelled, needs_survey;
    bool has_failed; /* since the last picture or reload */

    pthread_mutex_t lock;
    pthread_cond_t changed;
    FxPicture *ready;
    FxPictureRequest wanted;
    Chores chores;
    bool is_stopping, awaits_reload;
    FxPainterState state;
    FxPainterNews news;
    FxFacts posted;
};

static void swap(FxPicture **a, FxPicture **b) {
    FxPicture *kept = *a;
    *a = *b;
    *b = kept;
}

/* Steps towards a later frame are never wasted, so only a jump back or a change of the scene ends a
 * long run. A short one finishes, or a film that loops quickly might never show a picture. */
static bool on_step(void *context, uint32_t step, uint32_t goal) {
    FxPainter *painter = context;
    pthread_mutex_lock(&painter->lock);
    FxPainterState *state = &painter->state;
    if (goal != state->goal || step < state->step)
        state->first_step = step;
    state->step = step;
    state->goal = goal;
    state->is_catching_up = painter->is_slow = fx_tool_clock() - painter->started > patience;
    const bool is_in_vain = painter->chores.pack || painter->chores.has_settings ||
                            painter->wanted.frame < painter->painting->request.frame;
    painter->is_cancelled =
        painter->is_stopping || (painter->is_slow && is_in_vain && !painter->is_saving);
    pthread_mutex_unlock(&painter->lock);
    return !painter->is_cancelled;
}

static void notify(FxPainter *painter, const char *opening, const char *rest) {
    pthread_mutex_lock(&painter->lock);
    snprintf(painter->news.notice, sizeof painter->news.notice, "%s%.256s", opening, rest);
    pthread_mutex_unlock(&painter->lock);
}

static void change_scene(FxPainter *painter, const Chores *chores) {
    FxEasel *easel = &painter->easel;
    FxError error;
    for (uint32_t i = 0; i < painter->facts.slider_count; i++) {
        const FxParamInfo *param = &painter->facts.sliders[i].param;
        if (chores->is_set[i] && fx_player_set_param(easel->player, param->name, chores->values[i],
                                                     param->width, &error) != FX_OK)
            notify(painter, "", error.message);
    }
    FxEdit edit = {0};
    const FxStatus refusal =
        chores->pack ? fx_player_reload(easel->player, chores->pack, &edit, &error) : FX_OK;
    if (chores->pack && refusal == FX_OK)
        easel->pack = chores->pack;
    painter->fitness =
        fx_facts_read(easel->pack, easel->player, &painter->facts, &painter->unfitness);
    fx_facts_override(&painter->facts, painter->options->width, painter->options->height,
                      easel->film.shutter);
    easel->film = painter->facts.film;
    if (refusal != FX_OK) {
        painter->fitness = refusal;
        painter->unfitness = error;
    }
    painter->last_quality = (FxQuality){0};
    painter->is_timing &= !chores->pack;
    painter->has_failed &= !chores->pack;

    pthread_mutex_lock(&painter->lock);
    painter->posted = painter->facts;
    painter->news.facts = &painter->handed;
    if (chores->pack) {
        painter->news.picture = NULL;
        painter->news.is_reload_answered = true;
        painter->news.is_reloaded = refusal == FX_OK;
        painter->news.edit = edit;
    }
    pthread_mutex_unlock(&painter->lock);
}

/* Reads the stopwatch if it is running, and starts it afresh. */
static FxStatus lap(FxPainter *painter, FxError *error) {
    FxStats stats;
    FX_TRY(fx_player_stats(painter->easel.player, &stats, error));
    if (painter->is_timing) {
        const FxTimings timings = fx_stopwatch_read(&painter->stopwatch, &stats);
        pthread_mutex_lock(&painter->lock);
        painter->state.timings = timings;
        pthread_mutex_unlock(&painter->lock);
        painter->timed_since = fx_tool_clock();
    }
    FX_TRY(fx_stopwatch_start(&painter->stopwatch, &stats, error));
    painter->is_timing = true;
    return FX_OK;
}

static FxStatus make_picture(FxPainter *painter, FxError *error) {
    if (painter->fitness != FX_OK) {
        *error = painter->unfitness;
        return painter->fitness;
    }
    const bool wants_timings = painter->painting->request.wants_timings;
    fx_player_time_passes(painter->easel.player, wants_timings);
    painter->is_timing &= wants_timings;
    if (wants_timings && !painter->is_timing) {
        painter->timed_since = 0;
        FX_TRY(lap(painter, error));
    }
    FX_TRY(fx_easel_paint(&painter->easel, painter->painting, error));
    const bool is_due = wants_timings && fx_tool_clock() - painter->timed_since > survey_period;
    return is_due ? lap(painter, error) : FX_OK;
}

static void paint(FxPainter *painter) {
    const uint32_t recoveries = painter->easel.recoveries;
    const FxQuality quality = painter->painting->request.quality;
    FxError error = {""};
    const FxStatus status = make_picture(painter, &error);
    const bool is_plain = status == FX_OK && !painter->is_slow &&
                          memcmp(&quality, &painter->last_quality, sizeof quality) == 0;
    painter->last_quality = quality;
    painter->needs_survey = painter->fitness == FX_OK;
    if (painter->easel.recoveries != recoveries && status == FX_OK)
        notify(painter, "the device was lost, and has been opened again", "");

    pthread_mutex_lock(&painter->lock);
    FxPainterState *state = &painter->state;
    state->process = fx_player_process(painter->easel.player);
    state->plain_pictures += is_plain;
    state->plain_seconds += is_plain ? fx_tool_clock() - painter->started : 0;
    painter->chores.paints |= painter->is_cancelled;
    if (!painter->is_cancelled) {
        state->status = status;
        state->error = error;
        painter->news.has_failed |= status != FX_OK && !painter->has_failed;
        painter->has_failed = status != FX_OK;
    }
    if (status == FX_OK) {
        swap(&painter->painting, &painter->ready);
        painter->news.picture = painter->ready;
    }
    pthread_mutex_unlock(&painter->lock);
}

static void save(FxPainter *painter, FxPictureRequest request) {
    char name[256];
    FxError error;
    painter->is_saving = true;
    const FxStatus status = fx_easel_save(&painter->easel, request,
                                          basename(painter->options->line.file), name, &error);
    painter->is_saving = false;
    painter->last_quality = (FxQuality){0};
    notify(painter,
           status == FX_OK ? "saved " : "no screenshot: ", status == FX_OK ? name : error.message);
}

static void survey(FxPainter *painter) {
    FxTimeRange ranges[FX_MOST_CACHED_RANGES];
    uint32_t count = FX_MOST_CACHED_RANGES;
    FxError error;
    if (fx_player_cached_ranges(painter->easel.player, ranges, &count, &error) != FX_OK)
        count = 0;
    painter->surveyed_at = fx_tool_clock();
    painter->needs_survey = false;
    pthread_mutex_lock(&painter->lock);
    painter->state.cached_count = count;
    memcpy(painter->state.cached, ranges, count * sizeof *ranges);
    pthread_mutex_unlock(&painter->lock);
}

static void do_chores(FxPainter *painter, const Chores *chores) {
    FxPlayer *player = painter->easel.player;
    painter->started = fx_tool_clock();
    painter->is_slow = painter->is_cancelled = false;
    if (chores->regrows)
        fx_player_regrow(player);
    if (chores->sheds)
        painter->needs_survey |= fx_player_shed(player) > 0;
    if (chores->pack || chores->has_settings)
        change_scene(painter, chores);
    if (chores->paints)
        paint(painter);
    if (chores->saves)
        save(painter, chores->saved);
    sem_post(painter->bell);
    if (painter->needs_survey && fx_tool_clock() >= painter->surveyed_at + survey_period)
        survey(painter);
}

static bool has_chores(const FxPainter *painter) {
    return painter->chores.paints || painter->chores.saves || painter->chores.sheds ||
           painter->chores.regrows;
}

static void *serve(void *context) {
    FxPainter *painter = context;
    pthread_mutex_lock(&painter->lock);
    while (!painter->is_stopping) {
        const double due = painter->surveyed_at + survey_period;
        if (!has_chores(painter) && (!painter->needs_survey || fx_tool_clock() < due)) {
            const struct timespec until = fx_tool_moment(due);
            if (painter->needs_survey)
                pthread_cond_clockwait(&painter->changed, &painter->lock, CLOCK_MONOTONIC, &until);
            else
                pthread_cond_wait(&painter->changed, &painter->lock);
            continue;
        }
        const Chores chores = painter->chores;
        painter->chores = (Chores){0};
        painter->painting->request = painter->wanted;
        pthread_mutex_unlock(&painter->lock);
        do_chores(painter, &chores);
        pthread_mutex_lock(&painter->lock);
        painter->state.is_catching_up = false;
    }
    pthread_mutex_unlock(&painter->lock);
    return NULL;
}

FxStatus fx_painter_start(const FxSession *session, const FxFacts *facts, FxPresenter *presenter,
                          sem_t *bell, FxPainter **painter, FxError *error) {
    FxPainter *made = FX_NEW(session->arena, FxPainter, 1);
    made->options = session->options;
    made->bell = bell;
    made->easel = (FxEasel){session->pack, session->player, presenter, .film = facts->film};
    made->facts = *facts;
    made->painting = &made->pictures[0];
    made->ready = &made->pictures[1];
    made->shown = &made->pictures[2];
    made->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    made->changed = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
    fx_player_on_progress(session->player, on_step, made);
    const int cause = pthread_create(&made->thread, NULL, serve, made);
    if (cause)
        return FX_FAIL(error, FX_MACHINE, "cannot start the render thread: %s", strerror(cause));
    *painter = made;
    return FX_OK;
}

static Chores *begin_chore(FxPainter *painter) {
    pthread_mutex_lock(&painter->lock);
    return &painter->chores;
}

static void end_chore(FxPainter *painter) {
    if (has_chores(painter) || painter->is_stopping)
        pthread_cond_signal(&painter->changed);
    pthread_mutex_unlock(&painter->lock);
}

bool fx_painter_stop(FxPainter *painter) {
    if (!painter)
        return false;
    begin_chore(painter);
    painter->is_stopping = true;
    end_chore(painter);
    pthread_join(painter->thread, NULL);
    fx_player_on_progress(painter->easel.player, NULL, NULL);
    fx_stopwatch_free(&painter->stopwatch);
    for (size_t i = 0; i < FX_COUNT_OF(painter->pictures); i++)
        free(painter->pictures[i].pixels);
    return painter->news.is_reloaded;
}

void fx_painter_request(FxPainter *painter, const FxPictureRequest *request, bool is_forced) {
    Chores *chores = begin_chore(painter);
    chores->paints |= is_forced || !fx_request_equal(&painter->wanted, request);
    painter->wanted = *request;
    end_chore(painter);
}

void fx_painter_screenshot(FxPainter *painter) {
    Chores *chores = begin_chore(painter);
    chores->saves = true;
    chores->saved = painter->wanted;
    end_chore(painter);
}

void fx_painter_set_slider(FxPainter *painter, uint32_t slider, const double values[4]) {
    Chores *chores = begin_chore(painter);
    if (!painter->awaits_reload) {
        chores->paints = chores->has_settings = chores->is_set[slider] = true;
        memcpy(chores->values[slider], values, sizeof chores->values[slider]);
    }
    end_chore(painter);
}

void fx_painter_reload(FxPainter *painter, const FxPack *pack) {
    Chores *chores = begin_chore(painter);
    chores->paints = painter->awaits_reload = true;
    chores->pack = pack;
    end_chore(painter);
}

void fx_painter_ration(FxPainter *painter, bool sheds) {
    Chores *chores = begin_chore(painter);
    chores->sheds = sheds;
    chores->regrows = !sheds;
    end_chore(painter);
}

void fx_painter_poll(FxPainter *painter, FxPainterState *state, FxPainterNews *news) {
    pthread_mutex_lock(&painter->lock);
    *state = painter->state;
    *news = painter->news;
    painter->news = (FxPainterNews){0};
    if (news->picture)
        swap(&painter->ready, &painter->shown);
    if (news->facts)
        painter->handed = painter->posted;
    painter->awaits_reload &= !news->is_reload_answered;
    pthread_mutex_unlock(&painter->lock);
}
