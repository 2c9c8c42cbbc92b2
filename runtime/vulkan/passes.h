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

/* X(NAME, name, storage bindings, workgroup size) */
#define FX_VULKAN_SHADERS(X)                      \
    X(FILL, fill, 1, FX_SHADER_GROUP)             \
    X(COPY, copy, 2, FX_SHADER_GROUP)             \
    X(SCAN_SUM, scan_sum, 2, FX_SHADER_GROUP)     \
    X(SCAN_TILE, scan_tile, 3, FX_SHADER_GROUP)   \
    X(BIN_SIZES, bin_sizes, 2, FX_SHADER_GROUP)   \
    X(SORT_PAIRS, sort_pairs, 3, FX_SHADER_GROUP) \
    X(SORT_COUNT, sort_count, 2, FX_SHADER_GROUP) \
    X(SORT_ROWS, sort_rows, 1, FX_SHADER_GROUP)   \
    X(SORT_MOVE, sort_move, 4, FX_SHADER_GROUP)   \
    X(RUN_COUNT, run_count, 2, FX_RUN_GROUP)      \
    X(RUN_MOVE, run_move, 4, FX_RUN_GROUP)

typedef enum {
#define X(NAME, name, bindings, group) FX_SHADER_##NAME,
    FX_VULKAN_SHADERS(X)
#undef X
    FX_SHADER_COUNT
} FxVulkanShader;

/* A fill or a copy of one or more columns that lie together. */
typedef struct {
    FxVulkanPlace target, source; /* a fill has no source */
    uint32_t word;
    uint32_t count, stride;
    FxTimeAccount account;
} FxVulkanTransfer;

/* Start one with its context and queue. Shaders load, and scratch grows, on first need. */
typedef struct {
    FxVulkanContext *context;
    FxVulkanQueue *queue;
    bool sorts_by_runs; /* see shaders/run_count.comp; either way gives the same order */
    FxVulkanProgram programs[FX_SHADER_COUNT];
    FxVulkanMemory pairs[2], digit_table, tile_sums;
    FxVulkanTransfer held; /* none if its count is 0 */
} FxVulkanPasses;

void fx_vulkan_passes_close(FxVulkanPasses *passes);

FxVulkanPlace fx_vulkan_place(FxDeviceColumn column);

/* These two hold their work back, so that an array's columns take one command and no barrier
 * between them. Anything else that uses the queue must first call fx_vulkan_flush_copy. */
FxStatus fx_vulkan_fill(FxVulkanPasses *passes, FxDeviceColumn target, uint32_t word,
                        FxError *error);
FxStatus fx_vulkan_copy(FxVulkanPasses *passes, FxDeviceColumn target, FxDeviceColumn source,
                        FxError *error);
void fx_vulkan_flush_copy(FxVulkanPasses *passes);

FxStatus fx_vulkan_scan(FxVulkanPasses *passes, FxDeviceColumn target, FxDeviceColumn source,
                        FxError *error);
FxStatus fx_vulkan_sort(FxVulkanPasses *passes, const FxSort *sort, FxError *error);

#endif
