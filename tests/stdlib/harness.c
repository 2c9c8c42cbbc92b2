/* What the harness reads is what the scene says. */
#include "tests/stdlib/stage.h"

static int open_scene(void **state) {
    *state = stage_open("param gain = 2.0\n"
                        "level = gain * time\n"
                        "rows = map(5, fn(i) => record(n: -i, at: (i, gain, time)))\n"
                        "main = scene(shots: [shot(duration: 1s)], background: #4080c0)\n");
    return 0;
}

static void nodes_follow_params_and_time(void **state) {
    Stage *stage = *state;
    SET(stage, "gain", 3);
    assert_near(stage_number(stage, "level", 0.5), 1.5, 0);
    stage_reset(stage);
    const Table rows = stage_read(stage, "rows", 0.25);
    assert_int_equal(rows.rows, 5);
    assert_near(cell(rows, 4, "n"), -4, 0);
    assert_vec_near(cell_vec(rows, 3, "at."), ((Vec){3, 2, 0.25}), 0);
}

static void a_frame_has_the_background(void **state) {
    const Frame frame = stage_render(*state, 16, 9, 0);
    assert_int_equal(frame_byte(frame, 15, 8, 0), 0x40);
    assert_near(frame_light(frame, 0, 0, 1), 0.2159, 1e-4);
}

static void a_wrong_scene_is_refused(void **state) {
    (void)state;
    assert_refused(NULL, "a = nothing\n" EMPTY_MAIN, "nothing");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nodes_follow_params_and_time),
        cmocka_unit_test(a_frame_has_the_background),
        cmocka_unit_test(a_wrong_scene_is_refused),
    };
    return RUN_STAGE_TESTS(tests, open_scene);
}
