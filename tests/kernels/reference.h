/* What a kernel means, written plainly from ops.h and kernel.h. It shares no arithmetic with the
 * compiler, so it is the judge of every device. */
#ifndef FX_TESTS_KERNELS_REFERENCE_H
#define FX_TESTS_KERNELS_REFERENCE_H

#include "tests/kernels/job.h"

/* One op on the bits of its operands. Sets `*is_unsure` for a result just under the least normal
 * number, which a device may round up or flush. */
uint32_t reference_op(FxOp op, uint32_t a, uint32_t b, uint32_t c, bool *is_unsure);

/* Runs a job in place. False if an op was unsure. */
bool reference_run(const FxKernel *kernel, Job *job);

#endif
