/* Steady passes: those of a routine that some inputs do not reach. While only those inputs change,
 * as they do between the bands of a frame, the player runs such passes once and keeps what the
 * others read of them. */
#ifndef FX_RUNTIME_REUSE_STEADY_H
#define FX_RUNTIME_REUSE_STEADY_H

#include "runtime/reuse/lifetimes.h"

/* `input_varies` has a flag for each of the plan's inputs, and `is_steady` gets one for each pass
 * of the routine; a repeat's stands for its body. `is_constant` is for those passes too. What must
 * be kept ceases to be temporary. False if memory has run out. */
bool fx_steady_find(const FxPlan *plan, uint32_t routine, const bool *input_varies,
                    const bool *is_constant, FxLifetime *lifetimes, bool *is_steady);

#endif
