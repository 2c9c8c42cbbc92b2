#include "runtime/vulkan/batch.h"

#include <math.h>

/* A cost rises at once and falls by this much at most, since too low is the dangerous side. */
#define COST_DECAY 0.75
/* Nanoseconds that a dispatch and its barrier may take however small it is. Counted as the cost of
 * its few invocations, they would cut a large run of the same program into needless batches. */
#define OVERHEAD 20e3
#define MIN_SHARE (1.0 / 256) /* of a dispatch's time that is not overhead */

static VkResult create_commands(FxVulkanContext *context, FxVulkanBatch *batch) {
    const VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                          .queueFamilyIndex = context->family};
    const VkResult result =
        context->vk.CreateCommandPool(context->device, &pool, NULL, &batch->command_pool);
    if (result != VK_SUCCESS)
        return result;
    const VkCommandBufferAllocateInfo info = {.sType =
                                                  VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                              .commandPool = batch->command_pool,
                                              .level = VK_COMMAND_BUFFER_LEVEL_PRIMARY,
                                              .commandBufferCount = 1};
    return context->vk.AllocateCommandBuffers(context->device, &info, &batch->commands);
}

static VkResult create_objects(FxVulkanContext *context, FxVulkanBatch *batch) {
    const FxVulkanApi *vk = &context->vk;
    const VkDescriptorPoolSize sizes[] = {
        {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, FX_BATCH_ENTRIES},
        {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, FX_BATCH_ENTRIES * FX_VULKAN_MAX_STORAGE},
        {VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER, FX_BATCH_ENTRIES * FX_SPIRV_MAX_TEXELS}};
    const VkDescriptorPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                             .maxSets = FX_BATCH_ENTRIES,
                                             .poolSizeCount = FX_COUNT_OF(sizes),
                                             .pPoolSizes = sizes};
    const VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    const VkQueryPoolCreateInfo clock = {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                         .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                         .queryCount = FX_BATCH_ENTRIES + 1};
    VkResult result = create_commands(context, batch);
    if (result == VK_SUCCESS)
        result = vk->CreateDescriptorPool(context->device, &pool, NULL, &batch->descriptors);
    if (result == VK_SUCCESS)
        result = vk->CreateFence(context->device, &fence, NULL, &batch->fence);
    if (result == VK_SUCCESS && context->timestamp_bits)
        result = vk->CreateQueryPool(context->device, &clock, NULL, &batch->clock);
    return result;
}

FxStatus fx_vulkan_batch_open(FxVulkanContext *context, FxVulkanBatch *batch, FxError *error) {
    FX_TRY(fx_vulkan_check(create_objects(context, batch), "set up its queue", error));
    return fx_vulkan_allocate(context, FX_MEMORY_UPLOAD, FX_BATCH_WORDS, &batch->words, error);
}

void fx_vulkan_batch_close(FxVulkanContext *context, FxVulkanBatch *batch) {
    context->vk.DestroyCommandPool(context->device, batch->command_pool, NULL);
    context->vk.DestroyDescriptorPool(context->device, batch->descriptors, NULL);
    context->vk.DestroyQueryPool(context->device, batch->clock, NULL);
    context->vk.DestroyFence(context->device, batch->fence, NULL);
    fx_vulkan_release(context, &batch->words);
}

/* Of several entries any may have taken the time, so each is feared to have. It is then costly
 * enough to be timed alone. */
static void share_time(const FxBatchEntry *entries, uint32_t count, double time) {
    for (const FxBatchEntry *entry = entries; entry < entries + count; entry++) {
        fx_time_account_add(entry->account, time * 1e-9 / count);
        FxVulkanProgram *program = entry->program;
        if (!program)
            continue;
        const double cost = fmax(time - count * OVERHEAD, time * MIN_SHARE / count);
        program->cost = fmax(cost / entry->invocations, program->cost * COST_DECAY);
    }
}

static VkResult read_clock(FxVulkanContext *context, FxVulkanBatch *batch) {
    uint64_t times[FX_BATCH_ENTRIES + 1];
    const VkResult result = context->vk.GetQueryPoolResults(
        context->device, batch->clock, 0, batch->readings, sizeof times, times, sizeof *times,
        VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT);
    if (result != VK_SUCCESS)
        return result;
    const uint64_t mask = UINT64_MAX >> (64 - context->timestamp_bits);
    const uint64_t *time = times;
    for (uint32_t first = 0, end = 1; end <= batch->entry_count; end++) {
        if (!batch->entries[end - 1].is_clocked)
            continue;
        const uint64_t ticks = (time[1] - time[0]) & mask;
        if (ticks <= mask / 2) /* or it overtook the reading before */
            share_time(batch->entries + first, end - first,
                       (double)ticks * context->properties.limits.timestampPeriod);
        first = end;
        time++;
    }
    return VK_SUCCESS;
}

static void note_time(FxVulkanContext *context, FxVulkanBatch *batch) {
    context->vk.CmdWriteTimestamp(batch->commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT,
                                  batch->clock, batch->readings++);
}

