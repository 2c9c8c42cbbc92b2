/* Triangles that are drawn a batch at a time. One unit at the origin is 5 pixels. */
#include "tests/stdlib/stage.h"

enum {
    SIDE = 100
};

/* `sheet(n)` is a rippled square of 2 n^2 triangles. With errors, over 2^19 are drawn in batches.
 */
#define SHEET                                                                               \
    "fn sheet(const n: int, ripple: float) => Mesh(\n"                                      \
    "    map((n + 1) * (n + 1), fn(i) {\n"                                                  \
    "        let at = vec2(i % (n + 1), div(i, n + 1)) / n - 0.5\n"                         \
    "        return record(position: vec3(at, ripple * sin(12 * at.x)),\n"                  \
    "            normal: normalize((-12 * ripple * cos(12 * at.x), 0, 1)),\n"               \
    "            color: vec3(at + 0.5, 1))\n"                                               \
    "    }),\n"                                                                             \
    "    map(2 * n * n, fn(i) {\n"                                                          \
    "        let first = (i >> 1) + div(i >> 1, n)\n"                                       \
    "        return first + ((i & 1) == 0 ? ivec3(0, 1, n + 2) : ivec3(0, n + 2, n + 1))\n" \
    "    }),\n"                                                                             \
    ")\n"

/* The same copies, of which one is unlit, with their shadows and a cube that cuts through them. */
static void batches_give_the_picture_that_one_list_does(void **state) {
    (void)state;
    Stage *stage = stage_open(
        SHEET "three = simulate(emitter(count: 3, size: 4, speed: 0, heading: (0, 0, 1)))\n"
              "fn view_of(body: Mesh) => shot(1s, camera: orbit(10, fov: 90deg), layers: [\n"
              "    instances(three, body, 22, swim: 0, lit: particle.id > 0),\n"
              "    mesh(cube, 5), light()])\n"
              "body = sheet(400, 0.05)\n"
              "main = scene(shots: [view_of(body), view_of(with(body, errors: [vec2(0)]))])\n");
    const Frame listed = stage_render(stage, SIDE, SIDE, 0);
    const Frame batched = stage_render(stage, SIDE, SIDE, 1);
    assert_between(frame_total(listed, 2), SIDE * SIDE / 10.0, SIDE * SIDE);
    /* A pixel's samples are summed in another order. */
    for (uint32_t i = 0; i < SIDE * SIDE * 3; i++)
        assert_near(frame_byte(batched, i % SIDE, i / SIDE % SIDE, i / SIDE / SIDE),
                    frame_byte(listed, i % SIDE, i / SIDE % SIDE, i / SIDE / SIDE), 1);
    stage_close(stage);
}

/* 2,500 copies of 512 triangles cover the frame between them, and then all lie in one tile. */
static void no_triangle_of_a_crowd_is_lost(void **state) {
    (void)state;
    Stage *stage = stage_open(
        SHEET "param scale = 1.0\n"
              "crowd = simulate(emitter(count: 2500, shape: .grid, size: (20, 20, 0), jitter: 0,\n"
              "    speed: 0, heading: (0, 0, 1), spread: 0))\n"
              "body = with(sheet(16, 0), errors: [vec2(0)])\n"
              "main = scene(shots: shot(1s, camera: orbit(10, fov: 90deg),\n"
              "    layers: group(instances(crowd, body, 0.4, swim: 0, lit: false), scale: scale,\n"
              "        position: scale < 1 ? (1.2, -1.2, 0) : 0)))\n");
    assert_near(frame_total(stage_render(stage, SIDE, SIDE, 0), 2), SIDE * SIDE, 0);
    SET(stage, "scale", 0.1);
    assert_near(frame_total(stage_render(stage, SIDE, SIDE, 0), 2), 10 * 10, 0);
    stage_close(stage);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(batches_give_the_picture_that_one_list_does),
        cmocka_unit_test(no_triangle_of_a_crowd_is_lost),
    };
    stages_run_long();
    return RUN_STAGE_TESTS(tests, NULL);
}
