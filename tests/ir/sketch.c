#include "tests/ir/sketch.h"

#include "compiler/ir/optimise/optimise.h"

#include <string.h>

FxGraph *graph;
static FxArena arena;

void new_graph(void) {
    graph = fx_graph_new(&arena);
}

int begin_sketch(void **state) {
    (void)state;
    new_graph();
    return 0;
}

int end_sketch(void **state) {
    (void)state;
    fx_arena_free(&arena);
    return 0;
}

const FxNode *look(FxRef ref) {
    return fx_node(graph, ref);
}

FxRef word(int32_t value) {
    return fx_graph_word(graph, (uint32_t)value);
}

FxRef real(double value) {
    return fx_graph_constant(graph, FX_FLOAT, fx_float(value));
}

FxRef slot(double value) {
    return fx_graph_slot(graph, FX_FLOAT, fx_float(value), false);
}

FxRef word_slot(int32_t value) {
    return fx_graph_slot(graph, FX_WORD, fx_word((uint32_t)value), false);
}

FxRef input(const char *name, FxRate rate) {
    uint32_t number = 0;
    while (number < graph->inputs.count && strcmp(graph->inputs.items[number].name, name) != 0)
        number++;
    if (number == graph->inputs.count)
        FX_PUSH(&arena, graph->inputs, (FxGraphInput){name, 0, rate});
    return fx_graph_add(
        graph, (FxNode){.kind = FX_NODE_INPUT, .number = number, .type = FX_FLOAT, .rate = rate});
}

FxRef seconds(void) {
    return OP1(FTOS, input("time", FX_RATE_TIME));
}

FxRef signal_of(FxVariable variable, FxType type, FxRate rate) {
    return fx_graph_add(
        graph, (FxNode){.kind = FX_NODE_BOUND, .variable = variable, .type = type, .rate = rate});
}

FxRef load(FxRef column, FxRef index) {
    return fx_graph_load(graph, column, index);
}

FxRef pick(FxRef node, uint32_t result) {
    return fx_graph_pick(graph, node, result);
}

FxRef member(FxVariable variable, uint32_t number) {
    return fx_graph_member(graph, variable, number, FX_WORD);
}

FxVariable variable_of(FxVariableKind kind) {
    return fx_graph_variable(graph, kind);
}

FxRef binder(FxNodeKind kind, uint32_t number, FxVariable variable, uint32_t results,
             FxWords operands) {
    return fx_graph_add(graph, (FxNode){.kind = kind,
                                        .number = number,
                                        .variable = variable,
                                        .results = results,
                                        .operands = operands.items,
                                        .operand_count = operands.count});
}

FxRef node_of(FxNodeKind kind, uint32_t number, FxWords operands) {
    return binder(kind, number, 0, 0, operands);
}

static FxWords joined(FxWords head, FxWords tail) {
    FxWords all = {0};
    for (uint32_t i = 0; i < head.count + tail.count; i++)
        FX_PUSH(&arena, all, i < head.count ? head.items[i] : tail.items[i - head.count]);
    return all;
}

FxRef branch(FxWords operands) {
    return binder(FX_NODE_IF, 0, 0, operands.count / 2, operands);
}

FxRef loop(FxVariable variable, FxRef to, FxWords carries) {
    return binder(FX_NODE_LOOP, 0, variable, carries.count / 2,
                  joined(REFS(word(0), to, word(1), fx_graph_bool(graph, false)), carries));
}

FxRef map(FxVariable variable, int32_t length, FxWords values) {
    return binder(FX_NODE_MAP, 1, variable, values.count,
                  joined(REFS(word(length), word(1), word(1)), values));
}

FxRef ramp(int32_t length, FxRef start, int32_t stride) {
    const FxVariable i = variable_of(FX_VARIABLE_ELEMENT);
    return pick(map(i, length, REFS(OP2(ADD, OP2(MUL, member(i, 0), word(stride)), start))), 0);
}

FxRef rising_state(FxRef first, int32_t length, FxRef rise) {
    const FxVariable state = variable_of(FX_VARIABLE_STATE);
    const FxVariable i = variable_of(FX_VARIABLE_ELEMENT);
    const FxRef next = map(i, length, REFS(OP2(ADD, load(member(state, 1), member(i, 0)), rise)));
    return binder(FX_NODE_STATE, 0, state, 1, REFS(first, pick(next, 0)));
}

void output(const char *name, int32_t length, FxWords fields) {
    FxGraphOutput made = {.name = name,
                          .is_array = look(fields.items[0])->is_column,
                          .is_hashed = true,
                          .extent = {word(length), word(1), word(1)}};
    for (uint32_t i = 0; i < fields.count; i++)
        FX_PUSH(&arena, made.fields, (FxGraphField){"", FX_AS_INT, fields.items[i]});
    FX_PUSH(&arena, graph->outputs, made);
}

void assert_ok(FxStatus status, const FxError *error) {
    if (status != FX_OK)
        fail_msg("%s", error->message);
}

FxProgram lower(bool optimises) {
    FxError error;
    assert_ok(fx_graph_verify(graph, &error), &error);
    if (optimises) {
        fx_merge_arrays(graph, &arena);
        assert_ok(fx_graph_verify(graph, &error), &error);
        fx_forward_columns(graph, &arena);
        assert_ok(fx_graph_verify(graph, &error), &error);
        fx_fuse_maps(graph, &arena);
        assert_ok(fx_graph_verify(graph, &error), &error);
    }
    FxProgram program;
    assert_ok(fx_graph_lower(graph, &program, &error), &error);
    for (uint32_t i = 0; i < program.kernels.count; i++)
        assert_ok(fx_kernel_verify(&program.kernels.items[i], &error), &error);
    assert_ok(fx_plan_check(&program.plan, &error), &error);
    return program;
}

const char *refusal(void) {
    FxError *error = FX_NEW(&arena, FxError, 1);
    FxProgram program;
    assert_ok(fx_graph_verify(graph, error), error);
    assert_int_equal(fx_graph_lower(graph, &program, error), FX_BAD_INPUT);
    return error->message;
}

uint32_t count_insts(const FxKernel *kernel, FxInstKind kind) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < kernel->code.count; i++)
        count += kernel->code.items[i].kind == kind;
    return count;
}

static bool is_op(const FxInst *inst, FxOp op) {
    return inst->kind == FX_INST_OP && inst->op == op;
}

uint32_t count_ops(const FxKernel *kernel, FxOp op) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < kernel->code.count; i++)
        count += is_op(&kernel->code.items[i], op);
    return count;
}

uint32_t count_passes(const FxRoutine *routine, FxPassKind kind) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < routine->passes.count; i++)
        count += routine->passes.items[i].kind == kind;
    return count;
}

uint32_t depth_of(const FxKernel *kernel, FxOp op, FxInstKind opener) {
    assert_int_equal(count_ops(kernel, op), 1);
    const FxInstKind closer = opener == FX_INST_IF ? FX_INST_END_IF : FX_INST_END_LOOP;
    uint32_t depth = 0;
    for (const FxInst *inst = kernel->code.items; !is_op(inst, op); inst++) {
        depth += inst->kind == opener;
        depth -= inst->kind == closer;
    }
    return depth;
}
