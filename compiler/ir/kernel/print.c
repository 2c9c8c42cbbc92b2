/* A kernel as text, one instruction a line, in the notation of kernel.h. */
#include "compiler/ir/kernel/kernel.h"

#include <string.h>

static const char *const type_names[] = {
    [FX_VOID] = "void",   [FX_BOOL] = "bool", [FX_WORD] = "word",
    [FX_FLOAT] = "float", [FX_ANY] = "any",
};

static void print_heading(const FxKernel *kernel, FxText *text) {
    fx_text_print(text, "dimensions %u, uniforms %u\n", kernel->dimensions, kernel->uniform_count);
    for (uint32_t i = 0; i < kernel->bindings.count; i++) {
        const FxBinding *binding = &kernel->bindings.items[i];
        fx_text_print(text, "binding b%u:%s%s%s columns %u\n", i,
                      binding->access & FX_READS ? " reads," : "",
                      binding->access & FX_AT_OFFSET ? " writes at an offset,"
                      : binding->access & FX_WRITES  ? " writes,"
                                                     : "",
                      binding->access & FX_SCATTERS ? " scatters," : "", binding->columns);
    }
}

static void print_constant(const FxInst *inst, FxText *text) {
    const int32_t whole = (int32_t)inst->number;
    float real;
    memcpy(&real, &inst->number, sizeof real);
    if (inst->type == FX_BOOL)
        fx_text_print(text, " %s", inst->number ? "true" : "false");
    else if (inst->type == FX_FLOAT)
        fx_text_print(text, " %.9g", (double)real);
    else if (whole > -(1 << 24) && whole < 1 << 24)
        fx_text_print(text, " %d", whole);
    else
        fx_text_print(text, " 0x%08x", inst->number);
}

/* The fields that are not operands. */
static void print_fields(const FxInst *inst, FxText *text) {
    switch (inst->kind) {
    case FX_INST_CONSTANT:
        print_constant(inst, text);
        break;
    case FX_INST_UNIFORM:
    case FX_INST_INDEX:
    case FX_INST_COUNT:
        fx_text_print(text, " %u", inst->number);
        break;
    case FX_INST_LOAD:
    case FX_INST_STORE:
        fx_text_print(text, " b%u.%u", inst->number, inst->column);
        break;
    case FX_INST_SCATTER:
        fx_text_print(text, " %s b%u.%u", fx_ops[inst->op].name, inst->number, inst->column);
        break;
    case FX_INST_LOOP:
        if (inst->number == FX_LOOP_SHARED)
            fx_text_print(text, " shared");
        break;
    case FX_INST_PARAMETER:
        fx_text_print(text, "%s%s%s", inst->number & FX_PARAMETER_UNIFORM ? " uniform" : "",
                      inst->number & FX_PARAMETER_CONSECUTIVE ? " consecutive" : "",
                      inst->number & FX_PARAMETER_ALIGNED ? " aligned" : "");
        break;
    case FX_INST_CALL:
    case FX_INST_RETURNED:
        fx_text_print(text, " %%%u", inst->number);
        break;
    default:
        break;
    }
}

void fx_kernel_print(const FxKernel *kernel, FxText *text) {
    print_heading(kernel, text);
    int depth = 1;
    for (uint32_t at = 0; at < kernel->code.count; at++) {
        const FxInst *inst = &kernel->code.items[at];
        const FxInstKind kind = inst->kind;
        if (kind == FX_INST_ELSE || kind == FX_INST_END_IF || kind == FX_INST_END_LOOP ||
            kind == FX_INST_END_FUNCTION)
            depth--;
        fx_text_print(text, "%*s", 4 * depth, "");
        if (inst->type != FX_VOID)
            fx_text_print(text, "%%%u: %s = ", at, type_names[inst->type]);
        else if (kind == FX_INST_FUNCTION || kind == FX_INST_RETURN)
            fx_text_print(text, "%%%u: ", at);
        fx_text_print(text, "%s", fx_inst_name(inst));
        print_fields(inst, text);
        for (uint32_t i = 0; i < fx_inst_arity(inst); i++)
            fx_text_print(text, " %%%u", inst->operands[i]);
        fx_text_print(text, "\n");
        if (kind == FX_INST_IF || kind == FX_INST_ELSE || kind == FX_INST_LOOP ||
            kind == FX_INST_FUNCTION)
            depth++;
    }
}
