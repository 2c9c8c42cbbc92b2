/* The plan and the pixels of every frame of a film, against the formulas of the timeline. */
#include "tests/stdlib/stage.h"
#include "tests/stdlib/undithered.h"

#include <math.h>
#include <string.h>

enum {
    SHOTS = 7,
    WIDTH = 64,
    HEIGHT = 2,
    FPS = 10
};

typedef struct {
    double duration, window;
    const char *transition;
    bool is_live;
    double base[3], rise[3]; /* of its colour */
} Shot;

typedef struct {
    int shot, from;
    double start, blend;
} Cue;

static Cue cue_of(const Shot *shots, uint32_t frame) {
    const double midpoint = (frame + 0.5) / FPS;
    Cue cue = {-1, -1, 0, 1};
    double start = 0;
    for (int i = 0; i < SHOTS; i++) {
        if (shots[i].duration <= 0)
            continue;
        if (midpoint + 1e-12 >= start)
            cue = (Cue){i, cue.shot, start, 1};
        start += shots[i].duration;
    }
    const double window = fmin(shots[cue.shot].window, shots[cue.shot].duration);
    if (cue.from >= 0 && midpoint + 1e-12 < cue.start + window)
        cue.blend = (midpoint - cue.start) / window;
    else
        cue.from = -1;
    return cue;
}

static double planned(const Stage *stage, const char *name) {
    const FxOutput *plan = fx_plan_output(stage->plan, "plan");
    for (const FxField *field = plan->fields.items; field < plan->fields.items + plan->fields.count;
         field++) {
        const FxScalar value = fx_player_value(stage->player, field);
        if (strcmp(field->name, name) == 0)
            return field->notation == FX_AS_FLOAT ? value.real : (int32_t)value.word;
    }
    fail_msg("the plan has no %s", name);
    return 0;
}

/* Gives the mean of the samples' times within their shot. */
static double check_plan(Stage *stage, const Shot *shots, const FxFilm *film, uint32_t frame) {
    const Cue cue = cue_of(shots, frame);
    const FxShutter shutter = film->shutter;
    double total = 0;
    for (uint32_t k = 0; k < shutter.samples; k++) {
        FxError error;
        assert_int_equal(fx_player_run_sample(stage->player, fx_plan_output(stage->plan, "plan"),
                                              film, frame, k, NULL, &error),
                         FX_OK);
        const double time = (frame + shutter.open * (k + 0.5) / shutter.samples) / FPS;
        const double local = fmin(fmax(time - cue.start, 0), shots[cue.shot].duration);
        assert_near(planned(stage, "time"), cue.start + local, 1e-12);
        assert_near(planned(stage, "shot"), cue.shot, 0);
        assert_near(planned(stage, "from"), cue.from, 0);
        assert_near(planned(stage, "blend"), cue.blend, 1e-12);
        if (cue.from >= 0)
            assert_near(planned(stage, shots[cue.shot].transition), 1, 0);
        total += local;
    }
    return total / shutter.samples;
}

static double light_of(const Shot *shot, double time, uint32_t channel) {
    return shot->base[channel] + shot->rise[channel] * time;
}

static void check_pixels(Frame frame, const Shot *shots, Cue cue, double local) {
    const Shot *shot = &shots[cue.shot];
    const Shot *before = &shots[cue.from < 0 ? cue.shot : cue.from];
    const bool is_sweep = cue.from >= 0 && strstr(shot->transition, "sweep");
    for (uint32_t x = 0; x < WIDTH; x++) {
        const double swept = (1.35 * cue.blend - (x + 0.5) / WIDTH) / 0.35;
        const double weight = is_sweep ? fmin(fmax(swept, 0), 1) : cue.blend;
        for (uint32_t channel = 0; channel < 3; channel++) {
            const double old =
                light_of(before, before->duration + (shot->is_live ? local : 0), channel);
            const double light =
                fmin(old, 1) * (1 - weight) + light_of(shot, local, channel) * weight;
            assert_near(frame_byte(frame, x, 1, channel), srgb_level(light),
                        cue.from < 0 ? 0.52 : 1.5);
        }
    }
}

/* The arguments are the scene's params, and how many frames they make. */
static void check_film(Stage *stage, double first, double gap, double second, double fade,
                       FxShutter shutter, uint32_t frames) {
    const Shot shots[SHOTS] = {
        {first, 0, NULL, false, {0, 1, 0}, {0}},
        {1, 1, "transition.crossfade", false, {0}, {0.5, 0, 0}},
        {gap, 1, "transition.crossfade", false, {1, 1, 1}, {0}},
        {second, fade, "transition.crossfade", false, {0}, {0, 0, 0.4}},
        {1, 1, "transition.crossfade", true, {0}, {0, 0.5, 0}},
        {1.05, 1, "transition.light_sweep", false, {0}, {0.4, 0.4, 0}},
        {0.88, 0, NULL, false, {0}, {0.2, 0, 0.2}},
    };
    SET(stage, "first", first);
    SET(stage, "gap", gap);
    SET(stage, "second", second);
    SET(stage, "fade", fade);
    FxFilm film;
    FxError error;
    assert_int_equal(fx_player_film(stage->player, &film, &error), FX_OK);
    assert_int_equal(film.frames, frames);
    film.shutter = shutter;
    for (uint32_t frame = 0; frame < frames; frame++) {
        const double local = check_plan(stage, shots, &film, frame);
        /* A background that changes within the shutter's time is dithered. */
        check_pixels(shutter.samples > 1
                         ? render_frame_undithered(stage, WIDTH, HEIGHT, frame, shutter)
                         : stage_render_frame(stage, WIDTH, HEIGHT, frame, shutter),
                     shots, cue_of(shots, frame), local);
    }
}

