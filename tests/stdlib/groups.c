/* Groups, coordinate frames and the tile lists, through square sprites with whole pixels. */
#include "api/picture.h"
#include "tests/stdlib/stage.h"
#include "tests/stdlib/undithered.h"

#include <math.h>

enum {
    SIDE = 108
}; /* so that ten screen pixels are one */

#define SQUARE                                                                             \
    "dot = simulate(emitter(count: 1, shape: .point, speed: 0))\n"                         \
    "fn square(at: vec3, color: color, blend: enum = .alpha) {\n"                          \
    "    return group(points(dot, 100, shape: .square, color: color, blend: blend), at)\n" \
    "}\n"                                                                                  \
    "camera = orbit(54, fov: 90deg)\n" /* a unit at the origin is a pixel */

static void assert_light(Frame frame, uint32_t x, uint32_t y, Vec expected) {
    const Vec got = {frame_light(frame, x, y, 0), frame_light(frame, x, y, 1),
                     frame_light(frame, x, y, 2)};
    assert_vec_near(got, expected, 0.006);
}

static void groups_blend_as_one_picture(void **state) {
    (void)state;
    Stage *stage = stage_open(
        SQUARE "param on = true\n"
               "paint = (0.8, 0.4, 0.0)\n"
               "fn pair(x: float, blend: enum) {\n"
               "    return group([square(0, paint), square((0, 4, 0), paint)], (x, 0, 0), opacity: "
               "0.5, blend: blend)\n"
               "}\n"
               "main = scene(background: 0.5, shots: shot(1s, camera: camera, layers: [\n"
               "    pair(-40, .normal), pair(-20, .add), pair(0, .multiply),\n"
               "    group(pair(20, .screen), enabled: on),\n"
               "    square((20, -4, 1e-3), (0, 0, 1), .opaque),\n"
               "]))\n");
    const Frame frame = render_undithered(stage, SIDE, SIDE, 0);
    for (uint32_t y = 47; y <= 51; y += 4) { /* one square, then both */
        assert_light(frame, 14, y, (Vec){0.65, 0.45, 0.25});
        assert_light(frame, 34, y, (Vec){0.9, 0.7, 0.5});
        assert_light(frame, 54, y, (Vec){0.45, 0.35, 0.25});
        assert_light(frame, 74, y, (Vec){0.7, 0.6, 0.5});
    }
    assert_light(frame, 74, 56, (Vec){0, 0, 1});
    SET(stage, "on", 0);
    assert_light(stage_render(stage, SIDE, SIDE, 0), 74, 51, (Vec){0.5, 0.5, 0.5});
    stage_close(stage);
}

static const char placed[] = SQUARE
    "param far = (0.0, 0.0, 0.0)\n"
    "param inner = (0.0, 0.0, 0.0)\n"
    "param turn = (0.0, 0.0, 0.0)\n"
    "param start = 0.0\n"
    "param speed = 1.0\n"
    "param loop = 0.0\n"
    "world = coordinate_frame(origin: far, layers: coordinate_frame(origin: inner, layers: [\n"
    "    group(group(square((1.03, 0, 0), (1, 0, 0)), (5, 0, 0), scale: 10), (0, 3, 0), turn, 2),\n"
    "    clip(square((time, -30, 0), (0, 1, 0)), start, speed, loop),\n"
    "    square((-30, 0, 0), (0, 0, 1, 0.5)), square((-30, 0, -1), (1, 0, 0), .opaque),\n"
    "    square((-30, 0, -2), (0, 1, 0)),\n"
    "    viewpoint(\"front\", camera),\n"
    "]))\n"
    "main = scene(shots: shot(60s, camera: camera_at(world, \"front\"), layers: world))\n";

static int open_placed(void **state) {
    *state = stage_open(placed);
    return 0;
}

/* Leaves out the pile of squares at the left. */
static Vec centre_of(Frame frame, uint32_t channel) {
    const Vec centroid = frame_centroid(frame, channel, 36);
    return (Vec){centroid.x, centroid.y, 0};
}

