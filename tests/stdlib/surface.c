/* Raymarched surfaces, against what geometry says of balls and walls. */
#include "tests/stdlib/stage.h"

#include <math.h>

enum {
    SIDE = 96, /* of the frame, and the focal length in pixels */
    MIDDLE = SIDE / 2,
    RED = 0,
    GREEN = 1,
    BLUE = 2
};

static Frame render(Stage *stage) {
    return stage_render(stage, SIDE, SIDE, 0);
}

static double middle(Stage *stage, uint32_t channel) {
    return frame_light(render(stage), MIDDLE, MIDDLE, channel);
}

/* In pixels. A ray is half a pixel thick. */
static double outline(double radius, double distance) {
    return SIDE * radius / sqrt(distance * distance - radius * radius) + 0.5;
}

static void assert_disc(Frame frame, double radius) {
    uint32_t partial = 0;
    for (uint32_t y = 0; y < SIDE; y++)
        for (uint32_t x = 0; x < SIDE; x++) {
            const double outside = hypot(x + 0.5 - MIDDLE, y + 0.5 - MIDDLE) - radius;
            const int red = frame_byte(frame, x, y, RED);
            if (fabs(outside) > 0.7)
                assert_int_equal(red, outside < 0 ? 255 : 0);
            partial += red > 0 && red < 255;
        }
    assert_near(sqrt(frame_total(frame, RED) / M_PI), radius, 0.2);
    assert_true(partial > 2 * radius);
}

static void a_ball_has_a_smooth_round_outline(void **state) {
    assert_disc(render(*state), outline(1, 8));
    SET(*state, "growth", 1);
    assert_disc(stage_render(*state, SIDE, SIDE, 1.5), outline(2.5, 8));
    SET(*state, "shown", 0);
    assert_near(frame_total(render(*state), RED), 0, 0);
}

static void it_looks_the_same_at_any_scale(void **state) {
    SET(*state, "radius", 1e12);
    SET(*state, "position", 0, 0, -8e12);
    assert_disc(render(*state), outline(1, 8));
    SET(*state, "radius", 1e-3);
    SET(*state, "scale", 1e15, 1e15, 1e15);
    assert_disc(render(*state), outline(1, 8));
}

static void a_group_stretches_and_mirrors_it(void **state) {
    SET(*state, "scale", -2, 1, 1);
    SET(*state, "stripe", 1);
    const Frame frame = render(*state);
    assert_int_equal(frame_byte(frame, MIDDLE - 23, MIDDLE, RED), 255);
    assert_int_equal(frame_byte(frame, MIDDLE - 27, MIDDLE, RED), 0);
    assert_int_equal(frame_byte(frame, MIDDLE, MIDDLE - 14, RED), 0);
    assert_int_equal(frame_byte(frame, MIDDLE - 5, MIDDLE + 5, GREEN), 255);
    assert_int_equal(frame_byte(frame, MIDDLE + 5, MIDDLE + 5, GREEN), 0);
    assert_int_equal(frame_byte(frame, MIDDLE + 5, MIDDLE - 5, BLUE), 255);
    assert_int_equal(frame_byte(frame, MIDDLE + 5, MIDDLE + 5, BLUE), 0);
    SET(*state, "scale", 0, 0, 0);
    assert_near(frame_total(render(*state), RED), 0, 0);
}

/* The ball's front is at z = 1, and a pixel is 0.07 wide there. */
static void it_shares_depth_with_meshes_points_and_surfaces(void **state) {
    const struct {
        const char *name;
        double front;
        uint32_t channel;
    } others[] = {{"cube_at", 0.5, GREEN}, {"spark_at", 0, GREEN}, {"pebble", 0.2, BLUE}};
    for (size_t i = 0; i < FX_COUNT_OF(others); i++) {
        stage_reset(*state);
        SET(*state, others[i].name, 0, 0, 1.08 - others[i].front);
        assert_near(middle(*state, others[i].channel), 1, 0);
        assert_near(middle(*state, RED), 0, 0);
        SET(*state, others[i].name, 0, 0, 0.95 - others[i].front);
        assert_near(middle(*state, others[i].channel), 0, 0);
        assert_near(middle(*state, RED), 1, 0);
    }
}

static void colours_read_the_trap_and_the_depth(void **state) {
    SET(*state, "radius", 0.75);
    SET(*state, "trapped", 1);
    const Frame frame = render(*state);
    assert_near(frame_light(frame, MIDDLE, MIDDLE, GREEN), 0.5, 0.005);
    assert_near(frame_light(frame, MIDDLE, MIDDLE, BLUE), 0.75, 0.06); /* the ray's thickness */
    SET(*state, "deep", 0.1);
    SET(*state, "spark_at", 0, 0, 3);
    assert_near(middle(*state, BLUE), 0.1 * (8 - 3), 0.005);
}

