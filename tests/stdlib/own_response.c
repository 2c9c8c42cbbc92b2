/* Collision responses that a scene makes for itself, against the mechanics of a ball. */
#include "tests/stdlib/stage.h"

#include <math.h>

/* As in the manual's scene. */
static const double gravity = 100, kick = 80;

static int open_the_manuals_scene(void **state) {
    *state = stage_open_manual("docs/extending.md", "## A collision response");
    return 0;
}

static void a_bumper_throws_to_one_height_and_shatters_what_is_fast(void **state) {
    Stage *stage = *state;
    const double landing = sqrt(2 * cell(stage_read(stage, "balls", 0), 0, "y") / gravity);
    for (int bounce = 0; bounce < 2; bounce++) {
        const Table balls = stage_read(stage, "balls", landing + (2 * bounce + 1) * kick / gravity);
        assert_near(cell(balls, 0, "y") / (kick * kick / (2 * gravity)), 1, 0.02);
        assert_near(cell(balls, 0, "live"), 1, 0);
    }
    SET(stage, "height", 150);
    assert_near(cell(stage_read(stage, "balls", 2), 0, "live"), 0, 0);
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
        STAGE_TEST(a_bumper_throws_to_one_height_and_shatters_what_is_fast),
        cmocka_unit_test(each_solid_answers_with_its_own_response),
    };
    return RUN_STAGE_TESTS(tests, open_the_manuals_scene);
}
