/* The preview. Events move the controls, the render thread renders where they point, the reloader
 * brings each new revision of the scene, and the screen shows the picture under the overlay. */
#include "tools/common/tool.h"
#include "tools/fxplay/jobs.h"
#include "tools/fxplay/preview/audio_output.h"
#include "tools/fxplay/preview/hud.h"
#include "tools/fxplay/preview/overlay.h"
#include "tools/fxplay/preview/pace.h"
#include "tools/fxplay/preview/reloader.h"
#include "tools/fxplay/preview/screen.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* In seconds. */
static const double event_period = 0.012;
static const double idle_event_period = 0.05; /* once nothing has stirred for a while */
static const double idle_after = 2;
static const double title_period = 0.1; /* a window manager redraws for each new title */
static const double toast_life = 3;
static const double retry_period = 0.5; /* for a picture from a device that has gone */

typedef struct {
    FxSession *session;
    const char *name;
    sem_t wakeup;
    FxSdl sdl;
    FxScreen screen;
    FxAudioOutput audio_output;
    FxRenderThread *render_thread;
    FxReloader *reloader;

    FxControls controls;
    FxPace pace;
    FxRenderThreadState state;
    const FxPicture *picture; /* on show, or null */
    FxDrawList draw_list;
    FxOverlay overlay;

    FxReload reload; /* has a pack while the render thread has yet to answer */
    bool awaits_edited_picture;
    FxEdit edit;
    char messages[FX_PROBLEM_SIZE]; /* of the last compile, if it failed */
    char toast[320], title[512];
    double clock, toast_end, next_title, next_retry, last_stir;
    bool needs_showing, needs_repaint, is_closed;
} Preview;

/* In the window, and on standard error unless it is `quiet`. */
FX_PRINTF(3) static void tell(Preview *preview, bool is_quiet, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(preview->toast, sizeof preview->toast, format, arguments);
    va_end(arguments);
    preview->toast_end = preview->clock + toast_life;
    if (!is_quiet)
        fx_tool_say("%s", preview->toast);
}

static const char *problem_of(const Preview *preview) {
    return *preview->messages || preview->state.status == FX_OK ? preview->messages
                                                                : preview->state.error.message;
}

static void request_picture(Preview *preview) {
    const FxPictureRequest request = fx_pace_request(&preview->pace, &preview->controls);
    fx_render_thread_request(preview->render_thread, &request, preview->needs_repaint);
    preview->needs_repaint = false;
}

static void apply_actions(Preview *preview, FxActions actions) {
    preview->is_closed |= actions.quits;
    if (actions.toggles_full_screen)
        fx_screen_toggle_full(&preview->screen);
    if (actions.takes_screenshot) {
        request_picture(preview);
        fx_render_thread_screenshot(preview->render_thread);
    }
    if (actions.changed)
        fx_render_thread_set_slider(
            preview->render_thread,
            (uint32_t)(actions.changed - preview->controls.scene_info.sliders),
            actions.changed->values);
    if (actions.finished) {
        tell(preview, true, "%s", fx_slider_line(actions.finished).text);
        puts(preview->toast);
        fflush(stdout);
    }
}

static void take_input(Preview *preview) {
    FxInputEvent input_event;
    while (fx_screen_poll(&preview->screen, &input_event)) {
        preview->last_stir = preview->clock;
        if (input_event.kind == FX_INPUT_EVENT_EXPOSE) {
            fx_controls_resize(&preview->controls, fx_screen_size(&preview->screen));
            preview->needs_showing = true;
        }
        preview->controls.is_full_screen = fx_screen_is_full(&preview->screen);
        apply_actions(preview, fx_controls_apply(&preview->controls, &input_event));
    }
}

static void take_revision(Preview *preview) {
    FxReload *reload = &preview->reload;
    if (reload->revision.pack || !fx_reloader_take(preview->reloader, reload))
        return;
    fputs(reload->revision.messages, stderr);
    preview->messages[0] = '\0';
    preview->awaits_edited_picture = false;
    preview->toast_end = 0;
    if (reload->revision.pack) {
        fx_render_thread_reload(preview->render_thread, reload->revision.pack);
        return;
    }
    if (*reload->error.message)
        fx_tool_say("%s", reload->error.message);
    fx_reload_problem(reload, preview->messages);
    fx_revision_close(&reload->revision);
}

