/* Solvers that a scene makes for itself, from imports alone. */
#include "base/file.h"
#include "tests/common/machine.h"
#include "tests/stdlib/stage.h"

#include <math.h>
#include <string.h>

/* The scene under the manual's last heading. */
static Stage *open_the_manuals_example(void) {
    FxArena arena = {0};
    FxBytes page;
    FxError error;
    assert_int_equal(fx_file_read(&arena, source_path(&arena, "docs/grids.md"), &page, &error),
                     FX_OK);
    const char *text = fx_format(&arena, "%.*s", (int)page.size, (const char *)page.data);
    const char *section = strstr(text, "## A solver of your own");
    assert_non_null(section);
    const char *start = strstr(section, "```fx\n") + strlen("```fx\n");
    Stage *stage =
        stage_open(fx_format(&arena, "%.*s", (int)(strstr(start, "```") - start), start));
    fx_arena_free(&arena);
    return stage;
}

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
    Stage *stage = open_the_manuals_example();
    assert_between(unevenness(stage_read(stage, "dots", 0)), 3, 11);
    assert_between(unevenness(stage_read(stage, "dots", 2)), 0, 0.1);
    stage_close(stage);
}

/* Its velocities tell what it was given. */
static void a_solver_has_its_memory_its_settings_and_every_obstacle(void **state) {
    (void)state;
    Stage *stage = stage_open(
        "import std.sim.solver (Solver, SolverOutput, unsorted)\n"
        "fn tell(settings, input) => unsorted(input, fn(slot) {\n"
        "    let steps = input.particle(slot).memory + 1\n"
        "    let own = input.bind_particle(slot, settings.own)\n"
        "    return SolverOutput((len(input.colliders), steps, own), memory: steps)\n"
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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_manuals_solver_spreads_a_clump_evenly),
        cmocka_unit_test(a_solver_has_its_memory_its_settings_and_every_obstacle),
    };
    return RUN_STAGE_TESTS(tests, NULL);
}
