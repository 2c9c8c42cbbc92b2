/* From a signal graph to a finished plan: the compiler's passes, in order. */
#ifndef FX_COMPILER_COMPILE_H
#define FX_COMPILER_COMPILE_H

#include "compiler/ir/lower/lower.h"
#include "compiler/watcher.h"

/* How far to go. Each stage includes those before it. */
typedef enum {
    FX_STAGE_HASHES,  /* only the plan's hashes are filled in */
    FX_STAGE_KERNELS, /* the plan and the IR of its kernels */
    FX_STAGE_CODE,    /* SPIR-V and C */
    FX_STAGE_NATIVE,  /* native builds: the plan is checked, and ready to play or write */
} FxStage;

/* Rewrites the graph and allocates from its arena. `targets` has a bit (1 << FxTarget) for each
 * native build that is wanted. */
FxStatus fx_compile(FxGraph *graph, FxStage stage, uint32_t targets, FxProgram *program,
                    FxError *error);

/* The last stage alone, for a plan that has reached the one before. `watcher` may be null. */
FxStatus fx_compile_native(FxArena *arena, FxPlan *plan, uint32_t targets, const FxWatcher *watcher,
                           FxError *error);

#endif
