/* A device that computes nothing, and fails the test on any argument that device.h forbids. */
#ifndef FX_TESTS_RUNTIME_STRICT_H
#define FX_TESTS_RUNTIME_STRICT_H

#include "runtime/player_parts.h"

typedef struct {
    FxDevice base;
    uint32_t buffers, kernels, gates; /* alive now */
    uint32_t made, writes;            /* ever */
    uint32_t budget;                  /* calls left, after which each is FX_MACHINE */
} StrictDevice;

/* A player on `device`, with a memory limit of a megabyte. */
FxPlayer *strict_player(const FxPlan *plan, StrictDevice *device);

#endif
