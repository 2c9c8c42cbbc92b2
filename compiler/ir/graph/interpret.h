/* Columns that never change, worked out at compile time with the bits that a device gives them. */
#ifndef FX_COMPILER_IR_GRAPH_INTERPRET_H
#define FX_COMPILER_IR_GRAPH_INTERPRET_H

#include "compiler/ir/graph/walk.h"

typedef struct {
    const uint32_t *words;
    uint32_t length;
} FxColumnWords;

/* Whether the roots of a walk depend on no signal, input, simulation or enclosing index. */
bool fx_walk_is_constant(const FxWalk *walk);

/* Gives a column for each root of such a walk, in the walk's arena, or in an asset. It fails if
 * that takes too long. */
FxStatus fx_interpret_columns(const FxWalk *walk, FxColumnWords *columns, FxError *error);

#endif
