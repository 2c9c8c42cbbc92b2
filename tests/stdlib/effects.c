/* The post chain: its order and clocks, what it applies to, alpha, `reach` and `gather`. */
#include "tests/stdlib/float_frames.h"

#include <math.h>

/* Shots of scenes/effects.fx. A transition takes the first two of a shot's frames. */
enum {
    PLAIN,
    IDENTITY,
    ALPHA,
    SHIFT,
    NO_REACH,
    UNBOUNDED,
    TWO_SHIFTS,
    OVERVIEW,
    MEAN,
    TWO_MEANS,
    SWEPT_SHIFT,
    BEFORE_MORPH,
    MORPH,
};

enum {
    FPS = 4,
    WIDTH = 47,
    HEIGHT = 54,
    PIXEL = 1080 / HEIGHT, /* in screen pixels */
};

static const char past_reach[] =
    "warning: an effect sampled farther than its `reach`, and got the nearest pixel within it";

static FloatRequest request_for(uint32_t shot, uint32_t frame) {
    return (FloatRequest){WIDTH, HEIGHT, .frame = shot * FPS + frame};
}

static FloatFrame draw(Stage *stage, uint32_t shot) {
    return draw_floats(stage, request_for(shot, FPS - 1));
}

static void effects_that_give_their_pixel_back_change_nothing(void **state) {
    for (int is_opaque = 0; is_opaque < 2; is_opaque++) {
        FloatRequest plain = request_for(PLAIN, 0), same = request_for(IDENTITY, 0);
        plain.is_opaque = same.is_opaque = is_opaque;
        /* Translucent light is divided by its alpha and multiplied again. */
        assert_frames_near(draw_floats(*state, same), draw_floats(*state, plain),
                           is_opaque ? 0 : 1e-6);
    }
}

static void a_colour_sets_the_alpha_and_a_vec3_keeps_it(void **state) {
    const FloatFrame plain = draw(*state, PLAIN);
    for (int probe = 0; probe < 3; probe++) {
        SET(*state, "probe", probe);
        const FloatFrame frame = draw(*state, ALPHA);
        for (uint32_t at = 0; at < WIDTH * HEIGHT; at++) {
            const Light before = pixel_light(plain, at % WIDTH, at / WIDTH);
            const double alpha = before.parts[3];
            const Light expected[] = {
                {{0, 1, 0, 1}}, {{0, alpha, 0, alpha}}, light_mix((Light){{0}}, before, 0.5)};
            const bool glows = fmax(before.parts[0], before.parts[1]) > alpha;
            const Light got = pixel_light(frame, at % WIDTH, at / WIDTH);
            if (probe == 0 || !glows)
                assert_light_near(got, expected[probe], 1e-6);
            else if (probe == 1)
                assert_near(got.parts[3], alpha, 1e-6);
        }
    }
}

/* In the picture's pixels. */
typedef struct {
    double offset[2], reach[2];
} Shift;

static uint32_t held(double own, double step, double reach, int count) {
    return (uint32_t)fmin(fmax(own + fmin(fmax(step, -ceil(reach)), ceil(reach)), 0), count - 1);
}

static FloatFrame shifted(Stage *stage, FloatFrame from, Shift shift) {
    float *pixels = FX_NEW(&stage->arena, float, (size_t)4 * WIDTH * HEIGHT);
    const double left = floor(shift.offset[0]), top = floor(shift.offset[1]);
    for (uint32_t y = 0; y < HEIGHT; y++)
        for (uint32_t x = 0; x < WIDTH; x++) {
            Light rows[2];
            for (int i = 0; i < 2; i++) {
                const uint32_t row = held(y, top + i, shift.reach[1], HEIGHT);
                rows[i] =
                    light_mix(pixel_light(from, held(x, left, shift.reach[0], WIDTH), row),
                              pixel_light(from, held(x, left + 1, shift.reach[0], WIDTH), row),
                              shift.offset[0] - left);
            }
            const Light light = light_mix(rows[0], rows[1], shift.offset[1] - top);
            for (uint32_t i = 0; i < 4; i++)
                pixels[4 * (y * WIDTH + x) + i] = (float)light.parts[i];
        }
    return (FloatFrame){WIDTH, HEIGHT, pixels};
}

static void set_shift(Stage *stage, Shift shift) {
    SET(stage, "offset", shift.offset[0] * PIXEL, shift.offset[1] * PIXEL);
    SET(stage, "reach", shift.reach[0] * PIXEL, shift.reach[1] * PIXEL);
}

/* Gives whether it warned. */
static bool check_shift(Stage *stage, uint32_t shot, Shift shift) {
    const uint64_t before = stage_counter(stage, past_reach);
    set_shift(stage, shift);
    assert_frames_near(draw(stage, shot), shifted(stage, draw(stage, PLAIN), shift), 1e-4);
    assert_parts_match_whole(stage, request_for(shot, FPS - 1));
    return stage_counter(stage, past_reach) > before;
}

