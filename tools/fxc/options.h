/* What fxc was asked to do. */
#ifndef FX_TOOLS_FXC_OPTIONS_H
#define FX_TOOLS_FXC_OPTIONS_H

#include "compiler/frontend/frontend.h"
#include "tools/common/command.h"

typedef enum {
    FX_EMIT_IR,
    FX_EMIT_SPIRV,
    FX_EMIT_C,
    FX_EMIT_DOT,
    FX_EMIT_PASSES,
    FX_EMIT_MODULES,
    FX_EMIT_NOTHING,
} FxEmit;

typedef enum {
    FX_JOB_COMPILE,
    FX_JOB_FORMAT,
    FX_JOB_DIFF,
    FX_JOB_GIT_DIFF,
    FX_JOB_SERVE,
    FX_JOB_OPS,
    FX_JOB_BUILTIN,
} FxCompilerJob;

typedef struct {
    FxArena *arena;
    FxCommandLine line;
    FxFrontendOptions scene;          /* all but its source */
    const char *output;               /* or null */
    const char *depfile, *input_list; /* or null */
    uint32_t targets;                 /* a bit for each FxTarget */
    int progress_descriptor;
    FxEmit emit;
    FxCompilerJob job;
    uint32_t given; /* a bit for each option */
    bool check, hashes, json, man, is_strict;
} FxCompileOptions;

FxStatus fx_compile_options(FxArena *arena, int argc, char **argv, FxCompileOptions *options,
                            FxError *error);

#endif
