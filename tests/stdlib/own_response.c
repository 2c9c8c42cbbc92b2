/* Collision responses that a scene makes for itself, against the mechanics of a ball. */
#include "tests/stdlib/stage.h"

#include <math.h>

/* As in the manual's scene. */
static const double gravity = 100, restitution = 0.8, friction = 0.5;

static int open_the_manuals_scene(void **state) {
    *state = stage_open_manual("docs/extending.md", "## A collision response");
    return 0;
}

static void each_bounce_rises_by_the_square_of_the_restitution(void **state) {
    Stage *stage = *state;
    SET(stage, "slope", 0);
    double height = cell(stage_read(stage, "balls", 0), 0, "y");
    double top = 0;
    for (int bounce = 0; bounce < 3; bounce++) {
        top += sqrt(2 * height / gravity) * (1 + restitution);
        height *= restitution * restitution;
        assert_near(cell(stage_read(stage, "balls", top), 0, "y") / height, 1, 0.02);
    }
}

/* The mean acceleration down a slope, once the bouncing is over. */
static double sliding_on(Stage *stage, double degrees) {
    SET(stage, "slope", degrees * M_PI / 180);
    const double before = vec_length(cell_vec(stage_read(stage, "balls", 12), 0, "v"));
    return vec_length(cell_vec(stage_read(stage, "balls", 13), 0, "v")) - before;
}

/* The friction's angle is 26.6 degrees. */
static void sliding_starts_at_the_angle_of_friction(void **state) {
    Stage *stage = *state;
    const double steep = 28 * M_PI / 180;
    assert_near(sliding_on(stage, 28) / (gravity * (sin(steep) - friction * cos(steep))), 1, 0.02);
    assert_near(sliding_on(stage, 20), 0, 1e-3);
    const Vec rest = cell_vec(stage_read(stage, "balls", 13), 0, "");
    assert_vec_near(cell_vec(stage_read(stage, "balls", 14), 0, ""), rest, 0.01);
}

/* Particles 0 and 1 fly left and right, and reach their walls at 1.25 s. */
static void each_solid_answers_with_its_own_response(void **state) {
    (void)state;
    Stage *stage = stage_open(
        "import std.sim.response (Response, impact)\n"
        "fn wall(x, answer) => obstacle(plane(center: (x, 0, 0), normal: (-x, 0, 0)), strength: "
        "0,\n"
        "    response: answer)\n"
        "dots = simulate(\n"
        "    emitter(2, .point, heading: (2 * particle.id - 1, 0, 0), spread: 0, speed: 40,\n"
        "        respawn: false),\n"
        "    [wall(-50, Response(0.5, (-7, impact.position.x, 0))), wall(50, Response(kills: "
        "true))],\n"
        "    rate: 2)\n" EMPTY_MAIN);
    assert_near(cell(stage_read(stage, "dots", 1), 1, "live"), 1, 0);
    const Table dots = stage_read(stage, "dots", 2);
    assert_vec_near(cell_vec(dots, 0, "v"), ((Vec){20, -50, 0}), 0.05);
    assert_vec_near(cell_vec(dots, 0, ""), ((Vec){-35, -37.5, 0}), 0.05);
    assert_near(cell(dots, 0, "live"), 1, 0);
    assert_near(cell(dots, 1, "live"), 0, 0);
    assert_near(cell(dots, 1, "x"), 50, 0.05);
    stage_close(stage);
    assert_refused(".",
                   "import std.sim.response (Response)\n"
                   "a = boundary(box(9), .wrap, response: Response())\n" EMPTY_MAIN,
                   "contains or reflects");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(each_bounce_rises_by_the_square_of_the_restitution),
        STAGE_TEST(sliding_starts_at_the_angle_of_friction),
        cmocka_unit_test(each_solid_answers_with_its_own_response),
    };
    return RUN_STAGE_TESTS(tests, open_the_manuals_scene);
}
