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
        assert_int_equal(occurrences(&arena, &trial.kernel, "Queue queue"), variant == PLAIN);
        assert_int_equal(occurrences(&arena, &trial.kernel, "s_sift_flags"), variant == BY_FLAGS);
    }
    fx_arena_free(&arena);
}

static void a_search_broadcasts_and_blends_once(void **state) {
    (void)state;
    FxArena arena = {0};
    const FxKernel kernel = search_kernel(&arena, PLAIN);
    assert_int_equal(occurrences(&arena, &kernel, "s_load("), 1);
    assert_int_equal(occurrences(&arena, &kernel, "_where(m") +
                         occurrences(&arena, &kernel, "v_select_words(m"),
                     1);
    fx_arena_free(&arena);
}

/* How the search below departs from a loop that only feeds a walk. */
typedef enum {
    FED,
    GOES_ON,       /* the outer loop does not stop with the walk */
    READS_ROW,     /* the walk's body reads the outer counter */
    RANGE_CARRIED, /* a range depends on the walks before */
    NESTING_COUNT,
} Nesting;

static uint32_t put_square_distance(Draft draft, uint32_t slot, const uint32_t *center) {
    uint32_t sum = FX_NONE;
    for (uint32_t axis = 0; axis < 3; axis++) {
        const uint32_t other = put_load(draft, FX_FLOAT, 1, axis, slot);
        const uint32_t gap = put_op(draft, FX_OP_FSUB, other, center[axis]);
        const uint32_t square = put_op(draft, FX_OP_FMUL, gap, gap);
        sum = sum == FX_NONE ? square : put_op(draft, FX_OP_FADD, sum, square);
    }
    return sum;
}

/* Each point hashes those near it in 20 ranges, which start at different places, until the hash
 * says stop. Binding 0 holds the first ranges, binding 1 the points, and uniform 0 the squared
 * reach. */
static FxKernel nested_kernel(FxArena *arena, Nesting nesting) {
    FxKernel kernel = {.dimensions = 1};
    const Draft draft = {arena, &kernel};
    const uint32_t x = put_index(draft, 0);
    const uint32_t no = put_false(draft);
    const uint32_t limit = PUT(draft, UNIFORM, .type = FX_FLOAT);
    uint32_t range[3];
    uint32_t center[3];
    for (uint32_t i = 0; i < 3; i++) {
        range[i] = put_load(draft, FX_WORD, 0, i, x);
        center[i] = put_load(draft, FX_FLOAT, 1, i, x);
    }
    const uint32_t row = put_loop(draft, put_word(draft, 20));
    const uint32_t outer = PUT(draft, CARRY, .type = FX_WORD, .operands = {x});
    const uint32_t earlier =
        put_op(draft, FX_OP_AND, nesting == RANGE_CARRIED ? outer : row, put_word(draft, 31));
    const uint32_t from = put_op(draft, FX_OP_SUB, range[0], earlier);
    const uint32_t slot = PUT(draft, LOOP, .type = FX_WORD, .number = FX_LOOP_SHARED,
                              .operands = {from, range[1], range[2]});
    const uint32_t carry = PUT(draft, CARRY, .type = FX_WORD, .operands = {outer});
    const uint32_t flag = PUT(draft, CARRY, .type = FX_BOOL, .operands = {no});
    const uint32_t is_near =
        put_op(draft, FX_OP_FLT, put_square_distance(draft, slot, center), limit);
    PUT(draft, IF, .operands = {is_near});
    uint32_t hash = put_op(draft, FX_OP_ADD, carry, nesting == READS_ROW ? row : slot);
    for (uint32_t round = 0; round < 8; round++)
        hash =
            put_op(draft, FX_OP_ADD, put_op(draft, FX_OP_MUL, hash, put_word(draft, 69069)), slot);
    const uint32_t is_done = put_op(draft, FX_OP_ULT, hash, put_word(draft, 1U << 24));
    PUT(draft, ELSE, .number = 0);
    PUT(draft, END_IF, .number = 0);
    const uint32_t next = PUT(draft, MERGE, .type = FX_WORD, .operands = {hash, carry});
    const uint32_t stop = PUT(draft, MERGE, .type = FX_BOOL, .operands = {is_done, no});
    PUT(draft, END_LOOP, .operands = {stop});
    const uint32_t walked = PUT(draft, RESULT, .type = FX_WORD, .operands = {carry});
    const uint32_t has_stopped = PUT(draft, RESULT, .type = FX_BOOL, .operands = {flag});
    PUT(draft, END_LOOP, .operands = {nesting == GOES_ON ? no : has_stopped});
    kernel.code.items[carry].operands[1] = next;
    kernel.code.items[flag].operands[1] = stop;
    kernel.code.items[outer].operands[1] = walked;
    put_store(draft, 2, 0, PUT(draft, RESULT, .type = FX_WORD, .operands = {outer}));
    return kernel;
}

/* Points of a lattice, so that many pairs are a rounding away from the reach. Every eighth lies
 * `far` off, which puts the origin of a rough test far from the rest. */
static Job nested_job(FxArena *arena, float spacing, float far, float limit) {
    Job job = search_job(arena, PLAIN);
    const uint32_t count = job.extent[0] = 400;
    uint64_t seed = 11;
    job.tables[1] = new_table(arena, count, 3);
    job.tables[2] = new_table(arena, count, 1);
    for (uint32_t x = 0; x < count; x++)
        for (uint32_t axis = 0; axis < 3; axis++)
            table_column(&job.tables[1], axis)[x] =
                bits_of((float)(1 + random_below(&seed, 4)) * spacing + (x % 8 ? 0 : far));
    uint32_t *uniform = FX_NEW(arena, uint32_t, 1);
    *uniform = bits_of(limit);
    job.uniforms = uniform;
    return job;
}

static void nested_searches_give_the_reference_bits(void **state) {
    static const float cases[][3] = {
        {0.1F, 0, 0.03F},    {0.1F, 777.7F, 0.0200001F}, {1, 1e30F, 2.5F},
        {1e-15F, 0, 2e-30F}, {1e18F, 1e19F, 3e36F},      {8e37F, -3.3e38F, 1},
    };
    FxArena arena = {0};
    for (Nesting nesting = 0; nesting < NESTING_COUNT; nesting++) {
        Trial trial = {fx_format(&arena, "nesting %d", (int)nesting),
                       .kernel = nested_kernel(&arena, nesting)};
        for (size_t i = 0; i < (nesting == FED ? FX_COUNT_OF(cases) : 1); i++)
            FX_PUSH(&arena, trial.jobs, nested_job(&arena, cases[i][0], cases[i][1], cases[i][2]));
        assert_int_equal(rig_check(*state, &trial), 0);
        assert_int_equal(occurrences(&arena, &trial.kernel, "v_near_balls("), 1);
        assert_int_equal(occurrences(&arena, &trial.kernel, "s_lists_more("), nesting == FED);
    }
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
        cmocka_unit_test(nested_searches_give_the_reference_bits),
        cmocka_unit_test(a_loop_over_a_tile_has_no_masks),
    };
    return cmocka_run_group_tests(tests, rig_open, rig_close);
}
