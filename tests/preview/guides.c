/* Outlines and viewpoints, against the projection of a pinhole camera. None of it needs a device.
 */
#include "tools/fxplay/preview/guides.h"

#include "tests/seeking/desk.h"
#include "tests/stdlib/stage.h"
#include "tools/fxplay/preview/scene_info.h"

#include <math.h>

/* With a field of view of 90 degrees, (x, y) at depth d is at (x, -y) / 2d. */
static const char source[] =
    "param size = 20.0\n"
    "param lift = 0.0\n"
    "param count = 8\n"
    "swarm = simulate(\n"
    "    from: emitter(count: count, shape: .box, size: size, center: (10 * time, 0, 0)),\n"
    "    forces: [\n"
    "        follow_path(path(.line, radius: 1000, center: (0, 25, 0))),\n"
    "        obstacle(place(union([sphere(5), sphere(10)]), (0, 0, 0), scale: 3)),\n"
    "        attractor(position: particle.home),\n"
    "        attractor(position: (0, 0, 400), radius: 50),\n"
    "        vortex(enabled: false),\n"
    "    ],\n"
    ")\n"
    "eye = look((0, 0, 100), fov: 90deg)\n"
    "far = viewpoint(\"far\", look((0, 0, 200), fov: 90deg))\n"
    "shown = group([points(swarm), points(swarm, size: 9), far], position: (0, lift, 0))\n"
    "main = scene(size: (200, 100), fps: 10, shots: [\n"
    "    shot(2s, shown, eye),\n"
    "    shot(1s, [viewpoint(\"other\"), far], eye),\n"
    "])\n";

typedef struct {
    FxPack pack;
    FxPlayer *player;
    FxSceneInfo scene_info;
    FxGuides guides;
} Rig;

static FxError error;

static int set_up(void **state) {
    Rig *rig = *state = test_calloc(1, sizeof *rig);
    rig->pack.plan = *compile_text(&rig->pack.arena, source, FX_STAGE_CODE);
    assert_ok(fx_player_open(&rig->pack, &rig->player, &error));
    assert_ok(fx_scene_info_read(&rig->pack, rig->player, &rig->scene_info, &error));
    rig->scene_info.film.shutter.open = 0;
    return 0;
}

static int tear_down(void **state) {
    Rig *rig = *state;
    fx_player_free(rig->player);
    fx_arena_free(&rig->pack.arena);
    test_free(rig);
    return 0;
}

typedef struct {
    uint32_t count;
    double low[2], high[2];
} Extent;

static Extent trace(Rig *rig, uint32_t frame, FxGuideRole role) {
    assert_ok(fx_guides_trace(&rig->pack, rig->player, &rig->scene_info.film, frame, &rig->guides,
                              &error));
    Extent extent = {0, {INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    for (uint32_t i = 0; i < rig->guides.count; i++) {
        const FxGuideLine *line = &rig->guides.lines[i];
        extent.count += line->role == role;
        for (int axis = 0; axis < 2 && line->role == role; axis++) {
            extent.low[axis] = fmin(extent.low[axis], fminf(line->from[axis], line->to[axis]));
            extent.high[axis] = fmax(extent.high[axis], fmaxf(line->from[axis], line->to[axis]));
        }
    }
    return extent;
}

static void outlines_lie_where_the_scene_puts_them(void **state) {
    Rig *rig = *state;
    Extent box = trace(rig, 0, FX_GUIDE_EMITTER);
    assert_near(box.high[0], 10 / 180.0, 1e-6);
    assert_near(box.low[1], -10 / 180.0, 1e-6);
    assert_near(trace(rig, 15, FX_GUIDE_EMITTER).high[0], 25 / 180.0, 1e-6);

    const Extent line = trace(rig, 0, FX_GUIDE_PATH);
    assert_near(line.low[0], -1, 1e-6);
    assert_near(line.high[0], 1, 1e-6);
    assert_near(line.low[1], -0.125, 1e-6);

    /* Two balls of three circles each, once, though two layers show them. */
    const Extent balls = trace(rig, 0, FX_GUIDE_OBSTACLE);
    assert_int_equal(balls.count, 6 * 96);
    assert_near(balls.high[0], tan(asin(0.3)) / 2, 1e-4);

    /* One differs by particle, one is behind the camera, and one is off. */
    assert_int_equal(trace(rig, 0, FX_GUIDE_FORCE).count, 0);
    trace(rig, 25, FX_GUIDE_EMITTER);
    assert_int_equal(rig->guides.count, 0);

    assert_ok(fx_player_set_param(rig->player, "size", &(double){40}, 1, &error));
    assert_ok(fx_player_set_param(rig->player, "lift", &(double){30}, 1, &error));
    box = trace(rig, 0, FX_GUIDE_EMITTER);
    assert_near(box.low[1], -50 / 160.0, 1e-6);
}

static void flights_go_to_viewpoints(void **state) {
    Rig *rig = *state;
    assert_int_equal(rig->scene_info.viewpoint_count, 2);
    assert_string_equal(rig->scene_info.viewpoints[0], "far");
    assert_string_equal(rig->scene_info.viewpoints[1], "other");
    /* Half way is the geometric mean. This shot lacks the second, and stays at its own camera. */
    const double flights[][4] = {{1, 1, 0, 200}, {0, 1, 0.5, 100 * M_SQRT2}, {2, 2, 0, 100}};
    for (size_t i = 0; i < FX_COUNT_OF(flights); i++) {
        fx_player_set_input(rig->player, "view_from", flights[i][0]);
        fx_player_set_input(rig->player, "view_to", flights[i][1]);
        fx_player_set_input(rig->player, "view_flight", flights[i][2]);
        assert_near(trace(rig, 0, FX_GUIDE_EMITTER).high[0], 5 / (flights[i][3] - 10), 1e-6);
    }
}

static void scene_info_list_shots_and_settable_params(void **state) {
    Rig *rig = *state;
    assert_ok(fx_player_set_size(rig->player, 30, 30, &error));
    assert_ok(fx_scene_info_read(&rig->pack, rig->player, &rig->scene_info, &error));
    assert_int_equal(rig->scene_info.film.width, 200);
    assert_int_equal(rig->scene_info.shot_count, 2);
    assert_memory_equal(rig->scene_info.shot_starts, ((double[]){0, 2, 3}), 3 * sizeof(double));
    assert_int_equal(rig->scene_info.slider_count, 2);
    assert_string_equal(rig->scene_info.sliders[1].param.name, "lift");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(outlines_lie_where_the_scene_puts_them, set_up, tear_down),
        cmocka_unit_test_setup_teardown(flights_go_to_viewpoints, set_up, tear_down),
        cmocka_unit_test_setup_teardown(scene_info_list_shots_and_settable_params, set_up,
                                        tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
