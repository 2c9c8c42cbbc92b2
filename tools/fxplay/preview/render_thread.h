/* The preview's render thread. It owns the player while it runs and always works on the newest
 * request, so the window never waits for a simulation. */
#ifndef FX_TOOLS_FXPLAY_PREVIEW_RENDER_THREAD_H
#define FX_TOOLS_FXPLAY_PREVIEW_RENDER_THREAD_H

#include "api/cache.h"
#include "tools/fxplay/preview/frame_renderer.h"
#include "tools/fxplay/preview/timings.h"
#include "tools/fxplay/session.h"

#include <semaphore.h>

enum {
    FX_MAX_CACHED_RANGES = 128
};

typedef struct FxRenderThread FxRenderThread;

/* How things stand. */
typedef struct {
    bool is_catching_up; /* a simulation has kept the next picture waiting for a while */
    uint32_t first_step, step, goal;
    FxStatus status; /* of the last try at a picture */
    FxError error;
    uint32_t cached_count;
    FxTimeRange cached[FX_MAX_CACHED_RANGES];
    FxTimings timings;
    int process; /* see fx_player_process */
    /* Totals, of the pictures that had no more to do than the one before. */
    uint64_t plain_pictures;
    double plain_seconds;
} FxRenderThreadState;

/* What has happened since the last poll. Pointers last until the next that gives the same. */
typedef struct {
    const FxPicture *picture;      /* or null */
    const FxSceneInfo *scene_info; /* or null */
    bool is_reload_answered;       /* the scene info is then of whichever pack the player has */
    bool is_reloaded;
    FxEdit edit;
    bool has_failed;  /* for the first time since a picture or a reload; the state says why */
    char notice[320]; /* a sentence for the user, or empty */
} FxRenderThreadEvents;

/* The session's own pack is not used after the first reload. `presenter` may be null, and `wakeup`
 * is posted whenever there is news. */
FxStatus fx_render_thread_start(const FxSession *session, const FxSceneInfo *scene_info,
                                FxPresenter *presenter, sem_t *wakeup,
                                FxRenderThread **render_thread, FxError *error);
/* Null is allowed. Gives whether the player has the pack of a reload that was not yet answered. */
bool fx_render_thread_stop(FxRenderThread *render_thread);

/* Asking again for the same picture does nothing, unless it is `forced`. */
void fx_render_thread_request(FxRenderThread *render_thread, const FxPictureRequest *request,
                              bool is_forced);
/* Of the picture last asked for. */
void fx_render_thread_screenshot(FxRenderThread *render_thread);
/* By its place among the sliders of the scene info. It is ignored while a reload is not yet
 * answered. */
void fx_render_thread_set_slider(FxRenderThread *render_thread, uint32_t slider,
                                 const double values[4]);
/* One at a time. Both packs must last until it is answered. */
void fx_render_thread_reload(FxRenderThread *render_thread, const FxPack *pack);
/* Sheds some checkpoints, or else lets them grow back. */
void fx_render_thread_limit_checkpoints(FxRenderThread *render_thread, bool sheds);

void fx_render_thread_poll(FxRenderThread *render_thread, FxRenderThreadState *state,
                           FxRenderThreadEvents *events);

#endif
