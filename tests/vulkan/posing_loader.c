/* Its devices pose as the VkPhysicalDeviceType of each digit of $FX_DEVICE_TYPES in turn.
 *
 * Lavapipe then keeps subnormals, as some GPUs do, so kernels flush them by hand. With $FX_FLUSHES
 * set it flushes them itself, as others do, and its cache has most kernels from a run unposed. */
#include "runtime/float_mode.h"
#include "tests/vulkan/stand_in.h"

#include <stdio.h>

static PFN_vkEnumeratePhysicalDevices real_list;
static PFN_vkGetPhysicalDeviceProperties real_describe;
static PFN_vkCreateDevice real_CreateDevice;
static VkInstance last_instance;

static void describe(VkPhysicalDevice device, VkPhysicalDeviceProperties *properties) {
    static const char *const names[] = {"other", "integrated", "discrete", "virtual", "processor"};
    VkPhysicalDevice devices[8];
    uint32_t count = sizeof devices / sizeof(VkPhysicalDevice);
    real_list(last_instance, &count, devices);
    real_describe(device, properties);
    const char *types = getenv("FX_DEVICE_TYPES");
    for (uint32_t i = 0; types && i < count && types[i]; i++) {
        if (devices[i] != device)
            continue;
        properties->deviceType = (VkPhysicalDeviceType)(types[i] - '0');
        snprintf(properties->deviceName, sizeof properties->deviceName, "%s %u",
                 names[properties->deviceType], i);
    }
}

/* The driver's threads inherit the mode. */
static VkResult own_CreateDevice(VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
                                 const VkAllocationCallbacks *allocator, VkDevice *device) {
    if (!getenv("FX_FLUSHES"))
        return real_CreateDevice(physical, info, allocator, device);
    const uint64_t mode = fx_exchange_float_mode(FX_KERNEL_FLOAT_MODE);
    const VkResult result = real_CreateDevice(physical, info, allocator, device);
    fx_exchange_float_mode(mode);
    return result;
}

PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance, const char *name) {
    STAND_IN_FOR(CreateDevice)
    if (strcmp(name, "vkGetPhysicalDeviceProperties") != 0)
        return find_next(instance, name);
    last_instance = instance;
    real_list = (PFN_vkEnumeratePhysicalDevices)find_next(instance, "vkEnumeratePhysicalDevices");
    real_describe = (PFN_vkGetPhysicalDeviceProperties)find_next(instance, name);
    return (PFN_vkVoidFunction)describe;
}
