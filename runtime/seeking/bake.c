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

/* Checkpoint n, from 1, is the step before n intervals. Marks the one that each moment starts from
 * in `is_required`, unless that is null, and gives the last of them. */
static FxStatus find_starts(FxPlayer *player, uint32_t system, const Moments *moments,
                            bool *is_required, uint32_t *last, FxError *error) {
    FxDryRun *dry_run = &player->dry_run;
    *last = 0;
    for (uint32_t i = 0; i < moments->count; i++) {
        const double time =
            moments->times ? moments->times[i] : fx_sample_time(&moments->film, i, 0);
        FX_TRY(fx_dry_run_find_steps(dry_run, time, error));
        for (uint32_t k = 0; k < dry_run->shown_step_count; k++) {
            if (dry_run->shown_steps[k].system != system)
                continue;
            const uint32_t start =
                dry_run->shown_steps[k].step / dry_run->key_chains[system].interval;
            *last = start > *last ? start : *last;
            if (is_required)
                is_required[start] = true;
        }
    }
    return FX_OK;
}

static FxStatus bake_step(FxPlayer *player, uint32_t system, uint32_t step, uint32_t goal,
                          FxError *error) {
    FxKeyChain *key_chain = &player->dry_run.key_chains[system];
    FxKeys keys;
    FX_TRY(fx_key_chain_keys(key_chain, step, &keys, error));
    for (FxPart part = 0; part <= (FxPart)key_chain->has_history; part++) {
        const FxCacheEntry entry = {step, part, keys.of[part]};
        if (fx_cache_holds(player, entry))
            continue;
        FX_TRY(fx_resources_prepare_system(player, system, error));
        FX_TRY(fx_system_reach(player, system, step, goal, error));
        FX_TRY(fx_player_finish(player, error));
        FX_TRY(fx_cache_store(player, system, entry, error));
    }
    return FX_OK;
}

static FxStatus bake_system(FxPlayer *player, uint32_t system, const Moments *moments,
                            FxError *error) {
    const uint32_t interval = player->dry_run.key_chains[system].interval;
    fx_system_unsteer(&player->simulations[system]);
    uint32_t last;
    FX_TRY(find_starts(player, system, moments, NULL, &last, error));
    bool *is_required = calloc((size_t)last + 1, sizeof *is_required);
    if (!is_required)
        return FX_FAIL(error, FX_MACHINE, "out of memory");
    FxStatus status = find_starts(player, system, moments, is_required, &last, error);
    for (uint32_t start = 1; status == FX_OK && start <= last; start++)
        if (is_required[start] || !moments->times)
            status = bake_step(player, system, start * interval - 1, last * interval - 1, error);
    free(is_required);
    return status;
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
    FxStatus status = FX_OK;
    for (uint32_t i = 0; status == FX_OK && i < player->plan->systems.count; i++)
        status = bake_system(player, i, &moments, error);
    if (status != FX_OK)
        fx_player_invalidate(player);
    return status;
}
