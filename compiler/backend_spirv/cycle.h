/* A structured loop of SPIR-V. It has one way out, from its header, so its phis hold their last
 * values after it. The calls come in the order below. */
#ifndef FX_COMPILER_BACKEND_SPIRV_CYCLE_H
#define FX_COMPILER_BACKEND_SPIRV_CYCLE_H

#include "compiler/backend_spirv/module.h"

typedef struct {
    FxModule *module;
    FxId before, header, latch, after;
    uint32_t next_phi; /* where in the code the first without a next value is */
} FxCycle;

FxCycle fx_cycle_begin(FxModule *module);
/* A value that changes from turn to turn. Nothing else may be emitted until the last is made. */
FxId fx_cycle_phi(FxCycle *cycle, FxId type, FxId first);
/* Ends the header and starts the body. */
void fx_cycle_while(FxCycle *cycle, FxId condition);
/* Once for each phi, in their order. */
void fx_cycle_next(FxCycle *cycle, FxId value);
void fx_cycle_end(FxCycle *cycle);

#endif
