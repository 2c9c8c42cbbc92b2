/* The Vulkan loader, opened at run time so that libfx works without one, and the devices it has. */
#ifndef FX_RUNTIME_VULKAN_API_H
#define FX_RUNTIME_VULKAN_API_H

#include "runtime/device.h"

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan.h>

#define FX_VULKAN_FUNCTIONS(X)                \
    X(DestroyInstance)                        \
    X(AllocateCommandBuffers)                 \
    X(AllocateDescriptorSets)                 \
    X(AllocateMemory)                         \
    X(BeginCommandBuffer)                     \
    X(BindBufferMemory)                       \
    X(CmdBindDescriptorSets)                  \
    X(CmdBindPipeline)                        \
    X(CmdCopyBuffer)                          \
    X(CmdCopyBufferToImage)                   \
    X(CmdDispatch)                            \
    X(CmdFillBuffer)                          \
    X(CmdPipelineBarrier)                     \
    X(CmdResetQueryPool)                      \
    X(CmdWriteTimestamp)                      \
    X(CreateBuffer)                           \
    X(CreateBufferView)                       \
    X(CreateCommandPool)                      \
    X(CreateComputePipelines)                 \
    X(CreateDescriptorPool)                   \
    X(CreateDescriptorSetLayout)              \
    X(CreateDevice)                           \
    X(CreateFence)                            \
    X(CreatePipelineCache)                    \
    X(CreatePipelineLayout)                   \
    X(CreateQueryPool)                        \
    X(CreateShaderModule)                     \
    X(DestroyBuffer)                          \
    X(DestroyBufferView)                      \
    X(DestroyCommandPool)                     \
    X(DestroyDescriptorPool)                  \
    X(DestroyDescriptorSetLayout)             \
    X(DestroyDevice)                          \
    X(DestroyFence)                           \
    X(DestroyPipeline)                        \
    X(DestroyPipelineCache)                   \
    X(DestroyPipelineLayout)                  \
    X(DestroyQueryPool)                       \
    X(DestroyShaderModule)                    \
    X(DeviceWaitIdle)                         \
    X(EndCommandBuffer)                       \
    X(EnumerateDeviceExtensionProperties)     \
    X(EnumeratePhysicalDevices)               \
    X(FreeMemory)                             \
    X(GetBufferMemoryRequirements)            \
    X(GetDeviceQueue)                         \
    X(GetPhysicalDeviceMemoryProperties)      \
    X(GetPhysicalDeviceProperties)            \
    X(GetPhysicalDeviceProperties2)           \
    X(GetPhysicalDeviceQueueFamilyProperties) \
    X(GetPipelineCacheData)                   \
    X(GetQueryPoolResults)                    \
    X(MapMemory)                              \
    X(QueueSubmit)                            \
    X(ResetCommandPool)                       \
    X(ResetDescriptorPool)                    \
    X(ResetFences)                            \
    X(UpdateDescriptorSets)                   \
    X(WaitForFences)

/* These are null, or must not be called, unless a context `can_present`. */
#define FX_VULKAN_WINDOW_FUNCTIONS(X)          \
    X(AcquireNextImageKHR)                     \
    X(CreateSwapchainKHR)                      \
    X(DestroySurfaceKHR)                       \
    X(DestroySwapchainKHR)                     \
    X(GetPhysicalDeviceSurfaceCapabilitiesKHR) \
    X(GetPhysicalDeviceSurfaceFormatsKHR)      \
    X(GetPhysicalDeviceSurfacePresentModesKHR) \
    X(GetPhysicalDeviceSurfaceSupportKHR)      \
    X(GetSwapchainImagesKHR)                   \
    X(QueuePresentKHR)

typedef struct {
    void *library;
    VkInstance instance;
    VkPhysicalDevice devices[FX_MAX_VULKAN_DEVICES]; /* those with Vulkan 1.1, discrete first */
    uint32_t device_count;
    bool has_surfaces;
#define X(name) PFN_vk##name name;
    FX_VULKAN_FUNCTIONS(X)
    FX_VULKAN_WINDOW_FUNCTIONS(X)
#undef X
} FxVulkanApi;

/* Succeeds only with at least one device. After a failure there is nothing to close. */
FxStatus fx_vulkan_api_open(FxVulkanApi *api, FxError *error);
/* With the extensions for surfaces. Devices may then come in another order, so it moves `index` to
 * the same one. */
FxStatus fx_vulkan_api_reopen_for_window(FxVulkanApi *api, uint32_t *index, FxError *error);
void fx_vulkan_api_close(FxVulkanApi *api);

static inline bool fx_vulkan_is_hardware(const VkPhysicalDeviceProperties *properties) {
    return properties->deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU &&
           properties->deviceType != VK_PHYSICAL_DEVICE_TYPE_OTHER;
}

/* Unless `result` is success, fails with "Vulkan could not ACTION: REASON". */
FxStatus fx_vulkan_check(VkResult result, const char *action, FxError *error);

#endif
