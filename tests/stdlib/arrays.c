/* Reductions, bins and the spatial hash, against brute force. */
#include "tests/stdlib/refusals.h"
#include "tests/stdlib/stage.h"

#include <math.h>

static int open_scene(void **state) {
    *state = stage_open_file("tests/stdlib/scenes/arrays.fx", NULL);
    return 0;
}

static void reductions_match_a_loop(void **state) {
    Stage *stage = *state;
    /* Off the origin, so that 0 is neither the least nor the greatest. */
    SET(stage, "center", 100, -100, 0);
    const Table items = stage_read(stage, "items", 0);
    const Table got = stage_read(stage, "reduced", 0);
    for (uint32_t part = 0; part < 3; part++) {
        double sum = 0;
        double least = INFINITY;
        double most = -INFINITY;
        for (uint32_t i = 0; i < items.rows; i++) {
            sum += cell_at(items, i, part);
            least = fmin(least, cell_at(items, i, part));
            most = fmax(most, cell_at(items, i, part));
        }
        assert_near(cell_at(got, 0, part), sum, 1e-4 * items.rows);
        assert_near(cell_at(got, 0, 3 + part), sum / items.rows, 1e-4);
        assert_near(cell_at(got, 0, 6 + part), least, 0);
        assert_near(cell_at(got, 0, 9 + part), most, 0);
    }
    uint32_t first = 0;
    uint32_t above = 0;
    for (uint32_t i = 0; i < items.rows; i++) {
        first = cell(items, i, "whole") < cell(items, first, "whole") ? i : first;
        above += i < 1000 && cell(items, i, "whole") > 100;
    }
    assert_near(cell(got, 0, "first_min"), first, 0);
    assert_near(cell(got, 0, "whole_min"), cell(items, first, "whole"), 0);
    assert_near(cell(got, 0, "above"), above, 0);
    assert_near(cell(got, 0, "large_mean"), 2e9, 2e3);
    const Table none = stage_read(stage, "of_none", 0);
    for (uint32_t k = 0; k < 5; k++)
        assert_near(cell_at(none, 0, k), 0, 0);
}

static void a_bin_gives_its_indices_in_order(void **state) {
    const double expected[] = {0, 2, 0, 136, 5, 0};
    const Table got = stage_read(*state, "walked", 0);
    for (uint32_t k = 0; k < FX_COUNT_OF(expected); k++)
        assert_near(cell_at(got, k, 0), expected[k], 0);
}

/* Gives the mean number found in three dimensions. */
static double check_searches(Stage *stage, double radius) {
    SET(stage, "radius", radius);
    const Table points = stage_read(stage, "points", 0);
    const Table queries = stage_read(stage, "queries", 0);
    const Table got = stage_read(stage, "found", 0);
    double total = 0;
    for (uint32_t q = 0; q < queries.rows; q++) {
        double expected[6] = {0};
        bool is_close_call = false;
        for (uint32_t i = 0; i < points.rows; i++) {
            const Vec d = vec_sub(cell_vec(points, i, ""), cell_vec(queries, q, ""));
            const double distances[] = {i % 5 ? vec_length(d) : INFINITY, hypot(d.x, d.y)};
            for (size_t k = 0; k < 2; k++) {
                is_close_call |= fabs(distances[k] - radius) < radius * 1e-6;
                expected[2 * k] += distances[k] < radius;
                expected[2 * k + 1] += distances[k] < radius ? i * i : 0;
            }
        }
        for (uint32_t k = 0; k < 6 && !is_close_call; k++)
            assert_near(cell_at(got, q, k), expected[k], 0);
        total += is_close_call ? 0 : expected[0];
    }
    return total / queries.rows;
}

static void a_search_finds_just_the_points_within_its_radius(void **state) {
    Stage *stage = *state;
    assert_between(check_searches(stage, 5), 3, 9);
    assert_between(check_searches(stage, 2), 0.4, 1.5);
    assert_between(check_searches(stage, 0), 0, 0);
    SET(stage, "center", 1e6, -3e6, 5e5);
    assert_between(check_searches(stage, 5), 3, 9);
    /* Past the range of an int, where rounding makes all the points one. */
    SET(stage, "center", 1e12, -1e12, 1e15);
    assert_between(check_searches(stage, 5), 320, 320);
}

static void a_long_cloud_far_away_is_spread_over_the_table(void **state) {
    Stage *stage = *state;
    SET(stage, "center", 1e5, 0, 0);
    SET(stage, "size", 3000, 0, 0);
    assert_between(check_searches(stage, 5), 1, 2.5);
    assert_between(stage_number(stage, "fullest_bin", 0), 1, 10);
}

static void a_search_past_the_hashs_radius_stops_the_run(void **state) {
    (void)state;
    Stage *stage =
        stage_open("import std.core.spatial_hash (build, near)\n"
                   "found = map(1, fn(i) {\n"
                   "    var count = 0\n"
                   "    for k in near(build(table([vec3(0)]), 1), 0, time) { count += 1 }\n"
                   "    return count\n"
                   "})\n" EMPTY_MAIN);
    assert_near(stage_number(stage, "found", 1), 1, 0);
    assert_run_stops(stage, "found", 2, "more than its spatial hash was built with");
    stage_close(stage);
}

static void bad_arguments_are_refused_at_the_call(void **state) {
    (void)state;
    static const Refusal cases[] = {
        {"reduce.sum(fn(i) => i)", "give the `count` of its items"},
        {"reduce.max(a, 2)", "`count` is more than the array holds"},
        {"reduce.mean(a, -1)", "`count` must be at least 0"},
        {"reduce.min(table([record(a: 1)]))", "numbers, vectors or colours"},
        {"reduce.argmin(a)", "compares single numbers"},
        {"build(table([1]), 1)", "`positions` must hold vec2 or vec3"},
        {"build(a, -1)", "`radius` must be at least 0"},
        {"build(a, 1, table([true, true]))", "an element for each of the 1 positions"},
        {"map(1, fn(i) { for k in near(build(a, 1), 0, 2) {}; return 0 })", "hash reaches 1"},
    };
    assert_calls_refused("import std.core.reduce\nimport std.core.spatial_hash (build, near)\n"
                         "a = table([vec3(0)])\n",
                         cases, FX_COUNT_OF(cases));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(reductions_match_a_loop),
        STAGE_TEST(a_bin_gives_its_indices_in_order),
        STAGE_TEST(a_search_finds_just_the_points_within_its_radius),
        STAGE_TEST(a_long_cloud_far_away_is_spread_over_the_table),
        STAGE_TEST(a_search_past_the_hashs_radius_stops_the_run),
        STAGE_TEST(bad_arguments_are_refused_at_the_call),
    };
    return RUN_STAGE_TESTS(tests, open_scene);
}