static void a_sample_within_the_reach_is_bilinear_and_gives_no_warning(void **state) {
    static const Shift shifts[] = {
        {{3, -2}, {3, 2}}, {{-8, 8}, {8, 8}}, {{0.25, -8.5}, {0.25, 8.5}}, {{1.5, 0}, {20, 0}}};
    for (size_t i = 0; i < FX_COUNT_OF(shifts); i++)
        assert_false(check_shift(*state, SHIFT, shifts[i]));
    assert_false(check_shift(*state, UNBOUNDED, (Shift){{-30.5, 41}, {WIDTH, HEIGHT}}));
}

static void a_sample_past_the_reach_gets_the_nearest_pixel_within_it_and_warns(void **state) {
    static const Shift shifts[] = {{{4, 0}, {3, 3}}, {{-20, 17.5}, {1.2, 8}}, {{2, -9}, {5, 0}}};
    for (size_t i = 0; i < FX_COUNT_OF(shifts); i++)
        assert_true(check_shift(*state, SHIFT, shifts[i]));
    assert_true(check_shift(*state, NO_REACH, (Shift){.offset = {5, -1.5}}));
}

static void an_effect_that_is_not_enabled_changes_nothing(void **state) {
    const uint64_t before = stage_counter(*state, past_reach);
    set_shift(*state, (Shift){{9, 9}, {2, 2}});
    SET(*state, "on", 0);
    assert_frames_near(draw(*state, SHIFT), draw(*state, PLAIN), 0);
    assert_int_equal(stage_counter(*state, past_reach), before);
}

static void reaches_add_up_across_the_tone_map_and_may_vary(void **state) {
    const Shift whole = {{6, 8}, {6, 8}};
    set_shift(*state, whole);
    for (uint32_t frame = 0; frame < FPS; frame++) {
        const Shift part = {{1.5 * frame, 2.0 * frame}, {6, 8}};
        FloatRequest request = request_for(TWO_SHIFTS, frame);
        assert_frames_near(draw_floats(*state, request),
                           shifted(*state, shifted(*state, draw(*state, PLAIN), part), whole),
                           1e-4);
        request.samples = frame;
        assert_parts_match_whole(*state, request);
    }
}

/* Away from the edges, the mean of a ramp is the ramp. */
static void what_is_gathered_lies_where_it_did_in_a_frame_of_any_size(void **state) {
    static const uint32_t sizes[][2] = {{WIDTH, HEIGHT}, {90, 400}};
    for (size_t i = 0; i < FX_COUNT_OF(sizes); i++) {
        const FloatRequest request = {sizes[i][0], sizes[i][1], .frame = OVERVIEW * FPS};
        const FloatFrame frame = draw_floats(*state, request);
        for (uint32_t y = 5; y < frame.height - 5; y++)
            for (uint32_t x = 5; x < frame.width - 5; x++)
                assert_light_near(
                    pixel_light(frame, x, y),
                    ((Light){{(x + 0.5) / frame.width, (y + 0.5) / frame.height, 1, 1}}), 2e-3);
        assert_parts_match_whole(*state, request);
    }
}

/* As `add_mean`, after a gain. */
static FloatFrame with_mean(Stage *stage, FloatFrame from, float gain) {
    const size_t count = (size_t)WIDTH * HEIGHT;
    float *pixels = FX_NEW(&stage->arena, float, 4 * count);
    double means[4] = {0};
    for (size_t i = 0; i < 4 * count; i++)
        means[i % 4] += from.pixels[i] / (double)count;
    const double added[3] = {means[1], means[0], means[2]};
    for (size_t i = 0; i < 4 * count; i++)
        pixels[i] = i % 4 == 3 ? from.pixels[i] : (float)(from.pixels[i] + added[i % 4]) * gain;
    return (FloatFrame){WIDTH, HEIGHT, pixels};
}

static void each_gather_sees_the_effects_before_it(void **state) {
    const Shift shift = {{12, 20}, {12, 20}};
    set_shift(*state, shift);
    const FloatFrame plain = draw(*state, PLAIN);
    assert_frames_near(draw(*state, MEAN), with_mean(*state, plain, 1), 0.01);
    assert_frames_near(draw(*state, TWO_MEANS),
                       with_mean(*state, shifted(*state, with_mean(*state, plain, 2), shift), 1),
                       0.01);
    assert_parts_match_whole(*state, request_for(MEAN, 0));
    assert_parts_match_whole(
        *state, (FloatRequest){WIDTH, HEIGHT, .frame = TWO_MEANS * FPS + 3, .samples = 3});
}

static void a_transition_mixes_pictures_with_their_own_prepasses_and_margins(void **state) {
    set_shift(*state, (Shift){.offset = {3, 11}});
    for (uint32_t shot = TWO_MEANS; shot <= SWEPT_SHIFT; shot++)
        for (uint32_t frame = 0; frame < 2; frame++) {
            assert_parts_match_whole(*state, request_for(shot, frame));
            const FloatFrame mixed = draw_floats(*state, request_for(shot, frame));
            const FloatFrame from = draw(*state, shot - 1), to = draw(*state, shot);
            const double blend = 0.25 + 0.5 * frame;
            for (uint32_t at = 0; at < WIDTH * HEIGHT; at++) {
                const uint32_t x = at % WIDTH, y = at / WIDTH;
                const double swept = fmin(fmax((1.35 * blend - (x + 0.5) / WIDTH) / 0.35, 0), 1);
                assert_light_near(pixel_light(mixed, x, y),
                                  light_mix(pixel_light(from, x, y), pixel_light(to, x, y),
                                            shot == TWO_MEANS ? blend : swept),
                                  1e-5);
            }
        }
}

