/* Noticing that files have been saved.
 *
 * It looks each one up by its path, many times a second, which takes microseconds. Unlike inotify
 * that also sees through symbolic links, folders that do not exist yet and network file systems,
 * and it is all the same whether an editor writes in place or renames a new file over the old. */
#ifndef FX_TOOLS_FXPLAY_PREVIEW_WATCH_H
#define FX_TOOLS_FXPLAY_PREVIEW_WATCH_H

#include "base/text.h"

#include <stdbool.h>
#include <time.h>

enum {
    FX_WATCH_MILLISECONDS = 10, /* between looks */
    FX_WATCH_PATIENCE = 30,     /* looks, for a file that has gone or is empty */
};

typedef struct FxWatched FxWatched;

/* All zero watches nothing. */
typedef struct {
    FxArena arena;
    FX_LIST(FxWatched) files;
    uint32_t countdown; /* looks until a change is reported; 0 if there is none */
} FxWatch;

/* Each path ends with a zero byte. They were read after `began`, so a file that was not watched
 * before and has changed since counts as saved again. */
void fx_watch_set(FxWatch *watch, FxBytes paths, struct timespec began);
/* True once for each save, when the files have stopped changing. */
bool fx_watch_poll(FxWatch *watch);
void fx_watch_free(FxWatch *watch);

#endif