static FxStatus take_events(Preview *preview, FxError *error) {
    FxRenderThreadEvents events;
    fx_render_thread_poll(preview->render_thread, &preview->state, &events);
    if (events.scene_info)
        fx_controls_take_scene_info(&preview->controls, events.scene_info,
                                    events.is_reload_answered);
    if (events.is_reloaded) {
        fx_session_adopt(preview->session, &preview->reload.revision);
        preview->awaits_edited_picture = true;
        preview->edit = events.edit;
    } else if (events.is_reload_answered) {
        fx_revision_close(&preview->reload.revision);
    }
    if (*events.notice)
        tell(preview, false, "%s", events.notice);
    if (events.picture) {
        preview->picture = events.picture;
        preview->needs_showing = true;
        preview->pace.shown++;
        const FxQuality size = events.picture->request.quality;
        if (events.picture->pixels)
            FX_TRY(fx_screen_set_picture(&preview->screen, events.picture->pixels, size.width,
                                         size.height, error));
    }
    if (events.picture && preview->awaits_edited_picture) {
        static const char *const costs[] = {"nothing changed", "redrawn", "history rebuilt",
                                            "replayed", "restarted"};
        char from[48] = "";
        if (preview->edit.kind == FX_EDIT_BEHAVIOUR && preview->edit.replay_from >= 0)
            snprintf(from, sizeof from, " from %.4gs", preview->edit.replay_from);
        tell(preview, false, "reloaded in %.2f s: %s%s", fx_tool_clock() - preview->reload.noticed,
             costs[preview->edit.kind], from);
        preview->awaits_edited_picture = false;
    }
    /* The next save may mend whatever is wrong, unless this machine has never made a picture. */
    if (preview->state.status == FX_MACHINE && !preview->picture) {
        *error = preview->state.error;
        return preview->state.status;
    }
    if (events.has_failed && preview->state.status != FX_OK)
        fx_tool_say("%s", preview->state.error.message);
    return FX_OK;
}

static void update_title(Preview *preview) {
    const FxTransport *transport = &preview->controls.transport;
    char frame[48] = "";
    char state[48] = "";
    char title[sizeof preview->title];
    if (preview->picture)
        snprintf(frame, sizeof frame, " - frame %u of %u", preview->picture->request.frame,
                 transport->frames);
    if (preview->state.is_catching_up)
        snprintf(state, sizeof state, " - simulating %u of %u", preview->state.step,
                 preview->state.goal);
    snprintf(title, sizeof title, "%s%s%s%s%s", preview->name, frame, state,
             transport->is_paused ? " - paused" : "", *problem_of(preview) ? " - stale" : "");
    if (preview->clock < preview->next_title || strcmp(title, preview->title) == 0)
        return;
    memcpy(preview->title, title, sizeof title);
    preview->sdl.SDL_SetWindowTitle(preview->screen.window, title);
    preview->next_title = preview->clock + title_period;
}

static void make_draw_list(Preview *preview) {
    const FxHud hud = {&preview->controls,
                       &preview->state,
                       preview->picture,
                       preview->pace.status,
                       preview->clock < preview->toast_end ? preview->toast : "",
                       problem_of(preview),
                       fx_reloader_is_busy(preview->reloader)};
    FxDrawList *draw_list = &preview->draw_list;
    fx_draw_list_clear(draw_list, preview->controls.layout.window.scale);
    fx_hud_guides(draw_list, &hud);
    fx_hud_cards(draw_list, &hud);
    fx_hud_problem(draw_list, preview->controls.layout.stage, hud.problem, preview->picture);
    fx_hud_bar(draw_list, &hud);
    fx_hud_panel(draw_list, &hud);
    fx_hud_help(draw_list, &hud);
}

