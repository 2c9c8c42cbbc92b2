/* Damaged modules, limits, and a driver that fails. The failures come from stand-ins
 * for the driver's functions. */
#include "compiler/backend_spirv/spirv.h"
#include "runtime/vulkan/passes.h"
#include "shaders/sizes.h"
#include "tests/vulkan/fixture.h"

#include <stdlib.h>

static FxKernelCode *small_kernel(Fixture *fixture) {
    const Draft draft = new_draft(fixture, 1);
    const uint32_t real = put_op(draft, FX_OP_STOF, put_index(draft, 0), 0);
    put_store(draft, 0, 0, put_as_word(draft, real));
    return compile(fixture, draft);
}

static void float_controls_are_added(void **state) {
    static const char *const modes[] = {"RoundingModeRTE 32", "SignedZeroInfNanPreserve 32",
                                        "DenormFlushToZero 32"};
    Fixture *fixture = *state;
    const FxBytes module = small_kernel(fixture)->spirv;
    for (uint32_t set = 0; set < 8; set++) {
        const FxFloatControls controls = {set & 1, set & 2, set & 4};
        uint32_t *words = NULL;
        size_t count = 0;
        must(fixture,
             fx_vulkan_add_float_controls(module, controls, &words, &count, &fixture->error));
        const FxBytes changed = {words, count * sizeof *words};
        FxText text = fx_text(&fixture->arena);
        must(fixture, fx_spirv_validate(changed, &fixture->error));
        must(fixture, fx_spirv_disassemble(changed, &text, &fixture->error));
        for (uint32_t i = 0; i < 3; i++)
            assert_int_equal(strstr(text.data, modes[i]) != NULL, set >> i & 1);
        free(words);
    }
}

/* From an odd address, and with nothing after it, so that sanitizers see any stray read. */
static FxStatus patch(Fixture *fixture, const void *data, size_t size) {
    char *copy = malloc(size + 1);
    memcpy(copy + 1, data, size);
    uint32_t *words = NULL;
    size_t count = 0;
    const FxStatus status =
        fx_vulkan_add_float_controls((FxBytes){copy + 1, size}, (FxFloatControls){true, true, true},
                                     &words, &count, &fixture->error);
    free(words);
    free(copy);
    return status;
}

static void damaged_modules_are_refused(void **state) {
    Fixture *fixture = *state;
    FxKernelCode *code = small_kernel(fixture);
    const size_t size = code->spirv.size;
    uint32_t *words = fx_arena_copy(&fixture->arena, code->spirv.data, size, 1);
    must(fixture, patch(fixture, words, size));
    for (size_t cut = 0; cut < size; cut++)
        must_fail(fixture, patch(fixture, words, cut), FX_BAD_INPUT, "SPIR-V is damaged");
    for (size_t at = 5; at < size / 4; at += words[at] >> 16) {
        const uint32_t kept = words[at];
        for (uint32_t length = 0; length <= 0xffff; length += 0xffff) {
            words[at] = length << 16 | (kept & 0xffff);
            must_fail(fixture, patch(fixture, words, size), FX_BAD_INPUT, "impossible size");
        }
        words[at] = kept;
    }
    FxDeviceKernel *kernel = NULL;
    code->spirv.size -= 4;
    must_fail(fixture,
              fixture->device->calls->new_kernel(fixture->device, code, &kernel, &fixture->error),
              FX_BAD_INPUT, "SPIR-V is damaged");
    must_fail(fixture, fx_spirv_validate(code->spirv, &fixture->error), FX_BAD_INPUT, "invalid");
}

static void too_large_a_buffer_is_refused(void **state) {
    Fixture *fixture = *state;
    FxDevice *device = fixture->device;
    FxDeviceBuffer *buffer = NULL;
    must_fail(fixture, device->calls->new_buffer(device, 1U << 30, 8, &buffer, &fixture->error),
              FX_MACHINE, "needs 34359738368 bytes");
    expect_column(fixture, new_column(fixture, 1, NULL), (uint32_t[]){0}, "the next buffer");
}

