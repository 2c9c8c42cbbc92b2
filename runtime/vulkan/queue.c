#include "runtime/vulkan/queue.h"

#include "runtime/vulkan/batch.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum {
    BATCH_COUNT = 3,
    HEAD_START = 24,        /* entries */
    MAX_GROUPS = 65535,     /* on an axis, on every device */
    MIN_SLICE_GROUPS = 256, /* fewer would leave a GPU idle and end no sooner */
};

/* In nanoseconds. A batch aims at half of 100 ms, which allows for a cost that doubles. */
#define BATCH_TIME 50e6
#define UNKNOWN_COST 500.0 /* an invocation */
#define WORTH_TIMING 100e3
#define TRANSFER_COST 0.5 /* a word */

struct FxVulkanQueue {
    FxVulkanContext *context;
    VkResult failure;
    FxVulkanBatch batches[BATCH_COUNT];
    uint64_t submitted, retired; /* batches, which take turns */
    FxVulkanBatch *batch;        /* the next one, while it is recording */
    double expected_time;        /* of that batch */
    FxVulkanOrder order;
    FxTimeAccount account;
    FxCommandCounts *counts, uncounted;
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

FxStatus fx_vulkan_queue_open(FxVulkanContext *context, FxCommandCounts *counts,
                              FxVulkanQueue **queue, FxError *error) {
    FxVulkanQueue *made = *queue = calloc(1, sizeof *made);
    if (!made)
        return fx_vulkan_check(VK_ERROR_OUT_OF_HOST_MEMORY, "set up its queue", error);
    made->context = context;
    made->counts = counts ? counts : &made->uncounted;
    for (uint32_t i = 0; i < BATCH_COUNT; i++)
        FX_TRY(fx_vulkan_batch_open(context, &made->batches[i], error));
    return FX_OK;
}

void fx_vulkan_queue_close(FxVulkanQueue *queue) {
    if (!queue)
        return;
    for (uint32_t i = 0; i < BATCH_COUNT; i++)
        fx_vulkan_batch_close(queue->context, &queue->batches[i]);
    free(queue);
}

void fx_vulkan_charge(FxVulkanQueue *queue, FxTimeAccount account) {
    queue->account = account;
}

FxTimeAccount fx_vulkan_account(const FxVulkanQueue *queue) {
    return queue->account;
}

void fx_vulkan_submit(FxVulkanQueue *queue) {
    if (!queue->batch || queue->failure != VK_SUCCESS)
        return;
    queue->counts->barriers += queue->order.for_host != 0;
    queue->counts->submissions++;
    fx_vulkan_order_host(queue->context, queue->batch->commands, &queue->order);
    succeeds(queue, fx_vulkan_batch_submit(queue->context, queue->batch));
    queue->batch = NULL;
    queue->submitted++;
}

static bool retire_until(FxVulkanQueue *queue, uint64_t ticket) {
    while (queue->retired < ticket && queue->failure == VK_SUCCESS)
        succeeds(queue, fx_vulkan_batch_retire(queue->context,
                                               &queue->batches[queue->retired++ % BATCH_COUNT]));
    return queue->failure == VK_SUCCESS;
}

/* A command that is about to be recorded. */
typedef struct {
    FxVulkanStage stage;
    const FxVulkanUse *uses;
    uint32_t use_count;
    uint32_t words; /* of the batch's */
    uint32_t entries;
    double time;
    bool is_timed_alone;
} Command;

/* Finds it a batch, and orders it after what it depends on. Unless that fails, the command and its
 * entries must follow, and then `end_command`. */
static bool begin_command(FxVulkanQueue *queue, const Command *command) {
    const FxVulkanBatch *full = queue->batch;
    if (full && (command->entries > FX_BATCH_ENTRIES - full->entry_count ||
                 command->words > FX_BATCH_WORDS - full->words_used ||
                 queue->expected_time + command->time > BATCH_TIME))
        fx_vulkan_submit(queue);
    if (!queue->batch && queue->failure == VK_SUCCESS) {
        FxVulkanBatch *batch = &queue->batches[queue->submitted % BATCH_COUNT];
        if (queue->submitted >= BATCH_COUNT &&
            !retire_until(queue, queue->submitted + 1 - BATCH_COUNT))
            return false;
        succeeds(queue, fx_vulkan_batch_begin(queue->context, batch));
        queue->batch = batch;
        queue->expected_time = 0;
    }
    if (queue->failure != VK_SUCCESS)
        return false;
    if (command->is_timed_alone)
        fx_vulkan_batch_clock(queue->context, queue->batch);
    const uint64_t barriers = queue->order.barriers;
    fx_vulkan_order(queue->context, queue->batch->commands, &queue->order, command->stage,
                    command->uses, command->use_count);
    queue->counts->barriers += queue->order.barriers - barriers;
    queue->expected_time += command->time;
    return true;
}

static void add_entry(FxVulkanQueue *queue, FxBatchEntry entry) {
    queue->batch->entries[queue->batch->entry_count++] = entry;
}

/* A GPU that has nothing to do starts on the first few commands while the rest are recorded. */
static void end_command(FxVulkanQueue *queue, const Command *command) {
    if (command->is_timed_alone)
        fx_vulkan_batch_clock(queue->context, queue->batch);
    if (!queue->context->is_on_cpu && queue->retired == queue->submitted &&
        queue->batch->entry_count >= HEAD_START)
        fx_vulkan_submit(queue);
}

static double cost_of(const FxVulkanProgram *program) {
    return program->cost > 0 ? program->cost : UNKNOWN_COST;
}

/* A uniform buffer holds whole rows of four words. */
static uint32_t block_words(const FxVulkanLaunch *launch) {
    return (FX_VULKAN_FIRST_PARAMETER + launch->parameter_count + 3) / 4 * 4;
}

static void record(FxVulkanQueue *queue, const FxVulkanLaunch *launch, const FxVulkanSlice *slice) {
    FxVulkanBatch *batch = queue->batch;
    const FxVulkanProgram *program = launch->program;
    const uint32_t start = fx_vulkan_batch_take(batch, block_words(launch));
    uint32_t *block = batch->words.mapped + start;
    for (uint32_t axis = 0; axis < 3; axis++)
        block[FX_SPIRV_ORIGIN + axis] = slice->first[axis] * program->group[axis];
    block[FX_SPIRV_ZERO] = 0;
    memcpy(block + FX_VULKAN_FIRST_PARAMETER, launch->parameters,
           launch->parameter_count * sizeof *block);

    FxVulkanBindings bindings;
    bindings.buffers[0] = (VkDescriptorBufferInfo){batch->words.buffer, fx_vulkan_bytes(start),
                                                   fx_vulkan_bytes(block_words(launch))};
    for (uint32_t i = 0; i < program->storage_count; i++) {
        const FxVulkanMemory *memory = launch->uses[i].memory;
        bindings.texels[1 + i] = memory->texels;
        bindings.buffers[1 + i] = (VkDescriptorBufferInfo){memory->buffer, 0, VK_WHOLE_SIZE};
    }
    succeeds(queue,
             fx_vulkan_batch_dispatch(queue->context, batch, program, &bindings, slice->size));
    queue->counts->dispatches++;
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
    FxVulkanProgram *program = launch->program;
    const FxTimeAccount *accounts = launch->account_count ? launch->accounts : &queue->account;
    const double invocations = fx_vulkan_invocations(program, slice->size);
    const double time = cost_of(program) * invocations;
    const Command command = {.stage = FX_STAGE_COMPUTE,
                             .uses = launch->uses,
                             .use_count = program->storage_count,
                             .words = block_words(launch),
                             .entries = launch->account_count ? launch->account_count : 1,
                             .time = time,
                             .is_timed_alone =
                                 accounts->pass || program->cost <= 0 || time > WORTH_TIMING};
    if (!begin_command(queue, &command))
        return;
    record(queue, launch, slice);
    for (uint32_t i = 0; i < command.entries; i++)
        add_entry(queue, (FxBatchEntry){i ? NULL : program, invocations, accounts[i], false});
    end_command(queue, &command);
}

void fx_vulkan_launch(FxVulkanQueue *queue, const FxVulkanLaunch *launch) {
    FxVulkanSlice slice = {0};
    while (queue->failure == VK_SUCCESS && fx_vulkan_next_slice(launch, UINT32_MAX, &slice))
        fx_vulkan_launch_slice(queue, launch, &slice);
}

static Command transfer(const FxVulkanQueue *queue, const FxVulkanUse *uses, uint32_t use_count,
                        uint32_t words) {
    const double time = words * TRANSFER_COST;
    return (Command){.stage = FX_STAGE_TRANSFER,
                     .uses = uses,
                     .use_count = use_count,
                     .entries = 1,
                     .time = time,
                     .is_timed_alone = queue->account.pass || time > WORTH_TIMING};
}

static void end_transfer(FxVulkanQueue *queue, const Command *command) {
    add_entry(queue, (FxBatchEntry){.account = queue->account});
    queue->counts->transfers++;
    end_command(queue, command);
}

void fx_vulkan_fill_words(FxVulkanQueue *queue, FxVulkanPlace target, uint32_t word,
                          uint32_t count) {
    const FxVulkanUse use = {target.memory, true};
    const Command command = transfer(queue, &use, 1, count);
    if (!begin_command(queue, &command))
        return;
    queue->context->vk.CmdFillBuffer(queue->batch->commands, target.memory->buffer,
                                     fx_vulkan_bytes(target.word), fx_vulkan_bytes(count), word);
    end_transfer(queue, &command);
}

static void record_copy(FxVulkanQueue *queue, FxVulkanPlace target, FxVulkanPlace source,
                        uint32_t count) {
    const VkBufferCopy region = {fx_vulkan_bytes(source.word), fx_vulkan_bytes(target.word),
                                 fx_vulkan_bytes(count)};
    queue->context->vk.CmdCopyBuffer(queue->batch->commands, source.memory->buffer,
                                     target.memory->buffer, 1, &region);
}

void fx_vulkan_copy_words(FxVulkanQueue *queue, FxVulkanPlace target, FxVulkanPlace source,
                          uint32_t count) {
    const FxVulkanUse uses[] = {{source.memory, false}, {target.memory, true}};
    const Command command = transfer(queue, uses, FX_COUNT_OF(uses), count);
    if (!begin_command(queue, &command))
        return;
    record_copy(queue, target, source, count);
    end_transfer(queue, &command);
}

void fx_vulkan_upload(FxVulkanQueue *queue, FxVulkanPlace target, const uint32_t *words,
                      uint32_t count) {
    const FxVulkanUse use = {target.memory, true};
    for (uint32_t done = 0; done < count;) {
        const uint32_t part = least(count - done, FX_BATCH_WORDS / 4);
        Command command = transfer(queue, &use, 1, part);
        command.words = part;
        if (!begin_command(queue, &command))
            return;
        const FxVulkanPlace staged = {&queue->batch->words,
                                      fx_vulkan_batch_take(queue->batch, part)};
        memcpy(staged.memory->mapped + staged.word, words + done, part * sizeof *words);
        record_copy(queue, (FxVulkanPlace){target.memory, target.word + done}, staged, part);
        end_transfer(queue, &command);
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
    const FxVulkanUse use = {source, false};
    const Command command = transfer(queue, &use, 1, size.width * size.height);
    if (!begin_command(queue, &command))
        return;
    const VkImageLayout filling = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    const VkBufferImageCopy region = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                      .imageExtent = {size.width, size.height, 1}};
    change_layout(queue, image, VK_IMAGE_LAYOUT_UNDEFINED, filling);
    queue->context->vk.CmdCopyBufferToImage(queue->batch->commands, source->buffer, image, filling,
                                            1, &region);
    change_layout(queue, image, filling, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
    end_transfer(queue, &command);
}

uint64_t fx_vulkan_ticket(const FxVulkanQueue *queue) {
    return queue->submitted + (queue->batch != NULL);
}

void fx_vulkan_wait_for(FxVulkanQueue *queue, uint64_t ticket) {
    fx_vulkan_submit(queue);
    queue->counts->waits += queue->retired < ticket;
    /* Callers go on to free what the work uses, so none may be left running after a failure. */
    if (!retire_until(queue, ticket))
        fx_vulkan_context_idle(queue->context);
}

void fx_vulkan_wait(FxVulkanQueue *queue) {
    fx_vulkan_wait_for(queue, fx_vulkan_ticket(queue));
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
