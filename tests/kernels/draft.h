/* Shorthand for writing kernels by hand. */
#ifndef FX_TESTS_KERNELS_DRAFT_H
#define FX_TESTS_KERNELS_DRAFT_H

#include "tests/kernels/job.h"

typedef struct {
    FxArena *arena;
    FxKernel *kernel;
} Draft;

/* PUT(draft, LOAD, .type = FX_WORD, ...) appends an instruction and gives its value. */
#define PUT(draft, KIND, ...) \
    fx_kernel_add((draft).arena, (draft).kernel, (FxInst){.kind = FX_INST_##KIND, __VA_ARGS__})

static inline uint32_t put_op(Draft draft, FxOp op, uint32_t a, uint32_t b) {
    return fx_kernel_op(draft.arena, draft.kernel, op, a, fx_ops[op].arity > 1 ? b : 0, 0);
}

static inline uint32_t put_select(Draft draft, uint32_t condition, uint32_t a, uint32_t b) {
    return fx_kernel_op(draft.arena, draft.kernel, FX_OP_SELECT, condition, a, b);
}

static inline uint32_t put_word(Draft draft, uint32_t word) {
    return PUT(draft, CONSTANT, .type = FX_WORD, .number = word);
}

static inline uint32_t put_float(Draft draft, float real) {
    return PUT(draft, CONSTANT, .type = FX_FLOAT, .number = bits_of(real));
}

static inline uint32_t put_index(Draft draft, uint32_t axis) {
    return PUT(draft, INDEX, .type = FX_WORD, .number = axis);
}

static inline uint32_t put_load(Draft draft, FxType type, uint32_t binding, uint32_t column,
                                uint32_t index) {
    return PUT(draft, LOAD, .type = type, .number = binding, .column = column, .operands = {index});
}

static inline void put_store(Draft draft, uint32_t binding, uint32_t column, uint32_t value) {
    PUT(draft, STORE, .number = binding, .column = column, .operands = {value});
}

static inline uint32_t put_uniform(Draft draft, uint32_t number) {
    return PUT(draft, UNIFORM, .type = FX_WORD, .number = number);
}

static inline uint32_t put_false(Draft draft) {
    return PUT(draft, CONSTANT, .type = FX_BOOL);
}

static inline void put_count(Draft draft, uint32_t counter) {
    const uint32_t yes = PUT(draft, CONSTANT, .type = FX_BOOL, .number = 1);
    PUT(draft, COUNT, .number = counter, .operands = {yes});
}

static inline uint32_t put_loop(Draft draft, uint32_t to) {
    const uint32_t from = put_word(draft, 0);
    const uint32_t step = put_word(draft, 1);
    return PUT(draft, LOOP, .type = FX_WORD, .operands = {from, to, step});
}

static inline FxType type_of(Draft draft, uint32_t value) {
    return draft.kernel->code.items[value].type;
}

/* A word that stands for a value of any type. */
static inline uint32_t put_as_word(Draft draft, uint32_t value) {
    if (type_of(draft, value) == FX_FLOAT)
        return put_op(draft, FX_OP_BITS, value, 0);
    if (type_of(draft, value) == FX_WORD)
        return value;
    const uint32_t one = put_word(draft, 1);
    return put_select(draft, value, one, put_word(draft, 0));
}

#endif
