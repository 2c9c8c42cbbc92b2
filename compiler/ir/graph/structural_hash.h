/* The structural hash of a walk: of what its nodes do and how they connect. It ignores their
 * numbers, variables and labels, and any dead results between the live ones. */
#ifndef FX_COMPILER_IR_GRAPH_STRUCTURAL_HASH_H
#define FX_COMPILER_IR_GRAPH_STRUCTURAL_HASH_H

#include "compiler/ir/graph/walk.h"

/* Tells apart what structure cannot: leaves, constants, slots, inputs, assets and counts. It is
 * called once for each, in the walk's order. */
typedef FxHash FxDescribe(void *context, FxRef ref);

FxHash fx_structural_hash(const FxWalk *walk, FxDescribe *describe, void *context);

#endif
