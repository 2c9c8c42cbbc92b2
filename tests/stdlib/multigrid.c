/* std.core.multigrid, against manufactured and exact solutions. */
#include "tests/stdlib/refusals.h"
#include "tests/stdlib/stage.h"

#include <math.h>

static int open_scene(void **state) {
    *state = stage_open_apart("tests/stdlib/scenes/multigrid.fx");
    return 0;
}

typedef double Exact(Vec p);

static double dirichlet(Vec p) {
    return exp(p.x) * sin(2 * p.y) * cos(p.z);
}

static double neumann(Vec p) {
    return cos(M_PI * p.x) * cos(2 * M_PI * p.y);
}

static double mixed(Vec p) {
    return sin(M_PI / 2 * p.x) * cos(M_PI / 2 * p.y);
}

static double ramp(Vec p) {
    return p.x * p.x * (3 - 2 * p.x) / 12 - 1.0 / 24;
}

/* The root mean square, on a unit box of so many columns and rows. */
static double error_of(Table got, Exact *exact, double scale, uint32_t width, uint32_t height) {
    assert_true(cell(got, 0, "converged"));
    const uint32_t depth = got.rows / (width * height);
    double total = 0;
    for (uint32_t i = 0; i < got.rows; i++) {
        const uint32_t at[] = {i % width, i / width % height, i / width / height};
        const Vec p = {(at[0] + 0.5) / width, (at[1] + 0.5) / height, (at[2] + 0.5) / depth};
        total = hypot(total, cell(got, i, "x") / scale - exact(p));
    }
    return total / sqrt(got.rows);
}

/* Halving the cells quarters the error, and four times as many across take at most 3 iterations
 * more. */
static void check_order(Stage *stage, const char *name, Exact *exact, uint32_t width,
                        uint32_t height) {
    double errors[3];
    double iterations[3];
    for (uint32_t k = 0; k < 3; k++) {
        const Table got = stage_read(stage, fx_format(&stage->arena, "%s_%u", name, k), 0);
        errors[k] = error_of(got, exact, 1, width << k, height << k);
        iterations[k] = cell(got, 0, "n");
        print_message("%s, %u across: error %.3g after %g iterations\n", name, width << k,
                      errors[k], iterations[k]);
    }
    assert_between(errors[0] / errors[1], 3.5, 4.5);
    assert_between(errors[1] / errors[2], 3.5, 4.5);
    assert_between(errors[2], 0, 2e-3);
    assert_between(iterations[2], 3, fmin(iterations[0] + 3, 15));
}

static void the_error_is_of_second_order(void **state) {
    check_order(*state, "dirichlet", dirichlet, 7, 7);
    check_order(*state, "neumann", neumann, 25, 25);
    check_order(*state, "mixed", mixed, 16, 12);
}

/* Rounding leaves a mean in the residual, which no iteration can take out. */
static void a_large_closed_box_reaches_the_least_tolerance(void **state) {
    assert_between(error_of(stage_read(*state, "ramp", 0), ramp, 1, 300, 300), 0, 1e-5);
}

static void units_change_nothing(void **state) {
    Stage *stage = *state;
    const double usual = error_of(stage_read(stage, "neumann_0", 0), neumann, 1, 25, 25);
    SET(stage, "offset", 0);
    for (int power = -20; power <= 20; power += 40) {
        const double scale = pow(10, power);
        SET(stage, "scale", scale);
        assert_near(error_of(stage_read(stage, "neumann_0", 0), neumann, scale, 25, 25), usual,
                    1e-5);
    }
}

