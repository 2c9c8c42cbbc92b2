/* Simulations: bringing one to a step, and hashing its state there. */
#include "runtime/player_parts.h"

void fx_systems_forget(FxPlayer *player) {
    for (uint32_t i = 0; i < player->plan->systems.count; i++)
        player->steps[i] = FX_NONE;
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
        FX_TRY(fx_pass_run(player, &copy, error));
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

/* The one way that any simulation moves: on from where it is, or else from its start. */
static FxStatus advance(FxPlayer *player, uint32_t index, uint32_t goal, FxError *error) {
    const FxSystem *system = &player->plan->systems.items[index];
    uint32_t *at = &player->steps[index];
    for (uint32_t step = *at == FX_NONE || *at > goal ? 0 : *at + 1; step <= goal; step++) {
        if (player->progress && !player->progress(player->progress_context, step, goal)) {
            player->is_cancelled = true;
            return FX_FAIL(error, FX_MACHINE, "interrupted before step %u of %u", step, goal);
        }
        FX_TRY(make_step(player, system, step, error));
        *at = step;
    }
    return FX_OK;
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
    FX_TRY(advance(player, system, step, error));
    const FxSystem *sought = &player->plan->systems.items[system];
    for (uint32_t i = 0; player->state && i < sought->state.count; i++)
        if (!sought->state.items[i].is_derived)
            FX_TRY(hash_buffer(player, player->slots[sought->state.items[i].front].buffer, error));
    player->seek_seconds += fx_player_clock(player) - start;
    return FX_OK;
}