static void unknown_device_is_refused(void **state) {
    Fixture *fixture = *state;
    FxDevice *device = NULL;
    must_fail(fixture, fx_vulkan_open(99, (FxVulkanOptions){0}, &device, &fixture->error),
              FX_MACHINE, "no device vulkan:99");
}

/* The layers under the device, whose table of functions a test can change. */
typedef struct {
    FxVulkanContext context;
    FxVulkanChains chains;
    FxVulkanPasses passes;
    FxVulkanBuffer buffer;
} Parts;

enum {
    PARTS_LENGTH = 4096
};

static void open_parts(Fixture *fixture, Parts *parts) {
    *parts = (Parts){.passes.context = &parts->context,
                     .buffer = {.base = {PARTS_LENGTH, 2}, .stride = PARTS_LENGTH}};
    must(fixture, fx_vulkan_context_open(&parts->context, fixture->index, &fixture->error));
    must(fixture,
         fx_vulkan_queue_open(&parts->context, NULL, &parts->passes.queue, &fixture->error));
    parts->chains = (FxVulkanChains){.context = &parts->context, .queue = parts->passes.queue};
    parts->passes.chains = &parts->chains;
    must(fixture, fx_vulkan_allocate(&parts->context, FX_MEMORY_DEVICE, (uint64_t)2 * PARTS_LENGTH,
                                     &parts->buffer.memory, &fixture->error));
}

static void close_parts(Parts *parts) {
    fx_vulkan_wait(parts->passes.queue);
    fx_vulkan_queue_close(parts->passes.queue);
    fx_vulkan_passes_close(&parts->passes);
    fx_vulkan_release(&parts->context, &parts->buffer.memory);
    assert_int_equal(parts->context.allocations, 0);
    fx_vulkan_context_close(&parts->context);
}

static FxStatus sort_in(Fixture *fixture, Parts *parts) {
    const FxSort sort = {
        .ties = {&parts->buffer.base, 0}, .order = {&parts->buffer.base, 1}, .tie_bits = 8};
    return fx_vulkan_sort(&parts->passes, &sort, &fixture->error);
}

static VkResult no_memory(VkDevice device, const VkMemoryAllocateInfo *info,
                          const VkAllocationCallbacks *allocator, VkDeviceMemory *memory) {
    (void)device, (void)info, (void)allocator, (void)memory;
    return VK_ERROR_OUT_OF_DEVICE_MEMORY;
}

static void memory_is_needed_only_at_first(void **state) {
    Fixture *fixture = *state;
    Parts parts;
    open_parts(fixture, &parts);
    const PFN_vkAllocateMemory allocate = parts.context.vk.AllocateMemory;
    parts.context.vk.AllocateMemory = no_memory;
    must_fail(fixture, sort_in(fixture, &parts), FX_MACHINE,
              "allocate 32768 bytes: the device is out of memory");
    parts.context.vk.AllocateMemory = allocate;
    must(fixture, sort_in(fixture, &parts));
    parts.context.vk.AllocateMemory = no_memory;
    must(fixture, sort_in(fixture, &parts));
    close_parts(&parts);
}

static VkResult lose_device(VkQueue queue, uint32_t count, const VkSubmitInfo *infos,
                            VkFence fence) {
    (void)queue, (void)count, (void)infos, (void)fence;
    return VK_ERROR_DEVICE_LOST;
}

static void lost_device_stays_lost(void **state) {
    Fixture *fixture = *state;
    Parts parts;
    open_parts(fixture, &parts);
    FxVulkanQueue *queue = parts.passes.queue;
    const FxVulkanPlace place = {&parts.buffer.memory, 0};
    parts.context.vk.QueueSubmit = lose_device;
    fx_vulkan_fill_words(queue, place, 0, 1);
    fx_vulkan_wait(queue);
    must_fail(fixture, fx_vulkan_status(queue, &fixture->error), FX_MACHINE, "device was lost");
    fx_vulkan_fill_words(queue, place, 0, 1);
    must_fail(fixture, sort_in(fixture, &parts), FX_MACHINE, "device was lost");
    close_parts(&parts);
}

