/* Runs kernels of any length on a driver that caps their loops. lavapipe 22 gives the invocations
 * that run in step 65,535 iterations in all, and then silently ends every loop.
 *
 * On such a driver the host waits for each kernel that has a loop, and sees whether it was cut
 * short. If so it is undone and run again in the form of resumable.h, as often as it takes. */
#ifndef FX_RUNTIME_VULKAN_LOOP_CAP_H
#define FX_RUNTIME_VULKAN_LOOP_CAP_H

#include "runtime/vulkan/queue.h"

/* Start one with its context and queue. */
typedef struct {
    FxVulkanContext *context;
    FxVulkanQueue *queue;
    /* The first of every launch's uses. After a run, the host can read the whole run's report. */
    FxVulkanMemory report;
    FxVulkanMemory backups[FX_VULKAN_MAX_STORAGE];
} FxVulkanLoopCap;

/* Sets the context's `loop_budget`. It tries a long loop, unless the device is a discrete or
 * integrated GPU. */
FxStatus fx_vulkan_find_loop_cap(FxVulkanLoopCap *cap, FxError *error);
void fx_vulkan_loop_cap_close(FxVulkanLoopCap *cap);

/* Runs a kernel as it is. `scattered` has a bit for each use that it scatters to, and those are put
 * back if it is cut short. */
FxStatus fx_vulkan_try_whole(FxVulkanLoopCap *cap, const FxVulkanLaunch *launch, uint64_t scattered,
                             FxError *error);
/* Runs a resumable one to its end. An invocation needs `words`. */
FxStatus fx_vulkan_run_resumable(FxVulkanLoopCap *cap, const FxVulkanLaunch *launch, uint32_t words,
                                 FxError *error);

#endif
