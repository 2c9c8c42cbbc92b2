/* Bytes against the light that they stand for: right on average, and exact where they can be. */
#include "api/picture.h"
#include "tests/stdlib/stage.h"

#include <math.h>

enum {
    WIDTH = 256,
    HEIGHT = 108,
    PIXELS = WIDTH * HEIGHT,
    BINS = 6
};

/* Frames of the scene. */
enum {
    HALO = 1,
    CROSSFADE,
    LIT,
    SWEEP,
    FADED,
    EXACT = 7
};

static const void *draw(Stage *stage, uint32_t frame, uint32_t samples, FxImage image) {
    FxError error;
    FxFilm film;
    image.color.pixels = FX_NEW(&stage->arena, float, (size_t)4 * PIXELS);
    assert_int_equal(fx_player_film(stage->player, &film, &error), FX_OK);
    film.shutter = (FxShutter){samples, 1};
    assert_int_equal(
        fx_player_draw(stage->player, (FxMoment){&film, frame, 0}, NULL, &image, NULL, &error),
        FX_OK);
    return image.color.pixels;
}

/* The error of some bytes, by the fraction of the level that they stand for. Rounding leaves up to
 * 0.42 in a bin. */
typedef struct {
    double sums[BINS], counts[BINS], worst;
} Errors;

static void add_error(Errors *errors, double got, double level) {
    const double fraction = level - floor(level);
    errors->worst = fmax(errors->worst, fabs(got - level));
    if (fraction > 0) {
        errors->sums[(int)(fraction * BINS)] += got - level;
        errors->counts[(int)(fraction * BINS)]++;
    }
}

static void assert_dithered(const Errors *errors, double worst) {
    assert_between(errors->worst, 0, worst);
    for (uint32_t bin = 0; bin < BINS; bin++) {
        assert_between(errors->counts[bin], 300, 4 * PIXELS);
        assert_near(errors->sums[bin] / errors->counts[bin], 0, 0.06);
    }
}

static void check_frame(Stage *stage, uint32_t frame, uint32_t samples, double worst) {
    const float *lights = draw(stage, frame, samples, (FxImage){.format = FX_PIXELS_FLOAT});
    const uint8_t *bytes = draw(stage, frame, samples, (FxImage){.format = FX_PIXELS_RGBA8});
    Errors errors = {0};
    for (uint32_t i = 0; i < 4 * PIXELS; i++) {
        if (i % 4 < 3)
            add_error(&errors, bytes[i], srgb_level(lights[i]));
        if (lights[i] == 0)
            assert_int_equal(bytes[i], 0);
    }
    assert_dithered(&errors, worst);
}

static void every_gradient_is_dithered(void **state) {
    check_frame(*state, HALO, 1, 1);
    check_frame(*state, HALO, 3, 1);
    check_frame(*state, LIT, 1, 1);
    check_frame(*state, FADED, 1, 1);
    SET(*state, "aperture", 3);
    check_frame(*state, LIT, 1, 1);
}

/* It mixes bytes, so they are dithered twice, and near black the mix magnifies the first error. */
static void a_transition_is_dithered(void **state) {
    check_frame(*state, CROSSFADE, 1, 2.5);
    check_frame(*state, SWEEP, 1, 2.5);
}

static void alpha_and_glows_are_dithered(void **state) {
    const FxImage precise = {FX_PIXELS_FLOAT, .is_transparent = true};
    const FxImage straight = {FX_PIXELS_RGBA8, .is_transparent = true, .blends_levels = true};
    const float *lights = draw(*state, HALO, 1, precise);
    const uint8_t *bytes = draw(*state, HALO, 1, straight);
    Errors glow = {0};
    for (uint32_t i = 0; i < 4 * PIXELS; i++)
        if (i % 4 < 3) /* over black, as a browser has it */
            add_error(&glow, round(bytes[i] * bytes[i | 3] / 255.0), srgb_level(lights[i]));
    assert_dithered(&glow, 1);
    lights = draw(*state, LIT, 1, precise);
    bytes = draw(*state, LIT, 1, straight);
    Errors colors = {0};
    for (uint32_t i = 0; i < 4 * PIXELS; i++)
        if (i % 4 < 3 && lights[i | 3] == 1)
            add_error(&colors, bytes[i], srgb_level(lights[i]));
    assert_dithered(&colors, 1);
    bytes = draw(*state, FADED, 1, straight);
    double alpha = 0;
    for (uint32_t i = 0; i < PIXELS; i++)
        alpha += bytes[4 * i + 3];
    assert_near(alpha / PIXELS, 0.013 * 255, 0.01);
}

/* The darkest levels are in proportion to the light, so the curve adds no error of its own. */
static void dither_has_no_bias(void **state) {
    for (int step = 0; step < 5; step++) {
        const double levels[3] = {3.05 + 0.06 * step, 3.35 + 0.06 * step, 3.7 + 0.06 * step};
        SET(*state, "level", levels[0] / 3294.6, levels[1] / 3294.6, levels[2] / 3294.6);
        const uint8_t *bytes = draw(*state, EXACT, 1, (FxImage){.format = FX_PIXELS_RGBA8});
        for (uint32_t channel = 0; channel < 3; channel++) {
            double total = 0;
            for (uint32_t i = 76 * WIDTH; i < PIXELS; i++)
                total += bytes[4 * i + channel];
            assert_near(total / (32 * WIDTH), levels[channel], 0.005);
        }
    }
}

