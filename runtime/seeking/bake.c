/* Baking: simulating with no picture, to fill the cache folder. */
#include "runtime/player_parts.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* The moments to bake for: `times`, or if that is null the film's frames. */
typedef struct {
    const double *times;
    uint32_t count;
    FxFilm film;
} Moments;

/* Checkpoint n, from 1, is the step before n intervals. */
typedef struct {
    FxWords needed; /* for each n, how many of the steps after it are needed; on the heap */
    uint32_t next;  /* the first that is not known to be stored */
} Progress;

struct FxBake {
    Progress *systems;
    bool is_whole; /* every checkpoint before a needed one is stored too */
};

static uint32_t interval_of(const FxPlayer *player, uint32_t system) {
    return player->dry_run.key_chains[system].interval;
}

static FxStatus need_steps(FxPlayer *player, const FxSeeks *seeks, FxError *error) {
    for (uint32_t i = 0; i < seeks->count; i++) {
        const FxShownStep *seen = &seeks->steps[i];
        FX_TRY(fx_system_check_goal(player, seen->system, seen->step, error));
        FxWords *needed = &player->seeking.bake->systems[seen->system].needed;
        const uint32_t start = seen->step / interval_of(player, seen->system);
        const uint32_t steps = seen->step % interval_of(player, seen->system) + 1;
        while (needed->count <= start) {
            if (!FX_RESERVE(*needed))
                return FX_FAIL(error, FX_MACHINE, "out of memory");
            needed->items[needed->count++] = 0;
        }
        needed->items[start] = steps > needed->items[start] ? steps : needed->items[start];
    }
    return FX_OK;
}

/* A replay from one of a system's checkpoints needs what each of its steps reads. */
static FxStatus need_upstream(FxPlayer *player, uint32_t system, FxError *error) {
    const FxBake *bake = player->seeking.bake;
    const FxWords *needed = &bake->systems[system].needed;
    const uint32_t interval = interval_of(player, system);
    for (uint32_t start = 0; start < needed->count; start++) {
        const bool is_passed = bake->is_whole && start + 1 < needed->count;
        for (uint32_t i = 0; i < (is_passed ? interval : needed->items[start]); i++) {
            const FxShownStep reader = {system, start * interval + i};
            const FxSeeks *reads;
            FX_TRY(fx_dry_run_find_reads(&player->dry_run, reader, &reads, error));
            FX_TRY(need_steps(player, reads, error));
        }
    }
    return FX_OK;
}

static FxStatus find_needs(FxPlayer *player, const Moments *moments, FxError *error) {
    FxDryRun *dry_run = &player->dry_run;
    for (uint32_t i = 0; dry_run->shown->pass_count && i < moments->count; i++) {
        const double time =
            moments->times ? moments->times[i] : fx_sample_time(&moments->film, i, 0);
        FX_TRY(fx_dry_run_find_steps(dry_run, time, error));
        FX_TRY(need_steps(player, dry_run->shown, error));
    }
    for (uint32_t i = player->plan->systems.count; i-- > 0;)
        if (dry_run->links[i].upstream.count)
            FX_TRY(need_upstream(player, i, error));
    return FX_OK;
}

/* Stores what the folder lacks of a step, if the system is there. */
static FxStatus complete_step(FxPlayer *player, uint32_t system, uint32_t step, bool *is_complete,
                              FxError *error) {
    const FxSimulation *simulation = &player->simulations[system];
    FxKeyChain *key_chain = &player->dry_run.key_chains[system];
    FxKeys keys;
    FX_TRY(fx_key_chain_keys(key_chain, step, &keys, error));
    *is_complete = false;
    for (FxPart part = 0; part <= (FxPart)key_chain->has_history; part++) {
        const FxCacheEntry entry = {step, part, keys.of[part]};
        if (fx_cache_holds(player, entry)) {
            if (!fx_cache_lists(&player->seeking.folder, entry))
                fx_cache_refresh(player);
            continue;
        }
        if (simulation->step != step || simulation->whole_at > step)
            return FX_OK;
        FX_TRY(fx_player_finish(player, error));
        FX_TRY(fx_cache_store(player, system, entry, error));
    }
    *is_complete = true;
    return FX_OK;
}

