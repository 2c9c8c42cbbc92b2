/* A device that does everything on two others, and compares all that each call changes. */
#ifndef FX_RUNTIME_VERIFY_TWIN_H
#define FX_RUNTIME_VERIFY_TWIN_H

#include "runtime/device.h"

/* Where the two first disagreed. The call that found it failed with FX_BAD_INPUT. */
typedef struct {
    FxDeviceColumn column; /* no column: `element` is the number of a counter */
    uint32_t element;
    uint32_t count; /* of the column's elements that differ */
    uint64_t values[2];
    const char *devices[2];
} FxDifference;

/* The twin owns the pair from now on, and closes it if this fails. Reads come from the first. */
FxStatus fx_twin_open(FxDevice *const pair[2], FxDevice **device, FxError *error);

/* Takes the difference that a twin has found, if it has. */
bool fx_twin_take_difference(FxDevice *device, FxDifference *difference);

#endif
