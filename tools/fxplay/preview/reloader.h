/* The thread that waits for the scene's files to be saved, and loads the scene again. */
#ifndef FX_TOOLS_FXPLAY_PREVIEW_RELOADER_H
#define FX_TOOLS_FXPLAY_PREVIEW_RELOADER_H

#include "tools/fxplay/revision.h"

#include <semaphore.h>

enum {
    FX_PROBLEM_SIZE = 8192
};

typedef struct FxReloader FxReloader;

typedef struct {
    FxRevision revision; /* with no pack if it failed */
    FxStatus status;
    FxError error;  /* why, unless the revision's messages say */
    double noticed; /* by fx_tool_clock */
} FxReload;

/* All that is known of why it failed. */
void fx_reload_problem(const FxReload *reload, char problem[FX_PROBLEM_SIZE]);

/* `wakeup` is posted whenever there is news. With no `first`, it begins by loading one. */
FxStatus fx_reloader_start(const FxPlayOptions *options, const FxRevision *first, sem_t *wakeup,
                           FxReloader **reloader, FxError *error);
/* Gives the newest, if there is one, and the caller then owns its revision. */
bool fx_reloader_take(FxReloader *reloader, FxReload *reload);
bool fx_reloader_is_busy(const FxReloader *reloader);
/* Null is allowed. */
void fx_reloader_stop(FxReloader *reloader);

#endif
