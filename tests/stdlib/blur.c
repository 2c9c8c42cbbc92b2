/* `blur` and `blurred` against a Gaussian in double precision, and in parts against the whole. */
#include "api/picture.h"
#include "tests/common/random.h"
#include "tests/stdlib/stage.h"

#include <math.h>
#include <string.h>

/* Frames of scenes/blur.fx. */
enum {
    ROUND_FRAME = 0,
    OVAL_FRAME = 10,
    CHAIN_FRAME = 21,
};

enum {
    IMAGE_WIDTH = 45,
    IMAGE_HEIGHT = 31,
};

/* As a share of the reference's peak. */
static const double tolerance = 0.005;
static const double tint[4] = {1, 0.5, 0.25, 0.75};

static FxError error;
/* For many pictures, where lockstep would be slow. */
static FxPlayer *on_cpu;

typedef struct {
    FxPlayer *player;
    uint32_t size[2];
    uint32_t frame, samples;
    bool is_opaque;
    double deviation[2]; /* in pixels */
    double first[2], last[2], brightness;
} Trial;

static void must(FxStatus status) {
    if (status != FX_OK)
        fail_msg("%s", error.message);
}

static void set(FxPlayer *player, const char *name, const double *values, uint32_t count) {
    must(fx_player_set_param(player, name, values, count, &error));
}

static const float *draw(Stage *stage, const Trial *trial, const FxRectangle *area) {
    const double scale = 1080.0 / trial->size[1];
    const double radius[2] = {trial->deviation[0] * scale, trial->deviation[1] * scale};
    set(trial->player, "radius", radius, 2);
    set(trial->player, "first", trial->first, 2);
    set(trial->player, "last", trial->last, 2);
    set(trial->player, "brightness", &trial->brightness, 1);
    must(fx_player_set_size(trial->player, trial->size[0], trial->size[1], &error));
    FxFilm film;
    must(fx_player_film(trial->player, &film, &error));
    film.shutter = (FxShutter){trial->samples ? trial->samples : 1, 1};
    const size_t count =
        area ? (size_t)area->width * area->height : (size_t)film.width * film.height;
    float *pixels = FX_NEW(&stage->arena, float, 4 * count);
    const FxImage image = {FX_PIXELS_FLOAT, .is_transparent = !trial->is_opaque,
                           .color.pixels = pixels};
    must(fx_player_draw(trial->player, (FxMoment){&film, trial->frame, 0}, area, &image, NULL,
                        &error));
    return pixels;
}

/* The pattern is a product of two lines, and so is its blur. */
static const double *reference_line(Stage *stage, const Trial *trial, int axis) {
    const double deviation = fmax(trial->deviation[axis], 1e-3);
    const int count = (int)trial->size[axis];
    const int reach = (int)(9 * deviation) + 2;
    double *line = FX_NEW(&stage->arena, double, trial->size[axis]);
    double total = 0;
    for (int tap = -reach; tap <= reach; tap++) {
        const double weight = exp(-0.5 * pow(tap / deviation, 2));
        total += weight;
        for (int i = 0; i < count; i++) {
            const int read = i + tap < 0 ? 0 : i + tap >= count ? count - 1 : i + tap;
            line[i] += read >= trial->first[axis] && read <= trial->last[axis] ? weight : 0;
        }
    }
    for (int i = 0; i < count; i++)
        line[i] /= total;
    return line;
}

static void assert_gaussian(Stage *stage, const Trial *trial, const float *pixels) {
    const double *across = reference_line(stage, trial, 0);
    const double *down = reference_line(stage, trial, 1);
    double peak = 0;
    double worst = 0;
    for (uint32_t y = 0; y < trial->size[1]; y++)
        for (uint32_t x = 0; x < trial->size[0]; x++, pixels += 4) {
            peak = fmax(peak, across[x] * down[y]);
            for (int channel = 0; channel < 4; channel++) {
                assert_true(pixels[channel] >= 0);
                worst = fmax(worst, fabs(pixels[channel] / tint[channel] - across[x] * down[y]));
            }
        }
    if (!(worst < tolerance * peak))
        fail_msg("a blur of (%g, %g) from (%g, %g) is off by %g of its peak", trial->deviation[0],
                 trial->deviation[1], trial->first[0], trial->first[1], worst / peak);
}

/* Either side of each change of level or of filter, and on to far beyond the frame. */
static const double deviations[] = {0.2,   0.5,    0.8,    1.7,    2.999, 3.001, 4.4,   5.999,
                                    6.001, 11.999, 12.001, 23.999, 24.01, 47.99, 48.01, 191.9,
                                    192.1, 383.9,  384.1,  1535,   1537,  12300, 30000};

