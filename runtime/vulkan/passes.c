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

/* A shader's parameters, in the order that its source lists them. */
typedef struct {
    uint32_t words[8];
} Parameters;

static FxStatus load(FxVulkanPasses *passes, FxVulkanShader shader, FxError *error) {
    if (passes->programs[shader].pipeline)
        return FX_OK;
    return fx_vulkan_load_shader(passes->context, shaders[shader].module, shaders[shader].bindings,
                                 shaders[shader].group, &passes->programs[shader], error);
}

static void launch(FxVulkanPasses *passes, FxVulkanShader shader, uint32_t invocations,
                   Parameters parameters, const FxVulkanUse *uses) {
    const FxVulkanLaunch work = {&passes->programs[shader],
                                 {invocations, 1, 1},
                                 parameters.words,
                                 FX_COUNT_OF(parameters.words),
                                 uses};
    fx_vulkan_launch(passes->queue, &work);
}

static FxStatus run(FxVulkanPasses *passes, FxVulkanShader shader, uint32_t invocations,
                    Parameters parameters, const FxVulkanUse *uses, FxError *error) {
    if (invocations == 0)
        return FX_OK;
    FX_TRY(load(passes, shader, error));
    launch(passes, shader, invocations, parameters, uses);
    return fx_vulkan_status(passes->queue, error);
}

