/* The emitter picks the cheap form where it may, and only there. */
#include "tests/cpu/support.h"

#include "tests/kernels/rig.h"

static uint32_t occurrences(FxArena *arena, const FxKernel *kernel, const char *text) {
    uint32_t count = 0;
    const char *source = plan_of(arena, kernel, 1).kernels.items[0].source.data;
    for (; (source = strstr(source, text)); source++)
        count++;
    return count;
}

static void loads_follow_the_shape_of_their_index(void **state) {
    (void)state;
    static const struct {
        FxOp op;
        uint32_t constant;
        const char *form;
    } cases[] = {
        {FX_OP_ADD, 3, "v_load("},    {FX_OP_SUB, 3, "v_load("},     {FX_OP_AND, 63, "v_load("},
        {FX_OP_UREM, 48, "v_load("},  {FX_OP_SHR, 4, "s_load("},     {FX_OP_SAR, 5, "s_load("},
        {FX_OP_SDIV, 32, "s_load("},  {FX_OP_AND, ~15U, "s_load("},  {FX_OP_SHR, 3, "v_gather("},
        {FX_OP_SHR, 32, "v_gather("}, {FX_OP_UDIV, 24, "v_gather("}, {FX_OP_AND, 7, "v_gather("},
        {FX_OP_UREM, 0, "v_gather("}, {FX_OP_MUL, 2, "v_gather("},
    };
    for (size_t i = 0; i < FX_COUNT_OF(cases); i++) {
        FxArena arena = {0};
        FxKernel kernel = {.dimensions = 1};
        const Draft draft = {&arena, &kernel};
        const uint32_t x = put_index(draft, 0);
        const uint32_t index = put_op(draft, cases[i].op, x, put_word(draft, cases[i].constant));
        put_store(draft, 1, 0, put_load(draft, FX_WORD, 0, 0, index));
        assert_int_equal(occurrences(&arena, &kernel, cases[i].form), 1);
        fx_arena_free(&arena);
    }
}

/* How the search below departs from a loop that can be sifted. */
typedef enum {
    PLAIN,
    BY_TILE,      /* its range and its test are the same for 16 elements */
    COUNTS_ALL,   /* an iteration that fails the test has an effect */
    CARRIES_ALL,  /* or changes a carry */
    MAY_STOP_ALL, /* or may stop the loop */
    FLAGS_ALL,    /* or clears a flag that does not stop it */
    TEST_CARRIED, /* the test depends on earlier iterations */
    BY_FLAGS,     /* by tile, with a test of flags that many iterations take at once */
    VARIANT_COUNT,
} Variant;

/* Each element folds the candidates in its range that are near it into a hash, until the hash says
 * stop. Binding 0 holds ranges, and binding 1 candidates. */
static FxKernel search_kernel(FxArena *arena, Variant variant) {
    FxKernel kernel = {.dimensions = 1};
    const Draft draft = {arena, &kernel};
    const uint32_t x = put_index(draft, 0);
    const bool is_by_tile = variant == BY_TILE || variant == BY_FLAGS;
    const uint32_t own = is_by_tile ? put_op(draft, FX_OP_SHR, x, put_word(draft, 4)) : x;
    const uint32_t no = PUT(draft, CONSTANT, .type = FX_BOOL);
    uint32_t range[3];
    for (uint32_t i = 0; i < 3; i++)
        range[i] = put_load(draft, FX_WORD, 0, i, own);
    const uint32_t one = put_word(draft, 1);
    const uint32_t wanted = put_op(draft, FX_OP_SHL, one, x);
    if (variant == BY_FLAGS)
        range[2] = one;
    const uint32_t iteration = PUT(draft, LOOP, .type = FX_WORD, .number = FX_LOOP_SHARED,
                                   .operands = {range[0], range[1], range[2]});
    const uint32_t carry = PUT(draft, CARRY, .type = FX_WORD, .operands = {x});
    const uint32_t flag = PUT(draft, CARRY, .type = FX_BOOL, .operands = {no});
    const uint32_t candidate = put_load(draft, FX_WORD, 1, 0, iteration);
    const uint32_t gap = put_op(draft, FX_OP_XOR, candidate, variant == TEST_CARRIED ? carry : own);
    const uint32_t masked = put_op(draft, FX_OP_AND, gap, put_word(draft, 31));
    const uint32_t is_near = put_op(draft, FX_OP_ULT, masked, put_word(draft, 3));
    uint32_t test = put_op(draft, FX_OP_BOTH, is_near, put_op(draft, FX_OP_NE, iteration, own));
    if (variant == BY_FLAGS) {
        const uint32_t shared = put_op(draft, FX_OP_AND, candidate, wanted);
        test = put_op(draft, FX_OP_NE, shared, put_word(draft, 0));
    }

    PUT(draft, IF, .operands = {test});
    uint32_t hash = put_op(draft, FX_OP_ADD, carry, iteration);
    for (uint32_t round = 0; round < 8; round++)
        hash =
            put_op(draft, FX_OP_ADD, put_op(draft, FX_OP_MUL, hash, put_word(draft, 69069)), gap);
    const uint32_t is_done = put_op(draft, FX_OP_ULT, hash, put_word(draft, 1U << 29));
    PUT(draft, COUNT, .number = 1, .operands = {is_done});
    PUT(draft, ELSE, .number = 0);
    PUT(draft, END_IF, .number = 0);
    const uint32_t next = PUT(draft, MERGE, .type = FX_WORD,
                              .operands = {hash, variant == CARRIES_ALL ? gap : carry});
    uint32_t stop = PUT(draft, MERGE, .type = FX_BOOL, .operands = {is_done, no});

    const uint32_t is_odd_one = put_op(draft, FX_OP_ULT, candidate, put_word(draft, 1U << 27));
    if (variant == COUNTS_ALL)
        PUT(draft, COUNT, .number = 2, .operands = {is_odd_one});
    if (variant == MAY_STOP_ALL)
        stop = put_op(draft, FX_OP_EITHER, stop, is_odd_one);
    if (variant == BY_FLAGS)
        stop = put_op(draft, FX_OP_EITHER, stop, flag);
    kernel.code.items[carry].operands[1] = next;
    kernel.code.items[flag].operands[1] = variant == FLAGS_ALL ? test : stop;
    PUT(draft, END_LOOP, .operands = {is_by_tile ? no : stop});
    const uint32_t result = PUT(draft, RESULT, .type = FX_WORD, .operands = {carry});
    const uint32_t is_flagged = PUT(draft, RESULT, .type = FX_BOOL, .operands = {flag});
    put_store(draft, 2, 0,
              put_select(draft, is_flagged, put_op(draft, FX_OP_ADD, result, result), result));
    return kernel;
}

