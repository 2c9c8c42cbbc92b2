/* Small opaque points against the samples that a disc holds, and against the same through tiles. */
#include "tests/stdlib/stage.h"

#include <math.h>

enum {
    SPLATS,
    TILES,
    LONE,
    SPREAD
};

static int open_scene(void **state) {
    *state = stage_open_file("tests/scale/scenes/splats.fx", NULL);
    return 0;
}

static Frame draw(Stage *stage, int show, uint32_t width, uint32_t height, double time) {
    SET(stage, "show", show);
    return stage_render(stage, width, height, time);
}

/* The red light of some rows. */
static double light_in(Frame frame, uint32_t from, uint32_t to) {
    double total = 0;
    for (uint32_t y = from; y < to; y++)
        for (uint32_t x = 0; x < frame.width; x++)
            total += frame_light(frame, x, y, 0);
    return total;
}

static void a_splat_covers_the_samples_in_its_disc(void **state) {
    static const double samples[][2] = {
        {0.375, 0.125}, {0.875, 0.375}, {0.125, 0.625}, {0.625, 0.875}};
    for (uint32_t scale = 1; scale <= 3; scale++) {
        const Frame frame = draw(*state, LONE, 16, 1080 * scale, 0);
        for (uint32_t y = 0; y < frame.height; y++) {
            for (uint32_t x = 0; x < frame.width; x++) {
                double covered = 0;
                for (size_t k = 0; k < FX_COUNT_OF(samples); k++)
                    covered += hypot(x + samples[k][0] - (8 + 0.3 * scale),
                                     y + samples[k][1] - 539.8 * scale) < 0.95 * scale;
                assert_near(frame_light(frame, x, y, 0), covered / 4, 0.01);
            }
        }
    }
}

/* The frames cut through the cloud, and a large sprite hides its far side. */
static void splats_and_tiles_give_the_same_pixels(void **state) {
    static const uint32_t sizes[][2] = {{30, 1080}, {51, 1700}, {24, 400}};
    for (size_t i = 0; i < FX_COUNT_OF(sizes); i++) {
        const Frame splats = draw(*state, SPLATS, sizes[i][0], sizes[i][1], 0);
        const Frame tiles = draw(*state, TILES, sizes[i][0], sizes[i][1], 0);
        assert_true(light_in(splats, 0, splats.height) > 20);
        assert_memory_equal(splats.pixels, tiles.pixels,
                            sizeof(uint32_t) * sizes[i][0] * sizes[i][1]);
    }
}

/* 6,000 parents, all near the middle, have a second child from 8,000 pixels. */
static void children_stop_at_one_and_a_half_a_pixel(void **state) {
    const Frame few = draw(*state, SPREAD, 79, 100, 0);
    assert_true(light_in(few, 45, 55) > 1);
    assert_near(light_in(few, 0, 45), 0, 0);
    assert_true(light_in(draw(*state, SPREAD, 81, 100, 0), 0, 45) > 1);
}

static void splats_cast_as_much_shadow_as_sprites(void **state) {
    double floors[3];
    for (int show = SPLATS; show <= LONE; show++)
        floors[show] = light_in(draw(*state, show, 160, 90, 1.5), 60, 90);
    const double shadow = floors[LONE] - floors[TILES];
    assert_true(shadow > 20);
    assert_near(floors[LONE] - floors[SPLATS], shadow, 0.08 * shadow);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_splat_covers_the_samples_in_its_disc),
        cmocka_unit_test(splats_and_tiles_give_the_same_pixels),
        cmocka_unit_test(children_stop_at_one_and_a_half_a_pixel),
        cmocka_unit_test(splats_cast_as_much_shadow_as_sprites),
    };
    return RUN_STAGE_TESTS(tests, open_scene);
}
