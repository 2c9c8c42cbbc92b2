#include "runtime/vulkan/passes.h"

#include "shaders/sizes.h"

static const struct {
    const char *module;
    uint32_t bindings, group;
} shaders[FX_SHADER_COUNT] = {
#define X(NAME, name, bindings, group) {#name ".spv", bindings, group},
    FX_VULKAN_SHADERS(X)
#undef X
};

FxStatus fx_vulkan_run_shader(FxVulkanPasses *passes, FxVulkanShader shader, uint32_t invocations,
                              FxBytes parameters, const FxVulkanUse *uses, FxError *error) {
    FxVulkanProgram *program = &passes->programs[shader];
    if (!program->pipeline)
        FX_TRY(fx_vulkan_load_shader(passes->context, shaders[shader].module,
                                     shaders[shader].bindings, shaders[shader].group, program,
                                     error));
    const FxVulkanLaunch launch = {.program = program,
                                   .extent = {invocations, 1, 1},
                                   .parameters = parameters.data,
                                   .parameter_count =
                                       (uint32_t)(parameters.size / sizeof(uint32_t)),
                                   .uses = uses};
    fx_vulkan_launch(passes->queue, &launch);
    return fx_vulkan_status(passes->queue, error);
}

void fx_vulkan_passes_close(FxVulkanPasses *passes) {
    for (uint32_t i = 0; i < FX_SHADER_COUNT; i++)
        fx_vulkan_unload(passes->context, &passes->programs[i]);
    fx_vulkan_release(passes->context, &passes->pairs[0]);
    fx_vulkan_release(passes->context, &passes->pairs[1]);
    fx_vulkan_release(passes->context, &passes->digit_table);
    fx_vulkan_release(passes->context, &passes->tile_sums);
}

FxVulkanPlace fx_vulkan_place(FxDeviceColumn column) {
    FxVulkanBuffer *buffer = (FxVulkanBuffer *)column.buffer;
    return (FxVulkanPlace){&buffer->memory, column.column * buffer->stride};
}

void fx_vulkan_release_transfer(FxVulkanPasses *passes) {
    if (passes->held.count)
        fx_vulkan_chain_transfer(passes->chains, &passes->held);
    passes->held.count = 0;
}

void fx_vulkan_flush(FxVulkanPasses *passes) {
    fx_vulkan_release_transfer(passes);
    fx_vulkan_end_chain(passes->chains);
}

/* Whether `next` does to the following column what `held` does. Within one buffer it might read
 * what that writes. */
static bool goes_on(const FxVulkanTransfer *held, const FxVulkanTransfer *next, uint32_t stride) {
    const uint32_t span = held->count - next->count + stride;
    return held->count && held->word == next->word && held->target.memory == next->target.memory &&
           held->source.memory == next->source.memory &&
           next->source.memory != next->target.memory &&
           next->target.word == held->target.word + span &&
           (!next->source.memory || next->source.word == held->source.word + span);
}

/* `next` has its source or its word. */
static void hold(FxVulkanPasses *passes, FxDeviceColumn target, FxVulkanTransfer next) {
    const uint32_t stride = ((FxVulkanBuffer *)target.buffer)->stride;
    next.target = fx_vulkan_place(target);
    next.count = target.buffer->length;
    next.account = fx_vulkan_account(passes->queue);
    if (goes_on(&passes->held, &next, stride)) {
        passes->held.count += stride;
    } else {
        fx_vulkan_release_transfer(passes);
        passes->held = next;
    }
}

FxStatus fx_vulkan_fill(FxVulkanPasses *passes, FxDeviceColumn target, uint32_t word,
                        FxError *error) {
    hold(passes, target, (FxVulkanTransfer){.word = word});
    return fx_vulkan_status(passes->queue, error);
}

FxStatus fx_vulkan_copy(FxVulkanPasses *passes, FxDeviceColumn target, FxDeviceColumn source,
                        FxError *error) {
    if (target.buffer == source.buffer && target.column == source.column)
        return FX_OK;
    hold(passes, target, (FxVulkanTransfer){.source = fx_vulkan_place(source)});
    return fx_vulkan_status(passes->queue, error);
}

static uint32_t tiles_of(uint32_t count) {
    return (count + FX_SCAN_TILE - 1) / FX_SCAN_TILE;
}

/* Sums each tile, from word `sums` of the scratch, and then scans each tile from its own start. If
 * there are too many sums for each tile to add up for itself, they are scanned where they lie. */
static FxStatus scan_level(FxVulkanPasses *passes, FxVulkanScan scan, uint32_t sums,
                           FxError *error) {
    const uint32_t tiles = tiles_of(scan.target_count);
    const bool scans_sums = tiles > FX_SCAN_TILE;
    const FxVulkanPlace level = {&passes->tile_sums, sums};
    const uint32_t words[] = {scan.source.word, scan.source_count, sums,
                              scan.target.word, scan.target_count, scans_sums};
    const FxBytes parameters = {words, sizeof words};
    if (tiles > 1)
        FX_TRY(fx_vulkan_run_shader(
            passes, FX_SHADER_SCAN_SUM, tiles * FX_SHADER_GROUP, parameters,
            (FxVulkanUse[]){{scan.source.memory, false}, {level.memory, true}}, error));
    if (scans_sums)
        FX_TRY(scan_level(passes, (FxVulkanScan){level, level, tiles, tiles}, sums + tiles, error));
    const FxVulkanUse uses[] = {
        {scan.source.memory, false}, {level.memory, false}, {scan.target.memory, true}};
    return fx_vulkan_run_shader(passes, FX_SHADER_SCAN_TILE, tiles * FX_SHADER_GROUP, parameters,
                                uses, error);
}

FxStatus fx_vulkan_scan_words(FxVulkanPasses *passes, FxVulkanScan scan, FxError *error) {
    /* Each level is under half the one below. */
    const uint64_t sums = (uint64_t)2 * tiles_of(scan.target_count);
    FX_TRY(fx_vulkan_reserve(passes->queue, FX_MEMORY_DEVICE, sums, &passes->tile_sums, error));
    return scan_level(passes, scan, 0, error);
}
