/* The self-test's operands, and its checks of arithmetic.
 *
 * Buffers hold only canonical floats, so subnormals, signed zeros, infinities and NaNs are made
 * inside the kernel and turned back into ordinary values before they are stored. No result is
 * within an ulp of the least normal number, where sound devices differ. */
#include "compiler/ir/kernel/self_test.h"

#include "compiler/ir/lower/lower.h"

#include <float.h>
#include <math.h>

static const double edge_floats[EDGE_COUNT] = {
    0,    1,       -1,     0x1.000002p0,  0x1p-24, -0x1.8p-23, 3,       -0.3,
    -2.5, 0x1p-99, 0x1p31, 0x1.fffffep30, -0x1p31, 0x1p32,     FLT_MAX, -0x1.fffffep22,
};

static const uint32_t edge_words[EDGE_COUNT] = {
    0,          1,          7,          31,         32,         33,         0x1000001,  0x1000003,
    0x7fffffff, 0x80000000, 0x80000081, 0xfeffffff, 0xffffff7f, 0xffffff80, 0xfffffff9, 0xffffffff,
};

static uint32_t float_word(double real) {
    return fx_scalar_to_device(FX_FLOAT, fx_float(real));
}

static uint32_t with_float(Builder *builder, FxOp op, uint32_t a, double b) {
    return binary(builder, op, a, constant(builder, FX_FLOAT, float_word(b)));
}

static uint32_t choose(Builder *builder, uint32_t condition, uint32_t a, uint32_t b) {
    return fx_kernel_op(builder->arena, &builder->kernel, FX_OP_SELECT, condition, a, b);
}

/* Folds a word or a bool into a digest that any change to it changes. */
static uint32_t absorb(Builder *builder, uint32_t digest, uint32_t value) {
    if (builder->kernel.code.items[value].type == FX_BOOL) {
        const uint32_t zero = constant(builder, FX_WORD, 0);
        value = choose(builder, value, constant(builder, FX_WORD, 1), zero);
    }
    if (digest == FX_NONE)
        return value;
    const uint32_t spread = binary(builder, FX_OP_MUL, digest, constant(builder, FX_WORD, 31));
    return binary(builder, FX_OP_ADD, spread, value);
}

/* One column for all the ops from `first` to `last` in the table. */
static void expect_ops(Builder *builder, const char *name, FxOp first, FxOp last, uint32_t a,
                       uint32_t b) {
    uint32_t digest = FX_NONE;
    for (FxOp op = first; op <= last; op++)
        digest = absorb(builder, digest, binary(builder, op, a, fx_ops[op].arity > 1 ? b : 0));
    expect(builder, name, digest);
}

/* Each row takes one of the values, so that one costly op can look at them all. */
static uint32_t one_of(Builder *builder, const uint32_t *values, uint32_t count) {
    const uint32_t pick = with_word(builder, FX_OP_AND, builder->row, 7);
    uint32_t chosen = values[0];
    for (uint32_t i = 1; i < count; i++) {
        const uint32_t is_picked = binary(builder, FX_OP_EQ, pick, constant(builder, FX_WORD, i));
        chosen = choose(builder, is_picked, values[i], chosen);
    }
    return chosen;
}

static void test_rounding(Builder *builder) {
    const uint32_t a = builder->operands[ANY_A];
    const uint32_t b = builder->operands[ANY_B];
    const uint32_t i = builder->operands[WORD_I];
    expect(builder, "addition", binary(builder, FX_OP_FADD, a, b));
    expect(builder, "subtraction", binary(builder, FX_OP_FSUB, a, b));
    expect(builder, "multiplication", binary(builder, FX_OP_FMUL, a, b));
    expect(builder, "division", binary(builder, FX_OP_FDIV, a, b));
    expect(builder, "square roots", unary(builder, FX_OP_FSQRT, unary(builder, FX_OP_FABS, a)));
    expect(builder, "floor", unary(builder, FX_OP_FFLOOR, a));
    expect(builder, "conversion from signed integers", unary(builder, FX_OP_STOF, i));
    expect(builder, "conversion from unsigned integers", unary(builder, FX_OP_UTOF, i));
    expect_ops(builder, "conversion to integers", FX_OP_FTOS, FX_OP_FTOU, a, 0);
}

