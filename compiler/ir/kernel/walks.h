/* What lets a walk (lanes.h) with a sieve (sieve.h) run as a few long loops, not many short ones.
 *
 * A search goes over several short ranges, and a processor guesses the end of each wrongly. So the
 * ranges are listed first, then all are tested, and then the iterations that passed are run. */
#ifndef FX_COMPILER_IR_KERNEL_WALKS_H
#define FX_COMPILER_IR_KERNEL_WALKS_H

#include "compiler/ir/kernel/sieve.h"

/* A test that the sum of (candidate - center)^2 over the axes is under a limit, where the candidate
 * is common to the elements, and the centre and the limit come from outside the loop. */
typedef struct {
    uint32_t axes; /* 0 unless that is the only test */
    uint32_t candidate[3], center[3];
    uint32_t limit; /* uniform */
} FxBallTest;

/* A sieve's tests, transposed: a vector holds several iterations, and is tested for each element in
 * turn. The lists are in the order of the code. */
typedef struct {
    FxLanes lanes; /* with the shapes that values have there */
    uint32_t gate;
    FxWords tests;   /* those that only ops and loads lead to. It may be empty. */
    FxWords fetched; /* loads at the counter */
    FxWords common;  /* the other values that are the same for each element */
    FxWords spread;  /* values from outside the loop, which are an element's own */
    FxWords own;     /* the values that those reach */
    FxBallTest ball;
} FxTransposed;

FxTransposed fx_walk_transpose(FxArena *arena, const FxLanes *lanes, uint32_t walk);

/* The walk to which a loop only hands one range after another, or FX_NONE. All that the loop
 * carries goes straight through that walk, an element stops in both or in neither, and the walk's
 * body reads nothing else that the loop makes. */
uint32_t fx_walk_fed_by(const FxLanes *lanes, uint32_t loop);

#endif
