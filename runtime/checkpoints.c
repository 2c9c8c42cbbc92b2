/* Copies of a simulation's state, so that going back need not mean starting again. */
#include "runtime/player_parts.h"

#include <stdlib.h>

/* What one system's checkpoints may take together, unless that leaves it fewer than two. */
static const uint64_t byte_budget = (uint64_t)1 << 30;

/* A system's front and back buffers, in turn. */
static uint32_t buffer_count(const FxPlayer *player, uint32_t system) {
    return 2 * player->plan->systems.items[system].state.count;
}

static FxDeviceBuffer *live_buffer(const FxPlayer *player, uint32_t system, uint32_t nth) {
    const FxState state = player->plan->systems.items[system].state.items[nth / 2];
    return player->slots[nth % 2 ? state.back : state.front].buffer;
}

static void free_checkpoint(FxPlayer *player, uint32_t system, FxCheckpoint *checkpoint) {
    for (uint32_t i = 0; i < buffer_count(player, system) && checkpoint->buffers[i]; i++)
        player->device->calls->free_buffer(player->device, checkpoint->buffers[i]);
    free((void *)checkpoint->buffers);
}

void fx_checkpoints_free(FxPlayer *player, uint32_t system) {
    FxCheckpoints *kept = &player->checkpoints[system];
    for (uint32_t i = 0; i < kept->count; i++)
        free_checkpoint(player, system, &kept->items[i]);
    player->held_bytes -= kept->bytes;
    *kept = (FxCheckpoints){0};
}

FxCheckpoint *fx_checkpoint_before(FxPlayer *player, uint32_t system, uint32_t step) {
    FxCheckpoints *kept = &player->checkpoints[system];
    FxCheckpoint *best = NULL;
    for (FxCheckpoint *one = kept->items; one < kept->items + kept->count; one++)
        if (one->step <= step && (!best || one->step > best->step))
            best = one;
    return best;
}

static bool has_room(const FxPlayer *player, const FxCheckpoints *kept, uint64_t bytes) {
    return kept->count < FX_MAX_CHECKPOINTS &&
           (kept->count < 2 || kept->bytes + bytes <= byte_budget) &&
           player->held_bytes + 2 * bytes <= player->memory_limit / player->memory_copies;
}

/* False if there is no room, which only makes seeks slower. */
static bool add_checkpoint(FxPlayer *player, uint32_t system) {
    FxCheckpoints *kept = &player->checkpoints[system];
    const uint32_t count = buffer_count(player, system);
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < count; i++) {
        const FxDeviceBuffer *live = live_buffer(player, system, i);
        bytes += sizeof(uint32_t) * live->length * live->columns;
    }
    if (!has_room(player, kept, bytes))
        return false;
    FxCheckpoint made = {.step = FX_NONE,
                         .buffers = (FxDeviceBuffer **)calloc(count + 1, sizeof(FxDeviceBuffer *))};
    for (uint32_t i = 0; made.buffers && i < count; i++) {
        const FxDeviceBuffer *live = live_buffer(player, system, i);
        FxDeviceBuffer *buffer;
        FxError refusal;
        if (player->device->calls->new_buffer(player->device, live->length, live->columns, &buffer,
                                              &refusal) != FX_OK) {
            free_checkpoint(player, system, &made);
            return false;
        }
        made.buffers[i] = buffer;
    }
    if (!made.buffers)
        return false;
    kept->bytes += bytes;
    fx_resources_hold(player, bytes);
    kept->items[kept->count++] = made;
    return true;
}

void fx_checkpoints_make(FxPlayer *player, uint32_t system) {
    while (add_checkpoint(player, system))
        continue;
}

/* The steps that a checkpoint saves, over how long it has lain idle. */
static double worth(FxPlayer *player, uint32_t system, const FxCheckpoint *checkpoint) {
    if (checkpoint->step == FX_NONE)
        return -1;
    const FxCheckpoint *before =
        checkpoint->step ? fx_checkpoint_before(player, system, checkpoint->step - 1) : NULL;
    const uint64_t idle = player->checkpoints[system].jumps - checkpoint->last_use;
    return (checkpoint->step - (before ? before->step : 0)) / (double)(idle + 1);
}

static FxCheckpoint *least_worth(FxPlayer *player, uint32_t system, const FxCheckpoint *spared) {
    FxCheckpoints *kept = &player->checkpoints[system];
    FxCheckpoint *least = NULL;
    for (FxCheckpoint *one = kept->items; one < kept->items + kept->count; one++)
        if (one != spared && (!least || worth(player, system, one) < worth(player, system, least)))
            least = one;
    return least;
}

static FxStatus copy_state(FxPlayer *player, uint32_t system, FxCheckpoint *checkpoint,
                           bool is_restoring, FxError *error) {
    checkpoint->last_use = player->checkpoints[system].jumps;
    for (uint32_t i = 0; i < buffer_count(player, system); i++) {
        FxDeviceBuffer *live = live_buffer(player, system, i);
        for (uint32_t column = 0; live->length && column < live->columns; column++) {
            const FxDeviceColumn ends[] = {{checkpoint->buffers[i], column}, {live, column}};
            FX_TRY(player->device->calls->copy(player->device, ends[is_restoring],
                                               ends[!is_restoring], error));
        }
    }
    return FX_OK;
}

FxStatus fx_checkpoint_save(FxPlayer *player, uint32_t system, const FxCheckpoint *spared,
                            FxError *error) {
    const uint32_t step = player->steps[system];
    FxCheckpoint *checkpoint = fx_checkpoint_before(player, system, step);
    if (checkpoint && checkpoint->step == step)
        return FX_OK;
    checkpoint = least_worth(player, system, spared);
    if (!checkpoint)
        return FX_OK;
    checkpoint->step = step;
    return copy_state(player, system, checkpoint, false, error);
}

FxStatus fx_checkpoint_restore(FxPlayer *player, uint32_t system, FxCheckpoint *checkpoint,
                               FxError *error) {
    player->steps[system] = checkpoint->step;
    return copy_state(player, system, checkpoint, true, error);
}