static void groups_scale_then_turn_then_move_and_nest(void **state) {
    Stage *stage = *state;
    stage_reset(stage);
    assert_vec_near(centre_of(stage_render(stage, SIDE, SIDE, 0), 0), ((Vec){30.6, 3, 0}), 0.02);
    SET(stage, "turn", 0, 0, M_PI / 2);
    assert_vec_near(centre_of(stage_render(stage, SIDE, SIDE, 0), 0), ((Vec){0, 33.6, 0}), 0.02);
    SET(stage, "turn", M_PI / 2, M_PI / 2, 0); /* X is left as it is, then Y sends it away */
    assert_vec_near(centre_of(stage_render(stage, SIDE, SIDE, 0), 0), ((Vec){0, 3 * 54 / 84.6, 0}),
                    0.02);
}

static void opaque_things_hide_only_what_is_behind_them(void **state) {
    Stage *stage = *state;
    stage_reset(stage);
    assert_light(stage_render(stage, SIDE, SIDE, 0), 24, 54, (Vec){0.5, 0, 0.5});
}

static void a_clip_retimes_reverses_and_loops(void **state) {
    Stage *stage = *state;
    const double cases[][5] = {/* start, speed, loop, time, expected */
                               {0, 1, 0, 7, 7},    {5, 2, 0, 7, 19},  {20, -3, 0, 9, -7},
                               {10, 1, 4, 9, 11},  {10, 1, 4, 8, 10}, {0, -1, 10, 3, 7},
                               {0, 1, 0.1, 0.3, 0}};
    for (size_t i = 0; i < FX_COUNT_OF(cases); i++) {
        stage_reset(stage);
        SET(stage, "start", cases[i][0]);
        SET(stage, "speed", cases[i][1]);
        SET(stage, "loop", cases[i][2]);
        assert_near(centre_of(stage_render(stage, SIDE, SIDE, cases[i][3]), 1).x, cases[i][4],
                    0.02);
    }
}

static void moving_a_scene_with_its_camera_changes_no_pixel(void **state) {
    Stage *stage = *state;
    stage_reset(stage);
    const Frame here = stage_render(stage, SIDE, SIDE, 0.37);
    assert_between(frame_total(here, 0), 140, 160);
    const double distances[] = {1e9, 8.514e25, 1e300};
    for (size_t i = 0; i < 2 * FX_COUNT_OF(distances); i++) {
        const double far = distances[i / 2];
        SET(stage, "far", far, -far / 3, far / 7);
        SET(stage, "inner", i % 2 ? 1.5e11 : 0, 0, i % 2 ? -4e10 : 0);
        assert_memory_equal(stage_render(stage, SIDE, SIDE, 0.37).pixels, here.pixels,
                            sizeof(uint32_t) * SIDE * SIDE);
    }
}

/* A lens of radius 3 in focus at 27 spreads what is at 54 over a disc 3 pixels in radius. */
static void sprites_and_lines_out_of_focus_spread_and_keep_their_light(void **state) {
    (void)state;
    Stage *stage =
        stage_open("param focus = 54.0\n"
                   "dot = simulate(emitter(count: 1, shape: .point, speed: 1, heading: (0, 1, 0), "
                   "spread: 0))\n"
                   "main = scene(shots: shot(1s, camera: orbit(54, fov: 90deg, focus: focus, "
                   "aperture: 3), layers: [\n"
                   "    points(dot, 60, color: (1, 0, 0), blend: .add),\n"
                   "    group(vectors(dot, 30, 20, (0, 1, 0), blend: .add), (30, 0, 0)),\n"
                   "]))\n");
    const Frame sharp = stage_render(stage, SIDE, SIDE, 0);
    SET(stage, "focus", 27);
    const Frame soft = stage_render(stage, SIDE, SIDE, 0);
    assert_near(frame_total(sharp, 0), M_PI * 9 / 2, 0.2);
    assert_near(frame_total(soft, 0), M_PI * 9 / 2, 0.3);
    assert_near(frame_total(soft, 1) / frame_total(sharp, 1), 1, 0.05);
    for (uint32_t channel = 0, x = 54; channel < 2; channel++, x += 30) {
        const uint32_t y = channel ? 36 : 54;
        assert_int_equal(frame_byte(sharp, x + 3, y, channel), 0);
        assert_between(frame_light(soft, x + 3, y, channel), 0.02, 0.2);
        assert_int_equal(frame_byte(soft, x + 5, y, channel), 0);
    }
    stage_close(stage);
}

