/* Loads and runs kernels, whatever caps a driver has on their loops and their buffers. */
#ifndef FX_RUNTIME_VULKAN_KERNEL_H
#define FX_RUNTIME_VULKAN_KERNEL_H

#include "runtime/vulkan/loop_cap.h"
#include "runtime/vulkan/pools.h"

/* What the kernels of a device share. */
typedef struct {
    FxVulkanContext *context;
    FxVulkanQueue *queue;
    FxVulkanLoopCap loop_cap;
    FxVulkanPools pools;
    FxVulkanChains chains;
    uint32_t parameters[FX_SPIRV_MAX_PARAMETERS];
} FxVulkanRunner;

FxStatus fx_vulkan_runner_open(FxVulkanContext *context, FxVulkanQueue *queue,
                               FxVulkanRunner *runner, FxError *error);
void fx_vulkan_runner_close(FxVulkanRunner *runner);

FxStatus fx_vulkan_new_kernel(FxVulkanRunner *runner, const FxKernelCode *code, bool flush,
                              FxDeviceKernel **result, FxError *error);
void fx_vulkan_free_kernel(FxVulkanRunner *runner, FxDeviceKernel *base);

/* The kernel reports to `report`, unless the host had to wait for it. Then `*waited` is set to the
 * words of its report. */
FxStatus fx_vulkan_dispatch(FxVulkanRunner *runner, const FxDispatch *work, FxVulkanMemory *report,
                            const uint32_t **waited, FxError *error);

/* For a report that says that a loop was cut short. */
FxStatus fx_vulkan_fail_cut_short(const FxVulkanContext *context, FxError *error);

#endif
