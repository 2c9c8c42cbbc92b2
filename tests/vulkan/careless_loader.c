/* It spoils barriers, so that a check of them can be seen to fail. It takes from each the
 * VkAccessFlags in $FX_DROP_ACCESS. With $FX_DROP_OUTER set, it leaves out those that come before
 * or after all the work of a command buffer, and so only order one submission after another. */
#include "tests/vulkan/stand_in.h"

#include <assert.h>
#include <stdbool.h>

enum {
    MOST_HELD = 8
};

/* X(name, parameters, arguments), for each command that is work */
#define WORK(X)                                                                                   \
    X(CmdDispatch, (VkCommandBuffer commands, uint32_t x, uint32_t y, uint32_t z),                \
      (commands, x, y, z))                                                                        \
    X(CmdFillBuffer,                                                                              \
      (VkCommandBuffer commands, VkBuffer to, VkDeviceSize at, VkDeviceSize size, uint32_t word), \
      (commands, to, at, size, word))                                                             \
    X(CmdCopyBuffer,                                                                              \
      (VkCommandBuffer commands, VkBuffer from, VkBuffer to, uint32_t count,                      \
       const VkBufferCopy *regions),                                                              \
      (commands, from, to, count, regions))

static PFN_vkCmdPipelineBarrier real_CmdPipelineBarrier;
static PFN_vkEndCommandBuffer real_EndCommandBuffer;

/* Barriers wait here until more work shows that they are not the last. */
static struct {
    VkPipelineStageFlags from, to;
    VkMemoryBarrier memory;
} held[MOST_HELD];
static uint32_t held_count;
static bool has_work;

/* One on a buffer is widened to all memory. */
/* NOLINTNEXTLINE(readability-function-size): the parameters are Vulkan's */
static void own_CmdPipelineBarrier(VkCommandBuffer commands, VkPipelineStageFlags from,
                                   VkPipelineStageFlags to, VkDependencyFlags flags, uint32_t count,
                                   const VkMemoryBarrier *memory, uint32_t buffer_count,
                                   const VkBufferMemoryBarrier *buffers, uint32_t image_count,
                                   const VkImageMemoryBarrier *images) {
    (void)commands, (void)flags, (void)image_count, (void)images;
    if (!has_work && getenv("FX_DROP_OUTER"))
        return;
    assert(held_count < MOST_HELD);
    VkMemoryBarrier whole = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER};
    for (uint32_t i = 0; i < count + buffer_count; i++) {
        whole.srcAccessMask |=
            i < count ? memory[i].srcAccessMask : buffers[i - count].srcAccessMask;
        whole.dstAccessMask |=
            i < count ? memory[i].dstAccessMask : buffers[i - count].dstAccessMask;
    }
    const char *dropped = getenv("FX_DROP_ACCESS");
    const VkAccessFlags kept = dropped ? ~(VkAccessFlags)strtoul(dropped, NULL, 0) : ~0U;
    whole.srcAccessMask &= kept;
    whole.dstAccessMask &= kept;
    held[held_count].from = from;
    held[held_count].to = to;
    held[held_count++].memory = whole;
}

static void begin_work(VkCommandBuffer commands) {
    for (uint32_t i = 0; i < held_count; i++)
        real_CmdPipelineBarrier(commands, held[i].from, held[i].to, 0, 1, &held[i].memory, 0, NULL,
                                0, NULL);
    held_count = 0;
    has_work = true;
}

static VkResult own_EndCommandBuffer(VkCommandBuffer commands) {
    if (!getenv("FX_DROP_OUTER"))
        begin_work(commands);
    held_count = 0;
    has_work = false;
    return real_EndCommandBuffer(commands);
}

#define X(name, parameters, arguments)  \
    static PFN_vk##name real_##name;    \
    static void own_##name parameters { \
        begin_work(commands);           \
        real_##name arguments;          \
    }
WORK(X)
#undef X

PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance, const char *name) {
#define X(call, parameters, arguments) STAND_IN_FOR(call)
    WORK(X)
#undef X
    STAND_IN_FOR(CmdPipelineBarrier)
    STAND_IN_FOR(EndCommandBuffer)
    return find_next(instance, name);
}