VkResult fx_vulkan_batch_retire(FxVulkanContext *context, FxVulkanBatch *batch) {
    if (!batch->is_submitted)
        return VK_SUCCESS;
    batch->is_submitted = false;
    VkResult result =
        context->vk.WaitForFences(context->device, 1, &batch->fence, VK_TRUE, UINT64_MAX);
    if (result == VK_SUCCESS)
        result = context->vk.ResetFences(context->device, 1, &batch->fence);
    if (result == VK_SUCCESS && batch->clock && batch->entry_count)
        result = read_clock(context, batch);
    return result;
}

VkResult fx_vulkan_batch_begin(FxVulkanContext *context, FxVulkanBatch *batch) {
    const VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                           .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    batch->words_used = batch->entry_count = batch->readings = 0;
    VkResult result = context->vk.ResetCommandPool(context->device, batch->command_pool, 0);
    if (result == VK_SUCCESS)
        result = context->vk.ResetDescriptorPool(context->device, batch->descriptors, 0);
    if (result == VK_SUCCESS)
        result = context->vk.BeginCommandBuffer(batch->commands, &info);
    if (result == VK_SUCCESS && batch->clock) {
        context->vk.CmdResetQueryPool(batch->commands, batch->clock, 0, FX_BATCH_ENTRIES + 1);
        note_time(context, batch);
    }
    return result;
}

VkResult fx_vulkan_batch_submit(FxVulkanContext *context, FxVulkanBatch *batch) {
    const VkSubmitInfo info = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                               .commandBufferCount = 1,
                               .pCommandBuffers = &batch->commands};
    fx_vulkan_batch_clock(context, batch);
    VkResult result = context->vk.EndCommandBuffer(batch->commands);
    pthread_mutex_lock(&context->queue_lock);
    if (result == VK_SUCCESS)
        result = context->vk.QueueSubmit(context->queue, 1, &info, batch->fence);
    pthread_mutex_unlock(&context->queue_lock);
    batch->is_submitted = result == VK_SUCCESS;
    return result;
}

uint32_t fx_vulkan_batch_take(FxVulkanBatch *batch, uint32_t count) {
    const uint32_t start = batch->words_used;
    batch->words_used += (count + FX_BATCH_ALIGNMENT - 1) / FX_BATCH_ALIGNMENT * FX_BATCH_ALIGNMENT;
    return start;
}

static VkResult bind(FxVulkanContext *context, FxVulkanBatch *batch, const FxVulkanProgram *program,
                     const FxVulkanBindings *bindings) {
    const FxVulkanApi *vk = &context->vk;
    const VkDescriptorSetAllocateInfo info = {.sType =
                                                  VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                              .descriptorPool = batch->descriptors,
                                              .descriptorSetCount = 1,
                                              .pSetLayouts = &program->set_layout};
    VkDescriptorSet set = VK_NULL_HANDLE;
    const VkResult result = vk->AllocateDescriptorSets(context->device, &info, &set);
    if (result != VK_SUCCESS)
        return result;
    VkDescriptorSetLayoutBinding descriptors[FX_VULKAN_MAX_DESCRIPTORS];
    VkWriteDescriptorSet writes[FX_VULKAN_MAX_DESCRIPTORS];
    const uint32_t count = fx_vulkan_descriptors(program, descriptors);
    const uint32_t first_texels = fx_vulkan_first_texels(program);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t binding = descriptors[i].binding;
        writes[i] = (VkWriteDescriptorSet){.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                           .dstSet = set,
                                           .dstBinding = binding,
                                           .descriptorCount = 1,
                                           .descriptorType = descriptors[i].descriptorType};
        if (binding < first_texels)
            writes[i].pBufferInfo = &bindings->buffers[binding];
        else
            writes[i].pTexelBufferView =
                &bindings->texels[binding - first_texels + FX_SPIRV_FIRST_BUFFER];
    }
    vk->UpdateDescriptorSets(context->device, count, writes, 0, NULL);
    vk->CmdBindPipeline(batch->commands, VK_PIPELINE_BIND_POINT_COMPUTE, program->pipeline);
    vk->CmdBindDescriptorSets(batch->commands, VK_PIPELINE_BIND_POINT_COMPUTE, program->layout, 0,
                              1, &set, 0, NULL);
    return VK_SUCCESS;
}

void fx_vulkan_batch_clock(FxVulkanContext *context, FxVulkanBatch *batch) {
    if (!batch->clock || !batch->entry_count || batch->entries[batch->entry_count - 1].is_clocked)
        return;
    batch->entries[batch->entry_count - 1].is_clocked = true;
    note_time(context, batch);
}

VkResult fx_vulkan_batch_dispatch(FxVulkanContext *context, FxVulkanBatch *batch,
                                  const FxVulkanProgram *program, const FxVulkanBindings *bindings,
                                  const uint32_t groups[3]) {
    const VkResult result = bind(context, batch, program, bindings);
    if (result == VK_SUCCESS)
        context->vk.CmdDispatch(batch->commands, groups[0], groups[1], groups[2]);
    return result;
}
