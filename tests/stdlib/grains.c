/* Grains, against the geometry of a heap and the laws of motion. */
#include "tests/stdlib/stage.h"

#include <math.h>

static int open_scene(void **state) {
    *state = stage_open_apart("tests/stdlib/scenes/grains.fx");
    return 0;
}

static double least_distance(Table sand) {
    Vec places[900];
    assert_int_equal(sand.rows, FX_COUNT_OF(places));
    double least = INFINITY;
    for (uint32_t i = 0; i < sand.rows; i++) {
        places[i] = cell_vec(sand, i, "");
        for (uint32_t j = 0; j < i; j++)
            least = fmin(least, vec_length(vec_sub(places[i], places[j])));
    }
    return least;
}

/* In degrees. A cone's mean height is a quarter of its own, and its mean radius a half. */
static double slope_of(Table sand) {
    const Vec middle = mean_vec(sand, "");
    double out = 0;
    for (uint32_t i = 0; i < sand.rows; i++)
        out += hypot(cell(sand, i, "x") - middle.x, cell(sand, i, "z") - middle.z) / sand.rows;
    return atan(2 * middle.y / out) * 180 / M_PI;
}

/* Seconds of sand would take a software Vulkan device too long. */
static Table read_on_cpu(Stage *stage, double time) {
    FxPlayer *rival = stage->rival;
    stage->rival = NULL;
    const Table sand = stage_read(stage, "sand", time);
    stage->rival = rival;
    return sand;
}

/* Dry sand stands at 30 to 35 degrees. */
static void poured_sand_rests_in_a_heap_with_no_overlap(void **state) {
    Stage *stage = *state;
    const Table sand = read_on_cpu(stage, 7);
    const Table later = read_on_cpu(stage, 7.25);
    assert_near(slope_of(sand), 33, 5);
    assert_between(least_distance(sand), 1.9, 2);
    for (uint32_t i = 0; i < sand.rows; i++) {
        assert_true(cell(sand, i, "y") >= 0.999);
        assert_vec_near(cell_vec(later, i, ""), cell_vec(sand, i, ""), 0);
    }
    SET(stage, "friction", 0.3);
    assert_near(slope_of(read_on_cpu(stage, 6)), atan(0.3) * 180 / M_PI, 5);
}

static void a_belt_carries_a_heap(void **state) {
    Stage *stage = *state;
    SET(stage, "pouring", 1);
    SET(stage, "slide", 10);
    assert_vec_near(mean_vec(read_on_cpu(stage, 4), "v"), ((Vec){10, 0, 0}), 0.1);
}

/* They are born at random, about as dense as they can lie. The second reading is a seek. */
static void grains_that_overlap_part_gently_and_keep_their_momentum(void **state) {
    Stage *stage = *state;
    SET(stage, "pouring", 0);
    SET(stage, "fall", 0);
    SET(stage, "width", 18);
    SET(stage, "height", 100);
    assert_true(least_distance(stage_read(stage, "sand", 0.15)) >
                least_distance(stage_read(stage, "sand", 0.05)));
    const Table sand = read_on_cpu(stage, 1.1);
    assert_true(least_distance(sand) > 1.9);
    assert_near(vec_length(mean_vec(sand, "v")), 0, 0.05);
    for (uint32_t i = 0; i < sand.rows; i++)
        assert_between(vec_length(cell_vec(sand, i, "v")), 0, 20);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(poured_sand_rests_in_a_heap_with_no_overlap),
        STAGE_TEST(a_belt_carries_a_heap),
        STAGE_TEST(grains_that_overlap_part_gently_and_keep_their_momentum),
    };
    return RUN_STAGE_TESTS(tests, open_scene);
}
