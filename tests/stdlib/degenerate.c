/* Scenes with nothing to measure by: zero and tiny sizes, no directions, all on one spot. */
#include "tests/stdlib/stage.h"

static int open_scene(void **state) {
    *state = stage_open_file("tests/stdlib/scenes/degenerate.fx", NULL);
    return 0;
}

/* No force here is over 100, so none can take a particle far in a sixth of a second. */
static void assert_tame(Stage *stage, const char *node, uint32_t count) {
    const Table rows = stage_read(stage, node, 1.0 / 6);
    assert_int_equal(rows.rows, count);
    for (uint32_t id = 0; id < count; id++) {
        assert_between(vec_length(cell_vec(rows, id, "")), 0, 50);
        assert_between(vec_length(cell_vec(rows, id, "v")), 0, 200);
    }
    assert_int_equal(stage_counter(stage, stage->plan->counters.items[FX_COUNTER_NON_FINITE]), 0);
}

static void all_stays_finite(void **state) {
    const double sizes[] = {0, 1e-30, 1e-19, 1e-6, 1};
    for (size_t i = 0; i < FX_COUNT_OF(sizes); i++) {
        for (int speed = 0; speed <= 10; speed += 10) {
            SET(*state, "size", sizes[i]);
            SET(*state, "speed", speed);
            assert_tame(*state, "heap", 301);
            assert_tame(*state, "alone", 1);
        }
    }
}

static void there_may_be_no_particles(void **state) {
    SET(*state, "active", 0);
    assert_tame(*state, "heap", 301);
    const Table heap = stage_read(*state, "heap", 1.0 / 6);
    for (uint32_t id = 0; id < heap.rows; id++)
        assert_near(cell(heap, id, "live"), 0, 0);
    assert_tame(*state, "nobody", 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(all_stays_finite),
        STAGE_TEST(there_may_be_no_particles),
    };
    return RUN_STAGE_TESTS(tests, open_scene);
}
