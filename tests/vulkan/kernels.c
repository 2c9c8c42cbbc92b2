/* What only Vulkan makes hard about running a kernel. tests/kernels has the ops themselves. */
#include "compiler/backend_spirv/spirv.h"
#include "compiler/backend_spirv/unroll.h"
#include "tests/vulkan/fixture.h"

#include <math.h>
#include <spirv/unified1/spirv.h>

static uint32_t mix(uint32_t x, uint32_t y, uint32_t z) {
    return (z * 1000003 + y) * 1000003 + x;
}

/* Every element runs once, and knows where it is. */
static void check_grid(Fixture *fixture, uint32_t dimensions, const uint32_t extent[3]) {
    const Draft draft = new_draft(fixture, dimensions);
    const uint32_t factor = put_word(draft, 1000003);
    uint32_t mixed = put_index(draft, dimensions - 1);
    for (uint32_t axis = dimensions - 1; axis-- > 0;) {
        const uint32_t scaled = put_op(draft, FX_OP_MUL, mixed, factor);
        mixed = put_op(draft, FX_OP_ADD, scaled, put_index(draft, axis));
    }
    put_store(draft, 0, 0, mixed);
    put_count(draft, 1);

    const uint32_t count = extent[0] * extent[1] * extent[2];
    uint32_t *words = new_words(fixture, count);
    for (uint32_t i = 0; i < count; i++)
        words[i] = mix(i % extent[0], i / extent[0] % extent[1], i / extent[0] / extent[1]);
    const FxDeviceColumn column = new_column(fixture, count, NULL);
    const FxDispatch dispatch = {load(fixture, compile(fixture, draft)),
                                 {extent[0], extent[1], extent[2]},
                                 &column.buffer,
                                 NULL};
    CALL(fixture, dispatch, &dispatch);
    expect_column(fixture, column, words, "the grid");
    assert_int_equal(counted(fixture, 1), count);
}

/* A kernel's first run is sliced finely, as its cost is not yet known. */
static void grids(void **state) {
    check_grid(*state, 1, (uint32_t[]){1, 1, 1});
    check_grid(*state, 1, (uint32_t[]){300001, 1, 1});
    check_grid(*state, 2, (uint32_t[]){641, 363, 1});
    check_grid(*state, 2, (uint32_t[]){20001, 9, 1});
    check_grid(*state, 3, (uint32_t[]){67, 61, 59});
    check_grid(*state, 3, (uint32_t[]){301, 203, 5});
}

static void large_grids_past_the_group_limit(void **state) {
    Fixture *fixture = *state;
    static const uint32_t extents[3][3] = {
        {65536 * 128 + 1, 1, 1}, {1, 65536 * 8 + 1, 1}, {1, 1, 65536 * 4 + 1}};
    for (uint32_t axis = 0; axis < 3; axis++) {
        const Draft draft = new_draft(fixture, axis + 1);
        const uint32_t last = put_word(draft, extents[axis][axis] - 1);
        const uint32_t is_last = put_op(draft, FX_OP_EQ, put_index(draft, axis), last);
        PUT(draft, COUNT, .number = 1, .operands = {is_last});
        FxDispatch dispatch = {.kernel = load(fixture, compile(fixture, draft))};
        memcpy(dispatch.extent, extents[axis], sizeof dispatch.extent);
        CALL(fixture, dispatch, &dispatch);
        assert_int_equal(counted(fixture, 1), 1);
    }
}

/* Each iteration takes one off a word, and stops at zero. */
static void repeat_stops_on_the_device(void **state) {
    Fixture *fixture = *state;
    const Draft draft = new_draft(fixture, 1);
    const uint32_t zero = put_word(draft, 0);
    const uint32_t before = put_load(draft, FX_WORD, 0, 0, zero);
    const uint32_t after = put_op(draft, FX_OP_SUB, before, put_word(draft, 1));
    put_store(draft, 1, 0, put_as_word(draft, put_op(draft, FX_OP_EQ, after, zero)));
    put_store(draft, 1, 1, after);
    put_count(draft, 2);

    const FxDeviceColumn left = new_column(fixture, 1, (uint32_t[]){333});
    FxDeviceBuffer *buffers[] = {left.buffer, new_buffer(fixture, 1, 2)};
    const FxDispatch dispatch = {load(fixture, compile(fixture, draft)), {1, 1, 1}, buffers, NULL};
    bool is_shut = false;
    for (uint32_t iteration = 0; iteration < 600 && !is_shut; iteration++) {
        CALL(fixture, begin_gate, (FxDeviceColumn){buffers[1], 0}, &is_shut);
        if (!is_shut) {
            CALL(fixture, dispatch, &dispatch);
            CALL(fixture, copy, left, (FxDeviceColumn){buffers[1], 1});
        }
        fixture->device->calls->end_gate(fixture->device);
    }
    expect_column(fixture, left, (uint32_t[]){0}, "what is left");
    assert_int_equal(counted(fixture, 2), 333);
}

