/* The exact cost of seeks and edits, the budget, and a lost device. Checkpoints are at steps 15,
 * 31, 47 and so on. */
#include "runtime/player_parts.h"
#include "tests/seeking/desk.h"

#include <malloc.h>

static FxError error;
static Desk desk;

static void open_and_play(FxDeviceKind kind, uint64_t budget) {
    desk_open(&desk, kind);
    fx_player_set_checkpoint_budget(desk.player, budget);
    assert_int_equal(desk_show(&desk, FRAMES - 1), FRAMES);
}

static void render(uint32_t frame) {
    assert_ok(fx_player_render(desk.player, (double)frame / RATE, NULL, NULL, &error));
}

static void assert_ranges(const FxTimeRange *expected, uint32_t expected_count) {
    FxTimeRange ranges[8];
    uint32_t count = FX_COUNT_OF(ranges);
    assert_ok(fx_player_cached_ranges(desk.player, ranges, &count, &error));
    assert_int_equal(count, expected_count);
    assert_memory_equal(ranges, expected, count * sizeof *ranges);
}

static void playing_straight_through_keeps_nothing(void **state) {
    (void)state;
    desk_open(&desk, FX_DEVICE_CPU);
    for (uint32_t frame = 0; frame < FRAMES; frame++)
        render(frame);
    assert_int_equal(desk.player->stats.steps, FRAMES);
    assert_int_equal(desk_cache_stats(&desk).bytes, 0);
    assert_int_equal(desk.player->simulations[0].bookmarks.count, 0);
    assert_int_equal(desk.player->dry_run.key_chains[0].made, 0);
}

static void a_seek_starts_from_the_second_before(void **state) {
    (void)state;
    open_and_play(FX_DEVICE_CPU, 1 << 30);
    assert_int_equal(desk_cache_stats(&desk).checkpoints, 12);
    assert_ranges(&(FxTimeRange){0, 12}, 1);
    assert_int_equal(desk_show(&desk, 100), 100 - 95);
    assert_int_equal(desk_show(&desk, 32), 1);
    assert_int_equal(desk_show(&desk, 175), 175 - 159);
}

static void a_late_key_keeps_the_early_checkpoints(void **state) {
    (void)state;
    open_and_play(FX_DEVICE_CPU, 1 << 30);
    const FxEdit edit = desk_save(&desk, TURN, 9);
    assert_true(edit.kind == FX_EDIT_BEHAVIOUR && edit.replay_from == 6 + 2.0 / RATE);
    assert_ranges(&(FxTimeRange){0, 7}, 1);
    assert_int_equal(desk_show(&desk, 180), 180 - 95);
    desk_save(&desk, TURN, 6);
    assert_int_equal(desk_show(&desk, 180), 180 - 175); /* undoing revives those of before */
    assert_true(desk_save(&desk, TURN, 20).replay_from > 0);
    assert_true(desk_save(&desk, LATE, 99).replay_from < 0); /* the film ends before it */
}

static void new_trails_replay_only_their_own_length(void **state) {
    (void)state;
    open_and_play(FX_DEVICE_CPU, 1 << 30);
    assert_int_equal(desk_save(&desk, INTERVAL, 2).kind, FX_EDIT_DERIVED);
    /* 15 steps fill the trails of the step before the one shown. */
    assert_int_equal(desk_show(&desk, 174), 174 - 159);
    assert_int_equal(desk_show(&desk, 125), 125 - 95);
}

static void a_redraw_keeps_the_kernels_and_what_was_set(void **state) {
    (void)state;
    open_and_play(FX_DEVICE_CPU, 1 << 30);
    desk_set(&desk, LATE, 70);
    desk_show(&desk, 150);
    const FxDeviceKernel *kernel = desk.player->kernels[0];
    assert_non_null(kernel);
    assert_int_equal(desk_save(&desk, TINT, 0.5).kind, FX_EDIT_NONE);
    assert_int_equal(desk_save(&desk, TINT, 0.9).kind, FX_EDIT_APPEARANCE);
    assert_ptr_equal(desk.player->kernels[0], kernel);
    assert_int_equal(desk_show(&desk, 150), 0);
    assert_int_equal(desk_save(&desk, LATE, 80).kind,
                     FX_EDIT_BEHAVIOUR); /* the file overrules it */
    assert_int_equal(desk_show(&desk, 150), 150 - 95);
}

