/* Host code: the registers of a plan, and the bytecode that fills them.
 *
 * A value is asked for by its node and gets its register at once. The code comes later, for all of
 * a routine's values together, and last of all for those of the setup. */
#ifndef FX_COMPILER_IR_LOWER_HOST_H
#define FX_COMPILER_IR_LOWER_HOST_H

#include "compiler/ir/graph/builder.h"

typedef struct {
    FxMap registers;
    FxWords wanted; /* the nodes that need code */
} FxHostValues;

typedef struct {
    const FxGraph *graph;
    FxPlan *plan;
    FxArena *arena; /* the plan's */
    FxArena *scratch;
    FxRegister step; /* of the system whose routine is being made */
    FxHostValues setup, routine;
    FxMap assets;
} FxHost;

/* Gives the plan its inputs, in the first registers. */
void fx_host_begin(FxHost *host);

FxRegister fx_host_new_register(FxHost *host, FxScalar value);
/* The register of a scalar that is on the host, or the first of a table's. */
FxRegister fx_host_register(FxHost *host, FxRef ref);
/* The plan's number for one of the graph's assets. */
uint32_t fx_host_asset(FxHost *host, uint32_t asset);

/* Code for the time-rate values asked for since the last call. */
FxBytecode fx_host_routine_code(FxHost *host);
void fx_host_finish(FxHost *host);

#endif
