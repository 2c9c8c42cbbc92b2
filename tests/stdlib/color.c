/* The tone maps against published values, grade against its formulas, and the statistics of grain.
 */
#include "api/picture.h"
#include "tests/stdlib/stage.h"

#include <math.h>

/* The rows of `curved`. */
enum {
    CLIPPED,
    ACES,
    AGX,
    NEUTRAL
};

/* The first frame of each shot. */
enum {
    GRADE = 0,
    SIDED_GRADE = 10,
    GRAIN = 20
};

static Vec tone_mapped(Stage *stage, uint32_t tonemap, Vec light) {
    SET(stage, "level", light.x, light.y, light.z);
    return cell_vec(stage_read(stage, "curved", 0), tonemap, "");
}

/* Entries of Khronos's pbrNeutral.cube, with the light that each is for. */
static void neutral_gives_the_values_of_khronos(void **state) {
    static const Vec entries[][2] = {
        {{0.06649021, 0.008008314, 0.002470957}, {0.0640574, 0.0055755, 0.0000382}},
        {{0.2154932, 0.5520448, 0.02051549}, {0.1976083, 0.5341598, 0.0026305}},
        {{0.6984084, 0.001953125, 0.1703328}, {0.6964791, 0.0000238, 0.1684036}},
        {{0.002470957, 2.863654, 1.414214}, {0.2150852, 0.9753975, 0.5902326}},
        {{2.863654, 0.02051549, 9.281035}, {0.6862332, 0.5501416, 0.9934120}},
        {{0.1703328, 14.8548, 18.79325}, {0.7266285, 0.9396953, 0.9968409}},
    };
    for (size_t i = 0; i < FX_COUNT_OF(entries); i++)
        assert_vec_near(tone_mapped(*state, NEUTRAL, entries[i][0]), entries[i][1], 1e-6);
    /* Its promise: a base colour from 0.04 to 0.76, with its 4% of reflection, comes out as it is.
     */
    assert_vec_near(tone_mapped(*state, NEUTRAL, (Vec){0.8, 0.3, 0.08}), ((Vec){0.76, 0.26, 0.04}),
                    1e-6);
}

static Vec levels_of(Vec light) {
    return (Vec){srgb_level(light.x), srgb_level(light.y), srgb_level(light.z)};
}

/* Entries of Blender's AgX_Base_sRGB.cube, which are light to the power 1 / 2.4. Those with a 0
 * were outside sRGB, and Blender has its own way to bring them in. */
static void agx_gives_the_values_of_blender(void **state) {
    static const Vec entries[][2] = {
        {{0.00209142, 0.000940572, 0.0046615}, {0.050633, 0.038292, 0.080582}},
        {{0.0182307, 0.0182301, 0.0182336}, {0.162631, 0.162631, 0.162644}},
        {{0.0268338, 0.00942101, 0.00257066}, {0.190764, 0.115869, 0.051736}},
        {{0.0461662, 0.0207623, 0.102899}, {0.250883, 0.203632, 0.375328}},
        {{0.0752278, 0.139506, 0.00775024}, {0.337589, 0.415811, 0.042472}},
        {{0.428032, 0.145961, 0.0839836}, {0.674718, 0.446875, 0.355148}},
        {{0.368557, 0.36865, 1.69226}, {0.649868, 0.681244, 0.864976}},
        {{1.85451, 1.09009, 0.131892}, {0.872262, 0.773555, 0.602433}},
        {{2.28158, 0.0210605, 0.771982}, {0.932514, 0.588706, 0.736886}},
        {{0.4931, 0.0817307, 3.28741}, {0.683916, 0.663345, 0.942940}},
        {{0.003613, 0.0854212, 0.133052}, {0, 0.352859, 0.424911}},
        {{0.00250096, 0.00463791, 0.000257657}, {0.062271, 0.077104, 0}},
    };
    for (size_t i = 0; i < FX_COUNT_OF(entries); i++) {
        const Vec entry = entries[i][1];
        const Vec light = {pow(entry.x, 2.4), pow(entry.y, 2.4), pow(entry.z, 2.4)};
        assert_vec_near(levels_of(tone_mapped(*state, AGX, entries[i][0])), levels_of(light),
                        entry.x * entry.y * entry.z > 0 ? 0.05 : 1);
    }
    assert_vec_near(tone_mapped(*state, AGX, (Vec){0.18, 0.18, 0.18}), ((Vec){0.18, 0.18, 0.18}),
                    1e-6);
    assert_vec_near(tone_mapped(*state, AGX, (Vec){0, 0, 0}), ((Vec){0, 0, 0}), 1e-9);
    assert_vec_near(tone_mapped(*state, AGX, (Vec){1e20, 1e20, 1e20}), ((Vec){1, 1, 1}), 1e-6);
}

