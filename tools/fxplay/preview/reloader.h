/* The thread that waits for the scene's files to be saved, and loads the scene again. */
#ifndef FX_TOOLS_FXPLAY_PREVIEW_RELOADER_H
#define FX_TOOLS_FXPLAY_PREVIEW_RELOADER_H

#include "tools/fxplay/edition.h"

#include <semaphore.h>

enum {
    FX_PROBLEM_SIZE = 8192
};

typedef struct FxReloader FxReloader;

typedef struct {
    FxEdition edition; /* with no pack if it failed */
    FxStatus status;
    FxError error;  /* why, unless the edition's messages say */
    double noticed; /* by fx_tool_clock */
} FxReload;

/* All that is known of why it failed. */
void fx_reload_problem(const FxReload *reload, char problem[FX_PROBLEM_SIZE]);

/* `bell` is posted whenever there is news. With no `first`, it begins by loading one. */
FxStatus fx_reloader_start(const FxPlayOptions *options, const FxEdition *first, sem_t *bell,
                           FxReloader **reloader, FxError *error);
/* Gives the newest, if there is one, and the caller then owns its edition. */
bool fx_reloader_take(FxReloader *reloader, FxReload *reload);
bool fx_reloader_is_busy(const FxReloader *reloader);
/* Null is allowed. */
void fx_reloader_stop(FxReloader *reloader);

#endif
