/* Making and freeing a player, and running and reading its outputs. */
#include "runtime/player_parts.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool list_passes(FxPlayer *player) {
    const FxPlan *plan = player->plan;
    for (uint32_t i = 0; i < plan->routines.count; i++) {
        player->routines[i] = (FxRoutineState){player->stats.pass_count, .system = FX_NONE};
        player->stats.pass_count += plan->routines.items[i].passes.count;
    }
    for (uint32_t i = 0; i < plan->systems.count; i++) {
        player->routines[plan->systems.items[i].start].system = i;
        player->routines[plan->systems.items[i].advance].system = i;
    }
    if (!FX_TABLE(&player->arena, player->pass_times, player->stats.pass_count))
        return false;
    player->stats.passes = player->pass_times;
    FxPassTime *next = player->pass_times;
    for (uint32_t i = 0; i < plan->routines.count; i++)
        for (uint32_t j = 0; j < plan->routines.items[i].passes.count; j++)
            *next++ = (FxPassTime){.name = plan->routines.items[i].passes.items[j].name,
                                   .system = player->routines[i].system};
    return true;
}

static bool find_lifetimes(FxPlayer *player) {
    const FxPlan *plan = player->plan;
    player->invariant = (FxInvariants){.routine = FX_NONE};
    if (!FX_TABLE(&player->arena, player->lifetimes, plan->buffers.count) ||
        !FX_TABLE(&player->arena, player->changed_at, plan->buffers.count) ||
        !FX_TABLE(&player->arena, player->is_move, player->stats.pass_count) ||
        !FX_TABLE(&player->arena, player->is_constant, player->stats.pass_count) ||
        !FX_TABLE(&player->arena, player->is_done, player->stats.pass_count) ||
        !FX_TABLE(&player->arena, player->invariant.passes, player->stats.pass_count) ||
        !FX_TABLE(&player->arena, player->invariant.input_varies, plan->inputs.count) ||
        !FX_TABLE(&player->arena, player->invariant.inputs, plan->inputs.count))
        return false;
    return fx_reuse_find(player);
}

static bool make_tables(FxPlayer *player) {
    const FxPlan *plan = player->plan;
    if (!FX_TABLE(&player->arena, player->registers, plan->register_count) ||
        !FX_TABLE(&player->arena, player->slots, plan->buffers.count) ||
        !FX_TABLE(&player->arena, player->kernels, plan->kernels.count) ||
        !FX_TABLE(&player->arena, player->routines, plan->routines.count) ||
        !FX_TABLE(&player->arena, player->is_ready, plan->outputs.count) ||
        !FX_TABLE(&player->arena, player->simulations, plan->systems.count) ||
        !FX_TABLE(&player->arena, player->forecast.spans, plan->systems.count) ||
        !FX_TABLE(&player->arena, player->pool.blocks, plan->buffers.count) ||
        !FX_TABLE(&player->arena, player->pool.spare, plan->buffers.count) ||
        !fx_layout_new(player) || !fx_dry_run_new(&player->dry_run, &player->arena, plan))
        return false;
    for (uint32_t i = 0; i < plan->buffers.count; i++)
        if (!FX_TABLE(&player->arena, player->slots[i].uploads,
                      plan->buffers.items[i].columns.count))
            return false;
    return list_passes(player) && find_lifetimes(player);
}

FxStatus fx_player_take_plan(FxPlayer *player, const FxPlan *plan, FxError *error) {
    player->plan = plan;
    player->arena = (FxArena){0};
    player->is_set_up = false;
    player->last = NULL;
    player->pool = (FxBlockPool){0};
    player->forecast = (FxForecast){0};
    player->is_laid_out = false;
    player->videos = (FxVideos){0};
    player->staging = NULL;
    player->held_bytes = player->scratch_bytes = 0;
    player->staging_length = player->stats.pass_count = 0;
    memset(player->stats.counters, 0, sizeof player->stats.counters);
    if (!make_tables(player))
        return FX_FAIL(error, FX_MACHINE, "out of memory");
    for (uint32_t i = 0; i < plan->values.count; i++)
        player->registers[i] = plan->values.items[i];
    fx_systems_forget(player);
    return FX_OK;
}