/* In degrees, of what a screen shows: red is 0 and yellow 60. */
static double hue_of(Vec light) {
    const Vec shown = levels_of((Vec){fmin(light.x, 1), fmin(light.y, 1), fmin(light.z, 1)});
    return 60 * (shown.y - shown.z) / (shown.x - shown.z);
}

static void a_bright_orange_stays_orange(void **state) {
    const Vec orange = {1, 0.25, 0.02};
    for (int stops = 2; stops <= 4; stops++) {
        const Vec bright = vec_scale(orange, exp2(stops));
        assert_between(hue_of(tone_mapped(*state, CLIPPED, bright)), 59, 61);
        assert_between(hue_of(tone_mapped(*state, ACES, bright)), 48, 61);
        assert_near(hue_of(tone_mapped(*state, AGX, bright)), hue_of(orange), 12);
        assert_near(hue_of(tone_mapped(*state, NEUTRAL, bright)), hue_of(orange), 12);
    }
}

/* Linear light, four floats a pixel. */
typedef struct {
    uint32_t width, height;
    float *pixels;
} Light;

static Light draw(Stage *stage, uint32_t width, uint32_t height, uint32_t frame, uint32_t samples) {
    FxError error;
    FxFilm film;
    assert_int_equal(fx_player_set_size(stage->player, width, height, &error), FX_OK);
    assert_int_equal(fx_player_film(stage->player, &film, &error), FX_OK);
    film.shutter = (FxShutter){samples, 1};
    float *pixels = FX_NEW(&stage->arena, float, (size_t)4 * width * height);
    const FxImage image = {FX_PIXELS_FLOAT, .color.pixels = pixels};
    assert_int_equal(
        fx_player_draw(stage->player, (FxMoment){&film, frame, 0}, NULL, &image, NULL, &error),
        FX_OK);
    return (Light){width, height, pixels};
}

static Vec light_at(Light light, size_t pixel) {
    const float *own = light.pixels + 4 * pixel;
    return (Vec){own[0], own[1], own[2]};
}

/* The same must come of values that vary by pixel, and where they are the defaults, no change. */
static Vec graded(Stage *stage, Vec light) {
    SET(stage, "level", light.x, light.y, light.z);
    const Vec uniform = light_at(draw(stage, 2, 1, GRADE, 1), 0);
    const Light sided = draw(stage, 2, 1, SIDED_GRADE, 1);
    assert_vec_near(light_at(sided, 0), light, 2e-6 * vec_length(light));
    assert_vec_near(light_at(sided, 1), uniform, 1e-5 * vec_length(uniform));
    return uniform;
}

static double luminance(Vec light) {
    return vec_dot(light, (Vec){0.2126, 0.7152, 0.0722});
}

static void a_grade_at_its_defaults_changes_no_bit(void **state) {
    static const Vec lights[] = {{0, 0.1F, 0.7F}, {1e-6F, 1, 3000.3F}};
    for (size_t i = 0; i < FX_COUNT_OF(lights); i++)
        assert_vec_near(graded(*state, lights[i]), lights[i], 0);
}

