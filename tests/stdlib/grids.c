/* std.core.grid and std.core.staggered, against formulas and sums in double precision. */
#include "tests/stdlib/refusals.h"
#include "tests/stdlib/stage.h"

#include <math.h>

typedef struct {
    int cells[3];
    Vec corner, spacing;
} Box;

static const Box box = {{5, 4, 3}, {-1, 2, 0.5}, {0.5, 0.25, 2}};
static const Box sheet = {{8, 3, 1}, {-1, 2, 0}, {2.5 / 8, 1.0 / 3, 2}};
static const Box faces[] = {{{6, 4, 3}, {-1.25, 2, 0.5}, {0.5, 0.25, 2}},
                            {{5, 5, 3}, {-1, 1.875, 0.5}, {0.5, 0.25, 2}},
                            {{5, 4, 4}, {-1, 2, -0.5}, {0.5, 0.25, 2}}};

static int open_scene(void **state) {
    *state = stage_open_file("tests/stdlib/scenes/grids.fx", NULL);
    return 0;
}

static Vec center_of(Box grid, uint32_t index) {
    const int row = (int)index / grid.cells[0];
    const int at[] = {(int)index % grid.cells[0], row % grid.cells[1], row / grid.cells[1]};
    return vec_add(grid.corner,
                   (Vec){(at[0] + 0.5) * grid.spacing.x, (at[1] + 0.5) * grid.spacing.y,
                         (at[2] + 0.5) * grid.spacing.z});
}

static Vec within_centers(Box grid, Vec p) {
    const Vec low = center_of(grid, 0);
    const Vec high = center_of(grid, (uint32_t)(grid.cells[0] * grid.cells[1] * grid.cells[2] - 1));
    return (Vec){fmin(fmax(p.x, low.x), high.x), fmin(fmax(p.y, low.y), high.y),
                 fmin(fmax(p.z, low.z), high.z)};
}

static double tent(Box grid, uint32_t index, Vec p) {
    const Vec d = vec_sub(within_centers(grid, p), center_of(grid, index));
    return fmax(1 - fabs(d.x) / grid.spacing.x, 0) * fmax(1 - fabs(d.y) / grid.spacing.y, 0) *
           fmax(1 - fabs(d.z) / grid.spacing.z, 0);
}

static double cubic(Vec p) {
    return 3 + 2 * p.x - 5 * p.y + 0.5 * p.z + p.x * p.y * p.z;
}

static Vec cubic_slope(Box grid, Vec p) {
    const Vec q = within_centers(grid, p);
    return (Vec){q.x == p.x ? 2 + q.y * q.z : 0, q.y == p.y ? -5 + q.x * q.z : 0,
                 q.z == p.z ? 0.5 + q.x * q.y : 0};
}

static Vec linear(Vec p) {
    return (Vec){p.x + 2 * p.y, 3 * p.y - p.z, p.x - 7 * p.z};
}

static double nearest_cell(double offset, double spacing, int cells) {
    return fmin(fmax(floor(offset / spacing), 0), cells - 1);
}

static void check_samples(Stage *stage) {
    const Table points = stage_read(stage, "points", 0);
    const Table got = stage_read(stage, "sampled", 0);
    for (uint32_t i = 0; i < points.rows; i++) {
        const Vec p = cell_vec(points, i, "");
        const Vec q = within_centers(box, p);
        assert_near(cell(got, i, "value"), cubic(q), 2e-5);
        assert_vec_near(cell_vec(got, i, "slope."), cubic_slope(box, p), 1e-4);
        assert_vec_near(cell_vec(got, i, "vector."), linear(q), 2e-5);
        assert_vec_near(cell_vec(got, i, "along_y."), vec_scale((Vec){2, 3, 0}, q.y == p.y), 1e-4);
        assert_near(cell(got, i, "whole"), (q.x + 0.75) * 2, 1e-5);
        assert_near(cell(got, i, "red"), (q.x + 0.75) * 2, 1e-5);
        assert_near(cell(got, i, "cell.x"), nearest_cell(p.x + 1, 0.5, 5), 0);
        assert_near(cell(got, i, "cell.z"), nearest_cell(p.z - 0.5, 2, 3), 0);
        assert_near(cell(got, i, "flat"), cubic(within_centers(sheet, p)), 2e-5);
        assert_near(cell(got, i, "flat_slope.x"), cubic_slope(sheet, p).x, 1e-4);
        assert_near(cell(got, i, "flat_slope.y"), cubic_slope(sheet, p).y, 1e-4);
        assert_near(cell(got, i, "thin"), 0, 0);
    }
}

