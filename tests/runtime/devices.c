/* The player on real devices: its results against the sample's formulas, the choice of a device,
 * the self-test, and verification. */
#include "compiler/backend_c/c.h"
#include "compiler/backend_spirv/spirv.h"
#include "format/pack.h"
#include "runtime/device.h"
#include "runtime/player.h"
#include "tests/common/machine.h"
#include "tests/runtime/sample.h"

#include <stdlib.h>

enum {
    MOST_PIXELS = 1024
};

static FxArena arena;
static FxError error;
static FxBytes pack;
static FxPlan plan; /* each test gets its own, and may change it */
static FxPlayer *player;
static FxDeviceChoice choice;

/* The linker sends the library's allocations here. */
static _Atomic uint64_t allocations;
/* NOLINTBEGIN(bugprone-reserved-identifier) */
#define COUNTED(name, parameters, arguments) \
    void *__real_##name parameters;          \
    void *__wrap_##name parameters;          \
    void *__wrap_##name parameters {         \
        allocations++;                       \
        return __real_##name arguments;      \
    }
COUNTED(malloc, (size_t size), (size))
COUNTED(calloc, (size_t count, size_t size), (count, size))
COUNTED(realloc, (void *memory, size_t size), (memory, size))
COUNTED(aligned_alloc, (size_t alignment, size_t size), (alignment, size))
COUNTED(mmap, (void *start, size_t size, int access, int flags, int file, off_t offset),
        (start, size, access, flags, file, offset))
/* NOLINTEND(bugprone-reserved-identifier) */

static int compile(void **state) {
    (void)state;
    FxProgram program = sample_program(&arena);
    fx_program_add_self_test(&arena, &program);
    program.plan.prelude = fx_c_prelude();
    for (uint32_t i = 0; i < program.kernels.count; i++) {
        assert_ok(fx_kernel_verify(&program.kernels.items[i], &error));
        program.plan.kernels.items[i].source = fx_c_emit(&arena, &program.kernels.items[i]);
        program.plan.kernels.items[i].spirv = fx_spirv_emit(&arena, &program.kernels.items[i]);
    }
    assert_ok(fx_c_build(&arena, &program.plan, 1U << FX_TARGET_SCALAR, NULL, &error));
    assert_ok(fx_pack_write(&arena, &program.plan, &pack, &error));
    return 0;
}

static int free_arena(void **state) {
    (void)state;
    fx_arena_free(&arena);
    return 0;
}

static int set_up(void **state) {
    choice = *(const FxDeviceChoice *)*state;
    const FxBytes copy = {fx_arena_copy(&arena, pack.data, pack.size, 1), pack.size};
    assert_ok(fx_pack_read(&arena, copy, "sample", &plan, &error));
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    fx_player_free(player);
    player = NULL;
    return 0;
}

static FxStatus attach(void) {
    if ((choice.verify || choice.kind == FX_DEVICE_VULKAN) && !count_vulkan_devices(&error))
        skip_without(error.message);
    fx_player_free(player);
    assert_ok(fx_player_new(&plan, &player, &error));
    return fx_player_attach(player, &choice, &error);
}

static void set(const char *name, double value) {
    assert_ok(fx_player_set_param(player, name, &value, 1, &error));
}

static FxStats stats(void) {
    FxStats totals;
    assert_ok(fx_player_stats(player, &totals, &error));
    return totals;
}

static double time_of(uint32_t step) {
    return (step + 0.5) / STEPS_A_SECOND;
}

/* Renders a step, checks every pixel, and gives the hash of the state. */
static FxHash check_frame(uint32_t gain, uint32_t step) {
    FxFilm film;
    FxHash hash;
    uint32_t pixels[MOST_PIXELS];
    assert_ok(fx_player_film(player, &film, &error));
    assert_ok(fx_player_render(player, time_of(step), pixels, &hash, &error));
    for (uint32_t i = 0; i < film.width * film.height; i++)
        assert_int_equal(pixels[i], sample_pixel(gain, step, i % film.width, i / film.width));
    return hash;
}

