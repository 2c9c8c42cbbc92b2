/* Each effect of the look, the sky and depth of field, against its formula. */
#include "tests/stdlib/stage.h"
#include "tests/stdlib/undithered.h"

#include <math.h>

/* The shots of the scene, which last a second each, and its skies. */
enum {
    PLAIN,
    REINHARD,
    EXTENDED,
    ACES,
    SKY,
    CUBE,
    GLYPHS
};

enum {
    GRADIENT,
    SPOT,
    RAMP,
    BYTES,
    TILTED,
    DARK
};

/* In bytes: rounding and the curve's error, and those with the dither too. */
static const double rounded = 0.52;
static const double dithered = 0.99;

static double tone_mapped(int tonemap, double x) {
    return (const double[]){x, x / (1 + x), x * (1 + x / 16) / (1 + x),
                            x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14)}[tonemap];
}

static void exposure_comes_before_each_tone_map(void **state) {
    SET(*state, "level", 0.002, 0.3, 1.7);
    for (int stop = -6; stop <= 4; stop++) {
        SET(*state, "exposure", exp2(stop));
        for (int shot = PLAIN; shot <= ACES; shot++) {
            const Frame frame = stage_render(*state, 8, 4, shot);
            for (uint32_t channel = 0; channel < 3; channel++) {
                const double light = (const double[]){0.002, 0.3, 1.7}[channel] * exp2(stop);
                assert_near(frame_byte(frame, 0, 0, channel), srgb_level(tone_mapped(shot, light)),
                            rounded);
            }
            for (uint32_t i = 0; i < 8 * 4; i++)
                assert_int_equal(frame.pixels[i], frame.pixels[0]);
        }
    }
}

/* The light rises from 0 to 8, so a mean taken after the tone map would be 0.73 and not 0.8. */
static void motion_blur_comes_before_the_look(void **state) {
    SET(*state, "level", 0, 0, 0);
    SET(*state, "rise", 8);
    for (uint32_t samples = 2; samples <= 64; samples *= 32) {
        const Frame frame =
            render_frame_undithered(*state, 8, 4, REINHARD, (FxShutter){samples, 1});
        assert_near(frame_byte(frame, 3, 2, 1), srgb_level(0.8), rounded);
    }
}

static void every_byte_survives_the_dither(void **state) {
    SET(*state, "pattern", BYTES);
    const Frame frame = stage_render(*state, 256, 256, SKY);
    for (uint32_t i = 0; i < 256 * 256; i++)
        assert_int_equal(frame.pixels[i], 0xff000000U | i % 256 * 0x010101U);
}

/* Down a column the light is constant, so its mean shows what lies between two bytes. */
static void dither_keeps_the_mean_of_a_gradient(void **state) {
    SET(*state, "pattern", RAMP);
    const Frame frame = stage_render(*state, 128, 128, SKY);
    for (uint32_t x = 0; x < 128; x++) {
        double total = 0;
        for (uint32_t y = 0; y < 128; y++)
            total += frame_byte(frame, x, y, 1);
        assert_near(total / 128, srgb_level(0.5 + 0.4 * ((x + 0.5) / 64 - 1)), 0.08);
    }
}

static void a_vignette_darkens_toward_the_corners(void **state) {
    SET(*state, "vignette", 0.7);
    const Frame frame = stage_render(*state, 64, 36, PLAIN);
    for (uint32_t y = 0; y < 36; y++)
        for (uint32_t x = 0; x < 64; x++) {
            const double out = (pow(x - 31.5, 2) + pow(y - 17.5, 2)) / (32 * 32 + 18 * 18);
            assert_near(frame_byte(frame, x, y, 0),
                        srgb_level(0.5 * (1 - 0.7 * out * out * (3 - 2 * out))), dithered);
        }
}