void fx_player_drop_plan(FxPlayer *player) {
    fx_systems_forget(player);
    fx_resources_free(player);
    fx_residencies_free(player);
    fx_videos_close(player);
    for (uint32_t i = 0; i < player->plan->systems.count; i++)
        fx_checkpoints_free(&player->simulations[i]);
    fx_arena_free(&player->arena);
}

FxStatus fx_player_new(const FxPlan *plan, FxPlayer **player, FxError *error) {
    *player = NULL;
    FxPlayer *made = calloc(1, sizeof *made);
    if (!made)
        return FX_FAIL(error, FX_MACHINE, "out of memory");
    const FxStatus status = fx_player_take_plan(made, plan, error);
    if (status == FX_OK) {
        *player = made;
    } else {
        fx_arena_free(&made->arena);
        free(made);
    }
    return status;
}

FxStatus fx_player_open(const FxPack *pack, FxPlayer **player, FxError *error) {
    return fx_player_new(&pack->plan, player, error);
}

void fx_player_free(FxPlayer *player) {
    if (!player)
        return;
    fx_player_detach(player);
    fx_player_drop_plan(player);
    fx_cache_close(&player->seeking.folder);
    free(player);
}

void fx_player_on_progress(FxPlayer *player, FxProgress *progress, void *context) {
    player->progress = progress;
    player->progress_context = context;
}

FxScalar fx_player_value(const FxPlayer *player, const FxField *field) {
    return field->source < player->plan->register_count ? player->registers[field->source]
                                                        : fx_word(0);
}

double fx_player_number(const FxPlayer *player, const FxField *field) {
    return fx_number_of(field->notation, fx_player_value(player, field));
}

void fx_player_extent(const FxPlayer *player, const FxOutput *output, uint32_t extent[3]) {
    for (uint32_t axis = 0; axis < 3; axis++)
        extent[axis] = output->is_array && output->extent[axis] != FX_NONE
                           ? fx_player_count(player, output->extent[axis])
                           : 1;
}

/* Callers size their memory by the extent, so every column must match it. One that is empty stands
 * for zeros, and is held to the memory limit as a stored one is. */
static FxStatus check_extent(const FxPlayer *player, const FxOutput *output, FxError *error) {
    uint32_t extent[3];
    uint32_t length;
    fx_player_extent(player, output, extent);
    bool fits = fx_extent_product(extent, &length) &&
                (!player->device || length <= player->memory_limit / sizeof(uint32_t));
    for (uint32_t i = 0; fits && output->is_array && i < output->fields.count; i++) {
        const uint32_t buffer = output->fields.items[i].column.buffer;
        fits = buffer == FX_NONE || player->slots[buffer].length == length ||
               !player->slots[buffer].length;
    }
    return fits ? FX_OK
                : FX_FAIL(error, FX_BAD_INPUT, "the arrays of '%s' are not its %u x %u x %u",
                          output->name, extent[0], extent[1], extent[2]);
}

/* A device may report a failure late, so no step that it has made can be trusted. A checkpoint can,
 * since reading it waited for them. */
void fx_player_invalidate(FxPlayer *player) {
    if (player->is_cancelled)
        return;
    fx_systems_forget(player);
    fx_routines_forget(player);
}

static FxStatus run_on_device(FxPlayer *player, const FxOutput *output, bool is_whole,
                              FxError *error) {
    if (!player->device)
        return FX_FAIL(error, FX_BAD_USAGE, "'%s' needs a device, and none is attached",
                       output->name);
    FX_TRY(fx_resources_prepare(player, output, error));
    player->is_cancelled = false;
    player->seek_seconds = 0;
    const double start = fx_player_clock(player);
    fx_reuse_invalidate(player, output->routine);
    FxStatus status = fx_chains_prepare(player, output->routine, error);
    if (status == FX_OK)
        status = fx_routine_run_resident(player, output->routine, error);
    /* Last frame's pixels land while the device is at this one. */
    if (status == FX_OK)
        status = fx_readback_land(player, error);
    else
        fx_readback_land(player, &(FxError){""});
    if (status == FX_OK)
        status = fx_player_finish(player, error);
    if (status == FX_OK) {
        player->invariant.is_whole |= output->routine == player->invariant.routine;
        player->stats.frames += is_whole;
        player->stats.frame_seconds += fx_player_clock(player) - start - player->seek_seconds;
    } else {
        fx_player_invalidate(player);
    }
    return status;
}

