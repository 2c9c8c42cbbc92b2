/* The preview. Events move the controls, the painter renders where they point, the reloader brings
 * each new edition of the scene, and the screen shows the picture under the overlay. */
#include "tools/common/tool.h"
#include "tools/fxplay/jobs.h"
#include "tools/fxplay/preview/hud.h"
#include "tools/fxplay/preview/overlay.h"
#include "tools/fxplay/preview/pace.h"
#include "tools/fxplay/preview/reloader.h"
#include "tools/fxplay/preview/screen.h"
#include "tools/fxplay/preview/speaker.h"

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
    sem_t bell;
    FxSdl sdl;
    FxScreen screen;
    FxSpeaker speaker;
    FxPainter *painter;
    FxReloader *reloader;

    FxControls controls;
    FxPace pace;
    FxPainterState state;
    const FxPicture *picture; /* on show, or null */
    FxSketch sketch;
    FxOverlay overlay;

    FxReload reload; /* has a pack while the painter has yet to answer */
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
    fx_painter_request(preview->painter, &request, preview->needs_repaint);
    preview->needs_repaint = false;
}

static void obey(Preview *preview, FxOrders orders) {
    preview->is_closed |= orders.quits;
    if (orders.toggles_full_screen)
        fx_screen_toggle_full(&preview->screen);
    if (orders.takes_screenshot) {
        request_picture(preview);
        fx_painter_screenshot(preview->painter);
    }
    if (orders.changed)
        fx_painter_set_slider(preview->painter,
                              (uint32_t)(orders.changed - preview->controls.facts.sliders),
                              orders.changed->values);
    if (orders.finished) {
        tell(preview, true, "%s", fx_slider_line(orders.finished).text);
        puts(preview->toast);
        fflush(stdout);
    }
}

static void take_input(Preview *preview) {
    FxGesture gesture;
    while (fx_screen_poll(&preview->screen, &gesture)) {
        preview->last_stir = preview->clock;
        if (gesture.kind == FX_GESTURE_EXPOSE) {
            fx_controls_resize(&preview->controls, fx_screen_size(&preview->screen));
            preview->needs_showing = true;
        }
        preview->controls.is_full_screen = fx_screen_is_full(&preview->screen);
        obey(preview, fx_controls_apply(&preview->controls, &gesture));
    }
}

static void take_edition(Preview *preview) {
    FxReload *reload = &preview->reload;
    if (reload->edition.pack || !fx_reloader_take(preview->reloader, reload))
        return;
    fputs(reload->edition.messages, stderr);
    preview->messages[0] = '\0';
    preview->awaits_edited_picture = false;
    preview->toast_end = 0;
    if (reload->edition.pack) {
        fx_painter_reload(preview->painter, reload->edition.pack);
        return;
    }
    if (*reload->error.message)
        fx_tool_say("%s", reload->error.message);
    fx_reload_problem(reload, preview->messages);
    fx_edition_close(&reload->edition);
}

