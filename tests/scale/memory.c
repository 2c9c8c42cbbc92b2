/* Temporaries share storage without changing a result. On the CPU, carries also trade places. */
#include "tests/stdlib/stage.h"

enum {
    SIZE = 100000,
    LIMIT = 6,
};

static int open_scene(void **state) {
    *state = stage_open_file("tests/scale/scenes/memory.fx", NULL);
    return 0;
}

static void assert_alternates(Stage *stage, const char *node, double even, double odd) {
    const Table table = stage_read(stage, node, 0);
    assert_int_equal(table.rows, SIZE);
    for (uint32_t i = 0; i < SIZE; i++)
        assert_near(cell_at(table, i, 0), i % 2 ? odd : even, 0);
}

/* The first test, as the peak is of all that has run. */
static void a_chain_of_sixteen_takes_two_arrays(void **state) {
    Stage *stage = *state;
    assert_alternates(stage, "long", 3 << 15, 3 << 15);
    FxStats stats;
    FxError error;
    assert_int_equal(fx_player_stats(stage->player, &stats, &error), FX_OK);
    assert_int_equal(stats.peak_bytes, sizeof(uint32_t) * 2 * SIZE);
}

static void an_array_outlives_a_simulation_that_runs_meanwhile(void **state) {
    assert_alternates(*state, "across", 12 - 24, 12 - 24);
}

static void carries_are_right_after_any_number_of_iterations(void **state) {
    Stage *stage = *state;
    double older[2] = {1, 2};
    double newer[2] = {1, 2};
    for (int iterations = 0; iterations <= LIMIT + 1; iterations++) {
        SET(stage, "turns", iterations);
        assert_alternates(stage, "looped", newer[0], newer[1]);
        assert_alternates(stage, "looped", newer[0], newer[1]);
        const double gain = older[0] + older[1] + 3;
        for (int k = 0; iterations < LIMIT && k < 2; k++) {
            older[k] = newer[k];
            newer[k] += gain;
        }
    }
}

static void a_skipped_pass_leaves_nothing_behind(void **state) {
    Stage *stage = *state;
    for (int run = 0; run < 4; run++) {
        const double expected = 2 * (run % 2 * 8 + (3 << 7));
        SET(stage, "is_wanted", run % 2);
        assert_alternates(stage, "chosen", expected, expected);
    }
}

static uint64_t passes_run(Stage *stage) {
    FxStats stats;
    FxError error;
    assert_int_equal(fx_player_stats(stage->player, &stats, &error), FX_OK);
    uint64_t runs = 0;
    for (uint32_t i = 0; i < stats.pass_count; i++)
        runs += stats.passes[i].runs;
    return runs;
}

static void constant_passes_run_once_for_each_value_of_a_param(void **state) {
    Stage *stage = *state;
    for (int iterations = 1; iterations <= 2; iterations++) {
        SET(stage, "turns", iterations);
        for (int time = 0; time < 3; time++) {
            const uint64_t before = passes_run(stage);
            assert_near(cell_at(stage_read(stage, "timed", time), 9, 0),
                        285 + 10 * iterations + time, 0);
            assert_int_equal(passes_run(stage) - before, time ? 1 : 3);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(a_chain_of_sixteen_takes_two_arrays),
        STAGE_TEST(an_array_outlives_a_simulation_that_runs_meanwhile),
        STAGE_TEST(carries_are_right_after_any_number_of_iterations),
        STAGE_TEST(a_skipped_pass_leaves_nothing_behind),
        STAGE_TEST(constant_passes_run_once_for_each_value_of_a_param),
    };
    return RUN_STAGE_TESTS(tests, open_scene);
}
