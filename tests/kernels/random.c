/* Random kernels give the reference's words on every device. With one seed in $FX_TEST_SEEDS, the
 * kernel is printed. */
#include "tests/kernels/generate.h"

#include "compiler/backend_c/c.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

static void random_kernels(void **state) {
    uint32_t first;
    uint32_t last;
    seed_range(4, &first, &last);
    uint32_t jobs = 0;
    uint32_t unsure = 0;
    for (uint64_t seed = first; seed <= last; seed++) {
        FxArena arena = {0};
        const Trial trial = generate_trial(&arena, (uint32_t)seed);
        if (first == last) {
            FxText text = fx_text(&arena);
            fx_kernel_print(&trial.kernel, &text);
            puts(text.data);
        }
        jobs += trial.jobs.count;
        unsure += rig_check(*state, &trial);
        fx_arena_free(&arena);
    }
    assert_true(unsure <= jobs / 10);
}

/* Checks those of some kernels whose C has the macro. */
static void check_twins(void **state, uint32_t seeds, bool is_hot, const char *macro) {
    uint32_t first;
    uint32_t last;
    seed_range(seeds, &first, &last);
    uint32_t checked = 0;
    for (uint64_t seed = first; seed <= last; seed++) {
        FxArena arena = {0};
        Trial trial = generate_twinned_trial(&arena, (uint32_t)seed);
        trial.kernel.is_hot = is_hot;
        if (strstr((const char *)fx_c_emit(&arena, &trial.kernel).data, macro))
            checked += trial.jobs.count - rig_check(*state, &trial);
        fx_arena_free(&arena);
    }
    assert_true(checked > 0);
}

static void random_kernels_two_vectors_at_a_time(void **state) {
    check_twins(state, 1, false, "FX_TWIN");
}

/* Rows of 2,053, 70 and 35 elements end within a gang, and so do the threads' shares of them. */
static void random_kernels_in_gangs(void **state) {
    check_twins(state, 3, true, "FX_GANG");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(random_kernels),
                                       cmocka_unit_test(random_kernels_two_vectors_at_a_time),
                                       cmocka_unit_test(random_kernels_in_gangs)};
    return cmocka_run_group_tests(tests, rig_open_with_cramped, rig_close);
}