static void check_array(const char *name, double time, const uint32_t *expected, size_t count) {
    const FxOutput *output = fx_plan_output(&plan, name);
    uint32_t words[MOST_PIXELS];
    uint32_t extent[3];
    assert_ok(fx_player_run(player, output, time, NULL, &error));
    fx_player_extent(player, output, extent);
    assert_int_equal(extent[0] * extent[1] * extent[2], count);
    assert_ok(fx_player_read(player, output->fields.items, words, &error));
    assert_memory_equal(words, expected, count * sizeof *words);
}

#define CHECK_ARRAY(name, time, ...)                         \
    check_array(name, time, (const uint32_t[]){__VA_ARGS__}, \
                FX_COUNT_OF(((const uint32_t[]){__VA_ARGS__})))

static FxHash expected_hash(uint32_t gain, uint32_t step) {
    uint32_t particles[PARTICLES];
    for (uint32_t i = 0; i < PARTICLES; i++)
        particles[i] = sample_particle(gain, step, i);
    return fx_hash_chain(fx_hash("", 0), particles, sizeof particles);
}

static void seeks_in_any_order(void **state) {
    (void)state;
    static const uint32_t steps[] = {0, 1, 2, 3, 3, 9, 8, 0, 0, 12, 1, 13};
    assert_ok(attach());
    for (size_t i = 0; i < FX_COUNT_OF(steps); i++)
        assert_true(fx_hash_equal(check_frame(GAIN, steps[i]), expected_hash(GAIN, steps[i])));
    /* 0 to 9; 0 to 8; 0; 10 to 12 from the bookmark at 9; 1; 13. */
    assert_int_equal(stats().steps, 10 + 9 + 1 + 3 + 1 + 1);
    assert_int_equal(stats().frames, FX_COUNT_OF(steps));
    uint32_t start[PARTICLES];
    for (uint32_t i = 0; i < PARTICLES; i++)
        start[i] = i * GAIN;
    check_array("particles", -3, start, PARTICLES);
}

static void keeps_several_times_of_one_simulation(void **state) {
    (void)state;
    assert_ok(attach());
    for (uint32_t frame = 0; frame < 100; frame++) {
        const uint32_t steps[] = {300, 2 * frame, 400 + frame}; /* one frozen, and two that play */
        for (size_t i = 0; i < FX_COUNT_OF(steps); i++)
            assert_true(fx_hash_equal(check_frame(GAIN, steps[i]), expected_hash(GAIN, steps[i])));
    }
    assert_in_range(stats().steps, 500, 301 + 199 + 500);
}

static void plays_backward_in_n_log_n_steps(void **state) {
    (void)state;
    assert_ok(attach());
    for (uint32_t step = 256; step-- > 0;)
        assert_true(fx_hash_equal(check_frame(GAIN, step), expected_hash(GAIN, step)));
    assert_in_range(stats().steps, 256, 256 * 8);
}

static void restarts_for_a_param_but_not_for_a_size(void **state) {
    (void)state;
    assert_ok(attach());
    check_frame(GAIN, 5);
    assert_ok(fx_player_set_size(player, 41, 7, &error));
    check_frame(GAIN, 6);
    assert_int_equal(stats().steps, 7);
    set("gain", 77);
    assert_true(fx_hash_equal(check_frame(77, 6), expected_hash(77, 6)));
    set("trail", 1234);
    assert_true(fx_hash_equal(check_frame(77, 6), expected_hash(77, 6)));
    assert_int_equal(stats().steps, 21);
}

static void skips_guarded_passes(void **state) {
    (void)state;
    assert_ok(attach());
    check_frame(GAIN, 2);
    set("shown", 0);
    uint32_t pixels[MOST_PIXELS];
    FxHash hash;
    assert_ok(fx_player_render(player, 1, pixels, &hash, &error));
    for (uint32_t i = 0; i < SCENE_WIDTH * SCENE_HEIGHT; i++)
        assert_int_equal(pixels[i], BLANK);
    assert_true(fx_hash_equal(hash, fx_hash("", 0)));
    assert_int_equal(stats().steps, 3);
    CHECK_ARRAY("tally", 0, 0);
}

static void repeats_until_the_flag_or_the_limit(void **state) {
    (void)state;
    assert_ok(attach());
    CHECK_ARRAY("tally", 0, 4);
    set("goal", 50);
    CHECK_ARRAY("tally", 0, 10);
    set("limit", -1);
    CHECK_ARRAY("tally", 0, 0);
    assert_int_equal(stats().counters[1], 14);
    assert_int_equal(stats().counters[FX_COUNTER_NON_FINITE], 0);
}

