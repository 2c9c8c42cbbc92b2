/* Revalidation: after a param or the plan has changed, the states on the device whose keys have
 * changed are dropped. Their keys are computed only then, so playing never pays for them. */
#include "runtime/player_parts.h"

/* A step whose host code fails gets keys that are no state's. */
static FxKeys keys_at(FxKeyChain *key_chain, uint32_t step, uint64_t on_failure) {
    FxKeys keys = {{{on_failure, 0}, {on_failure, 0}}};
    FxError ignored;
    if (step != FX_NONE)
        fx_key_chain_keys(key_chain, step, &keys, &ignored);
    return keys;
}

void fx_revalidate_begin(FxSimulation *simulation, FxKeyChain *key_chain) {
    simulation->is_revalidating = true;
    simulation->shapes = key_chain->shapes;
    simulation->keys = keys_at(key_chain, simulation->step, 0);
    for (uint32_t i = 0; i < simulation->bookmarks.count; i++) {
        FxBookmark *bookmark = &simulation->bookmarks.items[i];
        bookmark->keys = keys_at(key_chain, bookmark->step, 0);
    }
}

static bool agree(FxKeys a, FxKeys b, FxPart part) {
    return fx_hash_equal(a.of[part], b.of[part]);
}

void fx_revalidate_end(FxPlayer *player, uint32_t system) {
    FxSimulation *simulation = &player->simulations[system];
    FxKeyChain *key_chain = &player->dry_run.key_chains[system];
    simulation->is_revalidating = false;
    const FxKeys now = keys_at(key_chain, simulation->step, 1);
    if (!agree(now, simulation->keys, FX_PART_STATE))
        simulation->step = FX_NONE;
    else if (!agree(now, simulation->keys, FX_PART_HISTORY) &&
             (key_chain->has_history || simulation->whole_at > simulation->step))
        simulation->whole_at =
            fx_origin_whole_at(key_chain, (FxSeekOrigin){simulation->step, false});
    if (simulation->step == FX_NONE)
        fx_system_unsteer(simulation);

    if (!agree(key_chain->shapes, simulation->shapes, FX_PART_STATE) ||
        !agree(key_chain->shapes, simulation->shapes, FX_PART_HISTORY))
        fx_bookmarks_trim(player, system, 0);
    for (uint32_t i = 0; i < simulation->bookmarks.count; i++) {
        FxBookmark *bookmark = &simulation->bookmarks.items[i];
        /* The key of history covers the state that it follows. */
        if (!agree(keys_at(key_chain, bookmark->step, 1), bookmark->keys, FX_PART_HISTORY))
            bookmark->step = FX_NONE;
    }
    fx_checkpoints_revalidate(player, system);
    player->seeking.folder.is_audited = false;
}

/* It keeps its past, and loses only what lies ahead. */
static void steer(FxPlayer *player, uint32_t system) {
    FxSimulation *simulation = &player->simulations[system];
    simulation->is_revalidating = false;
    simulation->is_steered = true;
    fx_bookmarks_clear(&simulation->bookmarks, simulation->step + 1);
    fx_checkpoints_revalidate(player, system);
}

static bool goes_on(const FxPlayer *player, uint32_t system) {
    return player->is_steering && player->simulations[system].step != FX_NONE;
}

void fx_revalidate_settings(FxPlayer *player) {
    FxDryRun *dry_run = &player->dry_run;
    const uint32_t count = player->plan->systems.count;
    fx_dry_run_find_outdated(dry_run, player->registers);
    for (uint32_t i = 0; dry_run->is_begun && i < count; i++) {
        if (!dry_run->key_chains[i].is_outdated)
            continue;
        if (goes_on(player, i))
            player->simulations[i].is_revalidating = true;
        else
            fx_revalidate_begin(&player->simulations[i], &dry_run->key_chains[i]);
    }
    fx_dry_run_set_registers(dry_run, player->registers);
    for (uint32_t i = 0; i < count; i++)
        if (player->simulations[i].is_revalidating)
            (goes_on(player, i) ? steer : fx_revalidate_end)(player, i);
    player->is_steering = false;
}