static void bodies_a_metre_and_a_terametre_away_sort(void **state) {
    SET(*state, "radius", 4e11);
    SET(*state, "position", 0, 0, -1e12);
    SET(*state, "pebble", 0, 0, 7);
    SET(*state, "spark_at", 3e11, 0, -1e12);
    const Frame frame = render(*state);
    assert_near(sqrt(frame_total(frame, BLUE) / M_PI), outline(0.2, 1), 0.2);
    assert_int_equal(frame_byte(frame, MIDDLE + 29, MIDDLE, RED), 255);
    assert_near(frame_total(frame, GREEN), 0, 0);
    SET(*state, "spark_at", 1.5e11, 0, -5e11);
    assert_int_equal(frame_byte(render(*state), MIDDLE + 29, MIDDLE, GREEN), 255);
}

static void the_camera_may_be_inside_the_bound(void **state) {
    SET(*state, "wall", -1);
    SET(*state, "radius", 0.1);
    SET(*state, "distance", 0.5);
    SET(*state, "fog", 0.5);
    const Frame frame = render(*state);
    assert_near(frame_light(frame, MIDDLE, MIDDLE, RED), exp(-0.5 * 0.4), 0.01);
    const double to_wall = 1.5 * hypot(1, 40.5 / SIDE);
    assert_near(frame_light(frame, MIDDLE + 40, MIDDLE, RED), exp(-0.5 * to_wall), 0.01);
    assert_near(frame_light(frame, MIDDLE + 40, MIDDLE, BLUE), 1 - exp(-0.5 * to_wall), 0.01);
}

static void light_follows_the_cosine_and_gloss_the_mirror(void **state) {
    SET(*state, "ambient", 0);
    SET(*state, "sun", 0.5);
    SET(*state, "radius", 3);
    const Frame frame = render(*state);
    for (uint32_t x = MIDDLE; x < MIDDLE + 34; x++) {
        const double angle = atan((x + 0.5 - MIDDLE) / SIDE);
        const double tilt = asin(8 * sin(angle) / 3) - angle;
        assert_near(frame_light(frame, x, MIDDLE, RED), 0.5 * cos(tilt), 0.015);
    }
    assert_near(frame_total(frame, GREEN), 0, 0);
    SET(*state, "gloss", 1);
    assert_near(middle(*state, GREEN), 0.5, 0.02);
    assert_near(frame_light(render(*state), MIDDLE + 25, MIDDLE, GREEN), 0, 0.001);
}

/* A pixel's first sample is 0.375 above its centre, which here is up to 0.007 of the light. */
static void a_pixel_of_one_ray_has_the_colour_of_its_centre(void **state) {
    SET(*state, "ambient", 0);
    SET(*state, "sun", 0.5);
    SET(*state, "radius", 3);
    const Frame frame = render(*state);
    double above = 0;
    double below = 0;
    for (uint32_t y = 10; y < 30; y++) {
        above += frame_light(frame, MIDDLE, MIDDLE - 1 - y, RED) / 20;
        below += frame_light(frame, MIDDLE, MIDDLE + y, RED) / 20;
    }
    assert_near(above, below, 0.001);
}

/* Light at 45 degrees stretches the ball's shadow on a wall 1.5 behind it to an ellipse. */
static void assert_shadow(Stage *stage, uint32_t channel) {
    SET(stage, "ambient", 0);
    SET(stage, "sun", 1);
    SET(stage, "sun_direction", 1, 0, -1);
    SET(stage, "radius", 0.6);
    assert_near(frame_light(render(stage), MIDDLE + 15, MIDDLE, channel), sqrt(0.5), 0.01);
    SET(stage, "shadows", 1);
    const Frame frame = render(stage);
    for (uint32_t y = MIDDLE - 25; y < MIDDLE + 25; y++)
        for (uint32_t x = MIDDLE + 10; x < MIDDLE + 28; x++) {
            const double across = (x + 0.5 - MIDDLE) * 9.5 / SIDE - 1.5;
            const double from_axis = hypot(across * sqrt(0.5), (y + 0.5 - MIDDLE) * 9.5 / SIDE);
            const double expected = from_axis < 0.6 ? 0 : sqrt(0.5);
            if (fabs(from_axis - 0.6) > 0.15)
                assert_near(frame_light(frame, x, y, channel), expected, 0.01);
        }
}

