/* --bake: simulating with no picture, to fill the cache. */
#include "api/cache.h"
#include "tools/common/progress.h"
#include "tools/common/tool.h"
#include "tools/fxplay/jobs.h"
#include "tools/fxplay/selection.h"

#include <stdio.h>

/* With no times, the whole film is baked. */
static FxStatus choose_times(FxSession *session, double **times, uint32_t *count, FxError *error) {
    FxWords frames = {0};
    if (session->options->frames.count || session->options->has_time)
        FX_TRY(fx_select_frames(session, NULL, &frames, error));
    *count = frames.count;
    *times = FX_NEW(session->arena, double, frames.count);
    for (uint32_t i = 0; i < frames.count; i++)
        (*times)[i] = fx_sample_time(&session->film, frames.items[i], 0);
    return FX_OK;
}

static bool show_step(void *bar, uint32_t step, uint32_t goal) {
    char label[48];
    snprintf(label, sizeof label, "step %u of %u", step, goal);
    fx_progress_show(bar, step / (goal + 1.0), label);
    return true;
}

FxStatus fx_job_bake(FxSession *session, FxError *error) {
    double *times;
    uint32_t count;
    FX_TRY(choose_times(session, &times, &count, error));
    FX_TRY(fx_session_attach(session, error));
    FxProgressBar bar = fx_progress_start_logged();
    fx_player_on_progress(session->player, show_step, &bar);
    FxStatus status;
    do
        status = fx_player_bake(session->player, times, count, error);
    while (fx_session_retries(session, &status, error));
    fx_player_on_progress(session->player, NULL, NULL);
    fx_progress_clear(&bar);

    const FxCacheStats stats = fx_player_cache_stats(session->player);
    if (status != FX_OK && stats.written)
        return FX_FAIL(error, status, "%s. The %u written before it can be used", error->message,
                       stats.written);
    if (status == FX_OK)
        fx_tool_say("wrote %u checkpoint file%s (%.1f MiB) to %s", stats.written,
                    stats.written == 1 ? "" : "s", (double)stats.written_bytes / (1 << 20),
                    session->options->cache);
    return status;
}