static void a_grade_takes_its_steps_in_order(void **state) {
    const double lift[] = {0.02, -0.01, 0};
    const double gain[] = {1.2, 1, 0.7};
    const double gamma[] = {0.8, 1, 2.2};
    SET(*state, "exposure", 1.5);
    SET(*state, "contrast", 1.3);
    SET(*state, "saturation", 0.6);
    stage_set(*state, "lift", lift, 3);
    stage_set(*state, "gain", gain, 3);
    stage_set(*state, "gamma", gamma, 3);
    static const Vec lights[] = {{0.12, 0.12, 0.12}, {0.7, 0.2, 0}, {0, 0, 0}, {0.5, 9, 40}};
    for (size_t i = 0; i < FX_COUNT_OF(lights); i++) {
        double own[] = {lights[i].x, lights[i].y, lights[i].z};
        for (int k = 0; k < 3; k++)
            own[k] = 0.18 * pow(own[k] * 1.5 / 0.18, 1.3);
        const double grey = luminance((Vec){own[0], own[1], own[2]});
        for (int k = 0; k < 3; k++) {
            const double paler = grey + (own[k] - grey) * 0.6;
            own[k] = pow(fmax(paler + lift[k] * (1 - paler), 0) * gain[k], 1 / gamma[k]);
        }
        const Vec expected = {own[0], own[1], own[2]};
        assert_vec_near(graded(*state, lights[i]), expected, 1e-5 * vec_length(expected));
    }
}

/* The linear sRGB of a CIE x and y, at a luminance of 1. */
static Vec of_chromaticity(double x, double y) {
    const Vec xyz = {x / y, 1, (1 - x - y) / y};
    return (Vec){vec_dot(xyz, (Vec){3.24097, -1.53738, -0.49861}),
                 vec_dot(xyz, (Vec){-0.96924, 1.87597, 0.04156}),
                 vec_dot(xyz, (Vec){0.05563, -0.20398, 1.05697})};
}

static void white_balance_takes_a_lamp_to_daylight(void **state) {
    const Vec white = {1, 1, 1};
    /* CIE illuminant A, and a black body at 6500 K. */
    SET(*state, "temperature", 2856);
    const Vec balanced = graded(*state, of_chromaticity(0.44757, 0.40745));
    assert_vec_near(vec_scale(balanced, 1 / luminance(balanced)), of_chromaticity(0.3135, 0.3237),
                    0.01);
    assert_near(luminance(graded(*state, white)), 1, 1e-5);
    SET(*state, "temperature", 9000);
    const Vec warm = graded(*state, white);
    assert_true(warm.x > warm.y && warm.y > warm.z);
    SET(*state, "temperature", 6500);
    SET(*state, "tint", 1);
    const Vec magenta = graded(*state, white);
    assert_near(magenta.x / magenta.y, M_SQRT2, 1e-5);
    assert_near(magenta.z, magenta.x, 1e-6);
    assert_near(luminance(magenta), 1, 1e-5);
}

/* The mean of a channel over each square of `side` pixels, less the level that it is about. */
static double excess_at(Light light, uint32_t channel, uint32_t side, uint32_t square,
                        double level) {
    const uint32_t left = square % (light.width / side) * side;
    const uint32_t top = square / (light.width / side) * side;
    double total = 0;
    for (size_t y = top; y < top + side; y++)
        for (size_t x = left; x < left + side; x++)
            total += light.pixels[4 * (y * light.width + x) + channel];
    return total / (side * side) - level;
}

/* Of red in one picture and a channel of another, over such squares. */
static double covariance(Light a, Light b, uint32_t channel, uint32_t side, double level) {
    const uint32_t count = a.width / side * (a.height / side);
    double total = 0;
    for (uint32_t i = 0; i < count; i++)
        total += excess_at(a, 0, side, i, level) * excess_at(b, channel, side, i, level);
    return total / count;
}

static double deviation(Light light, uint32_t side, double level) {
    return sqrt(covariance(light, light, 0, side, level));
}

static double correlation(Light a, Light b, uint32_t channel) {
    return covariance(a, b, channel, 1, 0.18) / covariance(a, a, 0, 1, 0.18);
}