static void sorts_scans_and_uploads(void **state) {
    (void)state;
    assert_ok(attach());
    CHECK_ARRAY("order", 0, 1, 5, 4, 0, 3, 2);
    CHECK_ARRAY("starts", 0, 0, 2, 3, 5);
    CHECK_ARRAY("sums", 0, 0, 2, 2, 9, 11, 12, 12);
    assert_ok(fx_player_set_param(player, "tint", (const double[]){0.25, 0}, 2, &error));
    CHECK_ARRAY("clock", 4, 0x3f800000);
    CHECK_ARRAY("clock", -8, 0xc0000000);
}

static bool stop_at_four(void *context, uint32_t step, uint32_t goal) {
    assert_int_equal(step, (*(uint32_t *)context)++);
    assert_int_equal(goal, 9);
    return step < 4;
}

static void carries_on_after_an_interruption(void **state) {
    (void)state;
    assert_ok(attach());
    uint32_t calls = 0;
    uint32_t pixels[MOST_PIXELS];
    fx_player_on_progress(player, stop_at_four, &calls);
    assert_fails(fx_player_render(player, time_of(9), pixels, NULL, &error), FX_MACHINE,
                 "before step 4 of 9");
    fx_player_on_progress(player, NULL, NULL);
    check_frame(GAIN, 9);
    assert_int_equal(stats().steps, 10);
}

static void allocates_nothing_once_warm(void **state) {
    (void)state;
    assert_ok(attach());
    check_frame(GAIN, 2);
    check_frame(GAIN, 1); /* the first seek backward makes the bookmarks */
    const uint64_t before = allocations;
    assert_true(before > 0);
    for (uint32_t frame = 0; frame < 50; frame++)
        check_frame(GAIN, frame % 20);
    const uint64_t steps = stats().steps;
    for (uint32_t goal = 0; goal < 10; goal++) {
        set("goal", goal); /* it reaches no simulation */
        check_frame(GAIN, 9);
    }
    assert_int_equal(stats().steps, steps);
    assert_int_equal(allocations, before);
}

static void times_passes(void **state) {
    (void)state;
    choice.time_passes = true;
    assert_ok(attach());
    check_frame(GAIN, 6);
    const FxStats totals = stats();
    const FxPassTime *move = &totals.passes[3];
    const FxPassTime *draw = &totals.passes[7];
    assert_true(strcmp(move->name, "move") == 0 && move->system == 0 && move->runs == 6);
    assert_true(strcmp(draw->name, "draw") == 0 && draw->system == FX_NONE && draw->runs == 1);
    assert_true(move->seconds > 0 && move->seconds <= totals.step_seconds);
    assert_true(draw->seconds > 0 && draw->seconds <= totals.frame_seconds);
}

static void refuses_a_device_that_fails_the_self_test(void **state) {
    (void)state;
    ((uint32_t *)plan.self_test.answers.data)[plan.self_test.length + 3] ^= 1;
    assert_fails(attach(), FX_MACHINE,
                 fx_format(&arena, "self-test in %s (case 3", plan.self_test.names.items[1]));
    assert_ptr_equal(strstr(error.message, choice.kind == FX_DEVICE_CPU ? "cpu" : "vulkan:"),
                     error.message);
    choice.inexact = true;
    assert_ok(attach());
    check_frame(GAIN, 1);
}

static void says_how_to_get_a_native_build(void **state) {
    (void)state;
    choice.target = FX_TARGET_X86_64_V3;
    assert_fails(attach(), FX_MACHINE, "no native build for x86-64-v3 (it has: scalar)");
    choice.target = FX_NONE;
    plan.kernels.items[K_DRAW].native[FX_TARGET_SCALAR].size = 0;
    assert_fails(attach(), FX_MACHINE, "(it has: none). Add one with `fxc old.pack -o new.pack");
}

static void never_loads_native_code_or_falls_back(void **state) {
    (void)state;
    for (uint32_t i = 0; i < plan.kernels.count; i++)
        plan.kernels.items[i].native[FX_TARGET_SCALAR] = (FxBytes){"junk", 4};
    assert_ok(attach());
    check_frame(GAIN, 1);
    choice.vulkan_index = 99;
    assert_fails(attach(), FX_MACHINE, "no device vulkan:99");
}

