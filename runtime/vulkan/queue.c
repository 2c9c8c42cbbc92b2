#include "runtime/vulkan/queue.h"

#include "runtime/vulkan/batch.h"
#include "shaders/sizes.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum {
    BATCH_COUNT = 3,
    MAX_GROUPS = 65535,                       /* on an axis, on every device */
    MIN_SLICE_GROUPS = 256,                   /* fewer would leave a GPU idle and end no sooner */
    GATE_END = FX_VULKAN_FIRST_PARAMETER + 2, /* among the parameters of shaders/gate.comp */
    STAGES = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT |
             VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT,
    WRITES = VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_TRANSFER_WRITE_BIT,
    READS = VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_TRANSFER_READ_BIT |
            VK_ACCESS_INDIRECT_COMMAND_READ_BIT,
};

/* In nanoseconds. A batch aims at half of 100 ms, which allows for a cost that doubles. */
#define BATCH_TIME 50e6
#define UNKNOWN_COST 500.0 /* an invocation */
#define TRANSFER_COST 0.5  /* a word */

struct FxVulkanQueue {
    FxVulkanContext *context;
    VkResult failure;
    FxVulkanBatch batches[BATCH_COUNT];
    uint32_t current;
    FxVulkanBatch *batch; /* the current one, while it is recording */
    double expected_time; /* of that batch */
    uint64_t epoch;
    FxTimeAccount account;

    FxVulkanProgram gate;
    FxVulkanMemory stops; /* each open gate's flag, as it was when the gate began */
    uint32_t depth;
    /* For each open gate, the parameter that says how many of this batch's dispatches it covers.
     * That is known only when the gate or the batch ends. */
    uint32_t *gate_ends[FX_MAX_REPEAT_DEPTH];
};

static bool succeeds(FxVulkanQueue *queue, VkResult result) {
    if (queue->failure == VK_SUCCESS)
        queue->failure = result;
    return queue->failure == VK_SUCCESS;
}

VkResult fx_vulkan_failure(const FxVulkanQueue *queue) {
    return queue->failure;
}

FxStatus fx_vulkan_status(const FxVulkanQueue *queue, FxError *error) {
    return fx_vulkan_check(queue->failure, "finish its work", error);
}

bool fx_vulkan_is_lost(const FxVulkanQueue *queue) {
    return queue->failure == VK_ERROR_DEVICE_LOST;
}

FxStatus fx_vulkan_queue_open(FxVulkanContext *context, FxVulkanQueue **queue, FxError *error) {
    FxVulkanQueue *made = *queue = calloc(1, sizeof *made);
    if (!made)
        return fx_vulkan_check(VK_ERROR_OUT_OF_HOST_MEMORY, "set up its queue", error);
    made->context = context;
    made->epoch = 1;
    for (uint32_t i = 0; i < BATCH_COUNT; i++)
        FX_TRY(fx_vulkan_batch_open(context, &made->batches[i], error));
    FX_TRY(fx_vulkan_allocate(context, FX_MEMORY_DEVICE, FX_MAX_REPEAT_DEPTH, &made->stops, error));
    return fx_vulkan_load_shader(context, "gate.spv", 3, FX_SHADER_GROUP, &made->gate, error);
}

void fx_vulkan_queue_close(FxVulkanQueue *queue) {
    if (!queue)
        return;
    for (uint32_t i = 0; i < BATCH_COUNT; i++)
        fx_vulkan_batch_close(queue->context, &queue->batches[i]);
    fx_vulkan_release(queue->context, &queue->stops);
    fx_vulkan_unload(queue->context, &queue->gate);
    free(queue);
}

void fx_vulkan_charge(FxVulkanQueue *queue, FxTimeAccount account) {
    queue->account = account;
}

FxTimeAccount fx_vulkan_account(const FxVulkanQueue *queue) {
    return queue->account;
}

static void barrier(FxVulkanQueue *queue, bool reaches_host) {
    const VkMemoryBarrier memory = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                    .srcAccessMask = WRITES,
                                    .dstAccessMask = READS | WRITES |
                                                     (reaches_host ? VK_ACCESS_HOST_READ_BIT : 0U)};
    queue->context->vk.CmdPipelineBarrier(queue->batch->commands, STAGES,
                                          STAGES | (reaches_host ? VK_PIPELINE_STAGE_HOST_BIT : 0U),
                                          0, 1, &memory, 0, NULL, 0, NULL);
    queue->epoch++;
}

