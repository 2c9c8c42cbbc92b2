/* A least-significant-digit radix sort of (bin, tie), which is stable and so ends in index order.
 * Its tiles are workgroups on a GPU, and on the CPU runs that one invocation walks alone. */
#include "runtime/vulkan/passes.h"
#include "shaders/sizes.h"

enum {
    /* Up to this many tiles, each adds up the table for itself. The work grows as their square. */
    FEW_TILES = 128,
    /* Up to this many items, a digit is counted by atomics as the one before is moved. Past it,
     * they cost more than the dispatch that they save. */
    FEW_ITEMS = 1 << 20,
};

/* As in shaders/sort_keys.glsl. */
typedef struct {
    uint32_t count, tiles, tile_size;
    uint32_t keys, bins, ties, tie_bits, order;
    uint32_t digits, digit, counts_next, is_summed;
} Parameters;

/* A column that is not there has some other in its place, and no bins or no bits. */
typedef struct {
    FxVulkanPasses *passes;
    FxVulkanMemory *keys, *ties, *order;
    Parameters at;
} Radix;

static FxStatus run(const Radix *radix, FxVulkanShader shader, uint32_t invocations,
                    const FxVulkanUse *uses, FxError *error) {
    return fx_vulkan_run_shader(radix->passes, shader, invocations,
                                (FxBytes){&radix->at, sizeof radix->at}, uses, error);
}

static FxVulkanMemory *source_of(const Radix *radix) {
    return &radix->passes->pairs[radix->at.digit % 2];
}

static FxVulkanMemory *target_of(const Radix *radix) {
    const uint32_t next = radix->at.digit + 1;
    return next == radix->at.digits ? radix->order : &radix->passes->pairs[next % 2];
}

static FxStatus count_by_runs(const Radix *radix, FxError *error) {
    const Parameters *at = &radix->at;
    const FxVulkanPlace table = {&radix->passes->digit_table, 0};
    const uint32_t entries = at->tiles * FX_SORT_DIGITS;
    const FxVulkanUse uses[] = {
        {radix->keys, false}, {radix->ties, false}, {source_of(radix), true}};
    if (at->digit * FX_SORT_DIGIT_BITS % 32 == 0)
        FX_TRY(run(radix, FX_SHADER_RUN_PAIRS, at->count, uses, error));
    FX_TRY(run(radix, FX_SHADER_RUN_COUNT, at->tiles,
               (FxVulkanUse[]){{source_of(radix), false}, {table.memory, true}}, error));
    return fx_vulkan_scan_words(radix->passes, (FxVulkanScan){table, table, entries, entries},
                                error);
}

static FxStatus count_by_groups(const Radix *radix, FxError *error) {
    const Parameters *at = &radix->at;
    const FxVulkanUse uses[] = {{radix->keys, false},
                                {radix->ties, false},
                                {source_of(radix), true},
                                {&radix->passes->digit_table, true}};
    if (at->digit == 0 || !at->counts_next)
        FX_TRY(run(radix, FX_SHADER_SORT_COUNT, at->tiles * FX_SHADER_GROUP, uses, error));
    if (!at->is_summed)
        return FX_OK;
    return run(radix, FX_SHADER_SORT_ROWS, FX_SORT_DIGITS * FX_SHADER_GROUP, &uses[3], error);
}

static FxStatus move(const Radix *radix, FxError *error) {
    const FxVulkanUse uses[] = {
        {radix->keys == radix->order ? source_of(radix) : radix->keys, false},
        {source_of(radix), false},
        {target_of(radix), true},
        {&radix->passes->digit_table, true}};
    if (radix->passes->sorts_by_runs)
        return run(radix, FX_SHADER_RUN_MOVE, radix->at.tiles, uses + 1, error);
    return run(radix, FX_SHADER_SORT_MOVE, radix->at.tiles * FX_SHADER_GROUP, uses, error);
}

/* Longer runs make the table smaller, and more of them fill the cores. All stay far under the
 * iterations that a driver may allow. */
static uint32_t run_length(uint32_t count) {
    const uint32_t length = count / 64 + 1;
    return length < 512 ? 512 : length > 4000 ? 4000 : length;
}

