/* A liquid is held, displaced and stirred by meshes. Levels are to within half a cell. */
#include "tests/stdlib/stage.h"

#include <math.h>
#include <stdlib.h>

static const double half_cell = 0.0625;

static int open_scene(void **state) {
    *state = stage_open_apart("tests/stdlib/scenes/model_water.fx");
    return 0;
}

static double mean_height(Table rows, double floor) {
    double total = 0;
    for (uint32_t id = 0; id < rows.rows; id++)
        total += cell(rows, id, "y") - floor;
    return total / rows.rows;
}

/* The cup is shaken for a second, and then is where it began. */
static void an_open_cup_holds_its_water(void **state) {
    SET(*state, "size", 0.85);
    SET(*state, "place_at", 0.03, -0.1, 0.02);
    SET(*state, "sway", 0.04);
    SET(*state, "center", 0.03, -0.32, 0.02);
    SET(*state, "extent", 0.8, 0.38, 0.8);
    const Table rows = stage_read(*state, "in_cup", 2);
    for (uint32_t id = 0; id < rows.rows; id++) {
        assert_near(cell(rows, id, "x"), 0.03, 0.425);
        assert_near(cell(rows, id, "y"), -0.1, 0.425);
        assert_near(cell(rows, id, "z"), 0.02, 0.425);
    }
    assert_near(2 * mean_height(rows, -0.525), 0.8 * 0.38 * 0.8 / (0.85 * 0.85), half_cell);
}

/* The cube comes down through a pool of volume 1, and its bottom is then 0.1 off the floor. */
static void a_closed_mesh_displaces_its_volume(void **state) {
    const double area = 0.75 * 0.75;
    const double level = (1 - 0.1 * area) / (2 - area);
    SET(*state, "size", 0.75);
    SET(*state, "place_at", 0, -0.125, 0);
    SET(*state, "sinking", 0.4);
    SET(*state, "center", 0, -0.75, 0);
    SET(*state, "extent", 2, 0.5, 1);
    const Table rows = stage_read(*state, "about_cube", 1);
    for (uint32_t id = 0; id < rows.rows; id++) {
        const Vec off = vec_sub(cell_vec(rows, id, ""), (Vec){0, -0.525, 0});
        assert_between(fmax(fabs(off.x), fmax(fabs(off.y), fabs(off.z))), 0.375, 2);
    }
    assert_near(2 * mean_height(rows, -1), 2 * level * level - area * (level * level - 0.01),
                half_cell);
}

/* A cube that turns about Z at the surface drives the water under it along +X. */
static void a_turning_mesh_stirs(void **state) {
    SET(*state, "size", 0.5);
    SET(*state, "place_at", 0, -0.5, 0);
    SET(*state, "spin", 4);
    SET(*state, "center", 0, -0.75, 0);
    SET(*state, "extent", 2, 0.5, 1);
    const Table rows = stage_read(*state, "about_cube", 0.75);
    double flow = 0;
    uint32_t count = 0;
    for (uint32_t id = 0; id < rows.rows; id++) {
        const Vec at = cell_vec(rows, id, "");
        const bool is_under = fabs(at.x) < 0.2 && fabs(at.z) < 0.25 && at.y < -0.7;
        flow += is_under ? cell(rows, id, "vx") : 0;
        count += is_under;
    }
    assert_between(flow / count, 0.1, 4 * 0.25 * sqrt(2));
}

/* The cup is upside down, full, and pressed into the floor. No pressure can answer that. */
static void water_that_is_sealed_in_and_squeezed_stays_calm(void **state) {
    SET(*state, "size", 0.6);
    SET(*state, "place_at", -0.3, -1, 0);
    SET(*state, "tilt", M_PI);
    SET(*state, "sinking", 0.1);
    SET(*state, "center", 0, -0.75, 0);
    SET(*state, "extent", 2, 0.5, 1);
    const char *const counter = "liquid steps short of the tolerance";
    const uint64_t before = stage_counter(*state, counter);
    const Table rows = stage_read(*state, "under_cup", 0.4);
    for (uint32_t id = 0; id < rows.rows; id++)
        assert_between(vec_length(cell_vec(rows, id, "v")), 0, 3);
    assert_true(stage_counter(*state, counter) > before);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(an_open_cup_holds_its_water),
        STAGE_TEST(a_closed_mesh_displaces_its_volume),
        STAGE_TEST(a_turning_mesh_stirs),
        STAGE_TEST(water_that_is_sealed_in_and_squeezed_stays_calm),
    };
    /* Its dispatches are so small that lavapipe would spend most of its time waking threads. */
    setenv("LP_NUM_THREADS", "0", 0);
    return RUN_STAGE_TESTS(tests, open_scene);
}