static void aberration_scales_red_up_and_blue_down(void **state) {
    SET(*state, "pattern", RAMP);
    SET(*state, "aberration", 8);
    const Frame frame = stage_render(*state, 64, 64, SKY);
    for (uint32_t x = 4; x < 60; x++)
        for (uint32_t channel = 0; channel < 3; channel++) {
            const double across = ((x + 0.5) / 32 - 1) * (1 + 0.08 * (channel - 1.0));
            assert_near(frame_byte(frame, x, 20, channel), srgb_level(0.5 + 0.4 * across),
                        dithered);
        }
}

static void bloom_adds_the_light_over_its_threshold(void **state) {
    SET(*state, "level", 0.1, 0.3, 0.5);
    SET(*state, "bloom", 1.5);
    SET(*state, "threshold", 0.2);
    static const uint32_t sizes[][2] = {{1, 1}, {37, 21}, {3, 400}, {500, 3}};
    for (size_t i = 0; i < FX_COUNT_OF(sizes); i++) {
        const Frame frame = stage_render(*state, sizes[i][0], sizes[i][1], PLAIN);
        for (uint32_t at = 0; at < frame.width * frame.height * 3; at++)
            assert_near(frame_byte(frame, at / 3 % frame.width, at / 3 / frame.width, at % 3),
                        srgb_level((const double[]){0.1, 0.45, 0.95}[at % 3]), dithered);
    }
}

static void bloom_is_wide_round_and_alike_at_any_size(void **state) {
    SET(*state, "pattern", SPOT);
    SET(*state, "bloom", 0.5);
    const Frame large = stage_render(*state, 480, 480, SKY);
    const Frame small = stage_render(*state, 160, 160, SKY);
    assert_true(frame_byte(large, 240 + 120, 240, 0) > 10);
    for (uint32_t r = 30; r < 150; r += 15) {
        const int level = frame_byte(large, 240 + r, 240, 0);
        assert_true(level > frame_byte(large, 240 + r + 15, 240, 0));
        assert_near(frame_byte(large, 240, 239 - r, 0), level, 2);
        assert_near(frame_byte(large, 240 + r * 3 / 5, 240 + r * 4 / 5, 0), level,
                    2 + level * 0.04);
        assert_near(frame_byte(small, 80 + r / 3, 80, 0), frame_byte(large, 241 + r, 241, 0),
                    2 + level * 0.04);
    }
}

static void a_gradient_sky_follows_the_height_of_each_ray(void **state) {
    const Frame frame = stage_render(*state, 32, 32, SKY);
    for (uint32_t y = 0; y < 32; y++) {
        const double height = vec_unit((Vec){5.5 / 16 - 1, 1 - (y + 0.5) / 16, -1}).y;
        const double part = 1.14 * height * height / (height * height + 0.14);
        assert_near(frame_byte(frame, 5, y, 0), srgb_level(0.6 - part * (height > 0 ? 0.6 : 0.3)),
                    dithered);
        assert_near(frame_byte(frame, 5, y, 2), srgb_level(height > 0 ? 0.8 * part : 0), dithered);
    }
}

/* A sky of a + b.d gives a matt face a + 2/3 b.n. A quarter turn takes its +Z to +X. */
static void the_sky_turns_and_lights_the_scene(void **state) {
    SET(*state, "pattern", TILTED);
    for (int quarter = 0; quarter < 4; quarter++) {
        const double angle = quarter * acos(0);
        SET(*state, "turn", angle);
        const double front[] = {-0.3 * sin(angle), 0, 0.3 * cos(angle)};
        const Frame sky = stage_render(*state, 33, 33, SKY);
        const Frame cube = stage_render(*state, 33, 33, CUBE);
        for (uint32_t channel = 0; channel < 3; channel++) {
            assert_near(frame_byte(sky, 16, 16, channel), srgb_level(0.4 - front[channel]),
                        dithered);
            assert_near(frame_byte(cube, 16, 16, channel), srgb_level(0.4 + front[channel] * 2 / 3),
                        dithered + 0.2);
        }
    }
}

/* The share of a disc of radius 1 that lies past a line `offset` from its centre. */
static double disc_past(double offset) {
    const double x = fmin(fmax(offset, -1), 1);
    return (acos(x) - x * sqrt(1 - x * x)) / acos(-1);
}

