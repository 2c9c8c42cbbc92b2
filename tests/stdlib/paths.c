/* Paths against their curves, measured here in small steps; and particles that follow them. */
#include "tests/stdlib/stage.h"

#include <math.h>

enum {
    FIRST_ROW = 100,
    ROWS = 400,
    STEPS = 24000,
};

typedef Vec Curve(double t);

static const Vec stops[] = {{-90, 0, 0}, {-70, 20, 0}, {0, 40, 30}, {90, 0, 0}};
static const Vec circle_center = {5, 6, 7};

/* A quarter turn about X takes +Z to -Y. */
static Vec circle(double t) {
    return vec_add(circle_center, (Vec){50 * sin(2 * M_PI * t), -50 * cos(2 * M_PI * t), 0});
}

static Vec eight(double t) {
    return (Vec){90 * sin(2 * M_PI * t), 20 * cos(2 * M_PI * t), 45 * sin(4 * M_PI * t)};
}

static Vec helix(double t) {
    return (Vec){30 * sin(5 * M_PI * t), 60 * t - 30, 30 * cos(5 * M_PI * t)};
}

static Vec line(double t) {
    return (Vec){80 * t - 40, 1, 0};
}

/* Hermite's cubic, with each tangent half the way from the stop before to the one after. */
static Vec through_stops(double place, const int *order) {
    const int i = (int)place;
    const double u = place - i;
    const Vec from = stops[order[i + 1]];
    const Vec to = stops[order[i + 2]];
    const Vec leaving = vec_scale(vec_sub(to, stops[order[i]]), u * (1 - u) * (1 - u) / 2);
    const Vec arriving = vec_scale(vec_sub(stops[order[i + 3]], from), u * u * (u - 1) / 2);
    return vec_add(vec_add(from, vec_scale(vec_sub(to, from), u * u * (3 - 2 * u))),
                   vec_add(leaving, arriving));
}

static Vec spline(double t) {
    return through_stops(3 * t, (const int[]){0, 0, 1, 2, 3, 3, 3});
}

static Vec ring(double t) {
    return through_stops(4 * t, (const int[]){3, 0, 1, 2, 3, 0, 1, 2});
}

static double step_length(Curve *curve, int step) {
    return vec_length(vec_sub(curve((step + 1.0) / STEPS), curve((double)step / STEPS)));
}

static void assert_path(Table rows, const char *name, Curve *curve, bool is_closed,
                        double tolerance) {
    double total = 0;
    for (int step = 0; step < STEPS; step++)
        total += step_length(curve, step);
    double covered = 0;
    int step = 0;
    for (uint32_t row = 0; row <= ROWS; row++) {
        const double wanted = total * row / ROWS;
        while (step < STEPS - 1 && covered + step_length(curve, step) < wanted)
            covered += step_length(curve, step++);
        const double t = (step + (wanted - covered) / step_length(curve, step)) / STEPS;
        assert_vec_near(cell_vec(rows, FIRST_ROW + row, name), curve(t), tolerance);
    }
    const uint32_t last = FIRST_ROW + ROWS;
    assert_vec_near(cell_vec(rows, FIRST_ROW - 50, name),
                    cell_vec(rows, is_closed ? last - 50 : FIRST_ROW, name), 1e-3);
    assert_vec_near(cell_vec(rows, last + 50, name),
                    cell_vec(rows, is_closed ? FIRST_ROW + 50 : last, name), 1e-3);
}

static int open_scene(void **state) {
    *state = stage_open_file("tests/stdlib/scenes/paths.fx", NULL);
    return 0;
}

static void along_goes_by_length(void **state) {
    const Table rows = stage_read(*state, "samples", 0);
    assert_path(rows, "circle.", circle, true, 1e-3);
    assert_path(rows, "helix.", helix, false, 1e-3);
    assert_path(rows, "line.", line, false, 1e-3);
    assert_path(rows, "eight.", eight, true, 0.1);
    assert_path(rows, "spline.", spline, false, 0.1);
    assert_path(rows, "ring.", ring, true, 0.5);
    assert_vec_near(cell_vec(stage_read(*state, "now", 0.3), 0, ""),
                    cell_vec(rows, FIRST_ROW + 120, "eight."), 1e-3);
}

static void a_school_fills_the_tube_and_goes_either_way(void **state) {
    for (int reverse = 0; reverse < 2; reverse++) {
        SET(*state, "reverse", reverse);
        const Table rows = stage_read(*state, "school", 15);
        double farthest = 0;
        for (uint32_t id = 0; id < 32; id++) {
            const Vec at = vec_sub(cell_vec(rows, id, ""), circle_center);
            const Vec onward = vec_unit((Vec){-at.y, at.x, 0});
            farthest = fmax(farthest, hypot(hypot(at.x, at.y) - 50, at.z));
            assert_near(vec_dot(cell_vec(rows, id, "v"), onward), reverse ? -25 : 25, 1);
        }
        assert_between(farthest, 7, 12);
    }
}

/* One that turned at the crossing would stay in its lobe. */
static void a_school_goes_straight_over_a_crossing(void **state) {
    double least[32] = {0};
    double most[32] = {0};
    for (int second = 10; second < 36; second++) {
        const Table rows = stage_read(*state, "school", second);
        for (uint32_t i = 0; i < 32; i++) {
            least[i] = fmin(least[i], cell(rows, 32 + i, "x"));
            most[i] = fmax(most[i], cell(rows, 32 + i, "x"));
        }
    }
    for (uint32_t i = 0; i < 32; i++) {
        assert_near(least[i], -90, 15);
        assert_near(most[i], 90, 15);
    }
}

static void each_particle_may_have_its_own_path(void **state) {
    const Table rows = stage_read(*state, "rings", 15);
    for (uint32_t id = 0; id < rows.rows; id++) {
        const Vec at = cell_vec(rows, id, "");
        assert_near(hypot(at.x, at.z), 40 + 20 * id, 3);
        assert_near(at.y, 0, 1);
    }
}

static void points_belong_to_splines(void **state) {
    (void)state;
    assert_refused(NULL, "a = path(.spline)\n" EMPTY_MAIN, "needs `points`");
    assert_refused(NULL, "a = path(points: [(1, 2, 3)])\n" EMPTY_MAIN, "only a .spline");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(along_goes_by_length),
        STAGE_TEST(a_school_fills_the_tube_and_goes_either_way),
        STAGE_TEST(a_school_goes_straight_over_a_crossing),
        STAGE_TEST(each_particle_may_have_its_own_path),
        STAGE_TEST(points_belong_to_splines),
    };
    return RUN_STAGE_TESTS(tests, open_scene);
}