static void interpolation_is_exact_inside_and_clamped_outside(void **state) {
    Stage *stage = *state;
    check_samples(stage);
    SET(stage, "spread", 1e30);
    check_samples(stage);
    const Table last = stage_read(stage, "at_last_center", 0);
    assert_near(cell_at(last, 0, 0), 3e38, 1e32);
    assert_near(cell_at(last, 0, 1), 0, 0);
}

static void check_splat(Stage *stage, double spread, double heavy) {
    SET(stage, "spread", spread);
    SET(stage, "heavy", heavy);
    const Table points = stage_read(stage, "points", 0);
    const Table amounts = stage_read(stage, "amounts", 0);
    const Table got = stage_read(stage, "splatted", 0);
    for (uint32_t part = 0; part < 2; part++) {
        double lost = 0;
        double size = 0;
        for (uint32_t i = 0; i < points.rows; i++) {
            lost += cell_at(amounts, i, part);
            size += fabs(cell_at(amounts, i, part));
        }
        for (uint32_t at = 0; at < got.rows; at++) {
            double expected = 0;
            double nearby = 0;
            for (uint32_t i = 0; i < points.rows; i++) {
                const double weight = tent(box, at, cell_vec(points, i, ""));
                expected += weight * cell_at(amounts, i, part);
                nearby += weight > 0 ? fabs(cell_at(amounts, i, part)) : 0;
            }
            /* So a heavy point does not coarsen the sums of light ones elsewhere. */
            assert_near(cell_at(got, at, part), expected, 2e-6 * nearby);
            lost -= cell_at(got, at, part);
        }
        assert_near(lost, 0, 1e-6 * size);
    }
}

static void a_splat_has_tent_weights_and_keeps_the_total(void **state) {
    check_splat(*state, 1.4, 1);
    check_splat(*state, 0.01, 1e30);
    check_splat(*state, 1e30, 1e-20);
    check_splat(*state, 1, 0);
}

static double total_of(Table table) {
    double total = 0;
    for (uint32_t i = 0; i < table.rows; i++)
        total += cell_at(table, i, 0);
    return total;
}

static void a_splat_takes_no_points_or_a_crowd_at_one(void **state) {
    Stage *stage = *state;
    assert_int_equal(stage_read(stage, "nothing", 0).rows, 24);
    assert_near(total_of(stage_read(stage, "nothing", 0)), 0, 0);
    assert_near(total_of(stage_read(stage, "counts", 0)), 100000, 0.1);
    SET(stage, "spread", 0);
    const Table crowd = stage_read(stage, "counts", 0);
    for (uint32_t at = 0; at < crowd.rows; at++)
        assert_near(cell_at(crowd, at, 0), 100000 * tent(sheet, at, (Vec){0.25, 2.5, 0}), 0.1);
}

