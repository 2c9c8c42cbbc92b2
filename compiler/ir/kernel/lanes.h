/* How a kernel's values and blocks behave when neighbouring elements run in the lanes of a vector.
 *
 * Lanes run along x and start at a multiple of their count. All that is found here holds for any
 * count that divides FX_NATIVE_LANES. */
#ifndef FX_COMPILER_IR_KERNEL_LANES_H
#define FX_COMPILER_IR_KERNEL_LANES_H

#include "compiler/ir/kernel/kernel.h"

typedef enum {
    FX_LANE_UNIFORM,     /* the same in every live lane */
    FX_LANE_CONSECUTIVE, /* a word that is the first lane's plus the lane's number */
    FX_LANE_VARYING,
} FxLaneShape;

#define FX_KIND(NAME) (1U << FX_INST_##NAME)

/* What is known of one instruction. */
typedef struct {
    FxLaneShape shape; /* of its value; a loop's is its counter */
    bool is_aligned;   /* a word whose first lane holds a multiple of the lane count */
    bool may_fold;     /* a float that the C compiler might work out */
    bool diverges;     /* an if or loop that some lanes may sit out */
    bool is_masked;    /* a select that must give its last operand in idle lanes */
    bool is_likely;    /* an if that some lane nearly always takes */
    bool has_queue;    /* a walk with a sieve: see walks.h */
    uint32_t owner;    /* the if, loop or call of a merge, carry, result or returned */
    uint32_t middle;   /* an if's else; what follows the carries, parameters or arguments */
    uint32_t end;      /* what closes an if, a loop or a function; what follows a whole call */
    uint32_t kinds;    /* of a function: FX_KIND of all that it runs, in its calls too */
    uint32_t cost;     /* of a function: fx_lanes_cost of its body */
} FxFact;

typedef struct {
    const FxInst *code;
    uint32_t count;
    FxFact *facts;
} FxLanes;

FxLanes fx_lanes_analyse(FxArena *arena, const FxKernel *kernel);

/* The most that a parameter may ask of a value: its FX_PARAMETER flags. */
uint32_t fx_lanes_as_parameter(const FxLanes *lanes, uint32_t value);
/* A function's first return, or its end if it has none. */
uint32_t fx_lanes_first_return(const FxLanes *lanes, uint32_t function);
/* Whether a loop walks the union of its lanes' ranges. */
bool fx_lanes_is_walk(const FxLanes *lanes, uint32_t loop);
/* Whether a carry only records why its loop stopped, and so is false at the start of every
 * iteration. */
bool fx_lanes_is_exit_flag(const FxLanes *lanes, uint32_t carry);
/* Whether lanes that leave a loop never need a carry again: nothing reads it after the loop, and
 * they cannot come back in, as they can in a walk. */
bool fx_lanes_is_scratch(const FxLanes *lanes, uint32_t carry);
bool fx_lanes_is_false(const FxLanes *lanes, uint32_t value);
/* The length of a loop's range if both its ends are constants and that is under `most`; else
 * `most`. */
uint32_t fx_lanes_span(const FxLanes *lanes, uint32_t loop, uint32_t most);
/* About how many vector instructions first..end take. */
uint32_t fx_lanes_cost(const FxLanes *lanes, uint32_t first, uint32_t end);

/* Which operand a merge of a diverging if starts as, before the other arm is blended over it: one
 * that is ready before the if, or FX_NONE. */
uint32_t fx_lanes_base(const FxLanes *lanes, uint32_t merge);

/* Whether `value` already equals `base` in the lanes that sit out the block opened by `block`, so
 * that it needs no blend at the block's end. To make that so it may set `is_masked` on selects. */
bool fx_lanes_keeps(FxLanes *lanes, uint32_t block, uint32_t value, uint32_t base);

#endif