static void test_rewriting(Builder *builder) {
    const uint32_t x = builder->operands[MILD_X];
    const uint32_t y = builder->operands[MILD_Y];
    const uint32_t product = binary(builder, FX_OP_FMUL, x, y);
    expect(builder, "multiplying and adding without fusion",
           binary(builder, FX_OP_FADD, product, y));
    const uint32_t lifted = with_float(builder, FX_OP_FADD, x, 4096);
    expect(builder, "the order of sums", with_float(builder, FX_OP_FSUB, lifted, 4096));
    const uint32_t tripled = with_float(builder, FX_OP_FMUL, x, 3);
    expect(builder, "the order of products", with_float(builder, FX_OP_FMUL, tripled, 7));
    expect(builder, "division by a constant", with_float(builder, FX_OP_FDIV, y, 7));
}

/* A subnormal that is kept, as a result and then as an operand, survives being scaled back up. */
static void test_subnormals(Builder *builder) {
    const uint32_t x = with_float(builder, FX_OP_FMUL, builder->operands[MILD_X], 0x1p-63);
    const uint32_t y = with_float(builder, FX_OP_FMUL, builder->operands[MILD_Y], 0x1p-63);
    const uint32_t product = binary(builder, FX_OP_FMUL, x, y);
    expect(builder, "subnormal products", with_float(builder, FX_OP_FMUL, product, 0x1p100));
    const uint32_t least = with_float(builder, FX_OP_FMUL, x, 0x1p-59);
    const uint32_t near = with_float(builder, FX_OP_FMUL, least, 0.96875);
    const uint32_t gap = binary(builder, FX_OP_FSUB, least, near);
    expect(builder, "subnormal differences", with_float(builder, FX_OP_FMUL, gap, 0x1p100));
}

static void test_signed_zeros(Builder *builder) {
    const uint32_t x = builder->operands[MILD_X];
    const uint32_t zero = with_float(builder, FX_OP_FMUL, x, 0);
    const uint32_t tiny = with_float(builder, FX_OP_FMUL, x, 0x1p-90);
    uint32_t zeros[8] = {zero};
    zeros[1] = unary(builder, FX_OP_FNEG, zero);
    zeros[2] = unary(builder, FX_OP_FABS, zero);
    zeros[3] = unary(builder, FX_OP_FFLOOR, zero);
    zeros[4] = with_float(builder, FX_OP_FADD, zero, 0);
    zeros[5] = binary(builder, FX_OP_FSUB, constant(builder, FX_FLOAT, 0), zero);
    zeros[6] = binary(builder, FX_OP_FMIN, zero, zeros[1]);
    zeros[7] = with_float(builder, FX_OP_FMUL, tiny, 0x1p-45);
    const uint32_t chosen = one_of(builder, zeros, FX_COUNT_OF(zeros));
    const uint32_t infinity = binary(builder, FX_OP_FDIV, builder->operands[MILD_Y], chosen);
    expect(builder, "signed zeros", unary(builder, FX_OP_FTOS, infinity));
}

static void test_non_finite(Builder *builder) {
    const uint32_t x = builder->operands[MILD_X];
    const uint32_t y = builder->operands[MILD_Y];
    /* About half of these overflow. */
    const uint32_t huge = with_float(builder, FX_OP_FMUL, x, FLT_MAX);
    uint32_t values[4] = {huge};
    values[1] = binary(builder, FX_OP_FSUB, huge, huge);
    values[2] = with_float(builder, FX_OP_FMUL, huge, 0);
    values[3] = binary(builder, FX_OP_FMAX, y, values[1]);
    const uint32_t odd = one_of(builder, values, FX_COUNT_OF(values));
    const uint32_t other = binary(builder, FX_OP_FMIN, odd, y);
    expect_ops(builder, "comparison with NaN", FX_OP_FEQ, FX_OP_FLE, odd, other);
    expect_ops(builder, "comparison of NaN with itself", FX_OP_FEQ, FX_OP_FLE, odd, odd);
    expect_ops(builder, "conversion of NaN and infinity", FX_OP_FTOS, FX_OP_BITS, odd, 0);
}

static void test_integers(Builder *builder) {
    const uint32_t i = builder->operands[WORD_I];
    const uint32_t j = builder->operands[WORD_J];
    expect_ops(builder, "integer arithmetic", FX_OP_ADD, FX_OP_MUL, i, j);
    expect_ops(builder, "integer division", FX_OP_SDIV, FX_OP_UREM, i, j);
    expect_ops(builder, "shifts", FX_OP_SHL, FX_OP_SAR, i, j);
    expect_ops(builder, "integer comparison", FX_OP_SMIN, FX_OP_ULE, i, j);
}

static uint32_t next_random(uint64_t *state) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*state >> 32);
}