static void it_stops_at_the_tolerance_and_says_so(void **state) {
    Stage *stage = *state;
    const double tight = cell(stage_read(stage, "neumann_0", 0), 0, "n");
    SET(stage, "tolerance", 1e-2);
    assert_between(cell(stage_read(stage, "neumann_0", 0), 0, "n"), 1, tight / 2);
    /* A uniform source is all mean. */
    SET(stage, "scale", 0);
    const Table level = stage_read(stage, "neumann_0", 0);
    assert_true(cell(level, 0, "converged"));
    assert_near(cell(level, 0, "n"), 0, 0);
    assert_near(cell(level, 99, "x"), 0, 0);
    const char *counter = "multigrid solves short of the tolerance";
    assert_int_equal(stage_counter(stage, counter), 0);
    const Table cut = stage_read(stage, "cut_short", 0);
    assert_false(cell(cut, 0, "converged"));
    assert_near(cell(cut, 0, "n"), 1, 0);
    assert_int_equal(stage_counter(stage, counter), 1);
}

static void resistances_in_series_add(void **state) {
    const Table bar = stage_read(*state, "bar", 0);
    const double flux = (5 - 2) / (5.5 / 1 + 5.5 / 100);
    for (uint32_t i = 0; i < bar.rows; i++) {
        const uint32_t x = i % 12;
        const uint32_t y = i / 12;
        const double expected = x < 6 ? 2 + flux * x : 5 - flux * (11 - x) / 100;
        assert_near(cell(bar, i, "x"), y >= 1 && y <= 5 ? expected : 0, 1e-3);
    }
    const Table chain = stage_read(*state, "chain", 0);
    for (uint32_t i = 0; i < chain.rows; i++)
        assert_near(cell(chain, i, "x"), i < 9 ? 1 / 0.5 + i / 2.0 : 0, 1e-4);
    /* Four walls, each half a cell away. */
    assert_near(stage_number(*state, "one_cell", 0), 24.0 / 8, 1e-5);
}

static void a_projection_takes_the_divergence_out(void **state) {
    const Table got = stage_read(*state, "divergences", 0);
    double before = 0;
    double after = 0;
    for (uint32_t i = 0; i < got.rows; i++) {
        before = hypot(before, cell_at(got, i, 0));
        after = hypot(after, cell_at(got, i, 1));
    }
    assert_between(before, 10, 100);
    assert_between(after, 0, 2e-5 * before);
}

static void a_negative_coefficient_stops_the_run(void **state) {
    (void)state;
    Stage *stage =
        stage_open("import std.core.grid (regular)\nimport std.core.multigrid (solve)\n"
                   "x = solve(regular((1, 1)), 8, conductivity: fn(p) => 1 - time).x\n" EMPTY_MAIN);
    assert_near(stage_number(stage, "x", 0), 1, 1e-5);
    assert_run_stops(stage, "x", 2, "`conductivity` must be at least 0");
    stage_close(stage);
}

static void bad_arguments_are_refused_at_the_call(void **state) {
    (void)state;
    static const Refusal cases[] = {
        {"solve(g, map(16, fn(i) => 1))", "`source` must be an array of 2 dimensions"},
        {"solve(g, fn(p) => p)", "`source` must give one number for each cell"},
        {"solve(g, 1, screening: -1)", "`screening` must be at least 0"},
        {"solve(g, 1, walls: [.neumann, .neumann])", "each of the grid's 4 walls"},
        {"solve(g, 1, walls: .open)", ".dirichlet or .neumann"},
        {"solve(g, 1, tolerance: 0)", "`tolerance` must be in 1e-06..1"},
        {"build_hierarchy(g.lattice, table([1]))", "an array of 36 Stencils"},
    };
    assert_calls_refused("import std.core.grid\nimport std.core.hierarchy (build_hierarchy)\n"
                         "import std.core.multigrid (solve)\ng = grid.regular((4, 4))\n",
                         cases, FX_COUNT_OF(cases));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(the_error_is_of_second_order),
        STAGE_TEST(a_large_closed_box_reaches_the_least_tolerance),
        STAGE_TEST(units_change_nothing),
        STAGE_TEST(it_stops_at_the_tolerance_and_says_so),
        STAGE_TEST(resistances_in_series_add),
        STAGE_TEST(a_projection_takes_the_divergence_out),
        STAGE_TEST(a_negative_coefficient_stops_the_run),
        STAGE_TEST(bad_arguments_are_refused_at_the_call),
    };
    return RUN_STAGE_TESTS(tests, open_scene);
}
