/* Keys, the mouse, the layout, and sound that follows the playhead, with no window. */
#include "tools/fxplay/preview/controls.h"

#include "tests/common/random.h"
#include "tests/stdlib/stage.h"
#include "tools/fxplay/preview/audio_sync.h"

#include <math.h>
#include <stdlib.h>

/* Ten seconds in shots of 2, 0, 3 and 5, in a window whose timeline is 900 units long. */
static int set_up(void **state) {
    FxControls *controls = *state = calloc(1, sizeof *controls);
    if (!controls)
        return -1;
    controls->scene_info = (FxSceneInfo){{1600, 900, {30, 1}, 10, 300, {1, 0.5}},
                                         .shot_count = 4,
                                         .viewpoint_count = 2,
                                         .slider_count = 20,
                                         .shot_starts = {0, 2, 2, 5, 10}};
    for (uint32_t i = 0; i < controls->scene_info.slider_count; i++) {
        const FxParamInfo param = {"p",
                                   "",
                                   "float",
                                   NULL,
                                   FX_AS_FLOAT,
                                   1 + i % 4,
                                   .has_range = true,
                                   .high = 10,
                                   .values = {5, 5, 5, 5}};
        controls->scene_info.sliders[i] = fx_slider(param, param.values);
    }
    fx_controls_start(controls, (FxWindowSize){932, 600, 1}, 0);
    return 0;
}

static int tear_down(void **state) {
    free(*state);
    return 0;
}

static FxActions press(FxControls *controls, int key) {
    return fx_controls_apply(controls, &(FxInputEvent){FX_INPUT_EVENT_KEY, .key = key});
}