static FxStatus show(Preview *preview, FxError *error) {
    const FxLayout *layout = &preview->controls.layout;
    make_draw_list(preview);
    bool has_changed;
    FX_TRY(fx_overlay_draw(&preview->overlay, &preview->draw_list, layout->window, &has_changed,
                           error));
    if (!has_changed && !preview->needs_showing)
        return FX_OK;
    const FxWindowContent content = {layout->window.width,    layout->window.height,
                                     FX_SCREEN_GROUND,        layout->area,
                                     preview->overlay.pixels, preview->overlay.changed_rows};
    FxShowing showing;
    FX_TRY(fx_screen_show(&preview->screen, &content, &showing, error));
    preview->needs_showing = showing == FX_NOT_READY;
    if (showing == FX_DEVICE_GONE && preview->clock >= preview->next_retry) {
        preview->needs_repaint = true;
        preview->next_retry = preview->clock + retry_period;
    }
    return FX_OK;
}

/* Until there is news, or the next frame is due, or it is time to look for events. */
static void wait_for_work(Preview *preview) {
    const FxTransport *transport = &preview->controls.transport;
    if (fx_controls_is_moving(&preview->controls) || preview->needs_showing)
        preview->last_stir = preview->clock;
    double period =
        preview->clock < preview->last_stir + idle_after ? event_period : idle_event_period;
    if (fx_controls_is_playing(&preview->controls) && !transport->is_held)
        period = fmin(period, (1 - fmod(transport->position, 1)) / transport->rate + 1e-4);
    const struct timespec until = fx_tool_moment(preview->clock + period);
    sem_clockwait(&preview->wakeup, CLOCK_MONOTONIC, &until);
    while (sem_trywait(&preview->wakeup) == 0)
        continue;
}

static FxStatus play(Preview *preview, FxError *error) {
    preview->clock = fx_tool_clock();
    while (!preview->is_closed) {
        const double passed = fx_tool_clock() - preview->clock;
        preview->clock += passed;
        FX_TRY(take_events(preview, error));
        fx_controls_advance(&preview->controls, passed,
                            preview->picture ? preview->picture->request.frame : FX_NONE);
        take_input(preview);
        fx_pace_tick(&preview->pace, &preview->controls, &preview->state, preview->render_thread);
        request_picture(preview);
        take_revision(preview);
        if (fx_audio_output_play(&preview->audio_output, &preview->controls, passed, error) !=
            FX_OK)
            tell(preview, false, "%s", error->message);
        FX_TRY(show(preview, error));
        update_title(preview);
        wait_for_work(preview);
    }
    return FX_OK;
}

static FxStatus open_and_play(Preview *preview, FxError *error) {
    FxSession *session = preview->session;
    FxSceneInfo *scene_info = &preview->controls.scene_info;
    uint32_t frame;
    FX_TRY(fx_session_start_frame(session, &frame, error));
    FX_TRY(fx_sdl_open(&preview->sdl, error));
    FX_TRY(fx_session_attach(session, error));
    FX_TRY(fx_scene_info_read(session->pack, session->player, scene_info, error));
    fx_scene_info_override(scene_info, session->options->width, session->options->height,
                           session->film.shutter);
    FX_TRY(fx_screen_open(&preview->screen, &preview->sdl, preview->name, scene_info,
                          session->player, error));
    fx_controls_start(&preview->controls, fx_screen_size(&preview->screen), frame);
    preview->pace = fx_pace(session);
    FX_TRY(fx_render_thread_start(session, scene_info, preview->screen.presenter, &preview->wakeup,
                                  &preview->render_thread, error));
    FX_TRY(fx_reloader_start(session->options, &session->revision, &preview->wakeup,
                             &preview->reloader, error));
    return play(preview, error);
}

FxStatus fx_job_window(FxSession *session, FxError *error) {
    Preview *preview = FX_NEW(session->arena, Preview, 1);
    preview->session = session;
    preview->name = basename(session->options->line.file);
    preview->audio_output.sdl = &preview->sdl;
    sem_init(&preview->wakeup, 0, 0);
    const FxStatus status = open_and_play(preview, error);
    fx_reloader_stop(preview->reloader);
    if (fx_render_thread_stop(preview->render_thread))
        fx_session_adopt(session, &preview->reload.revision);
    fx_revision_close(&preview->reload.revision);
    fx_overlay_free(&preview->overlay);
    fx_audio_output_close(&preview->audio_output);
    fx_screen_close(&preview->screen);
    fx_sdl_close(&preview->sdl);
    sem_destroy(&preview->wakeup);
    return status;
}
