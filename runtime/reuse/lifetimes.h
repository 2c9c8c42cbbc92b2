/* When each of a plan's buffers holds something that is still needed.
 *
 * A temporary is a buffer that only one routine uses, and of which each run overwrites every column
 * before it reads any. Temporaries whose lifetimes do not overlap can share storage. */
#ifndef FX_RUNTIME_REUSE_LIFETIMES_H
#define FX_RUNTIME_REUSE_LIFETIMES_H

#include "format/plan.h"

typedef struct {
    uint32_t routine;     /* FX_NONE: it is no temporary, and lasts from run to run */
    uint32_t first, last; /* passes; an output lives until one past the routine's last */
    bool is_in_system;
    bool spans_seek;     /* so simulations may run while it lives */
    bool may_be_skipped; /* a guard decides whether it is written */
} FxLifetime;

/* Fills in one for each buffer of a checked plan. False if memory has run out. */
bool fx_lifetimes_find(const FxPlan *plan, FxLifetime *lifetimes);
/* Sets a flag for each pass, routine after routine: whether it is a copy whose source is not needed
 * afterwards. False if memory has run out. */
bool fx_lifetimes_find_moves(const FxPlan *plan, const FxLifetime *lifetimes, bool *is_move);

#endif
