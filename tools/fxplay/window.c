/* The preview: events move the transport, the painter renders where it points, the screen shows. */
#include "tools/common/tool.h"
#include "tools/fxplay/jobs.h"
#include "tools/fxplay/painter.h"
#include "tools/fxplay/screen.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    IDLE_MILLISECONDS = 15,
    BUSY_MILLISECONDS = 2,
};

/* A window manager redraws for each new title, so a playing one changes only this often. */
static const double title_period = 0.1;

typedef struct {
    const char *name;
    FxScreen *screen;
    FxPainter *painter;
    FxTransport transport;
    FxPainterNews news;
    uint32_t shown; /* the frame on the screen, or FX_NONE */
    double clock, next_title;
    bool needs_drawing, is_closed;
} Preview;

static void on_key(Preview *preview, const SDL_KeyboardEvent *key) {
    FxTransport *transport = &preview->transport;
    const int stride = key->keysym.mod & KMOD_SHIFT ? (int)ceil(transport->rate) : 1;
    switch (key->keysym.sym) {
    case SDLK_SPACE:
        transport->is_paused ^= !key->repeat;
        break;
    case SDLK_LEFT:
        fx_transport_step(transport, -stride);
        break;
    case SDLK_RIGHT:
        fx_transport_step(transport, stride);
        break;
    case SDLK_HOME:
        transport->position = 0;
        break;
    case SDLK_r:
        fx_transport_reset_view(transport);
        break;
    case SDLK_q:
    case SDLK_ESCAPE:
        preview->is_closed = true;
        break;
    default:
        break;
    }
}

static void on_event(Preview *preview, const SDL_Event *event) {
    if (event->type == SDL_QUIT) {
        preview->is_closed = true;
    } else if (event->type == SDL_KEYDOWN) {
        on_key(preview, &event->key);
    } else if (event->type == SDL_MOUSEMOTION && event->motion.state & SDL_BUTTON_LMASK) {
        const double height = fx_screen_pointer_height(preview->screen);
        fx_transport_orbit(&preview->transport, event->motion.xrel / height,
                           event->motion.yrel / height);
    } else if (event->type == SDL_MOUSEWHEEL) {
        fx_transport_zoom(&preview->transport, event->wheel.y);
    } else if (event->type == SDL_WINDOWEVENT) {
        preview->needs_drawing = true;
    }
}

static void update_title(Preview *preview) {
    if (!preview->transport.is_paused && preview->clock < preview->next_title)
        return;
    char frame[48] = "";
    char state[48] = "";
    if (preview->shown != FX_NONE)
        snprintf(frame, sizeof frame, " - frame %u of %u", preview->shown,
                 preview->transport.frames);
    if (preview->news.is_catching_up)
        snprintf(state, sizeof state, " - simulating %u of %u", preview->news.step,
                 preview->news.goal);
    char title[512];
    snprintf(title, sizeof title, "%s%s%s%s", preview->name, frame, state,
             preview->transport.is_paused ? " - paused" : "");
    fx_screen_set_title(preview->screen, title);
    preview->next_title = preview->clock + title_period;
}

static FxStatus show_news(Preview *preview, FxError *error) {
    FxPainterNews *news = &preview->news;
    const bool had_bar = news->is_catching_up;
    FX_TRY(fx_painter_poll(preview->painter, news, error));
    if (news->pixels) {
        FX_TRY(fx_screen_set_picture(preview->screen, news->pixels, news->picture.width,
                                     news->picture.height, error));
        preview->shown = news->picture.frame;
    }
    if (news->pixels || news->is_catching_up || had_bar || preview->needs_drawing)
        fx_screen_present(preview->screen,
                          news->is_catching_up && news->goal ? (double)news->step / news->goal : 0);
    preview->needs_drawing = false;
    update_title(preview);
    return FX_OK;
}

static void request_picture(Preview *preview) {
    FxPictureRequest request = {.frame = fx_transport_frame(&preview->transport),
                                .view = preview->transport.view};
    fx_screen_picture_size(preview->screen, &request.width, &request.height);
    fx_painter_request(preview->painter, &request);
}

/* Until a picture may be ready, or the next frame is due. */
static int milliseconds_to_wait(const Preview *preview) {
    const FxTransport *transport = &preview->transport;
    if (preview->news.is_busy)
        return preview->news.is_catching_up ? IDLE_MILLISECONDS : BUSY_MILLISECONDS;
    const double left = (1 - fmod(transport->position, 1)) / transport->rate;
    return transport->is_paused ? IDLE_MILLISECONDS
                                : (int)fmin(ceil(left * 1000), IDLE_MILLISECONDS);
}

static void advance(Preview *preview) {
    const double now = fx_tool_clock();
    fx_transport_advance(&preview->transport, now - preview->clock, preview->shown);
    preview->clock = now;
}

static FxStatus play(Preview *preview, FxError *error) {
    preview->clock = fx_tool_clock();
    while (!preview->is_closed) {
        request_picture(preview);
        FX_TRY(show_news(preview, error));
        SDL_Event event;
        bool has_event = fx_screen_wait(preview->screen, milliseconds_to_wait(preview), &event);
        advance(preview);
        for (; has_event; has_event = fx_screen_wait(preview->screen, 0, &event))
            on_event(preview, &event);
    }
    return FX_OK;
}

static FxStatus open_and_play(FxSession *session, Preview *preview, FxError *error) {
    FX_TRY(fx_screen_open(session->arena, preview->name, &session->film, &preview->screen, error));
    FX_TRY(fx_session_attach(session, error));
    FX_TRY(fx_painter_start(session->arena, session->player, &session->film, &preview->painter,
                            error));
    const FxStatus status = play(preview, error);
    fx_painter_stop(preview->painter);
    return status;
}

FxStatus fx_job_window(FxSession *session, FxError *error) {
    uint32_t frame;
    FX_TRY(fx_session_start_frame(session, &frame, error));
    Preview preview = {.name = basename(session->options->line.file),
                       .transport = fx_transport(&session->film, frame),
                       .shown = FX_NONE};
    const FxStatus status = open_and_play(session, &preview, error);
    fx_screen_close(preview.screen);
    return status;
}
