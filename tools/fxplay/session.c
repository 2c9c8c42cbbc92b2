#include "tools/fxplay/session.h"

#include "api/cache.h"
#include "tools/common/load.h"
#include "tools/common/tool.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

void fx_session_adopt(FxSession *session, FxRevision *revision) {
    fx_revision_close(&session->revision);
    session->revision = *revision;
    session->pack = revision->pack;
    if (session->pack)
        session->info = fx_pack_info(session->pack);
    *revision = (FxRevision){0};
}

static FxStatus apply_setting(FxSession *session, const char *setting, FxError *error) {
    const char *value = strchr(setting, '=') + 1;
    const char *name = fx_arena_string(session->arena, setting, (size_t)(value - 1 - setting));
    double values[4] = {0};
    const FxParamInfo param = fx_pack_param(session->pack, fx_pack_find_param(session->pack, name));
    if (param.width && !param.is_const && fx_parse_param(value, &param, values, error) != FX_OK)
        return FX_FAIL(error, FX_BAD_USAGE, "--set %s: %s", name, error->message);
    /* The player explains a name that is unknown or const. */
    return fx_player_set_param(session->player, name, values, param.width, error);
}

/* A progress bar may be on the line. */
static void print_notice(void *context, const char *message) {
    (void)context;
    if (isatty(STDERR_FILENO))
        fputs("\r\033[K", stderr);
    fx_tool_say("warning: %s", message);
}

FxStatus fx_session_open(FxSession *session, const FxPlayOptions *options, FxError *error) {
    FxRevision revision;
    const FxStatus status = fx_revision_load(&revision, options, -1, error);
    if (status == FX_OK)
        return fx_session_begin(session, options, &revision, error);
    *session = (FxSession){.revision = revision};
    return status;
}

FxStatus fx_session_begin(FxSession *session, const FxPlayOptions *options, FxRevision *revision,
                          FxError *error) {
    *session = (FxSession){.arena = options->arena, .options = options};
    fx_session_adopt(session, revision);
    FX_TRY(fx_player_open(session->pack, &session->player, error));
    for (uint32_t i = 0; i < options->settings.count; i++)
        FX_TRY(apply_setting(session, options->settings.items[i], error));
    FX_TRY(fx_player_use_cache(session->player, options->cache, print_notice, NULL, error));
    if (options->width)
        FX_TRY(fx_player_set_size(session->player, options->width, options->height, error));
    if (options->fps.numerator)
        FX_TRY(fx_player_set_fps(session->player, options->fps, error));
    FX_TRY(fx_player_film(session->player, &session->film, error));
    if (options->samples)
        session->film.shutter.samples = options->samples;
    if (options->has_shutter)
        session->film.shutter.open = options->shutter;
    fx_player_set_input(session->player, "samples", session->film.shutter.samples);
    const bool only_describes =
        options->job == FX_JOB_INFO || options->job == FX_JOB_PLAN || options->job == FX_JOB_DUMP;
    if (!session->film.frames && !only_describes)
        return FX_FAIL(error, FX_BAD_INPUT, "%s has no frames: it needs a shot with a duration",
                       options->line.file);
    return FX_OK;
}

void fx_session_close(FxSession *session) {
    fx_player_free(session->player);
    fx_pipelines_close(&session->pipelines);
    fx_revision_close(&session->revision);
    session->player = NULL;
    session->pack = NULL;
}

FxStatus fx_session_attach(FxSession *session, FxError *error) {
    fx_player_keep_pipelines(session->player, fx_pipelines_store(&session->pipelines));
    FX_TRY(fx_player_attach(session->player, &session->options->device, error));
    session->is_attached = true;
    return FX_OK;
}

bool fx_session_retries(FxSession *session, FxStatus *status, FxError *error) {
    if (*status != FX_MACHINE || session->has_retried || !fx_player_is_lost(session->player))
        return false;
    session->has_retried = true;
    print_notice(NULL, fx_format(session->arena, "%s; trying once more", error->message));
    *status = fx_player_recover(session->player, error);
    return *status == FX_OK;
}

void fx_session_check_memory(FxSession *session) {
    const double now = fx_tool_clock();
    if (now < session->next_memory_check)
        return;
    const FxCacheStats stats = fx_player_cache_stats(session->player);
    if (!stats.bytes && !session->has_shed)
        return;
    session->next_memory_check = now + 1;
    const double used = fx_load_memory(fx_load_root()).used;
    if (used >= FX_MEMORY_PRESSURE) {
        fx_player_shed(session->player);
        session->has_shed = true;
    } else if (session->has_shed && used < FX_MEMORY_CALM) {
        fx_player_regrow(session->player);
        session->has_shed = false;
    }
}

FxStatus fx_session_start_frame(const FxSession *session, uint32_t *frame, FxError *error) {
    const FxFilm *film = &session->film;
    const double time = session->options->time;
    if (time > film->duration)
        return FX_FAIL(error, FX_BAD_USAGE, "--at %gs is past the end of the film, which lasts %gs",
                       time, film->duration);
    /* The margin keeps a decimal time such as 2.05s from falling just short of its frame. */
    const double exact = time * film->fps.numerator / film->fps.denominator + 1e-6;
    *frame = exact < film->frames ? (uint32_t)exact : film->frames - 1;
    return FX_OK;
}
