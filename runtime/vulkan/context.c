#include "runtime/vulkan/context.h"

#include "runtime/float_mode.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_FAMILIES = 16,
    CRAMPED_BUFFERS = 3,
};

static FxStatus find_family(FxVulkanContext *context, VkPhysicalDevice physical, FxError *error) {
    VkQueueFamilyProperties families[MAX_FAMILIES];
    uint32_t count = MAX_FAMILIES;
    context->vk.GetPhysicalDeviceQueueFamilyProperties(physical, &count, families);
    for (uint32_t i = 0; i < count; i++) {
        if (families[i].queueFlags & VK_QUEUE_COMPUTE_BIT) {
            context->family = i;
            context->timestamp_bits = families[i].timestampValidBits;
            return FX_OK;
        }
    }
    return FX_FAIL(error, FX_MACHINE, "%s cannot run compute shaders",
                   context->properties.deviceName);
}

static FxStatus has_extension(const FxVulkanApi *vk, VkPhysicalDevice physical, const char *name,
                              bool *has, FxError *error) {
    const char *action = "list the device's extensions";
    uint32_t count = 0;
    FX_TRY(fx_vulkan_check(vk->EnumerateDeviceExtensionProperties(physical, NULL, &count, NULL),
                           action, error));
    VkExtensionProperties *extensions = calloc(count + 1, sizeof *extensions);
    const VkResult result =
        extensions ? vk->EnumerateDeviceExtensionProperties(physical, NULL, &count, extensions)
                   : VK_ERROR_OUT_OF_HOST_MEMORY;
    for (uint32_t i = 0; result == VK_SUCCESS && i < count; i++)
        *has = *has || strcmp(extensions[i].extensionName, name) == 0;
    free(extensions);
    return fx_vulkan_check(result, action, error);
}

static FxFloatControls float_controls(const FxVulkanApi *vk, VkPhysicalDevice physical) {
    VkPhysicalDeviceFloatControlsProperties offered = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FLOAT_CONTROLS_PROPERTIES};
    VkPhysicalDeviceProperties2 properties = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &offered};
    vk->GetPhysicalDeviceProperties2(physical, &properties);
    return (FxFloatControls){.round_to_even = offered.shaderRoundingModeRTEFloat32,
                             .keep_specials = offered.shaderSignedZeroInfNanPreserveFloat32,
                             .flush_to_zero = offered.shaderDenormFlushToZeroFloat32};
}

/* NVIDIA's driver offers no mode for subnormals. It flushes them and rounds to even, unless it is
 * asked to round to even: then it keeps them. So that is left to the self-test where it can be. */
FxFloatControls fx_vulkan_controls(const FxVulkanContext *context, bool flush) {
    FxFloatControls controls = context->float_controls;
    controls.round_to_even &= controls.flush_to_zero || flush;
    return controls;
}

/* A driver on the CPU starts its threads here, and a thread inherits its maker's mode for floats.
 * If that is the kernels' mode the self-test passes with no flushing by hand, which is faster. */
static VkResult start_driver(FxVulkanContext *context, const VkDeviceCreateInfo *info,
                             VkDevice *device) {
    if (!context->is_on_cpu)
        return context->vk.CreateDevice(context->physical, info, NULL, device);
    const uint64_t mode = fx_exchange_float_mode(FX_KERNEL_FLOAT_MODE);
    const VkResult result = context->vk.CreateDevice(context->physical, info, NULL, device);
    fx_exchange_float_mode(mode);
    return result;
}

static FxStatus create_device(FxVulkanContext *context, VkPhysicalDevice physical, FxError *error) {
    const char *extensions[] = {VK_KHR_SHADER_FLOAT_CONTROLS_EXTENSION_NAME,
                                VK_KHR_SWAPCHAIN_EXTENSION_NAME};
    bool has_controls = false;
    FX_TRY(has_extension(&context->vk, physical, extensions[0], &has_controls, error));
    if (context->vk.has_surfaces)
        FX_TRY(has_extension(&context->vk, physical, extensions[1], &context->can_present, error));
    if (has_controls)
        context->float_controls = float_controls(&context->vk, physical);

    const float priority = 0.5F;
    const VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                           .queueFamilyIndex = context->family,
                                           .queueCount = 1,
                                           .pQueuePriorities = &priority};
    /* Kernels from fxc check their own indices, but a pack can come from anywhere. */
    const VkPhysicalDeviceFeatures features = {.robustBufferAccess = VK_TRUE};
    const VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                     .queueCreateInfoCount = 1,
                                     .pQueueCreateInfos = &queue,
                                     .enabledExtensionCount =
                                         (uint32_t)has_controls + context->can_present,
                                     .ppEnabledExtensionNames = extensions + !has_controls,
                                     .pEnabledFeatures = &features};
    VkDevice device = NULL;
    FX_TRY(fx_vulkan_check(start_driver(context, &info, &device), "open the device", error));
    context->device = device;
    context->vk.GetDeviceQueue(device, context->family, 0, &context->queue);
    return FX_OK;
}

FxStatus fx_vulkan_context_open(FxVulkanContext *context, uint32_t index, FxError *error) {
    FX_TRY(fx_vulkan_api_open(&context->vk, error));
    if (index >= context->vk.device_count)
        return FX_FAIL(error, FX_MACHINE, "there is no device vulkan:%u; the last is vulkan:%u",
                       index, context->vk.device_count - 1);
    if (context->options.is_for_window)
        FX_TRY(fx_vulkan_api_reopen_for_window(&context->vk, &index, error));
    VkPhysicalDevice physical = context->physical = context->vk.devices[index];
    context->queue_lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    context->vk.GetPhysicalDeviceProperties(physical, &context->properties);
    context->vk.GetPhysicalDeviceMemoryProperties(physical, &context->memory);
    if (context->options.is_cramped)
        context->properties.limits.maxPerStageDescriptorStorageBuffers = CRAMPED_BUFFERS;
    context->is_on_cpu = context->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU &&
                         !context->options.acts_as_gpu;
    FX_TRY(find_family(context, physical, error));
    return create_device(context, physical, error);
}

void fx_vulkan_context_close(FxVulkanContext *context) {
    if (context->device)
        context->vk.DestroyDevice(context->device, NULL);
    fx_vulkan_api_close(&context->vk);
}

void fx_vulkan_context_idle(FxVulkanContext *context) {
    pthread_mutex_lock(&context->queue_lock);
    context->vk.DeviceWaitIdle(context->device);
    pthread_mutex_unlock(&context->queue_lock);
}
