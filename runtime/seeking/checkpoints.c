/* Checkpoints in the host's memory, and which of them to keep when there is not room for all. */
#include "runtime/player_parts.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_CHECKPOINTS = 4096, /* of one system, so that searching them stays cheap */
    MAX_REVISIONS_STALE = 4
};

bool fx_list_reserve(void **items, uint32_t count, uint32_t *capacity, size_t size) {
    if (count < *capacity)
        return true;
    const uint32_t grown = count ? 2 * count : 64;
    void *moved = grown > count ? realloc(*items, grown * size) : NULL;
    if (!moved)
        return false;
    *items = moved;
    *capacity = grown;
    return true;
}

/* Whether a checkpoint holds what a part would be at its step now. */
static bool is_current(FxKeyChain *key_chain, const FxCheckpoint *checkpoint, FxPart part) {
    FxKeys keys;
    FxError ignored;
    return checkpoint->words[part] &&
           fx_key_chain_keys(key_chain, checkpoint->step, &keys, &ignored) == FX_OK &&
           fx_hash_equal(keys.of[part], checkpoint->keys.of[part]);
}

static FxCheckpoint *checkpoint_at(const FxSimulation *simulation, uint32_t step) {
    for (uint32_t i = 0; i < simulation->checkpoints.count; i++) {
        FxCheckpoint *one = &simulation->checkpoints.items[i];
        if (one->step == step && !one->revisions_stale)
            return one;
    }
    return NULL;
}

FxSeekOrigin fx_checkpoint_for(FxPlayer *player, uint32_t system, uint32_t goal) {
    const FxSimulation *simulation = &player->simulations[system];
    FxKeyChain *key_chain = &player->dry_run.key_chains[system];
    for (uint32_t i = simulation->checkpoints.count; i-- > 0;) {
        const FxCheckpoint *one = &simulation->checkpoints.items[i];
        if (one->step >= goal || one->revisions_stale)
            continue;
        const FxSeekOrigin origin = {one->step, is_current(key_chain, one, FX_PART_HISTORY)};
        if (fx_origin_whole_at(key_chain, origin) <= goal)
            return origin;
    }
    return (FxSeekOrigin){FX_NONE, false};
}

static FxStatus transfer(FxPlayer *player, uint32_t system, FxPart part, uint32_t *words,
                         bool is_restoring, FxError *error) {
    FxDevice *device = player->device;
    for (uint32_t nth = 0;; nth++) {
        const FxDeviceColumn column = fx_system_column(player, system, part, nth);
        if (!column.buffer)
            break;
        const FxLanding landing = {.to = words, .length = column.buffer->length};
        FX_TRY(is_restoring ? device->calls->write(device, column, words, error)
                            : fx_readback_start(player, column, landing, error));
        words += column.buffer->length;
    }
    if (is_restoring || !device->calls->start_read)
        return FX_OK;
    FX_TRY(fx_readback_land(player, error));
    return device->calls->finish(device, player->stats.counters, error);
}

FxStatus fx_checkpoint_restore(FxPlayer *player, uint32_t system, FxSeekOrigin origin,
                               FxError *error) {
    FxSimulation *simulation = &player->simulations[system];
    const FxCheckpoint *checkpoint = checkpoint_at(simulation, origin.step);
    simulation->step = origin.step;
    simulation->whole_at = fx_origin_whole_at(&player->dry_run.key_chains[system], origin);
    for (FxPart part = 0; part <= (FxPart)origin.has_history; part++)
        FX_TRY(transfer(player, system, part, checkpoint->words[part], true, error));
    return FX_OK;
}

static void size_part(FxSimulation *simulation, FxCheckpoint *checkpoint, FxPart part,
                      uint64_t bytes) {
    simulation->checkpoint_bytes += bytes - checkpoint->bytes[part];
    checkpoint->bytes[part] = bytes;
}

static void free_part(FxSimulation *simulation, FxCheckpoint *checkpoint, FxPart part) {
    free(checkpoint->words[part]);
    checkpoint->words[part] = NULL;
    size_part(simulation, checkpoint, part, 0);
}

static void remove_checkpoint(FxSimulation *simulation, uint32_t index) {
    FxCheckpoint *one = &simulation->checkpoints.items[index];
    for (FxPart part = 0; part < FX_PART_COUNT; part++)
        free_part(simulation, one, part);
    memmove(one, one + 1, (--simulation->checkpoints.count - index) * sizeof *one);
}

void fx_checkpoints_free(FxSimulation *simulation) {
    while (simulation->checkpoints.count)
        remove_checkpoint(simulation, simulation->checkpoints.count - 1);
    free(simulation->checkpoints.items);
    memset(&simulation->checkpoints, 0, sizeof simulation->checkpoints);
}

void fx_checkpoints_revalidate(FxPlayer *player, uint32_t system) {
    FxSimulation *simulation = &player->simulations[system];
    for (uint32_t i = simulation->checkpoints.count; i-- > 0;) {
        FxCheckpoint *one = &simulation->checkpoints.items[i];
        if (is_current(&player->dry_run.key_chains[system], one, FX_PART_STATE))
            one->revisions_stale = 0;
        else if (++one->revisions_stale > MAX_REVISIONS_STALE)
            remove_checkpoint(simulation, i);
    }
}

