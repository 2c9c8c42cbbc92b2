/* Random programs over words, with branches and loops. A seed gives a program, which is run twice:
 * directly on numbers, and on nodes, to be folded, scheduled, and run as host code and a kernel. */
#include "tests/ir/sketch.h"
#include "tests/kernels/reference.h"

enum {
    PROGRAMS = 800,
    ELEMENTS = 6,
    POOL = 8,
    RESULTS = 3,
    MAX_DEPTH = 3,
    SECONDS = 5,
    PARAM = 12,
};

/* Its values are nodes if it builds, and otherwise numbers. */
typedef struct {
    bool builds;
    uint64_t seed;
    uint32_t values[POOL];
} Scope;

static void run_block(Scope *scope, uint32_t depth);

static uint32_t below(Scope *scope, size_t limit) {
    return random_below(&scope->seed, limit);
}

static uint32_t apply(const Scope *scope, FxOp op, uint32_t a, uint32_t b, uint32_t c) {
    bool is_unsure = false;
    return scope->builds ? fx_graph_op(graph, op, a, b, c) : reference_op(op, a, b, c, &is_unsure);
}

static uint32_t number(const Scope *scope, uint32_t value) {
    return scope->builds ? fx_graph_word(graph, value) : value;
}

static uint32_t any_word(Scope *scope) {
    static const uint32_t edges[] = {0, 1, 2, 3, 8, 32, 1U << 30, 1U << 31, -4U, -1U};
    if (below(scope, 4) == 0)
        return number(scope, edges[below(scope, FX_COUNT_OF(edges))]);
    return scope->values[below(scope, POOL)];
}

static uint32_t any_binary(Scope *scope, FxOp first, FxOp last) {
    const uint32_t a = any_word(scope);
    const uint32_t b = any_word(scope);
    return apply(scope, (FxOp)(first + below(scope, last - first + 1)), a, b, 0);
}

static uint32_t any_bool(Scope *scope) {
    if (below(scope, 3))
        return any_binary(scope, FX_OP_EQ, FX_OP_ULE);
    const uint32_t a = any_bool(scope);
    const uint32_t b = any_bool(scope);
    const uint32_t c = any_binary(scope, FX_OP_EQ, FX_OP_ULE);
    return apply(scope, (FxOp)(FX_OP_BOTH + below(scope, 5)), a, b, c);
}

static Scope inner_scope(Scope *scope) {
    Scope inner = *scope;
    inner.seed = random_word(&scope->seed);
    return inner;
}

static void run_branch(Scope *scope, uint32_t depth) {
    uint32_t operands[1 + 2 * RESULTS] = {any_bool(scope)};
    for (uint32_t side = 0; side < 2; side++) {
        Scope arm = inner_scope(scope);
        run_block(&arm, depth + 1);
        for (uint32_t k = 0; k < RESULTS; k++)
            operands[1 + side * RESULTS + k] = arm.values[k];
    }
    const FxRef both = scope->builds ? branch((FxWords){operands, FX_COUNT_OF(operands), 0}) : 0;
    for (uint32_t k = 0; k < RESULTS; k++)
        scope->values[below(scope, POOL)] =
            scope->builds ? pick(both, k) : operands[1 + (operands[0] ? 0U : RESULTS) + k];
}

/* One iteration. The carries become their next values, and the result is whether to stop. */
static uint32_t run_iteration(Scope body, uint32_t depth, uint32_t counter,
                              uint32_t carries[RESULTS]) {
    memcpy(body.values, carries, RESULTS * sizeof *carries);
    body.values[RESULTS] = counter;
    run_block(&body, depth + 1);
    for (uint32_t k = 0; k < RESULTS; k++)
        carries[k] = body.values[below(&body, RESULTS + 1)];
    return below(&body, 2) ? any_bool(&body)
                           : apply(&body, FX_OP_NE, number(&body, 0), number(&body, 0), 0);
}

static void run_loop(Scope *scope, uint32_t depth) {
    uint32_t operands[FX_LOOP_HEAD + 2 * RESULTS];
    uint32_t *carries = operands + FX_LOOP_HEAD + RESULTS;
    for (uint32_t i = 0; i < 3; i++)
        operands[i] = apply(scope, FX_OP_SREM, any_word(scope), number(scope, i == 1 ? 6 : 3), 0);
    for (uint32_t k = 0; k < RESULTS; k++)
        carries[k] = operands[FX_LOOP_HEAD + k] = any_word(scope);
    const Scope body = inner_scope(scope);
    if (scope->builds) {
        const FxVariable i = variable_of(FX_VARIABLE_LOOP);
        for (uint32_t k = 0; k < RESULTS; k++)
            carries[k] = member(i, 1 + k);
        operands[3] = run_iteration(body, depth, member(i, 0), carries);
        const FxRef made =
            binder(FX_NODE_LOOP, 0, i, RESULTS, (FxWords){operands, FX_COUNT_OF(operands), 0});
        for (uint32_t k = 0; k < RESULTS; k++)
            carries[k] = pick(made, k);
    } else {
        const int32_t step = (int32_t)operands[2] < 1 ? 1 : (int32_t)operands[2];
        for (int32_t i = (int32_t)operands[0]; i < (int32_t)operands[1]; i += step)
            if (run_iteration(body, depth, (uint32_t)i, carries))
                break;
    }
    for (uint32_t k = 0; k < RESULTS; k++)
        scope->values[below(scope, POOL)] = carries[k];
}

