/* The self-test, which shows whether a device gives the promised bits. */
#ifndef FX_RUNTIME_VERIFY_SELF_TEST_H
#define FX_RUNTIME_VERIFY_SELF_TEST_H

#include "runtime/device.h"

/* Wrong answers are FX_OK with `*has_passed` false, and `error` then names the device and them. A
 * plan without a self-test passes. */
FxStatus fx_self_test_run(const FxPlan *plan, FxDevice *device, bool *has_passed, FxError *error);
/* The same for the device's own sorts and scans, which a driver compiles as it does kernels. */
FxStatus fx_self_test_sorts(FxDevice *device, bool *has_passed, FxError *error);

#endif
