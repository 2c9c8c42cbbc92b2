/* Ropes, against the textbook's answers. */
#include "tests/stdlib/refusals.h"
#include "tests/stdlib/stage.h"

#include <math.h>
#include <stdlib.h>

#define SEGMENTS 16

static const char *const at_rates[] = {"at_30", "at_60", "at_240"};

static int open_ropes(void **state) {
    *state = stage_open_apart("tests/stdlib/scenes/ropes.fx");
    return 0;
}

static Vec particle_at(Stage *stage, const char *rope, uint32_t id, double time) {
    return cell_vec(stage_read(stage, rope, time), id, "");
}

static void a_slack_rope_hangs_in_a_catenary(void **state) {
    Stage *stage = *state;
    SET(stage, "length", 130);
    SET(stage, "held", 0, SEGMENTS);
    SET(stage, "stretch", 0.001);
    SET(stage, "damping", 16);
    double a = 50;
    for (int iteration = 0; iteration < 200; iteration++)
        a = 50 / asinh(65 / a);
    const double sag = a * (cosh(50 / a) - 1);
    const Table rope = stage_read(stage, "at_30", 1);
    for (uint32_t id = 0; id <= SEGMENTS; id++) {
        const double along = 130.0 * id / SEGMENTS - 65;
        const Vec exact = {50 + a * asinh(along / a), hypot(a, along) - a - sag, 0};
        assert_vec_near(cell_vec(rope, id, ""), exact, 0.01 * sag);
    }
    /* It starts as an arc, which is no catenary. */
    assert_true(fabs(particle_at(stage, "at_30", SEGMENTS / 2, 0).y + sag) > 0.02 * sag);
}

/* Let go at 60 degrees, its period is the small swing's over AGM(1, cos 30). */
static void a_pendulum_has_its_period(void **state) {
    Stage *stage = *state;
    SET(stage, "to", 100 * sin(M_PI / 3), -50, 0);
    SET(stage, "stretch", 0.0005);
    double means[2] = {1, cos(M_PI / 6)};
    for (int iteration = 0; iteration < 8; iteration++) {
        const double arithmetic = (means[0] + means[1]) / 2;
        means[1] = sqrt(means[0] * means[1]);
        means[0] = arithmetic;
    }
    const double period = 2 * M_PI * sqrt(100 / 980.0) / means[0];
    const Table bob = stage_read(stage, "pendulum", 0.75 * period);
    const double late = -cell(bob, 1, "x") / cell(bob, 1, "vx");
    assert_near(late / (0.75 * period), 0, 0.005);
    assert_near(cell(bob, 1, "vx") / sqrt(980.0 * 100), 1, 0.02);
}

/* How far the last particle has sunk is as expected at each rate, and nearly the same at all. */
static void assert_sinks(Stage *stage, double time, double expected) {
    double sunk[FX_COUNT_OF(at_rates)];
    for (size_t i = 0; i < FX_COUNT_OF(at_rates); i++) {
        sunk[i] = particle_at(stage, at_rates[i], SEGMENTS, 0).y -
                  particle_at(stage, at_rates[i], SEGMENTS, time).y;
        assert_near(sunk[i] / expected, 1, 0.02);
        assert_near(sunk[i] / sunk[0], 1, 0.002);
    }
}

static void stretch_follows_hookes_law_at_any_rate(void **state) {
    Stage *stage = *state;
    SET(stage, "to", 0, -100, 0);
    SET(stage, "pull", 0, -500, 0);
    SET(stage, "stretch", 0.02);
    SET(stage, "damping", 45);
    assert_sinks(stage, 0.4, 100 * 0.02 * 500 / 1000);
}

/* g L^4 / (8 B), where B is 1000 times the cube of the bending length. Two pins clamp it halfway
 * between them. */
static void a_cantilever_droops_alike_at_any_rate(void **state) {
    Stage *stage = *state;
    SET(stage, "pull", 0, -200, 0);
    SET(stage, "held", 1, 99);
    SET(stage, "stiffness", 1);
    SET(stage, "damping", 20);
    assert_sinks(stage, 0.7, 200 * pow(100 - 50.0 / SEGMENTS, 4) / (8 * 1000 * pow(100, 3)));
}

