/* Opaque triangles, lights and shadows, against geometry and the formulas of their docs.
 *
 * The camera is 10 up +Z and sees 90 degrees, so in a frame 100 high one unit at the origin is 5
 * pixels. */
#include "tests/stdlib/stage.h"
#include "tests/stdlib/undithered.h"

#include <math.h>

enum {
    SIDE = 100
};

static const char scene[] =
    "param a_at = (0.0, 0.0, -2.0)\n"
    "param a_turn = (0.0, 0.0, 0.0)\n"
    "param a_scale = (4.0, 4.0, 4.0)\n"
    "param b_at = (0.0, 0.0, 0.0)\n"
    "param b_scale = (0.0, 0.0, 0.0)\n"
    "param room_size = (0.0, 0.0, 0.0)\n"
    "param rim = 0.0\n"
    "param ghost = 0.0\n"
    "param lit = false\n"
    "param b_lit = true\n"
    "param sun = (0.0, 0.0, -1.0)\n"
    "param sunlight = 0.0\n"
    "param ambient = 0.0\n"
    "param bulb = 0.0\n"
    "param softbox = 0.0\n"
    "param eye = (0.0, 0.0, 10.0)\n"
    "main = scene(shots: shot(1s, camera: look(eye, eye - (0, 0, 10), fov: 90deg), layers: [\n"
    "    group(mesh(cube, color: (1, 0, 0), lit: lit), a_at, a_turn, a_scale),\n"
    "    group(mesh(cube, color: (0, 1, 0), lit: lit && b_lit), b_at, scale: b_scale),\n"
    "    group(mesh(cube), (-8, 0, 12), scale: (4, 4, 0.01), opacity: ghost),\n"
    "    room(room_size, rim, color: (0, 0, 1)),\n"
    "    light(sun, sunlight, ambient: 0, shadow: 0.75),\n"
    "    ambient_light(ambient),\n"
    "    point_light((0, 0, 3), intensity: bulb, reach: 4, radius: 0),\n"
    "    panel_light((0, 0, 2), (0, 0, -1), size: (2, 3), intensity: softbox),\n"
    "]))\n";

static int open_scene(void **state) {
    *state = stage_open(scene);
    return 0;
}

static Frame picture(Stage *stage) {
    return render_undithered(stage, SIDE, SIDE, 0);
}

static void a_face_covers_its_projection(void **state) {
    Stage *stage = *state;
    SET(stage, "a_at", 1, 2, -2);
    const Frame frame = picture(stage);
    for (uint32_t y = 0; y < SIDE; y++)
        for (uint32_t x = 0; x < SIDE; x++)
            assert_int_equal(frame_byte(frame, x, y, 0),
                             x >= 45 && x < 65 && y >= 30 && y < 50 ? 255 : 0);
}

/* Its diagonal is an edge between two triangles. */
static void a_turned_face_has_its_area_smooth_edges_and_no_crack(void **state) {
    Stage *stage = *state;
    SET(stage, "a_scale", 12, 12, 4);
    for (int iteration = 1; iteration < 9; iteration++) {
        SET(stage, "a_turn", 0, 0, iteration * 0.1937);
        const Frame frame = picture(stage);
        assert_near(frame_total(frame, 0), 3600, 6);
        uint32_t partial = 0;
        for (uint32_t y = 0; y < SIDE; y++)
            for (uint32_t x = 0; x < SIDE; x++) {
                const int red = frame_byte(frame, x, y, 0);
                partial += red > 0 && red < 255;
                assert_true(red == 255 || hypot(x - 49.5, y - 49.5) > 29);
            }
        assert_in_range(partial, 120, 320);
    }
}

static void solids_that_cut_each_other_meet_where_their_depths_do(void **state) {
    Stage *stage = *state;
    SET(stage, "a_at", 0, 0, 0);
    SET(stage, "a_scale", 8, 8, 1e-4);
    SET(stage, "a_turn", 0, 0.7, 0); /* its +X side goes away */
    SET(stage, "b_scale", 6, 6, 1e-4);
    const Frame frame = picture(stage);
    for (uint32_t x = 38; x < 62; x++) {
        assert_int_equal(frame_byte(frame, x, 50, 0), x < 50 ? 255 : 0);
        assert_int_equal(frame_byte(frame, x, 50, 1), x < 50 ? 0 : 255);
    }
}