static void impulses_and_edges_match_a_gaussian(void **state) {
    /* Pixels at several phases and in the corners, and then edges and a line beside the border. */
    static const double boxes[][4] = {{48, 32, 48, 32}, {49, 35, 49, 35}, {54, 37, 54, 37},
                                      {0, 0, 0, 0},     {96, 70, 96, 70}, {1, 69, 1, 69},
                                      {0, 0, 50, 70},   {30, 33, 96, 70}, {95, 0, 95, 70}};
    for (size_t i = 0; i < FX_COUNT_OF(deviations); i++)
        for (size_t k = 0; k < FX_COUNT_OF(boxes); k++) {
            const Trial trial = {
                k == 1 ? ((Stage *)*state)->player : on_cpu, {97, 71},
                .deviation = {deviations[i], deviations[i]}, .first = {boxes[k][0], boxes[k][1]},
                .last = {boxes[k][2], boxes[k][3]},          .brightness = 1};
            assert_gaussian(*state, &trial, draw(*state, &trial, NULL));
        }
}

static void a_wide_blur_has_the_whole_shape_of_a_gaussian(void **state) {
    for (int deviation = 25; deviation <= 200; deviation *= 2) {
        const Trial trial = {on_cpu,
                             {1000, 90},
                             .deviation = {deviation, deviation},
                             .first = {333, 40},
                             .last = {333, 40},
                             .brightness = 1};
        assert_gaussian(*state, &trial, draw(*state, &trial, NULL));
    }
}

static void each_axis_has_its_own_radius(void **state) {
    static const double pairs[][2] = {{9, 0}, {0, 3.5}, {1, 30}, {200, 2}, {4, 7}};
    for (size_t i = 0; i < FX_COUNT_OF(pairs); i++) {
        const Trial trial = {((Stage *)*state)->player,
                             {61, 47},
                             OVAL_FRAME,
                             .deviation = {pairs[i][0], pairs[i][1]},
                             .first = {29, 0},
                             .last = {30, 20},
                             .brightness = 1};
        assert_gaussian(*state, &trial, draw(*state, &trial, NULL));
    }
}

static void no_radius_changes_no_bit(void **state) {
    for (uint32_t frame = ROUND_FRAME; frame <= OVAL_FRAME; frame += OVAL_FRAME) {
        const Trial trial = {on_cpu,          {9, 7},         frame,
                             .first = {3, 2}, .last = {3, 2}, .brightness = 0.3};
        const float *pixels = draw(*state, &trial, NULL);
        for (uint32_t i = 0; i < 9 * 7 * 4; i++) {
            const float lit = (float)(tint[i % 4] * (i % 4 < 3 ? 0.3 : 1));
            assert_true(pixels[i] == (i / 4 == 2 * 9 + 3 ? lit : 0));
        }
    }
}

/* What shows of it is the far tail, so this compares sRGB levels. A square or cut-off halo, or one
 * that changed shape as it crossed a level's grid, would be off by tens of them. */
static void a_highlight_is_round_and_steady_as_it_moves(void **state) {
    static const double widths[] = {0.7, 2.2, 3.001, 4.5, 6.001, 9, 12.001, 24.01};
    for (size_t i = 0; i < FX_COUNT_OF(widths); i++)
        for (int step = 0; step < 4; step++) {
            const Trial trial = {on_cpu,
                                 {150, 150},
                                 .is_opaque = true,
                                 .deviation = {widths[i], widths[i]},
                                 .first = {16 + 3 * step, 16 + 5 * step},
                                 .last = {16 + 3 * step, 16 + 5 * step},
                                 .brightness = 10000};
            const float *pixels = draw(*state, &trial, NULL);
            const double *across = reference_line(*state, &trial, 0);
            const double *down = reference_line(*state, &trial, 1);
            for (size_t at = 0; at < (size_t)150 * 150; at++) {
                assert_near(srgb_level(pixels[4 * at]),
                            srgb_level(10000 * across[at % 150] * down[at / 150]), 2);
                assert_true(pixels[4 * at + 3] == 1);
            }
        }
}

static void assert_parts_are_the_whole(Stage *stage, const Trial *trial, int count,
                                       uint64_t *seed) {
    const uint32_t *size = trial->size;
    const float *whole = draw(stage, trial, NULL);
    const size_t all_but_one = 4 * sizeof(float) * (size[0] * size[1] - 1);
    assert_memory_not_equal(whole, whole + 4, all_but_one); /* it is not flat */
    for (int i = 0; i < count; i++) {
        FxRectangle area = {.x = i % 2 ? 0 : random_below(seed, size[0])};
        area.y = random_below(seed, size[1]);
        area.width = i % 2 ? size[0] : 1 + random_below(seed, size[0] - area.x) % 40;
        area.height = 1 + random_below(seed, size[1] - area.y) % 40;
        const float *part = draw(stage, trial, &area);
        for (size_t y = 0; y < area.height; y++)
            assert_memory_equal(part + 4 * y * area.width,
                                whole + 4 * ((area.y + y) * size[0] + area.x),
                                4 * sizeof(float) * area.width);
    }
}

