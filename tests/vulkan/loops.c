/* Loops run whole on a driver that caps them, as lavapipe 22 does at 65,535 iterations.
 * tests/kernels/random.c suspends kernels of every shape, after a few iterations. */
#include "compiler/backend_spirv/spirv.h"
#include "runtime/vulkan/device.h"
#include "runtime/vulkan/resumable.h"
#include "tests/vulkan/fixture.h"

#include <stdlib.h>

/* Element 5 runs an inner loop in an outer one, and counts the iterations. */
static FxKernelCode *nested_loops(Fixture *fixture) {
    const Draft draft = new_draft(fixture, 1);
    const uint32_t no = put_false(draft);
    const uint32_t zero = put_word(draft, 0);
    const uint32_t five = put_word(draft, 5);
    const uint32_t is_chosen = put_op(draft, FX_OP_EQ, put_index(draft, 0), five);
    put_loop(draft, put_select(draft, is_chosen, put_uniform(draft, 0), zero));
    put_loop(draft, put_uniform(draft, 1));
    put_count(draft, 1);
    PUT(draft, END_LOOP, .operands = {no});
    PUT(draft, END_LOOP, .operands = {no});
    return compile(fixture, draft);
}

/* Each case has a new kernel, which has not been cut short yet. */
static void every_iteration_counts_once(void **state) {
    static const uint32_t iterations[][2] = {{1, 60000}, {1, 65532}, {1, 65533},  {1, 65534},
                                             {1, 65535}, {1, 65536}, {1, 200000}, {300, 300},
                                             {70000, 1}, {2, 40000}, {3, 3}};
    Fixture *fixture = *state;
    const FxKernelCode *code = nested_loops(fixture);
    for (uint32_t i = 0; i < FX_COUNT_OF(iterations); i++) {
        CALL(fixture, dispatch,
             &(FxDispatch){load(fixture, code), {20, 1, 1}, NULL, iterations[i]});
        assert_int_equal(counted(fixture, 1), iterations[i][0] * iterations[i][1]);
    }
}

/* An element takes `lengths[place]` iterations. Each stirs a word, adds to a float and scatters. */
static FxDeviceKernel *long_walks(Fixture *fixture, uint32_t dimensions) {
    const Draft draft = new_draft(fixture, dimensions);
    uint32_t place = put_index(draft, dimensions - 1);
    for (uint32_t axis = dimensions - 1; axis-- > 0;) {
        const uint32_t row = put_op(draft, FX_OP_MUL, place, put_uniform(draft, axis));
        place = put_op(draft, FX_OP_ADD, row, put_index(draft, axis));
    }
    const uint32_t no = put_false(draft);
    const uint32_t one = put_word(draft, 1);
    const uint32_t factor = put_word(draft, 69069);
    const uint32_t tenth = put_float(draft, 0.1F);
    PUT(draft, SCATTER, .op = FX_OP_ADD, .number = 2, .operands = {place, one});
    const uint32_t counter = put_loop(draft, put_load(draft, FX_WORD, 0, 0, place));
    const uint32_t word = PUT(draft, CARRY, .type = FX_WORD, .operands = {place});
    const uint32_t real = PUT(draft, CARRY, .type = FX_FLOAT, .operands = {tenth});
    const uint32_t stirred =
        put_op(draft, FX_OP_ADD, put_op(draft, FX_OP_MUL, word, factor), counter);
    const uint32_t grown = put_op(draft, FX_OP_FADD, real, tenth);
    draft.kernel->code.items[word].operands[1] = stirred;
    draft.kernel->code.items[real].operands[1] = grown;
    PUT(draft, SCATTER, .op = FX_OP_ADD, .number = 2, .operands = {place, one});
    PUT(draft, END_LOOP, .operands = {no});
    const uint32_t last_word = PUT(draft, RESULT, .type = FX_WORD, .operands = {word});
    const uint32_t last_real = PUT(draft, RESULT, .type = FX_FLOAT, .operands = {real});
    PUT(draft, SCATTER, .op = FX_OP_ADD, .number = 2, .operands = {place, last_word});
    put_store(draft, 1, 0, put_as_word(draft, last_real));
    return load(fixture, compile(fixture, draft));
}

static void check_walks(Fixture *fixture, uint32_t dimensions, const uint32_t extent[3]) {
    const uint32_t count = extent[0] * extent[1] * extent[2];
    uint32_t *lengths = new_words(fixture, count);
    uint32_t *reals = new_words(fixture, count);
    uint32_t *sums = new_words(fixture, count);
    for (uint32_t place = 0; place < count; place++) {
        const bool is_long = place == count - 1 || place % (count / 3) == count / 7;
        lengths[place] = is_long ? 66000 + random_below(&fixture->random, 30000) : place % 3;
        uint32_t word = place;
        float real = 0.1F;
        for (uint32_t i = 0; i < lengths[place]; i++) {
            word = word * 69069 + i;
            real += 0.1F;
        }
        reals[place] = bits_of(real);
        sums[place] = lengths[place] + 1 + lengths[place] + word;
    }
    const FxDeviceColumn stored = new_column(fixture, count, NULL);
    const FxDeviceColumn scattered = new_column(fixture, count, lengths);
    FxDeviceBuffer *buffers[] = {new_column(fixture, count, lengths).buffer, stored.buffer,
                                 scattered.buffer};
    const FxDispatch dispatch = {
        long_walks(fixture, dimensions), {extent[0], extent[1], extent[2]}, buffers, extent};
    CALL(fixture, dispatch, &dispatch);
    expect_column(fixture, stored, reals, "the floats");
    expect_column(fixture, scattered, sums, "the scattered sums");
}