/* Orders the next command after those that it depends on. */
static void synchronise(FxVulkanQueue *queue, const FxVulkanUse *uses, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const FxVulkanMemory *memory = uses[i].memory;
        if (memory->written_in == queue->epoch ||
            (uses[i].is_written && memory->read_in == queue->epoch))
            barrier(queue, false);
    }
    for (uint32_t i = 0; i < count; i++) {
        if (uses[i].is_written)
            uses[i].memory->written_in = queue->epoch;
        else
            uses[i].memory->read_in = queue->epoch;
    }
}

static void submit(FxVulkanQueue *queue) {
    if (!queue->batch || queue->failure != VK_SUCCESS)
        return;
    for (uint32_t depth = 0; depth < queue->depth; depth++)
        *queue->gate_ends[depth] = queue->batch->entry_count;
    barrier(queue, true);
    succeeds(queue, fx_vulkan_batch_submit(queue->context, queue->batch));
    queue->batch = NULL;
    queue->current = (queue->current + 1) % BATCH_COUNT;
}

static double cost_of(const FxVulkanProgram *program) {
    return program->cost > 0 ? program->cost : UNKNOWN_COST;
}

/* A uniform buffer holds whole rows of four words. */
static uint32_t block_words(const FxVulkanLaunch *launch) {
    return (FX_VULKAN_FIRST_PARAMETER + launch->parameter_count + 3) / 4 * 4;
}

/* Records one slice in a batch that has room for it, and gives its parameters. */
static uint32_t *record(FxVulkanQueue *queue, const FxVulkanLaunch *launch, const uint32_t first[3],
                        const uint32_t groups[3], bool is_gated) {
    FxVulkanBatch *batch = queue->batch;
    FxVulkanProgram *program = launch->program;
    uint32_t count = program->storage_count;
    const uint32_t start = fx_vulkan_batch_take(batch, block_words(launch));
    uint32_t *block = batch->words.mapped + start;
    for (uint32_t axis = 0; axis < 3; axis++)
        block[FX_SPIRV_ORIGIN + axis] = first[axis] * program->group[axis];
    block[FX_SPIRV_ZERO] = 0;
    memcpy(block + FX_VULKAN_FIRST_PARAMETER, launch->parameters,
           launch->parameter_count * sizeof *block);

    FxVulkanBindings bindings;
    bindings.buffers[0] = (VkDescriptorBufferInfo){batch->words.buffer, fx_vulkan_bytes(start),
                                                   fx_vulkan_bytes(block_words(launch))};
    FxVulkanUse uses[FX_VULKAN_MAX_STORAGE + 1];
    for (uint32_t i = 0; i < count; i++) {
        uses[i] = launch->uses[i];
        bindings.texels[1 + i] = uses[i].memory->texels;
        bindings.buffers[1 + i] =
            (VkDescriptorBufferInfo){uses[i].memory->buffer, 0, VK_WHOLE_SIZE};
    }
    if (is_gated)
        uses[count++] = (FxVulkanUse){&batch->grids, false};
    synchronise(queue, uses, count);
    const double invocations = fx_vulkan_invocations(program, groups);
    fx_vulkan_batch_before(queue->context, batch);
    succeeds(queue,
             fx_vulkan_batch_dispatch(queue->context, batch, program, &bindings, groups, is_gated));
    fx_vulkan_batch_after(queue->context, batch,
                          (FxBatchEntry){program, invocations, queue->account});
    queue->expected_time += cost_of(program) * invocations;
    return block;
}

/* Puts the batch's dispatches from here on behind a gate. An outer gate covers the dispatches of
 * the inner ones too, so each need look only at its own flag. One that began in an earlier batch
 * has no `stop`. */
static void arm_gate(FxVulkanQueue *queue, uint32_t depth, FxVulkanPlace stop) {
    const bool is_new = stop.memory != NULL;
    const uint32_t parameters[] = {depth, queue->batch->entry_count + 1, 0, is_new, stop.word};
    const FxVulkanUse uses[] = {{&queue->stops, true},
                                {&queue->batch->grids, true},
                                {is_new ? stop.memory : &queue->batch->words, false}};
    assert(queue->gate.storage_count == FX_COUNT_OF(uses));
    const FxVulkanLaunch launch = {.program = &queue->gate,
                                   .parameters = parameters,
                                   .parameter_count = FX_COUNT_OF(parameters),
                                   .uses = uses};
    queue->gate_ends[depth] =
        record(queue, &launch, (uint32_t[]){0, 0, 0}, (uint32_t[]){1, 1, 1}, false) + GATE_END;
}