static void the_earlier_layer_wins_a_tie(void **state) {
    Stage *stage = *state;
    SET(stage, "b_at", 0, 0, -2);
    SET(stage, "b_scale", 4, 4, 4);
    const Frame frame = picture(stage);
    assert_near(frame_total(frame, 0), 400, 0);
    assert_near(frame_total(frame, 1), 0, 0);
}

/* A floor 2 below the eye that runs from behind it to 20 ahead: its far edge is 5 pixels down. */
static void a_face_that_passes_the_eye_is_clipped(void **state) {
    Stage *stage = *state;
    SET(stage, "a_at", 0, -3, 20);
    SET(stage, "a_scale", 500, 2, 60);
    const Frame frame = picture(stage);
    for (uint32_t y = 0; y < SIDE; y++)
        for (uint32_t x = 0; x < SIDE; x++)
            assert_int_equal(frame_byte(frame, x, y, 0), y >= 55 ? 255 : 0);
}

static void a_body_1_away_and_one_1e12_away_sort_in_one_frame(void **state) {
    Stage *stage = *state;
    SET(stage, "eye", 0, 0, 0);
    for (int near_is_b = 0; near_is_b < 2; near_is_b++) {
        SET(stage, near_is_b ? "b_at" : "a_at", 0, 0, -1.2);
        SET(stage, near_is_b ? "b_scale" : "a_scale", 0.4, 0.4, 0.4);
        SET(stage, near_is_b ? "a_at" : "b_at", 0, 0, -1.4e12);
        SET(stage, near_is_b ? "a_scale" : "b_scale", 8e11, 8e11, 8e11);
        const Frame frame = picture(stage);
        assert_near(frame_total(frame, (uint32_t)near_is_b), 400, 0);
        assert_near(frame_total(frame, (uint32_t)!near_is_b), 1600 - 400, 0);
    }
}

static void a_mirrored_group_still_shows_its_front(void **state) {
    Stage *stage = *state;
    SET(stage, "a_scale", -4, 4, 4);
    SET(stage, "lit", 1);
    SET(stage, "sunlight", 1);
    assert_near(frame_total(picture(stage), 0), 400, 2);
}

static void light_falls_by_the_cosine(void **state) {
    Stage *stage = *state;
    SET(stage, "lit", 1);
    SET(stage, "sunlight", 0.8);
    SET(stage, "ambient", 0.1);
    for (int k = 0; k < 4; k++) {
        const double angle = 0.6 * k;
        SET(stage, "sun", sin(angle), 0, -cos(angle));
        assert_near(frame_light(picture(stage), 50, 50, 0), 0.1 + 0.8 * fmax(cos(angle), 0), 0.008);
    }
}

static void point_and_panel_lights_follow_their_laws(void **state) {
    Stage *stage = *state;
    SET(stage, "lit", 1);
    SET(stage, "a_scale", 19, 19, 4);
    SET(stage, "bulb", 0.5);
    const Frame by_bulb = picture(stage);
    SET(stage, "bulb", 0);
    SET(stage, "softbox", 2);
    const Frame by_panel = picture(stage);
    for (uint32_t x = 50; x < 90; x += 7) {
        const double across = pow((x - 49.5) / 5, 2) + 0.01;
        assert_near(frame_light(by_bulb, x, 50, 0), 0.5 * 16 * 3 / pow(9 + across, 1.5), 0.006);
        const double cosines = 4 / (4 + across);
        assert_near(frame_light(by_panel, x, 50, 0), 2 * 6 * cosines / (M_PI * (4 + across) + 6),
                    0.006);
    }
}

