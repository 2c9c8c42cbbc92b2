#include "tools/fxplay/preview/lobby.h"

#include "tools/common/tool.h"
#include "tools/fxplay/preview/hud.h"
#include "tools/fxplay/preview/overlay.h"
#include "tools/fxplay/preview/reloader.h"
#include "tools/fxplay/preview/screen.h"

#include <stdio.h>
#include <string.h>

/* In seconds. A scene whose kernels are cached is ready before the window would open. */
static const double patience = 1;
static const double event_period = 0.04;

typedef struct {
    const FxPlayOptions *options;
    sem_t bell;
    FxReloader *reloader;
    FxStatus status; /* of the last edition; FX_OK before the first */
    char problem[FX_PROBLEM_SIZE];

    FxSdl sdl;
    FxScreen screen;
    FxSketch sketch;
    FxOverlay overlay;
    bool has_tried_window, has_window, needs_showing, is_closed;
} Lobby;

/* Fails only with what no save can mend. */
static FxStatus take_edition(Lobby *lobby, FxSession *session, FxError *error) {
    FxReload reload;
    if (!fx_reloader_take(lobby->reloader, &reload))
        return FX_OK;
    fputs(reload.edition.messages, stderr);
    /* A name that was mistyped is not waited for, and nor is a bad pack. */
    const bool can_wait = fx_has_extension(lobby->options->line.file, ".fx") &&
                          (reload.edition.inputs.size || lobby->status != FX_OK);
    if (reload.status == FX_OK)
        reload.status = fx_session_begin(session, lobby->options, &reload.edition, &reload.error);
    lobby->status = reload.status;
    if (reload.status == FX_OK)
        return FX_OK;
    fx_reload_problem(&reload, lobby->problem);
    fx_edition_close(&reload.edition);
    fx_session_close(session);
    if (reload.status != FX_BAD_INPUT || !can_wait) {
        *error = reload.error;
        return reload.status;
    }
    if (*reload.error.message)
        fx_tool_say("%s", reload.error.message);
    return FX_OK;
}

/* Why there can be none is for the preview to say, if the scene gets so far. */
static void try_window(Lobby *lobby) {
    char title[512];
    snprintf(title, sizeof title, "%s - waiting", basename(lobby->options->line.file));
    FxError error;
    lobby->has_tried_window = true;
    lobby->has_window = fx_sdl_open(&lobby->sdl, &error) == FX_OK &&
                        fx_screen_open_plain(&lobby->screen, &lobby->sdl, title, &error) == FX_OK;
}

static void take_input(Lobby *lobby) {
    FxGesture gesture;
    while (fx_screen_poll(&lobby->screen, &gesture)) {
        const int key = gesture.kind == FX_GESTURE_KEY ? gesture.key : 0;
        lobby->is_closed |= gesture.kind == FX_GESTURE_CLOSE || key == 'q' || key == FX_KEY_ESCAPE;
        lobby->needs_showing |= gesture.kind == FX_GESTURE_EXPOSE;
    }
}

static FxStatus show(Lobby *lobby, FxError *error) {
    const FxWindowSize size = fx_screen_size(&lobby->screen);
    const FxBox stage = {0, 0, (float)size.width / size.scale, (float)size.height / size.scale};
    fx_sketch_clear(&lobby->sketch, size.scale);
    fx_hud_problem(&lobby->sketch, stage, lobby->problem, false);
    if (lobby->status == FX_OK)
        fx_hud_waiting(&lobby->sketch, stage, "Compiling",
                       "Kernels are kept, so the next start is quick.");
    else if (fx_reloader_is_busy(lobby->reloader))
        fx_hud_toast(&lobby->sketch, stage, "compiling");
    bool has_changed;
    FX_TRY(fx_overlay_draw(&lobby->overlay, &lobby->sketch, size, &has_changed, error));
    if (!has_changed && !lobby->needs_showing)
        return FX_OK;
    lobby->needs_showing = false;
    const FxWindowContent content = {size.width, size.height, FX_SCREEN_GROUND,
                                     .overlay = lobby->overlay.pixels,
                                     .changed_rows = lobby->overlay.changed_rows};
    FxShowing showing;
    return fx_screen_show(&lobby->screen, &content, &showing, error);
}

static FxStatus wait_for_scene(Lobby *lobby, FxSession *session, FxError *error) {
    const double started = fx_tool_clock();
    while (!lobby->is_closed) {
        const struct timespec until = fx_tool_moment(fx_tool_clock() + event_period);
        sem_clockwait(&lobby->bell, CLOCK_MONOTONIC, &until);
        FX_TRY(take_edition(lobby, session, error));
        if (session->player)
            return FX_OK;
        const bool has_failed = lobby->status != FX_OK;
        if (!lobby->has_tried_window && (has_failed || fx_tool_clock() - started > patience))
            try_window(lobby);
        if (lobby->has_window) {
            take_input(lobby);
            FX_TRY(show(lobby, error));
        } else if (has_failed) {
            break;
        }
    }
    error->message[0] = '\0'; /* it has been said */
    return lobby->status;
}

FxStatus fx_await_session(FxSession *session, const FxPlayOptions *options, FxError *error) {
    *session = (FxSession){0};
    Lobby *lobby = FX_NEW(options->arena, Lobby, 1);
    lobby->options = options;
    sem_init(&lobby->bell, 0, 0);
    FxStatus status = fx_reloader_start(options, NULL, &lobby->bell, &lobby->reloader, error);
    if (status == FX_OK)
        status = wait_for_scene(lobby, session, error);
    fx_reloader_stop(lobby->reloader);
    fx_overlay_free(&lobby->overlay);
    fx_screen_close(&lobby->screen);
    fx_sdl_close(&lobby->sdl);
    sem_destroy(&lobby->bell);
    return status;
}
