#include "runtime/vulkan/pipeline_cache.h"

#include "base/hash.h"

#include <stdlib.h>

static FxHash key_of(const VkPhysicalDeviceProperties *device, FxBytes code,
                     const VkSpecializationInfo *constants) {
    const uint32_t driver[] = {device->vendorID, device->deviceID, device->driverVersion};
    FxHash key = fx_hash(code.data, code.size);
    key = fx_hash_chain(key, driver, sizeof driver);
    key = fx_hash_chain(key, device->pipelineCacheUUID, VK_UUID_SIZE);
    return constants ? fx_hash_chain(key, constants->pData, constants->dataSize) : key;
}

FxKeptPipeline fx_vulkan_recall(FxVulkanContext *context, FxBytes code,
                                const VkSpecializationInfo *constants) {
    const FxPipelineStore *store = &context->options.pipelines;
    FxKeptPipeline kept = {0};
    if (!store->load)
        return kept;
    kept.key = key_of(&context->properties, code, constants);
    size_t size = 0;
    const void *old = store->load(store->context, kept.key, &size);
    kept.is_new = !old;
    const VkPipelineCacheCreateInfo info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO,
                                            .initialDataSize = old ? size : 0,
                                            .pInitialData = old};
    if (context->vk.CreatePipelineCache(context->device, &info, NULL, &kept.cache) != VK_SUCCESS)
        kept.cache = VK_NULL_HANDLE;
    return kept;
}

/* Some drivers give only a header. */
static void save(FxVulkanContext *context, FxKeptPipeline kept) {
    const FxPipelineStore *store = &context->options.pipelines;
    size_t size = 0;
    if (context->vk.GetPipelineCacheData(context->device, kept.cache, &size, NULL) != VK_SUCCESS ||
        size <= sizeof(VkPipelineCacheHeaderVersionOne))
        return;
    void *data = malloc(size);
    if (data &&
        context->vk.GetPipelineCacheData(context->device, kept.cache, &size, data) == VK_SUCCESS)
        store->save(store->context, kept.key, data, size);
    free(data);
}

void fx_vulkan_keep(FxVulkanContext *context, FxKeptPipeline kept, bool was_made) {
    if (!kept.cache)
        return;
    if (was_made && kept.is_new)
        save(context, kept);
    context->vk.DestroyPipelineCache(context->device, kept.cache, NULL);
}
