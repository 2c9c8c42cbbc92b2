/* What every program shares: starting, printing messages, exiting, and writing files atomically. */
#ifndef FX_TOOLS_COMMON_TOOL_H
#define FX_TOOLS_COMMON_TOOL_H

#include "base/file.h"
#include "base/guard.h"

#include <stdbool.h>
#include <time.h>

typedef FxStatus FxToolMain(FxArena *arena, int argc, char **argv, FxError *error);

/* Runs a program and gives its exit code. A failure's message goes to standard error, unless it is
 * empty. A failed write to standard output is a failure. */
int fx_tool_run(const char *name, FxToolMain *body, int argc, char **argv);

const char *fx_tool_name(void);
/* One line on standard error, after the program's name. */
void fx_tool_say(const char *format, ...) FX_PRINTF(1);
FxStatus fx_tool_flush(FxError *error);

/* The program's one guard. Tell it of inputs, and then of outputs, before other threads start. */
FxGuard *fx_tool_guard(void);

/* As in base/file.h, but the guard may refuse the path, and the temporary is also removed when a
 * signal or a lack of memory ends the program. A file that was begun must be committed or
 * abandoned, even after a failed append. Abandoning it again, or after a commit, does nothing. */
FxStatus fx_tool_begin(FxNewFile *file, const char *path, FxError *error);
FxStatus fx_tool_commit(FxNewFile *file, FxError *error);
void fx_tool_abandon(FxNewFile *file);
FxStatus fx_tool_write(const char *path, FxBytes content, FxError *error);
/* The same past the guard, for a file that the user has asked to have edited. */
FxStatus fx_tool_rewrite(const char *path, FxBytes content, FxError *error);

/* Whether a path ends with an extension such as ".png", in either case. */
bool fx_has_extension(const char *path, const char *extension);

/* Seconds on a clock that never goes back. */
double fx_tool_clock(void);
/* Such a time, for a wait on CLOCK_MONOTONIC. */
struct timespec fx_tool_moment(double clock);

#endif
