#include "tools/fxplay/stats.h"

#include "api/cache.h"
#include "tools/common/load.h"
#include "tools/common/print.h"

#include <math.h>

static void add_seconds(FxJson *json, const char *key, double seconds) {
    fx_json_number(json, key, round(seconds * 1e6) / 1e6);
}

static void add_passes(FxJson *json, const FxPack *pack, const FxStats *stats) {
    fx_json_open(json, "by_pass", '[');
    for (uint32_t i = 0; i < stats->pass_count; i++) {
        const FxPassTime *pass = &stats->passes[i];
        if (!pass->runs)
            continue;
        fx_json_open(json, NULL, '{');
        fx_json_string(json, "name", pass->name);
        fx_json_string(json, "simulation", fx_pack_system_name(pack, pass->system));
        fx_json_number(json, "runs", (double)pass->runs);
        add_seconds(json, "seconds", pass->seconds);
        fx_json_close(json, '}');
    }
    fx_json_close(json, ']');
}

static void add_frames(FxJson *json, const FxSession *session) {
    fx_json_open(json, "by_frame", '[');
    for (uint32_t i = 0; i < session->costs.count; i++) {
        const FxFrameCost *cost = &session->costs.items[i];
        fx_json_open(json, NULL, '{');
        fx_json_number(json, "frame", cost->frame);
        fx_json_number(json, "steps", (double)cost->steps);
        add_seconds(json, "step_seconds", cost->step_seconds);
        add_seconds(json, "frame_seconds", cost->frame_seconds);
        add_seconds(json, "wall_seconds", cost->wall_seconds);
        fx_json_close(json, '}');
    }
    fx_json_close(json, ']');
}

static void add_counts(FxJson *json, const char *key, FxCommandCounts counts) {
    fx_json_open(json, key, '{');
    fx_json_number(json, "dispatches", (double)counts.dispatches);
    fx_json_number(json, "transfers", (double)counts.transfers);
    fx_json_number(json, "barriers", (double)counts.barriers);
    fx_json_number(json, "submissions", (double)counts.submissions);
    fx_json_number(json, "waits", (double)counts.waits);
    fx_json_close(json, '}');
}

static void add_commands(FxJson *json, const FxPlayer *player) {
    FxCommandCounts steps;
    FxCommandCounts frames;
    fx_player_commands(player, &steps, &frames);
    if (!steps.submissions && !frames.submissions)
        return;
    fx_json_open(json, "commands", '{');
    add_counts(json, "steps", steps);
    add_counts(json, "frames", frames);
    fx_json_close(json, '}');
}

static void add_cache(FxJson *json, FxCacheStats stats) {
    fx_json_open(json, "cache", '{');
    fx_json_number(json, "loaded", stats.loaded);
    fx_json_number(json, "written", stats.written);
    fx_json_number(json, "damaged", stats.damaged);
    fx_json_number(json, "stale", stats.stale);
    fx_json_close(json, '}');
}

FxStatus fx_stats_json(FxSession *session, double wall_seconds, FxBytes *bytes, FxError *error) {
    FxStats stats;
    FX_TRY(fx_player_stats(session->player, &stats, error));
    FxJson json = fx_json_begin(session->arena);
    fx_json_string(&json, "device",
                   session->is_attached ? fx_player_device_name(session->player) : NULL);
    add_seconds(&json, "wall_seconds", wall_seconds);
    fx_json_number(&json, "steps", (double)stats.steps);
    add_seconds(&json, "step_seconds", stats.step_seconds);
    fx_json_number(&json, "frames", (double)stats.frames);
    add_seconds(&json, "frame_seconds", stats.frame_seconds);
    fx_json_number(&json, "peak_buffer_bytes", (double)stats.peak_bytes);
    fx_json_number(&json, "peak_resident_bytes",
                   (double)fx_load_peak_bytes(fx_player_process(session->player)));
    const FxCacheStats cache = fx_player_cache_stats(session->player);
    fx_json_number(&json, "seeking_bytes", (double)cache.bytes);
    fx_json_open(&json, "counters", '{');
    for (uint32_t i = 0; i < session->info.counter_count; i++)
        fx_json_number(&json, fx_pack_counter_name(session->pack, i), (double)stats.counters[i]);
    fx_json_close(&json, '}');
    if (session->options->cache)
        add_cache(&json, cache);
    add_commands(&json, session->player);
    add_passes(&json, session->pack, &stats);
    add_frames(&json, session);
    *bytes = fx_json_end(&json);
    return FX_OK;
}
