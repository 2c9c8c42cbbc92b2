/* Outlining, splitting and inlining change no word and no count, and keep code short. */
#include "compiler/ir/kernel/functions.h"
#include "tests/kernels/draft.h"
#include "tests/kernels/generate.h"
#include "tests/kernels/reference.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static const FxOutlineRule eager_rule = {.least_length = 3};

static uint32_t count_of(const FxKernel *kernel, FxInstKind kind) {
    uint32_t count = 0;
    for (uint32_t at = 0; at < kernel->code.count; at++)
        count += kernel->code.items[at].kind == kind;
    return count;
}

static FxKernel flattened(FxArena *arena, const FxKernel *kernel) {
    bool *all = FX_NEW(arena, bool, kernel->code.count);
    memset(all, true, kernel->code.count);
    return fx_kernel_inline(arena, kernel, all);
}

static void expect_same_results(FxArena *arena, const Trial *trial, const FxKernel *other) {
    FxError error;
    if (fx_kernel_verify(other, &error) != FX_OK)
        fail_msg("%s: %s", trial->name, error.message);
    const Job *job = &trial->jobs.items[trial->jobs.count - 1];
    Job want = copy_job(arena, job);
    Job got = copy_job(arena, job);
    reference_run(&trial->kernel, &want);
    reference_run(other, &got);
    bool is_same = memcmp(got.counters, want.counters, sizeof want.counters) == 0;
    for (uint32_t i = 0; i < trial->kernel.bindings.count; i++)
        is_same &= memcmp(got.tables[i].words, want.tables[i].words,
                          sizeof(uint32_t) * want.tables[i].length * want.tables[i].columns) == 0;
    if (!is_same)
        fail_msg("%s gives other results", trial->name);
}

static void random_kernels_keep_their_results(void **state) {
    (void)state;
    uint32_t first;
    uint32_t last;
    seed_range(100, &first, &last);
    uint32_t outlines = 0;
    uint32_t pieces = 0;
    for (uint64_t seed = first; seed <= last; seed++) {
        FxArena arena = {0};
        const Trial trial = generate_trial(&arena, (uint32_t)seed);
        const FxKernel flat = flattened(&arena, &trial.kernel);
        assert_int_equal(count_of(&flat, FX_INST_CALL), 0);
        expect_same_results(&arena, &trial, &flat);
        const FxKernel outlined = fx_kernel_outline(&arena, &flat, eager_rule);
        outlines += count_of(&outlined, FX_INST_FUNCTION);
        expect_same_results(&arena, &trial, &outlined);
        const FxKernel split = fx_kernel_split(&arena, &outlined, 8 + (uint32_t)seed % 40);
        pieces += count_of(&split, FX_INST_FUNCTION) - count_of(&outlined, FX_INST_FUNCTION);
        expect_same_results(&arena, &trial, &split);
        fx_arena_free(&arena);
    }
    assert_true(outlines > 0 && pieces > 0);
}

/* So that loops, loads and counts run in functions, under their callers' masks. */
static void devices_agree_on_a_kernel_in_pieces(void **state) {
    uint32_t first;
    uint32_t last;
    seed_range(1, &first, &last);
    for (uint64_t seed = first; seed <= last; seed++) {
        FxArena arena = {0};
        Trial trial = generate_trial(&arena, (uint32_t)seed);
        trial.kernel = fx_kernel_split(&arena, &trial.kernel, 40);
        assert_true(rig_check(*state, &trial) < trial.jobs.count);
        fx_arena_free(&arena);
    }
}

