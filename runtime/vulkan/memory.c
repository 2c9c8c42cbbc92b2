#include "runtime/vulkan/memory.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    MAPPED = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
};

/* Drivers list the plainest and fastest types first. */
static uint32_t find_type(const FxVulkanContext *context, uint32_t allowed, uint32_t wanted) {
    for (uint32_t i = 0; i < context->memory.memoryTypeCount; i++)
        if ((allowed >> i & 1) && (context->memory.memoryTypes[i].propertyFlags & wanted) == wanted)
            return i;
    return FX_NONE;
}

/* Vulkan promises every buffer a device-local type and a coherent one. It may lack the better kind
 * of mapped memory, or have little of it. */
static VkResult allocate_type(FxVulkanContext *context, VkMemoryRequirements needs,
                              FxMemoryKind kind, VkDeviceMemory *allocation) {
    static const uint32_t choices[][2] = {
        [FX_MEMORY_DEVICE] = {VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT},
        [FX_MEMORY_UPLOAD] = {MAPPED | VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, MAPPED},
        [FX_MEMORY_DOWNLOAD] = {MAPPED | VK_MEMORY_PROPERTY_HOST_CACHED_BIT, MAPPED},
    };
    VkResult result = VK_ERROR_OUT_OF_DEVICE_MEMORY;
    uint32_t tried = FX_NONE;
    for (uint32_t i = 0; i < 2 && choices[kind][i] && result == VK_ERROR_OUT_OF_DEVICE_MEMORY;
         i++) {
        const VkMemoryAllocateInfo request = {
            .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
            .allocationSize = needs.size,
            .memoryTypeIndex = find_type(context, needs.memoryTypeBits, choices[kind][i])};
        if (request.memoryTypeIndex != tried)
            result = context->vk.AllocateMemory(context->device, &request, NULL, allocation);
        tried = request.memoryTypeIndex;
    }
    return result;
}

static VkResult create_view(FxVulkanContext *context, FxVulkanMemory *memory) {
    const uint32_t most = context->properties.limits.maxTexelBufferElements;
    const VkBufferViewCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
        .buffer = memory->buffer,
        .format = VK_FORMAT_R32_UINT,
        .range = fx_vulkan_bytes(memory->size < most ? memory->size : most)};
    VkBufferView view = VK_NULL_HANDLE;
    const VkResult result = context->vk.CreateBufferView(context->device, &info, NULL, &view);
    if (result == VK_SUCCESS)
        memory->texels = view;
    return result;
}

static VkResult create(FxVulkanContext *context, FxMemoryKind kind, FxVulkanMemory *memory) {
    const FxVulkanApi *vk = &context->vk;
    VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                               .size = fx_vulkan_bytes(memory->size),
                               .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                                        VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                                        VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    if (kind == FX_MEMORY_DEVICE)
        info.usage |= VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT;
    if (kind == FX_MEMORY_UPLOAD)
        info.usage |= VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT;
    VkBuffer buffer = VK_NULL_HANDLE;
    VkResult result = vk->CreateBuffer(context->device, &info, NULL, &buffer);
    if (result != VK_SUCCESS)
        return result;
    memory->buffer = buffer;

    VkMemoryRequirements needs;
    vk->GetBufferMemoryRequirements(context->device, buffer, &needs);
    VkDeviceMemory allocation = VK_NULL_HANDLE;
    result = allocate_type(context, needs, kind, &allocation);
    if (result != VK_SUCCESS)
        return result;
    memory->memory = allocation;
    context->allocations++;

    result = vk->BindBufferMemory(context->device, buffer, allocation, 0);
    if (result != VK_SUCCESS)
        return result;
    if (kind == FX_MEMORY_DEVICE)
        return create_view(context, memory);
    void *mapped = NULL;
    result = vk->MapMemory(context->device, allocation, 0, VK_WHOLE_SIZE, 0, &mapped);
    memory->mapped = mapped;
    return result;
}

FxStatus fx_vulkan_allocate(FxVulkanContext *context, FxMemoryKind kind, uint64_t words,
                            FxVulkanMemory *memory, FxError *error) {
    const VkPhysicalDeviceLimits *limits = &context->properties.limits;
    *memory = (FxVulkanMemory){0};
    if (words > limits->maxStorageBufferRange / sizeof(uint32_t))
        return FX_FAIL(error, FX_MACHINE, "a buffer needs %" PRIu64 " bytes, and %s allows %u",
                       fx_vulkan_bytes(words), context->properties.deviceName,
                       limits->maxStorageBufferRange);
    if (context->allocations >= limits->maxMemoryAllocationCount)
        return FX_FAIL(error, FX_MACHINE, "the scene needs more than the %u buffers that %s allows",
                       limits->maxMemoryAllocationCount, context->properties.deviceName);
    memory->size = (uint32_t)words;
    const VkResult result = create(context, kind, memory);
    if (result != VK_SUCCESS)
        fx_vulkan_release(context, memory);
    char action[64];
    snprintf(action, sizeof action, "allocate %" PRIu64 " bytes", fx_vulkan_bytes(words));
    return fx_vulkan_check(result, action, error);
}

void fx_vulkan_release(FxVulkanContext *context, FxVulkanMemory *memory) {
    if (memory->texels)
        context->vk.DestroyBufferView(context->device, memory->texels, NULL);
    if (memory->buffer)
        context->vk.DestroyBuffer(context->device, memory->buffer, NULL);
    if (memory->memory) {
        context->vk.FreeMemory(context->device, memory->memory, NULL);
        context->allocations--;
    }
    *memory = (FxVulkanMemory){0};
}