/* Of either sign, from 1/16 up to 16. */
static uint32_t mild_float(uint64_t *state) {
    return (next_random(state) & 0x83ffffffU) + float_word(0x1p-4);
}

static uint32_t *make_operands(FxArena *arena) {
    uint32_t(*columns)[ROWS] = fx_arena_alloc(arena, OPERAND_COUNT, sizeof *columns);
    uint64_t state = 1;
    for (uint32_t row = 0; row < ROWS; row++) {
        for (uint32_t column = 0; column < OPERAND_COUNT; column++)
            columns[column][row] = column < WORD_I ? mild_float(&state) : next_random(&state);
        columns[WORD_J][row] >>= row % 32;
        if (row < EDGE_COUNT * EDGE_COUNT) {
            columns[ANY_A][row] = float_word(edge_floats[row / EDGE_COUNT]);
            columns[ANY_B][row] = float_word(edge_floats[row % EDGE_COUNT]);
            columns[WORD_I][row] = edge_words[row / EDGE_COUNT];
            columns[WORD_J][row] = edge_words[row % EDGE_COUNT];
        }
    }
    return (uint32_t *)columns;
}

static FxScalar from_word(FxType type, uint32_t word) {
    const FxScalar value = fx_word(word);
    return type == FX_FLOAT ? fx_op_evaluate(FX_OP_FROM_BITS, value, value, value) : value;
}

/* An op at a kernel's precision. A double has more than twice the bits of a float, so rounding to
 * one and then the other is the same as rounding once. */
static FxScalar evaluate(const FxInst *inst, const FxScalar *values) {
    const uint32_t *at = inst->operands;
    const FxScalar result = fx_op_evaluate(inst->op, values[at[0]], values[at[1]], values[at[2]]);
    if (inst->type != FX_FLOAT)
        return result;
    return fx_float(fabs(result.real) < FLT_MIN ? result.real * 0 : (float)result.real);
}

static void answer_row(FxKernelInsts arithmetic, uint32_t row, const uint32_t *operands,
                       FxScalar *values, uint32_t *answers) {
    for (uint32_t at = 0; at < arithmetic.count; at++) {
        const FxInst *inst = &arithmetic.items[at];
        const uint32_t place = inst->column * ROWS + row;
        if (inst->kind == FX_INST_OP)
            values[at] = evaluate(inst, values);
        else if (inst->kind == FX_INST_CONSTANT)
            values[at] = from_word(inst->type, inst->number);
        else if (inst->kind == FX_INST_LOAD)
            values[at] = from_word(inst->type, operands[place]);
        else if (inst->kind == FX_INST_INDEX)
            values[at] = fx_word(row);
        else
            answers[place] = values[inst->operands[0]].word;
    }
}

static void test_arithmetic(Builder *builder) {
    builder->row = add(builder, (FxInst){.kind = FX_INST_INDEX, .type = FX_WORD});
    for (uint32_t column = 0; column < OPERAND_COUNT; column++)
        builder->operands[column] = load(builder, column, builder->row);
    test_rounding(builder);
    test_rewriting(builder);
    test_subnormals(builder);
    test_signed_zeros(builder);
    test_non_finite(builder);
    test_integers(builder);
}

void fx_program_add_self_test(FxArena *arena, FxProgram *program) {
    FxSelfTest *test = &program->plan.self_test;
    *test = (FxSelfTest){.kernel = program->kernels.count, .length = ROWS};
    Builder builder = {.arena = arena, .kernel = {.dimensions = 1}, .test = test};
    test_arithmetic(&builder);
    const FxKernelInsts arithmetic = builder.kernel.code;
    const size_t arithmetic_answers = (size_t)test->names.count * ROWS;
    fx_self_test_add_flow(&builder);
    FX_PUSH(arena, program->kernels, builder.kernel);
    FX_PUSH(arena, program->plan.kernels, fx_kernel_describe(arena, &builder.kernel));

    const size_t answer_count = (size_t)test->names.count * ROWS;
    const uint32_t *operands = make_operands(arena);
    uint32_t *answers = FX_NEW(arena, uint32_t, answer_count);
    FxScalar *values = FX_NEW(arena, FxScalar, arithmetic.count);
    for (uint32_t row = 0; row < ROWS; row++)
        answer_row(arithmetic, row, operands, values, answers);
    fx_self_test_answer_flow(operands, answers + arithmetic_answers);
    test->operands = (FxBytes){operands, sizeof *operands * OPERAND_COUNT * ROWS};
    test->answers = (FxBytes){answers, sizeof *answers * answer_count};
}
