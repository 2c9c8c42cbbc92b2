/* Its device works at the worst pace for a host that shares memory with it, which the validation
 * layer cannot check. With $FX_PACE as "late", a submission starts only when the host waits for it,
 * so a host that reads too soon gets old words, and one that writes too soon spoils the work. With
 * "early" it is done before the call returns, so it spoils what the host has yet to read.
 *
 * It serves one device at a time, with no window. */
#include "tests/vulkan/stand_in.h"

#include <assert.h>
#include <stdbool.h>

enum {
    MOST_HELD = 64
};

static PFN_vkQueueSubmit real_QueueSubmit;
static PFN_vkQueueWaitIdle real_QueueWaitIdle;
static PFN_vkDeviceWaitIdle real_DeviceWaitIdle;
static PFN_vkWaitForFences real_WaitForFences;

static struct {
    VkQueue queue;
    VkCommandBuffer commands;
    VkFence fence;
} held[MOST_HELD];
static size_t first_held, end_held; /* which wrap */

static bool has_pace(const char *name) {
    const char *pace = getenv("FX_PACE");
    return pace && strcmp(pace, name) == 0;
}

static void release_until(size_t end) {
    for (; first_held < end; first_held++) {
        const size_t at = first_held % MOST_HELD;
        const VkSubmitInfo info = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                                   .commandBufferCount = 1,
                                   .pCommandBuffers = &held[at].commands};
        if (real_QueueSubmit(held[at].queue, 1, &info, held[at].fence) != VK_SUCCESS)
            abort();
    }
}

static void release(VkFence fence) {
    for (size_t i = first_held; i < end_held; i++)
        if (held[i % MOST_HELD].fence == fence)
            release_until(i + 1);
}

static VkResult own_QueueSubmit(VkQueue queue, uint32_t count, const VkSubmitInfo *infos,
                                VkFence fence) {
    assert(count == 1 && infos->commandBufferCount == 1 && end_held - first_held < MOST_HELD);
    assert(!infos->waitSemaphoreCount && !infos->signalSemaphoreCount);
    const size_t at = end_held++ % MOST_HELD;
    held[at].queue = queue;
    held[at].commands = *infos->pCommandBuffers;
    held[at].fence = fence;
    if (has_pace("late"))
        return VK_SUCCESS;
    release_until(end_held);
    return real_QueueWaitIdle(queue);
}

static VkResult own_WaitForFences(VkDevice device, uint32_t count, const VkFence *fences,
                                  VkBool32 all, uint64_t timeout) {
    for (uint32_t i = 0; i < count; i++)
        release(fences[i]);
    return real_WaitForFences(device, count, fences, all, timeout);
}

static VkResult own_DeviceWaitIdle(VkDevice device) {
    release_until(end_held);
    return real_DeviceWaitIdle(device);
}

PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance, const char *name) {
    if (strcmp(name, "vkQueueSubmit") == 0)
        real_QueueWaitIdle = (PFN_vkQueueWaitIdle)find_next(instance, "vkQueueWaitIdle");
    STAND_IN_FOR(QueueSubmit)
    STAND_IN_FOR(WaitForFences)
    STAND_IN_FOR(DeviceWaitIdle)
    return find_next(instance, name);
}