/* A C compiler that knew both factors would keep their product, which is subnormal. */
static void constants_do_not_fold_through_a_call(void **state) {
    FxArena arena = {0};
    Trial trial = {"tiny product", .kernel = {.dimensions = 1}};
    const Draft draft = {&arena, &trial.kernel};
    const uint32_t function = PUT(draft, FUNCTION, .type = FX_VOID);
    const uint32_t factor = PUT(draft, PARAMETER, FX_FLOAT, .number = FX_PARAMETER_UNIFORM);
    const uint32_t product = put_op(draft, FX_OP_FMUL, factor, put_float(draft, 0x1p-70F));
    const uint32_t is_lost = put_op(draft, FX_OP_FEQ, product, put_float(draft, 0));
    const uint32_t given = PUT(draft, RETURN, .operands = {is_lost});
    PUT(draft, END_FUNCTION, .type = FX_VOID);
    const uint32_t tiny = put_float(draft, 0x1p-70F);
    PUT(draft, CALL, .number = function);
    PUT(draft, ARGUMENT, .operands = {tiny});
    put_store(draft, 0, 0, put_as_word(draft, PUT(draft, RETURNED, FX_BOOL, .number = given)));
    FX_PUSH(&arena, trial.jobs, (Job){.extent = {3, 1, 1}, .tables = {new_table(&arena, 3, 1)}});
    assert_int_equal(rig_check(*state, &trial), 0);
    fx_arena_free(&arena);
}

/* Carries and merges name what a call returns before the call is written. The loop's range is
 * known, and it steps by 3. */
static void results_reach_carries_and_merges(void **state) {
    FxArena arena = {0};
    Trial trial = {"two results", .kernel = {.dimensions = 1}};
    const Draft draft = {&arena, &trial.kernel};
    const uint32_t function = PUT(draft, FUNCTION, .type = FX_VOID);
    const uint32_t word = PUT(draft, PARAMETER, .type = FX_WORD);
    const uint32_t square = put_op(draft, FX_OP_MUL, word, word);
    const uint32_t twice = put_op(draft, FX_OP_ADD, word, word);
    const uint32_t given = PUT(draft, RETURN, .operands = {square});
    PUT(draft, RETURN, .operands = {twice});
    PUT(draft, END_FUNCTION, .type = FX_VOID);

    const uint32_t x = put_index(draft, 0);
    const uint32_t range[] = {put_word(draft, 7), put_word(draft, 14), put_word(draft, 3)};
    const uint32_t loop = PUT(draft, LOOP, FX_WORD, .operands = {range[0], range[1], range[2]});
    const uint32_t carry = PUT(draft, CARRY, FX_WORD, .operands = {x});
    uint32_t value = put_op(draft, FX_OP_ADD, carry, loop);
    for (uint32_t call = 0; call < 2; call++) {
        if (call == 0)
            PUT(draft, IF, .operands = {put_op(draft, FX_OP_ULT, x, loop)});
        PUT(draft, CALL, .number = function);
        PUT(draft, ARGUMENT, .operands = {value});
        PUT(draft, RETURNED, FX_WORD, .number = given);
        value = PUT(draft, RETURNED, FX_WORD, .number = given + 1) - call;
        if (call == 0) {
            PUT(draft, ELSE, .type = FX_VOID);
            PUT(draft, END_IF, .type = FX_VOID);
            value = PUT(draft, MERGE, FX_WORD, .operands = {value, carry});
        }
    }
    trial.kernel.code.items[carry].operands[1] = value;
    PUT(draft, END_LOOP, .operands = {PUT(draft, CONSTANT, .type = FX_BOOL)});
    put_store(draft, 0, 0, PUT(draft, RESULT, FX_WORD, .operands = {carry}));
    FX_PUSH(&arena, trial.jobs, (Job){.extent = {21, 1, 1}, .tables = {new_table(&arena, 21, 1)}});
    assert_int_equal(rig_check(*state, &trial), 0);
    fx_arena_free(&arena);
}

/* Twice `rounds` instructions, which are unlike those for any other `flavour`. */
static uint32_t put_chain(Draft draft, uint32_t value, uint32_t rounds, uint32_t flavour) {
    const uint32_t factor = PUT(draft, UNIFORM, FX_WORD, .number = draft.kernel->uniform_count);
    for (uint32_t i = 0; i < rounds; i++)
        value = put_op(draft, FX_OP_XOR, put_op(draft, FX_OP_MUL, value, factor),
                       put_word(draft, flavour * rounds + i));
    return value;
}

