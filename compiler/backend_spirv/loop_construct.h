/* A structured loop of SPIR-V, tested at both ends of each iteration.
 *
 * With no test at the end, a driver that runs code under a mask would make one more iteration, with
 * no lane at work. With none at the start, the values after the loop would need no phis, and
 * SwiftShader then takes them all from the iteration in which the last lane left.
 *
 * The calls come in the order below. */
#ifndef FX_COMPILER_BACKEND_SPIRV_LOOP_CONSTRUCT_H
#define FX_COMPILER_BACKEND_SPIRV_LOOP_CONSTRUCT_H

#include "compiler/backend_spirv/module.h"

typedef struct {
    FxId type, id;
    uint32_t next_at; /* where in the code its next value goes */
} FxLoopConstructPhi;

typedef struct {
    FxModule *module;
    FxId before, header, latch, after;
    FX_LIST(FxLoopConstructPhi) phis;
} FxLoopConstruct;

FxLoopConstruct fx_loop_construct_begin(FxModule *module);
/* A value that changes from iteration to iteration. Nothing else may be emitted until the last is
 * made. */
FxId fx_loop_construct_phi(FxLoopConstruct *construct, FxId type, FxId first);
/* Ends the header and starts the body. */
void fx_loop_construct_while(FxLoopConstruct *construct, FxId condition);
/* Takes the phis' next values, in their order, and replaces them by those after the loop. */
void fx_loop_construct_end(FxLoopConstruct *construct, FxId goes_on, FxId *values);

#endif
