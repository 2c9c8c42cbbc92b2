/* The front end: scene files in, a signal graph and diagnostics out. */
#ifndef FX_COMPILER_FRONTEND_FRONTEND_H
#define FX_COMPILER_FRONTEND_FRONTEND_H

#include "compiler/ir/graph.h"

typedef FX_LIST(const char *) FxPaths;

typedef struct {
    const char *path;
    FxBytes source;                 /* the content of `path` */
    FX_LIST(const char *) folders;  /* searched for imports, after the importing file's own */
    FX_LIST(const char *) settings; /* each "name=value", for a param */
} FxFrontendOptions;

typedef struct {
    FxGraph *graph;          /* null after a failure */
    const char *diagnostics; /* errors and warnings, ready to print; may be empty */
    FxPaths files;           /* every file that was read, `path` first */
    FxPaths missing;         /* where files that could not be read were looked for */
} FxFrontendResult;

/* Fails with FX_BAD_INPUT, with FX_BAD_USAGE for a bad setting, or with FX_MACHINE for a missing
 * decoder. The diagnostics say why. It recurses: a scene at the limits needs a stack of 256 MiB. */
FxStatus fx_frontend_run(FxArena *arena, const FxFrontendOptions *options,
                         FxFrontendResult *result);

#endif
