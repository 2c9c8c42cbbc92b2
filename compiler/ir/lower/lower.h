/* From the signal graph to a plan: hashes, optimisation and scheduling. */
#ifndef FX_COMPILER_IR_LOWER_LOWER_H
#define FX_COMPILER_IR_LOWER_LOWER_H

#include "compiler/ir/graph/graph.h"
#include "compiler/ir/kernel/kernel.h"

/* A plan whose kernels have no code yet, and the IR of each, in the same order. */
typedef struct {
    FxPlan plan;
    FX_LIST(FxKernel) kernels;
} FxProgram;

/* Checks all that the outputs reach. A failure is a bug in the compiler. */
FxStatus fx_graph_verify(const FxGraph *graph, FxError *error);

/* The four hashes of the hashed outputs. Take them before optimising. */
void fx_graph_hashes(const FxGraph *graph, FxHash hashes[FX_HASH_CLASS_COUNT]);

/* Rewrites the outputs so that they cost less and give the same bits. */
void fx_graph_optimise(FxGraph *graph);

/* Fills all of the plan but its hashes, its code and its self-test. A scene that is past a limit of
 * the plan is FX_BAD_INPUT. */
FxStatus fx_graph_lower(FxGraph *graph, FxProgram *program, FxError *error);

/* The value of a scalar of constant rate with no variable free, loops and all. */
FxStatus fx_graph_evaluate(FxGraph *graph, FxRef ref, FxScalar *value, FxError *error);

/* Adds the kernel that tests a device, with its answers. */
void fx_program_add_self_test(FxArena *arena, FxProgram *program);

/* Values, host code, buffers, passes and kernels as text, and the passes as a Graphviz graph. */
void fx_program_print(const FxProgram *program, FxText *text);
void fx_program_print_dot(const FxProgram *program, FxText *text);

#endif
