/* The passes that the device supplies itself, from shaders/: fill, copy, scan and sort. All heed
 * the queue's gates. */
#ifndef FX_RUNTIME_VULKAN_PASSES_H
#define FX_RUNTIME_VULKAN_PASSES_H

#include "runtime/vulkan/queue.h"

typedef struct {
    FxDeviceBuffer base;
    uint32_t stride; /* words from a column to the next */
    FxVulkanMemory memory;
} FxVulkanBuffer;

/* X(NAME, name, storage bindings) */
#define FX_VULKAN_SHADERS(X)     \
    X(FILL, fill, 1)             \
    X(COPY, copy, 2)             \
    X(SCAN_SUM, scan_sum, 2)     \
    X(SCAN_TILE, scan_tile, 3)   \
    X(BIN_SIZES, bin_sizes, 2)   \
    X(SORT_PAIRS, sort_pairs, 3) \
    X(SORT_COUNT, sort_count, 2) \
    X(SORT_MOVE, sort_move, 4)

typedef enum {
#define X(NAME, name, bindings) FX_SHADER_##NAME,
    FX_VULKAN_SHADERS(X)
#undef X
    FX_SHADER_COUNT
} FxVulkanShader;

/* Start one with its context and queue. Shaders load, and scratch grows, on first need. */
typedef struct {
    FxVulkanContext *context;
    FxVulkanQueue *queue;
    FxVulkanProgram programs[FX_SHADER_COUNT];
    FxVulkanMemory pairs[2], digit_table, tile_sums;
} FxVulkanPasses;

void fx_vulkan_passes_close(FxVulkanPasses *passes);

FxVulkanPlace fx_vulkan_place(FxDeviceColumn column);

FxStatus fx_vulkan_fill(FxVulkanPasses *passes, FxDeviceColumn target, uint32_t word,
                        FxError *error);
FxStatus fx_vulkan_copy(FxVulkanPasses *passes, FxDeviceColumn target, FxDeviceColumn source,
                        FxError *error);
FxStatus fx_vulkan_scan(FxVulkanPasses *passes, FxDeviceColumn target, FxDeviceColumn source,
                        FxError *error);
FxStatus fx_vulkan_sort(FxVulkanPasses *passes, const FxSort *sort, FxError *error);

#endif
