/* One submission: its commands, the host memory that they read, and the times that they took. */
#ifndef FX_RUNTIME_VULKAN_BATCH_H
#define FX_RUNTIME_VULKAN_BATCH_H

#include "runtime/vulkan/memory.h"
#include "runtime/vulkan/program.h"

enum {
    FX_BATCH_ENTRIES = 256,
    FX_BATCH_WORDS = 1 << 19,
    FX_BATCH_ALIGNMENT = 64, /* words: the most that a driver may ask of a uniform buffer */
};

/* A command, or one of the passes of a chain. The entries from one reading of the clock to the
 * next share that time equally. */
typedef struct {
    FxVulkanProgram *program; /* null for a transfer, and for a chain's later passes */
    double invocations;
    FxTimeAccount account;
    bool is_clocked; /* the clock is read after it */
} FxBatchEntry;

typedef struct {
    VkCommandPool command_pool;
    VkCommandBuffer commands;
    VkDescriptorPool descriptors;
    VkQueryPool clock; /* or none */
    VkFence fence;
    FxVulkanMemory words; /* parameters and uploads */
    bool is_submitted;
    uint32_t words_used;
    uint32_t entry_count, readings;
    FxBatchEntry entries[FX_BATCH_ENTRIES];
} FxVulkanBatch;

/* By binding number. */
typedef struct {
    VkDescriptorBufferInfo buffers[1 + FX_VULKAN_MAX_STORAGE];
    VkBufferView texels[1 + FX_VULKAN_MAX_STORAGE];
} FxVulkanBindings;

FxStatus fx_vulkan_batch_open(FxVulkanContext *context, FxVulkanBatch *batch, FxError *error);
void fx_vulkan_batch_close(FxVulkanContext *context, FxVulkanBatch *batch);

/* Waits for it if it is submitted, and updates its programs' costs and its accounts. */
VkResult fx_vulkan_batch_retire(FxVulkanContext *context, FxVulkanBatch *batch);
/* Empties a batch that is not submitted, and starts recording. */
VkResult fx_vulkan_batch_begin(FxVulkanContext *context, FxVulkanBatch *batch);
VkResult fx_vulkan_batch_submit(FxVulkanContext *context, FxVulkanBatch *batch);

/* Takes some of `words`, which must have the room, and gives where they start. */
uint32_t fx_vulkan_batch_take(FxVulkanBatch *batch, uint32_t count);

/* Reads the clock after the entries so far, unless that has been done. */
void fx_vulkan_batch_clock(FxVulkanContext *context, FxVulkanBatch *batch);

/* The command of a dispatch. */
VkResult fx_vulkan_batch_dispatch(FxVulkanContext *context, FxVulkanBatch *batch,
                                  const FxVulkanProgram *program, const FxVulkanBindings *bindings,
                                  const uint32_t groups[3]);

#endif
