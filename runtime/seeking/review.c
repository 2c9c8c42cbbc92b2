/* Which of the states on the device are still right once a param or the plan has changed. Their
 * keys are worked out only then, so playing never pays for them. */
#include "runtime/player_parts.h"

/* A step whose host code fails gets keys that are no state's. */
static FxKeys keys_at(FxLineage *lineage, uint32_t step, uint64_t on_failure) {
    FxKeys keys = {{{on_failure, 0}, {on_failure, 0}}};
    FxError ignored;
    if (step != FX_NONE)
        fx_lineage_keys(lineage, step, &keys, &ignored);
    return keys;
}

void fx_review_begin(FxSimulation *simulation, FxLineage *lineage) {
    simulation->is_in_review = true;
    simulation->shapes = lineage->shapes;
    simulation->keys = keys_at(lineage, simulation->step, 0);
    for (uint32_t i = 0; i < simulation->bookmarks.count; i++) {
        FxBookmark *bookmark = &simulation->bookmarks.items[i];
        bookmark->keys = keys_at(lineage, bookmark->step, 0);
    }
}

static bool agree(FxKeys a, FxKeys b, FxPart part) {
    return fx_hash_equal(a.of[part], b.of[part]);
}

void fx_review_end(FxPlayer *player, uint32_t system) {
    FxSimulation *simulation = &player->simulations[system];
    FxLineage *lineage = &player->forecast.lineages[system];
    simulation->is_in_review = false;
    const FxKeys now = keys_at(lineage, simulation->step, 1);
    if (!agree(now, simulation->keys, FX_PART_STATE))
        simulation->step = FX_NONE;
    else if (!agree(now, simulation->keys, FX_PART_HISTORY) &&
             (lineage->has_history || simulation->whole_at > simulation->step))
        simulation->whole_at = fx_origin_whole_at(lineage, (FxSeekOrigin){simulation->step, false});
    if (simulation->step == FX_NONE)
        fx_system_unsteer(simulation);

    if (!agree(lineage->shapes, simulation->shapes, FX_PART_STATE) ||
        !agree(lineage->shapes, simulation->shapes, FX_PART_HISTORY))
        fx_bookmarks_trim(player, system, 0);
    for (uint32_t i = 0; i < simulation->bookmarks.count; i++) {
        FxBookmark *bookmark = &simulation->bookmarks.items[i];
        /* The key of history covers the state that it follows. */
        if (!agree(keys_at(lineage, bookmark->step, 1), bookmark->keys, FX_PART_HISTORY))
            bookmark->step = FX_NONE;
    }
    fx_checkpoints_review(player, system);
    player->seeking.folder.is_audited = false;
}

/* It keeps its past, and loses only what lies ahead. */
static void steer(FxPlayer *player, uint32_t system) {
    FxSimulation *simulation = &player->simulations[system];
    simulation->is_in_review = false;
    simulation->is_steered = true;
    fx_bookmarks_clear(&simulation->bookmarks, simulation->step + 1);
    fx_checkpoints_review(player, system);
}

static bool goes_on(const FxPlayer *player, uint32_t system) {
    return player->is_steering && player->simulations[system].step != FX_NONE;
}

void fx_review_settings(FxPlayer *player) {
    FxForecast *forecast = &player->forecast;
    const uint32_t count = player->plan->systems.count;
    for (uint32_t i = 0; forecast->is_begun && i < count; i++) {
        if (fx_lineage_agrees(&forecast->lineages[i], player->registers))
            continue;
        if (goes_on(player, i))
            player->simulations[i].is_in_review = true;
        else
            fx_review_begin(&player->simulations[i], &forecast->lineages[i]);
    }
    fx_forecast_follow(forecast, player->registers);
    for (uint32_t i = 0; i < count; i++)
        if (player->simulations[i].is_in_review)
            (goes_on(player, i) ? steer : fx_review_end)(player, i);
    player->is_steering = false;
}
