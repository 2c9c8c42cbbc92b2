/* Curves against the places that the simulation reports, and the spline through those. */
#include "tests/stdlib/ink.h"

#include <math.h>

enum {
    CURVE,
    CHORDS,
    HEAD,
    TAIL
};
enum {
    TAILS_OF_SOME,
    SOME
};
enum {
    KNOTS = 6,
    SPANS = 4,
    PIECES = 16
};

static int open_scene(void **state) {
    *state = stage_open_file("tests/stdlib/scenes/trails.fx", NULL);
    return 0;
}

static Vec place_at(Stage *stage, double time) {
    return cell_vec(stage_read(stage, "one", time), 0, "");
}

/* About a radian between samples. */
static void go_round(Stage *stage) {
    SET(stage, "at", 0, -40, 0);
    SET(stage, "velocity", 80, 0, 0);
    SET(stage, "spring", 4);
}

static void a_trail_is_as_long_between_steps_as_on_them(void **state) {
    Stage *stage = *state;
    const double times[] = {0.3, 1, 2, 2.01, 2.26, 2.49, 2.5, 3.83};
    assert_blank(draw_sheet(stage, CURVE, 0));
    for (int show = CURVE; show <= TAIL; show++)
        for (size_t i = 0; i < FX_COUNT_OF(times); i++) {
            const double head = -70 + 30 * times[i];
            const double tail = fmax(head - 60, -70);
            const Ink ink = ink_of(draw_sheet(stage, show, times[i]), 0);
            if (show == HEAD || show == TAIL) {
                assert_near(ink.center.x, show == HEAD ? head : tail, 0.03);
            } else {
                assert_near(ink.total / (0.5 * 6), head - tail, 0.6);
                assert_near(ink.center.x, (head + tail) / 2, 0.2);
            }
        }
}

static void a_curve_tapers_and_fades_toward_its_tail(void **state) {
    Stage *stage = *state;
    SET(stage, "taper", 0.9);
    SET(stage, "fade", 0.6);
    const Frame frame = draw_sheet(stage, CURVE, 3.2);
    assert_ink(frame, 0.5 * 6 * 60 * (1 - (0.9 + 0.6) / 2 + 0.9 * 0.6 / 3), 0.015);
    assert_near(light_at(frame, 10.5, 0.5), 0.5 * (1 - 0.6 * 15.5 / 60), 0.005);
}

static void a_curve_sees_its_particle_as_it_was(void **state) {
    const Frame frame = draw_sheet(*state, CURVE, 3.2);
    for (uint32_t column = 50; column < 100; column += 7) {
        const double age = (column + 0.5 - 10) / 30;
        assert_near(frame_light(frame, column, 54, 1), 0.5 * age / 4, 0.004);
        assert_near(frame_light(frame, column, 54, 2), 0.5 * 2 * age / 16, 0.004);
    }
}

static Vec catmull_rom(const Vec *p, double t) {
    const double weights[] = {-t * t * t + 2 * t * t - t, 3 * t * t * t - 5 * t * t + 2,
                              -3 * t * t * t + 4 * t * t + t, t * t * t - t * t};
    Vec sum = {0};
    for (int i = 0; i < 4; i++)
        sum = vec_add(sum, vec_scale(p[i], weights[i] / 2));
    return sum;
}

/* Away from the two ends, each pixel well inside the line is blended exactly once. */
static void assert_ribbon(Frame frame, const Vec *corners, int last, double slack) {
    int inside = 0;
    for (uint32_t i = 0; i < SHEET_WIDTH * SHEET_HEIGHT; i++) {
        const Vec at = pixel_place(i);
        double distance = INFINITY;
        for (int k = 0; k < last; k++)
            distance = fmin(distance, distance_to_segment(at, corners[k], corners[k + 1]));
        const double from_end =
            fmin(vec_length(vec_sub(at, corners[0])), vec_length(vec_sub(at, corners[last])));
        if (distance > 3.5 + slack)
            assert_near(light_at(frame, at.x, at.y), 0, 0);
        if (distance < 2.3 && from_end > 4) {
            assert_near(light_at(frame, at.x, at.y), 0.5, 0.004);
            inside++;
        }
    }
    assert_true(inside > 500);
}