/* Each copy has its own uniform, and its own instructions before it. */
static FxKernel repeating_kernel(FxArena *arena, uint32_t copies, uint32_t rounds) {
    FxKernel kernel = {.dimensions = 1};
    const Draft draft = {arena, &kernel};
    uint32_t value = put_load(draft, FX_WORD, 0, 0, put_index(draft, 0));
    for (uint32_t i = 0; i < copies; i++)
        value = put_chain(draft, put_op(draft, FX_OP_ADD, value, put_word(draft, i)), rounds, 0);
    put_store(draft, 1, 0, value);
    return kernel;
}

static void a_repeated_body_is_written_once_if_it_is_long(void **state) {
    (void)state;
    FxArena arena = {0};
    FxKernel kernel = repeating_kernel(&arena, 30, 100);
    kernel = fx_kernel_outline(&arena, &kernel, fx_outline_rule);
    assert_int_equal(count_of(&kernel, FX_INST_FUNCTION), 1);
    assert_int_equal(count_of(&kernel, FX_INST_PARAMETER), 2);
    assert_int_equal(count_of(&kernel, FX_INST_CALL), 30);
    assert_int_equal(count_of(&kernel, FX_INST_OP), 200 + 30);
    kernel = repeating_kernel(&arena, 30, 10);
    assert_ptr_equal(fx_kernel_outline(&arena, &kernel, fx_outline_rule).code.items,
                     kernel.code.items);
    fx_arena_free(&arena);
}

/* As `among` writes them: each branch is in the else of the one before. */
static uint32_t put_branches(Draft draft, uint32_t x, uint32_t count) {
    if (count == 0)
        return x;
    PUT(draft, IF, .operands = {put_op(draft, FX_OP_EQ, x, put_word(draft, count))});
    const uint32_t chosen = put_chain(draft, x, 20, count);
    PUT(draft, ELSE, .type = FX_VOID);
    const uint32_t other = put_branches(draft, x, count - 1);
    PUT(draft, END_IF, .type = FX_VOID);
    return PUT(draft, MERGE, FX_WORD, .operands = {chosen, other});
}

static void no_function_stays_long(void **state) {
    (void)state;
    FxArena arena = {0};
    FxKernel kernel = {.dimensions = 1};
    const Draft draft = {&arena, &kernel};
    const uint32_t chosen = put_branches(draft, put_index(draft, 0), 1000);
    put_store(draft, 0, 0, put_chain(draft, chosen, 10000, 2));
    const uint32_t ops = count_of(&kernel, FX_INST_OP);
    kernel = fx_kernel_split(&arena, &kernel, FX_SPLIT_PIECE);
    assert_int_equal(count_of(&kernel, FX_INST_OP), ops);
    assert_in_range(count_of(&kernel, FX_INST_FUNCTION), 1, 4 * ops / FX_SPLIT_PIECE);
    for (uint32_t at = 0, length = 0; at < kernel.code.count; at++) {
        const FxInst *inst = &kernel.code.items[at];
        length = inst->kind == FX_INST_END_FUNCTION ? 0 : length + !fx_inst_is_global(inst);
        assert_in_range(length, 0, FX_SPLIT_PIECES * FX_SPLIT_PIECE);
    }
    fx_arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_kernels_keep_their_results),
        cmocka_unit_test(devices_agree_on_a_kernel_in_pieces),
        cmocka_unit_test(constants_do_not_fold_through_a_call),
        cmocka_unit_test(results_reach_carries_and_merges),
        cmocka_unit_test(a_repeated_body_is_written_once_if_it_is_long),
        cmocka_unit_test(no_function_stays_long),
    };
    return cmocka_run_group_tests(tests, rig_open, rig_close);
}
