/* Sprites against the integrals of their shapes, and lit ones against Lambert's law. */
#include "tests/stdlib/ink.h"

#include <math.h>

enum {
    SOFT,
    WORLD_DOT,
    SQUARE,
    OPAQUE,
    GRID_CHILDREN,
    SCATTERED_CHILDREN,
    GRID
};
enum {
    OPAQUE_SPHERES,
    BLENDED_SPHERES
};

static const double disc = M_PI * 6 * 6;

static int open_scene(void **state) {
    *state = stage_open_file("tests/stdlib/scenes/points.fx", NULL);
    return 0;
}

static void each_shape_has_its_area(void **state) {
    Stage *stage = *state;
    SET(stage, "at", 20.3, -11.6, 0);
    SET(stage, "opacity", 0.5);
    const double areas[] = {[SOFT] = disc / 4, disc / 2, 12 * 12 / 2.0, disc};
    for (int show = SOFT; show <= OPAQUE; show++) {
        const Frame frame = draw_sheet(stage, show, 0);
        assert_ink(frame, areas[show], 0.015);
        assert_vec_near(ink_of(frame, 0).center, ((Vec){20.3, -11.6, 0}), 0.06);
    }
}

static void only_a_world_size_shrinks_with_distance(void **state) {
    Stage *stage = *state;
    SET(stage, "at", 20, 10, -SHEET_DISTANCE);
    const Frame world = draw_sheet(stage, WORLD_DOT, 0);
    assert_ink(world, disc / 4, 0.02);
    assert_vec_near(ink_of(world, 0).center, ((Vec){10, 5, 0}), 0.02);
    assert_ink(draw_sheet(stage, SQUARE, 0), 144, 0.01);
}

static void a_sprite_under_a_pixel_keeps_its_light(void **state) {
    Stage *stage = *state;
    SET(stage, "size", 0.5);
    for (int i = 0; i < 4; i++) {
        SET(stage, "at", 0.23 * i, 0.17 * i, 0);
        assert_ink(draw_sheet(stage, SQUARE, 0), 0.25, 0.03);
    }
}

static void the_nearer_is_blended_over_the_farther(void **state) {
    Stage *stage = *state;
    SET(stage, "at", 0, 0, 0);
    SET(stage, "opacity", 0.5);
    const struct {
        int show;
        double green_z, red;
    } cases[] = {
        {SQUARE, 1, 0.25}, {SQUARE, -1, 0.5}, {WORLD_DOT, 1, 0.5}, {OPAQUE, 1, 0}, {OPAQUE, -1, 1}};
    for (size_t i = 0; i < FX_COUNT_OF(cases); i++) {
        SET(stage, "other", 0, 0, cases[i].green_z);
        assert_near(light_at(draw_sheet(stage, cases[i].show, 0), 0, 0), cases[i].red, 0.005);
    }
}

static void softness_makes_a_gaussian(void **state) {
    Stage *stage = *state;
    SET(stage, "softness", 1);
    const Frame frame = draw_sheet(stage, SOFT, 0);
    const double variance = 18.0 * 18 / 14;
    for (int x = 0; x < 24; x++)
        assert_near(light_at(frame, x + 0.5, 0.5), exp(-x * x / (2 * variance)), 0.04);
    assert_true(light_at(frame, 1.5, 0.5) < 0.99);
    assert_ink(frame, 9 * disc / 7, 0.01);
}

