/* The passes that the device supplies itself, fill, copy, scan and sort. */
#ifndef FX_RUNTIME_VULKAN_PASSES_H
#define FX_RUNTIME_VULKAN_PASSES_H

#include "runtime/vulkan/chains.h"

typedef struct {
    FxDeviceBuffer base;
    uint32_t stride; /* words from a column to the next */
    FxVulkanMemory memory;
} FxVulkanBuffer;

/* X(NAME, name, storage bindings, workgroup size) */
#define FX_VULKAN_SHADERS(X)                      \
    X(SCAN_SUM, scan_sum, 2, FX_SHADER_GROUP)     \
    X(SCAN_TILE, scan_tile, 3, FX_SHADER_GROUP)   \
    X(BIN_SIZES, bin_sizes, 2, FX_SHADER_GROUP)   \
    X(SORT_COUNT, sort_count, 4, FX_SHADER_GROUP) \
    X(SORT_ROWS, sort_rows, 1, FX_SHADER_GROUP)   \
    X(SORT_MOVE, sort_move, 4, FX_SHADER_GROUP)   \
    X(RUN_PAIRS, run_pairs, 3, FX_SHADER_GROUP)   \
    X(RUN_COUNT, run_count, 2, FX_RUN_GROUP)      \
    X(RUN_MOVE, run_move, 3, FX_RUN_GROUP)

typedef enum {
#define X(NAME, name, bindings, group) FX_SHADER_##NAME,
    FX_VULKAN_SHADERS(X)
#undef X
    FX_SHADER_COUNT
} FxVulkanShader;

/* Start one with its context, queue and chains. Shaders load, and scratch grows, on first need. */
typedef struct {
    FxVulkanContext *context;
    FxVulkanQueue *queue;
    FxVulkanChains *chains;
    bool sorts_by_runs; /* see shaders/run_count.comp; either way gives the same order */
    FxVulkanProgram programs[FX_SHADER_COUNT];
    FxVulkanMemory pairs[2], digit_table, tile_sums;
    FxVulkanTransfer held; /* none if its count is 0 */
} FxVulkanPasses;

void fx_vulkan_passes_close(FxVulkanPasses *passes);

FxVulkanPlace fx_vulkan_place(FxDeviceColumn column);

/* These two hold their work back, so that an array's columns take one command and no barrier
 * between them. */
FxStatus fx_vulkan_fill(FxVulkanPasses *passes, FxDeviceColumn target, uint32_t word,
                        FxError *error);
FxStatus fx_vulkan_copy(FxVulkanPasses *passes, FxDeviceColumn target, FxDeviceColumn source,
                        FxError *error);
/* Hands what is held back to the chains. */
void fx_vulkan_release_transfer(FxVulkanPasses *passes);
/* Records that and the chain. Anything else that uses the queue must first call this. */
void fx_vulkan_flush(FxVulkanPasses *passes);

/* `parameters` are words, in the order that the shader's source lists them. */
FxStatus fx_vulkan_run_shader(FxVulkanPasses *passes, FxVulkanShader shader, uint32_t invocations,
                              FxBytes parameters, const FxVulkanUse *uses, FxError *error);

/* Words of the source past its count are 0. */
typedef struct {
    FxVulkanPlace target, source;
    uint32_t target_count, source_count;
} FxVulkanScan;

FxStatus fx_vulkan_scan_words(FxVulkanPasses *passes, FxVulkanScan scan, FxError *error);
FxStatus fx_vulkan_sort(FxVulkanPasses *passes, const FxSort *sort, FxError *error);

#endif
