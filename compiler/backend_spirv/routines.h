/* The float operations that take many instructions, as functions that a module defines once.
 *
 * Vulkan's division and roots are only estimates. These run them on the mantissas, aimed a little
 * low, and repair the result from the remainder, which is small enough to be exact in wrapping
 * 32-bit integers. They stay exact for estimates up to 8 ULP off; Vulkan allows 2.5. */
#ifndef FX_COMPILER_BACKEND_SPIRV_ROUTINES_H
#define FX_COMPILER_BACKEND_SPIRV_ROUTINES_H

#include "compiler/backend_spirv/module.h"

typedef enum {
    FX_ROUTINE_FLUSH, /* a subnormal becomes a zero of its sign, if FX_ID_FLUSH holds */
    FX_ROUTINE_DIVIDE,
    FX_ROUTINE_ROOT,
    FX_ROUTINE_FLOOR,
    FX_ROUTINE_TO_SIGNED,
    FX_ROUTINE_TO_UNSIGNED,
    FX_ROUTINE_COUNT,
} FxSpirvRoutine;

/* All zero at first. */
typedef struct {
    FxId called[FX_ROUTINE_COUNT];
} FxSpirvRoutines;

/* Only division reads `b`. */
FxId fx_spirv_call(FxModule *module, FxSpirvRoutines *routines, FxSpirvRoutine routine, FxId a,
                   FxId b);
/* Defines those that were called. It comes after the end of main. */
void fx_spirv_define_routines(FxModule *module, const FxSpirvRoutines *routines);

#endif
