/* Every op on every pair of edge values, on every device, with each operand varying, uniform or
 * constant; then division and roots at length. */
#include "compiler/ir/lower/lower.h"
#include "tests/kernels/draft.h"
#include "tests/kernels/edges.h"
#include "tests/kernels/reference.h"
#include "tests/kernels/rig.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum {
    INPUT,
    OUTPUT
};

enum {
    EDGE_WORDS = FACTOR_COUNT + 1, /* an operand's factors, then its word */
    OBSERVED_WORDS = 3,
};

/* An operand in each type. */
typedef struct {
    uint32_t as[FX_FLOAT + 1];
} Operand;

/* Row y of the grid keeps the y-th result, so that one set of stores serves them all. */
typedef struct {
    FxArena arena;
    Trial trial;
    Draft draft;
    uint32_t x, y;
    Operand kept;
} Sheet;

static void begin_sheet(Sheet *sheet, const char *name) {
    *sheet = (Sheet){.trial = {.name = name, .kernel = {.dimensions = 2}}};
    sheet->draft = (Draft){&sheet->arena, &sheet->trial.kernel};
    sheet->x = put_index(sheet->draft, 0);
    sheet->y = put_index(sheet->draft, 1);
    sheet->kept.as[FX_WORD] = put_word(sheet->draft, 0);
    sheet->kept.as[FX_FLOAT] = put_float(sheet->draft, 0);
}

static void keep(Sheet *sheet, const char *name, uint32_t value) {
    const Draft draft = sheet->draft;
    if (type_of(draft, value) == FX_BOOL)
        value = put_as_word(draft, value);
    uint32_t *kept = &sheet->kept.as[type_of(draft, value)];
    const uint32_t row = put_word(draft, sheet->trial.rows.count);
    *kept = put_select(draft, put_op(draft, FX_OP_EQ, sheet->y, row), value, *kept);
    FX_PUSH(&sheet->arena, sheet->trial.rows, name);
}

/* Stores enough to tell any two floats apart: tiny ones, infinities, NaN and the two zeros. */
static void store_float(Draft draft, uint32_t value, uint32_t first_column) {
    const uint32_t lifted = put_op(draft, FX_OP_FMUL, value, put_float(draft, 0x1p60F));
    const uint32_t inverse = put_op(draft, FX_OP_FDIV, put_float(draft, 1), value);
    const uint32_t is_zero = put_op(draft, FX_OP_FEQ, value, put_float(draft, 0));
    const uint32_t whole = put_op(draft, FX_OP_FTOS, put_select(draft, is_zero, inverse, value), 0);
    put_store(draft, OUTPUT, first_column, PUT(draft, CANONICAL, FX_FLOAT, .operands = {value}));
    put_store(draft, OUTPUT, first_column + 1, put_as_word(draft, lifted));
    put_store(draft, OUTPUT, first_column + 2, whole);
}

static Operand put_operand(const Sheet *sheet, uint32_t side, bool is_uniform) {
    const Draft draft = sheet->draft;
    uint32_t parts[EDGE_WORDS];
    for (uint32_t i = 0; i < EDGE_WORDS; i++) {
        const FxType type = i < FACTOR_COUNT ? FX_FLOAT : FX_WORD;
        const uint32_t slot = side * EDGE_WORDS + i;
        parts[i] = is_uniform ? PUT(draft, UNIFORM, .type = type, .number = slot)
                              : put_load(draft, type, INPUT, slot, sheet->x);
    }
    Operand operand = {.as[FX_WORD] = parts[FACTOR_COUNT]};
    operand.as[FX_FLOAT] =
        put_op(draft, FX_OP_FMUL, put_op(draft, FX_OP_FMUL, parts[0], parts[1]), parts[2]);
    operand.as[FX_BOOL] = put_op(draft, FX_OP_SLT, parts[FACTOR_COUNT], put_word(draft, 0));
    return operand;
}

static void keep_every_op(Sheet *sheet, Operand a, Operand b, uint32_t least_arity,
                          const char *note) {
    for (FxOp op = 0; op < FX_OP_COUNT; op++) {
        const FxOpInfo *info = &fx_ops[op];
        const FxType type = info->operands[0];
        if (info->flags & FX_HOST_ONLY || op == FX_OP_SELECT || info->arity < least_arity)
            continue;
        keep(sheet, fx_format(&sheet->arena, "%s%s", info->name, note),
             put_op(sheet->draft, op, a.as[type], b.as[type]));
    }
    for (FxType type = FX_BOOL; type <= FX_FLOAT; type++)
        keep(sheet, fx_format(&sheet->arena, "select%s", note),
             put_select(sheet->draft, a.as[FX_BOOL], a.as[type], b.as[type]));
}