/* The lights are few, so that the faintest tap of one shows in the bits. */
static void bands_and_rectangles_are_the_whole_frame(void **state) {
    static const double widths[] = {0.6, 2.9, 3.1, 5.9, 6.1, 13, 24.1, 50, 200};
    uint64_t seed = 5;
    for (uint32_t i = 0; i < 3 * FX_COUNT_OF(widths); i++) {
        const double deviation = widths[i / 3];
        const uint32_t length = 70 + (uint32_t)(deviation * 24);
        const double density = 1 / (fmin(6 * deviation, 37) * 12 * deviation);
        const Trial trial = {on_cpu,
                             {i % 3 ? 37 : length, i % 3 ? length : 37},
                             i % 3 == 2 ? OVAL_FRAME : ROUND_FRAME,
                             .is_opaque = i % 2,
                             .deviation = {i % 3 == 2 ? 1 : deviation, deviation},
                             .last = {1e6, 1e6},
                             .brightness = 1};
        set(on_cpu, "density", &density, 1);
        assert_parts_are_the_whole(*state, &trial, 16, &seed);
    }
    set(on_cpu, "density", &(double){1}, 1);
}

/* The first blur changes its level while the shutter is open. */
static void so_they_are_among_other_effects_with_motion_blur(void **state) {
    Stage *stage = *state;
    uint64_t seed = 3;
    SET(stage, "growth", 100);
    for (int i = 0; i < 2; i++) {
        const Trial trial = {stage->player,  {90, 260},
                             CHAIN_FRAME,    3,
                             .is_opaque = i, .deviation = {3, 1 + 2.5 * i}};
        assert_parts_are_the_whole(stage, &trial, 4, &seed);
    }
}

static void a_band_takes_memory_for_its_margin_alone(void **state) {
    const Trial trial = {on_cpu, {64, 4000}, .deviation = {10, 10}};
    uint64_t whole, band;
    draw(*state, &trial, NULL);
    must(fx_player_memory(on_cpu, &whole, &error));
    draw(*state, &trial, &(FxRectangle){0, 2000, 64, 20});
    must(fx_player_memory(on_cpu, &band, &error));
    assert_true(band < whole / 10);
}

static void assert_image(Stage *stage, const char *node, double time, double deviation) {
    const Trial trial = {.size = {IMAGE_WIDTH, IMAGE_HEIGHT},
                         .deviation = {deviation, deviation},
                         .first = {20, 14},
                         .last = {22, 15}};
    SET(stage, "first", 20, 14);
    SET(stage, "last", 22, 15);
    const Table table = stage_read(stage, node, time);
    assert_int_equal(table.rows, IMAGE_WIDTH * IMAGE_HEIGHT);
    float *pixels = FX_NEW(&stage->arena, float, (size_t)4 * table.rows);
    for (uint32_t i = 0; i < 4 * table.rows; i++)
        pixels[i] = (float)cell_at(table, i / 4, i % 4);
    assert_gaussian(stage, &trial, pixels);
}

static void an_image_is_blurred_as_a_frame_is(void **state) {
    static const double widths[] = {0, 1.3, 4, 7, 30};
    for (size_t i = 0; i < FX_COUNT_OF(widths); i++) {
        SET(*state, "radius", widths[i], 0);
        assert_image(*state, "_image", 0, widths[i]);
    }
}

/* Variances add, while the light keeps clear of the edges. */
static void an_image_is_blurred_in_the_steps_of_a_state(void **state) {
    assert_image(*state, "_spread", 2, hypot(2, 4));
    assert_image(*state, "_spread", 1, 2);
}

static int open_scene(void **state) {
    Stage *stage = *state = stage_open_file("tests/stdlib/scenes/blur.fx", NULL);
    on_cpu = stage_open_cpu_player(stage);
    return 0;
}

static void no_blur_stored_a_float_that_was_not_finite(void **state) {
    (void)state;
    stage_close_cpu_player(on_cpu);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(impulses_and_edges_match_a_gaussian),
        STAGE_TEST(a_wide_blur_has_the_whole_shape_of_a_gaussian),
        STAGE_TEST(each_axis_has_its_own_radius),
        STAGE_TEST(no_radius_changes_no_bit),
        STAGE_TEST(a_highlight_is_round_and_steady_as_it_moves),
        STAGE_TEST(bands_and_rectangles_are_the_whole_frame),
        STAGE_TEST(so_they_are_among_other_effects_with_motion_blur),
        STAGE_TEST(a_band_takes_memory_for_its_margin_alone),
        STAGE_TEST(an_image_is_blurred_as_a_frame_is),
        STAGE_TEST(an_image_is_blurred_in_the_steps_of_a_state),
        cmocka_unit_test(no_blur_stored_a_float_that_was_not_finite),
    };
    return RUN_STAGE_TESTS(tests, open_scene);
}