static void long_walks_keep_their_values(void **state) {
    check_walks(*state, 1, (uint32_t[]){1000, 1, 1});
    check_walks(*state, 3, (uint32_t[]){19, 13, 11});
}

/* Its records do not fit in memory at once. */
static void large_grid_runs_in_slices(void **state) {
    check_walks(*state, 2, (uint32_t[]){1100, 900, 1});
}

/* No element is near the cap, but each is busy while its neighbours wait. */
static void neighbours_share_the_cap(void **state) {
    Fixture *fixture = *state;
    const Draft draft = new_draft(fixture, 1);
    const uint32_t no = put_false(draft);
    const uint32_t zero = put_word(draft, 0);
    const uint32_t turn = put_loop(draft, put_uniform(draft, 0));
    const uint32_t is_busy = put_op(draft, FX_OP_EQ, turn, put_index(draft, 0));
    put_loop(draft, put_select(draft, is_busy, put_uniform(draft, 1), zero));
    for (uint32_t i = 0; i < 3; i++) {
        put_loop(draft, put_uniform(draft, 2));
        put_count(draft, 2);
        PUT(draft, END_LOOP, .operands = {no});
    }
    put_count(draft, 1);
    PUT(draft, END_LOOP, .operands = {no});
    PUT(draft, END_LOOP, .operands = {no});
    FxDeviceKernel *kernel = load(fixture, compile(fixture, draft));
    CALL(fixture, dispatch, &(FxDispatch){kernel, {16, 1, 1}, NULL, (uint32_t[]){16, 9000, 0}});
    assert_int_equal(counted(fixture, 1), 16 * 9000);
}

static void cap_that_was_not_found_is_an_error(void **state) {
    Fixture *fixture = *state;
    FxDevice *device = fixture->device;
    FxVulkanContext *context = fx_vulkan_context_of(device);
    const uint32_t budget = context->loop_budget;
    context->loop_budget = 0;
    FxDeviceKernel *kernel = load(fixture, nested_loops(fixture));
    context->loop_budget = budget;
    CALL(fixture, dispatch, &(FxDispatch){kernel, {20, 1, 1}, NULL, (uint32_t[]){300, 300}});
    uint64_t counters[FX_MAX_COUNTERS] = {0};
    const FxStatus status = device->calls->finish(device, counters, &fixture->error);
    if (budget)
        must_fail(fixture, status, FX_MACHINE, "cut a loop short");
    else
        assert_int_equal(counters[1], 300 * 300);
}

static FxStatus rewrite_changed(Fixture *fixture, FxBytes code, size_t at, uint32_t word) {
    FxSpirv module = {malloc(code.size), code.size / 4, 0};
    memcpy(module.words, code.data, code.size);
    module.words[at] = word;
    FxResumeFrame frame;
    FxStatus status = fx_make_resumable(&module, 100, &frame, &fixture->error);
    if (status == FX_OK && at == 0)
        status = fx_spirv_validate((FxBytes){module.words, module.count * 4}, &fixture->error);
    free(module.words);
    return status;
}

/* Every word but the sizes of instructions, which are checked before. Sanitizers see a stray read.
 */
static void damaged_module_is_rewritten_safely(void **state) {
    Fixture *fixture = *state;
    const FxBytes code = nested_loops(fixture)->spirv;
    const uint32_t *words = code.data;
    must(fixture, rewrite_changed(fixture, code, 0, SpvMagicNumber));
    must_fail(fixture, rewrite_changed(fixture, code, 3, UINT32_MAX), FX_BAD_INPUT, "damaged");
    static const SpvOp ops[] = {SpvOpNop, SpvOpBranch, SpvOpLoopMerge, SpvOpPhi, SpvOpFunctionEnd};
    for (size_t at = 5, next = 5; at < code.size / 4; at++) {
        const bool is_head = at == next;
        next += is_head ? words[at] >> SpvWordCountShift : 0;
        for (uint32_t i = 0; i < FX_COUNT_OF(ops); i++) {
            const uint32_t operand = i ? random_below(&fixture->random, words[3]) : UINT32_MAX;
            const uint32_t word = is_head ? (words[at] & ~SpvOpCodeMask) | ops[i] : operand;
            assert_int_not_equal(rewrite_changed(fixture, code, at, word), FX_MACHINE);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DEVICE_TEST(every_iteration_counts_once),
        DEVICE_TEST(long_walks_keep_their_values),
        DEVICE_TEST(large_grid_runs_in_slices),
        DEVICE_TEST(neighbours_share_the_cap),
        DEVICE_TEST(cap_that_was_not_found_is_an_error),
        DEVICE_TEST(damaged_module_is_rewritten_safely),
    };
    return run_on_devices(tests, FX_COUNT_OF(tests), false);
}
