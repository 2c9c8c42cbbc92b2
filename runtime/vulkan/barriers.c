#include "runtime/vulkan/barriers.h"

#include <string.h>

typedef struct {
    VkPipelineStageFlags stages;
    VkAccessFlags accesses;
} Scope;

static const struct {
    VkPipelineStageFlags stage;
    VkAccessFlags read, write;
} flags[FX_STAGE_COUNT] = {
    [FX_STAGE_COMPUTE] = {VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_ACCESS_SHADER_READ_BIT,
                          VK_ACCESS_SHADER_WRITE_BIT},
    [FX_STAGE_TRANSFER] = {VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_READ_BIT,
                           VK_ACCESS_TRANSFER_WRITE_BIT},
};

/* `readers` and `writers` have a bit for each stage. Reads need only be over. */
static void barrier(FxVulkanContext *context, VkCommandBuffer commands, uint32_t readers,
                    uint32_t writers, Scope after) {
    Scope before = {0};
    for (uint32_t stage = 0; stage < FX_STAGE_COUNT; stage++) {
        before.stages |= (readers | writers) >> stage & 1 ? flags[stage].stage : 0;
        before.accesses |= writers >> stage & 1 ? flags[stage].write : 0;
    }
    const VkMemoryBarrier memory = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                    .srcAccessMask = before.accesses,
                                    .dstAccessMask = after.accesses};
    context->vk.CmdPipelineBarrier(commands, before.stages, after.stages, 0, writers != 0, &memory,
                                   0, NULL, 0, NULL);
}

/* Whatever comes after a write comes after all that the write waited for. */
static void note(FxVulkanOrder *order, FxVulkanStage stage, FxVulkanUse use) {
    FxVulkanMemory *memory = use.memory;
    if (!use.is_written) {
        memory->read_in[stage] = order->barriers + 1;
        return;
    }
    memset(memory->read_in, 0, sizeof memory->read_in);
    memory->written_in = order->barriers + 1;
    memory->writer = stage;
    order->for_host |= (uint32_t)(memory->mapped != NULL) << stage;
}

void fx_vulkan_order(FxVulkanContext *context, VkCommandBuffer commands, FxVulkanOrder *order,
                     FxVulkanStage stage, const FxVulkanUse *uses, uint32_t count) {
    uint32_t readers = 0;
    uint32_t writers = 0;
    for (const FxVulkanUse *use = uses; use < uses + count; use++) {
        const FxVulkanMemory *memory = use->memory;
        if (memory->written_in > order->seen[memory->writer][stage])
            writers |= 1U << memory->writer;
        for (uint32_t reader = 0; use->is_written && reader < FX_STAGE_COUNT; reader++)
            if (memory->read_in[reader] > order->done[reader][stage])
                readers |= 1U << reader;
    }
    if (readers | writers) {
        barrier(context, commands, readers, writers,
                (Scope){flags[stage].stage, flags[stage].read | flags[stage].write});
        order->barriers++;
    }
    for (uint32_t earlier = 0; earlier < FX_STAGE_COUNT; earlier++) {
        if ((readers | writers) >> earlier & 1)
            order->done[earlier][stage] = order->barriers;
        if (writers >> earlier & 1)
            order->seen[earlier][stage] = order->barriers;
    }
    for (uint32_t i = 0; i < count; i++)
        note(order, stage, uses[i]);
}

void fx_vulkan_order_host(FxVulkanContext *context, VkCommandBuffer commands,
                          FxVulkanOrder *order) {
    if (!order->for_host)
        return;
    barrier(context, commands, 0, order->for_host,
            (Scope){VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT});
    order->barriers++;
    order->for_host = 0;
}
