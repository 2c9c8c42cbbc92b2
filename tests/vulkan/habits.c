/* What a player asks of the driver: no more submissions, waits, barriers or memory than it needs.
 * The counts come from stand-ins for the driver's functions. */
#include "runtime/player_parts.h"
#include "runtime/vulkan/batch.h"
#include "runtime/vulkan/device.h"
#include "tests/stdlib/stage.h"

#include <string.h>

enum {
    STEPS = 100,
    /* Three kernels, and a sort of 3 digits: a dispatch each, 1 for its pairs and 3 for its bins.
     */
    DISPATCHES_A_STEP = 10,
    TICKS_AN_ENTRY = 1000,
};

static const char scene[] =
    "swarm = simulate(from: emitter(count: 200, size: 20), forces: [flock()], rate: 1)\n"
    "long = map(5000, fn(i) => i)\n"
    "order = sort(long)\n" EMPTY_MAIN;

static FxVulkanApi real;
static struct { uint32_t dispatches, barriers, submissions, waits, reads, allocations; } seen;

static void dispatch(VkCommandBuffer commands, uint32_t x, uint32_t y, uint32_t z) {
    seen.dispatches++;
    real.CmdDispatch(commands, x, y, z);
}

/* NOLINTNEXTLINE(readability-function-size): the parameters are Vulkan's */
static void barrier(VkCommandBuffer commands, VkPipelineStageFlags from, VkPipelineStageFlags to,
                    VkDependencyFlags flags, uint32_t count, const VkMemoryBarrier *memory,
                    uint32_t buffer_count, const VkBufferMemoryBarrier *buffers,
                    uint32_t image_count, const VkImageMemoryBarrier *images) {
    seen.barriers++;
    real.CmdPipelineBarrier(commands, from, to, flags, count, memory, buffer_count, buffers,
                            image_count, images);
}

/* Nothing in this scene's steps is a copy, so any that there is brings words to the host. */
static void copy(VkCommandBuffer commands, VkBuffer source, VkBuffer target, uint32_t count,
                 const VkBufferCopy *regions) {
    seen.reads++;
    real.CmdCopyBuffer(commands, source, target, count, regions);
}

static VkResult submit(VkQueue queue, uint32_t count, const VkSubmitInfo *infos, VkFence fence) {
    seen.submissions++;
    return real.QueueSubmit(queue, count, infos, fence);
}

static VkResult wait_for(VkDevice device, uint32_t count, const VkFence *fences, VkBool32 all,
                         uint64_t timeout) {
    seen.waits++;
    return real.WaitForFences(device, count, fences, all, timeout);
}

static VkResult allocate(VkDevice device, const VkMemoryAllocateInfo *info,
                         const VkAllocationCallbacks *allocator, VkDeviceMemory *memory) {
    seen.allocations++;
    return real.AllocateMemory(device, info, allocator, memory);
}

/* Batches are cut by their time, which must not depend on the machine's load. */
static VkResult tell_times(VkDevice device, VkQueryPool pool, uint32_t first, uint32_t count,
                           size_t size, void *data, VkDeviceSize stride, VkQueryResultFlags flags) {
    (void)device, (void)pool, (void)first, (void)size, (void)stride, (void)flags;
    for (uint32_t i = 0; i < count; i++)
        ((uint64_t *)data)[i] = (uint64_t)i * TICKS_AN_ENTRY;
    return VK_SUCCESS;
}

static int open_scene(void **state) {
    *state = stage_open(scene);
    return 0;
}

/* A player on Vulkan alone, which sorts and loops as a GPU does. */
static FxPlayer *watched_player(const Stage *stage) {
    FxError error;
    FxPlayer *player;
    const FxDeviceChoice choice = fx_device_choice(FX_DEVICE_VULKAN);
    assert_int_equal(fx_player_new(stage->plan, &player, &error), FX_OK);
    assert_int_equal(fx_player_attach(player, &choice, &error), FX_OK);
    FxVulkanPasses *passes = fx_vulkan_passes_of(player->device);
    passes->sorts_by_runs = false;
    passes->context->loop_budget = 0;
    for (uint32_t i = 0; i < FX_SHADER_COUNT; i++)
        passes->programs[i].cost = 0; /* the self-test timed them by the real clock */
    FxVulkanApi *vk = &passes->context->vk;
    real = *vk;
    vk->CmdDispatch = dispatch;
    vk->CmdPipelineBarrier = barrier;
    vk->CmdCopyBuffer = copy;
    vk->QueueSubmit = submit;
    vk->WaitForFences = wait_for;
    vk->AllocateMemory = allocate;
    vk->GetQueryPoolResults = tell_times;
    memset(&seen, 0, sizeof seen);
    return player;
}

static FxStatus run(FxPlayer *player, const char *node, double time, FxError *error) {
    const FxOutput *output = fx_plan_output(player->plan, node);
    assert_non_null(output);
    return fx_player_run(player, output, time, NULL, error);
}

/* After two steps, which make all that is needed, asks for more without waiting for them. */
static void watch_steps(FxPlayer *player, bool is_timed, uint32_t count) {
    FxError error;
    assert_int_equal(run(player, "node.swarm", 2, &error), FX_OK);
    fx_player_time_passes(player, is_timed);
    memset(&seen, 0, sizeof seen);
    assert_int_equal(fx_system_reach(player, 0, player->simulations[0].step + count, &error),
                     FX_OK);
}

