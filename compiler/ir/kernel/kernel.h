/* The kernel level of the Signal IR: structured SSA over scalars, which both back ends take.
 *
 * A kernel is the work of one element of a grid. It is a flat list of instructions, and a value is
 * the index of the instruction that makes it. Blocks are bracketed:
 *
 *     if %c                          %i = loop %from %to %step
 *         ...                            %x = carry %first %next
 *     else                               ...
 *         ...                        end_loop %stop
 *     end_if                         %y = result %x
 *     %r = merge %then %else
 *
 * A value is visible from its instruction to the end of its block, with three exceptions. Merges
 * come straight after their end_if and see the end of each arm. Carries come straight after their
 * loop, and %next sees the end of the body. Results come straight after their end_loop.
 *
 * A loop's counter starts at %from and runs while it is under %to, as signed words and without
 * wrapping, by max(%step, 1). At the end of each iteration all carries take their %next at once,
 * and then the loop ends if %stop holds. A result is what its carry holds after that.
 *
 * Functions come first, and the rest is the main code:
 *
 *     function                       call %function
 *         %p = parameter                 argument %a
 *         ...                            %r = returned %return
 *         return %v
 *     end_function
 *
 * A call has an argument for each parameter and then a returned for each return, in their order. It
 * names an earlier function, so there is no recursion. A function neither stores nor scatters. */
#ifndef FX_COMPILER_IR_KERNEL_KERNEL_H
#define FX_COMPILER_IR_KERNEL_KERNEL_H

#include "format/plan.h"

/* X(NAME, name, number of operands) */
#define FX_INSTRUCTIONS(X)                                                                        \
    X(OP, op, 0)             /* `op` of as many operands as it takes; never FX_HOST_ONLY */       \
    X(CONSTANT, constant, 0) /* the bits in `number`: 0 or 1 for a bool, canonical for a float */ \
    X(UNIFORM, uniform, 0)   /* uniform `number` of the pass; a float one is canonical */         \
    X(INDEX, index, 0)       /* the element's coordinate on axis `number` */                      \
    X(LOAD, load, 1)         /* element (index) of `column` at binding `number`; 0 if outside */  \
    X(CANONICAL, canonical, 1) /* fx_canonical of a float; counts one that is not finite */       \
    X(STORE, store, 1)         /* (value) to this element's own place in `column` at binding      \
                                  `number`. Outside all blocks, or in just one if on a uniform.   \
                                  A float must be canonical. */                                   \
    X(SCATTER, scatter, 2) /* element (index) of `column` at binding `number` becomes `op` (add,  \
                              smin, smax, umin or umax) of it and (word); nothing if outside */   \
    X(COUNT, count, 1)     /* adds (bool or word) to counter `number` */                          \
    X(IF, if, 1)                                                                                  \
    X(ELSE, else, 0) /* always present */                                                         \
    X(END_IF, end_if, 0)                                                                          \
    X(MERGE, merge, 2)                                                                            \
    X(LOOP, loop, 3) /* `number` is 0 or FX_LOOP_SHARED */                                        \
    X(CARRY, carry, 2)                                                                            \
    X(END_LOOP, end_loop, 1)                                                                      \
    X(RESULT, result, 1)                                                                          \
    X(FUNCTION, function, 0)                                                                      \
    X(PARAMETER, parameter, 0) /* `number` is what all its arguments are known to be */           \
    X(RETURN, return, 1)                                                                          \
    X(END_FUNCTION, end_function, 0)                                                              \
    X(CALL, call, 0) /* of the function at `number` */                                            \
    X(ARGUMENT, argument, 1)                                                                      \
    X(RETURNED, returned, 0) /* what the return at `number` gave */

typedef enum {
#define X(NAME, name, arity) FX_INST_##NAME,
    FX_INSTRUCTIONS(X)
#undef X
    FX_INST_KIND_COUNT
} FxInstKind;

/* A hint that changes no result: elements next to each other loop over much the same range, as
 * they do over bins, so it pays to walk the union of their ranges once. */
enum {
    FX_LOOP_SHARED = 1
};

/* What a parameter may ask of its arguments, in the terms of lanes.h. With none it takes any. */
enum {
    FX_PARAMETER_UNIFORM = 1,
    FX_PARAMETER_CONSECUTIVE = 2,
    FX_PARAMETER_ALIGNED = 4,
};

/* Fields that a kind does not use are 0. */
typedef struct {
    FxInstKind kind;
    FxType type; /* of its value, or FX_VOID. Buffers hold words and floats, never bools. */
    FxOp op;
    uint32_t operands[3];
    uint32_t number;
    uint32_t column;
} FxInst;

typedef FX_LIST(FxInst) FxKernelInsts;

/* It holds no name, so that equal work has an equal hash and no text reaches generated code. */
typedef struct {
    uint32_t dimensions; /* 1 to 3. An element's place is x + width * (y + height * z). */
    uint32_t uniform_count;
    bool is_hot; /* a hint that changes no result: it repays more code, and a longer compile */
    FX_LIST(FxBinding) bindings;
    FxKernelInsts code;
} FxKernel;

static inline bool fx_inst_is_constant(const FxInst *inst, uint32_t bits) {
    return inst->kind == FX_INST_CONSTANT && inst->number == bits;
}

static inline bool fx_inst_is_op(const FxInst *inst, FxOp op) {
    return inst->kind == FX_INST_OP && inst->op == op;
}

static inline bool fx_inst_touches_buffer(const FxInst *inst) {
    return inst->kind == FX_INST_LOAD || inst->kind == FX_INST_STORE ||
           inst->kind == FX_INST_SCATTER;
}

/* Whether it only names a value that is the same throughout the kernel. */
static inline bool fx_inst_is_global(const FxInst *inst) {
    return inst->kind == FX_INST_CONSTANT || inst->kind == FX_INST_UNIFORM ||
           inst->kind == FX_INST_INDEX;
}

uint32_t fx_inst_arity(const FxInst *inst);
const char *fx_inst_name(const FxInst *inst);

/* Appends an instruction and gives its value, widening `bindings` and `uniform_count` to match. */
uint32_t fx_kernel_add(FxArena *arena, FxKernel *kernel, FxInst inst);
/* The same for an op, whose type follows from the table. Pass 0 for operands that it lacks. */
uint32_t fx_kernel_op(FxArena *arena, FxKernel *kernel, FxOp op, uint32_t a, uint32_t b,
                      uint32_t c);

/* Has a finished kernel store at FX_AT_OFFSET. */
void fx_kernel_store_at_offset(FxKernel *kernel);

/* The first instruction of the main code. */
uint32_t fx_kernel_main(const FxKernel *kernel);

/* Its entry for a plan, with no code in it yet. */
FxKernelCode fx_kernel_describe(FxArena *arena, const FxKernel *kernel);
FxKernel fx_kernel_copy(FxArena *arena, const FxKernel *kernel);

/* Checks types, visibility, bracketing and the rules above, but not that a stored float is
 * canonical. A failure is a bug in the compiler. */
FxStatus fx_kernel_verify(const FxKernel *kernel, FxError *error);
void fx_kernel_print(const FxKernel *kernel, FxText *text);

#endif
