/* Random kernels, with jobs to run them on. A seed gives the same trial everywhere. */
#ifndef FX_TESTS_KERNELS_GENERATE_H
#define FX_TESTS_KERNELS_GENERATE_H

#include "tests/kernels/rig.h"

Trial generate_trial(FxArena *arena, uint32_t seed);
/* One that the C back end runs two vectors at a time, unless it is too long. */
Trial generate_twinned_trial(FxArena *arena, uint32_t seed);

#endif