static FxStatus take_news(Preview *preview, FxError *error) {
    FxPainterNews news;
    fx_painter_poll(preview->painter, &preview->state, &news);
    if (news.facts)
        fx_controls_take_facts(&preview->controls, news.facts, news.is_reload_answered);
    if (news.is_reloaded) {
        fx_session_adopt(preview->session, &preview->reload.edition);
        preview->awaits_edited_picture = true;
        preview->edit = news.edit;
    } else if (news.is_reload_answered) {
        fx_edition_close(&preview->reload.edition);
    }
    if (*news.notice)
        tell(preview, false, "%s", news.notice);
    if (news.picture) {
        preview->picture = news.picture;
        preview->needs_showing = true;
        preview->pace.shown++;
        const FxQuality size = news.picture->request.quality;
        if (news.picture->pixels)
            FX_TRY(fx_screen_set_picture(&preview->screen, news.picture->pixels, size.width,
                                         size.height, error));
    }
    if (news.picture && preview->awaits_edited_picture) {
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
    if (news.has_failed && preview->state.status != FX_OK)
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

static void make_sketch(Preview *preview) {
    const FxHud hud = {&preview->controls,
                       &preview->state,
                       preview->picture,
                       preview->pace.status,
                       preview->clock < preview->toast_end ? preview->toast : "",
                       problem_of(preview),
                       fx_reloader_is_busy(preview->reloader)};
    FxSketch *sketch = &preview->sketch;
    fx_sketch_clear(sketch, preview->controls.layout.window.scale);
    fx_hud_guides(sketch, &hud);
    fx_hud_cards(sketch, &hud);
    fx_hud_problem(sketch, preview->controls.layout.stage, hud.problem, preview->picture);
    fx_hud_bar(sketch, &hud);
    fx_hud_panel(sketch, &hud);
    fx_hud_help(sketch, &hud);
}

static FxStatus show(Preview *preview, FxError *error) {
    const FxLayout *layout = &preview->controls.layout;
    make_sketch(preview);
    bool has_changed;
    FX_TRY(
        fx_overlay_draw(&preview->overlay, &preview->sketch, layout->window, &has_changed, error));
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
static void rest(Preview *preview) {
    const FxTransport *transport = &preview->controls.transport;
    if (fx_controls_is_moving(&preview->controls) || preview->needs_showing)
        preview->last_stir = preview->clock;
    double period =
        preview->clock < preview->last_stir + idle_after ? event_period : idle_event_period;
    if (fx_controls_is_playing(&preview->controls) && !transport->is_held)
        period = fmin(period, (1 - fmod(transport->position, 1)) / transport->rate + 1e-4);
    const struct timespec until = fx_tool_moment(preview->clock + period);
    sem_clockwait(&preview->bell, CLOCK_MONOTONIC, &until);
    while (sem_trywait(&preview->bell) == 0)
        continue;
}

static FxStatus play(Preview *preview, FxError *error) {
    preview->clock = fx_tool_clock();
    while (!preview->is_closed) {
        const double passed = fx_tool_clock() - preview->clock;
        preview->clock += passed;
        FX_TRY(take_news(preview, error));
        fx_controls_advance(&preview->controls, passed,
                            preview->picture ? preview->picture->request.frame : FX_NONE);
        take_input(preview);
        fx_pace_tick(&preview->pace, &preview->controls, &preview->state, preview->painter);
        request_picture(preview);
        take_edition(preview);
        if (fx_speaker_play(&preview->speaker, &preview->controls, passed, error) != FX_OK)
            tell(preview, false, "%s", error->message);
        FX_TRY(show(preview, error));
        update_title(preview);
        rest(preview);
    }
    return FX_OK;
}

static FxStatus open_and_play(Preview *preview, FxError *error) {
    FxSession *session = preview->session;
    FxFacts *facts = &preview->controls.facts;
    uint32_t frame;
    FX_TRY(fx_session_start_frame(session, &frame, error));
    FX_TRY(fx_sdl_open(&preview->sdl, error));
    FX_TRY(fx_session_attach(session, error));
    FX_TRY(fx_facts_read(session->pack, session->player, facts, error));
    fx_facts_override(facts, session->options->width, session->options->height,
                      session->film.shutter);
    FX_TRY(fx_screen_open(&preview->screen, &preview->sdl, preview->name, facts, session->player,
                          error));
    fx_controls_start(&preview->controls, fx_screen_size(&preview->screen), frame);
    preview->pace = fx_pace(session);
    FX_TRY(fx_painter_start(session, facts, preview->screen.presenter, &preview->bell,
                            &preview->painter, error));
    FX_TRY(fx_reloader_start(session->options, &session->edition, &preview->bell,
                             &preview->reloader, error));
    return play(preview, error);
}

FxStatus fx_job_window(FxSession *session, FxError *error) {
    Preview *preview = FX_NEW(session->arena, Preview, 1);
    preview->session = session;
    preview->name = basename(session->options->line.file);
    preview->speaker.sdl = &preview->sdl;
    sem_init(&preview->bell, 0, 0);
    const FxStatus status = open_and_play(preview, error);
    fx_reloader_stop(preview->reloader);
    if (fx_painter_stop(preview->painter))
        fx_session_adopt(session, &preview->reload.edition);
    fx_edition_close(&preview->reload.edition);
    fx_overlay_free(&preview->overlay);
    fx_speaker_close(&preview->speaker);
    fx_screen_close(&preview->screen);
    fx_sdl_close(&preview->sdl);
    sem_destroy(&preview->bell);
    return status;
}
