/* A pack that is ready to play, with the command line's overrides applied. Each job takes one. */
#ifndef FX_TOOLS_FXPLAY_SESSION_H
#define FX_TOOLS_FXPLAY_SESSION_H

#include "tools/fxplay/pipelines.h"
#include "tools/fxplay/revision.h"

/* What one frame cost, and the simulation steps that led up to it. */
typedef struct {
    uint32_t frame;
    uint64_t steps;
    double step_seconds, frame_seconds;
    double wall_seconds; /* since the frame before was drawn */
} FxFrameCost;

typedef struct {
    FxArena *arena;
    const FxPlayOptions *options;
    FxRevision revision;
    FxPack *pack; /* that revision's */
    FxPackInfo info;
    FxPlayer *player;
    FxPipelines pipelines;
    FxFilm film;
    bool is_attached;
    bool has_retried, has_shed;
    double next_memory_check;   /* by fx_tool_clock */
    FX_LIST(FxFrameCost) costs; /* kept only for --stats */
} FxSession;

/* Opens no device. Close the session even if this fails. */
FxStatus fx_session_open(FxSession *session, const FxPlayOptions *options, FxError *error);
/* The same with a revision that has been loaded, which it takes over. */
FxStatus fx_session_begin(FxSession *session, const FxPlayOptions *options, FxRevision *revision,
                          FxError *error);
void fx_session_close(FxSession *session);
/* Takes over the revision that the player now runs, and closes the one before. */
void fx_session_adopt(FxSession *session, FxRevision *revision);

/* Opens the device that was asked for. */
FxStatus fx_session_attach(FxSession *session, FxError *error);

/* Whether to do again the work that gave `status`: the first time that the device is lost, it is
 * opened again. If that fails, `status` and `error` say so. */
bool fx_session_retries(FxSession *session, FxStatus *status, FxError *error);
/* Sheds the player's caches while memory is short, and no longer. Cheap to call often. */
void fx_session_check_memory(FxSession *session);

/* The frame that shows at the time of --at, or frame 0. The film's end gives its last frame. */
FxStatus fx_session_start_frame(const FxSession *session, uint32_t *frame, FxError *error);

#endif
