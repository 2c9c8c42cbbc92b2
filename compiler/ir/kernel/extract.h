/* Moving runs of a kernel's instructions into functions, for outline.c and split.c.
 *
 * A constant, a uniform or an index can be written anywhere, and stands wherever it was first used.
 * So runs are counted in steps, which are all the other instructions. */
#ifndef FX_COMPILER_IR_KERNEL_EXTRACT_H
#define FX_COMPILER_IR_KERNEL_EXTRACT_H

#include "compiler/ir/kernel/lanes.h"

/* `block`, `depth`, `live` and `may_cut` describe the gap before the step. */
typedef struct {
    uint32_t at;       /* its instruction */
    uint32_t last_use; /* the last step that needs its value, or else itself */
    uint32_t block;    /* the step that opened it, or FX_NONE in the main code's outermost */
    uint32_t depth;
    uint32_t live;  /* how many values are made before it and needed after */
    bool may_cut;   /* a run may start or end here */
    bool is_fixed;  /* no run may hold the step */
    bool is_closer; /* the step ends its block */
} FxKernelStep;

typedef struct {
    FxArena *arena;
    const FxKernel *kernel;
    FxLanes lanes;
    FxKernelStep *steps; /* and one more, for the gap at the end */
    uint32_t count;
    uint32_t *step_of; /* for each instruction; FX_NONE for a global one */
} FxKernelSteps;

/* A function to be, and the runs that it replaces. Each starts and ends in one block. They are
 * alike in all but the uniforms and the earlier values that they read. */
typedef struct {
    FxWords starts; /* in order */
    uint32_t length;
    /* fx_body_connect fills in the rest. A use is 3 * (step - start) + the operand's number. */
    FxWords parameters;     /* the first use of each */
    uint32_t *parameter_of; /* for each use, or FX_NONE */
    FxWords results;        /* each as step - start */
} FxBody;

typedef FX_LIST(FxBody) FxBodies;

FxKernelSteps fx_kernel_steps(FxArena *arena, const FxKernel *kernel);

static inline const FxInst *fx_step_inst(const FxKernelSteps *steps, uint32_t step) {
    return &steps->lanes.code[steps->steps[step].at];
}

/* Finds what goes into a body and what comes out, and gives how many values that is. */
uint32_t fx_body_connect(const FxKernelSteps *steps, FxBody *body);
/* The kernel with calls in place of the runs, which must not overlap. */
FxKernel fx_kernel_extract(FxArena *arena, const FxKernelSteps *steps, const FxBodies *bodies);

#endif
