/* `shader`, `sample`, `image_of`, `render` and `feedback`, against formulas and brute force. */
#include "tests/stdlib/float_frames.h"

#include <math.h>
#include <string.h>

/* Frames of scenes/shaders.fx. */
enum {
    FULL_FRAME,
    PLACED_FRAME,
    RECT_FRAME,
    SAMPLES_FRAME,
    PHOTO_FRAME,
    SAMPLED_VIDEO_FRAME,
    VIDEO_FRAME,
    DIRECT_FRAME,
    RENDER_FRAME,
    NESTED_FRAME,
    FEEDBACK_FRAME,
    SMALL_RENDER_FRAME,
    LIFE_FRAME,
};

/* Its `probe`. */
enum {
    UV,
    POSITION,
    CENTERED,
    DERIVATIVES,
    BRANCH,
    INDEX,
    PROBE_COUNT,
};

enum {
    WIDTH = 61,
    HEIGHT = 37,
    TEXELS_ACROSS = 5,
    TEXELS_DOWN = 3,
    BOARD_WIDTH = 37,
    BOARD_HEIGHT = 23,
};

static FloatFrame draw(Stage *stage, uint32_t frame) {
    return draw_floats(stage, (FloatRequest){WIDTH, HEIGHT, .frame = frame});
}

/* In screen pixels. */
typedef struct {
    double place[2], size[2], pivot[2], turn, stretch[2];
} Placing;

typedef struct {
    double uv[2], position[2], centered[2], width;
} Fragment;

static Placing whole_frame(uint32_t width, uint32_t height) {
    return (Placing){.size = {1080.0 * width / height, 1080}, .stretch = {1, 1}};
}

static Fragment fragment_at(const Placing *placing, uint32_t height, double x, double y) {
    const double scale = 1080.0 / height;
    const double right = (x + 0.5) * scale - placing->place[0];
    const double down = (y + 0.5) * scale - placing->place[1];
    const double turned[2] = {right * cos(placing->turn) + down * sin(placing->turn),
                              down * cos(placing->turn) - right * sin(placing->turn)};
    Fragment own = {.width = scale / sqrt(fabs(placing->stretch[0] * placing->stretch[1]))};
    for (int i = 0; i < 2; i++) {
        own.position[i] = turned[i] / placing->stretch[i] + placing->pivot[i] * placing->size[i];
        own.uv[i] = own.position[i] / placing->size[i];
        own.centered[i] = (own.position[i] - placing->size[i] / 2) / placing->size[1] * (2 - 4 * i);
    }
    return own;
}

static double wave(Fragment at) {
    return at.centered[0] * at.centered[1] + sin(at.position[0] / 200) * at.uv[1];
}

static Light probed(const Placing *placing, uint32_t height, int probe, double x, double y) {
    const Fragment own = fragment_at(placing, height, x, y);
    const Fragment right = fragment_at(placing, height, x + 1, y);
    const double across = wave(right) - wave(own);
    const double down = wave(fragment_at(placing, height, x, y + 1)) - wave(own);
    const double slope = pow(right.uv[0], 3) - pow(own.uv[0], 3);
    const double next = pow(fragment_at(placing, height, x + 2, y).uv[0], 3) - pow(right.uv[0], 3);
    const Light all[PROBE_COUNT] = {
        [UV] = {{own.uv[0], own.uv[1], own.width, 1}},
        [POSITION] = {{own.position[0] / 1000, own.position[1] / 1000, 0, 1}},
        [CENTERED] = {{own.centered[0], own.centered[1], 0, 1}},
        [DERIVATIVES] = {{across, down, fabs(across) + fabs(down), 1}},
        [BRANCH] = {{(int)(own.uv[1] * 7) % 2 == 0 ? slope : next - slope, 0, 0, 1}},
        [INDEX] = {{x, y, 3, 1}},
    };
    return all[probe];
}