static void a_curve_is_the_spline_with_no_seams(void **state) {
    Stage *stage = *state;
    go_round(stage);
    Vec knots[KNOTS + 1];
    for (int k = KNOTS - 1; k >= 0; k--)
        knots[k + 1] = place_at(stage, 3 - 0.5 * k);
    knots[0] = vec_sub(vec_scale(knots[1], 2), knots[2]);
    Vec spline[SPANS * PIECES + 1];
    for (int i = 0; i < SPANS * PIECES; i++)
        spline[i] = catmull_rom(knots + i / PIECES, (double)(i % PIECES) / PIECES);
    spline[(size_t)SPANS * PIECES] = knots[SPANS + 1];
    assert_ribbon(draw_sheet(stage, CURVE, 3), spline, SPANS * PIECES, 0.2);
    assert_ribbon(draw_sheet(stage, CHORDS, 3), knots + 1, SPANS, 0.7);
}

static void a_curve_does_not_jump_as_a_sample_is_taken(void **state) {
    Stage *stage = *state;
    go_round(stage);
    const Frame before = draw_sheet(stage, CURVE, 2.999);
    const Frame after = draw_sheet(stage, CURVE, 3.001);
    double change = 0;
    for (uint32_t i = 0; i < SHEET_WIDTH * SHEET_HEIGHT; i++) {
        const Vec at = pixel_place(i);
        change += fabs(light_at(after, at.x, at.y) - light_at(before, at.x, at.y));
    }
    assert_between(change, 0.1, 6);
    const Vec head = place_at(stage, 3.2);
    assert_near(ink_near(draw_sheet(stage, CURVE, 3.2), head, 2).peak, 0.5, 0.004);
}

/* It leaves at X = 75 after 2.5 s. */
static void a_curve_breaks_at_a_wrap(void **state) {
    Stage *stage = *state;
    SET(stage, "at", 1, 0, 0);
    SET(stage, "room", 150);
    for (int i = 0; i < 8; i++) {
        const Frame frame = draw_sheet(stage, CURVE, 2.4 + 0.1 * i);
        assert_near(ink_near(frame, (Vec){-20, 0, 0}, 30).total, 0, 0);
        assert_near(light_at(frame, 50.5, 0.5), 0.5, 0.004);
    }
    assert_near(light_at(draw_sheet(stage, CURVE, 3.2), -65.5, 0.5), 0.5, 0.004);
}

static void a_curve_breaks_at_a_rebirth(void **state) {
    Stage *stage = *state;
    SET(stage, "lifetime", 2);
    SET(stage, "sink", 20);
    for (int i = 0; i < 8; i++) {
        const Frame frame = draw_sheet(stage, CURVE, 1.9 + 0.13 * i);
        assert_near(ink_near(frame, (Vec){-45, -20, 0}, 16).total, 0, 0);
        assert_near(light_at(frame, -30.5, 0.5), 0.5, 0.004);
    }
    assert_near(light_at(draw_sheet(stage, CURVE, 2.9), -60.5, -40.5), 0.5, 0.004);
}

/* The ray from (6, 3) through the side of the frame. */
static void a_curve_may_pass_the_eye(void **state) {
    Stage *stage = *state;
    SET(stage, "at", 6, 3, 0);
    SET(stage, "velocity", 0, 0, 54);
    const Frame frame = draw_sheet(stage, CURVE, 1.7);
    assert_ink(frame, 0.5 * 6 * hypot(74, 37), 0.01);
    assert_near(ink_of(frame, 0).peak, 0.5, 0.004);
}

static void a_still_particle_has_no_curve(void **state) {
    Stage *stage = *state;
    SET(stage, "velocity", 0, 0, 0);
    assert_blank(draw_sheet(stage, CURVE, 2.2));
}

static void trails_follow_the_particles_that_fraction_selects(void **state) {
    (void)state;
    Stage *stage = stage_open_file("tests/stdlib/scenes/traced.fx", NULL);
    const Frame earlier = draw_sheet(stage, SOME, 1);
    const double dots = ink_of(earlier, 0).total / (0.3 * M_PI * (1 + 1.0 / 12));
    assert_between(dots, 30, 60);
    assert_near(largest_change(earlier, draw_sheet(stage, TAILS_OF_SOME, 1.5)), 0, 0.005);
    stage_close(stage);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(a_trail_is_as_long_between_steps_as_on_them),
        STAGE_TEST(a_curve_tapers_and_fades_toward_its_tail),
        STAGE_TEST(a_curve_sees_its_particle_as_it_was),
        STAGE_TEST(a_curve_is_the_spline_with_no_seams),
        STAGE_TEST(a_curve_does_not_jump_as_a_sample_is_taken),
        STAGE_TEST(a_curve_breaks_at_a_wrap),
        STAGE_TEST(a_curve_breaks_at_a_rebirth),
        STAGE_TEST(a_curve_may_pass_the_eye),
        STAGE_TEST(a_still_particle_has_no_curve),
        cmocka_unit_test(trails_follow_the_particles_that_fraction_selects),
    };
    return RUN_STAGE_TESTS(tests, open_scene);
}