static void a_plan_that_cannot_play_leaves_the_player_as_it_was(void **state) {
    (void)state;
    open_and_play(FX_DEVICE_CPU, 1 << 30);
    FxPlan broken = *desk.plan;
    broken.outputs.count = 0;
    assert_fails(fx_player_replan(desk.player, &broken, NULL, &error), FX_BAD_INPUT,
                 "the scene has no");
    assert_int_equal(desk_show(&desk, FRAMES - 1), 0);
}

static const FxPlan *scene_of(const char *simulations, const char *shown) {
    const char *source = fx_format(
        &desk.arena,
        "fn flight(pull: float) => simulate(from: emitter(count: 48), forces: [drag(pull)])\n%s\n"
        "main = scene(size: (8, 8), shots: [shot(duration: 2s, layers: [for one in [%s]: "
        "points(one)])])",
        simulations, shown);
    return compile_text(&desk.arena, source, FX_STAGE_NATIVE);
}

static uint64_t steps_after_reloading(const FxPlan *plan) {
    FxPlayer *fresh = attached_player(plan, FX_DEVICE_CPU);
    FxHash expected;
    FxHash found;
    assert_ok(fx_player_render(fresh, 1, NULL, &expected, &error));
    fx_player_free(fresh);
    const uint64_t before = desk.player->stats.steps;
    assert_ok(fx_player_replan(desk.player, plan, NULL, &error));
    assert_ok(fx_player_render(desk.player, 1, NULL, &found, &error));
    assert_true(fx_hash_equal(found, expected));
    return desk.player->stats.steps - before;
}

static void each_simulation_keeps_its_own_state(void **state) {
    (void)state;
    desk = (Desk){0};
    desk.player = attached_player(scene_of("a = flight(1)", "a"), FX_DEVICE_CPU);
    render(RATE);
    assert_int_equal(steps_after_reloading(scene_of("a = flight(1)\nb = flight(2)", "b, a")), 61);
    assert_int_equal(steps_after_reloading(scene_of("a = flight(1)\nb = flight(3)", "a, b")), 61);
    assert_int_equal(steps_after_reloading(scene_of("b = flight(3)", "b")), 0);
    assert_int_equal(steps_after_reloading(scene_of("renamed = flight(3)", "renamed")), 0);
}

/* At step n it has added up gain * (1 + 2 + ... + n). Gives the steps that it took. */
static uint64_t check_sum(uint32_t gain, uint32_t step) {
    const FxOutput *output = fx_plan_output(desk.plan, "node.sum");
    const uint64_t before = desk.player->stats.steps;
    uint32_t sum;
    assert_ok(fx_player_run(desk.player, output, step, NULL, &error));
    assert_ok(fx_player_read(desk.player, output->fields.items, &sum, &error));
    assert_int_equal(sum, gain * step * (step + 1) / 2);
    return desk.player->stats.steps - before;
}

static void history_that_never_forgets_starts_again(void **state) {
    (void)state;
    desk = (Desk){0};
    desk.plan = compile_text(
        &desk.arena,
        "param gain = 2\n"
        "clock = state(map(1, fn(i) => 0), fn(was, n) => map(1, fn(i) => was[i] + 1), rate: 10)\n"
        "total = history(clock, fn(now) => now, fn(was, now, n) => map(1, fn(i) {\n"
        "    return was[i] + gain * now[i]\n"
        "}))\n"
        "sum = at_step(total, int(time)).now\n"
        "main = scene(shots: [shot(duration: 1s)])",
        FX_STAGE_NATIVE);
    desk.player = attached_player(desk.plan, FX_DEVICE_CPU);
    fx_player_set_checkpoint_budget(desk.player, 1 << 20);
    assert_int_equal(check_sum(2, 95), 96);
    assert_int_equal(check_sum(2, 45), 45 - 39);
    assert_ok(fx_player_set_param(desk.player, "gain", &(double){3}, 1, &error));
    assert_int_equal(check_sum(3, 95), 96);
    assert_int_equal(check_sum(3, 23), 23 - 19);
}