/* The cube's white face is 4 away, and its right edge is at three quarters of the frame. */
static void an_edge_out_of_focus_is_blurred_by_a_disc(void **state) {
    SET(*state, "pattern", DARK);
    SET(*state, "aperture", 0.15);
    const Frame sharp = stage_render(*state, 400, 400, CUBE);
    assert_int_equal(frame_byte(sharp, 299, 200, 0), 255);
    assert_int_equal(frame_byte(sharp, 300, 200, 0), 0);
    SET(*state, "focus", 1e6);
    const double radius = 0.15 * 200 / 4;
    const Frame blurred = stage_render(*state, 400, 400, CUBE);
    for (uint32_t x = 288; x < 312; x++)
        assert_near(frame_light(blurred, x, 200, 0), disc_past((x + 0.5 - 300) / radius), 0.02);
}

/* The face blurs by 54 screen pixels, and the sky by twice that. */
static void a_wide_lens_blurs_as_far_as_it_should(void **state) {
    SET(*state, "pattern", DARK);
    SET(*state, "aperture", 0.4);
    SET(*state, "focus", 2);
    const double radius = 0.4 * 120 * (1 / 2.0 - 1 / 4.0);
    const Frame blurred = stage_render(*state, 240, 240, CUBE);
    for (uint32_t x = 160; x < 180; x++)
        assert_near(frame_light(blurred, x, 120, 0), disc_past((x + 0.5 - 180) / radius), 0.03);
}

static double mean_in_disc(Frame frame, int x, int y, int radius) {
    double total = 0;
    for (int down = -radius; down <= radius; down++)
        for (int across = -radius; across <= radius; across++)
            total += fmin(fmax(radius + 0.5 - hypot(across, down), 0), 1) *
                     frame_light(frame, (uint32_t)(x + across), (uint32_t)(y + down), 0);
    return total / (M_PI * radius * radius);
}

/* Each is 24 pixels across, with lines 2 wide. The blur has a radius of 3. */
static void outlined_glyphs_are_blurred_by_a_disc(void **state) {
    const Frame sharp = stage_render(*state, 120, 120, GLYPHS);
    SET(*state, "aperture", 0.2);
    assert_memory_equal(stage_render(*state, 120, 120, GLYPHS).pixels, sharp.pixels,
                        sizeof *sharp.pixels * 120 * 120);
    SET(*state, "focus", 1e6);
    const Frame blurred = stage_render(*state, 120, 120, GLYPHS);
    assert_near(frame_total(blurred, 0) / frame_total(sharp, 0), 1, 0.03);
    for (int y = 3; y < 117; y++)
        for (int x = 3; x < 117; x++)
            assert_near(frame_light(blurred, (uint32_t)x, (uint32_t)y, 0),
                        mean_in_disc(sharp, x, y, 3), 0.12);
}

static int open_scene(void **state) {
    *state = stage_open_file("tests/stdlib/scenes/look.fx", NULL);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(exposure_comes_before_each_tone_map),
        STAGE_TEST(motion_blur_comes_before_the_look),
        STAGE_TEST(every_byte_survives_the_dither),
        STAGE_TEST(dither_keeps_the_mean_of_a_gradient),
        STAGE_TEST(a_vignette_darkens_toward_the_corners),
        STAGE_TEST(aberration_scales_red_up_and_blue_down),
        STAGE_TEST(bloom_adds_the_light_over_its_threshold),
        STAGE_TEST(bloom_is_wide_round_and_alike_at_any_size),
        STAGE_TEST(a_gradient_sky_follows_the_height_of_each_ray),
        STAGE_TEST(the_sky_turns_and_lights_the_scene),
        STAGE_TEST(an_edge_out_of_focus_is_blurred_by_a_disc),
        STAGE_TEST(a_wide_lens_blurs_as_far_as_it_should),
        STAGE_TEST(outlined_glyphs_are_blurred_by_a_disc),
    };
    return RUN_STAGE_TESTS(tests, open_scene);
}