static void staggered_fields_are_exact_where_they_are_linear(void **state) {
    Stage *stage = *state;
    const Table points = stage_read(stage, "points", 0);
    const Table got = stage_read(stage, "flow_at", 0);
    for (uint32_t i = 0; i < points.rows; i++) {
        const Vec p = cell_vec(points, i, "");
        const Vec expected = {linear(within_centers(faces[0], p)).x,
                              linear(within_centers(faces[1], p)).y,
                              linear(within_centers(faces[2], p)).z};
        assert_vec_near(cell_vec(got, i, ""), expected, 2e-5);
    }
    const Table outflow = stage_read(stage, "outflow", 0);
    assert_int_equal(outflow.rows, 60);
    for (uint32_t at = 0; at < outflow.rows; at++)
        assert_near(cell_at(outflow, at, 0), 1 + 3 - 7, 1e-4);
    const Table slopes = stage_read(stage, "slopes", 0);
    assert_int_equal(slopes.rows, 75);
    for (uint32_t at = 0; at < slopes.rows; at++)
        assert_near(cell_at(slopes, at, 0), at / 5 % 5 % 4 ? 4 : 0, 1e-4);
}

static void faces_take_the_weighted_mean_of_their_points(void **state) {
    Stage *stage = *state;
    SET(stage, "spread", 0.5);
    const Table points = stage_read(stage, "points", 0);
    const Table got = stage_read(stage, "carried", 0);
    uint32_t unreached = 0;
    for (uint32_t at = 0; at < got.rows; at++) {
        double mass = 0;
        double momentum = 0;
        for (uint32_t i = 0; i < points.rows; i++) {
            const Vec p = cell_vec(points, i, "");
            mass += i % 3 * tent(faces[1], at, p);
            momentum += i % 3 * tent(faces[1], at, p) * linear(p).y;
        }
        unreached += mass == 0;
        assert_near(cell_at(got, at, 0), mass > 0 ? momentum / mass : 0, 1e-3);
    }
    assert_between(unreached, 1, 70);
}

static void bad_arguments_are_refused_at_the_call(void **state) {
    (void)state;
    static const Refusal cases[] = {
        {"grid.regular((4, 0))", "`cells` must be at least 1"},
        {"grid.regular(2000)", "under 2^30 cells"},
        {"grid.regular(4, spacing: (1, 0, 1))", "`spacing` must be above 0"},
        {"grid.regular(4, corner: (1, 2))", "three dimensions, but `corner` has two parts"},
        {"grid.covering(10, 1e-12)", "under 2^30 cells"},
        {"grid.covering(10, 0)", "`size` and `cell` must be above 0"},
        {"grid.sample(g, a, (1, 2))", "three dimensions, but `position` has two parts"},
        {"grid.sample(g, map(64, fn(i) => i), 0)", "3 dimensions, as the grid is, but it has 1"},
        {"grid.gradient(grid.regular(5), a, 0)",
         "`values` must have 5 elements along X, but it has 4"},
        {"grid.sample(g, map(g.cells, fn(i) => record(a: 1)), 0)", "`values` must hold numbers"},
        {"grid.splat(g, a)", "`positions` must hold vec2 or vec3"},
        {"grid.splat(g, table([vec3(0)]), a)", "an element for each of the 1 positions"},
        {"staggered.fill(g, fn(p) => p.xy)", "a part for each of the grid's axes"},
        {"staggered.divergence(g, a)", "an array for each of the grid's 3 axes"},
        {"staggered.sample(g, [a, a, a], 0)", "`faces` must have 5 elements along X"},
    };
    assert_calls_refused("import std.core.grid\nimport std.core.staggered\n"
                         "g = grid.regular(4)\na = grid.fill(g, fn(p) => p.x)\n",
                         cases, FX_COUNT_OF(cases));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(interpolation_is_exact_inside_and_clamped_outside),
        STAGE_TEST(a_splat_has_tent_weights_and_keeps_the_total),
        STAGE_TEST(a_splat_takes_no_points_or_a_crowd_at_one),
        STAGE_TEST(staggered_fields_are_exact_where_they_are_linear),
        STAGE_TEST(faces_take_the_weighted_mean_of_their_points),
        STAGE_TEST(bad_arguments_are_refused_at_the_call),
    };
    return RUN_STAGE_TESTS(tests, open_scene);
}
