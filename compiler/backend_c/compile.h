/* Runs the C compiler on several sources at once. */
#ifndef FX_COMPILER_BACKEND_C_COMPILE_H
#define FX_COMPILER_BACKEND_C_COMPILE_H

#include "compiler/backend_c/toolchain.h"
#include "compiler/watcher.h"

typedef struct {
    const FxToolchain *toolchain;
    FxBytes prelude, source;
    FxHash key;     /* for the caller */
    FxBytes object; /* empty until it is built */
} FxCompileJob;

/* Starts the jobs in order, one a core. After a failure it starts no more, but those that had
 * started still get their objects. It leaves no process or file behind, and no file even if the
 * program is killed. */
FxStatus fx_compile_jobs(FxArena *arena, FxCompileJob *jobs, uint32_t count,
                         const FxWatcher *watcher, FxError *error);

#endif
