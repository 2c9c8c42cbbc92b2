/* The hash of a walk: what its nodes do and how they connect, whatever their numbers, variables and
 * labels, and whatever dead results lie between the live ones. */
#ifndef FX_COMPILER_IR_GRAPH_SHAPE_H
#define FX_COMPILER_IR_GRAPH_SHAPE_H

#include "compiler/ir/graph/walk.h"

/* Tells apart what shape cannot: leaves, constants, slots, inputs, assets and counts. It is called
 * once for each, in the walk's order. */
typedef FxHash FxDescribe(void *context, FxRef ref);

FxHash fx_shape_hash(const FxWalk *walk, FxDescribe *describe, void *context);

#endif
