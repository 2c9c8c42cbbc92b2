/* The self-test's checks of branches, loops and scatters. Each is given twice: as C, which makes
 * its answers, and then as instructions. Neighbouring rows take different paths through them all.
 */
#include "compiler/ir/kernel/self_test.h"

#include <string.h>

enum {
    STIR = 0x01000193,
    HEAVY_ROUNDS = 6,  /* of stirring: enough work that sieve.c sifts the loop around it */
    SUM_TERMS = 8,     /* few enough that a driver unrolls the loop */
    PLACE_MASK = 0x21f /* 32 places for all rows to share, and as many outside the array */
};

typedef struct {
    const uint32_t *operands;
    uint32_t number, i, j;
} Row;

static uint32_t word_at(const uint32_t *operands, uint32_t column, uint32_t row) {
    return row < ROWS ? operands[column * ROWS + row] : 0;
}

static uint32_t stirred(uint32_t digest, uint32_t word) {
    return (digest ^ digest >> 7) * STIR + word;
}

static uint32_t stir(Builder *builder, uint32_t digest, uint32_t word) {
    const uint32_t shifted = with_word(builder, FX_OP_SHR, digest, 7);
    const uint32_t mixed = binary(builder, FX_OP_XOR, digest, shifted);
    return binary(builder, FX_OP_ADD, with_word(builder, FX_OP_MUL, mixed, STIR), word);
}

static uint32_t structure(Builder *builder, FxInstKind kind, uint32_t operand) {
    return add(builder, (FxInst){.kind = kind, .operands = {operand}});
}

/* A merge, a carry or a result, of the type of `first`. */
static uint32_t pass_on(Builder *builder, FxInstKind kind, uint32_t first, uint32_t second) {
    const FxType type = builder->kernel.code.items[first].type;
    return add(builder, (FxInst){.kind = kind, .type = type, .operands = {first, second}});
}

static uint32_t end_if(Builder *builder, uint32_t if_true, uint32_t if_false) {
    structure(builder, FX_INST_END_IF, 0);
    return pass_on(builder, FX_INST_MERGE, if_true, if_false);
}

static uint32_t begin_loop(Builder *builder, uint32_t from, uint32_t to, uint32_t step,
                           uint32_t hint) {
    return add(builder, (FxInst){.kind = FX_INST_LOOP,
                                 .type = FX_WORD,
                                 .operands = {from, to, step},
                                 .number = hint});
}

static uint32_t begin_count(Builder *builder, uint32_t count) {
    const uint32_t from = constant(builder, FX_WORD, 0);
    const uint32_t to = constant(builder, FX_WORD, count);
    return begin_loop(builder, from, to, constant(builder, FX_WORD, 1), 0);
}

static uint32_t carry(Builder *builder, uint32_t first) {
    return pass_on(builder, FX_INST_CARRY, first, 0);
}

static void set_next(Builder *builder, uint32_t carried, uint32_t next) {
    builder->kernel.code.items[carried].operands[1] = next;
}

/* Gives what `carried` ends as. With FX_NONE for `stop`, the loop runs to its bound. */
static uint32_t end_loop(Builder *builder, uint32_t stop, uint32_t carried) {
    structure(builder, FX_INST_END_LOOP, stop == FX_NONE ? constant(builder, FX_BOOL, 0) : stop);
    return pass_on(builder, FX_INST_RESULT, carried, 0);
}

static uint32_t lacks_bits(Builder *builder, uint32_t word, uint32_t bits) {
    return with_word(builder, FX_OP_EQ, with_word(builder, FX_OP_AND, word, bits), 0);
}

static uint32_t answer_branches(Row row) {
    if (row.j & 1)
        return stirred(row.i, row.j);
    return row.i < row.j ? word_at(row.operands, WORD_J, row.number * 3) : row.i - row.number;
}