/* NVIDIA's compiler crashes on a phi of bools such as this loop's would be. */
static void loops_carry_bools_as_words(void **state) {
    Fixture *fixture = *state;
    const Draft draft = new_draft(fixture, 1);
    const uint32_t no = put_false(draft);
    const uint32_t is_first = put_op(draft, FX_OP_EQ, put_index(draft, 0), put_word(draft, 0));
    put_loop(draft, put_uniform(draft, 0));
    const uint32_t carry = PUT(draft, CARRY, FX_BOOL, .operands = {is_first, is_first});
    PUT(draft, END_LOOP, .operands = {no});
    put_store(draft, 0, 0, put_as_word(draft, PUT(draft, RESULT, FX_BOOL, .operands = {carry})));
    const FxKernelCode *code = compile(fixture, draft);
    FxText text = fx_text(&fixture->arena);
    must(fixture, fx_spirv_disassemble(code->spirv, &text, &fixture->error));
    assert_true(strstr(text.data, "OpPhi %uint") && !strstr(text.data, "OpPhi %bool"));
    const FxDeviceColumn out = new_column(fixture, 2, NULL);
    CALL(fixture, dispatch,
         &(FxDispatch){load(fixture, code), {2, 1, 1}, &out.buffer, (uint32_t[]){3}});
    expect_column(fixture, out, (uint32_t[]){1, 0}, "what was carried");
}

/* Iterations go several at a time, so every length must end right. */
static void unrolled_loops_end_anywhere(void **state) {
    Fixture *fixture = *state;
    const Draft draft = new_draft(fixture, 1);
    const uint32_t no = put_false(draft);
    const uint32_t index = put_index(draft, 0);
    const uint32_t counter = put_loop(draft, put_uniform(draft, 0));
    const uint32_t carry = PUT(draft, CARRY, FX_WORD, .operands = {index});
    const uint32_t item = put_load(draft, FX_WORD, 0, 0, put_op(draft, FX_OP_ADD, index, counter));
    draft.kernel->code.items[carry].operands[1] =
        put_op(draft, FX_OP_ADD, put_op(draft, FX_OP_MUL, carry, put_word(draft, 31)), item);
    PUT(draft, END_LOOP, .operands = {no});
    put_store(draft, 1, 0, PUT(draft, RESULT, FX_WORD, .operands = {carry}));
    const FxLanes lanes = fx_lanes_analyse(&fixture->arena, draft.kernel);
    assert_int_equal(fx_spirv_unrolling(&fixture->arena, &lanes, counter), 8);

    uint32_t items[24];
    for (uint32_t i = 0; i < FX_COUNT_OF(items); i++)
        items[i] = i * i + 1;
    const FxDeviceColumn out = new_column(fixture, 1, NULL);
    FxDeviceBuffer *buffers[] = {new_column(fixture, FX_COUNT_OF(items), items).buffer, out.buffer};
    FxDeviceKernel *kernel = load(fixture, compile(fixture, draft));
    for (uint32_t length = 0, total = 0; length < FX_COUNT_OF(items); length++) {
        CALL(fixture, dispatch, &(FxDispatch){kernel, {1, 1, 1}, buffers, &length});
        expect_column(fixture, out, &total, "the total");
        total = 31 * total + items[length];
    }
}

