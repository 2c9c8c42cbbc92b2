/* Looking ahead through a film by its guards alone: when each simulation is shown, and the most
 * storage that any frame needs. */
#include "runtime/memory.h"
#include "runtime/player_parts.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Frames are tried at even steps, and then between any two that differ. So every shot is found,
 * but in a long film what shows for less than a step may not be. */
enum {
    EVEN_STEPS = 1024,
    SPLITS_A_GUARD = 32,
};

typedef struct {
    FxPlayer *player;
    const FxOutput *image;
    FxGuards *guards;
    FxFilm film;
    FxScalar *registers; /* a copy, as the player's hold what its last run gave */
    bool *may_hold;
    FxPassRanges ranges;
    FxWords changes; /* the frames that differ from the one before, in order, on the heap */
    uint64_t splits_left;
} Search;

typedef struct {
    uint32_t frame;
    FxHash guards;
} Sample;

/* Gives the number that it had. */
static double set_input(const Search *search, const char *name, double value) {
    const FxPlan *plan = search->player->plan;
    for (uint32_t i = 0; i < plan->inputs.count; i++) {
        if (strcmp(plan->inputs.items[i].name, name) == 0) {
            FxScalar *target = &search->registers[plan->inputs.items[i].target];
            const double before = target->real;
            *target = fx_float(value);
            return before;
        }
    }
    return 0;
}

/* With motion blur, the guards of its first and last samples. */
static FxStatus mark_frame(Search *search, uint32_t frame, FxError *error) {
    const FxFilm *film = &search->film;
    memset(search->may_hold, 0, search->guards->registers.count * sizeof *search->may_hold);
    set_input(search, "midpoint", fx_frame_time(film, frame + 0.5));
    for (uint32_t end = 0; end < (film->shutter.samples > 1 ? 2 : 1); end++) {
        set_input(search, "time", fx_sample_time(film, frame, end * (film->shutter.samples - 1)));
        FX_TRY(fx_guards_mark(search->guards, search->player->plan, search->registers,
                              search->may_hold, error));
    }
    return FX_OK;
}

static FxStatus take_sample(Search *search, uint32_t frame, Sample *sample, FxError *error) {
    FX_TRY(mark_frame(search, frame, error));
    *sample = (Sample){frame, fx_hash(search->may_hold, search->guards->registers.count)};
    return FX_OK;
}

static FxStatus note_change(Search *search, uint32_t frame, FxError *error) {
    if (!FX_RESERVE(search->changes))
        return FX_FAIL(error, FX_MACHINE, "out of memory");
    search->changes.items[search->changes.count++] = frame;
    return FX_OK;
}

static FxStatus find_changes_between(Search *search, Sample before, Sample after, FxError *error) {
    if (fx_hash_equal(before.guards, after.guards))
        return FX_OK;
    if (before.frame + 1 == after.frame || !search->splits_left)
        return note_change(search, after.frame, error);
    search->splits_left--;
    Sample middle;
    FX_TRY(take_sample(search, before.frame + (after.frame - before.frame) / 2, &middle, error));
    FX_TRY(find_changes_between(search, before, middle, error));
    return find_changes_between(search, middle, after, error);
}

static FxStatus find_changes(Search *search, FxError *error) {
    const uint32_t last =
        search->guards->follows_time && search->film.frames ? search->film.frames - 1 : 0;
    const uint32_t step = last / EVEN_STEPS + 1;
    Sample before;
    FX_TRY(take_sample(search, 0, &before, error));
    FX_TRY(note_change(search, 0, error));
    for (Sample after; before.frame < last; before = after) {
        const uint32_t frame = last - before.frame < step ? last : before.frame + step;
        FX_TRY(take_sample(search, frame, &after, error));
        FX_TRY(find_changes_between(search, before, after, error));
    }
    return FX_OK;
}

static FxStatus begin_layout(Search *search, uint32_t frame, FxError *error) {
    FX_TRY(mark_frame(search, frame, error));
    fx_guards_select(search->guards, search->may_hold, &search->ranges);
    fx_layout_begin(search->player);
    fx_layout_add_output(search->player, search->image, search->ranges);
    return FX_OK;
}

