/* Loading the file that fxplay was given. fxplay holds no compiler: for a scene it runs the fxc
 * beside it, or on PATH. The pack comes through a pipe, so no file is left behind. */
#ifndef FX_TOOLS_FXPLAY_REVISION_H
#define FX_TOOLS_FXPLAY_REVISION_H

#include "tools/fxplay/options.h"

#include <time.h>

/* The file as it was at one time. All zero is none. */
typedef struct {
    FxArena arena;
    FxPack *pack;
    bool is_scene;
    struct timespec began; /* before any file was read, by the clock that files are dated by */
    /* The paths that it was made from, each ended by a zero byte. They are known even if it did
     * not compile or open, unless there is no such file. */
    FxBytes inputs;
    const char *messages;
} FxRevision;

/* When fxc fails it has said why, and the error's message is empty. If `stop` is a descriptor, fxc
 * speaks into `messages` instead of standard error, and is ended once that can be read.
 * Close the revision even if this fails. */
FxStatus fx_revision_load(FxRevision *revision, const FxPlayOptions *options, int stop,
                          FxError *error);
void fx_revision_close(FxRevision *revision);

#endif
