/* Rows: each has the value that its own item would, worked out here by formula. */
#include "tests/stdlib/stage.h"

static const double SCALE = 2;
static const double NOW = 0.5;

static int open_scene(void **state) {
    *state = stage_open_file("tests/stdlib/scenes/rows.fx", NULL);
    return 0;
}

/* Element j of array k, which is zero outside it. */
static double a_of(int k, int j) {
    return j >= 0 && j <= k ? j * SCALE + 100 * k : 0;
}

static double b_of(int k, int j) {
    return j >= 0 && j <= k ? j * j + k : 0;
}

static void rows_have_their_own_numbers_bools_and_loops(void **state) {
    const Table table = stage_read(*state, "_looped", NOW);
    for (int k = 0; k < 12; k++) {
        double total = 0;
        for (int i = 0; i <= k; i++)
            for (int j = 0; j <= i; j++)
                total += k * k * NOW + j;
        assert_near(cell_at(table, (uint32_t)k, 0), k % 2 ? -total : total, 0);
    }
}

static void a_row_reads_its_own_array_and_nothing_beside_it(void **state) {
    const Table joined = stage_read(*state, "_joined", NOW);
    const Table direct = stage_read(*state, "_direct", NOW);
    uint32_t i = 0;
    for (int k = 0; k < 12; k++) {
        for (int j = 0; j <= k; j++, i++) {
            assert_near(cell_at(joined, i, 0), a_of(k, j + 1), 0);
            assert_near(cell_at(joined, i, 1), b_of(k, j - 1), 0);
            assert_near(cell_at(joined, i, 2), j < k ? j + 1 - 10 * k : 0, 0);
            assert_near(cell_at(joined, i, 3), a_of(k % 3, j), 0);
            assert_near(cell_at(direct, i, 0), a_of(k, j) + b_of(k, j) + j, 0);
        }
    }
}

static void items_of_several_kinds_keep_their_places(void **state) {
    SET(*state, "scale", 4);
    const double expected[] = {0, 1 + NOW, 6, 0.75, 11.5, 5 * NOW};
    const Table table = stage_read(*state, "_mixed", NOW);
    for (uint32_t i = 0; i < FX_COUNT_OF(expected); i++)
        assert_near(cell_at(table, i, 0), expected[i], 0);
}

static void a_join_follows_a_repeat(void **state) {
    const double expected[] = {3, 70, 0};
    const Table table = stage_read(*state, "_repeated", NOW);
    for (uint32_t i = 0; i < FX_COUNT_OF(expected); i++)
        assert_near(cell_at(table, i, 0), expected[i], 0);
}

static void only_a_stored_array_keeps_its_pass(void **state) {
    Stage *stage = *state;
    const Table table = stage_read(stage, "_bounded", NOW);
    assert_near(cell_at(table, 3, 0), 3 * NOW + 3 * SCALE, 0);
    assert_int_equal(stage->plan->routines.items[table.output->routine].passes.count, 2);
}

static void kinds_follow_code_and_never_values(void **state) {
    const double expected[] = {1, 4, 4, 4};
    const Table table = stage_read(*state, "_kinds", NOW);
    for (uint32_t i = 0; i < FX_COUNT_OF(expected); i++)
        assert_near(cell_at(table, 0, i), expected[i], 0);
}

static void unlike_items_are_refused(void **state) {
    (void)state;
#define ROWS(body) "import std.core.rows\n_x = map(2, fn(i) => " body ")\n" EMPTY_MAIN
    assert_refused(".", ROWS("rows.rolled([i * time, i + time], i)"), "all of one kind");
    assert_refused(".", ROWS("rows.item_of([], i)"), "the list is empty");
    assert_refused(".", ROWS("rows.rolled([], i)"), "all of one kind");
    assert_refused(".", ROWS("rows.rolled_ranges([1, 2], i, [1], signal(0), i)"), "for each item");
    assert_refused(".", ROWS("rows.rolled_ranges([1, 2], i, [1, 1], i, i)"), "must be a signal");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(rows_have_their_own_numbers_bools_and_loops),
        STAGE_TEST(a_row_reads_its_own_array_and_nothing_beside_it),
        STAGE_TEST(items_of_several_kinds_keep_their_places),
        STAGE_TEST(a_join_follows_a_repeat),
        STAGE_TEST(only_a_stored_array_keeps_its_pass),
        STAGE_TEST(kinds_follow_code_and_never_values),
        cmocka_unit_test(unlike_items_are_refused),
    };
    return RUN_STAGE_TESTS(tests, open_scene);
}
