#include "runtime/vulkan/pools.h"

#include <stdlib.h>

void fx_vulkan_pools_close(FxVulkanPools *pools) {
    for (uint32_t i = 0; pools->context && i < FX_VULKAN_MAX_STORAGE; i++)
        fx_vulkan_release(pools->context, &pools->memory[i]);
}

static uint32_t capacity_of(const FxVulkanPools *pools) {
    return pools->context->properties.limits.maxStorageBufferRange / sizeof(uint32_t);
}

/* The words of a buffer that the kernel can touch. */
static uint32_t size_of(const FxDispatch *work, uint32_t binding) {
    return ((const FxVulkanBuffer *)work->buffers[binding])->stride *
           work->kernel->code->bindings.items[binding].columns;
}

static uint32_t table_size(uint32_t binding_count) {
    return (binding_count / FX_COLUMN_ALIGNMENT + 1) * FX_COLUMN_ALIGNMENT;
}

bool fx_vulkan_lay_out_pools(FxVulkanPools *pools, const FxVulkanPooling *pooling,
                             const FxDispatch *work) {
    const uint32_t count = work->kernel->code->bindings.count;
    if (pooling->pool_count == 0)
        return false;
    for (uint32_t i = 0; i < pooling->buffer_count; i++)
        pools->sizes[i] = i ? 0 : table_size(count);
    for (uint32_t i = 0; i < count; i++) {
        uint64_t *size = &pools->sizes[pooling->buffers[i]];
        pools->offsets[i] = (uint32_t)*size;
        *size += size_of(work, i);
        if (*size > capacity_of(pools))
            return false;
    }
    return true;
}

static int compare_keys(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

/* Fills one pool after another, from the smallest buffer up, until the rest can be bound. */
FxStatus fx_vulkan_plan_pools(FxVulkanPools *pools, FxVulkanPooling *pooling,
                              const FxDispatch *work, FxError *error) {
    const uint32_t count = work->kernel->code->bindings.count;
    const uint32_t most = pooling->most;
    uint64_t keys[FX_MAX_BINDINGS]; /* a size, then its binding */
    for (uint32_t i = 0; i < count; i++)
        keys[i] = (uint64_t)size_of(work, i) << 32 | i;
    qsort(keys, count, sizeof *keys, compare_keys);

    uint32_t pool_count = 1;
    uint32_t pooled = 0;
    uint64_t size = table_size(count);
    for (; pooled < count && pool_count + count - pooled > most; pooled++) {
        size += keys[pooled] >> 32;
        if (size > capacity_of(pools)) {
            size = keys[pooled] >> 32;
            pool_count++;
        }
        pooling->buffers[(uint32_t)keys[pooled]] = (uint8_t)(pool_count - 1);
    }
    for (uint32_t i = pooled; i < count; i++)
        pooling->buffers[(uint32_t)keys[i]] = (uint8_t)(pool_count + i - pooled);
    pooling->buffer_count = pool_count + count - pooled;
    pooling->pool_count = pooling->buffer_count <= most ? pool_count : 0;
    if (fx_vulkan_lay_out_pools(pools, pooling, work))
        return FX_OK;
    return FX_FAIL(error, FX_MACHINE,
                   "it uses %u arrays at once, and they do not fit in the %u buffers of %u "
                   "MiB that %s allows",
                   count, most, capacity_of(pools) >> 18, pools->context->properties.deviceName);
}

static void copy_members(FxVulkanPools *pools, const FxVulkanPooling *pooling,
                         const FxDispatch *work, bool is_back) {
    const FxKernelCode *code = work->kernel->code;
    for (uint32_t i = 0; i < code->bindings.count; i++) {
        const uint32_t pool = pooling->buffers[i];
        const bool is_changed = code->bindings.items[i].access & (FX_WRITES | FX_SCATTERS);
        if (pool >= pooling->pool_count || size_of(work, i) == 0 || (is_back && !is_changed))
            continue;
        const FxVulkanPlace places[] = {{&pools->memory[pool], pools->offsets[i]},
                                        fx_vulkan_place((FxDeviceColumn){work->buffers[i], 0})};
        fx_vulkan_copy_words(pools->queue, places[is_back], places[!is_back], size_of(work, i));
    }
}

FxStatus fx_vulkan_fill_pools(FxVulkanPools *pools, const FxVulkanPooling *pooling,
                              const FxDispatch *work, FxError *error) {
    for (uint32_t i = 0; i < pooling->pool_count; i++)
        FX_TRY(fx_vulkan_reserve(pools->queue, FX_MEMORY_DEVICE, pools->sizes[i], &pools->memory[i],
                                 error));
    fx_vulkan_upload(pools->queue, (FxVulkanPlace){pools->memory, 0}, pools->offsets,
                     work->kernel->code->bindings.count);
    copy_members(pools, pooling, work, false);
    return FX_OK;
}

void fx_vulkan_drain_pools(FxVulkanPools *pools, const FxVulkanPooling *pooling,
                           const FxDispatch *work) {
    copy_members(pools, pooling, work, true);
}

/* Gives each variable its new binding, and marks those in a pool with their old one, plus 1. */
static void rebind(FxRewrite *rewrite, const FxVulkanPooling *pooling, uint32_t binding_count,
                   uint32_t *marks) {
    FxSpirv *globals = &rewrite->globals;
    const uint32_t texels = fx_spirv_first_texels(binding_count);
    for (size_t at = 0; !rewrite->has_failed && at < globals->count;
         at += globals->words[at] >> SpvWordCountShift) {
        uint32_t *words = globals->words + at;
        if (words[0] != (4U << SpvWordCountShift | SpvOpDecorate) ||
            words[2] != SpvDecorationBinding || words[1] >= rewrite->old_bound)
            continue;
        const bool is_texels = words[3] >= texels;
        const uint32_t binding = words[3] - (is_texels ? texels : FX_SPIRV_FIRST_BUFFER);
        if (binding >= binding_count)
            continue;
        const uint32_t buffer = pooling->buffers[binding];
        words[3] = buffer + (is_texels ? fx_spirv_first_texels(pooling->buffer_count)
                                       : FX_SPIRV_FIRST_BUFFER);
        marks[words[1]] = buffer < pooling->pool_count ? binding + 1 : 0;
    }
}

/* Gives the id of the first pool's variable. The others follow it. */
static uint32_t declare_pools(FxRewrite *rewrite, uint32_t count) {
    const uint32_t type =
        fx_spirv_operand(&rewrite->old, fx_rewrite_definition(rewrite, rewrite->report), 0);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t id = rewrite->next_id++;
        fx_rewrite_append(rewrite, &rewrite->head, SpvOpDecorate,
                          (uint32_t[]){id, SpvDecorationDescriptorSet, 0}, 3);
        fx_rewrite_append(rewrite, &rewrite->head, SpvOpDecorate,
                          (uint32_t[]){id, SpvDecorationBinding, FX_SPIRV_FIRST_BUFFER + i}, 3);
        fx_rewrite_append(rewrite, &rewrite->globals, SpvOpVariable,
                          (uint32_t[]){type, id, SpvStorageClassStorageBuffer}, 3);
    }
    return rewrite->next_id - count;
}

