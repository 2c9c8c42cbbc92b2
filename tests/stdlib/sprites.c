/* Sprites that show images, against the formulas of their texels. */
#include "api/picture.h"
#include "tests/stdlib/stage.h"

#include <math.h>

enum {
    WIDTH = 160,
    HEIGHT = 108
};
enum {
    ALPHA,
    ADD,
    OPAQUE,
    FLIPBOOK,
    SQUARE
};

typedef struct {
    float channels[4];
} Light;

static const double tint[4] = {1, 0.5, 2, 1};
static const double opacity = 0.5;

static int open_scene(void **state) {
    *state = stage_open_file("tests/stdlib/scenes/sprites.fx", NULL);
    return 0;
}

/* Premultiplied, over nothing. */
static const Light *draw_area(Stage *stage, int show, FxRectangle area) {
    SET(stage, "show", show);
    FxFilm film;
    FxError error;
    assert_int_equal(fx_player_film(stage->player, &film, &error), FX_OK);
    Light *pixels = FX_NEW(&stage->arena, Light, (size_t)area.width * area.height);
    const FxImage image = {FX_PIXELS_FLOAT, .is_transparent = true, .color.pixels = pixels};
    assert_int_equal(
        fx_player_draw(stage->player, (FxMoment){&film, 0, 0}, &area, &image, NULL, &error), FX_OK);
    return pixels;
}

static const Light *draw(Stage *stage, int show) {
    return draw_area(stage, show, (FxRectangle){0, 0, WIDTH, HEIGHT});
}

/* Right and down from the frame's centre. */
static const float *pixel(const Light *pixels, int x, int y) {
    return pixels[WIDTH / 2 + x + (HEIGHT / 2 + y) * WIDTH].channels;
}

static double total(const Light *pixels, int channel) {
    double sum = 0;
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        sum += pixels[i].channels[channel];
    return sum;
}

static double ramp_texel(int x, int y, int channel) {
    if (x <= 0 || x >= 8 || y < 0 || y >= 4)
        return 0;
    const double straight[] = {x / 2.0, y / 4.0, 1, 1};
    return straight[channel] * (y == 0 ? 0.25 : 1);
}

static double ramp_total(int channel) {
    double sum = 0;
    for (int i = 0; i < 32; i++)
        sum += ramp_texel(i % 8, i / 8, channel);
    return sum;
}

static void texels_on_pixels_are_tinted_and_blended(void **state) {
    Stage *stage = *state;
    const Light *over = draw(stage, ALPHA);
    const Light *added = draw(stage, ADD);
    for (int y = -2; y < 6; y++)
        for (int x = -2; x < 10; x++)
            for (int c = 0; c < 4; c++) {
                const double light = ramp_texel(x, y, c) * tint[c] * opacity;
                assert_near(pixel(over, x - 4, y - 2)[c], light, 1e-4);
                assert_near(pixel(added, x - 4, y - 2)[c], c < 3 ? light : 0, 1e-4);
            }
}

static void an_opaque_sprite_is_cut_out_at_half_opacity(void **state) {
    Stage *stage = *state;
    SET(stage, "size", 96);
    const Light *pixels = draw(stage, OPAQUE);
    /* A texel is 12 pixels. Alpha passes a half at x = 1, and a third of a texel below y = 0.5. */
    for (int x = -40; x < -30; x++)
        assert_near(pixel(pixels, x, 6)[3], x >= -36, 0);
    for (int y = -20; y < -8; y++)
        assert_near(pixel(pixels, 6, y)[3], y >= -14, 0);
    assert_near(pixel(pixels, 47, 23)[3], 1, 0);
    assert_near(pixel(pixels, 48, 23)[3] + pixel(pixels, 47, 24)[3], 0, 0);
    assert_near(pixel(pixels, 6, -14)[2], tint[2], 1e-4);
}

static void a_magnified_sprite_is_bilinear(void **state) {
    Stage *stage = *state;
    SET(stage, "size", 40);
    const Light *pixels = draw(stage, ALPHA);
    for (int y = -2; y < 7; y++)
        for (int x = -12; x < 17; x++) {
            assert_near(pixel(pixels, x, y)[0], ((x + 0.5) / 5 + 3.5) / 2 * opacity, 1e-4);
            assert_near(pixel(pixels, x, y)[1], ((y + 0.5) / 5 + 1.5) / 4 * tint[1] * opacity,
                        1e-4);
        }
}

