/* Running a routine: its host code, then its passes under their guards and repeats. */
#include "format/pack.h"
#include "runtime/player_parts.h"

#include <string.h>
#include <time.h>

static FxStatus run_passes(FxPlayer *player, uint32_t routine, uint32_t from, uint32_t to,
                           FxError *error);

static bool uses_device_clock(const FxPlayer *player) {
    return player->choice.time_passes && player->device && player->device->has_clock;
}

double fx_player_clock(const FxPlayer *player) {
    struct timespec now = {0};
    if (player->choice.time_passes && !uses_device_clock(player))
        clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

/* The steps that counted an error are forgotten with it, so asking for them again fails again. */
static FxStatus raise_counted_errors(FxPlayer *player, FxError *error) {
    static const char prefix[] = "error: ";
    FxStatus status = FX_OK;
    for (uint32_t i = 0; i < player->plan->counters.count; i++) {
        const char *name = player->plan->counters.items[i];
        if (!player->stats.counters[i] || strncmp(name, prefix, sizeof prefix - 1) != 0)
            continue;
        player->stats.counters[i] = 0;
        fx_systems_forget(player);
        fx_routines_forget(player);
        status = FX_FAIL(error, FX_BAD_INPUT, "%s", name + sizeof prefix - 1);
    }
    return status;
}

FxStatus fx_player_finish(FxPlayer *player, FxError *error) {
    FX_TRY(player->device->calls->finish(player->device, player->stats.counters, error));
    return raise_counted_errors(player, error);
}

void fx_player_flush_timings(FxPlayer *player) {
    if (player->device && player->device->has_clock)
        fx_player_finish(player, &(FxError){""});
}

static const FxPass *pass_at(const FxPlayer *player, uint32_t routine, uint32_t index) {
    return &player->plan->routines.items[routine].passes.items[index];
}

/* Starts the message with the step or time, and whose work it was. Only a difference between
 * devices needs the pass itself. */
static FxStatus locate(const FxPlayer *player, uint32_t routine, uint32_t index, FxStatus status,
                       FxError *error) {
    const FxPass *pass = pass_at(player, routine, index);
    const uint32_t system = player->routines[routine].system;
    if (fx_difference_explain(player, error))
        fx_error_set(error, "pass '%s': %s", pass->name, error->message);
    else
        fx_error_set(error, "in %s: %s", fx_owner_text(pass->owner).text, error->message);
    if (system == FX_NONE)
        return FX_FAIL(error, status, "time %.15g s, %s", player->time, error->message);
    const FxSystem *layout = &player->plan->systems.items[system];
    return FX_FAIL(error, status, "simulation '%s', step %u, %s", layout->name,
                   player->registers[layout->step].word, error->message);
}

static FxStatus run_repeat(FxPlayer *player, uint32_t routine, uint32_t index, FxError *error) {
    const FxPass *pass = pass_at(player, routine, index);
    const FxDeviceColumn stop = fx_resources_column(player, pass->repeat.stop);
    if (!stop.buffer->length) {
        fx_error_set(error, "the stop flag of a repeat is an empty array");
        return locate(player, routine, index, FX_BAD_INPUT, error);
    }
    FxDevice *device = player->device;
    const uint32_t limit = fx_player_count(player, pass->repeat.limit);
    const uint32_t end = index + 1 + pass->repeat.length;
    if (device->calls->begin_repeat && limit && !player->choice.time_passes) {
        device->calls->begin_repeat(device, stop, limit);
        const FxStatus status = run_passes(player, routine, index + 1, end, error);
        device->calls->end_gate(device);
        return status;
    }
    bool is_shut = false;
    for (uint32_t iteration = 0; iteration < limit && !is_shut; iteration++) {
        FxStatus status = device->calls->begin_gate(device, stop, &is_shut, error);
        if (status != FX_OK)
            return locate(player, routine, index, status, error);
        if (!is_shut)
            status = run_passes(player, routine, index + 1, end, error);
        device->calls->end_gate(device);
        FX_TRY(status);
    }
    return FX_OK;
}

/* Without a clock of its own, a device is timed by waiting for it. */
static FxStatus run_timed(FxPlayer *player, uint32_t routine, uint32_t index, double *seconds,
                          FxError *error) {
    FxDevice *device = player->device;
    const FxRoutineState *state = &player->routines[routine];
    double *whole =
        state->system == FX_NONE ? &player->stats.frame_seconds : &player->stats.step_seconds;
    const double start = fx_player_clock(player);
    if (uses_device_clock(player))
        device->calls->charge(device, (FxTimeAccount){seconds, whole});
    FxStatus status = fx_pass_run(player, pass_at(player, routine, index),
                                  player->is_move[state->first_pass + index], error);
    if (uses_device_clock(player))
        device->calls->charge(device, (FxTimeAccount){0});
    else if (status == FX_OK && player->choice.time_passes)
        status = fx_player_finish(player, error);
    *seconds += fx_player_clock(player) - start;
    return status == FX_OK ? FX_OK : locate(player, routine, index, status, error);
}

static FxStatus run_passes(FxPlayer *player, uint32_t routine, uint32_t from, uint32_t to,
                           FxError *error) {
    for (uint32_t next = from; next < to;) {
        const uint32_t index = next;
        const FxPass *pass = pass_at(player, routine, index);
        next = fx_pass_end(&player->plan->routines.items[routine], index);
        const uint32_t number = player->routines[routine].first_pass + index;
        if (player->is_done[number] ||
            (pass->guard != FX_NONE && !player->registers[pass->guard].word))
            continue;
        player->is_done[number] = player->is_constant[number] || player->invariant.passes[number];
        /* The time of a seek or a repeat belongs to the passes inside it. */
        FxPassTime *time = &player->pass_times[number];
        time->runs++;
        if (pass->kind == FX_PASS_SEEK)
            FX_TRY(fx_system_seek(player, routine, pass, error));
        else if (pass->kind == FX_PASS_REPEAT)
            FX_TRY(run_repeat(player, routine, index, error));
        else
            FX_TRY(run_timed(player, routine, index, &time->seconds, error));
    }
    return FX_OK;
}

void fx_routines_forget(FxPlayer *player) {
    memset(player->is_done, 0, player->stats.pass_count * sizeof *player->is_done);
    player->prepass_key = (FxHash){0};
}

static void add_commands(FxCommandCounts *sum, const FxCommandCounts *now,
                         const FxCommandCounts *before) {
    sum->dispatches += now->dispatches - before->dispatches;
    sum->transfers += now->transfers - before->transfers;
    sum->barriers += now->barriers - before->barriers;
    sum->submissions += now->submissions - before->submissions;
    sum->waits += now->waits - before->waits;
}

static FxStatus run_part(FxPlayer *player, uint32_t routine, const FxBytecode *code,
                         FxPassRanges ranges, FxError *error) {
    FX_TRY(fx_bytecode_run(code, player->registers, player->plan->assets.items, error));
    player->routines[routine].began_at = player->changes;
    /* A step may take others within it, whose commands are among its own. */
    const bool is_step = player->device && player->routines[routine].system != FX_NONE;
    const FxCommandCounts before = is_step ? player->device->commands : (FxCommandCounts){0};
    const FxCommandCounts earlier = player->step_commands;
    FxStatus status = FX_OK;
    for (uint32_t i = 0; status == FX_OK && i < ranges.count; i++)
        status = run_passes(player, routine, ranges.items[i].first, ranges.items[i].end, error);
    if (player->device && player->device->calls->end_routine)
        player->device->calls->end_routine(player->device);
    if (is_step) {
        player->step_commands = earlier;
        add_commands(&player->step_commands, &player->device->commands, &before);
    }
    FX_TRY(fx_pack_check_assets(player->plan, error));
    return status;
}

void fx_player_commands(const FxPlayer *player, FxCommandCounts *steps, FxCommandCounts *frames) {
    *steps = player->step_commands;
    *frames = (FxCommandCounts){0};
    if (player->device)
        add_commands(frames, &player->device->commands, steps);
}

FxStatus fx_routine_run(FxPlayer *player, uint32_t routine, FxError *error) {
    const FxRoutine *work = &player->plan->routines.items[routine];
    FxPassRange all = {0, work->passes.count};
    return run_part(player, routine, &work->code, (FxPassRanges){&all, 1, 1}, error);
}

FxStatus fx_routine_run_resident(FxPlayer *player, uint32_t routine, FxError *error) {
    const FxResidency *residency = player->routines[routine].residency;
    return run_part(player, routine, &residency->code, residency->ranges, error);
}
