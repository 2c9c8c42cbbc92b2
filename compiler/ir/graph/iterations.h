/* How long a kernel's loops can run, for `most_turns`. */
#ifndef FX_COMPILER_IR_GRAPH_ITERATIONS_H
#define FX_COMPILER_IR_GRAPH_ITERATIONS_H

#include "compiler/ir/graph/walk.h"

enum {
    FX_ASSUMED_ITERATIONS = 64, /* of a loop whose range is not constant */
    FX_COUNTLESS_ITERATIONS = 1 << 30
};

/* The most iterations that the loops in a kernel's walk take together, up to
 * FX_COUNTLESS_ITERATIONS. Each loop counts one more than its range, for the test that ends it. */
uint32_t fx_most_iterations(const FxWalk *kernel);

#endif
