/* Simulations that read each other.
 *
 * A step seeks what it reads, as a frame does, and that alone gives the right state. The rest of
 * this file keeps an upstream system from having to go back. Those that nothing is waiting to read
 * step in turn, by their clocks, and pull the others along. One that is pulled just past a step
 * that another reader awaits keeps that step in a bookmark. */
#include "runtime/player_parts.h"

#include <math.h>

static void want_upstream(FxPlayer *player, FxWords systems) {
    for (uint32_t i = systems.count; i-- > 0;) {
        const FxWords *upstream = &player->dry_run.links[systems.items[i]].upstream;
        for (uint32_t k = 0; k < upstream->count; k++)
            player->simulations[upstream->items[k]].route.is_wanted |=
                player->simulations[systems.items[i]].route.is_wanted;
    }
}

void fx_chains_clear(FxPlayer *player, FxWords systems) {
    for (uint32_t i = 0; i < systems.count; i++)
        player->simulations[systems.items[i]].route =
            (FxRoute){.goal = FX_NONE, .last = FX_NONE, .shown = FX_NONE};
}

void fx_chains_aim(FxPlayer *player, uint32_t system, uint32_t goal, uint32_t last) {
    FxRoute *route = &player->simulations[system].route;
    route->is_under_way &= route->goal == goal;
    route->is_wanted = true;
    route->goal = goal;
    route->last = last;
}

static bool leads(const FxSimulation *simulation) {
    return simulation->route.goal != FX_NONE && !simulation->route.is_pulled;
}

/* Sets out those that have a goal, and no reader that is still on its way. */
static FxStatus find_leaders(FxPlayer *player, FxWords systems, FxError *error) {
    for (uint32_t i = 0; i < systems.count; i++)
        player->simulations[systems.items[i]].route.is_pulled = false;
    for (uint32_t i = systems.count; i-- > 0;) {
        const uint32_t system = systems.items[i];
        FxSimulation *simulation = &player->simulations[system];
        FxRoute *route = &simulation->route;
        if (leads(simulation) && !route->is_under_way) {
            FX_TRY(fx_system_set_out(player, system, route->goal, error));
            route->is_under_way = true;
        }
        if (leads(simulation) && simulation->step == route->goal)
            route->goal = FX_NONE;
        if (route->goal == FX_NONE && !route->is_pulled)
            continue;
        const FxWords *upstream = &player->dry_run.links[system].upstream;
        for (uint32_t k = 0; k < upstream->count; k++)
            player->simulations[upstream->items[k]].route.is_pulled = true;
    }
    return FX_OK;
}

/* On its own clock, in seconds. */
static double next_time(const FxPlayer *player, uint32_t system) {
    const FxSystem *layout = &player->plan->systems.items[system];
    const uint32_t next = player->simulations[system].step + 1;
    return ((double)next - layout->origin) /
           (layout->rate > 0 ? layout->rate : player->dry_run.key_chains[system].interval);
}

/* The time of the earliest step that a leader is to make, or infinity. Progress is told of the last
 * leader, so that it does not go to and fro. */
static double earliest_time(FxPlayer *player, FxWords systems) {
    double earliest = INFINITY;
    for (uint32_t i = 0; i < systems.count; i++) {
        const FxSimulation *simulation = &player->simulations[systems.items[i]];
        if (!leads(simulation))
            continue;
        earliest = fmin(earliest, next_time(player, systems.items[i]));
        player->seeking.told = (FxStepProgress){simulation->step + 1, simulation->route.last};
    }
    return earliest;
}

FxStatus fx_chains_advance(FxPlayer *player, FxWords systems, bool *has_arrived, FxError *error) {
    want_upstream(player, systems);
    FX_TRY(find_leaders(player, systems, error));
    for (*has_arrived = false; !*has_arrived;) {
        const double earliest = earliest_time(player, systems);
        bool has_stepped = false;
        for (uint32_t i = 0; i < systems.count; i++) {
            const uint32_t system = systems.items[i];
            const FxSimulation *simulation = &player->simulations[system];
            if (!leads(simulation) || next_time(player, system) > earliest)
                continue;
            const uint32_t goal = simulation->route.goal;
            FX_TRY(fx_system_step_toward(player, system, goal, error));
            has_stepped = true;
            *has_arrived |= simulation->step == goal;
        }
        if (!has_stepped)
            break;
    }
    return FX_OK;
}