static FxStatus reserve(FxVulkanPasses *passes, FxVulkanMemory *scratch, uint64_t words,
                        FxError *error) {
    return fx_vulkan_reserve(passes->queue, FX_MEMORY_DEVICE, words, scratch, error);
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

/* A transfer is quicker than a shader, but no gate can stop one. */
void fx_vulkan_flush_copy(FxVulkanPasses *passes) {
    const FxVulkanPlace to = passes->held.target;
    const FxVulkanPlace from = passes->held.source;
    const uint32_t count = passes->held.count;
    if (count == 0)
        return;
    passes->held.count = 0;
    const FxTimeAccount account = fx_vulkan_account(passes->queue);
    fx_vulkan_charge(passes->queue, passes->held.account);
    const FxVulkanUse uses[] = {{to.memory, true}, {from.memory, false}};
    if (fx_vulkan_is_gated(passes->queue))
        launch(passes, from.memory ? FX_SHADER_COPY : FX_SHADER_FILL, count,
               (Parameters){{count, to.word, from.memory ? from.word : passes->held.word}}, uses);
    else if (from.memory)
        fx_vulkan_copy_words(passes->queue, to, from, count);
    else
        fx_vulkan_fill_words(passes->queue, to, passes->held.word, count);
    fx_vulkan_charge(passes->queue, account);
}

/* Whether `next` does to the following column what `held` does. Within one buffer it might read
 * what that writes. */
static bool goes_on(const FxVulkanTransfer *held, const FxVulkanTransfer *next) {
    const uint32_t span = held->count - next->count + next->stride;
    return held->count && held->word == next->word && held->target.memory == next->target.memory &&
           held->source.memory == next->source.memory &&
           next->source.memory != next->target.memory &&
           next->target.word == held->target.word + span &&
           (!next->source.memory || next->source.word == held->source.word + span);
}

static FxStatus hold(FxVulkanPasses *passes, FxDeviceColumn target, FxVulkanPlace source,
                     uint32_t word, FxError *error) {
    const FxVulkanTransfer next = {fx_vulkan_place(target),
                                   source,
                                   word,
                                   target.buffer->length,
                                   ((FxVulkanBuffer *)target.buffer)->stride,
                                   fx_vulkan_account(passes->queue)};
    if (fx_vulkan_is_gated(passes->queue))
        FX_TRY(load(passes, source.memory ? FX_SHADER_COPY : FX_SHADER_FILL, error));
    if (goes_on(&passes->held, &next)) {
        passes->held.count += next.stride;
    } else {
        fx_vulkan_flush_copy(passes);
        passes->held = next;
    }
    return fx_vulkan_status(passes->queue, error);
}

FxStatus fx_vulkan_fill(FxVulkanPasses *passes, FxDeviceColumn target, uint32_t word,
                        FxError *error) {
    return hold(passes, target, (FxVulkanPlace){0}, word, error);
}

FxStatus fx_vulkan_copy(FxVulkanPasses *passes, FxDeviceColumn target, FxDeviceColumn source,
                        FxError *error) {
    if (target.buffer == source.buffer && target.column == source.column)
        return FX_OK;
    return hold(passes, target, fx_vulkan_place(source), 0, error);
}

static uint32_t tiles_of(uint32_t count, uint32_t tile) {
    return (count + tile - 1) / tile;
}

/* Words of the source past its count are 0. */
typedef struct {
    FxVulkanPlace target, source;
    uint32_t target_count, source_count;
} Scan;

/* Sums each tile, from word `sums` of the scratch, and then scans each tile from its own start. If
 * there are too many sums for each tile to add up for itself, they are scanned where they lie. */
static FxStatus scan_level(FxVulkanPasses *passes, Scan scan, uint32_t sums, FxError *error) {
    const uint32_t tiles = tiles_of(scan.target_count, FX_SCAN_TILE);
    const bool scans_sums = tiles > FX_SCAN_TILE;
    const FxVulkanPlace level = {&passes->tile_sums, sums};
    const Parameters parameters = {{scan.source.word, scan.source_count, sums, scan.target.word,
                                    scan.target_count, scans_sums}};
    if (tiles > 1)
        FX_TRY(run(passes, FX_SHADER_SCAN_SUM, tiles * FX_SHADER_GROUP, parameters,
                   (FxVulkanUse[]){{scan.source.memory, false}, {level.memory, true}}, error));
    if (scans_sums)
        FX_TRY(scan_level(passes, (Scan){level, level, tiles, tiles}, sums + tiles, error));
    const FxVulkanUse uses[] = {
        {scan.source.memory, false}, {level.memory, false}, {scan.target.memory, true}};
    return run(passes, FX_SHADER_SCAN_TILE, tiles * FX_SHADER_GROUP, parameters, uses, error);
}

static FxStatus scan_words(FxVulkanPasses *passes, Scan scan, FxError *error) {
    /* Each level is under half the one below. */
    const uint64_t sums = (uint64_t)2 * tiles_of(scan.target_count, FX_SCAN_TILE);
    FX_TRY(reserve(passes, &passes->tile_sums, sums, error));
    return scan_level(passes, scan, 0, error);
}

FxStatus fx_vulkan_scan(FxVulkanPasses *passes, FxDeviceColumn target, FxDeviceColumn source,
                        FxError *error) {
    const Scan scan = {fx_vulkan_place(target), fx_vulkan_place(source), target.buffer->length,
                       source.buffer->length};
    return scan_words(passes, scan, error);
}

/* A least-significant-digit radix sort of (bin, tie), which is stable and so ends in index order.
 * A column that is not there has some other in its place, and no bins or no bits. */
typedef struct {
    FxVulkanPlace keys, ties, order;
    uint32_t count, bins, tie_bits;
    uint32_t tile_size, tiles;
} Radix;

static FxStatus make_pairs(FxVulkanPasses *passes, const Radix *radix, FxVulkanMemory *pairs,
                           bool is_high, FxError *error) {
    const Parameters parameters = {
        {radix->count, radix->keys.word, radix->bins, radix->ties.word, radix->tie_bits, is_high}};
    const FxVulkanUse uses[] = {
        {radix->keys.memory, false}, {radix->ties.memory, false}, {pairs, true}};
    return run(passes, FX_SHADER_SORT_PAIRS, radix->count, parameters, uses, error);
}

static FxStatus sort_digit(FxVulkanPasses *passes, const Radix *radix, uint32_t digit, bool is_last,
                           FxError *error) {
    FxVulkanMemory *source = &passes->pairs[digit % 2];
    FxVulkanMemory *target = &passes->pairs[1 - digit % 2];
    const FxVulkanPlace table = {&passes->digit_table, 0};
    const uint32_t entries = radix->tiles * FX_SORT_DIGITS;
    const bool by_runs = passes->sorts_by_runs;
    const uint32_t invocations = by_runs ? radix->tiles : radix->tiles * FX_SHADER_GROUP;
    const uint32_t shift = digit * FX_SORT_DIGIT_BITS % 32;
    const Parameters parameters = {
        {radix->count, radix->tiles, shift, is_last, radix->order.word, radix->tile_size}};
    if (digit > 0 && shift == 0)
        FX_TRY(make_pairs(passes, radix, source, true, error));
    FX_TRY(run(passes, by_runs ? FX_SHADER_RUN_COUNT : FX_SHADER_SORT_COUNT, invocations,
               parameters, (FxVulkanUse[]){{source, false}, {table.memory, true}}, error));
    if (by_runs)
        FX_TRY(scan_words(passes, (Scan){table, table, entries, entries}, error));
    else
        FX_TRY(run(passes, FX_SHADER_SORT_ROWS, FX_SORT_DIGITS * FX_SHADER_GROUP, parameters,
                   &(FxVulkanUse){table.memory, true}, error));
    const FxVulkanUse uses[] = {
        {source, false}, {table.memory, by_runs}, {target, true}, {radix->order.memory, true}};
    return run(passes, by_runs ? FX_SHADER_RUN_MOVE : FX_SHADER_SORT_MOVE, invocations, parameters,
               uses, error);
}

/* Longer runs make the table smaller, and more of them fill the cores. All stay far under the
 * iterations that a driver may allow. */
static uint32_t run_length(uint32_t count) {
    const uint32_t length = count / 64 + 1;
    return length < 512 ? 512 : length > 4000 ? 4000 : length;
}

/* A tile's rounds follow one another, so they are few until there are tiles enough for any GPU. */
static uint32_t tile_size(uint32_t count) {
    const uint32_t rounds = count / (512 * FX_SHADER_GROUP);
    return FX_SHADER_GROUP * (rounds < 4 ? 4 : rounds > 16 ? 16 : rounds);
}

static Radix describe_sort(const FxSort *sort, bool by_runs) {
    Radix radix = {.order = fx_vulkan_place(sort->order), .count = sort->order.buffer->length};
    radix.tile_size = by_runs ? run_length(radix.count) : tile_size(radix.count);
    radix.tiles = tiles_of(radix.count, radix.tile_size);
    radix.keys = radix.ties = radix.order;
    if (sort->keys.buffer) {
        radix.keys = fx_vulkan_place(sort->keys);
        radix.bins = sort->starts.buffer->length - 1;
    }
    /* With keys and no bins every item is left over, and so has no tie. */
    if (sort->ties.buffer && (radix.bins || !sort->keys.buffer)) {
        radix.ties = fx_vulkan_place(sort->ties);
        radix.tie_bits = sort->tie_bits;
    }
    return radix;
}

static FxStatus count_bins(FxVulkanPasses *passes, const Radix *radix, FxVulkanPlace starts,
                           FxError *error) {
    return run(passes, FX_SHADER_BIN_SIZES, radix->count,
               (Parameters){{radix->count, radix->keys.word, starts.word, radix->bins}},
               (FxVulkanUse[]){{radix->keys.memory, false}, {starts.memory, true}}, error);
}

/* The starts do not depend on the order, so their commands go where there is a barrier anyway. */
FxStatus fx_vulkan_sort(FxVulkanPasses *passes, const FxSort *sort, FxError *error) {
    const Radix radix = describe_sort(sort, passes->sorts_by_runs);
    const FxVulkanPlace starts =
        sort->keys.buffer ? fx_vulkan_place(sort->starts) : (FxVulkanPlace){0};
    if (starts.memory)
        FX_TRY(fx_vulkan_fill(passes, sort->starts, 0, error));
    fx_vulkan_flush_copy(passes);
    if (radix.count == 0)
        return FX_OK;
    FX_TRY(reserve(passes, &passes->pairs[0], (uint64_t)2 * radix.count, error));
    FX_TRY(reserve(passes, &passes->pairs[1], (uint64_t)2 * radix.count, error));
    FX_TRY(
        reserve(passes, &passes->digit_table, ((uint64_t)radix.tiles + 1) * FX_SORT_DIGITS, error));
    FX_TRY(make_pairs(passes, &radix, &passes->pairs[0], false, error));
    if (starts.memory)
        FX_TRY(count_bins(passes, &radix, starts, error));
    const uint32_t bin_bits = radix.bins ? 32 - (uint32_t)__builtin_clz(radix.bins) : 0;
    const uint32_t bits = radix.tie_bits + bin_bits;
    const uint32_t digits = bits ? tiles_of(bits, FX_SORT_DIGIT_BITS) : 1;
    for (uint32_t digit = 0; digit < digits; digit++)
        FX_TRY(sort_digit(passes, &radix, digit, digit + 1 == digits, error));
    if (!starts.memory)
        return FX_OK;
    return scan_words(passes, (Scan){starts, starts, radix.bins + 1, radix.bins}, error);
}
