/* It reports a hazard that the validation layer does not know: a command buffer that copies to
 * mapped memory, and has no barrier afterwards that shows those words to the host. */
#include "tests/vulkan/stand_in.h"

#include <assert.h>
#include <stdbool.h>
#include <stdio.h>

enum {
    MOST_MAPPED = 256
};

static PFN_vkBindBufferMemory real_BindBufferMemory;
static PFN_vkMapMemory real_MapMemory;
static PFN_vkDestroyBuffer real_DestroyBuffer;
static PFN_vkCmdCopyBuffer real_CmdCopyBuffer;
static PFN_vkCmdPipelineBarrier real_CmdPipelineBarrier;
static PFN_vkEndCommandBuffer real_EndCommandBuffer;

static VkBuffer last_bound, mapped[MOST_MAPPED];
static VkDeviceMemory last_memory;
static bool owes_barrier;

static VkBuffer *find_mapped(VkBuffer buffer) {
    for (size_t i = 0; i < MOST_MAPPED; i++)
        if (mapped[i] == buffer)
            return &mapped[i];
    return NULL;
}

static VkResult own_BindBufferMemory(VkDevice device, VkBuffer buffer, VkDeviceMemory memory,
                                     VkDeviceSize at) {
    last_bound = buffer;
    last_memory = memory;
    return real_BindBufferMemory(device, buffer, memory, at);
}

static VkResult own_MapMemory(VkDevice device, VkDeviceMemory memory, VkDeviceSize at,
                              VkDeviceSize size, VkMemoryMapFlags flags, void **words) {
    VkBuffer *place = find_mapped(VK_NULL_HANDLE);
    assert(place && memory == last_memory);
    *place = last_bound;
    return real_MapMemory(device, memory, at, size, flags, words);
}

static void own_DestroyBuffer(VkDevice device, VkBuffer buffer,
                              const VkAllocationCallbacks *allocator) {
    VkBuffer *place = find_mapped(buffer);
    if (place)
        *place = VK_NULL_HANDLE;
    real_DestroyBuffer(device, buffer, allocator);
}

static void own_CmdCopyBuffer(VkCommandBuffer commands, VkBuffer from, VkBuffer to, uint32_t count,
                              const VkBufferCopy *regions) {
    owes_barrier |= find_mapped(to) != NULL;
    real_CmdCopyBuffer(commands, from, to, count, regions);
}

static bool shows_copies(VkAccessFlags from, VkAccessFlags to) {
    return from & (VK_ACCESS_TRANSFER_WRITE_BIT | VK_ACCESS_MEMORY_WRITE_BIT) &&
           to & (VK_ACCESS_HOST_READ_BIT | VK_ACCESS_MEMORY_READ_BIT);
}

/* NOLINTNEXTLINE(readability-function-size): the parameters are Vulkan's */
static void own_CmdPipelineBarrier(VkCommandBuffer commands, VkPipelineStageFlags from,
                                   VkPipelineStageFlags to, VkDependencyFlags flags, uint32_t count,
                                   const VkMemoryBarrier *memory, uint32_t buffer_count,
                                   const VkBufferMemoryBarrier *buffers, uint32_t image_count,
                                   const VkImageMemoryBarrier *images) {
    if (to & VK_PIPELINE_STAGE_HOST_BIT) {
        for (uint32_t i = 0; i < count; i++)
            owes_barrier &= !shows_copies(memory[i].srcAccessMask, memory[i].dstAccessMask);
        for (uint32_t i = 0; i < buffer_count; i++)
            owes_barrier &= !shows_copies(buffers[i].srcAccessMask, buffers[i].dstAccessMask);
    }
    real_CmdPipelineBarrier(commands, from, to, flags, count, memory, buffer_count, buffers,
                            image_count, images);
}

/* On standard output, as the layer does. */
static VkResult own_EndCommandBuffer(VkCommandBuffer commands) {
    if (owes_barrier)
        puts("SYNC-HAZARD-HOST-READ: no barrier shows a copy to the host");
    owes_barrier = false;
    return real_EndCommandBuffer(commands);
}

PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance, const char *name) {
    STAND_IN_FOR(BindBufferMemory)
    STAND_IN_FOR(MapMemory)
    STAND_IN_FOR(DestroyBuffer)
    STAND_IN_FOR(CmdCopyBuffer)
    STAND_IN_FOR(CmdPipelineBarrier)
    STAND_IN_FOR(EndCommandBuffer)
    return find_next(instance, name);
}
