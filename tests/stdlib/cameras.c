/* Cameras, viewpoints, flights and key handles, against their formulas. */
#include "tests/stdlib/stage.h"

#include <math.h>

static const char scene[] =
    "param far = 100.0\n"
    "param roll = 0.0\n"
    "param from = (3.0, 4.0, 12.0)\n"
    "orbiting = orbit(7, 0.9, 0.4, (1, 2, 3), 0.8, roll)\n"
    "orbit_eye = orbiting.eye\n"
    "orbit_up = orbiting.up\n"
    "orbit_forward = orbiting.forward\n"
    "orbit_focal = orbiting.focal\n"
    "looking = look(from, 0)\n"
    "look_forward = looking.forward\n"
    "look_right = looking.right\n"
    "look_focus = looking.focus\n"
    "moon = group(group(viewpoint(\"moon\", look((0, 0, 1))), (10, 0, 0)), rotation: (0, time, 0), "
    "scale: 2)\n"
    "riding = camera_at(moon, \"moon\")\n"
    "riding_eye = riding.origin.high + riding.eye\n"
    "riding_forward = riding.forward\n"
    "flying = flight(1s: orbit(2), 9s: orbit(50, 2, 0.5, fov: 0.1, roll: 1, origin: (far, 0, 0)))\n"
    "from_start = flying.origin.high + flying.eye\n"
    "from_end = flying.origin.high - (far, 0, 0) + flying.origin.low + flying.eye\n"
    "flying_up = flying.up\n"
    "end_up = orbit(50, 2, 0.5, roll: 1).up\n"
    "handled = keys(1s handles(0.42, 0, 0.2, 1.4): 10, 3s: 20, 4s: 0)\n" EMPTY_MAIN;

static int open_scene(void **state) {
    *state = stage_open(scene);
    return 0;
}

static Vec vec_at(Stage *stage, const char *node, double time) {
    return cell_vec(stage_read(stage, node, time), 0, "");
}

static void orbit_is_where_its_formula_says(void **state) {
    Stage *stage = *state;
    const Vec back = {cos(0.4) * sin(0.9), sin(0.4), cos(0.4) * cos(0.9)};
    assert_vec_near(vec_at(stage, "orbit_eye", 0), vec_add((Vec){1, 2, 3}, vec_scale(back, 7)),
                    1e-12);
    assert_vec_near(vec_at(stage, "orbit_forward", 0), vec_scale(back, -1), 1e-12);
    assert_near(stage_number(stage, "orbit_focal", 0), 1 / tan(0.4), 1e-12);
    const Vec right = {cos(0.9), 0, -sin(0.9)};
    assert_vec_near(vec_at(stage, "orbit_up", 0), vec_cross(back, right), 1e-12);
    SET(stage, "roll", M_PI / 2);
    assert_vec_near(vec_at(stage, "orbit_up", 0), right, 1e-12);
}

static void look_stays_level_and_survives_looking_straight_down(void **state) {
    Stage *stage = *state;
    assert_vec_near(vec_at(stage, "look_forward", 0), vec_scale((Vec){3, 4, 12}, -1.0 / 13), 1e-12);
    assert_vec_near(vec_at(stage, "look_right", 0), vec_unit((Vec){12, 0, -3}), 1e-12);
    assert_near(stage_number(stage, "look_focus", 0), 13, 1e-12);
    SET(stage, "from", 0, 5, 0);
    assert_vec_near(vec_at(stage, "look_right", 0), ((Vec){1, 0, 0}), 1e-12);
    SET(stage, "from", 0, 0, 0);
    assert_vec_near(vec_at(stage, "look_forward", 0), ((Vec){0, 0, -1}), 1e-12);
}

static void a_viewpoint_rides_its_groups(void **state) {
    Stage *stage = *state;
    const double t = 0.7;
    assert_vec_near(vec_at(stage, "riding_eye", t),
                    ((Vec){20 * cos(t) + 2 * sin(t), 0, 2 * cos(t) - 20 * sin(t)}), 1e-12);
    assert_vec_near(vec_at(stage, "riding_forward", t), ((Vec){-sin(t), 0, -cos(t)}), 1e-12);
    assert_refused(".", "c = camera_at(viewpoint(\"a\"), \"b\")\n" EMPTY_MAIN,
                   "no viewpoint \"b\"");
}

/* Near each end the camera moves by a small part of its distance from there, and ever less. */
static void check_settles(Stage *stage, const char *node, double end, double way, Vec rest) {
    assert_vec_near(vec_at(stage, node, end), rest, 1e-9);
    double before = 0;
    for (int i = 1; i <= 12; i++) {
        const double off = vec_length(vec_sub(vec_at(stage, node, end + way * i / 240), rest));
        assert_true(off > before && off - before < 0.25 * (vec_length(rest) + before));
        assert_true(i > 1 || off < 0.01 * vec_length(rest));
        before = off;
    }
}

static void a_flight_is_smooth_at_both_ends_however_far(void **state) {
    Stage *stage = *state;
    const double distances[] = {0, 100, 1e9, 8.514e25, 1e300};
    for (size_t i = 0; i < FX_COUNT_OF(distances); i++) {
        SET(stage, "far", distances[i]);
        check_settles(stage, "from_start", 1, 1, (Vec){0, 0, 2});
        check_settles(stage, "from_end", 9, -1,
                      vec_scale((Vec){cos(0.5) * sin(2), sin(0.5), cos(0.5) * cos(2)}, 50));
        assert_vec_near(vec_at(stage, "flying_up", 9 - 1e-4), vec_at(stage, "end_up", 0), 1e-6);
        for (int second = 2; second < 9; second++)
            assert_true(isfinite(vec_at(stage, "from_start", second).x));
    }
}

static void handles_shape_one_stretch(void **state) {
    Stage *stage = *state;
    for (int i = 0; i <= 10; i++) {
        const double t = i / 10.0;
        const double x = 3 * t * (1 - t) * ((1 - t) * 0.42 + t * 0.2) + t * t * t;
        const double y = 3 * t * (1 - t) * (t * 1.4) + t * t * t;
        assert_near(stage_number(stage, "handled", 1 + 2 * x), 10 + 10 * y, i % 10 ? 1e-9 : 0);
    }
    assert_near(stage_number(stage, "handled", 3.25), 15, 1e-12);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(orbit_is_where_its_formula_says),
        cmocka_unit_test(look_stays_level_and_survives_looking_straight_down),
        cmocka_unit_test(a_viewpoint_rides_its_groups),
        cmocka_unit_test(a_flight_is_smooth_at_both_ends_however_far),
        cmocka_unit_test(handles_shape_one_stretch),
    };
    return RUN_STAGE_TESTS(tests, open_scene);
}
