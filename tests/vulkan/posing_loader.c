/* A stand-in for libvulkan.so.1 that passes all on to $FX_REAL_LOADER, but whose devices pose as
 * the VkPhysicalDeviceType of each digit of $FX_DEVICE_TYPES in turn. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan.h>

static PFN_vkEnumeratePhysicalDevices real_list;
static PFN_vkGetPhysicalDeviceProperties real_describe;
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

PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance, const char *name);
PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance, const char *name) {
    void *loader = dlopen(getenv("FX_REAL_LOADER"), RTLD_NOW | RTLD_LOCAL);
    const PFN_vkGetInstanceProcAddr find =
        (PFN_vkGetInstanceProcAddr)dlsym(loader, "vkGetInstanceProcAddr");
    if (strcmp(name, "vkGetPhysicalDeviceProperties") != 0)
        return find(instance, name);
    last_instance = instance;
    real_list = (PFN_vkEnumeratePhysicalDevices)find(instance, "vkEnumeratePhysicalDevices");
    real_describe = (PFN_vkGetPhysicalDeviceProperties)find(instance, name);
    return (PFN_vkVoidFunction)describe;
}
