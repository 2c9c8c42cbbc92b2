#include "tools/fxplay/preview/loading_window.h"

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
    sem_t wakeup;
    FxReloader *reloader;
    FxStatus status; /* of the last revision; FX_OK before the first */
    char problem[FX_PROBLEM_SIZE];

    FxSdl sdl;
    FxScreen screen;
    FxDrawList draw_list;
    FxOverlay overlay;
    bool has_tried_window, has_window, needs_showing, is_closed;
} LoadingWindow;

/* Fails only with what no save can mend. */
static FxStatus take_revision(LoadingWindow *loading_window, FxSession *session, FxError *error) {
    FxReload reload;
    if (!fx_reloader_take(loading_window->reloader, &reload))
        return FX_OK;
    fputs(reload.revision.messages, stderr);
    /* A name that was mistyped is not waited for, and nor is a bad pack. */
    const bool can_wait = fx_has_extension(loading_window->options->line.file, ".fx") &&
                          (reload.revision.inputs.size || loading_window->status != FX_OK);
    if (reload.status == FX_OK)
        reload.status =
            fx_session_begin(session, loading_window->options, &reload.revision, &reload.error);
    loading_window->status = reload.status;
    if (reload.status == FX_OK)
        return FX_OK;
    fx_reload_problem(&reload, loading_window->problem);
    fx_revision_close(&reload.revision);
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
static void try_window(LoadingWindow *loading_window) {
    char title[512];
    snprintf(title, sizeof title, "%s - waiting", basename(loading_window->options->line.file));
    FxError error;
    loading_window->has_tried_window = true;
    loading_window->has_window =
        fx_sdl_open(&loading_window->sdl, &error) == FX_OK &&
        fx_screen_open_plain(&loading_window->screen, &loading_window->sdl, title, &error) == FX_OK;
}

static void take_input(LoadingWindow *loading_window) {
    FxInputEvent input_event;
    while (fx_screen_poll(&loading_window->screen, &input_event)) {
        const int key = input_event.kind == FX_INPUT_EVENT_KEY ? input_event.key : 0;
        loading_window->is_closed |=
            input_event.kind == FX_INPUT_EVENT_CLOSE || key == 'q' || key == FX_KEY_ESCAPE;
        loading_window->needs_showing |= input_event.kind == FX_INPUT_EVENT_EXPOSE;
    }
}

static FxStatus show(LoadingWindow *loading_window, FxError *error) {
    const FxWindowSize size = fx_screen_size(&loading_window->screen);
    const FxBox stage = {0, 0, (float)size.width / size.scale, (float)size.height / size.scale};
    fx_draw_list_clear(&loading_window->draw_list, size.scale);
    fx_hud_problem(&loading_window->draw_list, stage, loading_window->problem, false);
    if (loading_window->status == FX_OK)
        fx_hud_waiting(&loading_window->draw_list, stage, "Compiling",
                       "Kernels are kept, so the next start is quick.");
    else if (fx_reloader_is_busy(loading_window->reloader))
        fx_hud_toast(&loading_window->draw_list, stage, "compiling");
    bool has_changed;
    FX_TRY(fx_overlay_draw(&loading_window->overlay, &loading_window->draw_list, size, &has_changed,
                           error));
    if (!has_changed && !loading_window->needs_showing)
        return FX_OK;
    loading_window->needs_showing = false;
    const FxWindowContent content = {size.width, size.height, FX_SCREEN_GROUND,
                                     .overlay = loading_window->overlay.pixels,
                                     .changed_rows = loading_window->overlay.changed_rows};
    FxShowing showing;
    return fx_screen_show(&loading_window->screen, &content, &showing, error);
}

static FxStatus wait_for_scene(LoadingWindow *loading_window, FxSession *session, FxError *error) {
    const double started = fx_tool_clock();
    while (!loading_window->is_closed) {
        const struct timespec until = fx_tool_moment(fx_tool_clock() + event_period);
        sem_clockwait(&loading_window->wakeup, CLOCK_MONOTONIC, &until);
        FX_TRY(take_revision(loading_window, session, error));
        if (session->player)
            return FX_OK;
        const bool has_failed = loading_window->status != FX_OK;
        if (!loading_window->has_tried_window &&
            (has_failed || fx_tool_clock() - started > patience))
            try_window(loading_window);
        if (loading_window->has_window) {
            take_input(loading_window);
            FX_TRY(show(loading_window, error));
        } else if (has_failed) {
            break;
        }
    }
    error->message[0] = '\0'; /* it has been said */
    return loading_window->status;
}

FxStatus fx_await_session(FxSession *session, const FxPlayOptions *options, FxError *error) {
    *session = (FxSession){0};
    LoadingWindow *loading_window = FX_NEW(options->arena, LoadingWindow, 1);
    loading_window->options = options;
    sem_init(&loading_window->wakeup, 0, 0);
    FxStatus status =
        fx_reloader_start(options, NULL, &loading_window->wakeup, &loading_window->reloader, error);
    if (status == FX_OK)
        status = wait_for_scene(loading_window, session, error);
    fx_reloader_stop(loading_window->reloader);
    fx_overlay_free(&loading_window->overlay);
    fx_screen_close(&loading_window->screen);
    fx_sdl_close(&loading_window->sdl);
    sem_destroy(&loading_window->wakeup);
    return status;
}
