/* Scatters and gathers at fixed offsets from one index, which the CPU makes together. */
#include "tests/kernels/draft.h"
#include "tests/kernels/rig.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum {
    BASES,
    GRID,
    COLUMNS = 3,
    ITEMS = 6001, /* enough for several threads */
};

typedef enum {
    SLOWLY_RISING,
    FAR_RISING, /* past the end of a thread's window */
    SCATTERED,
    ABOUT_THE_ENDS,
    PATTERN_COUNT,
} Pattern;

static Table bases_in(FxArena *arena, Pattern pattern, uint32_t length) {
    uint64_t seed = pattern + 1;
    const Table table = new_table(arena, ITEMS, 1);
    for (uint32_t i = 0; i < ITEMS; i++) {
        const uint32_t any = random_below(&seed, length);
        const uint32_t choices[] = {
            [SLOWLY_RISING] = i / 5 + any % 3 - 50,
            [FAR_RISING] = i / 4 * (length / (ITEMS / 4)) + any % 3,
            [SCATTERED] = i % 50 ? any : random_word(&seed),
            [ABOUT_THE_ENDS] = i / 64 % 2 * length + any % 90 - 45,
        };
        table.words[i] = choices[pattern];
    }
    return table;
}

/* Ten entries, so that they do not come in fours. One offset is negative. */
static void a_splat_adds_every_entry(void **state) {
    static const uint32_t strides[] = {37, -29U};
    FxArena arena = {0};
    Trial trial = {"splat", .kernel = {.dimensions = 1}};
    const Draft draft = {&arena, &trial.kernel};
    const uint32_t item = put_index(draft, 0);
    const uint32_t base = put_load(draft, FX_WORD, BASES, 0, item);
    for (uint32_t k = 0; k < 10; k++) {
        const uint32_t row =
            k < 2 ? base : put_op(draft, FX_OP_ADD, base, put_uniform(draft, k / 6));
        const uint32_t index = k % 2 ? put_op(draft, FX_OP_ADD, row, put_word(draft, k)) : row;
        const uint32_t word =
            put_op(draft, FX_OP_MUL, item, put_word(draft, 0x9e3779b9U * (k + 1)));
        PUT(draft, SCATTER, .op = FX_OP_ADD, .operands = {index, word}, .number = GRID,
            .column = k % COLUMNS);
    }
    for (Pattern pattern = 0; pattern < PATTERN_COUNT; pattern++) {
        const uint32_t length = pattern == FAR_RISING || pattern == SCATTERED ? 450001 : 1001;
        const Job job = {
            {ITEMS, 1, 1},
            strides,
            .tables = {bases_in(&arena, pattern, length), new_table(&arena, length, COLUMNS)}};
        FX_PUSH(&arena, trial.jobs, job);
    }
    assert_int_equal(rig_check(*state, &trial), 0);
    fx_arena_free(&arena);
}

static void check_gathers(Rig *rig, FxArena *arena, Trial *trial, uint32_t results) {
    const Table grid = new_table(arena, 1001, COLUMNS);
    for (uint32_t i = 0; i < grid.length * COLUMNS; i++)
        grid.words[i] = 0x9e3779b9U * (i + 1);
    for (Pattern pattern = SCATTERED; pattern < PATTERN_COUNT; pattern++) {
        const Job job = {{ITEMS, 1, 1},
                         .tables = {bases_in(arena, pattern, grid.length), grid,
                                    new_table(arena, ITEMS, results)}};
        FX_PUSH(arena, trial->jobs, job);
    }
    assert_int_equal(rig_check(rig, trial), 0);
}

/* In either order, and with three in a row. */
static void gathers_side_by_side_keep_to_the_column(void **state) {
    static const uint32_t orders[COLUMNS][3] = {{0, 1, 2}, {1, 0, 2}, {2, 1, 0}};
    FxArena arena = {0};
    Trial trial = {"pairs", .kernel = {.dimensions = 1}};
    const Draft draft = {&arena, &trial.kernel};
    uint32_t indices[3] = {put_load(draft, FX_WORD, BASES, 0, put_index(draft, 0))};
    for (uint32_t k = 1; k < 3; k++)
        indices[k] = put_op(draft, FX_OP_ADD, indices[k - 1], put_word(draft, 1));
    for (uint32_t k = 0; k < 3 * COLUMNS; k++)
        put_store(draft, GRID + 1, k,
                  put_load(draft, FX_WORD, GRID, k / 3, indices[orders[k / 3][k % 3]]));
    check_gathers(*state, &arena, &trial, 3 * COLUMNS);
    fx_arena_free(&arena);
}

/* Four in a row, six, and eight with gaps that start past their index and come out of order. */
static void gathers_of_a_run_keep_to_the_column(void **state) {
    enum {
        LOADS = 15
    };
    static const uint32_t loads[LOADS][2] = {{0, 0}, {0, 1},  {0, 2}, {0, 3}, {1, 0},
                                             {1, 2}, {1, 1},  {1, 3}, {1, 4}, {1, 5},
                                             {2, 3}, {2, 10}, {2, 5}, {2, 8}, {2, 11}};
    FxArena arena = {0};
    Trial trial = {"runs", .kernel = {.dimensions = 1}};
    const Draft draft = {&arena, &trial.kernel};
    const uint32_t base = put_load(draft, FX_WORD, BASES, 0, put_index(draft, 0));
    for (uint32_t k = 0; k < LOADS; k++) {
        const uint32_t index =
            loads[k][1] ? put_op(draft, FX_OP_ADD, base, put_word(draft, loads[k][1])) : base;
        put_store(draft, GRID + 1, k, put_load(draft, FX_WORD, GRID, loads[k][0], index));
    }
    check_gathers(*state, &arena, &trial, LOADS);
    fx_arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_splat_adds_every_entry),
        cmocka_unit_test(gathers_side_by_side_keep_to_the_column),
        cmocka_unit_test(gathers_of_a_run_keep_to_the_column),
    };
    return cmocka_run_group_tests(tests, rig_open, rig_close);
}