static void assert_steps_flow(void) {
    assert_in_range(seen.dispatches, STEPS, STEPS * DISPATCHES_A_STEP);
    assert_in_range(seen.barriers, STEPS, STEPS * (DISPATCHES_A_STEP - 2));
    assert_in_range(seen.submissions, 1, STEPS * (DISPATCHES_A_STEP + 1) / FX_BATCH_ENTRIES);
    /* The host waits only to use a batch again, and leaves the device two more to go on with. */
    assert_true(seen.waits + 2 <= seen.submissions);
    assert_int_equal(seen.reads, 0);
    assert_int_equal(seen.allocations, 0);
}

static void steps_never_leave_the_device_idle(void **state) {
    FxPlayer *player = watched_player(*state);
    watch_steps(player, false, STEPS);
    assert_steps_flow();
    fx_player_free(player);
}

static void passes_are_timed_by_the_device(void **state) {
    FxPlayer *player = watched_player(*state);
    watch_steps(player, true, STEPS);
    assert_steps_flow();
    FxError error;
    FxStats stats;
    assert_int_equal(fx_player_stats(player, &stats, &error), FX_OK);
    const double entry = TICKS_AN_ENTRY * 1e-9 *
                         fx_vulkan_context_of(player->device)->properties.limits.timestampPeriod;
    /* Beside its dispatches, a step has one fill. */
    assert_near(stats.step_seconds / entry, seen.dispatches + STEPS, 1e-3);
    double advancing = 0;
    for (uint32_t i = 0; i < stats.pass_count; i++)
        advancing += strstr(stats.passes[i].name, "advance") ? stats.passes[i].seconds : 0;
    assert_near(advancing / entry, STEPS, 1e-3);
    assert_true(stats.frame_seconds == 0);
    fx_player_free(player);
}

static void without_a_clock_each_pass_is_waited_for(void **state) {
    FxPlayer *player = watched_player(*state);
    player->device->has_clock = false;
    watch_steps(player, true, 1);
    assert_int_equal(seen.waits, 4);
    assert_true(player->stats.step_seconds > 0);
    fx_player_free(player);
}

/* Else each number of steps would be a program of its own, for the driver to compile. */
static void chains_end_with_their_step(void **state) {
    FxPlayer *player = watched_player(*state);
    FxVulkanPasses *passes = fx_vulkan_passes_of(player->device);
    passes->context->is_on_cpu = false;
    watch_steps(player, false, 5);
    const uint32_t linked = passes->chains->linked_count;
    FxError error;
    for (uint32_t time = 10; time < 40; time += time / 3)
        assert_int_equal(run(player, "node.swarm", time, &error), FX_OK);
    assert_in_range(passes->chains->linked_count, 1, linked);
    fx_player_free(player);
}

static void an_arrays_columns_move_as_one(void **state) {
    FxPlayer *player = watched_player(*state);
    FxDevice *device = player->device;
    FxError error;
    FxDeviceBuffer *buffers[2];
    for (uint32_t i = 0; i < 2; i++)
        assert_int_equal(device->calls->new_buffer(device, 33, 4, &buffers[i], &error), FX_OK);
    for (uint32_t i = 0; i < 4; i++)
        device->calls->fill(device, (FxDeviceColumn){buffers[0], i}, i < 2 ? 5 : 7, &error);
    for (uint32_t i = 0; i < 3; i++)
        device->calls->copy(device, (FxDeviceColumn){buffers[1], i},
                            (FxDeviceColumn){buffers[0], i + 1}, &error);
    fx_vulkan_passes_of(device); /* which lets go of what is held back */
    assert_int_equal(seen.reads, 1);
    for (uint32_t i = 0; i < 4; i++) {
        uint32_t words[33];
        assert_int_equal(
            device->calls->read(device, (FxDeviceColumn){buffers[1], i}, words, &error), FX_OK);
        for (uint32_t k = 0; k < FX_COUNT_OF(words); k++)
            assert_int_equal(words[k], ((uint32_t[]){5, 7, 7, 0})[i]);
    }
    for (uint32_t i = 0; i < 2; i++)
        device->calls->free_buffer(device, buffers[i]);
    fx_player_free(player);
}

static void assert_too_large(FxPlayer *player, uint64_t limit, const char *need, const char *has) {
    FxError error;
    player->device->buffer_limit = limit;
    assert_int_equal(run(player, "node.order", 0, &error), FX_MACHINE);
    if (!strstr(error.message, need) || !strstr(error.message, has))
        fail_msg("%s", error.message);
    assert_int_equal(seen.allocations, 0);
}

/* A column of 5,000 is padded to 5,024 words. */
static void what_cannot_fit_is_refused_at_once(void **state) {
    FxPlayer *player = watched_player(*state);
    assert_too_large(player, 4096, "in `long`, an array of 5000 elements needs a buffer of 19.6",
                     "is 16.00 KiB");
    assert_too_large(player, 9999, "`order` needs to sort 5000 items", "is 4999");
    FxError error;
    player->device->buffer_limit = 10000;
    assert_int_equal(run(player, "node.order", 0, &error), FX_OK);
    fx_player_free(player);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steps_never_leave_the_device_idle),
        cmocka_unit_test(passes_are_timed_by_the_device),
        cmocka_unit_test(without_a_clock_each_pass_is_waited_for),
        cmocka_unit_test(chains_end_with_their_step),
        cmocka_unit_test(an_arrays_columns_move_as_one),
        cmocka_unit_test(what_cannot_fit_is_refused_at_once),
    };
    return RUN_STAGE_TESTS(tests, open_scene);
}