static void run_block(Scope *scope, uint32_t depth) {
    for (uint32_t left = 2 + below(scope, 8); left > 0; left--) {
        const uint32_t kind = below(scope, 10);
        if (kind == 0 && depth < MAX_DEPTH) {
            run_branch(scope, depth);
        } else if (kind == 1 && depth < MAX_DEPTH) {
            run_loop(scope, depth);
        } else if (kind == 2) {
            const uint32_t condition = any_bool(scope);
            const uint32_t then = any_word(scope);
            const uint32_t chosen = apply(scope, FX_OP_SELECT, condition, then, any_word(scope));
            scope->values[below(scope, POOL)] = chosen;
        } else {
            const uint32_t value = any_binary(scope, FX_OP_ADD, FX_OP_UMAX);
            scope->values[below(scope, POOL)] = value;
        }
    }
}

static Scope run_program(uint64_t seed, bool builds, uint32_t x, uint32_t time, uint32_t param) {
    Scope scope = {builds, seed, {x, time, param, x, time, param}};
    scope.values[POOL - 2] = apply(&scope, FX_OP_SUB, x, param, 0);
    scope.values[POOL - 1] = apply(&scope, FX_OP_SUB, time, param, 0);
    run_block(&scope, 0);
    run_block(&scope, 0);
    return scope;
}

static FxPlan build(uint64_t seed, FxKernel *kernel) {
    const FxVariable i = variable_of(FX_VARIABLE_ELEMENT);
    const FxRef param = fx_graph_slot(graph, FX_WORD, fx_word(PARAM), true);
    Scope host = run_program(seed, true, word_slot(1), seconds(), param);
    output("host", 0, (FxWords){host.values, POOL, 0});
    const Scope device = run_program(seed, true, member(i, 0), seconds(), param);
    const FxRef *values = device.values;
    const FxRef array = map(i, ELEMENTS, REFS(values[0], values[1], values[2], member(i, 0)));
    output("device", ELEMENTS,
           REFS(pick(array, 0), pick(array, 1), pick(array, 2), pick(array, 3)));
    const FxProgram program = lower(true);
    *kernel = program.kernels.items[0];
    return program.plan;
}

/* A column that may be all zeros has a buffer of its own, and one that must be is never bound. */
static uint32_t stored(const Job *job, const FxPass *pass, FxColumn column, uint32_t x) {
    for (uint32_t binding = 0; binding < pass->kernel.buffers.count; binding++)
        if (pass->kernel.buffers.items[binding] == column.buffer)
            return table_column(&job->tables[binding], column.column)[x];
    return 0;
}

static void check_program(uint64_t seed) {
    FxKernel kernel;
    FxError error;
    const FxPlan plan = build(seed, &kernel);
    FxScalar *registers = plan.values.items;
    registers[plan.inputs.items[0].target] = fx_float(SECONDS);
    assert_ok(fx_bytecode_run(&plan.setup, registers, NULL, &error), &error);
    for (uint32_t k = 0; k < plan.routines.count; k++)
        assert_ok(fx_bytecode_run(&plan.routines.items[k].code, registers, NULL, &error), &error);
    const Scope host = run_program(seed, false, 1, SECONDS, PARAM);
    for (uint32_t k = 0; k < POOL; k++)
        if (registers[plan.outputs.items[0].fields.items[k].source].word != host.values[k])
            fail_msg("program %u: host value %u differs", (unsigned)seed, k);

    const FxPass *pass = &plan.routines.items[1].passes.items[0];
    uint32_t *uniforms = FX_NEW(graph->arena, uint32_t, kernel.uniform_count);
    for (uint32_t k = 0; k < kernel.uniform_count; k++)
        uniforms[k] = registers[pass->kernel.uniforms.items[k].source].word;
    Job job = {.extent = {ELEMENTS, 1, 1}, .uniforms = uniforms};
    for (uint32_t k = 0; k < kernel.bindings.count; k++)
        job.tables[k] = new_table(graph->arena, ELEMENTS, RESULTS + 1);
    assert_true(reference_run(&kernel, &job));
    for (uint32_t x = 0; x < ELEMENTS; x++) {
        const Scope device = run_program(seed, false, x, SECONDS, PARAM);
        for (uint32_t k = 0; k < RESULTS; k++)
            if (stored(&job, pass, plan.outputs.items[1].fields.items[k].column, x) !=
                device.values[k])
                fail_msg("program %u: column %u differs at %u", (unsigned)seed, k, x);
    }
}

static void lowers_random_programs_faithfully(void **state) {
    for (uint64_t seed = 0; seed < PROGRAMS; seed++) {
        check_program(seed);
        end_sketch(state);
        begin_sketch(state);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {SKETCH_TEST(lowers_random_programs_faithfully)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
