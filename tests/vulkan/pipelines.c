/* What a driver has compiled goes to the host's store, and comes back. Software drivers keep
 * nothing, so stand-ins give their caches some content. */
#include "base/hash.h"
#include "runtime/vulkan/device.h"
#include "tests/vulkan/fixture.h"

enum {
    MOST_KEPT = 4,
    KEPT_SIZE = 100,
};

static struct {
    PFN_vkCreatePipelineCache create;
    size_t size; /* of what the driver gives */
    uint32_t count, recalled;
    FxHash keys[MOST_KEPT];
    char bytes[MOST_KEPT][KEPT_SIZE];
} store;

static const void *load_kept(void *context, FxHash key, size_t *size) {
    (void)context;
    *size = KEPT_SIZE;
    for (uint32_t i = 0; i < store.count; i++)
        if (fx_hash_equal(store.keys[i], key))
            return store.bytes[i];
    return NULL;
}

static void save_kept(void *context, FxHash key, const void *bytes, size_t size) {
    (void)context;
    assert_true(store.count < MOST_KEPT && size == KEPT_SIZE);
    store.keys[store.count] = key;
    memcpy(store.bytes[store.count++], bytes, size);
}

static VkResult create(VkDevice device, const VkPipelineCacheCreateInfo *info,
                       const VkAllocationCallbacks *allocator, VkPipelineCache *cache) {
    store.recalled += info->initialDataSize == KEPT_SIZE &&
                      ((const char *)info->pInitialData)[KEPT_SIZE - 1] == 'k';
    return store.create(device, &(VkPipelineCacheCreateInfo){.sType = info->sType}, allocator,
                        cache);
}

static VkResult give_data(VkDevice device, VkPipelineCache cache, size_t *size, void *data) {
    (void)device, (void)cache;
    *size = store.size;
    if (data)
        memset(data, 'k', store.size);
    return VK_SUCCESS;
}

static void expect_after_loading(Fixture *fixture, uint32_t word, uint32_t kept,
                                 uint32_t recalled) {
    const Draft draft = new_draft(fixture, 1);
    put_store(draft, 0, 0, put_word(draft, word));
    load(fixture, compile(fixture, draft));
    assert_int_equal(store.count, kept);
    assert_int_equal(store.recalled, recalled);
}

static void each_program_is_kept_once(void **state) {
    Fixture *fixture = *state;
    FxVulkanContext *context = fx_vulkan_context_of(fixture->device);
    memset(&store, 0, sizeof store);
    store.create = context->vk.CreatePipelineCache;
    context->vk.CreatePipelineCache = create;
    context->vk.GetPipelineCacheData = give_data;
    context->options.pipelines = (FxPipelineStore){load_kept, save_kept, NULL};

    store.size = sizeof(VkPipelineCacheHeaderVersionOne);
    expect_after_loading(fixture, 1, 0, 0);
    store.size = KEPT_SIZE;
    expect_after_loading(fixture, 1, 1, 0);
    expect_after_loading(fixture, 1, 1, 1);
    expect_after_loading(fixture, 2, 2, 1);
    fx_vulkan_set_flush(fixture->device, true);
    expect_after_loading(fixture, 2, 3, 1);
    context->properties.driverVersion++;
    expect_after_loading(fixture, 2, 4, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {DEVICE_TEST(each_program_is_kept_once)};
    return run_on_devices(tests, FX_COUNT_OF(tests), false);
}
