/* Its clock moves one tick between readings, so no grid is cut into slices for being slow. */
#include "tests/vulkan/stand_in.h"

static VkResult tell_times(VkDevice device, VkQueryPool pool, uint32_t first, uint32_t count,
                           size_t size, void *data, VkDeviceSize stride, VkQueryResultFlags flags) {
    (void)device, (void)pool, (void)size, (void)stride, (void)flags;
    for (uint32_t i = 0; i < count; i++)
        ((uint64_t *)data)[i] = first + i;
    return VK_SUCCESS;
}

PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance, const char *name) {
    return strcmp(name, "vkGetQueryPoolResults") == 0 ? (PFN_vkVoidFunction)tell_times
                                                      : find_next(instance, name);
}
