/* The things that fxplay can do with a pack. */
#ifndef FX_TOOLS_FXPLAY_JOBS_H
#define FX_TOOLS_FXPLAY_JOBS_H

#include "tools/fxplay/session.h"

/* Opens the window's session once the scene has no errors. If the user gives up first, it has no
 * player, and the status is that of the scene. Close it even if this fails. */
FxStatus fx_await_session(FxSession *session, const FxPlayOptions *options, FxError *error);
FxStatus fx_job_window(FxSession *session, FxError *error);
/* Renders frames with no display, for -o, --digest, --expect, --verify and --stats at once. */
FxStatus fx_job_frames(FxSession *session, FxError *error);
/* Makes a video of those frames from their files, and lists those that have no file yet. */
FxStatus fx_job_encode(FxSession *session, FxError *error);
FxStatus fx_job_missing(FxSession *session, FxError *error);
/* Prints what the same frames would be made of. */
FxStatus fx_job_plan(FxSession *session, FxError *error);
FxStatus fx_job_bake(FxSession *session, FxError *error);
FxStatus fx_job_dump(FxSession *session, FxError *error);
FxStatus fx_job_info(FxSession *session, FxError *error);

typedef struct {
    FxScalar time, shot, from, blend;
    const char *transition; /* null outside one */
} FxPlanSample;

FxStatus fx_plan_sample(const FxSession *session, const FxFilm *film, uint32_t frame,
                        uint32_t number, FxPlanSample *sample, FxError *error);

/* The JSON of --stats, for all that the session has done. */
FxStatus fx_stats_json(FxSession *session, double wall_seconds, FxBytes *bytes, FxError *error);

#endif
