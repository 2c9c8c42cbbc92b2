/* Which level of detail a copy gets. The finest is a square, and the other is half of it, with an
 * error of a hundredth: so that is drawn up to 33 pixels long. One unit is 5 pixels. */
#include "tests/stdlib/stage.h"

enum {
    SIDE = 100
};

static const char scene[] =
    "param size = 1.0\n"
    "param scale = (1.0, 1.0, 1.0)\n"
    "param place = (0.0, 0.0, 0.0)\n"
    "param fov = 90deg\n"
    "param swimmer = 0.0\n"
    "param swim = 0.0\n"
    "param caster = 0.0\n"
    "param heavy = 0.0\n"
    "corners = [(-0.5, -0.5, 0), (0.5, -0.5, 0), (0.5, 0.5, 0), (-0.5, 0.5, 0)]\n"
    "tile = Mesh(\n"
    "    table([for i in 0..8: record(position: vec3(corners[i % 4]), normal: (0.0, 0.0, 1.0),\n"
    "        color: i < 4 ? (1.0, 0.0, 0.0) : (0.0, 1.0, 0.0))]),\n"
    "    table([ivec3(0, 1, 2), ivec3(0, 2, 3), ivec3(4, 5, 6)]),\n"
    "    [2, 1],\n"
    "    errors: [(0, 0), (0.01, 0.5)],\n"
    ")\n"
    "faces = map(60_001, fn(i) => i == 0 ? ivec3(0, 1, 2) : i == 60_000 ? ivec3(4, 5, 6) : 0)\n"
    "one = simulate(emitter(count: 1, shape: .point, heading: (0, 0, 1), spread: 0, speed: 0))\n"
    "main = scene(shots: shot(1s, camera: orbit(10, fov: fov), layers: [\n"
    "    group(mesh(tile, size, lit: false), place, scale: scale),\n"
    "    instances(one, tile, swimmer, swim: swim, lit: false),\n"
    "    group(mesh(tile, caster), (0, 0, 12)),\n"
    "    group(mesh(tile, caster > 0 ? 30 : 0), (0, 0, -1)),\n"
    "    mesh(Mesh(tile.vertices, faces, [60_000, 1]), heavy, lit: false),\n"
    "    light((0, 0, -1), 1, ambient: 0, shadow: 1),\n"
    "]))\n";

static int open_scene(void **state) {
    *state = stage_open(scene);
    return 0;
}

static bool is_finest(Stage *stage, uint32_t side) {
    const Frame frame = stage_render(stage, side, side, 0);
    assert_true((frame_total(frame, 0) > 0) != (frame_total(frame, 1) > 0));
    return frame_total(frame, 0) > 0;
}

/* At a size of 3 its nearest part may be 7.3 away, and it is at most 23 pixels long. */
static void the_level_follows_the_size_in_pixels(void **state) {
    Stage *stage = *state;
    SET(stage, "size", 3);
    assert_false(is_finest(stage, SIDE));
    assert_true(is_finest(stage, 3 * SIDE));
    SET(stage, "fov", 0.6);
    assert_true(is_finest(stage, SIDE));
    stage_reset(stage);
    SET(stage, "size", 3);
    SET(stage, "place", 0, 0, 6);
    assert_true(is_finest(stage, SIDE));
    SET(stage, "place", 0, 0, 0);
    SET(stage, "scale", 0.1, 2.3, 1);
    assert_true(is_finest(stage, SIDE));
}

/* In the corner of a wide lens, depth is stretched to over 33 pixels. */
static void perspective_counts(void **state) {
    Stage *stage = *state;
    SET(stage, "size", 3.5);
    assert_false(is_finest(stage, SIDE));
    SET(stage, "place", 9, 9, 0);
    assert_true(is_finest(stage, SIDE));
}

static void long_edges_are_not_left_to_bend(void **state) {
    Stage *stage = *state;
    SET(stage, "size", 0);
    SET(stage, "swimmer", 3);
    assert_false(is_finest(stage, SIDE));
    SET(stage, "swim", 0.2);
    assert_true(is_finest(stage, SIDE));
}

/* The caster is behind the camera, and 77 texels long. Its shadow is 3 * 50 / 11 pixels square. */
static void a_shadow_has_the_level_of_its_own_size(void **state) {
    Stage *stage = *state;
    SET(stage, "size", 0);
    SET(stage, "caster", 3);
    const Frame frame = stage_render(stage, SIDE, SIDE, 0);
    assert_near(SIDE * SIDE - frame_total(frame, 0), 186, 20);
}

/* A mesh with no errors has its finest level, however large that is. */
static void a_lone_mesh_has_no_budget(void **state) {
    Stage *stage = *state;
    SET(stage, "size", 0);
    SET(stage, "heavy", 4);
    assert_true(is_finest(stage, SIDE));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(the_level_follows_the_size_in_pixels),
        STAGE_TEST(a_lone_mesh_has_no_budget),
        STAGE_TEST(perspective_counts),
        STAGE_TEST(long_edges_are_not_left_to_bend),
        STAGE_TEST(a_shadow_has_the_level_of_its_own_size),
    };
    return RUN_STAGE_TESTS(tests, open_scene);
}
