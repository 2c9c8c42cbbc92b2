/* fxc's jobs, and the files that do them. */
#ifndef FX_TOOLS_FXC_JOBS_H
#define FX_TOOLS_FXC_JOBS_H

#include "tools/fxc/options.h"

/* compile.c. It fills in the default output. */
FxStatus fx_compile_file(FxArena *arena, FxCompileOptions *options, FxError *error);

/* format.c: --fmt */
FxStatus fx_format_files(FxArena *arena, const FxCompileOptions *options, FxError *error);

/* diff.c: --diff and --git-diff */
FxStatus fx_diff_files(FxArena *arena, const FxCompileOptions *options, FxError *error);
FxStatus fx_diff_for_git(FxArena *arena, const FxCompileOptions *options, FxError *error);

/* lsp/server.c: --lsp */
FxStatus fx_serve(FxArena *arena, const FxCompileOptions *options, FxError *error);

/* draw.c: --emit dot, for a scene that has compiled. */
void fx_draw_scene(FxLoader *loader, FxText *text);

/* report.c: --check --json. `failure` is an error that has no place in the scene, or null. */
FxBytes fx_report_json(FxArena *arena, const char *path, const FxDiagnostics *found,
                       const char *failure, bool is_ok);

#endif
