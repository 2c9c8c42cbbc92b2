/* Runs the C compiler on several sources at once. */
#ifndef FX_COMPILER_BACKEND_C_COMPILE_H
#define FX_COMPILER_BACKEND_C_COMPILE_H

#include "compiler/backend_c/steps.h"
#include "compiler/watcher.h"

/* Builds the jobs in order, with a process a core. After a failure it starts no more, and jobs
 * that were finished keep their objects. It leaves no process or file behind, and no file even if
 * the program is killed. */
FxStatus fx_compile_jobs(FxArena *arena, FxCompileJob *jobs, uint32_t count,
                         const FxWatcher *watcher, FxError *error);

#endif