static FxStatus find_spans(Search *search, FxError *error) {
    FxPlayer *player = search->player;
    const uint32_t count = player->plan->systems.count;
    for (uint32_t i = 0; i < count; i++)
        player->forecast.spans[i] = (FxShownSpan){INFINITY, -INFINITY};
    for (uint32_t k = 0; count && k < search->changes.count; k++) {
        const double time = fx_frame_time(&search->film, search->changes.items[k]);
        FX_TRY(begin_layout(search, search->changes.items[k], error));
        for (uint32_t i = 0; i < count; i++) {
            FxShownSpan *span = &player->forecast.spans[i];
            if (player->layout.has_system[i])
                *span = (FxShownSpan){fmin(span->first, time), time};
        }
    }
    return FX_OK;
}

bool fx_forecast_shows_again(const FxPlayer *player, uint32_t system, double time) {
    const FxShownSpan span = player->forecast.spans[system];
    return span.first <= time && time < span.last;
}

static FxStatus find_peak(Search *search, FxError *error) {
    FxPlayer *player = search->player;
    player->forecast.bytes = 0;
    for (uint32_t k = 0; k < search->changes.count; k++) {
        const double time = fx_frame_time(&search->film, search->changes.items[k]);
        FX_TRY(begin_layout(search, search->changes.items[k], error));
        for (uint32_t i = 0; i < player->plan->systems.count; i++)
            if (fx_forecast_shows_again(player, i, time))
                fx_layout_add_state(player, i);
        fx_layout_finish(player);
        if (player->layout.bytes > player->forecast.bytes)
            player->forecast.bytes = player->layout.bytes;
    }
    return FX_OK;
}

static FxStatus search_film(Search *search, FxArena *arena, FxError *error) {
    FxPlayer *player = search->player;
    const FxPlan *plan = player->plan;
    if (!FX_TABLE(arena, search->registers, plan->register_count) ||
        !FX_TABLE(arena, search->may_hold, search->guards->registers.count) ||
        !FX_TABLE(arena, search->ranges.items, search->guards->routine->passes.count))
        return FX_FAIL(error, FX_MACHINE, "out of memory");
    /* What has no frames can still be drawn at an instant, which is checked when it comes. */
    if (!search->guards->follows_time || fx_player_film(player, &search->film, error) != FX_OK)
        search->film = (FxFilm){.fps = {1, 1}, .shutter = {1, 0.5}};
    memcpy(search->registers, player->registers, plan->register_count * sizeof(FxScalar));
    const double samples = set_input(search, "samples", 1);
    set_input(search, "samples", samples);
    search->film.shutter.samples = samples > 1 && samples < UINT32_MAX ? (uint32_t)samples : 1;
    search->splits_left = EVEN_STEPS + (uint64_t)SPLITS_A_GUARD * search->guards->registers.count;
    FX_TRY(find_changes(search, error));
    FX_TRY(find_spans(search, error));
    return find_peak(search, error);
}

FxStatus fx_forecast_update(FxPlayer *player, FxError *error) {
    if (player->forecast.is_current)
        return FX_OK;
    Search search = {player, .image = fx_plan_output(player->plan, "image")};
    if (!search.image)
        return FX_FAIL(error, FX_BAD_INPUT, "the scene has no image");
    FxResidency *residency = fx_residency_of(player, search.image->routine);
    if (!residency)
        return FX_FAIL(error, FX_MACHINE, "out of memory");
    search.guards = &residency->guards;
    FxArena arena = {0};
    const FxStatus status = search_film(&search, &arena, error);
    fx_arena_free(&arena);
    free(search.changes.items);
    player->forecast.is_current = status == FX_OK;
    return status;
}

FxStatus fx_player_memory(FxPlayer *player, uint64_t *bytes, FxError *error) {
    FX_TRY(fx_player_run_setup(player, error));
    FX_TRY(fx_forecast_update(player, error));
    fx_require_output(player, fx_plan_output(player->plan, "image"));
    *bytes = fx_size_add(player->forecast.bytes, fx_storage_scratch(player));
    return FX_OK;
}
