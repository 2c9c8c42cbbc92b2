/* A kernel's functions as functions of SPIR-V.
 *
 * Only arithmetic is kept in one. Loops, loads and counts belong to main, which has the buffers'
 * shapes and the tallies; a driver inlines every call anyway, so what functions save is the size
 * of the module and the time to validate it. */
#ifndef FX_COMPILER_BACKEND_SPIRV_CALLS_H
#define FX_COMPILER_BACKEND_SPIRV_CALLS_H

#include "compiler/backend_spirv/arithmetic.h"
#include "compiler/ir/kernel/lanes.h"

typedef struct FxSpirvFunction FxSpirvFunction;

typedef struct {
    const FxLanes *lanes;
    FxSpirvArithmetic *arithmetic;
    FxSpirvValue *values; /* of the kernel's instructions */
    void (*emit_body)(void *emitter, uint32_t first, uint32_t end);
    void *emitter;
    FX_LIST(FxSpirvFunction) defined;
} FxSpirvFunctions;

/* The kernel with only those functions left that can be SPIR-V's. */
FxKernel fx_spirv_inline(FxArena *arena, const FxKernel *kernel);

/* Defines the function too, on its first call. Gives the first instruction after the call. */
uint32_t fx_spirv_emit_call(FxSpirvFunctions *functions, uint32_t at);

#endif
