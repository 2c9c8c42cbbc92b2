#include "compiler/ir/kernel/kernel.h"

static const struct {
    const char *name;
    uint32_t arity;
} kinds[FX_INST_KIND_COUNT] = {
#define X(NAME, name, arity) {#name, arity},
    FX_INSTRUCTIONS(X)
#undef X
};

uint32_t fx_inst_arity(const FxInst *inst) {
    return inst->kind == FX_INST_OP ? fx_ops[inst->op].arity : kinds[inst->kind].arity;
}

const char *fx_inst_name(const FxInst *inst) {
    return inst->kind == FX_INST_OP ? fx_ops[inst->op].name : kinds[inst->kind].name;
}

static void note_access(FxArena *arena, FxKernel *kernel, const FxInst *inst, uint32_t access) {
    while (kernel->bindings.count <= inst->number)
        FX_PUSH(arena, kernel->bindings, (FxBinding){0});
    FxBinding *binding = &kernel->bindings.items[inst->number];
    binding->access |= access;
    if (binding->columns <= inst->column)
        binding->columns = inst->column + 1;
}

uint32_t fx_kernel_add(FxArena *arena, FxKernel *kernel, FxInst inst) {
    if (inst.kind == FX_INST_LOAD)
        note_access(arena, kernel, &inst, FX_READS);
    else if (inst.kind == FX_INST_STORE)
        note_access(arena, kernel, &inst, FX_WRITES);
    else if (inst.kind == FX_INST_SCATTER)
        note_access(arena, kernel, &inst, FX_SCATTERS);
    else if (inst.kind == FX_INST_UNIFORM && kernel->uniform_count <= inst.number)
        kernel->uniform_count = inst.number + 1;
    FX_PUSH(arena, kernel->code, inst);
    return kernel->code.count - 1;
}

uint32_t fx_kernel_op(FxArena *arena, FxKernel *kernel, FxOp op, uint32_t a, uint32_t b,
                      uint32_t c) {
    const FxType type =
        fx_ops[op].result == FX_ANY ? kernel->code.items[b].type : fx_ops[op].result;
    const FxInst inst = {.kind = FX_INST_OP, .type = type, .op = op, .operands = {a, b, c}};
    return fx_kernel_add(arena, kernel, inst);
}

void fx_kernel_store_at_offset(FxKernel *kernel) {
    for (uint32_t i = 0; i < kernel->bindings.count; i++)
        if (kernel->bindings.items[i].access & FX_WRITES)
            kernel->bindings.items[i].access |= FX_AT_OFFSET;
}

FxKernel fx_kernel_copy(FxArena *arena, const FxKernel *kernel) {
    FxKernel copy = *kernel;
    copy.bindings.capacity = copy.bindings.count;
    copy.bindings.items =
        fx_arena_copy(arena, copy.bindings.items, copy.bindings.count, sizeof(FxBinding));
    copy.code.capacity = copy.code.count;
    copy.code.items = fx_arena_copy(arena, copy.code.items, copy.code.count, sizeof(FxInst));
    return copy;
}

uint32_t fx_kernel_main(const FxKernel *kernel) {
    uint32_t at = kernel->code.count;
    while (at > 0 && kernel->code.items[at - 1].kind != FX_INST_END_FUNCTION)
        at--;
    return at;
}

static FxHash hash_of(const FxKernel *kernel) {
    _Static_assert(sizeof(FxInst) == 8 * sizeof(uint32_t), "an instruction has no padding");
    const uint32_t shape[] = {kernel->dimensions, kernel->uniform_count, kernel->bindings.count,
                              kernel->is_hot};
    const FxHash interface = fx_hash_chain(fx_hash(shape, sizeof shape), kernel->bindings.items,
                                           kernel->bindings.count * sizeof(FxBinding));
    return fx_hash_chain(interface, kernel->code.items, kernel->code.count * sizeof(FxInst));
}

FxKernelCode fx_kernel_describe(FxArena *arena, const FxKernel *kernel) {
    FxKernelCode code = {.hash = hash_of(kernel),
                         .dimensions = kernel->dimensions,
                         .uniform_count = kernel->uniform_count};
    for (uint32_t i = 0; i < kernel->bindings.count; i++)
        FX_PUSH(arena, code.bindings, kernel->bindings.items[i]);
    for (uint32_t i = 0, depth = 0; i < kernel->code.count; i++) {
        const FxInst *inst = &kernel->code.items[i];
        depth += inst->kind == FX_INST_IF;
        depth -= inst->kind == FX_INST_END_IF;
        if (inst->kind == FX_INST_STORE && depth && inst->number < code.bindings.count)
            code.bindings.items[inst->number].access |= FX_MAY_SKIP;
    }
    return code;
}