static uint32_t edge_word(uint32_t edge, uint32_t part) {
    return part < FACTOR_COUNT ? bits_of(edge_factors[edge][part]) : edge_words[edge];
}

/* `jobs` and `width` say how many edges each side takes from job to job, and along x. */
static void finish_sheet(Rig *rig, Sheet *sheet, const uint32_t jobs[2], const uint32_t width[2]) {
    put_store(sheet->draft, OUTPUT, 0, sheet->kept.as[FX_WORD]);
    store_float(sheet->draft, sheet->kept.as[FX_FLOAT], 1);
    const uint32_t length = width[0] * width[1];
    const uint32_t height = sheet->trial.rows.count;
    Job job = {.extent = {length, height, 1}};
    job.tables[INPUT] = new_table(&sheet->arena, length, 2 * EDGE_WORDS);
    job.tables[OUTPUT] = new_table(&sheet->arena, length * height, 1 + OBSERVED_WORDS);
    for (uint32_t slot = 0; slot < 2 * EDGE_WORDS; slot++)
        for (uint32_t x = 0; x < length; x++)
            table_column(&job.tables[INPUT], slot)[x] =
                edge_word(slot < EDGE_WORDS ? x / width[1] : x % width[1], slot % EDGE_WORDS);
    for (uint32_t i = 0; i < jobs[0] * jobs[1]; i++) {
        uint32_t *uniforms = FX_NEW(&sheet->arena, uint32_t, (size_t)2 * EDGE_WORDS);
        for (uint32_t slot = 0; slot < 2 * EDGE_WORDS; slot++)
            uniforms[slot] =
                edge_word(slot < EDGE_WORDS ? i / jobs[1] : i % jobs[1], slot % EDGE_WORDS);
        job.uniforms = uniforms;
        FX_PUSH(&sheet->arena, sheet->trial.jobs, job);
    }
    assert_int_equal(rig_check(rig, &sheet->trial), 0);
    fx_arena_free(&sheet->arena);
}

static void varying_operands(void **state) {
    Sheet sheet;
    begin_sheet(&sheet, "varying operands");
    const Operand a = put_operand(&sheet, 0, false);
    keep_every_op(&sheet, a, put_operand(&sheet, 1, false), 1, "");
    finish_sheet(*state, &sheet, (uint32_t[]){1, 1}, (uint32_t[]){EDGE_COUNT, EDGE_COUNT});
}

static void uniform_operands(void **state) {
    Sheet sheet;
    begin_sheet(&sheet, "uniform operands");
    const Operand a = put_operand(&sheet, 0, true);
    keep_every_op(&sheet, a, put_operand(&sheet, 1, true), 1, "");
    finish_sheet(*state, &sheet, (uint32_t[]){EDGE_COUNT, EDGE_COUNT}, (uint32_t[]){1, 1});
}

/* Compilers simplify an op of a value with itself, too. */
static void mixed_operands(void **state) {
    Sheet sheet;
    begin_sheet(&sheet, "mixed operands");
    const Operand uniform = put_operand(&sheet, 0, true);
    const Operand varying = put_operand(&sheet, 1, false);
    keep_every_op(&sheet, uniform, varying, 2, " of uniform and varying");
    keep_every_op(&sheet, varying, uniform, 2, " of varying and uniform");
    keep_every_op(&sheet, varying, varying, 2, " with itself");
    finish_sheet(*state, &sheet, (uint32_t[]){EDGE_COUNT, 1}, (uint32_t[]){1, EDGE_COUNT});
}

/* The constants are those that tempt a compiler or a driver to fold. */
static void constant_operands(void **state) {
    static const struct {
        float real;
        uint32_t word;
        bool is_first_too;
    } constants[] = {
        {0, 0, true}, {1, 1, false}, {-1, UINT32_MAX, false}, {3, 7, false}, {0x1p127F, 32, false},
    };
    Sheet sheet;
    begin_sheet(&sheet, "constant operands");
    const Operand varying = put_operand(&sheet, 0, false);
    for (uint32_t i = 0; i < FX_COUNT_OF(constants); i++) {
        Operand fixed = {.as[FX_FLOAT] = put_float(sheet.draft, constants[i].real)};
        fixed.as[FX_WORD] = put_word(sheet.draft, constants[i].word);
        fixed.as[FX_BOOL] = PUT(sheet.draft, CONSTANT, .type = FX_BOOL, .number = i % 2);
        keep_every_op(&sheet, varying, fixed, 2, fx_format(&sheet.arena, " by constant %u", i));
        if (constants[i].is_first_too)
            keep_every_op(&sheet, fixed, varying, 1, fx_format(&sheet.arena, " of constant %u", i));
    }
    const uint32_t made_zero = put_op(sheet.draft, FX_OP_FROM_BITS, put_word(sheet.draft, 37), 0);
    keep(&sheet, "fdiv of a cast zero", put_op(sheet.draft, FX_OP_FDIV, made_zero, made_zero));
    finish_sheet(*state, &sheet, (uint32_t[]){1, 1}, (uint32_t[]){EDGE_COUNT, 1});
}