static void a_streak_follows_the_velocity_with_the_same_light(void **state) {
    Stage *stage = *state;
    SET(stage, "stretch", 0.5);
    SET(stage, "velocity", 72, 0, 0);
    const Ink flat = ink_of(draw_sheet(stage, SQUARE, 0), 0);
    assert_near(flat.total, 144, 2);
    assert_near(flat.peak, 12.0 / 48, 0.005);
    assert_near(sqrt(12 * flat.variance.x), 48, 0.5);
    assert_near(sqrt(12 * flat.variance.y), 12, 0.2);

    SET(stage, "velocity", 100, -70, 0);
    assert_ink(draw_sheet(stage, SQUARE, 0), 144, 0.015);
    assert_ink(draw_sheet(stage, SOFT, 0), disc / 2, 0.015);

    /* Coming straight on at half the eye's distance a second, it moves half its offset outward. */
    SET(stage, "at", 0, 32, 0);
    SET(stage, "velocity", 0, 0, SHEET_DISTANCE / 2.0);
    assert_near(sqrt(12 * ink_of(draw_sheet(stage, SQUARE, 0), 0).variance.y), 12 + 8, 0.3);
}

static void fade_grows_with_distance(void **state) {
    Stage *stage = *state;
    SET(stage, "fade", 0.8);
    const double cases[][2] = {{40, 1}, {27, 1}, {0, 0.6}, {-27, 0.2}, {-500, 0.2}};
    for (size_t i = 0; i < FX_COUNT_OF(cases); i++) {
        SET(stage, "at", 0, 0, cases[i][0]);
        assert_ink(draw_sheet(stage, SOFT, 0), cases[i][1] * disc / 2, 0.01);
    }
}

static Vec grid_place(int index) {
    const int row = index / 4;
    return (Vec){24 * (index % 4) - 36, 24 - 24 * row, 0};
}

static void opacity_varies_by_particle_and_not_in_time(void **state) {
    Stage *stage = *state;
    SET(stage, "variance", 0.6);
    const Frame frame = draw_sheet(stage, GRID, 0);
    double least = 1;
    double most = 0;
    for (int i = 0; i < 12; i++) {
        least = fmin(least, ink_near(frame, grid_place(i), 4).peak);
        most = fmax(most, ink_near(frame, grid_place(i), 4).peak);
    }
    assert_between(least, 0.395, 0.55);
    assert_between(most, 0.85, 1);
    assert_near(largest_change(frame, draw_sheet(stage, GRID, 2.3)), 0, 0);
}

static void relief_lifts_by_brightness(void **state) {
    Stage *stage = *state;
    SET(stage, "relief", 20);
    const Frame frame = draw_sheet(stage, GRID, 0);
    for (int i = 0; i < 12; i++) {
        Vec lifted = grid_place(i);
        lifted.z = 20 * (0.2126 + 0.7152 * (i % 4 + 0.5) / 4);
        assert_vec_near(ink_near(frame, on_sheet(lifted), 5).center, on_sheet(lifted), 0.02);
    }
}

/* Six cells have 16 sprites each, and the six particles on the far edges only themselves. */
static void children_stay_on_a_folded_grid(void **state) {
    Stage *stage = *state;
    SET(stage, "fold", 22);
    const Frame frame = draw_sheet(stage, GRID_CHILDREN, 0);
    assert_ink(frame, 6 * 16 + 6, 0.01);
    double green = 0;
    for (uint32_t i = 0; i < SHEET_WIDTH * SHEET_HEIGHT; i++) {
        const Vec at = pixel_place(i);
        const double light = light_at(frame, at.x, at.y);
        const double crease = 22 * fmax(1 - fabs(at.x + 12) / 24, 0);
        assert_true(light == 0 || (fabs(at.x) < 37.5 && fabs(at.y - crease) < 27));
        green += light * (at.x + 48) / 96;
    }
    assert_near(ink_of(frame, 1).total, green, 0.01 * green);
    for (int quarter = 0; quarter < 4; quarter++) {
        const Vec middle = {quarter & 1 ? 30 : 18, quarter & 2 ? 18 : 6, 0};
        assert_between(ink_near(frame, middle, 6).total, 2, 6);
    }
}

