/* Layers that a scene writes with the library's modules: rings about particles, and a lit triangle,
 * against the formulas of their outlines and of their light. */
#include "tests/stdlib/ink.h"
#include "tests/stdlib/undithered.h"

#include <math.h>

enum {
    RINGS,
    SAIL,
    BOTH,
    BACKDROP
};

enum {
    RED,
    GREEN,
    BLUE
};

/* One sRGB level at white is 0.009, and rounding takes half of that. */
static const double LEVEL = 0.005;
static const double AMBIENT = 0.1;
/* The key light's colour, times the cosine at which it meets the plane Z = 0. */
static const double KEY = 0.5 * 0.8;

static int open_scene(void **state) {
    *state = stage_open_file("tests/stdlib/scenes/own_layer.fx", NULL);
    return 0;
}

static Frame draw(Stage *stage, int show) {
    SET(stage, "show", show);
    return render_undithered(stage, SHEET_WIDTH, SHEET_HEIGHT, 0);
}

static double light_of(Frame frame, Vec place, uint32_t channel) {
    return frame_light(frame, (uint32_t)(place.x + SHEET_WIDTH / 2.0),
                       (uint32_t)(SHEET_HEIGHT / 2.0 - place.y), channel);
}

/* Its line is a quarter of its radius wide, and fades over a pixel at each edge. */
static void assert_ring(Frame frame, uint32_t channel, Vec center, double radius) {
    const double seen = radius * SHEET_DISTANCE / (SHEET_DISTANCE - center.z);
    for (uint32_t i = 0; i < SHEET_WIDTH * SHEET_HEIGHT; i++) {
        const Vec place = pixel_place(i);
        const double off = fabs(vec_length(vec_sub(place, on_sheet(center))) - seen);
        assert_near(light_of(frame, place, channel), fmin(fmax(seen / 8 + 0.5 - off, 0), 1), LEVEL);
    }
    const double area = 2 * M_PI * seen * seen / 4;
    assert_near(ink_of(frame, channel).total, area, 0.01 * area);
}

static void a_ring_covers_its_outline_in_perspective(void **state) {
    const Vec centers[] = {{0, 0, 0}, {20.3, -10.6, 18}, {-40, 30, -27}};
    for (size_t i = 0; i < FX_COUNT_OF(centers); i++) {
        SET(*state, "at", centers[i].x, centers[i].y, centers[i].z);
        assert_ring(draw(*state, RINGS), RED, centers[i], 12);
    }
    SET(*state, "at", 3, 2, 2 * SHEET_DISTANCE);
    assert_blank(draw(*state, RINGS));
}

static void rings_honour_where_groups_and_enabled(void **state) {
    Stage *stage = *state;
    SET(stage, "other", 40, 0, 0);
    SET(stage, "shift", -15, 8, 6);
    for (uint32_t left_out = 0; left_out < 2; left_out++) {
        SET(stage, "left_out", left_out);
        const Frame frame = draw(stage, RINGS);
        assert_near(ink_of(frame, left_out).total, 0, 0);
        assert_ring(frame, 1 - left_out, (Vec){left_out ? -15 : 25, 8, 6}, 12);
    }
    assert_blank(draw(stage, SAIL));
}

static void a_triangle_has_its_area_and_no_back(void **state) {
    const Ink ink = ink_of(draw(*state, SAIL), BLUE);
    assert_near(ink.total, 900 * (AMBIENT + KEY), 0.01 * 900 * (AMBIENT + KEY));
    assert_vec_near(ink.center, ((Vec){10 / 3.0, -5 / 3.0, 0}), 0.1);
    SET(*state, "turn", M_PI);
    assert_near(ink_of(draw(*state, SAIL), BLUE).total, 0, 0);
}

static void a_triangle_is_lit_at_each_pixel(void **state) {
    SET(*state, "bulb", 0.4);
    const Frame frame = draw(*state, SAIL);
    for (int x = -10; x < 18; x += 3) {
        const Vec place = {x + 0.5, -4.5, 0};
        const double distance = vec_length(vec_sub((Vec){10, 5, 20}, place));
        const double bulb = 0.4 * pow(20 / distance, 2) * (20 / distance);
        assert_near(light_of(frame, place, BLUE), AMBIENT + KEY + bulb, LEVEL);
    }
}

/* Both rings are 6 pixels in radius, and lie within the triangle's outline. */
static void a_triangle_hides_only_the_rings_behind_it(void **state) {
    Stage *stage = *state;
    SET(stage, "radius", 9);
    SET(stage, "at", 0, 0, -27);
    assert_blank(draw(stage, BOTH));
    SET(stage, "radius", 4);
    SET(stage, "at", 0, 0, 18);
    assert_ring(draw(stage, BOTH), RED, (Vec){0, 0, 18}, 4);
}

/* The light goes 30 along X on its way from the triangle to the backdrop, 40 behind it. */
static void a_triangle_casts_a_shadow(void **state) {
    const Frame frame = draw(*state, BACKDROP);
    assert_near(light_of(frame, on_sheet((Vec){30 + 14, -8, -40}), GREEN), AMBIENT, LEVEL);
    assert_near(light_of(frame, on_sheet((Vec){30 + 28, -8, -40}), GREEN), AMBIENT + KEY, LEVEL);
}

static void a_source_that_is_not_listed_is_explained(void **state) {
    (void)state;
    assert_refused(NULL,
                   "swarm = simulate(emitter())\n"
                   "main = scene(shot(1s, with(points(swarm), sources: [])))\n",
                   "must list its `particle_source` in its `sources`");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(a_ring_covers_its_outline_in_perspective),
        STAGE_TEST(rings_honour_where_groups_and_enabled),
        STAGE_TEST(a_triangle_has_its_area_and_no_back),
        STAGE_TEST(a_triangle_is_lit_at_each_pixel),
        STAGE_TEST(a_triangle_hides_only_the_rings_behind_it),
        STAGE_TEST(a_triangle_casts_a_shadow),
        cmocka_unit_test(a_source_that_is_not_listed_is_explained),
    };
    return RUN_STAGE_TESTS(tests, open_scene);
}
