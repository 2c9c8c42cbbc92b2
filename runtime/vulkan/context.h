/* An open Vulkan device with one compute queue, and what its driver can do. */
#ifndef FX_RUNTIME_VULKAN_CONTEXT_H
#define FX_RUNTIME_VULKAN_CONTEXT_H

#include "runtime/vulkan/api.h"
#include "runtime/vulkan/float_controls.h"

typedef struct {
    FxVulkanApi vk;
    VkDevice device;
    VkQueue queue;
    uint32_t family;
    uint32_t timestamp_bits; /* 0 if the queue has no clock */
    VkPhysicalDeviceProperties properties;
    VkPhysicalDeviceMemoryProperties memory;
    FxFloatControls float_controls;
    uint32_t allocations; /* of device memory, which drivers limit */
} FxVulkanContext;

/* Everything under runtime/vulkan opens from all zeros, and is closed even if opening failed. */
FxStatus fx_vulkan_context_open(FxVulkanContext *context, uint32_t index, FxError *error);
void fx_vulkan_context_close(FxVulkanContext *context);

#endif