static void other_children_lie_within_the_spread(void **state) {
    Stage *stage = *state;
    const Frame frame = draw_sheet(stage, SCATTERED_CHILDREN, 0);
    assert_ink(frame, 16, 0.01);
    const Ink ink = ink_near(frame, (Vec){0.5, 0.5, 0}, 23);
    assert_near(ink.total, ink_of(frame, 0).total, 0);
    assert_between(ink.variance.x + ink.variance.y, 0.2 * 20 * 20, 0.6 * 20 * 20);
    assert_near(largest_change(frame, draw_sheet(stage, SCATTERED_CHILDREN, 1.7)), 0, 0);
}

static void nothing_is_drawn_with_no_size_or_behind_the_eye(void **state) {
    Stage *stage = *state;
    SET(stage, "stretch", 1);
    SET(stage, "velocity", 5, 6, 7);
    for (int show = SOFT; show <= OPAQUE; show++) {
        SET(stage, "size", 12);
        SET(stage, "at", 0, 0, SHEET_DISTANCE);
        assert_blank(draw_sheet(stage, show, 0));
        SET(stage, "at", 1, 1, SHEET_DISTANCE + 5);
        assert_blank(draw_sheet(stage, show, 0));
        SET(stage, "size", 0);
        SET(stage, "at", 0.5, 0.5, 0);
        assert_blank(draw_sheet(stage, show, 0));
    }
    SET(stage, "size", 12);
    SET(stage, "at", 0, 0, SHEET_DISTANCE - 0.01);
    assert_ink(draw_sheet(stage, WORLD_DOT, 0), SHEET_WIDTH * SHEET_HEIGHT, 0);
}

static void assert_lambert(Frame frame, double opacity, double sun) {
    for (int x = -10; x < 10; x++) {
        const double facing = fmax(-(x + 0.5) / 12, 0);
        assert_near(light_at(frame, x + 0.5, 0.5), opacity * 0.8 * (0.1 + sun * facing), 0.01);
    }
}

static void lit_spheres_take_light_and_cast_shadows(void **state) {
    (void)state;
    Stage *stage = stage_open_file("tests/stdlib/scenes/spheres.fx", NULL);
    for (int show = OPAQUE_SPHERES; show <= BLENDED_SPHERES; show++) {
        const double opacity = show == OPAQUE_SPHERES ? 1 : 0.5;
        SET(stage, "other", -40, 30, 0);
        assert_lambert(draw_sheet(stage, show, 0), opacity, 1);
        SET(stage, "other", -40, 0, 8);
        assert_lambert(draw_sheet(stage, show, 0), opacity, 0);
    }

    /* Two that overlap meet half way between their centres, where flat discs would not. */
    SET(stage, "direction", 0, 0, -1);
    SET(stage, "other", 16, 0, 0);
    const Frame frame = draw_sheet(stage, OPAQUE_SPHERES, 0);
    assert_near(light_at(frame, 10.5, 0.5), 0.8 * (0.1 + sqrt(1 - pow(5.5 / 12, 2))), 0.01);
    SET(stage, "is_lit", 0);
    assert_near(light_at(draw_sheet(stage, OPAQUE_SPHERES, 0), 10.5, 0.5), 0.8, 0.005);
    stage_close(stage);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(each_shape_has_its_area),
        STAGE_TEST(only_a_world_size_shrinks_with_distance),
        STAGE_TEST(a_sprite_under_a_pixel_keeps_its_light),
        STAGE_TEST(the_nearer_is_blended_over_the_farther),
        STAGE_TEST(softness_makes_a_gaussian),
        STAGE_TEST(a_streak_follows_the_velocity_with_the_same_light),
        STAGE_TEST(fade_grows_with_distance),
        STAGE_TEST(opacity_varies_by_particle_and_not_in_time),
        STAGE_TEST(relief_lifts_by_brightness),
        STAGE_TEST(children_stay_on_a_folded_grid),
        STAGE_TEST(other_children_lie_within_the_spread),
        STAGE_TEST(nothing_is_drawn_with_no_size_or_behind_the_eye),
        cmocka_unit_test(lit_spheres_take_light_and_cast_shadows),
    };
    return RUN_STAGE_TESTS(tests, open_scene);
}