static void a_shadow_falls_where_the_light_is_blocked(void **state) {
    SET(*state, "wall", -1.5);
    assert_shadow(*state, RED);
}

static void a_shadow_falls_on_a_mesh_too(void **state) {
    SET(*state, "screen_at", 0, 0, -5.5);
    assert_shadow(*state, GREEN);
}

static void occlusion_darkens_only_hollows(void **state) {
    SET(*state, "wall", -0.1);
    assert_near(frame_light(render(*state), MIDDLE + 13, MIDDLE, RED), 1, 0);
    SET(*state, "occlusion", 1);
    const Frame frame = render(*state);
    assert_between(frame_light(frame, MIDDLE + 13, MIDDLE, RED), 0.1, 0.85);
    assert_near(frame_light(frame, MIDDLE, MIDDLE, RED), 1, 0.01);
    assert_near(frame_light(frame, MIDDLE + 30, MIDDLE, RED), 1, 0.01);
}

/* The sponge is 3 away and each step is under 0.0014, so a ray takes over 2,000 steps of 40
 * iterations. The middle of the frame is the edge of the tunnel through the sponge. */
static void a_pixel_may_take_more_iterations_than_a_driver_allows(void **state) {
    (void)state;
    Stage *stage =
        stage_open("crawl = field(min(kifs(iterations: 40).distance, 0.001))\n"
                   "main = scene(shots: [shot(\n"
                   "    duration: 1s,\n"
                   "    camera: orbit(distance: 4, target: (1 / 3, 0, 0), fov: 0.1deg),\n"
                   "    layers: [surface(crawl, steps: 8000, reach: 5.1, occlusion: false), "
                   "ambient_light(1)],\n"
                   ")])\n");
    const Frame frame = stage_render(stage, 8, 8, 0);
    for (uint32_t y = 0; y < 8; y++) {
        assert_int_equal(frame_byte(frame, 1, y, RED), 0);
        assert_int_equal(frame_byte(frame, 4, y, RED), 255);
    }
    assert_int_equal(stage_counter(stage, "rays out of steps"), 0);
    stage_close(stage);
}

/* Its loop never ends early, and takes 70,000 off the radius in steps that floats hold exactly. */
static void a_field_may_take_more_iterations_than_a_driver_allows(void **state) {
    (void)state;
    Stage *stage = stage_open(
        "fn radius() {\n"
        "    var left = point.x < 1e9 ? 70_001.0 : 0.0\n"
        "    for i in range(0, 70_000) {\n"
        "        left -= 1\n"
        "    }\n"
        "    return left\n"
        "}\n"
        "ball = field(length(point) - radius())\n"
        "main = scene(shots: shot(1s, camera: orbit(distance: 8, fov: 30deg), layers: [\n"
        "    surface(ball, steps: 12, occlusion: false, shadows: false, antialias: .none),\n"
        "    ambient_light(1),\n"
        "]))\n");
    const Frame frame = stage_render(stage, 8, 8, 0);
    assert_int_equal(frame_byte(frame, 4, 4, RED), 255);
    assert_int_equal(frame_byte(frame, 0, 0, RED), 0);
    stage_close(stage);
}

static int open_scene(void **state) {
    *state = stage_open_file("tests/stdlib/scenes/surfaces.fx", NULL);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(a_ball_has_a_smooth_round_outline),
        STAGE_TEST(it_looks_the_same_at_any_scale),
        STAGE_TEST(a_group_stretches_and_mirrors_it),
        STAGE_TEST(it_shares_depth_with_meshes_points_and_surfaces),
        STAGE_TEST(colours_read_the_trap_and_the_depth),
        STAGE_TEST(bodies_a_metre_and_a_terametre_away_sort),
        STAGE_TEST(the_camera_may_be_inside_the_bound),
        STAGE_TEST(light_follows_the_cosine_and_gloss_the_mirror),
        STAGE_TEST(a_pixel_of_one_ray_has_the_colour_of_its_centre),
        STAGE_TEST(a_shadow_falls_where_the_light_is_blocked),
        STAGE_TEST(a_shadow_falls_on_a_mesh_too),
        STAGE_TEST(occlusion_darkens_only_hollows),
        cmocka_unit_test(a_pixel_may_take_more_iterations_than_a_driver_allows),
        cmocka_unit_test(a_field_may_take_more_iterations_than_a_driver_allows),
    };
    return RUN_STAGE_TESTS(tests, open_scene);
}