static double light_of_byte(uint32_t byte) {
    return byte <= 10 ? byte / 3294.6 : pow((byte / 255.0 + 0.055) / 1.055, 2.4);
}

static void assert_box(const uint32_t *words, FxRectangle box, uint32_t word) {
    for (uint32_t y = box.y; y < box.y + box.height; y++)
        for (uint32_t x = box.x; x < box.x + box.width; x++)
            assert_int_equal(words[y * WIDTH + x], word);
}

/* A background, a point, a small body, a rect and a picture. */
static void written_colours_keep_their_bytes(void **state) {
    for (uint32_t byte = 0; byte < 256; byte += 51) {
        const uint32_t green = (byte + 18) % 256;
        const uint32_t blue = (byte + 229) % 256;
        const uint32_t tint = 0xff000000 | blue << 16 | green << 8 | byte;
        const bool is_transparent = byte % 2;
        SET(*state, "tint", light_of_byte(byte), light_of_byte(green), light_of_byte(blue), 1);
        SET(*state, "ground", light_of_byte(blue), 0, light_of_byte(green));
        const uint32_t *words =
            draw(*state, EXACT, 1, (FxImage){FX_PIXELS_RGBA8, .is_transparent = is_transparent});
        assert_box(words, (FxRectangle){190, 10, 60, 60},
                   is_transparent ? 0 : 0xff000000 | green << 16 | blue);
        assert_box(words, (FxRectangle){119, 45, 18, 18}, tint);
        assert_box(words, (FxRectangle){163, 49, 10, 10}, tint);
        assert_box(words, (FxRectangle){0, 10, 30, 20}, tint);
        for (uint32_t x = 0; x < WIDTH; x++)
            assert_box(words, (FxRectangle){x, 0, 1, 8},
                       0xff000000 | 7 * x % 256 << 16 | (255 - x) << 8 | x);
    }
}

/* The ground lies between the steps of RGB565, and the rect is at steps 1, 13 and 30. */
static void rgb565_keeps_the_mean_and_its_own_colours(void **state) {
    SET(*state, "ground", light_of_byte(11), light_of_byte(50), light_of_byte(250));
    SET(*state, "level", light_of_byte(8), light_of_byte(53), light_of_byte(247));
    const uint16_t *packed = draw(*state, EXACT, 1, (FxImage){.format = FX_PIXELS_RGB565});
    Vec total = {0};
    for (uint32_t i = 0; i < 60 * 60; i++) {
        const uint32_t pixel = packed[(10 + i / 60) * WIDTH + 190 + i % 60];
        total = vec_add(total,
                        (Vec){(pixel >> 11) / 31.0, (pixel >> 5 & 63) / 63.0, (pixel & 31) / 31.0});
    }
    assert_vec_near(vec_scale(total, 255.0 / (60 * 60)), ((Vec){11, 50, 250}), 0.1);
    for (uint32_t i = 76 * WIDTH; i < PIXELS; i++)
        assert_int_equal(packed[i], 1 << 11 | 13 << 5 | 30);
}

/* The background is 3.4 and is rounded. The halo's rim must rise from 3, and not jump to 3.4. */
static void a_halo_meets_a_rounded_background_with_no_step(void **state) {
    SET(*state, "ground", 3.4 / 3294.6, 3.4 / 3294.6, 3.4 / 3294.6);
    SET(*state, "tint", 1 / 3294.6, 1 / 3294.6, 1 / 3294.6, 1);
    const float *lights = draw(*state, HALO, 1, (FxImage){.format = FX_PIXELS_FLOAT});
    const uint8_t *bytes = draw(*state, HALO, 1, (FxImage){.format = FX_PIXELS_RGBA8});
    double sums[10] = {0};
    double counts[10] = {0};
    for (uint32_t i = 0; i < 4 * PIXELS; i += 4) {
        const int tenth = (int)fmin((srgb_level(lights[i]) - 3.4) * 10, 9);
        sums[tenth] += bytes[i];
        counts[tenth]++;
    }
    assert_near(sums[0] / counts[0], 3, 0.1);
    for (int tenth = 1; tenth < 10; tenth++)
        assert_between(sums[tenth] / counts[tenth] - sums[tenth - 1] / counts[tenth - 1], 0, 0.3);
    assert_near(sums[6] / counts[6], 4.05, 0.06);
}

static int open_scene(void **state) {
    *state = stage_open_file("tests/stdlib/scenes/dither.fx", NULL);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(every_gradient_is_dithered),
        STAGE_TEST(a_transition_is_dithered),
        STAGE_TEST(alpha_and_glows_are_dithered),
        STAGE_TEST(dither_has_no_bias),
        STAGE_TEST(written_colours_keep_their_bytes),
        STAGE_TEST(rgb565_keeps_the_mean_and_its_own_colours),
        STAGE_TEST(a_halo_meets_a_rounded_background_with_no_step),
    };
    return RUN_STAGE_TESTS(tests, open_scene);
}
