#include "bench/radv/driver.h"

#include "base/arena.h"
#include "base/hash.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan.h>

enum {
    MOST_PIPELINES = 1 << 14,
    MOST_EXTENSIONS = 16,
    MOST_STATISTICS = 64,
};

static PFN_vkGetInstanceProcAddr find;
static VkInstance last_instance;
static FxHash last_module;

static struct {
    FxHash key;
    Figures figures;
} known[MOST_PIPELINES];
static size_t known_count;

#define REAL(call) ((PFN_vk##call)find(last_instance, "vk" #call))

static void require(bool holds, const char *what) {
    if (holds)
        return;
    fprintf(stderr, "the driver gives no %s\n", what);
    exit(EXIT_FAILURE);
}

static VkResult create_device(VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
                              const VkAllocationCallbacks *allocator, VkDevice *device) {
    const char *names[MOST_EXTENSIONS] = {VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME};
    for (uint32_t i = 0; i < info->enabledExtensionCount && i + 1 < MOST_EXTENSIONS; i++)
        names[i + 1] = info->ppEnabledExtensionNames[i];
    const VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR feature = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR,
        (void *)info->pNext, VK_TRUE};
    VkDeviceCreateInfo wider = *info;
    wider.pNext = &feature;
    wider.enabledExtensionCount++;
    wider.ppEnabledExtensionNames = names;
    return REAL(CreateDevice)(physical, &wider, allocator, device);
}

static VkResult create_module(VkDevice device, const VkShaderModuleCreateInfo *info,
                              const VkAllocationCallbacks *allocator, VkShaderModule *module) {
    last_module = fx_hash(info->pCode, info->codeSize);
    return REAL(CreateShaderModule)(device, info, allocator, module);
}

static uint64_t statistic(const VkPipelineExecutableStatisticKHR *all, uint32_t count,
                          const char *name) {
    uint32_t at = 0;
    while (at < count && strcmp(all[at].name, name) != 0)
        at++;
    require(at < count, name);
    return all[at].value.u64;
}

static Figures measure(VkDevice device, VkComputePipelineCreateInfo info) {
    info.flags |= VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR;
    VkPipelineExecutableInfoKHR part = {.sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR};
    require(REAL(CreateComputePipelines)(device, VK_NULL_HANDLE, 1, &info, NULL, &part.pipeline) ==
                VK_SUCCESS,
            "pipeline");
    VkPipelineExecutableStatisticKHR all[MOST_STATISTICS] = {0};
    uint32_t count = MOST_STATISTICS;
    for (uint32_t i = 0; i < count; i++)
        all[i].sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR;
    require(REAL(GetPipelineExecutableStatisticsKHR)(device, &part, &count, all) == VK_SUCCESS,
            "statistics");
    REAL(DestroyPipeline)(device, part.pipeline, NULL);
#define X(field, name) .field = statistic(all, count, name),
    return (Figures){FIGURES(X)};
#undef X
}

/* libfx makes one at a time, straight after its module. The handle is never used. */
static VkResult create_pipeline(VkDevice device, VkPipelineCache cache, uint32_t count,
                                const VkComputePipelineCreateInfo *info,
                                const VkAllocationCallbacks *allocator, VkPipeline *pipeline) {
    (void)cache, (void)count, (void)allocator;
    const VkSpecializationInfo *constants = info->stage.pSpecializationInfo;
    const FxHash key =
        constants ? fx_hash_chain(last_module, constants->pData, constants->dataSize) : last_module;
    size_t at = 0;
    while (at < known_count && !fx_hash_equal(known[at].key, key))
        at++;
    if (at == MOST_PIPELINES)
        return VK_ERROR_TOO_MANY_OBJECTS;
    if (at == known_count) {
        known[known_count++].key = key;
        known[at].figures = measure(device, *info);
    }
    on_pipeline(&known[at].figures);
    *pipeline = (VkPipeline)&known[at];
    return VK_SUCCESS;
}

/* With no clock, libfx asks for no times. */
static void list_families(VkPhysicalDevice physical, uint32_t *count,
                          VkQueueFamilyProperties *families) {
    REAL(GetPhysicalDeviceQueueFamilyProperties)(physical, count, families);
    for (uint32_t i = 0; families && i < *count; i++)
        families[i].timestampValidBits = 0;
}