/* Gives a system the goal of the first checkpoint that is missing, or none. */
static FxStatus aim(FxPlayer *player, uint32_t system, FxError *error) {
    const FxBake *bake = player->seeking.bake;
    Progress *progress = &bake->systems[system];
    const uint32_t interval = interval_of(player, system);
    player->simulations[system].route.goal = FX_NONE;
    for (; progress->next < progress->needed.count; progress->next++) {
        if (!progress->next || !(bake->is_whole || progress->needed.items[progress->next]))
            continue;
        const uint32_t step = progress->next * interval - 1;
        bool is_complete;
        FX_TRY(complete_step(player, system, step, &is_complete, error));
        if (!is_complete) {
            fx_chains_aim(player, system, step, (progress->needed.count - 1) * interval - 1);
            break;
        }
    }
    return FX_OK;
}

FxStatus fx_bake_offer(FxPlayer *player, uint32_t system, FxError *error) {
    const FxSimulation *simulation = &player->simulations[system];
    return player->seeking.bake && simulation->step == simulation->route.goal
               ? aim(player, system, error)
               : FX_OK;
}

/* One that reached its goal without a step has lost it, and is aimed again. */
static FxStatus bake_together(FxPlayer *player, FxWords systems, FxError *error) {
    fx_chains_clear(player, systems);
    for (uint32_t i = 0; i < systems.count; i++)
        fx_system_unsteer(&player->simulations[systems.items[i]]);
    for (bool is_prepared = false;; is_prepared = true) {
        bool has_goals = false;
        for (uint32_t i = 0; i < systems.count; i++) {
            const FxRoute *route = &player->simulations[systems.items[i]].route;
            if (route->goal == FX_NONE)
                FX_TRY(aim(player, systems.items[i], error));
            has_goals |= route->goal != FX_NONE;
        }
        if (!has_goals)
            return FX_OK;
        if (!is_prepared)
            FX_TRY(fx_resources_prepare_systems(player, systems, error));
        bool has_arrived;
        FX_TRY(fx_chains_advance(player, systems, &has_arrived, error));
    }
}

static FxStatus bake_all(FxPlayer *player, const Moments *moments, FxError *error) {
    FX_TRY(find_needs(player, moments, error));
    for (uint32_t i = 0; i < player->plan->systems.count; i++)
        if (!fx_dry_run_is_chained(&player->dry_run, i))
            FX_TRY(bake_together(player, (FxWords){&i, 1, 1}, error));
    return bake_together(player, player->dry_run.chained, error);
}

/* With any folders above it. Another process may be making them too. */
static FxStatus make_folder(char *path, FxError *error) {
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, 0777);
        *slash = '/';
    }
    if (mkdir(path, 0777) == 0 || errno == EEXIST)
        return FX_OK;
    return FX_FAIL(error, FX_MACHINE, "cannot make the cache %s: %s", path, strerror(errno));
}

FxStatus fx_player_bake(FxPlayer *player, const double *times, uint32_t count, FxError *error) {
    if (!player->device || !player->seeking.folder.path)
        return FX_FAIL(error, FX_BAD_USAGE, "baking needs a device and a cache folder");
    if (player->choice.inexact)
        return FX_FAIL(error, FX_BAD_USAGE,
                       "a device that may be inexact cannot bake: others would trust its results");
    Moments moments = {.times = count ? times : NULL, .count = count};
    FX_TRY(fx_player_film(player, &moments.film, error));
    if (!moments.times)
        moments.count = moments.film.frames;
    FX_TRY(make_folder(player->seeking.folder.path, error));
    fx_cache_refresh(player);
    player->last = NULL;
    player->is_cancelled = false;
    const uint32_t systems = player->plan->systems.count;
    FxBake bake = {calloc(systems + 1, sizeof(Progress)), !moments.times};
    if (!bake.systems)
        return FX_FAIL(error, FX_MACHINE, "out of memory");
    player->seeking.bake = &bake;
    const FxStatus status = bake_all(player, &moments, error);
    player->seeking.bake = NULL;
    player->baked = (FxWords){0};
    for (uint32_t i = 0; i < systems; i++)
        free(bake.systems[i].needed.items);
    free(bake.systems);
    if (status != FX_OK)
        fx_player_invalidate(player);
    return status;
}
