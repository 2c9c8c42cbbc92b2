/* What a presenter needs of a Vulkan device, beyond runtime/device.h. */
#ifndef FX_RUNTIME_VULKAN_DEVICE_H
#define FX_RUNTIME_VULKAN_DEVICE_H

#include "runtime/vulkan/passes.h"

/* Null for no device, or one of another kind. */
FxVulkanContext *fx_vulkan_context_of(FxDevice *device);
/* Records what they hold back, so that their queue can be used. Only on the device's own thread. */
FxVulkanPasses *fx_vulkan_passes_of(FxDevice *device);
/* The device then takes one more `close` to end. */
FxDevice *fx_vulkan_share(FxDevice *device);

#endif
