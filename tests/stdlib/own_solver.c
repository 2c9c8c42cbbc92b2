/* Solvers that a scene makes for itself, from imports alone. */
#include "tests/stdlib/stage.h"

#include <math.h>

#define IMPORTS "import std.sim.solver (Solver, SolverOutput, SolverResult)\n"

/* How far the count in any twelfth of the rectangle is from its share, as a part of that. */
static double unevenness(Table dots) {
    double counts[12] = {0};
    for (uint32_t i = 0; i < dots.rows; i++) {
        const Vec p = cell_vec(dots, i, "");
        assert_true(fabs(p.x) < 120 && fabs(p.y) < 64);
        counts[(int)((p.x + 120) / 60) * 3 + (int)((p.y + 64) * 3 / 128)]++;
    }
    double worst = 0;
    for (size_t k = 0; k < FX_COUNT_OF(counts); k++)
        worst = fmax(worst, fabs(counts[k] * 12 / dots.rows - 1));
    return worst;
}

static void the_manuals_solver_spreads_a_clump_evenly(void **state) {
    (void)state;
    Stage *stage = stage_open_manual("docs/grids.md", "## A solver on a grid");
    assert_between(unevenness(stage_read(stage, "dots", 0)), 3, 11);
    assert_between(unevenness(stage_read(stage, "dots", 2)), 0, 0.1);
    stage_close(stage);
}

/* Its velocities tell what it was given. */
static void a_solver_has_its_memory_its_settings_and_every_obstacle(void **state) {
    (void)state;
    Stage *stage = stage_open(
        IMPORTS
        "fn tell(settings, input) => SolverResult(fn(slot) {\n"
        "    let steps = input.particle(slot).memory + 1\n"
        "    let own = input.bind_particle(slot, settings.own)\n"
        "    return SolverOutput((len(input.solids.colliders.items), steps, own), memory: steps)\n"
        "})\n"
        "told = Force(solver: Solver(tell, record(own: particle.id + time), memory: 10))\n"
        "walls = [for x in [500, 600]: obstacle(sphere(center: (x, 0, 0)))]\n"
        "dots = simulate(emitter(count: 5), [told, walls], rate: 1)\n" EMPTY_MAIN);
    const Table dots = stage_read(stage, "dots", 3);
    assert_int_equal(dots.rows, 5);
    for (uint32_t id = 0; id < dots.rows; id++)
        assert_vec_near(cell_vec(dots, id, "v"), ((Vec){2, 13, id + 2}), 1e-5);
    stage_close(stage);
}

/* By Kepler's third law. The bodies start 80 apart, at the far end of their ellipse. */
static void the_manuals_two_bodies_orbit_in_keplers_period(void **state) {
    (void)state;
    const double heavy = 600000;
    const double light = 200000;
    const double axis = 1 / (2.0 / 80 - 80.0 * 80 / (heavy + light));
    const double period = 2 * M_PI * sqrt(pow(axis, 3) / (heavy + light));
    const double nearest = 2 * axis - 80;
    Stage *stage = stage_open_manual("docs/extending.md", "## A solver");
    const Table opposite = stage_read(stage, "pair", period / 2);
    assert_vec_near(cell_vec(opposite, 0, ""), ((Vec){nearest / 4, 0, 0}), 0.1);
    assert_vec_near(cell_vec(opposite, 1, ""), ((Vec){-nearest * 3 / 4, 0, 0}), 0.3);
    assert_near(stage_number(stage, "potential", period / 2) * nearest / (heavy * light), -1, 0.01);
    /* It moves 0.3 in a 600th of the period. */
    assert_vec_near(cell_vec(stage_read(stage, "pair", period), 1, ""), ((Vec){60, 0, 0}), 0.3);
    stage_close(stage);
}

/* The first counts steps in its array, and stores the particles backward. The second sums that
 * count, and gives the odd particles what it finds of the particle before. */