static uint32_t build_branches(Builder *builder) {
    const uint32_t i = builder->operands[WORD_I];
    const uint32_t j = builder->operands[WORD_J];
    structure(builder, FX_INST_IF, lacks_bits(builder, j, 1));
    structure(builder, FX_INST_IF, binary(builder, FX_OP_ULT, i, j));
    const uint32_t loaded = load(builder, WORD_J, with_word(builder, FX_OP_MUL, builder->row, 3));
    structure(builder, FX_INST_ELSE, 0);
    const uint32_t even = end_if(builder, loaded, binary(builder, FX_OP_SUB, i, builder->row));
    structure(builder, FX_INST_ELSE, 0);
    return end_if(builder, even, stir(builder, i, j));
}

/* The two carries trade places, which a driver must do at once. Some rows never enter the loop. */
static uint32_t answer_loops(Row row) {
    const int32_t step = row.number % 4 ? (int32_t)(row.number % 4) : 1;
    uint32_t older = row.i;
    uint32_t newer = row.j;
    for (int32_t k = (int32_t)(row.i & 7) - 3; k < (int32_t)(row.j & 31); k += step) {
        const uint32_t next = stirred(older, (uint32_t)k);
        older = newer;
        newer = next;
    }
    return older;
}

static uint32_t build_loops(Builder *builder) {
    const uint32_t i = builder->operands[WORD_I];
    const uint32_t j = builder->operands[WORD_J];
    const uint32_t from = with_word(builder, FX_OP_SUB, with_word(builder, FX_OP_AND, i, 7), 3);
    const uint32_t to = with_word(builder, FX_OP_AND, j, 31);
    const uint32_t step = with_word(builder, FX_OP_AND, builder->row, 3);
    const uint32_t k = begin_loop(builder, from, to, step, 0);
    const uint32_t older = carry(builder, i);
    const uint32_t newer = carry(builder, j);
    set_next(builder, older, newer);
    set_next(builder, newer, stir(builder, older, k));
    return end_loop(builder, FX_NONE, older);
}

/* The inner counter is the same in all rows that are in the loop, but not in those that have left
 * it, so a driver must not keep it in a register that they share. */
static uint32_t answer_exits(Row row) {
    uint32_t digest = row.i + row.number;
    for (uint32_t outer = 0; outer < 5; outer++) {
        uint32_t last = 0;
        while (last < 39 && stirred(digest, last) & 0x13)
            last++;
        digest = stirred(digest, last);
        if (!(digest & 0x300))
            break;
    }
    return digest;
}

static uint32_t build_exits(Builder *builder) {
    const uint32_t first = binary(builder, FX_OP_ADD, builder->operands[WORD_I], builder->row);
    begin_count(builder, 5);
    const uint32_t digest = carry(builder, first);
    const uint32_t k = begin_count(builder, 40);
    const uint32_t last = carry(builder, first);
    set_next(builder, last, k);
    const uint32_t is_found = lacks_bits(builder, stir(builder, digest, k), 0x13);
    const uint32_t next = stir(builder, digest, end_loop(builder, is_found, last));
    set_next(builder, digest, next);
    return end_loop(builder, lacks_bits(builder, next, 0x300), digest);
}

/* Rows look through more candidates than the 32 that SPIR-V tests at a time. */
static uint32_t answer_search(Row row) {
    uint32_t digest = row.i;
    for (uint32_t k = row.number; k < row.number + 30 + (row.i & 15); k++) {
        const uint32_t candidate = word_at(row.operands, WORD_J, k);
        for (uint32_t round = 0; round < HEAVY_ROUNDS && !((candidate ^ row.j) & 3); round++)
            digest = stirred(digest, k);
    }
    return digest;
}

static uint32_t build_search(Builder *builder) {
    const uint32_t i = builder->operands[WORD_I];
    const uint32_t least = with_word(builder, FX_OP_ADD, builder->row, 30);
    const uint32_t to = binary(builder, FX_OP_ADD, least, with_word(builder, FX_OP_AND, i, 15));
    const uint32_t k =
        begin_loop(builder, builder->row, to, constant(builder, FX_WORD, 1), FX_LOOP_SHARED);
    const uint32_t digest = carry(builder, i);
    const uint32_t gap =
        binary(builder, FX_OP_XOR, load(builder, WORD_J, k), builder->operands[WORD_J]);
    structure(builder, FX_INST_IF, lacks_bits(builder, gap, 3));
    uint32_t next = digest;
    for (uint32_t round = 0; round < HEAVY_ROUNDS; round++)
        next = stir(builder, next, k);
    structure(builder, FX_INST_ELSE, 0);
    set_next(builder, digest, end_if(builder, next, digest));
    return end_loop(builder, FX_NONE, digest);
}