/* A taut string's end is shaken, and the wave has yet to come back: d'Alembert's solution. */
static void a_pin_moves_smoothly_within_a_step(void **state) {
    Stage *stage = *state;
    SET(stage, "pull", 0, 0, 0);
    SET(stage, "held", 0, SEGMENTS);
    SET(stage, "length", 100 / 1.02);
    SET(stage, "stretch", 0.02);
    SET(stage, "sway", 1, 20);
    const double speed = 100 * sqrt(5 / 0.02 * (1 - 1 / (1.02 * 1.02)) / 2);
    for (size_t i = 0; i < 2; i++) {
        const Table rope = stage_read(stage, at_rates[i], 0.4);
        assert_vec_near(cell_vec(rope, 0, ""), ((Vec){0, 0, sin(20 * 0.4)}), 1e-5);
        for (uint32_t id = 1; id <= 4; id++)
            assert_near(cell(rope, id, "z"), sin(20 * (0.4 - cell(rope, id, "x") / speed)), 0.15);
    }
    assert_vec_near(particle_at(stage, "at_30", 2, 0.4), particle_at(stage, "at_240", 2, 0.4),
                    0.05);
}

static void a_pin_follows_another_simulation(void **state) {
    assert_vec_near(particle_at(*state, "line", SEGMENTS, 0.5), ((Vec){50, 0, 15}), 1e-3);
    assert_vec_near(particle_at(*state, "line", 0, 0.5), ((Vec){0, 0, 0}), 0);
}

static void absurd_input_stays_finite(void **state) {
    Stage *stage = *state;
    const struct {
        const char *name;
        double values[3];
        uint32_t count;
    } cases[] = {
        {"pull", {1e30, -1e30, 0}, 3}, {"length", {0}, 1},     {"length", {1e9}, 1},
        {"to", {0, 0, 0}, 3},          {"stretch", {0}, 1},    {"stretch", {1e30}, 1},
        {"stiffness", {1e30}, 1},      {"damping", {1e30}, 1}, {"sway", {1e12, 50}, 2},
    };
    for (size_t i = 0; i < FX_COUNT_OF(cases); i++) {
        stage_reset(stage);
        stage_set(stage, cases[i].name, cases[i].values, cases[i].count);
        stage_read(stage, "at_240", 0.0125);
        assert_int_equal(stage_counter(stage, "floats that were not finite"), 0);
    }
}

/* Every column between its ends has a core of full red, which is no brighter at the joints. */
static void curves_draws_a_rope_with_no_gap(void **state) {
    Stage *stage = *state;
    SET(stage, "length", 130);
    const Frame frame = stage_render(stage, 96, 54, 0);
    double green = 0;
    uint32_t columns = 0;
    for (uint32_t x = 36; x < 60; x++) {
        for (uint32_t y = 0; y < frame.height; y++) {
            if (frame_byte(frame, x, y, 0) >= 254) {
                green = frame_light(frame, x, y, 1);
                columns++;
                break;
            }
        }
        assert_near(green, 0.5 + (x - 47.5) / 48, 0.15);
    }
    assert_int_equal(columns, 24);
}

static void what_cannot_be_joined_is_refused(void **state) {
    (void)state;
    const Refusal refusals[] = {
        {"rope(0, 1, forces: boundary(box(9), .kill))", "cannot be killed or wrapped"},
        {"cloth(forces: boundary(box(9), .wrap))", "cannot be killed or wrapped"},
        {"cloth(cube, 40)", "takes no `resolution`"},
        {"cloth(100, size: 50)", "its `size` twice"},
        {"mesh(rope(0, 1))", "`curves` draws a rope"},
        {"curves(cloth())", "`mesh` draws a cloth"},
        {"curves(simulate(emitter()))", "curves(trails("},
        {"mesh(cube, color: particle.color)", "particle"},
    };
    assert_calls_refused("", refusals, FX_COUNT_OF(refusals));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(a_slack_rope_hangs_in_a_catenary),
        STAGE_TEST(a_pendulum_has_its_period),
        STAGE_TEST(stretch_follows_hookes_law_at_any_rate),
        STAGE_TEST(a_cantilever_droops_alike_at_any_rate),
        STAGE_TEST(a_pin_moves_smoothly_within_a_step),
        STAGE_TEST(a_pin_follows_another_simulation),
        STAGE_TEST(absurd_input_stays_finite),
        STAGE_TEST(curves_draws_a_rope_with_no_gap),
        cmocka_unit_test(what_cannot_be_joined_is_refused),
    };
    /* These passes are so small that handing them to lavapipe's threads costs more than they do. */
    setenv("LP_NUM_THREADS", "0", 0);
    return RUN_STAGE_TESTS(tests, open_ropes);
}
