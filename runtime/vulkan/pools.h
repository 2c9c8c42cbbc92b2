/* Runs a kernel that has more buffers than a driver can bind.
 *
 * Its smallest buffers are copied end to end into pools before each dispatch, and those that it
 * changes are copied back. Its module is rewritten to find them there, by a table of offsets at the
 * start of the first pool. */
#ifndef FX_RUNTIME_VULKAN_POOLS_H
#define FX_RUNTIME_VULKAN_POOLS_H

#include "runtime/vulkan/passes.h"

/* Which of a program's buffers stands for each of a kernel's bindings. The pools come first. */
typedef struct {
    uint32_t most;       /* buffers that the program can have */
    uint32_t pool_count; /* 0 until it is planned */
    uint32_t buffer_count;
    uint8_t *buffers; /* one a binding */
} FxVulkanPooling;

/* What the kernels of a device take turns with. Start one with its context and queue. */
typedef struct {
    FxVulkanContext *context;
    FxVulkanQueue *queue;
    FxVulkanMemory memory[FX_VULKAN_MAX_STORAGE];
    uint64_t sizes[FX_VULKAN_MAX_STORAGE];
    uint32_t offsets[FX_MAX_BINDINGS];
} FxVulkanPools;

void fx_vulkan_pools_close(FxVulkanPools *pools);

/* Lays out a dispatch's buffers, and gives whether each pool is within the driver's limit. */
bool fx_vulkan_lay_out_pools(FxVulkanPools *pools, const FxVulkanPooling *pooling,
                             const FxDispatch *work);
/* Plans a pooling that suits a dispatch, and lays it out. */
FxStatus fx_vulkan_plan_pools(FxVulkanPools *pools, FxVulkanPooling *pooling,
                              const FxDispatch *work, FxError *error);
FxStatus fx_rewrite_for_pools(FxSpirv *module, const FxVulkanPooling *pooling,
                              uint32_t binding_count, FxError *error);

/* These two go round the launch of what was last laid out. */
FxStatus fx_vulkan_fill_pools(FxVulkanPools *pools, const FxVulkanPooling *pooling,
                              const FxDispatch *work, FxError *error);
void fx_vulkan_drain_pools(FxVulkanPools *pools, const FxVulkanPooling *pooling,
                           const FxDispatch *work);

#endif