#define POINT(controls, input_event, across, down) \
    fx_controls_apply(controls,                    \
                      &(FxInputEvent){FX_INPUT_EVENT_##input_event, .x = (across), .y = (down)})

static uint32_t frame_of(const FxControls *controls) {
    return fx_transport_frame(&controls->transport);
}

/* With pictures that come at once. */
static void run(FxControls *controls, int hundredths) {
    for (int i = 0; i < hundredths; i++)
        fx_controls_advance(controls, 0.01, frame_of(controls));
}

static void plays_loops_and_stops(void **state) {
    FxControls *controls = *state;
    run(controls, 505);
    assert_int_equal(frame_of(controls), 151);
    run(controls, 600);
    assert_in_range(frame_of(controls), 30, 31);
    press(controls, 'l');
    run(controls, 1000);
    assert_true(controls->transport.is_paused);
    assert_int_equal(frame_of(controls), 299);
    press(controls, ' ');
    assert_int_equal(frame_of(controls), 0);
    /* It waits for a picture that is late. */
    fx_controls_advance(controls, 5, 0);
    assert_int_equal(frame_of(controls), 8);
    assert_true(controls->transport.is_held);
}

static void keys_step_by_frames_and_shots(void **state) {
    FxControls *controls = *state;
    const int keys[][2] = {{FX_KEY_LEFT, 0},   {FX_KEY_RIGHT, 1},  {FX_KEY_DOWN, 60},
                           {FX_KEY_DOWN, 150}, {FX_KEY_DOWN, 299}, {FX_KEY_RIGHT, 299},
                           {FX_KEY_UP, 150},   {FX_KEY_UP, 60},    {FX_KEY_END, 299},
                           {FX_KEY_HOME, 0}};
    for (size_t i = 0; i < FX_COUNT_OF(keys); i++) {
        press(controls, keys[i][0]);
        run(controls, 10);
        assert_int_equal(frame_of(controls), keys[i][1]);
    }
    press(controls, '?');
    assert_false(press(controls, FX_KEY_ESCAPE).quits);
    controls->is_full_screen = true;
    const FxActions leaving = press(controls, FX_KEY_ESCAPE);
    assert_true(leaving.toggles_full_screen && !leaving.quits);
    controls->is_full_screen = false;
    assert_true(press(controls, FX_KEY_ESCAPE).quits);
}

static void scrubbing_holds_the_playhead(void **state) {
    FxControls *controls = *state;
    POINT(controls, PRESS, 16 + 451, 545);
    run(controls, 100);
    assert_int_equal(frame_of(controls), 150);
    POINT(controls, MOVE, 5000, 100);
    assert_int_equal(frame_of(controls), 299);
    POINT(controls, MOVE, 16 + 91, 100);
    POINT(controls, RELEASE, 16 + 91, 100);
    run(controls, 101);
    assert_int_equal(frame_of(controls), 60);
    assert_true(fx_aim_equal(controls->navigation.aim, (FxAim){0}));
}

static void an_edit_keeps_the_time(void **state) {
    FxControls *controls = *state;
    FxSceneInfo *scene_info = test_malloc(sizeof *scene_info);
    *scene_info = controls->scene_info;
    press(controls, FX_KEY_DOWN);
    scene_info->film = (FxFilm){1600, 900, {60, 1}, 10, 600, {1, 0.5}};
    fx_controls_take_scene_info(controls, scene_info, true);
    assert_int_equal(frame_of(controls), 120);
    scene_info->film.frames = 50;
    fx_controls_take_scene_info(controls, scene_info, true);
    assert_int_equal(frame_of(controls), 49);
    test_free(scene_info);
}

static void flights_are_smooth_and_end_exactly(void **state) {
    FxControls *controls = *state;
    const FxAim *aim = &controls->navigation.aim;
    POINT(controls, PRESS, 100, 200);
    POINT(controls, MOVE, 100 + controls->layout.picture.height / 2, 200);
    POINT(controls, RELEASE, 0, 0);
    assert_near(aim->azimuth, -M_PI_2, 1e-6);
    press(controls, '3');
    assert_false(controls->navigation.is_flying);
    press(controls, '1');
    run(controls, 75);
    assert_near(aim->progress, 0.5, 1e-6);
    assert_near(aim->azimuth, -M_PI_4, 1e-6);
    press(controls, '2');
    for (double before = aim->progress; aim->to == 1; run(controls, 1)) {
        assert_between(aim->progress - before, 0, 0.05);
        before = aim->progress;
    }
    assert_true(aim->from == 1 && aim->to == 2 && aim->progress == 0);
    run(controls, 151);
    assert_true(fx_aim_equal(*aim, (FxAim){.from = 2, .to = 2}));
    press(controls, 'r');
    run(controls, 151);
    assert_true(fx_aim_equal(*aim, (FxAim){0}));
}

static void sliders_set_print_and_return(void **state) {
    FxControls *controls = *state;
    const FxSlider *slider = &controls->scene_info.sliders[2];
    const FxBox track = fx_layout_track(controls->layout.sliders[2], slider, 1);
    FxActions actions = POINT(controls, PRESS, track.x + track.width / 4, track.y + 5);
    assert_true(actions.changed == slider && !actions.finished);
    assert_string_equal(fx_slider_value(slider).text, "(5.0, 2.5, 5.0)");
    POINT(controls, MOVE, 5000, 0);
    actions = POINT(controls, RELEASE, 5000, 0);
    assert_string_equal(fx_slider_line(actions.finished).text,
                        "param p = (5.0, 10.0, 5.0) in 0..10");
    assert_ptr_equal(POINT(controls, OTHER_PRESS, track.x, track.y).changed, slider);
    assert_false(fx_slider_is_moved(slider));
    for (int i = 0; i < 100; i++)
        fx_controls_apply(controls, &(FxInputEvent){FX_INPUT_EVENT_WHEEL, .notches = -1});
    assert_true(controls->layout.sliders[19].width > 0 && controls->layout.sliders[11].width > 0);
    assert_true(controls->layout.sliders[2].width == 0);
}

static void assert_within(FxBox box, FxBox outer) {
    assert_true(box.width == 0 ||
                (box.x >= outer.x && box.x + box.width <= outer.x + outer.width &&
                 box.y >= outer.y && box.y + box.height <= outer.y + outer.height));
}

static void any_input_in_any_window_keeps_order(void **state) {
    FxControls *controls = *state;
    const FxLayout *layout = &controls->layout;
    uint64_t seed = 6;
    for (int round = 0; round < 50000; round++) {
        if (round % 50 == 0)
            fx_controls_resize(controls, (FxWindowSize){1 + random_below(&seed, 2000),
                                                        1 + random_below(&seed, 1200),
                                                        1 + (float)random_below(&seed, 8) / 4});
        FxInputEvent input_event = {.kind = random_below(&seed, FX_INPUT_EVENT_CLOSE)};
        input_event.key = random_below(&seed, 4) ? (int)random_below(&seed, 128)
                                                 : FX_KEY_LEFT + (int)random_below(&seed, 6);
        input_event.x =
            (float)random_below(&seed, layout->window.width + 40) / layout->window.scale - 10;
        input_event.y =
            (float)random_below(&seed, layout->window.height + 40) / layout->window.scale - 10;
        input_event.notches = random_below(&seed, 3) - 1.0;
        const FxActions actions = fx_controls_apply(controls, &input_event);
        run(controls, 1);
        for (uint32_t i = 0; actions.changed && i < actions.changed->param.width; i++)
            assert_between(actions.changed->values[i], 0, 10);
        assert_in_range(frame_of(controls), 0, 299);
        assert_in_range(controls->navigation.aim.to, 0, 2);
        const FxRectangle area = layout->area;
        assert_in_range(area.x + area.width, 1,
                        lroundf(layout->stage.width * layout->window.scale));
        assert_in_range(area.y + area.height, 1,
                        lroundf(layout->stage.height * layout->window.scale));
        assert_near(area.width * 9.0, area.height * 16.0, 16);
        for (uint32_t i = 0; i < FX_SWITCH_COUNT; i++)
            assert_within(layout->switches[i], layout->bar);
        for (uint32_t i = 0; i < controls->scene_info.slider_count; i++)
            assert_within(layout->sliders[i], layout->panel);
    }
}

/* A device whose clock is a hundredth fast, across a loop, a jump and a pause. */
static void sound_stays_with_the_playhead(void **state) {
    FxControls *controls = *state;
    FxAudioSync sync_state = {0};
    int64_t heard = 0;
    uint32_t queued = 0;
    uint32_t restarts = 0;
    for (int tick = 0; tick < 1500; tick++) {
        if (tick == 1100 || tick == 1200 || tick == 1250)
            press(controls, tick == 1100 ? FX_KEY_DOWN : ' ');
        const FxAudioFeed feed =
            fx_audio_sync_update(&sync_state, &controls->transport, 10000, queued, 0.01);
        restarts += feed.clears;
        queued = feed.clears ? 0 : queued;
        heard = queued ? heard : feed.first;
        if (feed.count)
            assert_int_equal(feed.first, heard + queued);
        queued += feed.count;
        assert_true(heard + queued <= 100000);
        if (controls->transport.is_paused)
            assert_int_equal(queued, 0);
        else if (frame_of(controls) < 297)
            assert_true(queued > 0 &&
                        fabs((double)heard / 10000 - controls->transport.position / 30) <= 0.061);
        const uint32_t played = queued < 101 ? queued : 101;
        heard += played;
        queued -= played;
        run(controls, 1);
    }
    assert_in_range(restarts, 4, 6);
}

static void a_slow_scene_is_silent(void **state) {
    FxControls *controls = *state;
    FxAudioSync sync_state = {0};
    for (int tick = 0; tick < 400; tick++) {
        controls->transport.is_held = tick < 300 && tick % 3 == 0;
        sync_state.next = 0;
        const uint32_t count =
            fx_audio_sync_update(&sync_state, &controls->transport, 10000, 0, 0.01).count;
        if (tick > 50 && tick < 300)
            assert_int_equal(count, 0);
        else if (tick > 350)
            assert_int_not_equal(count, 0);
    }
}

#define TEST(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(plays_loops_and_stops),
        TEST(keys_step_by_frames_and_shots),
        TEST(scrubbing_holds_the_playhead),
        TEST(an_edit_keeps_the_time),
        TEST(flights_are_smooth_and_end_exactly),
        TEST(sliders_set_print_and_return),
        TEST(any_input_in_any_window_keeps_order),
        TEST(sound_stays_with_the_playhead),
        TEST(a_slow_scene_is_silent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
