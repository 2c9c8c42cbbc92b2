#include "runtime/vulkan/swapchain.h"

enum {
    MAX_FORMATS = 256,
    MAX_MODES = 16,
    /* A window that nobody can see may never give an image back, and the player's next picture
     * waits while it is asked. So once it has given none, it is only polled. */
    ACQUIRE_NANOSECONDS = 50 * 1000 * 1000,
    POLL_NANOSECONDS = 100 * 1000,
};

/* Bytes are copied as they are, so whether a format decodes sRGB makes no difference. */
static bool choose_format(FxVulkanContext *context, FxVulkanSwapchain *chain) {
    VkSurfaceFormatKHR formats[MAX_FORMATS];
    uint32_t count = MAX_FORMATS;
    if (context->vk.GetPhysicalDeviceSurfaceFormatsKHR(context->physical, chain->surface, &count,
                                                       formats) < 0)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        const VkFormat format = chain->format = formats[i].format;
        chain->is_blue_first =
            format == VK_FORMAT_B8G8R8A8_UNORM || format == VK_FORMAT_B8G8R8A8_SRGB;
        if (formats[i].colorSpace == VK_COLOR_SPACE_SRGB_NONLINEAR_KHR &&
            (chain->is_blue_first || format == VK_FORMAT_R8G8B8A8_UNORM ||
             format == VK_FORMAT_R8G8B8A8_SRGB))
            return true;
    }
    return false;
}

/* On Wayland a FIFO present waits, with the queue locked, until the window is next drawn, and a
 * hidden one is not. Every Wayland driver has a mailbox, which neither waits nor tears. */
static VkPresentModeKHR choose_mode(const FxVulkanContext *context, VkSurfaceKHR surface) {
    VkPresentModeKHR modes[MAX_MODES];
    uint32_t count = MAX_MODES;
    const VkResult result = context->vk.GetPhysicalDeviceSurfacePresentModesKHR(
        context->physical, surface, &count, modes);
    for (uint32_t i = 0; result >= 0 && i < count; i++)
        if (modes[i] == VK_PRESENT_MODE_MAILBOX_KHR)
            return modes[i];
    return VK_PRESENT_MODE_FIFO_KHR;
}

FxStatus fx_vulkan_swapchain_open(FxVulkanContext *context, VkSurfaceKHR surface,
                                  FxVulkanSwapchain *chain, FxError *error) {
    const FxVulkanApi *vk = &context->vk;
    *chain = (FxVulkanSwapchain){.surface = surface, .is_outdated = true};
    VkBool32 is_reached = VK_FALSE;
    VkSurfaceCapabilitiesKHR offered;
    const char *action = "look at the window";
    FX_TRY(fx_vulkan_check(vk->GetPhysicalDeviceSurfaceSupportKHR(
                               context->physical, context->family, surface, &is_reached),
                           action, error));
    if (!is_reached)
        return FX_FAIL(error, FX_MACHINE, "%s cannot reach this display",
                       context->properties.deviceName);
    FX_TRY(fx_vulkan_check(
        vk->GetPhysicalDeviceSurfaceCapabilitiesKHR(context->physical, surface, &offered), action,
        error));
    if (!(offered.supportedUsageFlags & VK_IMAGE_USAGE_TRANSFER_DST_BIT) ||
        !choose_format(context, chain))
        return FX_FAIL(error, FX_MACHINE, "%s cannot copy 8-bit sRGB pixels to this display",
                       context->properties.deviceName);
    chain->mode = choose_mode(context, surface);
    const VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    return fx_vulkan_check(vk->CreateFence(context->device, &fence, NULL, &chain->fence),
                           "set up the window", error);
}

void fx_vulkan_swapchain_close(FxVulkanContext *context, FxVulkanSwapchain *chain) {
    if (!chain->surface)
        return;
    fx_vulkan_context_idle(context);
    context->vk.DestroySwapchainKHR(context->device, chain->swapchain, NULL);
    context->vk.DestroyFence(context->device, chain->fence, NULL);
    context->vk.DestroySurfaceKHR(context->vk.instance, chain->surface, NULL);
    *chain = (FxVulkanSwapchain){0};
}

static uint32_t clamp(uint32_t value, uint32_t low, uint32_t high) {
    return value < low ? low : value > high ? high : value;
}