static void chooses_no_software_gpu(void **state) {
    (void)state;
    assert_ok(attach());
    FxVulkanInfo infos[FX_MAX_VULKAN_DEVICES];
    uint32_t count = 0;
    bool has_hardware = false;
    if (fx_vulkan_list(infos, &count, &error) == FX_OK)
        for (uint32_t i = 0; i < count; i++)
            has_hardware |= infos[i].is_hardware;
    assert_true(has_hardware || strncmp(fx_player_device_name(player), "cpu", 3) == 0);
    check_frame(GAIN, 1);
}

static void finds_a_planted_bit(void **state) {
    (void)state;
    const FxKernel wrong = sample_step_kernel(&arena, 7, 21);
    plan.kernels.items[K_STEP].spirv = fx_spirv_emit(&arena, &wrong);
    assert_ok(attach());
    check_frame(GAIN, 6);
    uint32_t pixels[MOST_PIXELS];
    const uint32_t right = sample_particle(GAIN, 7, 21);
    assert_fails(fx_player_render(player, time_of(20), pixels, NULL, &error), FX_BAD_INPUT,
                 fx_format(&arena,
                           "simulation 'swarm', step 7, pass 'move': array 'particles', column "
                           "'value', element 21 differs: 0x%08x (%u) on cpu",
                           right, right));
    assert_non_null(
        strstr(error.message, fx_format(&arena, "0x%08x (%u) on vulkan:", right ^ 1, right ^ 1)));
}

static void finds_a_planted_count(void **state) {
    (void)state;
    FxKernel wrong = sample_program(&arena).kernels.items[K_TALLY];
    for (uint32_t i = 0; i < wrong.code.count; i++)
        if (wrong.code.items[i].kind == FX_INST_COUNT)
            wrong.code.items[i].number = 2;
    plan.kernels.items[K_TALLY].spirv = fx_spirv_emit(&arena, &wrong);
    assert_ok(attach());
    assert_fails(fx_player_run(player, fx_plan_output(&plan, "tally"), 1.5, NULL, &error),
                 FX_BAD_INPUT,
                 "time 1.5 s, pass 'count': the count of 'iterations' differs: 1 on cpu");
}

#define ON(device, test) \
    { #test " on " #device, test, set_up, tear_down, &device }
#define ON_ALL(test) ON(cpu, test), ON(confined, test), ON(vulkan, test), ON(both, test)

int main(void) {
    FxDeviceChoice best = {FX_DEVICE_AUTO, FX_NONE, .target = FX_NONE};
    FxDeviceChoice cpu = {FX_DEVICE_CPU, FX_NONE, .target = FX_NONE};
    FxDeviceChoice confined = {FX_DEVICE_CPU, FX_NONE, .target = FX_NONE, .confine = true};
    FxDeviceChoice vulkan = {FX_DEVICE_VULKAN, FX_NONE, .target = FX_NONE};
    FxDeviceChoice both = {FX_DEVICE_AUTO, FX_NONE, FX_NONE, .verify = true};
    const struct CMUnitTest tests[] = {
        ON_ALL(seeks_in_any_order),
        ON_ALL(keeps_several_times_of_one_simulation),
        ON_ALL(plays_backward_in_n_log_n_steps),
        ON_ALL(repeats_until_the_flag_or_the_limit),
        ON_ALL(sorts_scans_and_uploads),
        ON_ALL(restarts_for_a_param_but_not_for_a_size),
        ON(cpu, skips_guarded_passes),
        ON(cpu, carries_on_after_an_interruption),
        ON(cpu, times_passes),
        ON(cpu, allocates_nothing_once_warm),
        ON(both, allocates_nothing_once_warm),
        ON(cpu, refuses_a_device_that_fails_the_self_test),
        ON(vulkan, refuses_a_device_that_fails_the_self_test),
        ON(cpu, says_how_to_get_a_native_build),
        ON(vulkan, never_loads_native_code_or_falls_back),
        ON(best, chooses_no_software_gpu),
        ON(both, finds_a_planted_bit),
        ON(both, finds_a_planted_count),
    };
    return cmocka_run_group_tests(tests, compile, free_arena);
}