static float mild_at(const uint32_t *operands, uint32_t column, uint32_t row) {
    const uint32_t word = word_at(operands, column, row);
    float real;
    memcpy(&real, &word, sizeof real);
    return real;
}

static uint32_t answer_sum(Row row) {
    float sum = mild_at(row.operands, MILD_Y, row.number);
    for (uint32_t k = 0; k < SUM_TERMS; k++)
        sum += mild_at(row.operands, MILD_X, row.number ^ k);
    return fx_scalar_to_device(FX_FLOAT, fx_float(sum));
}

static uint32_t build_sum(Builder *builder) {
    const uint32_t k = begin_count(builder, SUM_TERMS);
    const uint32_t sum = carry(builder, builder->operands[MILD_Y]);
    const uint32_t term = load(builder, MILD_X, binary(builder, FX_OP_XOR, builder->row, k));
    set_next(builder, sum, binary(builder, FX_OP_FADD, sum, term));
    return end_loop(builder, FX_NONE, sum);
}

static const struct {
    const char *name;
    uint32_t (*answer)(Row row);
    uint32_t (*build)(Builder *builder);
} stores[] = {
    {"branches", answer_branches, build_branches},
    {"loops", answer_loops, build_loops},
    {"exits from loops", answer_exits, build_exits},
    {"shared loops", answer_search, build_search},
    {"the order of sums in loops", answer_sum, build_sum},
};

static const struct {
    const char *name;
    FxOp op;
} scatters[] = {
    {"atomic addition", FX_OP_ADD},          {"atomic signed minimum", FX_OP_SMIN},
    {"atomic signed maximum", FX_OP_SMAX},   {"atomic unsigned minimum", FX_OP_UMIN},
    {"atomic unsigned maximum", FX_OP_UMAX},
};

static void answer_scatter(Row row, FxOp op, uint32_t *column) {
    const uint32_t place = row.j & PLACE_MASK;
    const FxScalar word = fx_word(stirred(row.i, row.number));
    if (place < ROWS)
        column[place] = fx_op_evaluate(op, fx_word(column[place]), word, word).word;
}

void fx_self_test_add_flow(Builder *builder) {
    for (size_t i = 0; i < FX_COUNT_OF(stores); i++)
        expect(builder, stores[i].name, stores[i].build(builder));
    const uint32_t place = with_word(builder, FX_OP_AND, builder->operands[WORD_J], PLACE_MASK);
    const uint32_t word = stir(builder, builder->operands[WORD_I], builder->row);
    for (size_t i = 0; i < FX_COUNT_OF(scatters); i++)
        add_check(
            builder, scatters[i].name,
            (FxInst){.kind = FX_INST_SCATTER, .op = scatters[i].op, .operands = {place, word}});
}

void fx_self_test_answer_flow(const uint32_t *operands, uint32_t *answers) {
    uint32_t *scattered = answers + FX_COUNT_OF(stores) * ROWS;
    for (size_t at = 0; at < FX_COUNT_OF(scatters) * ROWS; at++)
        scattered[at] = FX_SELF_TEST_BLANK;
    for (uint32_t number = 0; number < ROWS; number++) {
        const Row row = {operands, number, word_at(operands, WORD_I, number),
                         word_at(operands, WORD_J, number)};
        for (size_t i = 0; i < FX_COUNT_OF(stores); i++)
            answers[i * ROWS + number] = stores[i].answer(row);
        for (size_t i = 0; i < FX_COUNT_OF(scatters); i++)
            answer_scatter(row, scatters[i].op, scattered + i * ROWS);
    }
}
