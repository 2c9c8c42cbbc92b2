/* Calls written out in place. */
#include "compiler/ir/kernel/functions.h"

typedef struct {
    FxArena *arena;
    const FxKernel *kernel;
    const bool *is_inlined;
    FxKernel made;
    uint32_t *values; /* what each instruction has become, in its latest copy */
} Inliner;

static bool is_kind(const Inliner *inliner, uint32_t at, FxInstKind kind) {
    return at < inliner->kernel->code.count && inliner->kernel->code.items[at].kind == kind;
}

static void copy(Inliner *inliner, uint32_t at) {
    FxInst inst = inliner->kernel->code.items[at];
    for (uint32_t k = 0; k < fx_inst_arity(&inst); k++)
        inst.operands[k] = inliner->values[inst.operands[k]];
    if (inst.kind == FX_INST_CALL || inst.kind == FX_INST_RETURNED)
        inst.number = inliner->values[inst.number];
    inliner->values[at] = inliner->made.code.count;
    FX_PUSH(inliner->arena, inliner->made.code, inst);
}

static uint32_t copy_body(Inliner *inliner, uint32_t first);

/* Gives the first instruction after the call. */
static uint32_t write_out(Inliner *inliner, uint32_t call) {
    const FxInst *code = inliner->kernel->code.items;
    uint32_t *values = inliner->values;
    uint32_t body = code[call].number + 1;
    uint32_t at = call + 1;
    for (; is_kind(inliner, at, FX_INST_ARGUMENT); at++)
        values[body++] = values[code[at].operands[0]];
    copy_body(inliner, body);
    for (; is_kind(inliner, at, FX_INST_RETURNED); at++)
        values[at] = values[code[code[at].number].operands[0]];
    return at;
}

/* Up to a function's returns, or to the end of the main code. Gives where it stopped. */
static uint32_t copy_body(Inliner *inliner, uint32_t first) {
    const FxInst *code = inliner->kernel->code.items;
    uint32_t end = first;
    while (end < inliner->kernel->code.count && code[end].kind != FX_INST_RETURN &&
           code[end].kind != FX_INST_END_FUNCTION) {
        if (code[end].kind == FX_INST_CALL && inliner->is_inlined[code[end].number])
            end = write_out(inliner, end);
        else
            copy(inliner, end++);
    }
    for (uint32_t at = first; at < end; at++)
        if (code[at].kind == FX_INST_CARRY)
            inliner->made.code.items[inliner->values[at]].operands[1] =
                inliner->values[code[at].operands[1]];
    return end;
}

FxKernel fx_kernel_inline(FxArena *arena, const FxKernel *kernel, const bool *is_inlined) {
    const uint32_t main_code = fx_kernel_main(kernel);
    if (main_code == 0)
        return *kernel;
    Inliner inliner = {arena, kernel, is_inlined, *kernel,
                       FX_NEW(arena, uint32_t, kernel->code.count)};
    inliner.made.code = (FxKernelInsts){0};
    for (uint32_t function = 0; function < main_code; function++) {
        if (!is_kind(&inliner, function, FX_INST_FUNCTION) || is_inlined[function])
            continue;
        uint32_t at = copy_body(&inliner, function);
        while (is_kind(&inliner, at, FX_INST_RETURN))
            copy(&inliner, at++);
        copy(&inliner, at);
    }
    copy_body(&inliner, main_code);
    return inliner.made;
}