/* A checkpoint that could be freed, and what that would cost. */
typedef struct {
    FxSimulation *simulation; /* null if there is none */
    uint32_t index;
    double loss;
} Victim;

/* Without it, each of the steps up to the next replays those since the one before. So the gaps stay
 * even as they grow. The last is taken to serve as many steps as it saves. */
static double loss_of(const FxSimulation *simulation, uint32_t index) {
    const FxCheckpoint *items = simulation->checkpoints.items;
    if (items[index].revisions_stale)
        return -(double)items[index].revisions_stale;
    const double saved = items[index].step + 1 - (index ? items[index - 1].step + 1 : 0);
    const bool is_last = index + 1 == simulation->checkpoints.count;
    return saved * (is_last ? saved : items[index + 1].step - items[index].step);
}

/* Of equals, it is one that has no words yet, so that a loop does not keep trading them. */
static void consider(Victim *victim, FxSimulation *simulation) {
    for (uint32_t i = 0; i < simulation->checkpoints.count; i++) {
        const FxCheckpoint *one = &simulation->checkpoints.items[i];
        const double loss = one->revisions_stale ? loss_of(simulation, i)
                                                 : loss_of(simulation, i) + (one->words[0] != NULL);
        if (!victim->simulation || loss < victim->loss)
            *victim = (Victim){simulation, i, loss};
    }
}

bool fx_checkpoints_thin(FxPlayer *player) {
    Victim victim = {0};
    for (uint32_t i = 0; i < player->plan->systems.count; i++)
        consider(&victim, &player->simulations[i]);
    if (victim.simulation)
        remove_checkpoint(victim.simulation, victim.index);
    return victim.simulation != NULL;
}

/* An empty one, in its place in the list. Null if memory has run out. */
static FxCheckpoint *insert_checkpoint(FxSimulation *simulation) {
    if (simulation->checkpoints.count == MAX_CHECKPOINTS) {
        Victim victim = {0};
        consider(&victim, simulation);
        remove_checkpoint(simulation, victim.index);
    }
    if (!FX_RESERVE(simulation->checkpoints))
        return NULL;
    FxCheckpoint *place = simulation->checkpoints.items + simulation->checkpoints.count++;
    for (; place > simulation->checkpoints.items && place[-1].step > simulation->step; place--)
        *place = place[-1];
    *place = (FxCheckpoint){.step = simulation->step};
    return place;
}

static uint64_t bytes_of(const FxPlayer *player, uint32_t system, FxPart part) {
    uint64_t bytes = 0;
    FxDeviceColumn column;
    for (uint32_t nth = 0; (column = fx_system_column(player, system, part, nth)).buffer; nth++)
        bytes += sizeof(uint32_t) * column.buffer->length;
    return bytes;
}

/* Fills the parts that have a size and no words. On any failure the checkpoint goes. */
static FxStatus fill_checkpoint(FxPlayer *player, uint32_t system, FxCheckpoint *checkpoint,
                                FxError *error) {
    FxSimulation *simulation = &player->simulations[system];
    for (FxPart part = 0; part < FX_PART_COUNT; part++) {
        if (checkpoint->words[part] || (part == FX_PART_HISTORY && !checkpoint->bytes[part]))
            continue;
        uint32_t *words = checkpoint->words[part] = malloc(checkpoint->bytes[part] + 1);
        const FxStatus status = words ? transfer(player, system, part, words, false, error) : FX_OK;
        if (!words || status != FX_OK) {
            remove_checkpoint(simulation, (uint32_t)(checkpoint - simulation->checkpoints.items));
            return status;
        }
    }
    return FX_OK;
}

FxStatus fx_checkpoint_offer(FxPlayer *player, uint32_t system, FxError *error) {
    FxSimulation *simulation = &player->simulations[system];
    FxKeyChain *key_chain = &player->dry_run.key_chains[system];
    const uint32_t step = simulation->step;
    if (!player->seeking.keeps_checkpoints || simulation->is_steered ||
        (step + 1) % key_chain->interval)
        return FX_OK;
    FX_TRY(fx_player_finish(player, error)); /* a step that counted an error is not kept */
    FxKeys keys;
    FX_TRY(fx_key_chain_keys(key_chain, step, &keys, error));
    FxCheckpoint *checkpoint = checkpoint_at(simulation, step);
    if (!checkpoint && !(checkpoint = insert_checkpoint(simulation)))
        return FX_OK;
    checkpoint->keys.of[FX_PART_STATE] = keys.of[FX_PART_STATE];
    size_part(simulation, checkpoint, FX_PART_STATE, bytes_of(player, system, FX_PART_STATE));
    if (step + 1 >= simulation->whole_at && !is_current(key_chain, checkpoint, FX_PART_HISTORY)) {
        free_part(simulation, checkpoint, FX_PART_HISTORY);
        checkpoint->keys = keys;
        size_part(simulation, checkpoint, FX_PART_HISTORY,
                  bytes_of(player, system, FX_PART_HISTORY));
    }
    /* It competes for room before it is read, and may be the one to go. */
    while (fx_budget_used(player) > player->seeking.budget && fx_checkpoints_thin(player))
        continue;
    checkpoint = checkpoint_at(simulation, step);
    return checkpoint ? fill_checkpoint(player, system, checkpoint, error) : FX_OK;
}