static void counters_pass_32_bits(void **state) {
    Fixture *fixture = *state;
    const Draft draft = new_draft(fixture, 1);
    const uint32_t no = put_false(draft);
    put_loop(draft, put_uniform(draft, 0));
    for (uint32_t i = 0; i < 250; i++)
        put_count(draft, FX_MAX_COUNTERS - 1);
    PUT(draft, END_LOOP, .operands = {no});
    const FxDispatch dispatch = {
        load(fixture, compile(fixture, draft)), {300, 1, 1}, NULL, (uint32_t[]){60000}};
    CALL(fixture, dispatch, &dispatch);
    assert_int_equal(counted(fixture, FX_MAX_COUNTERS - 1), UINT64_C(250) * 300 * 60000);
    assert_int_equal(counted(fixture, FX_MAX_COUNTERS - 1), 0);
}

/* Adds to the bits of the module's one float constant with this value. */
static void nudge_constant(FxKernelCode *code, uint32_t bits, int32_t change) {
    uint32_t *words = (uint32_t *)code->spirv.data;
    uint32_t found = 0;
    for (size_t at = 5; at < code->spirv.size / 4; at += words[at] >> SpvWordCountShift) {
        if ((words[at] & SpvOpCodeMask) == SpvOpConstant && words[at + 3] == bits) {
            words[at + 3] += (uint32_t)change;
            found++;
        }
    }
    assert_int_equal(found, 1);
}

/* Mantissas cluster at both ends, where remainders are largest and ties nearest. */
static float random_operand(Fixture *fixture) {
    const uint32_t kind = random_below(&fixture->random, 4);
    const uint32_t near = random_below(&fixture->random, kind < 2 ? 64 : 1 << 23);
    const uint32_t exponent = 100 + random_below(&fixture->random, 50);
    return float_of(exponent << 23 | (kind == 0 ? 0x7fffff - near : near));
}

/* Software drivers divide exactly, so a GPU's error is put in by hand: into the 1 of the
 * reciprocal, and into the factor that aims the root low. */
static void repair_survives_poor_estimates(void **state) {
    Fixture *fixture = *state;
    const uint32_t count = 200000;
    uint32_t *columns[4];
    for (uint32_t i = 0; i < 4; i++)
        columns[i] = new_words(fixture, count);
    for (uint32_t i = 0; i < count; i++) {
        const float a = random_operand(fixture);
        const float b = random_operand(fixture);
        columns[0][i] = bits_of(a);
        columns[1][i] = bits_of(b);
        columns[2][i] = bits_of(a / b);
        columns[3][i] = bits_of(sqrtf(a));
    }
    FxDeviceBuffer *buffers[] = {new_buffer(fixture, count, 2), new_buffer(fixture, count, 2)};
    for (uint32_t i = 0; i < 2; i++)
        CALL(fixture, write, (FxDeviceColumn){buffers[0], i}, columns[i]);

    const Draft draft = new_draft(fixture, 1);
    const uint32_t a = put_load(draft, FX_FLOAT, 0, 0, put_index(draft, 0));
    const uint32_t b = put_load(draft, FX_FLOAT, 0, 1, put_index(draft, 0));
    put_store(draft, 1, 0, put_as_word(draft, put_op(draft, FX_OP_FDIV, a, b)));
    put_store(draft, 1, 1, put_as_word(draft, put_op(draft, FX_OP_FSQRT, a, 0)));
    for (int32_t ulp = -8; ulp <= 8; ulp += 4) {
        FxKernelCode *code = compile(fixture, draft);
        /* Floats lie twice as close under 1 as over it. */
        nudge_constant(code, bits_of(1), ulp < 0 ? 2 * ulp : ulp);
        nudge_constant(code, bits_of(1 - 0x1p-19F), 2 * ulp);
        CALL(fixture, dispatch, &(FxDispatch){load(fixture, code), {count, 1, 1}, buffers, NULL});
        expect_column(fixture, (FxDeviceColumn){buffers[1], 0}, columns[2], "quotients");
        expect_column(fixture, (FxDeviceColumn){buffers[1], 1}, columns[3], "roots");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DEVICE_TEST(grids),
        DEVICE_TEST(large_grids_past_the_group_limit),

        DEVICE_TEST(repeat_stops_on_the_device),
        DEVICE_TEST(counters_pass_32_bits),
        DEVICE_TEST(loops_carry_bools_as_words),
        DEVICE_TEST(unrolled_loops_end_anywhere),
        DEVICE_TEST(repair_survives_poor_estimates),
    };
    return run_on_devices(tests, FX_COUNT_OF(tests), false);
}
