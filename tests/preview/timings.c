/* The table of pass timings. */
#include "tools/fxplay/preview/timings.h"

#include "tests/stdlib/stage.h"

static void gives_the_slowest_passes_of_recent_pictures(void **state) {
    (void)state;
    static const char *const names[] = {"a", "b", "c", "d", "e", "f", "g", "h", "i", "a", "a"};
    FxPassTime passes[FX_COUNT_OF(names)];
    for (uint32_t i = 0; i < FX_COUNT_OF(passes); i++)
        passes[i] = (FxPassTime){names[i], i == 10 ? 0 : FX_NONE, 1, 100 - i};
    FxStats stats = {10, 5, 1, 1, .pass_count = FX_COUNT_OF(passes), .passes = passes};
    FxStopwatch stopwatch = {0};
    FxError error;
    assert_int_equal(fx_stopwatch_start(&stopwatch, &stats, &error), FX_OK);

    for (uint32_t i = 0; i < FX_COUNT_OF(passes); i++)
        passes[i].seconds += i == 10 ? 15 : 2 * (i + 1);
    stats = (FxStats){16, 7, 2, 5, .pass_count = FX_COUNT_OF(passes), .passes = passes};
    const FxTimings timings = fx_stopwatch_read(&stopwatch, &stats);
    assert_true(timings.steps == 3 && timings.step_seconds == 0.5 && timings.frame_seconds == 2);
    const FxTimedPass expected[] = {{"a", false, 11}, {"i", false, 9}, {"h", false, 8},
                                    {"a", true, 7.5}, {"g", false, 7}, {"f", false, 6},
                                    {"e", false, 5},  {"d", false, 4}};
    assert_int_equal(timings.count, FX_COUNT_OF(expected));
    for (uint32_t i = 0; i < timings.count; i++) {
        assert_string_equal(timings.passes[i].name, expected[i].name);
        assert_int_equal(timings.passes[i].is_simulation, expected[i].is_simulation);
        assert_near(timings.passes[i].seconds, expected[i].seconds, 0);
    }
    fx_stopwatch_free(&stopwatch);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gives_the_slowest_passes_of_recent_pictures)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
