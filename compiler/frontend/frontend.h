/* The front end: scene files in, a signal graph and diagnostics out. */
#ifndef FX_COMPILER_FRONTEND_FRONTEND_H
#define FX_COMPILER_FRONTEND_FRONTEND_H

#include "compiler/frontend/diagnostics.h"
#include "compiler/ir/graph/graph.h"
#include "compiler/watcher.h"

typedef FX_LIST(const char *) FxPaths;
typedef struct FxLoader FxLoader;

typedef struct {
    const char *path;
    FxBytes source;                 /* the content of `path` */
    FX_LIST(const char *) folders;  /* searched for imports, after the importing file's own */
    FX_LIST(const char *) settings; /* each "name=value", for a param */
    bool is_live;                   /* each node that is a layer is given its own name as `name:` */
    bool allows_unused;
    bool warns;         /* see warnings.c */
    bool may_lack_main; /* the file may be one that is only ever imported */
    /* The whole name of a function of the library, whose array is the only output in place of
     * `main`'s; or null. */
    const char *library_output;
    /* An editor's text for a file, in place of what is on disk, or null. Optional. */
    const FxBytes *(*unsaved)(void *context, const char *path);
    void *context;
    const FxWatcher *watcher; /* is told of each asset; optional */
} FxFrontendOptions;

typedef struct {
    FxGraph *graph;          /* null after a failure */
    FxLoader *loader;        /* which has the syntax */
    const char *diagnostics; /* errors and warnings, ready to print; may be empty */
    FxDiagnostics found;     /* the same, in that order */
    FxPaths files;           /* every file that was read, `path` first */
    FxPaths missing;         /* where files that could not be read were looked for */
    FxPaths textures;        /* the names of those that models use, which are not read */
} FxFrontendResult;

/* Fails with FX_BAD_INPUT, with FX_BAD_USAGE for a bad setting, or with FX_MACHINE for a missing
 * decoder. The diagnostics say why. It recurses: a deep scene needs FX_STACK_MIB of stack. */
FxStatus fx_frontend_run(FxArena *arena, const FxFrontendOptions *options,
                         FxFrontendResult *result);

/* The same, for a scene that has been loaded and perhaps altered since: see load.h. */
FxStatus fx_frontend_finish(FxLoader *loader);

#endif