static Light grain_over(Stage *stage, double level) {
    SET(stage, "level", level, level, level);
    return draw(stage, 108, 108, GRAIN, 1);
}

/* With grains of one pixel, a mean is of 11,664 samples, and 4% of a deviation is 4 of its own. */
static void grain_keeps_the_mean_and_is_strongest_in_the_mid_tones(void **state) {
    SET(*state, "size", 10);
    assert_near(deviation(grain_over(*state, 0.18), 1, 0.18), 0.2 * 0.18, 0.001);
    static const double levels[] = {0.01, 0.22, 0.85};
    double seen[FX_COUNT_OF(levels)];
    for (size_t i = 0; i < FX_COUNT_OF(levels); i++) {
        const double spread = deviation(grain_over(*state, levels[i]), 1, levels[i]);
        seen[i] = srgb_level(levels[i] + spread / 2) - srgb_level(levels[i] - spread / 2);
    }
    assert_true(seen[0] < 0.6 * seen[1] && seen[2] < 0.6 * seen[1]);
    SET(*state, "amount", 1);
    for (size_t i = 0; i < FX_COUNT_OF(levels); i++) {
        const Light light = grain_over(*state, levels[i]);
        assert_near(excess_at(light, 0, 108, 0, levels[i]), 0,
                    0.04 * deviation(light, 1, levels[i]));
        for (size_t k = 0; k < (size_t)108 * 108; k++)
            assert_between(light_at(light, k).x, 0, 1);
    }
    for (int level = 0; level <= 2; level++)
        assert_near(deviation(grain_over(*state, level), 1, level), 0, 0);
}

static void grain_is_new_in_each_frame_and_not_in_each_sample(void **state) {
    SET(*state, "size", 10);
    const Light first = draw(*state, 108, 108, GRAIN, 1);
    assert_near(correlation(first, draw(*state, 108, 108, GRAIN + 1, 1), 0), 0, 0.04);
    assert_near(correlation(first, draw(*state, 108, 108, GRAIN, 3), 0), 1, 0);
    assert_near(correlation(first, first, 2), 1, 0);
    SET(*state, "grain_saturation", 0.75);
    const Light colored = draw(*state, 108, 108, GRAIN, 1);
    assert_near(deviation(colored, 1, 0.18), 0.2 * 0.18, 0.001);
    assert_near(correlation(colored, colored, 2), 0.25, 0.04);
}

static void grain_looks_alike_at_any_size(void **state) {
    /* A third of the size has a pixel at the centre of every square of nine. */
    const Light large = draw(*state, 216, 216, GRAIN, 1);
    const Light small = draw(*state, 72, 72, GRAIN, 1);
    for (size_t i = 0; i < (size_t)72 * 72; i++)
        assert_vec_near(light_at(small, i),
                        light_at(large, (i / 72 * 3 + 1) * 216 + i % 72 * 3 + 1), 1e-4);
    /* Where a pixel holds 36 grains, it has as much as the mean of a larger picture's pixels. */
    SET(*state, "size", 5);
    assert_near(deviation(draw(*state, 72, 36, GRAIN, 1), 1, 0.18) /
                    deviation(draw(*state, 432, 216, GRAIN, 1), 6, 0.18),
                1, 0.1);
}

static int open_scene(void **state) {
    *state = stage_open_file("tests/stdlib/scenes/color.fx", NULL);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(neutral_gives_the_values_of_khronos),
        STAGE_TEST(agx_gives_the_values_of_blender),
        STAGE_TEST(a_bright_orange_stays_orange),
        STAGE_TEST(a_grade_at_its_defaults_changes_no_bit),
        STAGE_TEST(a_grade_takes_its_steps_in_order),
        STAGE_TEST(white_balance_takes_a_lamp_to_daylight),
        STAGE_TEST(grain_keeps_the_mean_and_is_strongest_in_the_mid_tones),
        STAGE_TEST(grain_is_new_in_each_frame_and_not_in_each_sample),
        STAGE_TEST(grain_looks_alike_at_any_size),
    };
    return RUN_STAGE_TESTS(tests, open_scene);
}