/* A tile 2 wide, 4 in front of the wall, in light at 45 degrees: its shadow is at X = 3 to 5. */
static void a_shadow_falls_along_the_light(void **state) {
    Stage *stage = *state;
    SET(stage, "lit", 1);
    SET(stage, "sunlight", 1);
    SET(stage, "sun", 1, 0, -1);
    SET(stage, "room_size", 0, 0, 30); /* it only sets what the shadow map covers */
    SET(stage, "a_scale", 19, 19, 4);
    SET(stage, "b_at", 0, 0, 4);
    SET(stage, "b_scale", 2, 2, 0.01);
    const Frame frame = picture(stage);
    const double sunny = M_SQRT1_2;
    assert_near(frame_light(frame, 70, 50, 0), sunny * 0.25, 0.005);
    assert_near(frame_light(frame, 70, 40, 0), sunny, 0.005);
    double hidden = 0;
    for (uint32_t x = 60; x < 90; x++)
        hidden += (1 - frame_light(frame, x, 50, 0) / sunny) / 0.75;
    assert_near(hidden, 10, 0.6);
    assert_near(frame_light(frame, 63, 50, 0), sunny, 0.005);
    assert_near(frame_light(frame, 77, 50, 0), sunny, 0.005);
    SET(stage, "b_lit", 0);
    assert_near(frame_light(picture(stage), 70, 50, 0), sunny, 0.005);
}

/* The tile is behind the camera, and its shadow at X = 2 to 6. */
static void a_shadow_fades_with_its_group(void **state) {
    Stage *stage = *state;
    SET(stage, "lit", 1);
    SET(stage, "sunlight", 1);
    SET(stage, "sun", 1, 0, -1);
    SET(stage, "room_size", 0, 0, 40);
    SET(stage, "a_scale", 19, 19, 4);
    const double opacities[] = {0, 0.5, 1};
    for (size_t i = 0; i < FX_COUNT_OF(opacities); i++) {
        SET(stage, "ghost", opacities[i]);
        assert_near(frame_light(picture(stage), 70, 50, 0), M_SQRT1_2 * (1 - 0.75 * opacities[i]),
                    0.01);
    }
}

static void a_room_is_open_at_the_front_and_darker_in_its_corners(void **state) {
    Stage *stage = *state;
    SET(stage, "a_scale", 0, 0, 0);
    SET(stage, "ambient", 1);
    SET(stage, "room_size", 8, 6, 10);
    SET(stage, "rim", 0.5);
    const Frame frame = picture(stage);
    /* The rim is 5 away, and the back wall 15. */
    for (uint32_t y = 0; y < SIDE; y++)
        for (uint32_t x = 0; x < SIDE; x++)
            assert_int_equal(frame_byte(frame, x, y, 2) > 0, x >= 5 && x < 95 && y >= 15 && y < 85);
    assert_int_equal(frame_byte(frame, 7, 50, 2), 255);
    assert_between(frame_light(frame, 50, 50, 2), 0.9, 1);
    assert_between(frame_light(frame, 62, 50, 2), 0.5, 0.75);
    assert_true(frame_light(frame, 62, 59, 2) < 0.75 * frame_light(frame, 62, 50, 2));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(a_face_covers_its_projection),
        STAGE_TEST(a_turned_face_has_its_area_smooth_edges_and_no_crack),
        STAGE_TEST(solids_that_cut_each_other_meet_where_their_depths_do),
        STAGE_TEST(the_earlier_layer_wins_a_tie),
        STAGE_TEST(a_face_that_passes_the_eye_is_clipped),
        STAGE_TEST(a_body_1_away_and_one_1e12_away_sort_in_one_frame),
        STAGE_TEST(a_mirrored_group_still_shows_its_front),
        STAGE_TEST(light_falls_by_the_cosine),
        STAGE_TEST(point_and_panel_lights_follow_their_laws),
        STAGE_TEST(a_shadow_falls_along_the_light),
        STAGE_TEST(a_shadow_fades_with_its_group),
        STAGE_TEST(a_room_is_open_at_the_front_and_darker_in_its_corners),
    };
    return RUN_STAGE_TESTS(tests, open_scene);
}
