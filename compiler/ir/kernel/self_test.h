/* What the files that build the self-test share. It is the kernel that a device must get right
 * before it is trusted, and has a column of answers for each check.
 *
 * A call adds one instruction at a time: C leaves the order of arguments open, and the kernel must
 * not depend on which compiler built fxc. */
#ifndef FX_COMPILER_IR_KERNEL_SELF_TEST_H
#define FX_COMPILER_IR_KERNEL_SELF_TEST_H

#include "compiler/ir/kernel/kernel.h"

/* The operands. The first rows pair every edge value with every other, and the rest are random. */
enum {
    ANY_A, /* floats of any size */
    ANY_B,
    MILD_X, /* floats within a factor of 16 of 1, always random */
    MILD_Y,
    WORD_I,
    WORD_J,
    OPERAND_COUNT,
};

enum {
    EDGE_COUNT = 16,
    ROWS = EDGE_COUNT * EDGE_COUNT + 128,
};

typedef struct {
    FxArena *arena;
    FxKernel kernel;
    FxSelfTest *test;
    uint32_t row;
    uint32_t operands[OPERAND_COUNT]; /* the row's own */
} Builder;

static inline uint32_t add(Builder *builder, FxInst inst) {
    return fx_kernel_add(builder->arena, &builder->kernel, inst);
}

static inline uint32_t unary(Builder *builder, FxOp op, uint32_t a) {
    return fx_kernel_op(builder->arena, &builder->kernel, op, a, 0, 0);
}

static inline uint32_t binary(Builder *builder, FxOp op, uint32_t a, uint32_t b) {
    return fx_kernel_op(builder->arena, &builder->kernel, op, a, b, 0);
}

static inline uint32_t constant(Builder *builder, FxType type, uint32_t bits) {
    return add(builder, (FxInst){.kind = FX_INST_CONSTANT, .type = type, .number = bits});
}

static inline uint32_t with_word(Builder *builder, FxOp op, uint32_t a, uint32_t b) {
    return binary(builder, op, a, constant(builder, FX_WORD, b));
}

static inline uint32_t load(Builder *builder, uint32_t column, uint32_t row) {
    return add(builder, (FxInst){.kind = FX_INST_LOAD,
                                 .type = column < WORD_I ? FX_FLOAT : FX_WORD,
                                 .operands = {row},
                                 .column = column});
}

/* Makes a store or a scatter the next column of answers. */
static inline void add_check(Builder *builder, const char *name, FxInst inst) {
    inst.number = 1;
    inst.column = builder->test->names.count;
    add(builder, inst);
    FX_PUSH(builder->arena, builder->test->names, name);
}

/* The answer is a word, so that the test counts no non-finite store. */
static inline void expect(Builder *builder, const char *name, uint32_t value) {
    if (builder->kernel.code.items[value].type == FX_FLOAT)
        value = unary(builder, FX_OP_BITS, value);
    add_check(builder, name, (FxInst){.kind = FX_INST_STORE, .operands = {value}});
}

/* The checks of branches, loops and scatters, and the columns of their answers. */
void fx_self_test_add_flow(Builder *builder);
void fx_self_test_answer_flow(const uint32_t *operands, uint32_t *answers);

#endif