static void assert_whole_frame_probed(Stage *stage, FloatRequest request) {
    const Placing placing = whole_frame(request.width, request.height);
    for (int probe = 0; probe < PROBE_COUNT; probe++) {
        SET(stage, "probe", probe);
        const FloatFrame frame = draw_floats(stage, request);
        for (uint32_t y = 0; y < frame.height; y++)
            for (uint32_t x = 0; x < frame.width; x++)
                assert_light_near(pixel_light(frame, x, y),
                                  probed(&placing, frame.height, probe, x, y), 1e-5);
    }
}

static void the_pixel_and_its_derivatives_follow_their_formulas_to_the_edges(void **state) {
    assert_whole_frame_probed(*state, (FloatRequest){WIDTH, HEIGHT, .frame = FULL_FRAME});
    assert_whole_frame_probed(*state, (FloatRequest){9, 40, .frame = FULL_FRAME});
    assert_whole_frame_probed(*state, (FloatRequest){1, 1, .frame = FULL_FRAME});
}

static const Placing placings[] = {
    {{200, 130}, {900, 600}, {0, 0}, 0, {1, 1}},
    {{900, 500}, {1000, 500}, {0.5, 0.5}, 0.6, {1, 1}},
    {{900, 200}, {500, 900}, {1, 0.25}, -1, {1.5, 0.8}},
    {{1500, 100}, {1200, 700}, {0, 0}, 0.2, {-1, 1}},
};

static void set_placing(Stage *stage, const Placing *placing) {
    stage_set(stage, "place", placing->place, 2);
    stage_set(stage, "size", placing->size, 2);
    stage_set(stage, "pivot", placing->pivot, 2);
    stage_set(stage, "stretch", placing->stretch, 2);
    SET(stage, "turn", placing->turn);
}

static void the_pixel_moves_turns_and_mirrors_with_its_shader(void **state) {
    SET(*state, "fade", 0.75);
    for (size_t i = 0; i < FX_COUNT_OF(placings) * PROBE_COUNT; i++) {
        const Placing *placing = &placings[i / PROBE_COUNT];
        const int probe = (int)(i % PROBE_COUNT);
        set_placing(*state, placing);
        SET(*state, "probe", probe);
        const FloatFrame frame = draw(*state, PLACED_FRAME);
        int inside = 0;
        for (uint32_t y = 0; y < HEIGHT; y++)
            for (uint32_t x = 0; x < WIDTH; x++) {
                const Fragment own = fragment_at(placing, HEIGHT, x, y);
                const double out = fmax(fabs(own.uv[0] - 0.5), fabs(own.uv[1] - 0.5));
                const Light clear = {0}, full = probed(placing, HEIGHT, probe, x, y);
                inside += out < 0.43;
                if (out < 0.43 || out > 0.57)
                    assert_light_near(pixel_light(frame, x, y),
                                      light_mix(clear, full, out < 0.5 ? 0.75 : 0), 1e-5);
            }
        assert_true(inside > 150);
    }
}

static void a_shader_covers_what_a_rect_does(void **state) {
    for (size_t i = 0; i < FX_COUNT_OF(placings); i++) {
        set_placing(*state, &placings[i]);
        SET(*state, "box", i % 2 ? 150 : 0);
        const FloatFrame shader = draw(*state, PLACED_FRAME), rect = draw(*state, RECT_FRAME);
        for (size_t at = 0; at < (size_t)WIDTH * HEIGHT; at++)
            assert_near(shader.pixels[4 * at + 3], rect.pixels[4 * at + 3], 1e-5);
        assert_parts_match_whole(*state, (FloatRequest){WIDTH, HEIGHT, .frame = PLACED_FRAME});
    }
}

typedef enum {
    CLAMP,
    REPEAT,
    MIRROR,
    WRAP_COUNT,
} Wrap;

static int wrapped(int index, int count, Wrap wrap) {
    const int lap = (index % (2 * count) + 2 * count) % (2 * count);
    if (wrap == CLAMP)
        return index < 0 ? 0 : index >= count ? count - 1 : index;
    return wrap == REPEAT || lap < count ? lap % count : 2 * count - 1 - lap;
}

