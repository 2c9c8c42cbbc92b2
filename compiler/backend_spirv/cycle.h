/* A structured loop of SPIR-V, tested at both ends of each turn.
 *
 * With no test at the end, a driver that runs code under a mask would make one more turn, with no
 * lane at work. With none at the start, the values after the loop would need no phis, and
 * SwiftShader then takes them all from the turn in which the last lane left.
 *
 * The calls come in the order below. */
#ifndef FX_COMPILER_BACKEND_SPIRV_CYCLE_H
#define FX_COMPILER_BACKEND_SPIRV_CYCLE_H

#include "compiler/backend_spirv/module.h"

typedef struct {
    FxId type, id;
    uint32_t next_at; /* where in the code its next value goes */
} FxCyclePhi;

typedef struct {
    FxModule *module;
    FxId before, header, latch, after;
    FX_LIST(FxCyclePhi) phis;
} FxCycle;

FxCycle fx_cycle_begin(FxModule *module);
/* A value that changes from turn to turn. Nothing else may be emitted until the last is made. */
FxId fx_cycle_phi(FxCycle *cycle, FxId type, FxId first);
/* Ends the header and starts the body. */
void fx_cycle_while(FxCycle *cycle, FxId condition);
/* Takes the phis' next values, in their order, and replaces them by those after the loop. */
void fx_cycle_end(FxCycle *cycle, FxId goes_on, FxId *values);

#endif
