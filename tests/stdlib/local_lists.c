/* Lists that are written at indices that vary, against plain C, in a kernel and on the host. */
#include "tests/stdlib/stage.h"

#include <stdlib.h>

typedef struct {
    double sorted[12], digest, counts[5], grid[3][2][2], parts[3], matrix[2][2], seen[3];
} Results;

typedef union {
    Results named;
    double all[sizeof(Results) / sizeof(double)];
} Row;

static int drawn(int number, int k) {
    return (37 * number + 11 * k * k + 5 * k * number) % 101;
}

static int ascending(const void *a, const void *b) {
    return (int)(*(const double *)a - *(const double *)b);
}

static int pieces(int from, int to, int digest) {
    const int middle = (from + to) / 2;
    return to - from <= 3 ? (digest * 31 + to) % 10007
                          : pieces(middle, to, pieces(from, middle, digest));
}

static bool is_under(int index, int count) {
    return index >= 0 && index < count;
}

static Results results(int number) {
    Results results = {.digest = pieces(0, drawn(number, 1), 0),
                       .grid = {{{0, 0}, {0, 1}}, {{1, 0}, {1, 1}}, {{2, 0}, {2, 1}}},
                       .matrix = {{1, 0}, {0, 1}}};
    for (int k = 0; k < 12; k++)
        results.sorted[k] = drawn(number, k);
    qsort(results.sorted, 12, sizeof(double), ascending);
    for (int k = 0; k < 20; k++) {
        const int n = drawn(number, k);
        if (is_under(n % 7 - 1, 5))
            results.counts[n % 7 - 1] += 0.5;
        if (n % 2 == 0 && is_under(n % 5 - 1, 3) && is_under(k % 4 - 1, 2))
            results.grid[n % 5 - 1][k % 4 - 1][1] += n;
        if (n % 2 == 1 && is_under(n % 5 - 1, 3))
            results.parts[n % 5 - 1] = k;
        if (is_under(n % 4 - 1, 2) && k % 3 < 2)
            results.matrix[n % 4 - 1][k % 3] -= 1;
        if (is_under(n - 1, 3))
            results.seen[n - 1] = 1;
    }
    return results;
}

static int open_scene(void **state) {
    *state = stage_open_file("tests/stdlib/scenes/local_lists.fx", NULL);
    return 0;
}

static void a_sort_a_stack_and_tallies_match(void **state) {
    const Table kernel = stage_read(*state, "in_kernel", 0);
    for (uint32_t row = 0; row < kernel.rows; row++) {
        const Row expected = {results((int)row)};
        const Table host = stage_read(*state, "on_host", row);
        assert_int_equal(kernel.columns, FX_COUNT_OF(expected.all));
        for (uint32_t i = 0; i < kernel.columns; i++) {
            assert_near(cell_at(kernel, row, i), expected.all[i], 0);
            assert_near(cell_at(host, i, 0), expected.all[i], 0);
        }
    }
}

static void a_param_that_is_an_index_stays_data(void **state) {
    for (int chosen = -1; chosen <= 3; chosen++) {
        SET(*state, "chosen", chosen);
        for (uint32_t i = 0; i < 3; i++)
            assert_near(cell_at(stage_read(*state, "by_param", 0), 0, i), 7 * (chosen == (int)i),
                        0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(a_sort_a_stack_and_tallies_match),
        STAGE_TEST(a_param_that_is_an_index_stays_data),
    };
    return RUN_STAGE_TESTS(tests, open_scene);
}
