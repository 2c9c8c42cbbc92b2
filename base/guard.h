/* Keeps a run from overwriting a file that matters: any scene, its own inputs, the files that they
 * were made from, and its other outputs. Only regular files count, so pipes and devices can always
 * be written.
 *
 * A run names all its inputs, and then its outputs, before it does any work. A null path is
 * none. */
#ifndef FX_BASE_GUARD_H
#define FX_BASE_GUARD_H

#include "base/source_file.h"

typedef struct {
    const char *path;
    FxFileIdentity identity;
} FxGuardedInput;

/* All zero guards only scenes. */
typedef struct {
    FxArena arena;
    FX_LIST(FxGuardedInput) inputs;
    FX_LIST(FxSoughtFile) sources;
    void *outputs; /* a tree of search.h's */
} FxGuard;

void fx_guard_input(FxGuard *guard, const char *path);
/* A file that the pack or recording at `holder` remembers. */
void fx_guard_source(FxGuard *guard, const char *holder, FxSourceFile source);
/* The same for a scene, whose files with fingerprints were read, and so are known by their paths.
 */
void fx_guard_unread(FxGuard *guard, const char *holder, FxSourceFile source);

/* A refusal is FX_BAD_USAGE. `option` is what asked for the file, and must last. */
FxStatus fx_guard_output(FxGuard *guard, const char *option, const char *path, FxError *error);
/* For a file that is about to be written. One that was given as an output has passed already. */
FxStatus fx_guard_check(FxGuard *guard, const char *path, FxError *error);

void fx_guard_free(FxGuard *guard);

#endif