FxStatus fx_chains_prepare(FxPlayer *player, uint32_t routine, FxError *error) {
    FxDryRun *dry_run = &player->dry_run;
    FxSeeks *seeks = &dry_run->seeks[routine];
    if (!dry_run->chained.count || !seeks->pass_count)
        return FX_OK;
    const double start = fx_player_clock(player);
    FX_TRY(fx_seeks_find(seeks, player->plan, player->registers, error));
    fx_chains_clear(player, dry_run->chained);
    for (uint32_t i = 0; i < seeks->count; i++) {
        const FxShownStep *seen = &seeks->steps[i];
        FxRoute *route = &player->simulations[seen->system].route;
        if (!fx_dry_run_is_chained(dry_run, seen->system) || route->shown < seen->step)
            continue;
        route->shown = seen->step;
        fx_chains_aim(player, seen->system, seen->step, seen->step);
    }
    for (bool has_arrived = true; has_arrived;)
        FX_TRY(fx_chains_advance(player, dry_run->chained, &has_arrived, error));
    player->seek_seconds += fx_player_clock(player) - start;
    return FX_OK;
}

/* A reader whose host code fails awaits nothing, and says so when it steps. */
uint32_t fx_chains_awaited(FxPlayer *player, uint32_t system) {
    FxDryRun *dry_run = &player->dry_run;
    const FxWords *readers = &dry_run->links[system].readers;
    uint32_t earliest = readers->count ? player->simulations[system].route.shown : FX_NONE;
    for (uint32_t i = 0; i < readers->count; i++) {
        const FxSimulation *reader = &player->simulations[readers->items[i]];
        const FxSeeks *reads;
        FxError ignored;
        if (!reader->route.is_wanted ||
            fx_dry_run_find_reads(dry_run, (FxShownStep){readers->items[i], reader->step + 1},
                                  &reads, &ignored) != FX_OK)
            continue;
        for (uint32_t k = 0; k < reads->count; k++)
            if (reads->steps[k].system == system && reads->steps[k].step < earliest)
                earliest = reads->steps[k].step;
    }
    return earliest;
}

FxStatus fx_chains_bookmark_upstream(FxPlayer *player, uint32_t system, FxError *error) {
    const FxDryRun *dry_run = &player->dry_run;
    if (!dry_run->links[system].upstream.count)
        return FX_OK;
    const uint64_t mark = player->simulations[system].mark = ++player->seeking.marks;
    for (uint32_t i = dry_run->chained.count; i-- > 0;) {
        const uint32_t other = dry_run->chained.items[i];
        if (player->simulations[other].mark != mark)
            continue;
        const FxWords *upstream = &dry_run->links[other].upstream;
        for (uint32_t k = 0; k < upstream->count; k++)
            player->simulations[upstream->items[k]].mark = mark;
        if (other != system)
            FX_TRY(fx_bookmark_save(player, other, NULL, error));
    }
    return FX_OK;
}

/* Of the systems that a routine's seeks before `pass` have left somewhere, the last that is no
 * longer there, and is upstream of those already brought back. Its system is FX_NONE if none is. */
static FxShownStep find_moved(FxPlayer *player, const FxSeeks *seeks, const FxPass *pass,
                              uint32_t below) {
    const uint64_t mark = ++player->seeking.marks;
    FxShownStep moved = {FX_NONE, 0};
    for (uint32_t i = seeks->pass_count; i-- > 0;) {
        const FxPass *earlier = seeks->passes[i];
        const uint32_t system = earlier->seek.system;
        FxSimulation *simulation = &player->simulations[system];
        if (earlier >= pass || system >= below || simulation->mark == mark ||
            !fx_pass_is_on(earlier, player->registers))
            continue;
        simulation->mark = mark;
        const uint32_t step = fx_seek_step(earlier, player->registers);
        if ((simulation->step != step || simulation->whole_at > step) &&
            (moved.system == FX_NONE || system > moved.system))
            moved = (FxShownStep){system, step};
    }
    return moved;
}

FxStatus fx_chains_put_back(FxPlayer *player, uint32_t routine, const FxPass *pass,
                            FxError *error) {
    const FxSeeks *seeks = &player->dry_run.seeks[routine];
    for (FxShownStep moved = {pass->seek.system, 0};;) {
        moved = find_moved(player, seeks, pass, moved.system);
        if (moved.system == FX_NONE)
            return FX_OK;
        FX_TRY(fx_system_reach(player, moved.system, moved.step, error));
    }
}