/* A rectangle has other tiles, and its lists are cut at other places. */
static void assert_a_part_has_the_same_floats(const Stage *stage, double size) {
    float whole[48][48][4];
    float part[5][9][4];
    const FxImage all = {FX_PIXELS_FLOAT, .color = {whole, 0}};
    const FxImage some = {FX_PIXELS_FLOAT, .color = {part, 0}};
    const FxDeviceChoice cpu = fx_device_choice(FX_DEVICE_CPU);
    FxPlayer *player;
    FxError error;
    if (fx_player_new(stage->plan, &player, &error) || fx_player_attach(player, &cpu, &error) ||
        fx_player_set_size(player, 48, 48, &error) ||
        fx_player_set_param(player, "size", &size, 1, &error) ||
        fx_player_draw(player, (FxMoment){0}, NULL, &all, NULL, &error) ||
        fx_player_draw(player, (FxMoment){0}, &(FxRectangle){21, 23, 9, 5}, &some, NULL, &error))
        fail_msg("%s", error.message);
    fx_player_free(player);
    for (int y = 0; y < 5; y++)
        assert_memory_equal(part[y], whole[23 + y][21], sizeof part[y]);
}

/* More in one tile than some drivers let a pixel loop over. Each lets through 1 - 1e-5 of what is
 * behind it, and the nearest 50,000 are green. */
static void a_hundred_thousand_on_one_spot_are_all_drawn_in_order(void **state) {
    (void)state;
    Stage *stage = stage_open(
        "param size = 100.0\n"
        "fn pile(z: float) => emitter(count: 50_000, shape: .point, center: (0, 0, z), speed: 0)\n"
        "swarm = simulate([pile(1), pile(0)])\n"
        "tint = particle.id < 50_000 ? (0, 1, 0) : (1, 0, 0)\n"
        "main = scene(shots: shot(1s, points(swarm, size, shape: .square, color: tint, opacity: "
        "1e-5)))\n");
    const double through = exp(-0.5);
    for (int large = 0; large < 2; large++) { /* the larger overflow 16-pixel tiles */
        SET(stage, "size", large ? 420 : 100);
        const Frame frame = stage_render(stage, 48, 48, 0);
        assert_light(frame, 24, 24, (Vec){through * (1 - through), 1 - through, 0});
        assert_near(frame_total(frame, 1), (1 - through) * pow(large ? 420 / 22.5 : 100 / 22.5, 2),
                    large ? 6 : 1);
        assert_a_part_has_the_same_floats(stage, large ? 420 : 100);
    }
    stage_close(stage);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(groups_blend_as_one_picture),
        cmocka_unit_test(groups_scale_then_turn_then_move_and_nest),
        cmocka_unit_test(opaque_things_hide_only_what_is_behind_them),
        cmocka_unit_test(a_clip_retimes_reverses_and_loops),
        cmocka_unit_test(moving_a_scene_with_its_camera_changes_no_pixel),
        cmocka_unit_test(sprites_and_lines_out_of_focus_spread_and_keep_their_light),
        cmocka_unit_test(a_hundred_thousand_on_one_spot_are_all_drawn_in_order),
    };
    stages_run_long();
    return RUN_STAGE_TESTS(tests, open_placed);
}
