/* An open Vulkan device with one compute queue, and what its driver can do. */
#ifndef FX_RUNTIME_VULKAN_CONTEXT_H
#define FX_RUNTIME_VULKAN_CONTEXT_H

#include "runtime/vulkan/api.h"
#include "runtime/vulkan/float_controls.h"

#include <pthread.h>

typedef struct {
    FxVulkanApi vk;
    VkPhysicalDevice physical;
    VkDevice device;
    VkQueue queue;
    pthread_mutex_t queue_lock; /* a presenter submits from another thread */
    FxVulkanOptions options;    /* the one field that may be set before it is opened */
    bool is_on_cpu;
    bool can_present;
    uint32_t family;
    uint32_t timestamp_bits; /* 0 if the queue has no clock */
    uint32_t loop_budget;    /* for fx_make_resumable; 0 if the driver has no cap on loops */
    VkPhysicalDeviceProperties properties;
    VkPhysicalDeviceMemoryProperties memory;
    FxFloatControls float_controls; /* those that it offers */
    _Atomic uint32_t allocations;   /* of device memory, which drivers limit */
} FxVulkanContext;

/* Everything under runtime/vulkan opens from all zeros, and is closed even if opening failed. */
FxStatus fx_vulkan_context_open(FxVulkanContext *context, uint32_t index, FxError *error);
void fx_vulkan_context_close(FxVulkanContext *context);
/* Those to ask for, in a kernel that does or does not flush subnormals by hand. */
FxFloatControls fx_vulkan_controls(const FxVulkanContext *context, bool flush);
/* Waits for all that has been submitted. */
void fx_vulkan_context_idle(FxVulkanContext *context);

#endif
