/* The preview's render thread. It owns the player while it runs and always works on the newest
 * request, so the window never waits for a simulation. */
#ifndef FX_TOOLS_FXPLAY_PREVIEW_PAINTER_H
#define FX_TOOLS_FXPLAY_PREVIEW_PAINTER_H

#include "api/cache.h"
#include "tools/fxplay/preview/easel.h"
#include "tools/fxplay/preview/timings.h"
#include "tools/fxplay/session.h"

#include <semaphore.h>

enum {
    FX_MOST_CACHED_RANGES = 128
};

typedef struct FxPainter FxPainter;

/* How things stand. */
typedef struct {
    bool is_catching_up; /* a simulation has kept the next picture waiting for a while */
    uint32_t first_step, step, goal;
    FxStatus status; /* of the last try at a picture */
    FxError error;
    uint32_t cached_count;
    FxTimeRange cached[FX_MOST_CACHED_RANGES];
    FxTimings timings;
    int process; /* see fx_player_process */
    /* Totals, of the pictures that had no more to do than the one before. */
    uint64_t plain_pictures;
    double plain_seconds;
} FxPainterState;

/* What has happened since the last poll. Pointers last until the next that gives the same. */
typedef struct {
    const FxPicture *picture; /* or null */
    const FxFacts *facts;     /* or null */
    bool is_reload_answered;  /* the facts are then of whichever pack the player has */
    bool is_reloaded;
    FxEdit edit;
    bool has_failed;  /* for the first time since a picture or a reload; the state says why */
    char notice[320]; /* a sentence for the user, or empty */
} FxPainterNews;

/* The session's own pack is not used after the first reload. `presenter` may be null, and `bell` is
 * posted whenever there is news. */
FxStatus fx_painter_start(const FxSession *session, const FxFacts *facts, FxPresenter *presenter,
                          sem_t *bell, FxPainter **painter, FxError *error);
/* Null is allowed. Gives whether the player has the pack of a reload that was not yet answered. */
bool fx_painter_stop(FxPainter *painter);

/* Asking again for the same picture does nothing, unless it is `forced`. */
void fx_painter_request(FxPainter *painter, const FxPictureRequest *request, bool is_forced);
/* Of the picture last asked for. */
void fx_painter_screenshot(FxPainter *painter);
/* By its place among the facts. It is ignored while a reload is not yet answered. */
void fx_painter_set_slider(FxPainter *painter, uint32_t slider, const double values[4]);
/* One at a time. Both packs must last until it is answered. */
void fx_painter_reload(FxPainter *painter, const FxPack *pack);
/* Sheds some checkpoints, or else lets them grow back. */
void fx_painter_ration(FxPainter *painter, bool sheds);

void fx_painter_poll(FxPainter *painter, FxPainterState *state, FxPainterNews *news);

#endif
