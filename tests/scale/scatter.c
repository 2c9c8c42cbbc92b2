/* Scatters on several threads against a plain loop, from one place to far more than a window. */
#include "tests/stdlib/stage.h"

enum {
    ITEMS = 300000,
    SIZE = 300000,
};

typedef struct {
    uint32_t stride, crowd, span;
} Pattern;

typedef struct {
    uint32_t sum;
    int32_t least, greatest;
} Expected;

static int open_scene(void **state) {
    *state = stage_open_file("tests/scale/scenes/scatter.fx", NULL);
    return 0;
}

static void combine(Expected *expected, uint32_t word) {
    expected->sum += word;
    if ((int32_t)word < expected->least)
        expected->least = (int32_t)word;
    if ((int32_t)word > expected->greatest)
        expected->greatest = (int32_t)word;
}

static void check_pattern(Stage *stage, Pattern pattern) {
    Expected *expected = FX_NEW(&stage->arena, Expected, SIZE + 1);
    for (uint32_t at = 0; at < SIZE; at++)
        expected[at] = (Expected){0, INT32_MAX, INT32_MIN};
    for (uint32_t i = 0; i < ITEMS; i++) {
        const uint32_t at = i / pattern.crowd * pattern.stride % pattern.span;
        combine(&expected[at], i * 40503 - 1000000);
        combine(&expected[at + 1], 7 - i);
    }
    SET(stage, "stride", pattern.stride);
    SET(stage, "crowd", pattern.crowd);
    SET(stage, "span", pattern.span);
    const Table sums = stage_read(stage, "sums", 0);
    const Table minima = stage_read(stage, "minima", 0);
    const Table maxima = stage_read(stage, "maxima", 0);
    assert_int_equal(sums.rows, SIZE);
    for (uint32_t at = 0; at < SIZE; at++) {
        assert_near(cell_at(sums, at, at % 3), (int32_t)expected[at].sum, 0);
        assert_near(cell_at(minima, at, at % 3), expected[at].least, 0);
        assert_near(cell_at(maxima, at, at % 3), expected[at].greatest, 0);
    }
}

static void every_pattern_gives_what_a_loop_does(void **state) {
    static const Pattern patterns[] = {
        {1, 1, 1},           /* one place */
        {5, 1, 19},          /* a small histogram */
        {1, 8, 40000},       /* sorted, with several items a place */
        {3, 2, SIZE},        /* sorted, over more than a slab holds */
        {7919, 1, SIZE},     /* a permutation */
        {4096, 3, 1U << 18}, /* the planes of a grid */
    };
    Stage *stage = *state;
    for (size_t i = 0; i < FX_COUNT_OF(patterns); i++)
        check_pattern(stage, patterns[i]);
    for (uint32_t threads = 1; threads <= 5; threads += 4) {
        const FxDeviceChoice cpu = {.kind = FX_DEVICE_CPU, .target = FX_NONE, .threads = threads};
        FxError error;
        assert_int_equal(fx_player_attach(stage->player, &cpu, &error), FX_OK);
        for (size_t i = 0; i < FX_COUNT_OF(patterns); i++)
            check_pattern(stage, patterns[i]);
    }
}

static void the_number_of_items_may_follow_time(void **state) {
    static const uint32_t odd_items[] = {50, 0, 3, 1000};
    for (size_t i = 0; i < FX_COUNT_OF(odd_items); i++) {
        const double count = odd_items[i];
        assert_near(cell_at(stage_read(*state, "growing", 2 * count), 1, 0), count * count, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_number_of_items_may_follow_time),
        cmocka_unit_test(every_pattern_gives_what_a_loop_does),
    };
    return RUN_STAGE_TESTS(tests, open_scene);
}
