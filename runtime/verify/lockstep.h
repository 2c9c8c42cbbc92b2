/* The lockstep device: it makes every call on two other devices, and compares all that the call
 * changes. */
#ifndef FX_RUNTIME_VERIFY_LOCKSTEP_H
#define FX_RUNTIME_VERIFY_LOCKSTEP_H

#include "runtime/device.h"

/* Where the two first disagreed. The call that found it failed with FX_BAD_INPUT. */
typedef struct {
    FxDeviceColumn column; /* no column: `element` is the number of a counter */
    uint32_t element;
    uint32_t count; /* of the column's elements that differ */
    uint64_t values[2];
    const char *devices[2];
} FxDifference;

/* The lockstep device owns the pair from now on, and closes it if this fails. Reads come from the
 * first. */
FxStatus fx_lockstep_open(FxDevice *const pair[2], FxDevice **device, FxError *error);

/* Takes the difference that a lockstep device has found, if it has. */
bool fx_lockstep_take_difference(FxDevice *device, FxDifference *difference);

#endif