/* Gives a batch with room for one more command that takes these words and this time. */
static bool make_room(FxVulkanQueue *queue, uint32_t words, double time) {
    const FxVulkanBatch *full = queue->batch;
    if (full &&
        (full->entry_count == FX_BATCH_ENTRIES || words > FX_BATCH_WORDS - full->words_used ||
         queue->expected_time + time > BATCH_TIME))
        submit(queue);
    if (queue->batch || queue->failure != VK_SUCCESS)
        return queue->failure == VK_SUCCESS;

    FxVulkanBatch *batch = &queue->batches[queue->current];
    if (!succeeds(queue, fx_vulkan_batch_retire(queue->context, batch)) ||
        !succeeds(queue, fx_vulkan_batch_begin(queue->context, batch)))
        return false;
    queue->batch = batch;
    queue->expected_time = 0;
    for (uint32_t depth = 0; depth < queue->depth; depth++)
        arm_gate(queue, depth, (FxVulkanPlace){0});
    return queue->failure == VK_SUCCESS;
}

static uint32_t least(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

/* Moves past a slice, and gives whether any of the grid is left. */
static bool advance(const uint32_t total[3], FxVulkanSlice *slice) {
    for (uint32_t axis = 0; axis < 3; axis++) {
        slice->first[axis] += slice->size[axis];
        if (slice->first[axis] < total[axis])
            return true;
        slice->first[axis] = 0;
    }
    return false;
}

/* The largest box that a batch has time for. It spans several rows only if it holds them whole, and
 * likewise planes, so boxes tile the grid though their size changes. */
bool fx_vulkan_next_slice(const FxVulkanLaunch *launch, uint32_t most, FxVulkanSlice *slice) {
    const FxVulkanProgram *program = launch->program;
    uint32_t total[3];
    for (uint32_t axis = 0; axis < 3; axis++)
        total[axis] = (launch->extent[axis] - 1) / program->group[axis] + 1;
    if (!advance(total, slice))
        return false;
    const double affordable =
        BATCH_TIME / (cost_of(program) * fx_vulkan_invocations(program, (uint32_t[]){1, 1, 1}));
    uint32_t allowed = affordable < MIN_SLICE_GROUPS ? least(MIN_SLICE_GROUPS, most)
                       : affordable < most           ? (uint32_t)affordable
                                                     : most;
    for (uint32_t axis = 0; axis < 3; axis++) {
        assert(total[axis] != 0);
        slice->size[axis] = least(least(total[axis] - slice->first[axis], MAX_GROUPS), allowed);
        allowed = slice->size[axis] == total[axis] ? allowed / total[axis] : 1;
    }
    return true;
}

void fx_vulkan_launch_slice(FxVulkanQueue *queue, const FxVulkanLaunch *launch,
                            const FxVulkanSlice *slice) {
    const FxVulkanProgram *program = launch->program;
    if (make_room(queue, block_words(launch),
                  cost_of(program) * fx_vulkan_invocations(program, slice->size)))
        record(queue, launch, slice->first, slice->size, queue->depth > 0);
}

void fx_vulkan_launch(FxVulkanQueue *queue, const FxVulkanLaunch *launch) {
    FxVulkanSlice slice = {0};
    while (queue->failure == VK_SUCCESS && fx_vulkan_next_slice(launch, UINT32_MAX, &slice))
        fx_vulkan_launch_slice(queue, launch, &slice);
}

void fx_vulkan_begin_gate(FxVulkanQueue *queue, FxVulkanPlace stop) {
    if (make_room(queue, FX_BATCH_ALIGNMENT, 0))
        arm_gate(queue, queue->depth, stop);
    queue->depth++;
}

void fx_vulkan_end_gate(FxVulkanQueue *queue) {
    queue->depth--;
    if (queue->batch && queue->failure == VK_SUCCESS)
        *queue->gate_ends[queue->depth] = queue->batch->entry_count;
}

bool fx_vulkan_is_gated(const FxVulkanQueue *queue) {
    return queue->depth > 0;
}

static bool begin_transfer(FxVulkanQueue *queue, uint32_t staged_words, uint32_t count) {
    if (!make_room(queue, staged_words, count * TRANSFER_COST))
        return false;
    queue->expected_time += count * TRANSFER_COST;
    if (queue->account.pass)
        fx_vulkan_batch_before(queue->context, queue->batch);
    return true;
}

static void end_transfer(FxVulkanQueue *queue) {
    if (queue->account.pass)
        fx_vulkan_batch_after(queue->context, queue->batch,
                              (FxBatchEntry){.account = queue->account});
}

void fx_vulkan_fill_words(FxVulkanQueue *queue, FxVulkanPlace target, uint32_t word,
                          uint32_t count) {
    if (!begin_transfer(queue, 0, count))
        return;
    synchronise(queue, &(FxVulkanUse){target.memory, true}, 1);
    queue->context->vk.CmdFillBuffer(queue->batch->commands, target.memory->buffer,
                                     fx_vulkan_bytes(target.word), fx_vulkan_bytes(count), word);
    end_transfer(queue);
}

static void record_copy(FxVulkanQueue *queue, FxVulkanPlace target, FxVulkanPlace source,
                        uint32_t count) {
    const VkBufferCopy region = {fx_vulkan_bytes(source.word), fx_vulkan_bytes(target.word),
                                 fx_vulkan_bytes(count)};
    synchronise(queue, (FxVulkanUse[]){{target.memory, true}, {source.memory, false}}, 2);
    queue->context->vk.CmdCopyBuffer(queue->batch->commands, source.memory->buffer,
                                     target.memory->buffer, 1, &region);
    end_transfer(queue);
}

void fx_vulkan_copy_words(FxVulkanQueue *queue, FxVulkanPlace target, FxVulkanPlace source,
                          uint32_t count) {
    if (begin_transfer(queue, 0, count))
        record_copy(queue, target, source, count);
}

void fx_vulkan_upload(FxVulkanQueue *queue, FxVulkanPlace target, const uint32_t *words,
                      uint32_t count) {
    for (uint32_t done = 0; done < count;) {
        /* Well under a whole batch, as a new one spends some of its room on gates. */
        const uint32_t part = least(count - done, FX_BATCH_WORDS / 4);
        if (!begin_transfer(queue, part, part))
            return;
        const FxVulkanPlace staged = {&queue->batch->words,
                                      fx_vulkan_batch_take(queue->batch, part)};
        memcpy(staged.memory->mapped + staged.word, words + done, part * sizeof *words);
        record_copy(queue, (FxVulkanPlace){target.memory, target.word + done}, staged, part);
        done += part;
    }
}

static void change_layout(FxVulkanQueue *queue, VkImage image, VkImageLayout from,
                          VkImageLayout to) {
    const VkImageMemoryBarrier change = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
        .oldLayout = from,
        .newLayout = to,
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .image = image,
        .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    queue->context->vk.CmdPipelineBarrier(queue->batch->commands, VK_PIPELINE_STAGE_TRANSFER_BIT,
                                          VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, NULL, 0, NULL, 1,
                                          &change);
}

void fx_vulkan_fill_image(FxVulkanQueue *queue, VkImage image, VkExtent2D size,
                          FxVulkanMemory *source) {
    if (!begin_transfer(queue, 0, size.width * size.height))
        return;
    const VkImageLayout filling = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    const VkBufferImageCopy region = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                      .imageExtent = {size.width, size.height, 1}};
    synchronise(queue, &(FxVulkanUse){source, false}, 1);
    change_layout(queue, image, VK_IMAGE_LAYOUT_UNDEFINED, filling);
    queue->context->vk.CmdCopyBufferToImage(queue->batch->commands, source->buffer, image, filling,
                                            1, &region);
    change_layout(queue, image, filling, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
    end_transfer(queue);
}

void fx_vulkan_wait(FxVulkanQueue *queue) {
    submit(queue);
    for (uint32_t i = 0; i < BATCH_COUNT && queue->failure == VK_SUCCESS; i++) {
        FxVulkanBatch *oldest = &queue->batches[(queue->current + i) % BATCH_COUNT];
        succeeds(queue, fx_vulkan_batch_retire(queue->context, oldest));
    }
    /* Callers go on to free what the work uses, so none may be left running after a failure. */
    if (queue->failure != VK_SUCCESS)
        fx_vulkan_context_idle(queue->context);
}

FxStatus fx_vulkan_reserve(FxVulkanQueue *queue, FxMemoryKind kind, uint64_t words,
                           FxVulkanMemory *scratch, FxError *error) {
    if (scratch->size >= words)
        return FX_OK;
    if (scratch->size)
        fx_vulkan_wait(queue);
    fx_vulkan_release(queue->context, scratch);
    return fx_vulkan_allocate(queue->context, kind, words, scratch, error);
}
