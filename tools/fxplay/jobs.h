/* The things that fxplay can do with a pack. */
#ifndef FX_TOOLS_FXPLAY_JOBS_H
#define FX_TOOLS_FXPLAY_JOBS_H

#include "tools/fxplay/session.h"

FxStatus fx_job_window(FxSession *session, FxError *error);
/* Runs frames with no display, for -o, --record, --digest, --expect, --verify and --stats at once.
 */
FxStatus fx_job_frames(FxSession *session, FxError *error);
/* Makes a video of those frames from their files, and lists those that have no file yet. */
FxStatus fx_job_encode(FxSession *session, FxError *error);
FxStatus fx_job_missing(FxSession *session, FxError *error);
/* Prints what the same frames would be made of. */
FxStatus fx_job_plan(FxSession *session, FxError *error);
FxStatus fx_job_bake(FxSession *session, FxError *error);
FxStatus fx_job_dump(FxSession *session, FxError *error);
FxStatus fx_job_info(FxSession *session, FxError *error);

#endif