/* The last cut is at a frame's midpoint, and the film ends before the last frame's. */
static void shots_without_length_are_skipped(void **state) {
    check_film(*state, 0, -1, 1, 0.5, (FxShutter){1, 0.5}, 50);
}

static void samples_are_held_to_the_shot_at_the_midpoint(void **state) {
    check_film(*state, 0, 0, 1, 0.5, (FxShutter){4, 1}, 50);
    check_film(*state, 0.33, 0.24, 0.71, 0.25, (FxShutter){3, 0.8}, 53);
}

static void a_transition_is_clamped_to_its_shot(void **state) {
    check_film(*state, 0, 0, 0.47, 5, (FxShutter){1, 0}, 44);
    check_film(*state, 0, 0, 1, 0, (FxShutter){1, 1}, 50);
    check_film(*state, 0, 0, 1, -1, (FxShutter){1, 1}, 50);
}

static void a_shot_between_two_midpoints_is_still_the_outgoing_one(void **state) {
    check_film(*state, 0, 0.02, 1, 0.5, (FxShutter){2, 0.5}, 50);
}

static uint64_t shots_drawn(Stage *stage) {
    FxStats stats;
    FxError error;
    assert_int_equal(fx_player_stats(stage->player, &stats, &error), FX_OK);
    uint64_t runs = 0;
    for (uint32_t i = 0; i < stats.pass_count; i++)
        runs += strncmp(stats.passes[i].name, "apply_look", 10) == 0 ? stats.passes[i].runs : 0;
    return runs;
}

static void only_the_shots_in_a_frame_are_drawn(void **state) {
    const uint64_t before = shots_drawn(*state);
    stage_render(*state, WIDTH, HEIGHT, 1.75);
    assert_int_equal(shots_drawn(*state) - before, 1);
    stage_render(*state, WIDTH, HEIGHT, 1.25);
    assert_int_equal(shots_drawn(*state) - before, 3);
}

static void a_morph_blends_values_or_else_pictures(void **state) {
    (void)state;
    Stage *stage = stage_open_file("tests/stdlib/scenes/morph.fx", NULL);
    const size_t size = sizeof(uint32_t) * 48 * 48;
    const Frame halfway = stage_render(stage, 48, 48, 5);
    assert_true(frame_byte(halfway, 24, 24, 0) > 50);
    assert_memory_equal(stage_render(stage, 48, 48, 2.5).pixels, halfway.pixels, size);
    assert_memory_equal(stage_render(stage, 48, 48, 2).pixels,
                        stage_render(stage, 48, 48, 2 - 1e-8).pixels, size);
    const Frame other = stage_render(stage, 48, 48, 7.5);
    const Frame faded = stage_render(stage, 48, 48, 6.25);
    for (uint32_t i = 0; i < 48 * 48 * 3; i++) {
        const uint32_t x = i / 3 % 48;
        const uint32_t y = i / 3 / 48;
        const double light =
            0.75 * frame_light(halfway, x, y, i % 3) + 0.25 * frame_light(other, x, y, i % 3);
        assert_near(frame_byte(faded, x, y, i % 3), srgb_level(light) + second_dither(x, y), 0.52);
    }
    stage_close(stage);
}

/* The group's like layers are rows of tables, which only one of each two shots needs. */
static void faded_layers_morph_from_a_value_that_they_share(void **state) {
    (void)state;
    Stage *stage = stage_open(
        "fn pair(a, b) => shot(2s, group([mesh(cube, a), group(mesh(cube, b), (50, 0, 0)),\n"
        "    room(a), group(room(b), (-60, 0, 0))], opacity: 0.5), transition: .morph)\n"
        "fn same(size) => pair(size, size)\n"
        "main = scene([same(40.0), pair(20.0, 60.0), same(40.0), pair(25.0, 55.0)])");
    const size_t size = sizeof(uint32_t) * 48 * 48;
    const Frame between = stage_render(stage, 48, 48, 7.5);
    assert_true(frame_byte(between, 24, 24, 0) > 50);
    assert_memory_equal(stage_render(stage, 48, 48, 2.75).pixels, between.pixels, size);
    assert_memory_equal(stage_render(stage, 48, 48, 4.25).pixels, between.pixels, size);
    stage_close(stage);
}

static void any_number_of_shots_can_be_cut_together(void **state) {
    (void)state;
    Stage *stage = stage_open("main = scene(shots: [for i in 0..40:\n"
                              "    shot(1s, background: (i / 40, 0, 0), transition: .crossfade)])");
    for (int i = 1; i < 40; i++)
        assert_near(frame_byte(stage_render(stage, 2, 2, i + 0.5), 0, 0, 0),
                    srgb_level((i - 0.5) / 40), 1);
    stage_close(stage);
}

static int open_scene(void **state) {
    *state = stage_open_file("tests/stdlib/scenes/timeline.fx", NULL);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(shots_without_length_are_skipped),
        STAGE_TEST(samples_are_held_to_the_shot_at_the_midpoint),
        STAGE_TEST(a_transition_is_clamped_to_its_shot),
        STAGE_TEST(a_shot_between_two_midpoints_is_still_the_outgoing_one),
        STAGE_TEST(only_the_shots_in_a_frame_are_drawn),
        STAGE_TEST(a_morph_blends_values_or_else_pictures),
        STAGE_TEST(faded_layers_morph_from_a_value_that_they_share),
        STAGE_TEST(any_number_of_shots_can_be_cut_together),
    };
    return RUN_STAGE_TESTS(tests, open_scene);
}