static void solvers_run_in_order_and_keep_their_arrays_through_a_seek(void **state) {
    (void)state;
    Stage *stage = stage_open(
        IMPORTS
        "fn count(_, input) {\n"
        "    let order = map(input.count, fn(i) => input.count - 1 - i)\n"
        "    let output = fn(i) {\n"
        "        let own = input.particle(order[i])\n"
        "        return SolverOutput((10 * own.id, 0, 0), (0, 0, 1), own.memory + own.id)\n"
        "    }\n"
        "    return SolverResult(output, map(3, fn(i) => input.arrays[i] + i), order)\n"
        "}\n"
        "fn total(_, input) {\n"
        "    let output = fn(slot) {\n"
        "        let own = input.particle(slot)\n"
        "        let other = input.particle(input.slot_of(own.id - 1))\n"
        "        return SolverOutput((other.velocity.x, own.memory.y, 0), (0, 0, 2),\n"
        "            own.memory + (0, 1))\n"
        "    }\n"
        "    let sum = map(1, fn(i) => input.arrays.sum[0] + input.all_arrays.tally[2])\n"
        "    return SolverResult(output, record(sum: sum))\n"
        "}\n"
        "first = Solver(count, memory: 0, arrays: map(3, fn(i) => 0), name: \"tally\", sorts: "
        "true)\n"
        "second = Solver(total, memory: (0, 5), arrays: record(sum: map(1, fn(i) => 0)), name: "
        "\"tally\")\n"
        "dots = simulate(emitter(count: 6, shape: .point, speed: 0),\n"
        "    [Force(solver: first), Force(solver: second, where: particle.id % 2 == 1)], rate: 1)\n"
        "counts = dots.arrays.tally\n"
        "sums = dots.arrays.tally_2.sum\n" EMPTY_MAIN);
    static const int steps[] = {40, 7, 23};
    for (size_t k = 0; k < FX_COUNT_OF(steps); k++) {
        const double step = steps[k];
        assert_near(cell_at(stage_read(stage, "counts", step), 2, 0), 2 * step, 0);
        assert_near(stage_number(stage, "sums", step), step * (step + 1), 0);
        const Table dots = stage_read(stage, "dots", step);
        for (uint32_t id = 0; id < 6; id++) {
            const Vec velocity = {10.0 * (id - id % 2), id % 2 ? 4 + step : 0, 0};
            assert_vec_near(cell_vec(dots, id, "v"), velocity, 0);
            assert_near(cell(dots, id, "z"), id % 2 ? 3 * step : step, 0);
        }
    }
    stage_close(stage);
}

static void each_of_two_liquids_flows_as_it_would_alone(void **state) {
    (void)state;
    Stage *stage = stage_open(
        "param has = (1, 1)\n"
        "fn block(k) => emitter(200, .box, (20 * k - 10, 0, 0), 30, group: k, speed: 0)\n"
        "fn pool(k) => liquid(size: 60, cell: 10, gravity: (0, 200 * k - 100, 0),\n"
        "    where: particle.group == k && has[k] > 0)\n"
        "both = simulate([block(0), block(1)], [pool(0), pool(1)], rate: 20)\n" EMPTY_MAIN);
    const Table together = stage_read(stage, "both", 1);
    for (uint32_t k = 0; k < 2; k++) {
        SET(stage, "has", 1 - k, k);
        const Table alone = stage_read(stage, "both", 1);
        double height = 0;
        for (uint32_t id = 200 * k; id < 200 * k + 200; id++) {
            assert_vec_near(cell_vec(together, id, ""), cell_vec(alone, id, ""), 0);
            height += cell(together, id, "y") / 200;
        }
        /* At rest it is 26.25, and with no pressure it would be 30. */
        assert_between(k ? height : -height, 15, 28);
    }
    stage_close(stage);
}

static void a_result_unlike_its_solver_is_refused(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"SolverResult(fn(i) => SolverOutput(0))", "sorts: true", "an `order` if the Solver"},
        {"SolverResult(fn(i) => SolverOutput(0), table([1]))", "", "`arrays` if the Solver"},
        {"SolverResult(fn(i) => SolverOutput(0))", "memory: 1", "`memory` is of type int"},
        {"SolverResult(fn(i) => SolverOutput(0), table([1, 2]))", "arrays: table([1])", "sizes"},
    };
    FxArena arena = {0};
    for (size_t k = 0; k < FX_COUNT_OF(cases); k++)
        assert_refused(".",
                       fx_format(&arena,
                                 IMPORTS "own = Solver(fn(_, input) => %s, %s)\n"
                                         "a = simulate(emitter(), Force(solver: own))\n" EMPTY_MAIN,
                                 cases[k][0], cases[k][1]),
                       cases[k][2]);
    fx_arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_manuals_solver_spreads_a_clump_evenly),
        cmocka_unit_test(a_solver_has_its_memory_its_settings_and_every_obstacle),
        cmocka_unit_test(the_manuals_two_bodies_orbit_in_keplers_period),
        cmocka_unit_test(solvers_run_in_order_and_keep_their_arrays_through_a_seek),
        cmocka_unit_test(each_of_two_liquids_flows_as_it_would_alone),
        cmocka_unit_test(a_result_unlike_its_solver_is_refused),
    };
    return RUN_STAGE_TESTS(tests, NULL);
}
