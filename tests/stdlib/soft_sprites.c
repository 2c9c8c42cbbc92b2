/* Sprites that fade into a wall. The frame is 100 units high. */
#include "tests/stdlib/float_frames.h"

#include <math.h>

enum {
    SIDE = 100
};

/* The shots of the scene. */
enum {
    GIVEN,
    BY_DEFAULT,
    MORPH = 3,
    HALFWAY
};

static int open_scene(void **state) {
    *state = stage_open_file("tests/stdlib/scenes/soft_sprites.fx", NULL);
    return 0;
}

/* The share of a cloud, densest in its middle, that is nearer than a wall `behind` that. */
static double share_in_front(double behind, double depth) {
    const double t = fmin(fmax(0.5 + behind / depth, 0), 1);
    return t * t * (3 - 2 * t);
}

static FloatFrame draw(Stage *stage, uint32_t shot) {
    return draw_floats(stage, (FloatRequest){.width = SIDE, .height = SIDE, .frame = shot});
}

static void a_solid_hides_the_share_of_a_sprite_that_is_behind_it(void **state) {
    static const double thicknesses[] = {0.5, 0.1, 1.2, 0};
    for (size_t i = 0; i < FX_COUNT_OF(thicknesses); i++) {
        SET(*state, "thickness", thicknesses[i]);
        const FloatFrame frame = draw(*state, GIVEN);
        for (uint32_t x = 11; x < 89; x++)
            assert_near(pixel_light(frame, x, 30).parts[0],
                        share_in_front(49.5 - x, 80 * thicknesses[i]), 0.01);
    }
}

static void a_cloud_about_the_camera_is_whole(void **state) {
    SET(*state, "thickness", 1e30);
    SET(*state, "lift", -1e6);
    assert_near(pixel_light(draw(*state, GIVEN), 50, 50).parts[0], 1, 0);
}

/* A unit is 10.8 screen pixels, and the sprite's group is half opaque. */
static void by_default_only_a_large_sprite_fades(void **state) {
    const FloatFrame frame = draw(*state, BY_DEFAULT);
    for (uint32_t x = 25; x < 75; x++)
        assert_near(pixel_light(frame, x, 50).parts[0], share_in_front(49.5 - x, 300 / 10.8) / 2,
                    0.005);
    SET(*state, "size", 16);
    SET(*state, "lift", -0.9);
    const double in_front = pixel_light(draw(*state, BY_DEFAULT), 50, 50).parts[0];
    SET(*state, "lift", -100);
    assert_near(pixel_light(draw(*state, BY_DEFAULT), 50, 50).parts[0], in_front, 0);
    assert_true(in_front > 0.1);
}

static void a_small_sprite_morphs_into_a_large_one(void **state) {
    const Frame between = stage_render(*state, SIDE, SIDE, MORPH + 0.5);
    assert_true(frame_byte(between, 52, 50, 0) > 100);
    assert_memory_equal(stage_render(*state, SIDE, SIDE, HALFWAY).pixels, between.pixels,
                        sizeof(uint32_t) * SIDE * SIDE);
}

static void a_band_is_part_of_the_whole_frame(void **state) {
    for (uint32_t shot = GIVEN; shot <= BY_DEFAULT; shot++)
        assert_parts_match_whole(*state,
                                 (FloatRequest){.width = SIDE, .height = SIDE, .frame = shot});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(a_solid_hides_the_share_of_a_sprite_that_is_behind_it),
        STAGE_TEST(a_cloud_about_the_camera_is_whole),
        STAGE_TEST(by_default_only_a_large_sprite_fades),
        STAGE_TEST(a_small_sprite_morphs_into_a_large_one),
        STAGE_TEST(a_band_is_part_of_the_whole_frame),
    };
    return RUN_STAGE_TESTS(tests, open_scene);
}