/* A driver that runs nothing, and whose clock says what each workgroup took. */
static struct {
    PFN_vkQueueSubmit submit;
    double group_time;
    uint32_t groups[1024], count;      /* each dispatch of the last batch */
    uint64_t total, most, submissions; /* workgroups: in all, and in one batch */
    uint32_t widest;
} watch;

static void watch_dispatch(VkCommandBuffer commands, uint32_t x, uint32_t y, uint32_t z) {
    (void)commands;
    watch.groups[watch.count++] = x * y * z;
    watch.widest = x > watch.widest ? x : watch.widest;
}

static VkResult watch_submit(VkQueue queue, uint32_t count, const VkSubmitInfo *infos,
                             VkFence fence) {
    uint64_t groups = 0;
    for (uint32_t i = 0; i < watch.count; i++)
        groups += watch.groups[i];
    watch.count = 0;
    watch.total += groups;
    watch.most = groups > watch.most ? groups : watch.most;
    watch.submissions++;
    return watch.submit(queue, count, infos, fence);
}

static VkResult watch_times(VkDevice device, VkQueryPool pool, uint32_t first, uint32_t count,
                            size_t size, void *data, VkDeviceSize stride,
                            VkQueryResultFlags flags) {
    (void)device, (void)pool, (void)first, (void)size, (void)stride, (void)flags;
    uint64_t *times = data;
    times[0] = 0;
    for (uint32_t i = 1; i < count; i++)
        times[i] = times[i - 1] + (uint64_t)(watch.groups[i - 1] * watch.group_time);
    return VK_SUCCESS;
}

/* After one small run at this many nanoseconds a workgroup, watches a large one. */
static void watch_launch(Fixture *fixture, double group_time, uint32_t groups) {
    Parts parts;
    open_parts(fixture, &parts);
    FxVulkanApi *vk = &parts.context.vk;
    watch.submit = vk->QueueSubmit;
    watch.group_time = group_time / parts.context.properties.limits.timestampPeriod;
    vk->CmdDispatch = watch_dispatch;
    vk->QueueSubmit = watch_submit;
    vk->GetQueryPoolResults = watch_times;
    FxVulkanProgram *program = &parts.passes.programs[FX_SHADER_SORT_ROWS];
    must(fixture, fx_vulkan_load_shader(&parts.context, "sort_rows.spv", 1, FX_SHADER_GROUP,
                                        program, &fixture->error));
    const FxVulkanUse use = {&parts.buffer.memory, true};
    FxVulkanLaunch launch = {
        program, {program->group[0], 1, 1}, (uint32_t[]){0, 0, 0}, 3, &use, NULL, 0};
    for (uint32_t run = 0; run < 2; run++) {
        watch.total = watch.most = watch.submissions = watch.widest = 0;
        fx_vulkan_launch(parts.passes.queue, &launch);
        fx_vulkan_wait(parts.passes.queue);
        launch.extent[0] *= groups;
    }
    close_parts(&parts);
    assert_int_equal(watch.total, groups);
}

static void submissions_follow_measured_time(void **state) {
    watch_launch(*state, 150e3, 10000);
    assert_in_range(watch.most * 150, 25000, 100000); /* microseconds */
    watch_launch(*state, 100, 200000);
    assert_int_equal(watch.submissions, 1);
    assert_int_equal(watch.widest, 65535);
    watch_launch(*state, 5e3, 60000); /* what a GPU takes over any dispatch */
    assert_int_equal(watch.submissions, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DEVICE_TEST(float_controls_are_added),         DEVICE_TEST(damaged_modules_are_refused),
        DEVICE_TEST(too_large_a_buffer_is_refused),    DEVICE_TEST(unknown_device_is_refused),
        DEVICE_TEST(memory_is_needed_only_at_first),   DEVICE_TEST(lost_device_stays_lost),
        DEVICE_TEST(submissions_follow_measured_time),
    };
    return run_on_devices(tests, FX_COUNT_OF(tests), false);
}
