/* fxplay: plays, exports, checks and inspects a pack. */
#include "tools/common/tool.h"
#include "tools/fxplay/jobs.h"
#include "tools/fxplay/preview/loading_window.h"
#include "tools/fxplay/stats.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void list_devices(void) {
    for (int target = FX_TARGET_COUNT - 1; target >= 0; target--)
        if (fx_cpu_runs((FxTarget)target))
            printf("cpu:%s\n", fx_target_name((FxTarget)target));
    FxVulkanInfo infos[FX_MAX_VULKAN_DEVICES];
    uint32_t count;
    FxError error;
    if (fx_vulkan_list(infos, &count, &error) != FX_OK) {
        fflush(stdout);
        fx_tool_say("%s", error.message);
        return;
    }
    for (uint32_t i = 0; i < count; i++)
        printf("vulkan:%u %s, %s\n", i, infos[i].name,
               infos[i].is_hardware ? "hardware" : "software");
}

static FxStatus do_job(FxSession *session, FxError *error) {
    switch (session->options->job) {
    case FX_JOB_FRAMES:
        return fx_job_frames(session, error);
    case FX_JOB_ENCODE:
        return fx_job_encode(session, error);
    case FX_JOB_MISSING:
        return fx_job_missing(session, error);
    case FX_JOB_BAKE:
        return fx_job_bake(session, error);
    case FX_JOB_PLAN:
        return fx_job_plan(session, error);
    case FX_JOB_DUMP:
        return fx_job_dump(session, error);
    case FX_JOB_INFO:
        return fx_job_info(session, error);
    default:
        return fx_job_window(session, error);
    }
}

static FxStatus warn_of_counters(FxSession *session, FxError *error) {
    FxStats stats;
    FX_TRY(fx_player_stats(session->player, &stats, error));
    if (stats.counters[FX_COUNTER_NON_FINITE])
        fx_tool_say("warning: %" PRIu64 " values were not finite, and were stored as 0",
                    stats.counters[FX_COUNTER_NON_FINITE]);
    static const char prefix[] = "warning: ";
    for (uint32_t i = 0; i < session->info.counter_count; i++) {
        const char *name = fx_pack_counter_name(session->pack, i);
        if (stats.counters[i] && strncmp(name, prefix, sizeof prefix - 1) == 0)
            fx_tool_say("%s (counted %" PRIu64 " times)", name, stats.counters[i]);
    }
    return FX_OK;
}

/* A scene's files are known by their paths, and a pack's only by what it remembers of them. */
static void guard_inputs(const FxSession *session) {
    FxGuard *guard = fx_tool_guard();
    const FxRevision *revision = &session->revision;
    const char *paths = revision->inputs.data;
    for (size_t at = 0; at < revision->inputs.size; at += strlen(paths + at) + 1)
        fx_guard_input(guard, paths + at);
    fx_guard_input(guard, session->options->expect);
    FxSourceFile source;
    for (uint32_t i = 0; (source = fx_pack_source(session->pack, i)).name; i++)
        (revision->is_scene ? fx_guard_unread : fx_guard_source)(guard, session->options->line.file,
                                                                 source);
}

/* Those of -o follow, once the frames are chosen. */
static FxStatus guard_outputs(const FxPlayOptions *options, bool has_stats_file, FxError *error) {
    FxGuard *guard = fx_tool_guard();
    FX_TRY(fx_guard_output(guard, "--digest", options->digest ? "/dev/stdout" : NULL, error));
    FX_TRY(fx_guard_output(guard, "--stats", has_stats_file ? options->stats : NULL, error));
    return fx_guard_output(guard, "--record", options->record, error);
}

/* `stats_file` is null unless --stats names a file. */
static FxStatus play(FxSession *session, const FxPlayOptions *options, FxNewFile *stats_file,
                     FxError *error) {
    const double started = fx_tool_clock();
    FX_TRY(options->job == FX_JOB_WINDOW ? fx_await_session(session, options, error)
                                         : fx_session_open(session, options, error));
    if (!session->player)
        return FX_OK;
    guard_inputs(session);
    FX_TRY(guard_outputs(options, stats_file != NULL, error));
    FX_TRY(do_job(session, error));
    FX_TRY(fx_tool_flush(error));
    FX_TRY(warn_of_counters(session, error));
    if (!options->stats)
        return FX_OK;
    FxBytes json;
    FX_TRY(fx_stats_json(session, fx_tool_clock() - started, &json, error));
    if (!stats_file) {
        fwrite(json.data, 1, json.size, stdout);
        return FX_OK;
    }
    FX_TRY(fx_file_append(stats_file, json, error));
    return fx_tool_commit(stats_file, error);
}

/* Mesa looks for a Wayland display whenever devices are listed. With no runtime folder, as on a
 * farm's node, that prints a line that starts "error:", unless the display has a path. */
static void quieten_display_search(void) {
    if (!getenv("XDG_RUNTIME_DIR"))
        setenv("WAYLAND_DISPLAY", "/dev/null", 0);
}

static FxStatus run(FxArena *arena, int argc, char **argv, FxError *error) {
    FxPlayOptions options;
    FX_TRY(fx_play_options(arena, argc, argv, &options, error));
    if (options.line.is_answered)
        return FX_OK;
    if (options.job != FX_JOB_WINDOW)
        quieten_display_search();
    if (options.job == FX_JOB_DEVICES) {
        list_devices();
        return FX_OK;
    }
    FxNewFile stats_file;
    const bool has_stats_file = options.stats && strcmp(options.stats, "-") != 0;
    if (has_stats_file)
        FX_TRY(fx_tool_begin(&stats_file, options.stats, error));
    FxSession session;
    const FxStatus status = play(&session, &options, has_stats_file ? &stats_file : NULL, error);
    fx_session_close(&session);
    fx_tool_abandon(&stats_file);
    return status;
}

int main(int argc, char **argv) {
    return fx_tool_run("fxplay", run, argc, argv);
}
