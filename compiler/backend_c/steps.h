/* The runs of the C compiler that build some kernels.
 *
 * Starting GCC takes longer than compiling a small kernel, so it is given a batch of them, and each
 * is then taken out of the assembly and linked alone. Clang's code for a function depends on its
 * callers, so it builds each kernel in one run, as a GCC before 12 does. */
#ifndef FX_COMPILER_BACKEND_C_STEPS_H
#define FX_COMPILER_BACKEND_C_STEPS_H

#include "compiler/backend_c/toolchain.h"

typedef struct {
    const FxToolchain *toolchain;
    FxBytes prelude, source;
    bool is_foreign; /* its C could alter the kernels about it, and so is compiled alone */
    FxHash key;      /* for the caller */
    FxBytes object;  /* empty until it is built */
} FxCompileJob;

typedef struct {
    FxTranslation translation;
    FxCompileJob *jobs;
    uint32_t count; /* 1, but for a batch */
    FxBytes input[2];
} FxCompileStep;

/* A stack: the last is to be run first. */
typedef FX_LIST(FxCompileStep) FxCompileSteps;

/* The steps that need no other, in the jobs' order, and enough of them to keep `cores` busy. */
FxCompileSteps fx_first_steps(FxArena *arena, FxCompileJob *jobs, uint32_t count, uint32_t cores);
/* Takes what a step made, which gives its job an object or adds further steps. */
FxStatus fx_step_finish(FxArena *arena, const FxCompileStep *step, FxBytes output,
                        FxCompileSteps *steps, FxError *error);

/* About how long a job takes, in bytes of C. */
size_t fx_job_cost(const FxCompileJob *job);

#endif