static void bookmarks_give_way_when_memory_is_short(void **state) {
    (void)state;
    desk_open(&desk, FX_DEVICE_CPU);
    desk_show(&desk, 100);
    desk_show(&desk, 50);
    const uint64_t held = desk_cache_stats(&desk).bytes;
    assert_true(held > 0);
    assert_int_equal(fx_player_shed(desk.player), held / 2);
    assert_int_equal(desk_show(&desk, 100), 0);
    desk_show(&desk, 190);
    desk_show(&desk, 150);
    assert_true(desk_cache_stats(&desk).bytes <= held / 2);
    fx_player_regrow(desk.player);
    desk_show(&desk, 30);
    assert_true(desk_cache_stats(&desk).bytes > held / 2);
    assert_int_equal(desk_cache_stats(&desk).checkpoints, 0);
    desk.player->memory_limit = desk.player->held_bytes;
    assert_ok(fx_player_set_size(desk.player, 65, 36, &error));
    render(100);
    assert_int_equal(desk_cache_stats(&desk).bytes, 0);
}

static uint32_t widest_gap(void) {
    const FxSimulation *simulation = desk.player->simulations;
    uint32_t widest = 0;
    for (uint32_t i = 0, before = FX_NONE; i < simulation->checkpoints.count; i++) {
        const uint32_t step = simulation->checkpoints.items[i].step;
        widest = step - before > widest ? step - before : widest;
        before = step;
    }
    return widest;
}

static void checkpoints_thin_out_evenly(void **state) {
    (void)state;
    open_and_play(FX_DEVICE_CPU, 1 << 30);
    const uint64_t each = desk_cache_stats(&desk).bytes / 12;
    fx_player_set_checkpoint_budget(desk.player, 10 * each);
    assert_int_equal(desk_cache_stats(&desk).checkpoints, 10);
    desk_set(&desk, LENGTH, 200);
    render(200 * RATE - 1);
    assert_int_equal(desk_cache_stats(&desk).checkpoints, 10);
    assert_in_range(widest_gap(), 10 * RATE, 2 * 20 * RATE);
    assert_int_equal(fx_player_shed(desk.player), 5 * each);
    assert_in_range(widest_gap(), 20 * RATE, 2 * 40 * RATE);
}

static void memory_stays_flat_in_a_loop_with_a_slider(void **state) {
    (void)state;
    open_and_play(FX_DEVICE_CPU, 40000);
    size_t held = 0;
    for (uint32_t iteration = 0; iteration < 6; iteration++) {
        const uint64_t steps = desk.player->stats.steps;
        for (uint32_t frame = 0; frame < FRAMES; frame++) {
            desk_set(&desk, TINT, 0.2 + frame / 256.0);
            render(frame);
        }
        assert_in_range(desk.player->stats.steps - steps, 1, FRAMES);
        if (iteration > 2)
            assert_int_equal(mallinfo2().uordblks, held);
        held = mallinfo2().uordblks;
    }
    assert_in_range(desk_cache_stats(&desk).bytes, 1, 40000);
}

static void a_lost_device_goes_on_from_a_checkpoint(void **state) {
    (void)state;
    open_and_play(FX_DEVICE_VULKAN, 1 << 30);
    assert_false(fx_player_is_lost(desk.player));
    desk_lose_device(&desk);
    assert_fails(fx_player_render(desk.player, 5, NULL, NULL, &error), FX_MACHINE, "was lost");
    assert_true(fx_player_is_lost(desk.player));
    assert_ok(fx_player_recover(desk.player, &error));
    assert_false(fx_player_is_lost(desk.player));
    assert_int_equal(desk_show(&desk, 170), 170 - 159);
}

static int close_desk(void **state) {
    (void)state;
    desk_close(&desk);
    return 0;
}

#define TEST(name) cmocka_unit_test_teardown(name, close_desk)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(playing_straight_through_keeps_nothing),
        TEST(a_seek_starts_from_the_second_before),
        TEST(a_late_key_keeps_the_early_checkpoints),
        TEST(new_trails_replay_only_their_own_length),
        TEST(a_redraw_keeps_the_kernels_and_what_was_set),
        TEST(a_plan_that_cannot_play_leaves_the_player_as_it_was),
        TEST(each_simulation_keeps_its_own_state),
        TEST(history_that_never_forgets_starts_again),
        TEST(bookmarks_give_way_when_memory_is_short),
        TEST(checkpoints_thin_out_evenly),
        TEST(memory_stays_flat_in_a_loop_with_a_slider),
        TEST(a_lost_device_goes_on_from_a_checkpoint),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
