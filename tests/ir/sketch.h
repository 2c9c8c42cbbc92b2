/* Short ways to write a signal graph by hand, and to lower it with every check on. */
#ifndef FX_TESTS_IR_SKETCH_H
#define FX_TESTS_IR_SKETCH_H

#include "compiler/ir/graph/builder.h"
#include "compiler/ir/lower/lower.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

/* Each test has a new one, which all that follows works on. */
extern FxGraph *graph;

int begin_sketch(void **state);
int end_sketch(void **state);
#define SKETCH_TEST(test) cmocka_unit_test_setup_teardown(test, begin_sketch, end_sketch)

/* Replaces the graph by an empty one. What was made from the old one lasts. */
void new_graph(void);

#define REFS(...) \
    ((FxWords){(FxRef[]){__VA_ARGS__}, sizeof((FxRef[]){__VA_ARGS__}) / sizeof(FxRef), 0})
#define OP1(op, a) fx_graph_op(graph, FX_OP_##op, a, 0, 0)
#define OP2(op, a, b) fx_graph_op(graph, FX_OP_##op, a, b, 0)

const FxNode *look(FxRef ref);
FxRef word(int32_t value);
FxRef real(double value);
FxRef slot(double value);
FxRef word_slot(int32_t value);
FxRef input(const char *name, FxRate rate);
/* The time in whole seconds. */
FxRef seconds(void);
FxRef signal_of(FxVariable variable, FxType type, FxRate rate);
FxRef load(FxRef column, FxRef index);
FxRef pick(FxRef node, uint32_t result);
/* A member that is a word, or a column of them. */
FxRef member(FxVariable variable, uint32_t number);
FxVariable variable_of(FxVariableKind kind);

FxRef node_of(FxNodeKind kind, uint32_t number, FxWords operands);
FxRef binder(FxNodeKind kind, uint32_t number, FxVariable variable, uint32_t results,
             FxWords operands);
/* The operands after the condition are the results of one arm, then of the other. */
FxRef branch(FxWords operands);
/* From 0 by 1 with no stop; the first values, then the next ones. */
FxRef loop(FxVariable variable, FxRef to, FxWords carries);
FxRef map(FxVariable variable, int32_t length, FxWords values);
/* A column of start + i * stride. */
FxRef ramp(int32_t length, FxRef start, int32_t stride);
/* A state of one column of words, to which each step adds `rise`. */
FxRef rising_state(FxRef first, int32_t length, FxRef rise);

/* Adds an array if the fields are columns, and otherwise host values. */
void output(const char *name, int32_t length, FxWords fields);

void assert_ok(FxStatus status, const FxError *error);
/* Lowers, after the optimiser's passes if asked, and verifies after each. */
FxProgram lower(bool optimises);
/* The message with which lowering refuses the graph. */
const char *refusal(void);

uint32_t count_insts(const FxKernel *kernel, FxInstKind kind);
uint32_t count_ops(const FxKernel *kernel, FxOp op);
uint32_t count_passes(const FxRoutine *routine, FxPassKind kind);
/* How many blocks that begin with `opener` lie around the kernel's only instance of an op. */
uint32_t depth_of(const FxKernel *kernel, FxOp op, FxInstKind opener);

#endif
