/* Which stretches of the film are near a checkpoint. */
#include "runtime/player_parts.h"

enum {
    MAX_FRAMES_SEEN = 1024
};

/* The first step that a seek would have to make. FX_NONE + 1 is 0, the start. */
static uint32_t first_replayed(FxPlayer *player, FxShownStep seen) {
    const uint32_t kept = fx_checkpoint_for(player, seen.system, seen.step).step + 1;
    const uint32_t stored = fx_cache_origin_for(player, seen.system, seen.step).step + 1;
    return kept > stored ? kept : stored;
}

/* Whether each of some steps is near, and so is what the replay up to it reads first. A system that
 * is read in several ways is judged by the first. */
static bool are_near(FxPlayer *player, const FxSeeks *seeks, bool are_read) {
    for (uint32_t i = 0; i < seeks->count; i++) {
        const FxShownStep *seen = &seeks->steps[i];
        uint64_t *mark = &player->simulations[seen->system].mark;
        if (are_read && *mark == player->seeking.marks)
            continue;
        *mark = are_read ? player->seeking.marks : *mark;
        const FxShownStep first = {seen->system, first_replayed(player, *seen)};
        const FxSeeks *reads;
        FxError ignored;
        if (seen->step - first.step >= player->dry_run.key_chains[seen->system].interval ||
            fx_dry_run_find_reads(&player->dry_run, first, &reads, &ignored) != FX_OK ||
            !are_near(player, reads, true))
            return false;
    }
    return true;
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
        player->seeking.marks++;
        const bool is_cached = are_near(player, dry_run->shown, false);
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
