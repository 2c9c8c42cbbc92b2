/* The liquid keeps its volume and stays out of solids, however it is treated. */
#include "tests/stdlib/stage.h"

#include <math.h>
#include <stdlib.h>

static int open_scene(void **state) {
    *state = stage_open_apart("tests/stdlib/scenes/rough_water.fx");
    return 0;
}

/* A level pool is twice as deep as its mean height. */
static double depth_over(Table rows, double floor) {
    double total = 0;
    for (uint32_t id = 0; id < rows.rows; id++) {
        assert_between(cell(rows, id, "y"), floor, INFINITY);
        total += cell(rows, id, "y") - floor;
    }
    return 2 * total / rows.rows;
}

static void stirring_keeps_the_volume(void **state) {
    SET(*state, "stirring", 1);
    assert_near(depth_over(stage_read(*state, "pool", 12), -1), 1, 0.03);
}

/* At 11 particles a cell, and with a surface that lies across cells. It must reach the lid. */
static void half_a_minute_of_splashing_keeps_the_volume(void **state) {
    SET(*state, "depth", 0.7);
    SET(*state, "shaking", 12);
    double top = -1;
    for (int seconds = 25; seconds <= 30; seconds++) {
        const Table rows = stage_read(*state, "pool", seconds);
        for (uint32_t id = 0; id < rows.rows; id++)
            top = fmax(top, cell(rows, id, "y"));
    }
    assert_between(top, 0.95, 1);
    assert_near(depth_over(stage_read(*state, "pool", 32), -1) / 0.7, 1, 0.03);
}

static void pouring_fills_a_cell_with_eight(void **state) {
    assert_near(depth_over(stage_read(*state, "poured", 5), -1) / 0.5, 1, 0.03);
}

/* The pool is only 2 cells deep, so this is to within an eighth of one. */
static void a_late_burst_keeps_its_volume_through_its_lives(void **state) {
    assert_near(depth_over(stage_read(*state, "renewed", 1.5), -1), 0.25, 0.125 / 8);
}

static double depth_in_cup(Stage *stage, double thickness) {
    SET(stage, "thickness", thickness);
    const Table rows = stage_read(stage, "in_cup", 4);
    for (uint32_t id = 0; id < rows.rows; id++) {
        assert_near(cell(rows, id, "x"), 0.03, 0.5);
        assert_near(cell(rows, id, "z"), 0.02, 0.5);
    }
    return depth_over(rows, -0.77);
}

/* A wall that is thinner than a cell is placed to within a quarter of one, of the cup's eight. */
static void a_shaken_cup_holds_its_water(void **state) {
    assert_near(depth_in_cup(*state, 0.2), 1, 0.03);
    assert_near(depth_in_cup(*state, 0.01), 1, 0.0625);
}

static void a_shelf_holds_what_falls_on_it(void **state) {
    for (int thickness = 8; thickness >= 1; thickness -= 7) {
        SET(*state, "thickness", thickness);
        const Table rows = stage_read(*state, "on_shelf", 3);
        assert_near(depth_over(rows, -100 + thickness / 2.0), 36 * 24 * 36 / (60.0 * 60), 3);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(stirring_keeps_the_volume),
        STAGE_TEST(half_a_minute_of_splashing_keeps_the_volume),
        STAGE_TEST(pouring_fills_a_cell_with_eight),
        STAGE_TEST(a_late_burst_keeps_its_volume_through_its_lives),
        STAGE_TEST(a_shaken_cup_holds_its_water),
        STAGE_TEST(a_shelf_holds_what_falls_on_it),
    };
    stages_run_long();
    /* Its dispatches are so small that lavapipe would spend most of its time waking threads. */
    setenv("LP_NUM_THREADS", "0", 0);
    return RUN_STAGE_TESTS(tests, open_scene);
}
