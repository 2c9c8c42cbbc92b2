/* One run of the C compiler: its source on standard input, and all that it prints in a log. */
#ifndef FX_COMPILER_BACKEND_C_PROCESS_H
#define FX_COMPILER_BACKEND_C_PROCESS_H

#include "base/error.h"
#include "base/text.h"

#include <sys/types.h>

typedef struct {
    const char *name; /* of the program, for messages */
    pid_t id;
    int pipe; /* that it prints to */
    FxText log;
} FxCompilerProcess;

/* `arguments` ends with a null. The two parts of the source are joined. */
FxStatus fx_compiler_start(FxArena *arena, const char *path, const char *const *arguments,
                           const FxBytes source[2], FxCompilerProcess *process, FxError *error);
/* Waits for more of the log. False once the pipe has closed. */
bool fx_compiler_read(FxCompilerProcess *process);
/* Ends a process whose pipe has closed, and fails unless it succeeded. `task` follows "failed" in
 * the message. It waits on the process's own id, which leaves the caller's other children alone. */
FxStatus fx_compiler_finish(FxArena *arena, const FxCompilerProcess *process, const char *task,
                            FxError *error);

#endif
