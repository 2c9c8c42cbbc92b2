/* How a compile says what it is doing, to a program that shows its progress. */
#ifndef FX_COMPILER_WATCHER_H
#define FX_COMPILER_WATCHER_H

#include "base/text.h"

/* A compile is a series of tasks. `fraction` is of the task, and 0 where that is not known. */
typedef struct {
    void (*listen)(void *context, const char *task, double fraction);
    void *context;
} FxWatcher;

/* A null watcher is told nothing. */
void fx_watcher_tell(const FxWatcher *watcher, double fraction, const char *format, ...)
    FX_PRINTF(3);
/* Gives an empty task: nothing is shown until the next, so the caller may print. */
void fx_watcher_pause(const FxWatcher *watcher);

#endif