static VkResult remake(FxVulkanContext *context, FxVulkanSwapchain *chain) {
    const FxVulkanApi *vk = &context->vk;
    VkSurfaceCapabilitiesKHR offered;
    VkResult result =
        vk->GetPhysicalDeviceSurfaceCapabilitiesKHR(context->physical, chain->surface, &offered);
    if (result != VK_SUCCESS)
        return result;
    const VkExtent2D low = offered.minImageExtent;
    const VkExtent2D high = offered.maxImageExtent;
    chain->extent = (VkExtent2D){clamp(chain->wanted.width, low.width, high.width),
                                 clamp(chain->wanted.height, low.height, high.height)};
    if (!chain->extent.width || !chain->extent.height)
        return VK_NOT_READY;
    /* Every pixel is opaque, so any way of compositing will do. The lowest bit is the plainest. */
    const VkFlags alphas = offered.supportedCompositeAlpha;
    const VkSwapchainCreateInfoKHR info = {.sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
                                           .surface = chain->surface,
                                           .minImageCount = offered.minImageCount,
                                           .imageFormat = chain->format,
                                           .imageColorSpace = VK_COLOR_SPACE_SRGB_NONLINEAR_KHR,
                                           .imageExtent = chain->extent,
                                           .imageArrayLayers = 1,
                                           .imageUsage = VK_IMAGE_USAGE_TRANSFER_DST_BIT,
                                           .preTransform = offered.currentTransform,
                                           .compositeAlpha =
                                               (VkCompositeAlphaFlagBitsKHR)(alphas & -alphas),
                                           .presentMode = chain->mode,
                                           .clipped = VK_TRUE,
                                           .oldSwapchain = chain->swapchain};
    VkSwapchainKHR made = VK_NULL_HANDLE;
    fx_vulkan_context_idle(context);
    result = vk->CreateSwapchainKHR(context->device, &info, NULL, &made);
    vk->DestroySwapchainKHR(context->device, chain->swapchain, NULL);
    chain->swapchain = result == VK_SUCCESS ? made : VK_NULL_HANDLE;
    uint32_t count = FX_MAX_SWAPCHAIN_IMAGES;
    if (result == VK_SUCCESS)
        result = vk->GetSwapchainImagesKHR(context->device, made, &count, chain->images);
    chain->is_outdated = result != VK_SUCCESS;
    return result;
}

/* A change of the window is no failure. */
static VkResult note_result(FxVulkanSwapchain *chain, VkResult result) {
    chain->is_outdated |= result == VK_SUBOPTIMAL_KHR || result == VK_ERROR_OUT_OF_DATE_KHR;
    if (result == VK_ERROR_OUT_OF_DATE_KHR || result == VK_TIMEOUT)
        return VK_NOT_READY;
    return result == VK_SUBOPTIMAL_KHR ? VK_SUCCESS : result;
}

static VkResult take_image(FxVulkanContext *context, FxVulkanSwapchain *chain, uint64_t timeout) {
    const VkResult result =
        note_result(chain, chain->is_outdated ? remake(context, chain) : VK_SUCCESS);
    if (result != VK_SUCCESS)
        return result;
    return note_result(chain,
                       context->vk.AcquireNextImageKHR(context->device, chain->swapchain, timeout,
                                                       NULL, chain->fence, &chain->image));
}

VkResult fx_vulkan_swapchain_acquire(FxVulkanContext *context, FxVulkanSwapchain *chain,
                                     VkExtent2D wanted, uint32_t *image) {
    const FxVulkanApi *vk = &context->vk;
    chain->is_outdated |=
        wanted.width != chain->wanted.width || wanted.height != chain->wanted.height;
    chain->wanted = wanted;
    const uint64_t timeout = chain->is_starved ? POLL_NANOSECONDS : ACQUIRE_NANOSECONDS;
    VkResult result = chain->has_image ? VK_SUCCESS : take_image(context, chain, timeout);
    if (result == VK_SUCCESS) {
        result = note_result(
            chain, vk->WaitForFences(context->device, 1, &chain->fence, VK_TRUE, timeout));
        chain->has_image = result != VK_SUCCESS;
    }
    chain->is_starved = result != VK_SUCCESS;
    *image = chain->image;
    return result == VK_SUCCESS ? vk->ResetFences(context->device, 1, &chain->fence) : result;
}

VkResult fx_vulkan_swapchain_present(FxVulkanContext *context, FxVulkanSwapchain *chain,
                                     uint32_t image) {
    const VkPresentInfoKHR info = {.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                                   .swapchainCount = 1,
                                   .pSwapchains = &chain->swapchain,
                                   .pImageIndices = &image};
    pthread_mutex_lock(&context->queue_lock);
    const VkResult result = context->vk.QueuePresentKHR(context->queue, &info);
    pthread_mutex_unlock(&context->queue_lock);
    return note_result(chain, result);
}
