/* Where a scene's flat layers go, and what they lie over and under. */
#include "tests/stdlib/stage.h"
#include "tests/stdlib/undithered.h"

#include <math.h>

enum {
    SIDE = 108
};

static int open_layers(void **state) {
    *state = stage_open_file("tests/flat/scenes/layers.fx", NULL);
    return 0;
}

static Vec light_at(Frame frame, uint32_t x, uint32_t y) {
    return (Vec){frame_light(frame, x, y, 0), frame_light(frame, x, y, 1),
                 frame_light(frame, x, y, 2)};
}

#define assert_light(frame, x, y, ...) \
    assert_vec_near(light_at(frame, x, y), ((Vec){__VA_ARGS__}), 0.006)

/* The area that white covers in a box of the grey ground. */
static double white_area(Frame frame, uint32_t left, uint32_t top, uint32_t right,
                         uint32_t bottom) {
    const double ground = frame_light(frame, SIDE - 1, 80, 2);
    double area = 0;
    for (uint32_t y = top; y < bottom; y++)
        for (uint32_t x = left; x < right; x++)
            area += (frame_light(frame, x, y, 2) - ground) / (1 - ground);
    return area;
}

static void rects_cover_their_area(void **state) {
    const Frame frame = stage_render(*state, SIDE, SIDE, 0);
    assert_near(white_area(frame, 10, 20, 11, 21), 0.75 * 0.2, 0.01);
    assert_near(white_area(frame, 5, 15, 25, 25), 5.5 * 0.2, 6 * 0.013); /* a level in each pixel */
    assert_near(white_area(frame, 30, 24, 40, 30), 60, 0);
    assert_near(white_area(frame, 25, 15, 50, 40), 60, 0);
    assert_near(white_area(frame, 55, 15, 85, 45), M_PI * (100 - 49), 1.6); /* a hundredth */
    assert_near(white_area(frame, 66, 26, 74, 34), 0, 0);
}

static void groups_move_turn_and_retime(void **state) {
    const Frame frame = stage_render(*state, SIDE, SIDE, 0.5);
    assert_near(white_area(frame, 18, 50, 20, 70), 40, 0);
    assert_near(white_area(frame, 0, 45, 35, 80), 40, 0);
    assert_near(white_area(frame, 40, 50, 60, 70), 100, 0.5);
    /* Clockwise, its top left corner has swung up to 1.8 left of the middle and 6.8 above. */
    assert_near(white_area(frame, 48, 54, 49, 55), 1, 0.1);
    assert_near(white_area(frame, 52, 54, 53, 55), 0, 0.1);
    assert_near(white_area(frame, 90, 50, 100, 60), 100, 0);
}

static void groups_blend_as_one_picture(void **state) {
    const Frame frame = render_undithered(*state, SIDE, SIDE, 0);
    for (uint32_t x = 2; x <= 7; x += 5) { /* one rect, then both */
        assert_light(frame, x, 5, 0.65, 0.45, 0.25);
        assert_light(frame, x + 20, 5, 0.9, 0.7, 0.5);
        assert_light(frame, x + 40, 5, 0.45, 0.35, 0.25);
        assert_light(frame, x + 60, 5, 0.7, 0.6, 0.5);
        assert_light(frame, x + 80, 5, 0.575, 0.475, 0.375);
    }
    SET(*state, "on", 0);
    assert_light(stage_render(*state, SIDE, SIDE, 0), 87, 5, 0.5, 0.5, 0.5);
}

static void only_what_lies_under_is_toned(void **state) {
    SET(*state, "exposure", 2);
    const Frame frame = render_undithered(*state, SIDE, SIDE, 1.5);
    assert_light(frame, 10, 54, 0, 0, 6.0 / 7);
    assert_light(frame, 40, 54, 2.0 / 3, 0, 0);
    assert_int_equal(frame.pixels[54 + 54 * SIDE], 0xff80c040);
    assert_int_equal(frame.pixels[20 + 100 * SIDE], 0xff0080ff);
}

static void a_morph_moves_flats_unless_their_texts_differ(void **state) {
    const Frame moved = stage_render(*state, SIDE, SIDE, 3.5);
    assert_light(moved, 45, 5, 1, 1, 1);
    assert_light(moved, 5, 5, 0, 0, 0);
    const Frame faded = render_undithered(*state, SIDE, SIDE, 4.25);
    assert_light(faded, 5, 5, 0.25, 0.25, 0.25);
    assert_light(faded, 85, 5, 0.75, 0.75, 0.75);
    /* The overlay goes on moving over the shot that is frozen. */
    assert_int_equal(faded.pixels[51 + 100 * SIDE], 0xff0080ff);
    assert_int_equal(faded.pixels[41 + 100 * SIDE], 0xff000000);
}

/* At the two samples the overlay has moved by 2.5 and 7.5 pixels, and the retimed tile by
 * twice those. The first shot has groups that multiply, and the second has none. */
static void flats_are_blurred_by_their_motion(void **state) {
    Stage *stage = *state;
    const FxShutter shutter = {2, 1};
    const Frame first = render_frame_undithered(stage, SIDE, SIDE, 0, shutter);
    assert_light(first, 88, 55, 0.75, 0.75, 0.75);
    assert_light(first, 98, 55, 0.75, 0.75, 0.75);
    assert_light(first, 42, 5, 0.45, 0.35, 0.25);
    assert_light(first, 62, 5, 0.7, 0.6, 0.5);
    const Frame second = render_frame_undithered(stage, SIDE, SIDE, 1, shutter);
    assert_near(frame_light(second, 14, 100, 0), 0.5, 0.006);
    assert_near(frame_light(second, 20, 100, 0), 1, 0);
    assert_near(frame_light(second, 25, 100, 0), 0.5, 0.006);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(rects_cover_their_area),
        STAGE_TEST(groups_move_turn_and_retime),
        STAGE_TEST(groups_blend_as_one_picture),
        STAGE_TEST(only_what_lies_under_is_toned),
        STAGE_TEST(a_morph_moves_flats_unless_their_texts_differ),
        STAGE_TEST(flats_are_blurred_by_their_motion),
    };
    return RUN_STAGE_TESTS(tests, open_layers);
}
