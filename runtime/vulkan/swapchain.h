/* A window's surface and its images, which are filled by copying. */
#ifndef FX_RUNTIME_VULKAN_SWAPCHAIN_H
#define FX_RUNTIME_VULKAN_SWAPCHAIN_H

#include "runtime/vulkan/context.h"

enum {
    FX_MAX_SWAPCHAIN_IMAGES = 16
};

typedef struct {
    VkSurfaceKHR surface;
    VkFence fence;
    VkFormat format;
    bool is_blue_first;
    VkPresentModeKHR mode;
    VkSwapchainKHR swapchain;
    VkExtent2D wanted; /* the window's size, as the host last gave it */
    VkExtent2D extent; /* that of the images */
    bool is_outdated;
    bool is_starved; /* the last try gave no image */
    bool has_image;  /* `image` is acquired, but the display may still be reading it */
    uint32_t image;
    VkImage images[FX_MAX_SWAPCHAIN_IMAGES];
} FxVulkanSwapchain;

/* Takes the surface over. */
FxStatus fx_vulkan_swapchain_open(FxVulkanContext *context, VkSurfaceKHR surface,
                                  FxVulkanSwapchain *chain, FxError *error);
void fx_vulkan_swapchain_close(FxVulkanContext *context, FxVulkanSwapchain *chain);

/* Gives an image that is free, or VK_NOT_READY, and never waits long. The images are made again if
 * the window changed. */
VkResult fx_vulkan_swapchain_acquire(FxVulkanContext *context, FxVulkanSwapchain *chain,
                                     VkExtent2D wanted, uint32_t *image);
/* The work that fills the image must be done. It too may give VK_NOT_READY. */
VkResult fx_vulkan_swapchain_present(FxVulkanContext *context, FxVulkanSwapchain *chain,
                                     uint32_t image);

#endif