static Light texel(double column, double row, Wrap wrap) {
    const int x = wrapped((int)floor(column), TEXELS_ACROSS, wrap);
    const int y = wrapped((int)floor(row), TEXELS_DOWN, wrap);
    const double alpha = 0.25 + x * y / 16.0;
    return (Light){{x * x / 20.0 * alpha, (y - 1.5) * alpha, (x + y) % 2 * alpha, alpha}};
}

static Light bilinear(double x, double y, Wrap wrap) {
    const double right = x - floor(x);
    return light_mix(light_mix(texel(x, y, wrap), texel(x + 1, y, wrap), right),
                     light_mix(texel(x, y + 1, wrap), texel(x + 1, y + 1, wrap), right),
                     y - floor(y));
}

/* Catmull and Rom's, at a distance in texels. */
static double spline_weight(double distance) {
    const double d = fabs(distance);
    return d < 1 ? (1.5 * d - 2.5) * d * d + 1 : ((-0.5 * d + 2.5) * d - 4) * d + 2;
}

static Light bicubic(double x, double y, Wrap wrap) {
    if (wrap == CLAMP) {
        x = fmin(fmax(x, -0.5), TEXELS_ACROSS - 0.5);
        y = fmin(fmax(y, -0.5), TEXELS_DOWN - 0.5);
    }
    Light sum = {0};
    for (int down = -1; down <= 2; down++)
        for (int across = -1; across <= 2; across++) {
            const double column = floor(x) + across, row = floor(y) + down;
            const double weight = spline_weight(x - column) * spline_weight(y - row);
            for (int i = 0; i < 4; i++)
                sum.parts[i] += texel(column, row, wrap).parts[i] * weight;
        }
    return sum;
}

/* The last three probes are of `texel`. */
static void every_wrap_and_filter_matches_brute_force(void **state) {
    const double zoom = 4.3;
    SET(*state, "zoom", zoom);
    for (int probe = 0; probe < 4 * WRAP_COUNT; probe++) {
        const Wrap wrap = (Wrap)(probe % WRAP_COUNT);
        SET(*state, "probe", probe);
        const FloatFrame frame = draw(*state, SAMPLES_FRAME);
        for (uint32_t y = 0; y < HEIGHT; y++)
            for (uint32_t x = 0; x < WIDTH; x++) {
                const double across = (((x + 0.5) / WIDTH - 0.5) * zoom + 0.513) * TEXELS_ACROSS;
                const double down = (((y + 0.5) / HEIGHT - 0.5) * zoom + 0.513) * TEXELS_DOWN;
                const Light expected[] = {
                    bilinear(across - 0.5, down - 0.5, wrap), texel(across, down, wrap),
                    bicubic(across - 0.5, down - 0.5, wrap), texel(x - 20.0, y - 11.0, wrap)};
                assert_light_near(pixel_light(frame, x, y), expected[probe / WRAP_COUNT], 1e-5);
            }
    }
}

static Light read_light(Stage *stage, const char *node, double time, uint32_t row) {
    const Table table = stage_read(stage, node, time);
    Light light;
    for (uint32_t i = 0; i < 4; i++)
        light.parts[i] = cell_at(table, row, i);
    return light;
}

static void a_footprint_is_the_mean_of_its_box(void **state) {
    Light mean = {0};
    for (int y = 0, count = 0; y < TEXELS_DOWN; y++)
        for (int x = 1; x < 4; x++)
            mean = light_mix(mean, texel(x, y, CLAMP), 1.0 / ++count);
    assert_light_near(read_light(*state, "_boxed", 0, 0), mean, 1e-5);
}

