/* One submission: its commands, the host memory that they read, and the times that they took. */
#ifndef FX_RUNTIME_VULKAN_BATCH_H
#define FX_RUNTIME_VULKAN_BATCH_H

#include "runtime/vulkan/memory.h"
#include "runtime/vulkan/program.h"

enum {
    FX_BATCH_DISPATCHES = 256,
    FX_BATCH_WORDS = 1 << 19,
    FX_BATCH_ALIGNMENT = 64, /* words: the most that a driver may ask of a uniform buffer */
};

typedef struct {
    FxVulkanProgram *program;
    double invocations;
} FxBatchDispatch;

typedef struct {
    VkCommandPool command_pool;
    VkCommandBuffer commands;
    VkDescriptorPool descriptors;
    VkQueryPool clock; /* a time before the first dispatch and one after each; or none */
    VkFence fence;
    FxVulkanMemory words; /* parameters and uploads */
    FxVulkanMemory grids; /* a VkDispatchIndirectCommand a dispatch */
    bool is_submitted;
    uint32_t words_used;
    uint32_t dispatch_count;
    FxBatchDispatch dispatches[FX_BATCH_DISPATCHES];
} FxVulkanBatch;

FxStatus fx_vulkan_batch_open(FxVulkanContext *context, FxVulkanBatch *batch, FxError *error);
void fx_vulkan_batch_close(FxVulkanContext *context, FxVulkanBatch *batch);

/* Waits for it if it is submitted, and updates its programs' costs. */
VkResult fx_vulkan_batch_retire(FxVulkanContext *context, FxVulkanBatch *batch);
/* Empties a batch that is not submitted, and starts recording. */
VkResult fx_vulkan_batch_begin(FxVulkanContext *context, FxVulkanBatch *batch);
VkResult fx_vulkan_batch_submit(FxVulkanContext *context, FxVulkanBatch *batch);

/* Takes some of `words`, which must have the room, and gives where they start. */
uint32_t fx_vulkan_batch_take(FxVulkanBatch *batch, uint32_t count);

/* Records a dispatch, for which there must be room. `buffers` has one for each binding. */
VkResult fx_vulkan_batch_dispatch(FxVulkanContext *context, FxVulkanBatch *batch,
                                  FxVulkanProgram *program, const VkDescriptorBufferInfo *buffers,
                                  const uint32_t groups[3], bool is_indirect);

#endif
