/* What the renderer takes from a clock is as right after a day as at the start. */
#include "tests/stdlib/stage.h"

#include <math.h>

enum {
    DAY = 86400,
    SIDE = 64
};

/* When the shots of the scene start. */
enum {
    STEADY = 0,
    OWN_RATE = 2,
    RISING = 4,
    CARDS = 6
};

static void oscillators_keep_their_phase(void **state) {
    for (int days = 0; days <= 100; days = days * 99 + 1) {
        const double time = days * DAY + 0.4321;
        const Table waves = stage_read(*state, "waves", time);
        for (uint32_t i = 0; i < waves.rows; i++) {
            const double cycles = time * (1.25 + i / 1024.0 + 1.0 / 1048576) + 0.25;
            assert_near(cell_at(waves, i, 0), sin(2 * M_PI * 1.3 * time + i * 0.125), 1e-5);
            assert_near(cell_at(waves, i, 1), 1 - 4 * fabs(fmod(cycles, 1) - 0.5), 1e-4);
        }
    }
}

static double sway_at(Stage *stage, double time) {
    return frame_centroid(stage_render(stage, SIDE, SIDE, time), 0, 0).x;
}

/* A float of a day's seconds has 8 steps in each of these strokes. */
static void bodies_swim_as_smoothly_after_a_day(void **state) {
    double early[6];
    for (int i = 0; i < 6; i++)
        early[i] = sway_at(*state, 0.003 * i);
    assert_true(fabs(early[5] - early[0]) + fabs(early[3] - early[0]) > 1);
    SET(*state, "pace", DAY);
    for (int i = 0; i < 6; i++) {
        assert_near(sway_at(*state, STEADY + 1 + 0.003 * i / DAY), early[i], 0.02);
        assert_near(sway_at(*state, OWN_RATE + 1 + 0.003 * i / DAY), early[i], 0.02);
    }
}

/* A rate of 32 t makes 16 t^2 strokes. */
static void strokes_add_up_as_their_rate_changes(void **state) {
    for (int i = 1; i < 4; i++)
        assert_near(sway_at(*state, RISING + 0.1 * i), sway_at(*state, STEADY + 0.01 * i * i),
                    0.02);
}

static void keys_clips_and_transitions_repeat_after_a_day(void **state) {
    for (int i = 0; i < 4; i++) {
        const double time = CARDS + 0.7013 * (i + 1);
        const Frame early = stage_render(*state, SIDE, SIDE, time);
        assert_true(frame_total(early, 0) > 100);
        assert_memory_equal(stage_render(*state, SIDE, SIDE, time + DAY).pixels, early.pixels,
                            sizeof *early.pixels * SIDE * SIDE);
    }
}

static int open_scene(void **state) {
    *state = stage_open_file("tests/stdlib/scenes/late.fx", NULL);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(oscillators_keep_their_phase),
        STAGE_TEST(bodies_swim_as_smoothly_after_a_day),
        STAGE_TEST(strokes_add_up_as_their_rate_changes),
        STAGE_TEST(keys_clips_and_transitions_repeat_after_a_day),
    };
    return RUN_STAGE_TESTS(tests, open_scene);
}