/* Each pixel covers a ninth of a copy of the picture. Mipmaps only come near a box. */
static void a_shrunken_picture_is_averaged_over_the_pixel(void **state) {
    const FloatFrame large = draw_floats(*state, (FloatRequest){120, 90, .frame = PHOTO_FRAME});
    SET(*state, "zoom", 13);
    const FloatFrame small = draw_floats(*state, (FloatRequest){39, 39, .frame = PHOTO_FRAME});
    for (uint32_t at = 0; at < 9; at++) {
        Light box = {0};
        for (uint32_t i = 0; i < 40 * 30; i++)
            box = light_mix(box, pixel_light(large, at % 3 * 40 + i % 40, at / 3 * 30 + i / 40),
                            1.0 / (i + 1));
        assert_light_near(pixel_light(small, 18 + at % 3, 18 + at / 3), box, 0.06);
    }
}

static void a_video_is_sampled_at_the_frame_that_a_picture_shows(void **state) {
    FloatFrame frames[2];
    for (int i = 0; i < 2; i++) {
        SET(*state, "moment", 0.05 + 0.6 * i);
        frames[i] = draw(*state, SAMPLED_VIDEO_FRAME);
        assert_frames_near(frames[i], draw(*state, VIDEO_FRAME), 1e-4);
    }
    assert_memory_not_equal(frames[0].pixels, frames[1].pixels, sizeof(float) * 4 * WIDTH * HEIGHT);
}

static void an_array_of_any_numbers_is_an_image_of_floats(void **state) {
    static const Light expected[] = {
        {{1, 1, 1, 1}},    {{-7, -7, -7, 1}},       {{2.5, 2.5, 2.5, 1}}, {{-1, 3, 0, 1}},
        {{4, -5, 0.5, 1}}, {{1, -0.5, 0.25, 0.25}}, {{16, -2, 1, 0.25}},  {{4, -2, 1, 0}},
    };
    for (uint32_t i = 0; i < FX_COUNT_OF(expected); i++)
        assert_light_near(read_light(*state, "_kinds", 0, i), expected[i], 0);
}

static void layers_drawn_to_an_image_are_as_they_are_drawn_directly(void **state) {
    for (int step = 5; step > 0; step -= 3) {
        SET(*state, "moment", step / 4.0);
        const FloatFrame direct = draw(*state, DIRECT_FRAME);
        for (uint32_t frame = RENDER_FRAME; frame <= FEEDBACK_FRAME; frame++)
            assert_frames_near(draw(*state, frame), direct, 1e-6);
    }
    assert_parts_match_whole(*state, (FloatRequest){WIDTH, HEIGHT, .frame = NESTED_FRAME});
    assert_parts_match_whole(*state, (FloatRequest){WIDTH, HEIGHT, .frame = FEEDBACK_FRAME});
}

/* It is twice as wide as its own size here, so only its own proportions give these values. */
static void an_image_is_a_frame_to_its_layers(void **state) {
    const Placing placing = whole_frame(20, 30);
    for (int probe = UV; probe <= CENTERED; probe++) {
        SET(*state, "probe", probe);
        const FloatFrame frame =
            draw_floats(*state, (FloatRequest){40, 30, .frame = SMALL_RENDER_FRAME});
        for (uint32_t y = 0; y < 30; y++)
            for (uint32_t x = 1; x < 39; x++)
                assert_light_near(pixel_light(frame, x, y),
                                  probed(&placing, 30, probe, (x - 0.5) / 2, y), 1e-5);
    }
}

static void feedback_shows_its_last_step_and_keeps_any_float(void **state) {
    static const double times[] = {0, 0.24, 0.25, 3.1, 1, 0.74, 5, -1};
    for (size_t i = 0; i < FX_COUNT_OF(times); i++) {
        const int steps = (int)fmax(times[i] * 4, 0);
        Light expected = {{0, 0, steps, steps > 0}};
        for (int step = 1; step <= steps; step++) {
            expected.parts[0] = expected.parts[0] * 0.5 + step / 4.0;
            expected.parts[1] = expected.parts[1] * -1.5 + 1;
        }
        assert_light_near(read_light(*state, "_decay", times[i], 0), expected, 1e-6);
        const double covered = 1 - pow(0.75, steps);
        assert_light_near(read_light(*state, "_veil", times[i], 0),
                          ((Light){{covered, 0, 0, covered}}), 1e-6);
    }
}