/* A power of two. A tile's rounds follow one another, so they are as few as will leave few tiles.
 */
static uint32_t tile_size(uint32_t count) {
    uint32_t size = 2 * FX_SHADER_GROUP;
    while (size < 16 * FX_SHADER_GROUP && count > FEW_TILES * size)
        size *= 2;
    return size;
}

static Radix describe(FxVulkanPasses *passes, const FxSort *sort) {
    const FxVulkanPlace order = fx_vulkan_place(sort->order);
    const uint32_t count = sort->order.buffer->length;
    Radix radix = {passes,
                   order.memory,
                   order.memory,
                   order.memory,
                   {.count = count,
                    .order = order.word,
                    .counts_next = !passes->sorts_by_runs && count <= FEW_ITEMS}};
    Parameters *at = &radix.at;
    at->tile_size = passes->sorts_by_runs ? run_length(count) : tile_size(count);
    at->tiles = (count + at->tile_size - 1) / at->tile_size;
    at->is_summed = at->tiles > FEW_TILES;
    if (sort->keys.buffer) {
        const FxVulkanPlace keys = fx_vulkan_place(sort->keys);
        radix.keys = keys.memory;
        at->keys = keys.word;
        at->bins = sort->starts.buffer->length - 1;
    }
    /* With keys and no bins every item is left over, and so has no tie. */
    if (sort->ties.buffer && (at->bins || !sort->keys.buffer)) {
        const FxVulkanPlace ties = fx_vulkan_place(sort->ties);
        radix.ties = ties.memory;
        at->ties = ties.word;
        at->tie_bits = sort->tie_bits;
    }
    const uint32_t bits = at->tie_bits + (at->bins ? 32 - (uint32_t)__builtin_clz(at->bins) : 0);
    at->digits = bits ? (bits - 1) / FX_SORT_DIGIT_BITS + 1 : 1;
    return radix;
}

static FxStatus reserve(const Radix *radix, FxError *error) {
    FxVulkanPasses *passes = radix->passes;
    const Parameters *at = &radix->at;
    for (uint32_t i = 0; i < 2; i++)
        FX_TRY(fx_vulkan_reserve(passes->queue, FX_MEMORY_DEVICE, (uint64_t)2 * at->count,
                                 &passes->pairs[i], error));
    const uint64_t tables = at->counts_next ? at->digits : 1;
    return fx_vulkan_reserve(passes->queue, FX_MEMORY_DEVICE,
                             tables * (at->tiles + 1) * FX_SORT_DIGITS, &passes->digit_table,
                             error);
}

/* The starts do not depend on the order, so their commands go where there is a barrier anyway. */
FxStatus fx_vulkan_sort(FxVulkanPasses *passes, const FxSort *sort, FxError *error) {
    Radix radix = describe(passes, sort);
    Parameters *at = &radix.at;
    const FxVulkanPlace starts =
        sort->keys.buffer ? fx_vulkan_place(sort->starts) : (FxVulkanPlace){0};
    if (starts.memory)
        FX_TRY(fx_vulkan_fill(passes, sort->starts, 0, error));
    fx_vulkan_flush(passes);
    if (at->count == 0)
        return FX_OK;
    FX_TRY(reserve(&radix, error));
    const uint32_t sizing[] = {at->count, at->keys, starts.word, at->bins};
    if (starts.memory)
        FX_TRY(fx_vulkan_run_shader(
            passes, FX_SHADER_BIN_SIZES, at->count, (FxBytes){sizing, sizeof sizing},
            (FxVulkanUse[]){{radix.keys, false}, {starts.memory, true}}, error));
    for (; at->digit < at->digits; at->digit++) {
        FX_TRY((passes->sorts_by_runs ? count_by_runs : count_by_groups)(&radix, error));
        FX_TRY(move(&radix, error));
        if (starts.memory && at->digit == 0)
            FX_TRY(fx_vulkan_scan_words(
                passes, (FxVulkanScan){starts, starts, at->bins + 1, at->bins}, error));
    }
    return FX_OK;
}
