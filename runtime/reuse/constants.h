/* Passes that give the same words every time, such as those that make a mesh. The player runs them
 * once after each change of a param or of the frame's size, and keeps what they made. */
#ifndef FX_RUNTIME_REUSE_CONSTANTS_H
#define FX_RUNTIME_REUSE_CONSTANTS_H

#include "runtime/reuse/lifetimes.h"

/* Sets a flag for each pass, routine after routine. What the constant ones change ceases to be
 * temporary. False if memory has run out. */
bool fx_constants_find(const FxPlan *plan, FxLifetime *lifetimes, bool *is_constant);

#endif
