/* Simulations: bringing one to a step, and hashing its state there. */
#include "runtime/player_parts.h"

enum {
    SHORTEST_SPLIT = 4, /* a replay of fewer steps is not worth a bookmark on the way */
    /* A checkpoint is fetched only if it saves more than one in this many of an interval's steps.
     */
    MIN_SAVING = 8,
    /* At 60 a second, 19 days. A seek that is longer comes of a mistake such as `1 / time`. */
    LONGEST_SEEK = 100 * 1000 * 1000
};

void fx_system_unsteer(FxSimulation *simulation) {
    if (!simulation->is_steered)
        return;
    simulation->is_steered = false;
    simulation->step = FX_NONE;
    fx_bookmarks_clear(&simulation->bookmarks, 0);
}

void fx_system_forget(FxPlayer *player, uint32_t system) {
    player->simulations[system].step = FX_NONE;
    fx_bookmarks_trim(player, system, 0);
}

void fx_systems_forget(FxPlayer *player) {
    for (uint32_t i = 0; i < player->plan->systems.count; i++)
        fx_system_forget(player, i);
}

FxDeviceColumn fx_system_column(const FxPlayer *player, uint32_t system, FxPart part,
                                uint32_t nth) {
    const FxSystem *layout = &player->plan->systems.items[system];
    for (uint32_t i = 0; i < layout->state.count; i++) {
        FxDeviceBuffer *buffer = player->slots[layout->state.items[i].front].buffer;
        if (fx_state_part(layout->state.items[i]) != part || !buffer->length)
            continue;
        if (nth < buffer->columns)
            return (FxDeviceColumn){buffer, nth};
        nth -= buffer->columns;
    }
    return (FxDeviceColumn){0};
}

uint32_t fx_origin_whole_at(const FxKeyChain *key_chain, FxSeekOrigin origin) {
    if (origin.has_history || !key_chain->has_history)
        return origin.step + 1;
    const uint64_t step = (uint64_t)origin.step + key_chain->memory + 1;
    return key_chain->memory && step < FX_NONE ? (uint32_t)step : FX_NONE;
}

static void swap_buffers(FxPlayer *player, FxState state) {
    const FxSlot front = player->slots[state.front];
    player->slots[state.front] = player->slots[state.back];
    player->slots[state.back] = front;
}

/* Step 0 has none before it, so it stands in both buffers. */
static FxStatus copy_to_back(FxPlayer *player, FxState state, FxError *error) {
    for (uint32_t i = 0; i < player->plan->buffers.items[state.front].columns.count; i++) {
        const FxPass copy = {.kind = FX_PASS_COPY, .copy = {{state.back, i}, {state.front, i}}};
        FX_TRY(fx_pass_run(player, &copy, false, error));
    }
    return FX_OK;
}

/* A step that is cancelled while it seeks another system may have written some back buffers. */
static FxStatus make_step(FxPlayer *player, uint32_t index, FxError *error) {
    const FxSystem *system = &player->plan->systems.items[index];
    FxSimulation *simulation = &player->simulations[index];
    const uint32_t step = simulation->step + 1;
    const double start = fx_player_clock(player);
    player->registers[system->step] = fx_word(step);
    player->seeking.depth++;
    const FxStatus status = fx_routine_run(player, step ? system->advance : system->start, error);
    player->seeking.depth--;
    if (!step || (status != FX_OK && simulation->whole_at < step))
        simulation->whole_at = step;
    FX_TRY(status);
    for (uint32_t i = 0; i < system->state.count; i++) {
        swap_buffers(player, system->state.items[i]);
        if (!step)
            FX_TRY(copy_to_back(player, system->state.items[i], error));
    }
    simulation->step = step;
    player->stats.steps++;
    if (!player->seeking.depth)
        player->stats.step_seconds += fx_player_clock(player) - start;
    return FX_OK;
}

static uint32_t next_split(uint32_t steps_left) {
    return steps_left >= SHORTEST_SPLIT ? steps_left / 2 : 0;
}

/* Each halfway point of a replay is bookmarked, which makes playing n steps backward cost n log n.
 */
FxStatus fx_system_step_toward(FxPlayer *player, uint32_t system, uint32_t goal, FxError *error) {
    FxSimulation *simulation = &player->simulations[system];
    const FxStepProgress told = player->seeking.told;
    if (player->progress && !player->progress(player->progress_context, told.step, told.goal)) {
        player->is_cancelled = true;
        return FX_FAIL(error, FX_MACHINE, "interrupted before step %u of %u", told.step, told.goal);
    }
    FX_TRY(fx_bookmark_if_awaited(player, system, error));
    FX_TRY(make_step(player, system, error));
    FX_TRY(fx_checkpoint_offer(player, system, error));
    FX_TRY(fx_bake_offer(player, system, error));
    if (!simulation->split || goal - simulation->step != simulation->split)
        return FX_OK;
    simulation->split = next_split(simulation->split);
    FX_TRY(fx_bookmark_save(player, system, NULL, error));
    return fx_chains_bookmark_upstream(player, system, error);
}

/* FX_NONE + 1 is 0, so this is the number of steps that need not be made. */
static uint32_t steps_saved(uint32_t step) {
    return step + 1;
}

