/* Puts a barrier only where two commands would race on a buffer, and names only the stages and
 * accesses that would. One that names transfers also flushes some GPUs' caches for pictures.
 *
 * The commands between two barriers are an epoch. A buffer knows the epochs in which each stage
 * last read and wrote it, and the queue how far each stage has been ordered after each other. */
#ifndef FX_RUNTIME_VULKAN_BARRIERS_H
#define FX_RUNTIME_VULKAN_BARRIERS_H

#include "runtime/vulkan/memory.h"

typedef struct {
    FxVulkanMemory *memory;
    bool is_written;
} FxVulkanUse;

/* Start one from all zeros. */
typedef struct {
    uint64_t barriers; /* so far: the present epoch is one more */
    /* By earlier stage and later: the last epoch that is done, and whose writes can be seen. */
    uint64_t done[FX_STAGE_COUNT][FX_STAGE_COUNT], seen[FX_STAGE_COUNT][FX_STAGE_COUNT];
    uint32_t for_host; /* a bit for each stage that has written mapped memory */
} FxVulkanOrder;

/* Orders the next command after those that it depends on. */
void fx_vulkan_order(FxVulkanContext *context, VkCommandBuffer commands, FxVulkanOrder *order,
                     FxVulkanStage stage, const FxVulkanUse *uses, uint32_t count);
/* Lets the host see what the commands so far wrote for it. */
void fx_vulkan_order_host(FxVulkanContext *context, VkCommandBuffer commands, FxVulkanOrder *order);

#endif
