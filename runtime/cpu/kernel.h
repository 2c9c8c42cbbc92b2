/* Native kernels: loading them from memory, and running them over a grid on the pool. */
#ifndef FX_RUNTIME_CPU_KERNEL_H
#define FX_RUNTIME_CPU_KERNEL_H

#include "format/native.h"
#include "runtime/cpu/object.h"
#include "runtime/cpu/pool.h"
#include "runtime/device.h"

typedef struct {
    FxDeviceKernel base;
    FxObject object;
    FxNativeKernel *entry;
    double element_nanoseconds; /* in recent runs, summed over threads; 0 before the first */
} FxCpuKernel;

typedef uint64_t FxCounters[FX_MAX_COUNTERS];

FxStatus fx_cpu_kernel_load(const FxKernelCode *code, FxTarget target, FxCpuKernel **kernel,
                            FxError *error);
void fx_cpu_kernel_free(FxCpuKernel *kernel);

/* `grid` is all of the work. `counters` has a row for each thread of the pool, and so has `windows`
 * unless it is null, as it may be for one thread or a kernel that does not scatter. */
void fx_cpu_kernel_run(FxCpuKernel *kernel, FxPool *pool, const FxNativeWork *grid,
                       FxCounters *counters, FxNativeWindow *windows);

#endif