static void rotation_is_anticlockwise(void **state) {
    Stage *stage = *state;
    SET(stage, "rotation", M_PI / 2);
    const Light *pixels = draw(stage, ALPHA);
    for (int y = -2; y < 6; y++)
        for (int x = -2; x < 10; x++)
            for (int c = 0; c < 2; c++)
                assert_near(pixel(pixels, y - 2, 3 - x)[c], ramp_texel(x, y, c) * tint[c] * opacity,
                            1e-4);
    SET(stage, "rotation", M_PI / 4);
    SET(stage, "size", 40);
    const Light *diamond = draw(stage, SQUARE);
    assert_near(total(diamond, 3), 40 * 40 * opacity, 8);
    assert_near(pixel(diamond, 26, 0)[3], opacity, 1e-4);
    assert_near(pixel(diamond, 16, 16)[3], 0, 0);
}

/* The mean of a frame of the sheet is the bits of its number plus one. */
static void assert_frames(Stage *stage, double size, int first, int second, double share) {
    SET(stage, "size", size);
    const Light *pixels = draw(stage, FLIPBOOK);
    for (int c = 0; c < 3; c++) {
        const double mean = ((first + 1) >> c & 1) * (1 - share) + ((second + 1) >> c & 1) * share;
        const double light = mean * tint[c] * opacity * size * size / 2;
        assert_near(total(pixels, c), light, 0.02 * light);
        if (size >= 6 && size <= 22)
            assert_near(pixel(pixels, 0, 0)[c], mean * tint[c] * opacity, 0.02 * mean);
    }
}

static void a_frame_keeps_its_light_at_any_size_and_takes_none_from_the_next(void **state) {
    Stage *stage = *state;
    const double sizes[] = {0.4, 2, 7, 13, 22, 31, 100};
    SET(stage, "at", 0.3, 0.1, 0);
    for (int frame = 0; frame < 6; frame++) {
        SET(stage, "frame", frame);
        for (size_t i = (size_t)frame % 2; i < FX_COUNT_OF(sizes); i += 2)
            assert_frames(stage, sizes[i], frame, frame, 0);
    }
}

static void frames_are_blended_and_loop(void **state) {
    Stage *stage = *state;
    SET(stage, "frame", 2.25);
    assert_frames(stage, 12, 2, 3, 0.25);
    SET(stage, "frame", 11.5);
    assert_frames(stage, 12, 5, 0, 0.5);
    SET(stage, "frame", -2);
    assert_frames(stage, 12, 4, 4, 0);
}

static void a_lens_spreads_the_same_light(void **state) {
    Stage *stage = *state;
    SET(stage, "size", 16);
    SET(stage, "aperture", 3);
    const Light *soft = draw(stage, ALPHA);
    assert_near(total(soft, 0), 4 * ramp_total(0) * opacity, 0.05 * 4 * ramp_total(0) * opacity);
    assert_true(pixel(soft, 9, 1)[0] > 0.1);

    SET(stage, "size", 4);
    SET(stage, "aperture", 10);
    const Light *disc = draw(stage, ALPHA);
    const double level = ramp_total(0) / 4 * opacity / (M_PI * (10 * 10 + 2 * 2));
    assert_near(pixel(disc, 0, 0)[0], level, 0.01 * level);
    assert_near(pixel(disc, -7, 5)[0], level, 0.01 * level);
    assert_near(pixel(disc, 8, 8)[0], 0, 0);
}

static void a_rectangle_is_part_of_the_whole_frame(void **state) {
    Stage *stage = *state;
    SET(stage, "size", 70);
    SET(stage, "rotation", 0.6);
    SET(stage, "frame", 1.3);
    SET(stage, "aperture", 2);
    const FxRectangle area = {67, 41, 50, 9};
    for (int show = ALPHA; show <= FLIPBOOK; show++) {
        const Light *whole = draw(stage, show);
        const Light *part = draw_area(stage, show, area);
        assert_true(total(whole, 0) > 100 || total(whole, 1) > 100);
        for (size_t y = 0; y < area.height; y++)
            assert_memory_equal(part + y * area.width, whole + (area.y + y) * WIDTH + area.x,
                                area.width * sizeof(Light));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(texels_on_pixels_are_tinted_and_blended),
        STAGE_TEST(an_opaque_sprite_is_cut_out_at_half_opacity),
        STAGE_TEST(a_magnified_sprite_is_bilinear),
        STAGE_TEST(rotation_is_anticlockwise),
        STAGE_TEST(a_frame_keeps_its_light_at_any_size_and_takes_none_from_the_next),
        STAGE_TEST(frames_are_blended_and_loop),
        STAGE_TEST(a_lens_spreads_the_same_light),
        STAGE_TEST(a_rectangle_is_part_of_the_whole_frame),
    };
    return RUN_STAGE_TESTS(tests, open_scene);
}
