/* Finds the loops that would spend their time waiting for memory, as a reduction's does.
 *
 * A GPU issues an invocation's instructions in order, and drivers move no load across a branch. So
 * several iterations of such a loop are emitted as one run of code, with their branches turned to
 * selects, and their loads are under way together. Every operation is total, so no bit changes. */
#ifndef FX_COMPILER_BACKEND_SPIRV_UNROLL_H
#define FX_COMPILER_BACKEND_SPIRV_UNROLL_H

#include "compiler/ir/kernel/lanes.h"

/* How many iterations to emit together: 1 for any other loop. */
uint32_t fx_spirv_unrolling(FxArena *arena, const FxLanes *lanes, uint32_t loop);

#endif