static void a_warm_up_draws_the_steps_up_to_time_zero(void **state) {
    assert_light_near(read_light(*state, "_warmed", 0.5, 0), ((Light){{-0.75, 1.5, 6, 1}}), 0);
    assert_light_near(read_light(*state, "_warmed", 0, 0), ((Light){{-1.5, 1, 4, 1}}), 0);
}

static void feedback_reads_another_at_the_time_of_its_own_step(void **state) {
    for (int steps = 11; steps > 0; steps -= 4) {
        int sum = 0;
        for (int step = 1; step <= steps; step++)
            sum += step * 4 / 3;
        assert_near(stage_number(*state, "_total", (steps + 0.5) / 3), sum, 0);
    }
}

typedef struct {
    bool cells[BOARD_HEIGHT][BOARD_WIDTH];
} Board;

static Board next_generation(const Board *before) {
    Board after;
    for (int y = 0; y < BOARD_HEIGHT; y++)
        for (int x = 0; x < BOARD_WIDTH; x++) {
            int near = -before->cells[y][x];
            for (int i = 0; i < 9; i++)
                near += before->cells[wrapped(y + i / 3 - 1, BOARD_HEIGHT, REPEAT)]
                                     [wrapped(x + i % 3 - 1, BOARD_WIDTH, REPEAT)];
            after.cells[y][x] = near == 3 || (near == 2 && before->cells[y][x]);
        }
    return after;
}

/* The scene compares sums of samples with `==`, so each must be a texel exactly. */
static void life_runs_as_it_does_in_c_whatever_the_order_of_seeks(void **state) {
    static const int steps[] = {1, 2, 40, 7, 41, 23};
    for (size_t i = 0; i < FX_COUNT_OF(steps); i++) {
        Board board;
        for (int y = 0; y < BOARD_HEIGHT; y++)
            for (int x = 0; x < BOARD_WIDTH; x++)
                board.cells[y][x] = (x * x + 3 * y * x + 5 * y * y * y) % 7 < 3;
        for (int step = 1; step < steps[i]; step++)
            board = next_generation(&board);
        assert_non_null(memchr(board.cells, true, sizeof board.cells));
        SET(*state, "moment", steps[i]);
        const FloatFrame frame =
            draw_floats(*state, (FloatRequest){BOARD_WIDTH, BOARD_HEIGHT, .frame = LIFE_FRAME});
        for (uint32_t y = 0; y < BOARD_HEIGHT; y++)
            for (uint32_t x = 0; x < BOARD_WIDTH; x++)
                assert_near(pixel_light(frame, x, y).parts[0], board.cells[y][x], 0);
    }
}

static int open_scene(void **state) {
    *state = stage_open_file("tests/stdlib/scenes/shaders.fx", NULL);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(the_pixel_and_its_derivatives_follow_their_formulas_to_the_edges),
        STAGE_TEST(the_pixel_moves_turns_and_mirrors_with_its_shader),
        STAGE_TEST(a_shader_covers_what_a_rect_does),
        STAGE_TEST(every_wrap_and_filter_matches_brute_force),
        STAGE_TEST(a_footprint_is_the_mean_of_its_box),
        STAGE_TEST(a_shrunken_picture_is_averaged_over_the_pixel),
        STAGE_TEST(a_video_is_sampled_at_the_frame_that_a_picture_shows),
        STAGE_TEST(an_array_of_any_numbers_is_an_image_of_floats),
        STAGE_TEST(layers_drawn_to_an_image_are_as_they_are_drawn_directly),
        STAGE_TEST(an_image_is_a_frame_to_its_layers),
        STAGE_TEST(feedback_shows_its_last_step_and_keeps_any_float),
        STAGE_TEST(a_warm_up_draws_the_steps_up_to_time_zero),
        STAGE_TEST(feedback_reads_another_at_the_time_of_its_own_step),
        STAGE_TEST(life_runs_as_it_does_in_c_whatever_the_order_of_seeks),
    };
    return RUN_STAGE_TESTS(tests, open_scene);
}