/* Runs of elements whose ranges overlap, lie apart, step alike or differently, or end at the top
 * of the words. */
static Job search_job(FxArena *arena, Variant variant) {
    enum {
        COUNT = 2003
    };
    uint64_t seed = 7;
    Job job = {.extent = {COUNT, 1, 1},
               .tables = {new_table(arena, COUNT, 3), new_table(arena, COUNT, 1),
                          new_table(arena, COUNT, 1)}};
    for (uint32_t x = 0; x < COUNT; x++) {
        const uint32_t style = x / 40 % 7;
        const uint32_t any = random_below(&seed, COUNT);
        const uint32_t starts[] = {x / 5 * 5 - 30,
                                   any,
                                   x / 11 * 11,
                                   x + any % 4,
                                   INT32_MAX - any % 99,
                                   any % 2 ? x : (uint32_t)INT32_MIN,
                                   x / 4 * 4 + (any % 5 == 0)};
        const uint32_t steps[] = {
            1, 0, 1 + x / 11 % 3, any % 4 - 1, 1 + any % 2 * 70, 1, 2U << x / 23 % 2};
        const uint32_t length = random_below(&seed, x % 7 ? 150 : 2);
        table_column(&job.tables[0], 0)[x] = starts[style];
        table_column(&job.tables[0], 1)[x] = style == 4 ? INT32_MAX : starts[style] + length;
        table_column(&job.tables[0], 2)[x] = steps[style];
        const uint32_t word = random_word(&seed);
        job.tables[1].words[x] = variant == BY_FLAGS ? 1U << word % 32 : word;
    }
    return job;
}

static void searches_give_the_reference_bits(void **state) {
    FxArena arena = {0};
    for (Variant variant = 0; variant < VARIANT_COUNT; variant++) {
        Trial trial = {fx_format(&arena, "search %d", (int)variant),
                       .kernel = search_kernel(&arena, variant)};
        FX_PUSH(&arena, trial.jobs, search_job(&arena, variant));
        assert_int_equal(rig_check(*state, &trial), 0);
        assert_int_equal(occurrences(&arena, &trial.kernel, "Sieve"),
                         variant == PLAIN || variant == BY_FLAGS);
        assert_int_equal(occurrences(&arena, &trial.kernel, "s_sift_flags"), variant == BY_FLAGS);
    }
    fx_arena_free(&arena);
}

static void a_search_broadcasts_and_blends_once(void **state) {
    (void)state;
    FxArena arena = {0};
    const FxKernel kernel = search_kernel(&arena, PLAIN);
    assert_int_equal(occurrences(&arena, &kernel, "v_gather("), 0);
    /* It is written twice: for machines that can pick, and for the rest. */
    assert_int_equal(occurrences(&arena, &kernel, "v_pick(stash"), 1);
    assert_int_equal(occurrences(&arena, &kernel, "v_select_words(m"), 2);
    fx_arena_free(&arena);
}

static void a_loop_over_a_tile_has_no_masks(void **state) {
    (void)state;
    FxArena arena = {0};
    const FxKernel kernel = search_kernel(&arena, BY_TILE);
    assert_int_equal(occurrences(&arena, &kernel, "s_load("), 4);
    assert_int_equal(occurrences(&arena, &kernel, "v_select_words(m"), 0);
    assert_int_equal(occurrences(&arena, &kernel, "v_any("), 0);
    fx_arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(loads_follow_the_shape_of_their_index),
        cmocka_unit_test(searches_give_the_reference_bits),
        cmocka_unit_test(a_search_broadcasts_and_blends_once),
        cmocka_unit_test(a_loop_over_a_tile_has_no_masks),
    };
    return cmocka_run_group_tests(tests, rig_open, rig_close);
}
