/* Runs a plan's self-test, which shows whether a device's arithmetic gives the promised bits. */
#ifndef FX_RUNTIME_VERIFY_SELF_TEST_H
#define FX_RUNTIME_VERIFY_SELF_TEST_H

#include "runtime/device.h"

/* Wrong answers are FX_OK with `*has_passed` false, and `error` then names the device and them. A
 * plan without a self-test passes. */
FxStatus fx_self_test_run(const FxPlan *plan, FxDevice *device, bool *has_passed, FxError *error);

#endif