/* The card has no memory, so the host's stands in, and only what is mapped is ever touched. */
static void list_memory(VkPhysicalDevice physical, VkPhysicalDeviceMemoryProperties *memory) {
    (void)physical;
    *memory = (VkPhysicalDeviceMemoryProperties){1, {{~0U, 0}}, 1, {{UINT64_MAX, ~0U}}};
}

/* A buffer's handle is its size. */
static VkResult create_buffer(VkDevice device, const VkBufferCreateInfo *info,
                              const VkAllocationCallbacks *allocator, uint64_t *buffer) {
    (void)device, (void)allocator;
    *buffer = info->size;
    return VK_SUCCESS;
}

static void tell_needs(VkDevice device, uint64_t buffer, VkMemoryRequirements *needs) {
    (void)device;
    *needs = (VkMemoryRequirements){buffer, 1, 1};
}

static VkResult allocate(VkDevice device, const VkMemoryAllocateInfo *info,
                         const VkAllocationCallbacks *allocator, void **memory) {
    (void)device, (void)allocator;
    *memory = calloc(info->allocationSize, 1);
    return *memory ? VK_SUCCESS : VK_ERROR_OUT_OF_DEVICE_MEMORY;
}

static VkResult map(VkDevice device, char *memory, VkDeviceSize at, VkDeviceSize size,
                    VkMemoryMapFlags flags, void **mapped) {
    (void)device, (void)size, (void)flags;
    *mapped = memory + at;
    return VK_SUCCESS;
}

static void release(VkDevice device, void *memory, const VkAllocationCallbacks *allocator) {
    (void)device, (void)allocator;
    free(memory);
}

/* Whatever its arguments are. */
static VkResult do_nothing(void) {
    return VK_SUCCESS;
}

/* Of the other calls, the driver gets only those that making a pipeline needs. */
static PFN_vkVoidFunction find_own(VkInstance instance, const char *name) {
    static const struct {
        const char *name;
        PFN_vkVoidFunction call;
    } own[] = {
        {"vkCreateDevice", (PFN_vkVoidFunction)create_device},
        {"vkCreateShaderModule", (PFN_vkVoidFunction)create_module},
        {"vkCreateComputePipelines", (PFN_vkVoidFunction)create_pipeline},
        {"vkGetPhysicalDeviceQueueFamilyProperties", (PFN_vkVoidFunction)list_families},
        {"vkGetPhysicalDeviceMemoryProperties", (PFN_vkVoidFunction)list_memory},
        {"vkCreateBuffer", (PFN_vkVoidFunction)create_buffer},
        {"vkGetBufferMemoryRequirements", (PFN_vkVoidFunction)tell_needs},
        {"vkAllocateMemory", (PFN_vkVoidFunction)allocate},
        {"vkMapMemory", (PFN_vkVoidFunction)map},
        {"vkFreeMemory", (PFN_vkVoidFunction)release},
    };
    static const char *const needed[] = {"Instance",     "Enumerate", "PhysicalDevice",
                                         "ShaderModule", "Layout",    "DestroyDevice"};
    last_instance = instance;
    for (size_t i = 0; i < FX_COUNT_OF(own); i++)
        if (strcmp(name, own[i].name) == 0)
            return own[i].call;
    for (size_t i = 0; i < FX_COUNT_OF(needed); i++)
        if (strstr(name, needed[i]))
            return find(instance, name);
    return (PFN_vkVoidFunction)do_nothing;
}

/* NOLINTBEGIN(bugprone-reserved-identifier) */
void *__real_dlsym(void *library, const char *name);
void *__wrap_dlsym(void *library, const char *name);
void *__wrap_dlsym(void *library, const char *name) {
    if (strcmp(name, "vkGetInstanceProcAddr") != 0)
        return __real_dlsym(library, name);
    find = (PFN_vkGetInstanceProcAddr)__real_dlsym(library, name);
    return (void *)find_own;
}
/* NOLINTEND(bugprone-reserved-identifier) */
