/* Invariant passes: those of a routine that do not depend on some chosen inputs. While only those
 * inputs change, as they do between the bands of a frame, the player runs such passes once and
 * keeps their results. */
#ifndef FX_RUNTIME_REUSE_INVARIANT_H
#define FX_RUNTIME_REUSE_INVARIANT_H

#include "runtime/reuse/lifetimes.h"

/* `input_varies` has a flag for each of the plan's inputs, and `is_invariant` gets one for each
 * pass of the routine; a repeat's stands for its body. `is_constant` is for those passes too. What
 * must be kept ceases to be temporary. False if memory has run out. */
bool fx_invariants_find(const FxPlan *plan, uint32_t routine, const bool *input_varies,
                        const bool *is_constant, FxLifetime *lifetimes, bool *is_invariant);

#endif
