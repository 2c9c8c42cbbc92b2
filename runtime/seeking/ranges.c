/* Which stretches of the film are near a checkpoint. */
#include "runtime/player_parts.h"

enum {
    MAX_FRAMES_SEEN = 1024
};

static bool is_near(FxPlayer *player, FxShownStep seen) {
    /* FX_NONE + 1 is 0, the start. */
    const uint32_t interval = player->dry_run.key_chains[seen.system].interval;
    return seen.step - (fx_checkpoint_for(player, seen.system, seen.step).step + 1) < interval ||
           seen.step - (fx_cache_origin_for(player, seen.system, seen.step).step + 1) < interval;
}

FxStatus fx_player_cached_ranges(FxPlayer *player, FxTimeRange *ranges, uint32_t *count,
                                 FxError *error) {
    const uint32_t room = *count;
    *count = 0;
    FxFilm film;
    FX_TRY(fx_player_film(player, &film, error));
    fx_cache_refresh(player);
    FxDryRun *dry_run = &player->dry_run;
    const uint32_t stride = film.frames / MAX_FRAMES_SEEN + 1;
    bool was_cached = false;
    for (uint32_t frame = 0; frame < film.frames; frame += stride) {
        const double time = fx_frame_time(&film, frame);
        FX_TRY(fx_dry_run_find_steps(dry_run, time, error));
        bool is_cached = true;
        for (uint32_t i = 0; is_cached && i < dry_run->shown_step_count; i++)
            is_cached = is_near(player, dry_run->shown_steps[i]);
        if (is_cached && !was_cached) {
            if (*count == room)
                break;
            ranges[(*count)++].from = time;
        }
        if (is_cached)
            ranges[*count - 1].to =
                frame + stride < film.frames ? fx_frame_time(&film, frame + stride) : film.duration;
        was_cached = is_cached;
    }
    return FX_OK;
}