/* Restores a checkpoint, if one saves enough more than the `saved` steps. */
static FxStatus try_checkpoints(FxPlayer *player, uint32_t system, uint32_t step, uint32_t saved,
                                bool *is_restored, FxError *error) {
    const uint32_t least = saved + player->dry_run.key_chains[system].interval / MIN_SAVING;
    /* A bake changes the folder at every checkpoint, and lists it only if another process has. */
    if ((step > least && !player->seeking.bake) || !player->seeking.folder.is_audited)
        fx_cache_refresh(player);
    if (step <= least)
        return FX_OK;
    const FxSeekOrigin kept = fx_checkpoint_for(player, system, step);
    while (!*is_restored) {
        const FxSeekOrigin stored = fx_cache_origin_for(player, system, step);
        if (steps_saved(stored.step) <= least || steps_saved(stored.step) <= steps_saved(kept.step))
            break;
        FX_TRY(fx_cache_restore(player, system, stored, is_restored, error));
    }
    if (*is_restored || steps_saved(kept.step) <= least)
        return FX_OK;
    *is_restored = true;
    return fx_checkpoint_restore(player, system, kept, error);
}

static bool can_go_on(const FxSimulation *simulation, uint32_t step) {
    return simulation->step <= step && simulation->whole_at <= step;
}

/* Moves to the latest state at hand from which `step` comes out whole. One that it goes back from
 * is bookmarked, so several times of one simulation each go on from their own. */
static FxStatus choose_origin(FxPlayer *player, uint32_t system, uint32_t step, bool *has_jumped,
                              FxError *error) {
    FxSimulation *simulation = &player->simulations[system];
    const uint32_t here = can_go_on(simulation, step) ? steps_saved(simulation->step) : 0;
    if (simulation->step != step)
        FX_TRY(fx_bookmark_if_awaited(player, system, error));
    FxBookmark *bookmark = fx_bookmark_before(player, system, step);
    if (bookmark && steps_saved(bookmark->step) <= here)
        bookmark = NULL;
    *has_jumped = !here || bookmark;
    const bool was_awaited = bookmark && bookmark->is_awaited && bookmark->step == step;
    if (simulation->step != FX_NONE && simulation->step > step && !was_awaited)
        fx_bookmarks_make(player, system);
    if (*has_jumped) {
        simulation->bookmarks.jumps++;
        FX_TRY(fx_bookmark_save(player, system, bookmark, error));
    }
    /* A steered simulation makes its future anew, and is itself again only from its start. */
    if (simulation->is_steered && !was_awaited)
        fx_bookmarks_clear(&simulation->bookmarks, step + 1);
    if (!here && !bookmark)
        fx_system_unsteer(simulation);
    bool is_restored = false;
    if (!simulation->is_steered)
        FX_TRY(try_checkpoints(player, system, step, bookmark ? steps_saved(bookmark->step) : here,
                               &is_restored, error));
    if (is_restored)
        return FX_OK;
    if (bookmark)
        return fx_bookmark_restore(player, system, bookmark, error);
    if (!here)
        simulation->step = FX_NONE;
    return FX_OK;
}

FxStatus fx_system_check_goal(const FxPlayer *player, uint32_t system, uint32_t goal,
                              FxError *error) {
    if (goal <= (uint64_t)steps_saved(player->simulations[system].step) + LONGEST_SEEK)
        return FX_OK;
    return FX_FAIL(error, FX_BAD_INPUT,
                   "a simulation is asked for a time over %d steps ahead; look at its `clip`, "
                   "or at the time that was given",
                   LONGEST_SEEK);
}

FxStatus fx_system_set_out(FxPlayer *player, uint32_t system, uint32_t goal, FxError *error) {
    FxSimulation *simulation = &player->simulations[system];
    simulation->route.is_under_way = false;
    FX_TRY(fx_system_check_goal(player, system, goal, error));
    bool has_jumped;
    FX_TRY(choose_origin(player, system, goal, &has_jumped, error));
    const uint32_t left = goal - (simulation->step == FX_NONE ? 0 : simulation->step);
    simulation->split = has_jumped && simulation->bookmarks.is_made ? next_split(left) : 0;
    return FX_OK;
}

FxStatus fx_system_reach(FxPlayer *player, uint32_t system, uint32_t step, FxError *error) {
    const FxSimulation *simulation = &player->simulations[system];
    FX_TRY(fx_system_set_out(player, system, step, error));
    while (simulation->step != step) {
        if (!player->seeking.depth)
            player->seeking.told = (FxStepProgress){simulation->step + 1, step};
        FX_TRY(fx_system_step_toward(player, system, step, error));
    }
    return FX_OK;
}

static void hash_column(const FxLanding *landing, const uint32_t *words) {
    FxHash *state = landing->to;
    *state = fx_hash_chain(*state, words, landing->length * sizeof *words);
}

static FxStatus hash_state(FxPlayer *player, uint32_t system, FxError *error) {
    for (uint32_t nth = 0;; nth++) {
        const FxDeviceColumn column = fx_system_column(player, system, FX_PART_STATE, nth);
        if (!column.buffer)
            return FX_OK;
        const FxLanding landing = {
            .take = hash_column, .to = player->state, .length = column.buffer->length};
        FX_TRY(fx_readback_start(player, column, landing, error));
    }
}

FxStatus fx_system_seek(FxPlayer *player, uint32_t routine, const FxPass *pass, FxError *error) {
    const uint32_t system = pass->seek.system;
    const uint32_t reader = player->routines[routine].system;
    const uint64_t steps = player->stats.steps;
    const double start = fx_player_clock(player);
    FX_TRY(fx_system_reach(player, system, fx_seek_step(pass, player->registers), error));
    if (player->stats.steps != steps && player->dry_run.links[system].upstream.count)
        FX_TRY(fx_chains_put_back(player, routine, pass, error));
    if (reader != FX_NONE) {
        /* What is made from a state that is not what its keys say is not so either. */
        player->simulations[reader].is_steered |= player->simulations[system].is_steered;
        return FX_OK;
    }
    if (player->state)
        FX_TRY(hash_state(player, system, error));
    player->seek_seconds += fx_player_clock(player) - start;
    return FX_OK;
}
