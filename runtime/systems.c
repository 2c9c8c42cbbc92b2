/* Simulations: bringing one to a step, and hashing its state there. */
#include "runtime/player_parts.h"

/* A replay of fewer steps than this is not worth a checkpoint on the way. */
enum {
    SHORTEST_SPLIT = 4
};

void fx_system_forget(FxPlayer *player, uint32_t system) {
    player->steps[system] = FX_NONE;
    fx_checkpoints_free(player, system);
}

void fx_systems_forget(FxPlayer *player) {
    for (uint32_t i = 0; i < player->plan->systems.count; i++)
        fx_system_forget(player, i);
}

static void trade(FxPlayer *player, FxState state) {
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

static FxStatus make_step(FxPlayer *player, const FxSystem *system, uint32_t step, FxError *error) {
    const double start = fx_player_clock(player);
    player->step = step;
    player->registers[system->step] = fx_word(step);
    FX_TRY(fx_routine_run(player, step ? system->advance : system->start, error));
    for (uint32_t i = 0; i < system->state.count; i++) {
        trade(player, system->state.items[i]);
        if (!step)
            FX_TRY(copy_to_back(player, system->state.items[i], error));
    }
    player->stats.steps++;
    player->stats.step_seconds += fx_player_clock(player) - start;
    return FX_OK;
}

/* On from where the system is, which is not past the goal, or else from its start. */
static FxStatus advance(FxPlayer *player, uint32_t index, uint32_t goal, FxError *error) {
    const FxSystem *system = &player->plan->systems.items[index];
    uint32_t *at = &player->steps[index];
    for (uint32_t step = *at == FX_NONE ? 0 : *at + 1; step <= goal; step++) {
        if (player->progress && !player->progress(player->progress_context, step, goal)) {
            player->is_cancelled = true;
            return FX_FAIL(error, FX_MACHINE, "interrupted before step %u of %u", step, goal);
        }
        FX_TRY(make_step(player, system, step, error));
        *at = step;
    }
    return FX_OK;
}

/* The one way that any simulation moves: from the latest state at hand that is not past the goal.
 * The state that it leaves is kept, so several times of one simulation each go on from their own.
 * So is each halfway point of a replay, which makes playing n steps backward cost n log n. */
static FxStatus go_to(FxPlayer *player, uint32_t system, uint32_t goal, FxError *error) {
    uint32_t *at = &player->steps[system];
    FxCheckpoint *nearest = fx_checkpoint_before(player, system, goal);
    if (*at == FX_NONE && !player->checkpoints[system].jumps)
        return advance(player, system, goal, error);
    if (*at <= goal && (!nearest || nearest->step <= *at))
        return advance(player, system, goal, error);
    if (!player->checkpoints[system].jumps++)
        fx_checkpoints_make(player, system);
    if (*at != FX_NONE)
        FX_TRY(fx_checkpoint_save(player, system, nearest, error));
    *at = FX_NONE;
    if (nearest)
        FX_TRY(fx_checkpoint_restore(player, system, nearest, error));
    for (uint32_t left = goal - (nearest ? *at : 0); left >= SHORTEST_SPLIT;) {
        left /= 2;
        FX_TRY(advance(player, system, goal - left, error));
        FX_TRY(fx_checkpoint_save(player, system, NULL, error));
    }
    return advance(player, system, goal, error);
}

static FxStatus hash_buffer(FxPlayer *player, FxDeviceBuffer *buffer, FxError *error) {
    FX_TRY(fx_resources_stage(player, buffer->length, error));
    for (uint32_t column = 0; buffer->length && column < buffer->columns; column++) {
        FX_TRY(player->device->calls->read(player->device, (FxDeviceColumn){buffer, column},
                                           player->staging, error));
        *player->state = fx_hash_chain(*player->state, player->staging,
                                       buffer->length * sizeof *player->staging);
    }
    return FX_OK;
}

FxStatus fx_system_seek(FxPlayer *player, uint32_t system, uint32_t step, FxError *error) {
    const double start = fx_player_clock(player);
    FX_TRY(go_to(player, system, step, error));
    const FxSystem *sought = &player->plan->systems.items[system];
    for (uint32_t i = 0; player->state && i < sought->state.count; i++)
        if (!sought->state.items[i].is_derived)
            FX_TRY(hash_buffer(player, player->slots[sought->state.items[i].front].buffer, error));
    player->seek_seconds += fx_player_clock(player) - start;
    return FX_OK;
}