static float random_float(uint64_t *random, uint32_t least_exponent, uint32_t exponents) {
    const uint32_t exponent = least_exponent + random_below(random, exponents);
    return float_of((random_word(random) & 0x807fffffU) | exponent << 23);
}

/* A dividend, a divisor and a square. Half have an answer as near as can be to a float, or to a tie
 * between two; the rest span every exponent. */
static void sweep_operands(uint64_t *random, float operands[3]) {
    if (random_below(random, 2)) {
        for (int i = 0; i < 3; i++)
            operands[i] = random_float(random, 27, 228);
        return;
    }
    const float near = random_float(random, 107, 40);
    const double answer = near + ldexp(random_below(random, 2), ilogbf(near) - 24);
    const uint32_t short_mantissa = UINT32_MAX << random_below(random, 24);
    operands[1] = float_of(bits_of(random_float(random, 107, 40)) & short_mantissa);
    operands[0] = (float)(answer * operands[1]);
    operands[2] = (float)(answer * answer);
}

static void division_and_roots(void **state) {
    const uint32_t length = 1U << 18;
    uint32_t first;
    uint32_t last;
    seed_range(4, &first, &last);
    FxArena arena = {0};
    Trial trial = {.kernel = {.dimensions = 1}};
    const Draft draft = {&arena, &trial.kernel};
    const uint32_t x = put_index(draft, 0);
    uint32_t inputs[3];
    for (uint32_t i = 0; i < 3; i++)
        inputs[i] = put_load(draft, FX_FLOAT, INPUT, i, x);
    const uint32_t quotient = put_op(draft, FX_OP_FDIV, inputs[0], inputs[1]);
    const uint32_t lifted = put_op(draft, FX_OP_FMUL, quotient, put_float(draft, 0x1p60F));
    const uint32_t root = put_op(draft, FX_OP_FSQRT, put_op(draft, FX_OP_FABS, inputs[2], 0), 0);
    put_store(draft, OUTPUT, 0, PUT(draft, CANONICAL, FX_FLOAT, .operands = {quotient}));
    put_store(draft, OUTPUT, 1, put_as_word(draft, lifted));
    put_store(draft, OUTPUT, 2, put_as_word(draft, root));

    Job job = {{length, 1, 1},
               .tables = {new_table(&arena, length, 3), new_table(&arena, length, 3)}};
    FX_PUSH(&arena, trial.jobs, job);
    uint32_t unsure = 0;
    for (uint64_t seed = first; seed <= last; seed++) {
        uint64_t random = seed;
        for (uint32_t row = 0; row < length; row++) {
            float operands[3];
            sweep_operands(&random, operands);
            for (uint32_t i = 0; i < 3; i++)
                table_column(&job.tables[INPUT], i)[row] = bits_of(operands[i]);
        }
        trial.name = fx_format(&arena, "division and roots, seed %ju", (uintmax_t)seed);
        unsure += rig_check(*state, &trial);
    }
    assert_true(unsure <= (last - first) / 100);
    fx_arena_free(&arena);
}

static void self_test_has_the_right_answers(void **state) {
    FxArena arena = {0};
    FxProgram program = {0};
    fx_program_add_self_test(&arena, &program);
    const FxSelfTest *test = &program.plan.self_test;
    Trial trial = {.name = "the self-test", .kernel = program.kernels.items[test->kernel]};
    Job job = self_test_job(&arena, test);
    FX_PUSH(&arena, trial.jobs, job);
    assert_int_equal(rig_check(*state, &trial), 0);
    assert_true(reference_run(&trial.kernel, &job));
    assert_memory_equal(job.tables[OUTPUT].words, test->answers.data, test->answers.size);
    fx_arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(self_test_has_the_right_answers),
        cmocka_unit_test(varying_operands),
        cmocka_unit_test(uniform_operands),
        cmocka_unit_test(mixed_operands),
        cmocka_unit_test(constant_operands),
        cmocka_unit_test(division_and_roots),
    };
    return cmocka_run_group_tests(tests, rig_open, rig_close);
}
