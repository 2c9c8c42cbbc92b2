/* Drops the columns of states and histories that are kept on demand, where nothing demands them. */
#ifndef FX_COMPILER_IR_OPTIMISE_ON_DEMAND_H
#define FX_COMPILER_IR_OPTIMISE_ON_DEMAND_H

#include "compiler/ir/graph/graph.h"

/* A column that only its own next value reads is not demanded. This runs before the graph is
 * hashed, so what is dropped reaches no hash. */
void fx_drop_undemanded(FxGraph *graph);

#endif
