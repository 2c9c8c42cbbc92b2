/* Vulkan buffers of words, each with its own memory. */
#ifndef FX_RUNTIME_VULKAN_MEMORY_H
#define FX_RUNTIME_VULKAN_MEMORY_H

#include "runtime/vulkan/context.h"

typedef enum {
    FX_MEMORY_DEVICE,
    FX_MEMORY_UPLOAD,   /* mapped, for the host to write; on the device if that can be mapped */
    FX_MEMORY_DOWNLOAD, /* mapped, for the host to read */
} FxMemoryKind;

/* What a command runs in. */
typedef enum {
    FX_STAGE_COMPUTE,
    FX_STAGE_TRANSFER,
    FX_STAGE_COUNT,
} FxVulkanStage;

/* All zero is none. */
typedef struct {
    VkBuffer buffer;
    VkDeviceMemory memory;
    VkBufferView texels; /* of device memory: as many of its words as a view can have */
    uint32_t *mapped;
    uint32_t size; /* words */
    /* For runtime/vulkan/barriers.h: its last write, and each stage's last read since. */
    FxVulkanStage writer;
    uint64_t written_in, read_in[FX_STAGE_COUNT];
} FxVulkanMemory;

/* Its content is undefined. After a failure it is none. */
FxStatus fx_vulkan_allocate(FxVulkanContext *context, FxMemoryKind kind, uint64_t words,
                            FxVulkanMemory *memory, FxError *error);
/* The device must be done with it. */
void fx_vulkan_release(FxVulkanContext *context, FxVulkanMemory *memory);

static inline VkDeviceSize fx_vulkan_bytes(uint64_t words) {
    return words * sizeof(uint32_t);
}

#endif
