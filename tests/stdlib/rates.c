/* Emitters with a rate, a start and a stop: how many are born, when and where. */
#include "tests/stdlib/stage.h"

#include <math.h>

static const char dropped[] = "warning: births past an emitter's `count` were dropped";

static int open_scene(void **state) {
    *state = stage_open_apart("tests/stdlib/scenes/rates.fx");
    return 0;
}

/* Of a group, or of all for -1. */
static double living(Table rows, int group) {
    double count = 0;
    for (uint32_t id = 0; id < rows.rows; id++)
        count += cell(rows, id, "live") != 0 && (group < 0 || cell(rows, id, "group") == group);
    return count;
}

/* With room for all, particle k is birth k. */
static void assert_stream(Table rows, double time, double rate, double start, double stop) {
    const double expected = ceil((fmin(time, stop) - start) * rate - 1e-6);
    assert_near(living(rows, -1), expected, 0);
    for (uint32_t id = 0; id < expected; id++) {
        const double born = start + id / rate;
        assert_near(cell(rows, id, "age"), time - born, 1e-5);
        assert_vec_near(cell_vec(rows, id, ""), ((Vec){600 * born, 0, 10 * (time - born)}), 5e-3);
    }
}

static void births_are_evenly_spaced_from_start_to_stop(void **state) {
    static const double cases[][3] = {
        {100, 0.25, 1.25}, {7, 0.013, 1.9}, {0.9, 0.5, 9}, {900, 0.305, 0.311}, {60, 0, 1}};
    for (size_t i = 0; i < FX_COUNT_OF(cases); i++) {
        const double *own = cases[i];
        SET(*state, "flow", own[0]);
        SET(*state, "opens", own[1]);
        SET(*state, "closes", own[2]);
        for (int is_late = 0; is_late < 2; is_late++) {
            const double time = is_late ? 2 : 0.7071;
            assert_stream(stage_read(*state, "stream", time), time, own[0], own[1], own[2]);
            assert_stream(stage_read(*state, "coarse", time), time, own[0], own[1], own[2]);
        }
    }
}

static void a_rate_counts_the_particles_own_seconds(void **state) {
    SET(*state, "pace", 0.5);
    assert_near(living(stage_read(*state, "stream", 2), -1), 50, 0);
}

static void a_rate_may_vary_and_be_turned_off(void **state) {
    const Table rows = stage_read(*state, "mixed", 2);
    assert_near(living(rows, 0), 10, 0);
    assert_near(living(rows, 1), 100 * 2 * 2, 0);
    assert_near(living(rows, 2), 120 * 2.5, 0);
    for (int i = 0; i < 12; i++)
        assert_near(living(rows, 5 + i), 3 * (i + 1), 0);
}

static void a_burst_has_a_start_and_a_stop_too(void **state) {
    assert_near(living(stage_read(*state, "mixed", 0.5), 3), 0, 0);
    const Table rows = stage_read(*state, "mixed", 0.75);
    assert_near(living(rows, 3), 10, 0);
    assert_near(cell(rows, 2010, "age"), 0.245, 1e-5);
    /* Born at -1 and then every 0.3, the last at 0.5. */
    assert_near(living(rows, 4), 10, 0);
    assert_near(living(stage_read(*state, "mixed", 0.85), 4), 0, 0);
}

static void births_past_the_count_are_dropped_and_counted(void **state) {
    SET(*state, "flow", 2500);
    const uint64_t before = stage_counter(*state, dropped);
    assert_near(living(stage_read(*state, "stream", 2), -1), 1000, 0);
    assert_int_equal(stage_counter(*state, dropped) - before, 1500);
}

static void a_count_of_rate_times_lifetime_is_enough(void **state) {
    SET(*state, "flow", 300000);
    const uint64_t before = stage_counter(*state, dropped);
    /* In each emitter one has just died, and the next is not yet born. */
    assert_near(living(stage_read(*state, "crowd", 0.3), -1), 2 * (30000 - 1), 0);
    assert_int_equal(stage_counter(*state, dropped), before);
}

static void with_room_no_life_is_cut_short(void **state) {
    SET(*state, "flow", 1000);
    SET(*state, "life", 0.3);
    for (int i = 0; i < 6; i++)
        assert_near(living(stage_read(*state, "stream", 0.9004 + 0.005 * i), -1), 300, 0);
}

static void parameters_that_do_not_go_together_are_refused(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"emitter(each: 3)", "not `on` events"},
        {"emitter(inherit: 1)", "can `inherit`"},
        {"emitter(on: up)", "needs a `rate`"},
        {"emitter(on: deaths(up), rate: 3)", "has no `rate`"},
        {"emitter(rate: 3, birth: .stagger)", "no `birth: .stagger`"},
        {"emitter(on: up, rate: particle.speed)", "use `parent`"},
        {"emitter(on: collisions(up))", "no collisions"},
        {"emitter(on: births(simulate(emitter(), rate: 1020)))", "at most 16 steps"},
    };
    FxArena arena = {0};
    for (size_t i = 0; i < FX_COUNT_OF(cases); i++)
        assert_refused(".",
                       fx_format(&arena,
                                 "up = simulate(emitter())\nown = simulate(%s)\n" EMPTY_MAIN,
                                 cases[i][0]),
                       cases[i][1]);
    fx_arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(births_are_evenly_spaced_from_start_to_stop),
        STAGE_TEST(a_rate_counts_the_particles_own_seconds),
        STAGE_TEST(a_rate_may_vary_and_be_turned_off),
        STAGE_TEST(a_burst_has_a_start_and_a_stop_too),
        STAGE_TEST(births_past_the_count_are_dropped_and_counted),
        STAGE_TEST(a_count_of_rate_times_lifetime_is_enough),
        STAGE_TEST(with_room_no_life_is_cut_short),
        cmocka_unit_test(parameters_that_do_not_go_together_are_refused),
    };
    return RUN_STAGE_TESTS(tests, open_scene);
}