FxInstant fx_instant_at(double time) {
    return (FxInstant){time, -1, 0, 1, true};
}

FxInstant fx_instant_of(const FxFilm *film, uint32_t frame, uint32_t sample) {
    const uint32_t samples = film->shutter.samples;
    return (FxInstant){fx_sample_time(film, frame, sample), fx_frame_time(film, frame + 0.5),
                       sample, samples, sample + 1 == samples};
}

FxStatus fx_player_run_at(FxPlayer *player, const FxOutput *output, FxInstant instant,
                          FxHash *state, FxError *error) {
    player->last = NULL;
    if (!isfinite(instant.time))
        return FX_FAIL(error, FX_BAD_USAGE, "a time must be finite, not %g", instant.time);
    fx_player_set_input(player, "time", instant.time);
    fx_player_set_input(player, "midpoint", instant.midpoint);
    fx_player_set_input(player, "sample", instant.sample);
    fx_player_set_input(player, "samples", instant.samples);
    FX_TRY(fx_player_run_setup(player, error));
    player->time = instant.time;
    player->frame = instant.midpoint < 0 ? instant.time : instant.midpoint;
    player->state = state;
    if (state)
        *state = fx_hash("", 0);
    if (output->is_array || player->plan->routines.items[output->routine].passes.count)
        FX_TRY(run_on_device(player, output, instant.ends_frame, error));
    else
        FX_TRY(fx_routine_run(player, output->routine, error));
    FX_TRY(check_extent(player, output, error));
    player->last = output;
    return FX_OK;
}

FxStatus fx_player_run(FxPlayer *player, const FxOutput *output, double time, FxHash *state,
                       FxError *error) {
    return fx_player_run_at(player, output, fx_instant_at(time), state, error);
}

FxStatus fx_player_run_sample(FxPlayer *player, const FxOutput *output, const FxFilm *film,
                              uint32_t frame, uint32_t sample, FxHash *state, FxError *error) {
    return fx_player_run_at(player, output, fx_instant_of(film, frame, sample), state, error);
}

static bool is_column_of(const FxOutput *output, const FxField *field) {
    for (uint32_t i = 0; output && output->is_array && i < output->fields.count; i++) {
        const FxColumn column = output->fields.items[i].column;
        if (column.buffer == field->column.buffer && column.column == field->column.column)
            return column.buffer != FX_NONE;
    }
    return false;
}

FxStatus fx_player_start_read(FxPlayer *player, const FxField *field, FxLanding landing,
                              FxError *error) {
    if (!is_column_of(player->last, field))
        return FX_FAIL(error, FX_BAD_USAGE, "the field is no array of the output last run");
    FX_TRY(check_extent(player, player->last, error));
    uint32_t extent[3];
    fx_player_extent(player, player->last, extent);
    fx_extent_product(extent, &landing.length);
    return fx_readback_start(player, fx_resources_column(player, field->column), landing, error);
}

FxStatus fx_player_read(FxPlayer *player, const FxField *field, uint32_t *words, FxError *error) {
    FX_TRY(fx_player_start_read(player, field, (FxLanding){.to = words}, error));
    return fx_readback_land(player, error);
}

FxStatus fx_player_stats(FxPlayer *player, FxStats *stats, FxError *error) {
    /* A draw that is under way has finished all but its readback, which is not timed. */
    if (player->device && !fx_player_is_drawing(player))
        FX_TRY(fx_player_finish(player, error));
    *stats = player->stats;
    return FX_OK;
}