static void a_morph_moves_the_values_of_effects(void **state) {
    assert_parts_match_whole(*state, request_for(MORPH, 0));
    assert_frames_near(draw_floats(*state, request_for(MORPH, 0)),
                       with_mean(*state, draw(*state, PLAIN), 2), 0.01);
}

static double reinhard(double light) {
    return light / (1 + light);
}

/* No two of these steps commute. Red counts them, and green and blue their clocks. */
static void the_chain_runs_in_its_order_and_each_effect_by_its_own_clock(void **state) {
    (void)state;
    Stage *stage =
        stage_open("fn step(add, stage = .linear) => effect(\n"
                   "    fn(frame) => sample(frame, pixel.uv).rgb * 0.5 + (add, time, scene_time),\n"
                   "    stage: stage)\n"
                   "main = scene(fps: 2, exposure: 3, tonemap: .reinhard, post: [step(5, "
                   ".display), step(3)],\n"
                   "    shots: [shot(2s), shot(1s, shader(time), post: [step(1), step(4, "
                   ".display), step(2)])])");
    for (uint32_t samples = 0; samples <= 4; samples += 4) {
        /* The light is the mean over the shutter, and the clocks are at its last sample. */
        const double mean = samples ? 0.75 : 0.5, own = samples ? 0.9375 : 0.5, all = own + 2;
        const double added[5][3] = {
            {1, own, all}, {2, own, all}, {3, all, all}, {4, own, all}, {5, all, all}};
        Light expected = {{mean, mean, mean, 1}};
        for (int step = 0; step < 5; step++)
            for (int i = 0; i < 3; i++) {
                const double light = expected.parts[i] * 0.5 + added[step][i];
                expected.parts[i] = step == 2 ? reinhard(3 * light) : light;
            }
        const FloatFrame frame =
            draw_floats(stage, (FloatRequest){4, 3, .frame = 5, .samples = samples});
        assert_light_near(pixel_light(frame, 1, 1), expected, 1e-6);
    }
    stage_close(stage);
}

static void effects_and_the_look_apply_to_the_flat_layers_that_are_the_picture(void **state) {
    (void)state;
    Stage *stage = stage_open("card = rect(0, frame_size, color(0.1))\n"
                              "solid = mesh(cube, 1, lit: false)\n"
                              "triple = effect(fn(frame) => sample(frame, pixel.uv).rgb * 3)\n"
                              "main = scene(fps: 1, exposure: 2, shots: [\n"
                              "    shot(1s, card),\n"
                              "    shot(1s, card, post: triple),\n"
                              "    shot(1s, [shader(1), card]),\n"
                              "    shot(1s, picture(render(card))),\n"
                              "    shot(1s, [shader(0.1), solid], post: triple),\n"
                              "    shot(1s, [solid, shader(0.1)], post: triple),\n"
                              "    shot(1s, shader(1), post: triple, overlay: shader(0.1)),\n"
                              "])");
    static const double greys[] = {0.1, 0.6, 0.2, 0.2, 0.6, 0.1, 0.1};
    for (uint32_t i = 0; i < FX_COUNT_OF(greys); i++)
        assert_light_near(pixel_light(draw_floats(stage, (FloatRequest){8, 6, .frame = i}), 1, 1),
                          ((Light){{greys[i], greys[i], greys[i], 1}}), 1e-6);
    stage_close(stage);
}

static int open_scene(void **state) {
    *state = stage_open_file("tests/stdlib/scenes/effects.fx", NULL);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(effects_that_give_their_pixel_back_change_nothing),
        STAGE_TEST(a_colour_sets_the_alpha_and_a_vec3_keeps_it),
        STAGE_TEST(a_sample_within_the_reach_is_bilinear_and_gives_no_warning),
        STAGE_TEST(a_sample_past_the_reach_gets_the_nearest_pixel_within_it_and_warns),
        STAGE_TEST(an_effect_that_is_not_enabled_changes_nothing),
        STAGE_TEST(reaches_add_up_across_the_tone_map_and_may_vary),
        STAGE_TEST(what_is_gathered_lies_where_it_did_in_a_frame_of_any_size),
        STAGE_TEST(each_gather_sees_the_effects_before_it),
        STAGE_TEST(a_transition_mixes_pictures_with_their_own_prepasses_and_margins),
        STAGE_TEST(a_morph_moves_the_values_of_effects),
        cmocka_unit_test(the_chain_runs_in_its_order_and_each_effect_by_its_own_clock),
        cmocka_unit_test(effects_and_the_look_apply_to_the_flat_layers_that_are_the_picture),
    };
    return RUN_STAGE_TESTS(tests, open_scene);
}
