/* What fxc was asked to do. */
#ifndef FX_TOOLS_FXC_OPTIONS_H
#define FX_TOOLS_FXC_OPTIONS_H

#include "compiler/frontend/frontend.h"
#include "tools/common/command.h"
#include "tools/fxc/ops.h"

typedef enum {
    FX_EMIT_IR,
    FX_EMIT_SPIRV,
    FX_EMIT_C,
    FX_EMIT_DOT,
    FX_EMIT_NOTHING,
} FxEmit;

typedef struct {
    FxArena *arena;
    FxCommandLine line;
    FxFrontendOptions scene;          /* all but its source */
    const char *output;               /* or null */
    const char *depfile, *input_list; /* or null */
    uint32_t targets;                 /* a bit for each FxTarget */
    FxEmit emit;
    FxOpsForm ops_form;
    bool check, hashes, ops;
} FxCompileOptions;

FxStatus fx_compile_options(FxArena *arena, int argc, char **argv, FxCompileOptions *options,
                            FxError *error);

#endif