static void redirect(FxRewrite *rewrite, const FxVulkanPooling *pooling, uint32_t *marks) {
    const FxSpirv *old = &rewrite->old;
    const uint32_t pools = declare_pools(rewrite, pooling->pool_count);
    for (size_t at = rewrite->functions; at < old->count; at = fx_spirv_after(old, at)) {
        /* Each of these three has a type, its id, and then what it reads. */
        const uint32_t op = fx_spirv_op_at(old, at);
        const uint32_t id = fx_spirv_operand(old, at, 1);
        const uint32_t source = fx_spirv_operand(old, at, 2);
        const uint32_t mark = source < rewrite->old_bound ? marks[source] : 0;
        if (op == SpvOpLoad && id < rewrite->old_bound)
            marks[id] = mark;
        if (!mark || (op != SpvOpAccessChain && op != SpvOpImageRead)) {
            fx_rewrite_copy(rewrite, at, 0, 0);
            continue;
        }
        const uint32_t index = op == SpvOpAccessChain ? 4 : 3;
        const uint32_t offset = fx_rewrite_load(
            rewrite, fx_rewrite_pointer(rewrite, pools, fx_rewrite_constant(rewrite, mark - 1)));
        const uint32_t word = fx_rewrite_value(rewrite, SpvOpIAdd, rewrite->word,
                                               fx_spirv_operand(old, at, index), offset, 0);
        if (op == SpvOpImageRead)
            fx_rewrite_copy(rewrite, at, index, word);
        else
            fx_rewrite_append(rewrite, &rewrite->code, SpvOpAccessChain,
                              (uint32_t[]){rewrite->to_stored, id,
                                           pools + pooling->buffers[mark - 1],
                                           fx_spirv_operand(old, at, 3), word},
                              5);
    }
}

FxStatus fx_rewrite_for_pools(FxSpirv *module, const FxVulkanPooling *pooling,
                              uint32_t binding_count, FxError *error) {
    FxRewrite rewrite;
    FX_TRY(fx_rewrite_begin(&rewrite, *module, error));
    uint32_t *marks = calloc(module->count, sizeof *marks);
    if (marks) {
        rebind(&rewrite, pooling, binding_count, marks);
        redirect(&rewrite, pooling, marks);
    }
    rewrite.has_failed |= !marks;
    free(marks);
    return fx_rewrite_end(&rewrite, module, error);
}
