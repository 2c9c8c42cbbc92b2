/* Where particles are born, and how emitters combine. */
#include "tests/stdlib/stage.h"

#include <math.h>
#include <stdlib.h>

typedef enum {
    SPHERE,
    SHELL,
    BOX,
    DISC,
    POINT,
    LINE,
    GRID,
} Kind;

enum {
    COUNT = 1800,
    COLUMNS = 60,
    ROWS = 30,
};

static int open_scene(void **state) {
    *state = stage_open_file("tests/stdlib/scenes/emitters.fx", NULL);
    return 0;
}

/* A birthplace, about the centre and in units of the size. */
static Vec unit_place(Table rows, Kind kind, uint32_t i) {
    const Vec p = cell_vec(rows, kind * COUNT + i, "");
    return (Vec){(p.x - 10) / 40, (p.y - 20) / 20, (p.z - 30) / 10};
}

static int compare(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Kolmogorov and Smirnov's test of COUNT values against 0 to 1, at the level 0.001. */
static void assert_uniform(double *values) {
    qsort(values, COUNT, sizeof *values, compare);
    assert_between(values[0], -1e-5, 1);
    assert_between(values[COUNT - 1], 0, 1 + 1e-5);
    for (uint32_t i = 0; i < COUNT; i++)
        assert_near(values[i], (i + 0.5) / COUNT, 1.95 / sqrt(COUNT));
}

static double turn_of(Vec p) {
    return atan2(p.z, p.x) / (2 * M_PI) + 0.5;
}

static void each_shape_is_filled_evenly(void **state) {
    const Table rows = stage_read(*state, "every", 0);
    double measures[11][COUNT];
    for (uint32_t i = 0; i < COUNT; i++) {
        const Vec ball = unit_place(rows, SPHERE, i);
        const Vec shell = unit_place(rows, SHELL, i);
        const Vec box = unit_place(rows, BOX, i);
        const Vec disc = unit_place(rows, DISC, i);
        const Vec line = unit_place(rows, LINE, i);
        assert_near(vec_length(shell), 1, 1e-5);
        assert_near(vec_length(unit_place(rows, POINT, i)), 0, 0);
        assert_near(vec_length((Vec){disc.y, line.y, line.z}), 0, 0);
        double(*measure)[COUNT] = measures;
        (*measure++)[i] = pow(vec_length(ball), 3);
        (*measure++)[i] = (vec_unit(ball).x + 1) / 2;
        (*measure++)[i] = turn_of(ball);
        (*measure++)[i] = (shell.z + 1) / 2;
        (*measure++)[i] = turn_of(shell);
        (*measure++)[i] = box.x + 0.5;
        (*measure++)[i] = box.y + 0.5;
        (*measure++)[i] = box.z + 0.5;
        (*measure++)[i] = vec_dot(disc, disc);
        (*measure++)[i] = turn_of(disc);
        (*measure)[i] = line.x + 0.5;
    }
    for (size_t i = 0; i < FX_COUNT_OF(measures); i++)
        assert_uniform(measures[i]);
}

static void a_grid_is_a_picture_with_jitter(void **state) {
    const Table rows = stage_read(*state, "every", 0);
    const Table born = stage_read(*state, "born", 0);
    double across[COUNT];
    double down[COUNT];
    for (uint32_t i = 0; i < COUNT; i++) {
        const Vec p = unit_place(rows, GRID, i);
        const uint32_t id = GRID * COUNT + i;
        const uint32_t row = i / COLUMNS;
        const double u = (i % COLUMNS + 0.5) / COLUMNS;
        const double v = (row + 0.5) / ROWS;
        assert_near(cell(born, id, "uv.x"), u, 1e-6);
        assert_near(cell(born, id, "uv.y"), v, 1e-6);
        assert_vec_near(cell_vec(born, id, "home."), ((Vec){p.x * 40, p.y * 20, 0}), 1e-5);
        across[i] = (p.x + 0.5 - u) * COLUMNS / 0.6 + 0.5;
        down[i] = (0.5 - p.y - v) * ROWS / 0.6 + 0.5;
    }
    assert_uniform(across);
    assert_uniform(down);
    SET(*state, "jitter", 0);
    assert_vec_near(unit_place(stage_read(*state, "every", 0), GRID, 0),
                    ((Vec){0.5 / COLUMNS - 0.5, 0.5 - 0.5 / ROWS, 0}), 1e-6);
}

static void others_have_the_centre_as_home_and_a_random_uv(void **state) {
    const Table born = stage_read(*state, "born", 0);
    const char *const names[] = {"uv.x", "uv.y", "random"};
    for (size_t name = 0; name < FX_COUNT_OF(names); name++) {
        double values[COUNT];
        for (uint32_t id = 0; id < COUNT; id++)
            values[id] = cell(born, id, names[name]);
        assert_uniform(values);
    }
    assert_near(vec_length(cell_vec(born, 9, "home.")), 0, 0);
}

static void launches_fill_the_cap_about_the_heading(void **state) {
    const Vec heading = {0, 0.6, 0.8};
    for (int thirds = 1; thirds <= 3; thirds += 2) {
        SET(*state, "spread", thirds / 3.0);
        const Table rows = stage_read(*state, "every", 0);
        const Table born = stage_read(*state, "born", 0);
        double depths[COUNT];
        for (uint32_t id = 0; id < COUNT; id++) {
            const Vec way = vec_scale(cell_vec(rows, id, "v"), 1.0 / 7);
            assert_near(vec_length(way), 1, 1e-5);
            assert_vec_near(cell_vec(born, id, "forward."), way, 1e-5);
            depths[id] = (1 - vec_dot(way, heading)) / (1 - cos(M_PI * thirds / 3));
        }
        assert_uniform(depths);
    }
    SET(*state, "spread", 0);
    assert_vec_near(cell_vec(stage_read(*state, "every", 0), 5, "v"), vec_scale(heading, 7), 1e-5);
}

static void ids_and_groups_count_through_the_emitters(void **state) {
    const Table rows = stage_read(*state, "every", 0);
    assert_int_equal(rows.rows, 7 * COUNT);
    for (uint32_t id = 0; id < rows.rows; id++) {
        const uint32_t place = id / COUNT;
        assert_near(cell(rows, id, "id"), id, 0);
        assert_near(cell(rows, id, "group"), 10 + place, 0);
    }
}

static void emitters_are_independent(void **state) {
    const Table pair = stage_read(*state, "pair", 0.1);
    const Table more = stage_read(*state, "more", 0.1);
    const Table reseeded = stage_read(*state, "reseeded", 0.1);
    for (uint32_t id = 0; id < 50; id++) {
        assert_true(cell(pair, id, "x") != cell(pair, 50 + id, "x"));
        assert_true(cell(pair, id, "x") != cell(reseeded, id, "x"));
        assert_vec_near(cell_vec(more, 50 + id, ""), cell_vec(pair, 50 + id, ""), 0);
        assert_near(cell(more, id, "live"), 0, 0);
        assert_near(cell(more, 100 + id, "live"), 1, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(each_shape_is_filled_evenly),
        STAGE_TEST(a_grid_is_a_picture_with_jitter),
        STAGE_TEST(others_have_the_centre_as_home_and_a_random_uv),
        STAGE_TEST(launches_fill_the_cap_about_the_heading),
        STAGE_TEST(ids_and_groups_count_through_the_emitters),
        STAGE_TEST(emitters_are_independent),
    };
    return RUN_STAGE_TESTS(tests, open_scene);
}
