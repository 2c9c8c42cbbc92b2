/* A program as a listing, and as a Graphviz graph. */
#include "compiler/ir/lower/lower.h"

static void print_instruction(FxHostInstruction instruction, FxText *text) {
    const uint32_t to = instruction.to;
    const uint32_t operands[] = {instruction.a, instruction.b, instruction.c};
    switch (instruction.code) {
    case FX_HOST_MOVE:
        fx_text_print(text, "r%u = r%u", to, operands[0]);
        break;
    case FX_HOST_JUMP:
        fx_text_print(text, "jump %u", to);
        break;
    case FX_HOST_JUMP_UNLESS:
        fx_text_print(text, "jump %u unless r%u", to, operands[0]);
        break;
    case FX_HOST_NEXT:
        fx_text_print(text, "next %u while r%u under r%u by r%u", to, operands[0], operands[1],
                      operands[2]);
        break;
    case FX_HOST_TABLE:
        fx_text_print(text, "r%u = table r%u of %u [r%u]", to, operands[1], operands[2],
                      operands[0]);
        break;
    case FX_HOST_ASSET:
        fx_text_print(text, "r%u = asset %u [r%u]", to, operands[1], operands[0]);
        break;
    default:
        fx_text_print(text, "r%u = %s", to, fx_ops[instruction.code].name);
        for (uint32_t i = 0; i < fx_ops[instruction.code].arity && i < FX_COUNT_OF(operands); i++)
            fx_text_print(text, " r%u", operands[i]);
    }
}

static void print_code(const FxBytecode *code, FxText *text) {
    for (uint32_t i = 0; i < code->count; i++) {
        fx_text_print(text, "  %4u  ", i);
        print_instruction(code->items[i], text);
        fx_text_print(text, "\n");
    }
}

/* Registers have no types, but no word is wider than 32 bits and no float in use is as narrow. */
static void print_values(const FxPlan *plan, FxText *text) {
    for (uint32_t i = 0; i < plan->inputs.count; i++)
        fx_text_print(text, "input %s: r%u\n", plan->inputs.items[i].name,
                      plan->inputs.items[i].target);
    for (uint32_t i = 0; i < plan->params.count; i++) {
        const FxParam *param = &plan->params.items[i];
        fx_text_print(text, "param %s:", param->name);
        for (uint32_t k = 0; k < param->width; k++)
            fx_text_print(text, " r%u", param->registers[k]);
        fx_text_print(text, "%s%s\n", param->text ? " " : "", param->text ? param->text : "");
    }
    fx_text_print(text, "\nvalues (the other registers start as zero)\n");
    for (uint32_t i = 0; i < plan->values.count; i++) {
        const FxScalar value = plan->values.items[i];
        if (value.raw > UINT32_MAX)
            fx_text_print(text, "    r%u = %#.9g\n", i, value.real);
        else if (value.raw)
            fx_text_print(text, "    r%u = %d\n", i, (int32_t)value.word);
    }
}

static void print_buffers(const FxPlan *plan, FxText *text) {
    for (uint32_t i = 0; i < plan->buffers.count; i++) {
        const FxBuffer *buffer = &plan->buffers.items[i];
        fx_text_print(text, "buffer b%u \"%s\" [r%u]:", i, buffer->name, buffer->length);
        for (uint32_t k = 0; k < buffer->columns.count; k++)
            fx_text_print(text, " %s", buffer->columns.items[k].name);
        if (buffer->asset != FX_NONE)
            fx_text_print(text, " = asset %u", buffer->asset);
        fx_text_print(text, "\n");
    }
}

static void print_column(const char *before, FxColumn column, FxText *text) {
    if (column.buffer != FX_NONE)
        fx_text_print(text, "%sb%u.%u", before, column.buffer, column.column);
}

static void print_dispatch(const FxPlan *plan, const FxPass *pass, FxText *text) {
    const FxKernelCode *kernel = &plan->kernels.items[pass->kernel.kernel];
    fx_text_print(text, "kernel k%u over", pass->kernel.kernel);
    for (uint32_t axis = 0; axis < kernel->dimensions; axis++)
        fx_text_print(text, " r%u", pass->kernel.extent[axis]);
    for (uint32_t i = 0; i < pass->kernel.buffers.count; i++) {
        const uint32_t access = kernel->bindings.items[i].access;
        fx_text_print(text, ",%s%s%s b%u", access & FX_READS ? " reads" : "",
                      access & FX_WRITES ? " writes" : "", access & FX_SCATTERS ? " scatters" : "",
                      pass->kernel.buffers.items[i]);
    }
    for (uint32_t i = 0; i < pass->kernel.uniforms.count; i++)
        fx_text_print(text, "%s r%u", i ? "" : ", with", pass->kernel.uniforms.items[i].source);
}

static void print_pass(const FxPlan *plan, const FxPass *pass, FxText *text) {
    switch (pass->kind) {
    case FX_PASS_KERNEL:
        print_dispatch(plan, pass, text);
        break;
    case FX_PASS_FILL:
        print_column("fill ", pass->fill.target, text);
        fx_text_print(text, " with %#x", pass->fill.word);
        break;
    case FX_PASS_COPY:
        print_column("copy ", pass->copy.source, text);
        print_column(" to ", pass->copy.target, text);
        break;
    case FX_PASS_UPLOAD:
        fx_text_print(text, "upload from r%u", pass->upload.first.source);
        print_column(" to ", pass->upload.target, text);
        break;
    case FX_PASS_SORT:
        print_column("sort to ", pass->sort.order, text);
        print_column(", starts ", pass->sort.starts, text);
        print_column(", keys ", pass->sort.keys, text);
        print_column(", ties ", pass->sort.ties, text);
        if (pass->sort.ties.buffer != FX_NONE)
            fx_text_print(text, " of %u bits", pass->sort.tie_bits);
        break;
    case FX_PASS_SCAN:
        print_column("scan ", pass->scan.source, text);
        print_column(" to ", pass->scan.target, text);
        break;
    case FX_PASS_DECODE:
        fx_text_print(text, "decode asset %u", pass->decode.stream);
        print_column(" at ", pass->decode.frame, text);
        print_column(" to ", pass->decode.target, text);
        break;
    case FX_PASS_SEEK:
        fx_text_print(text, "seek system %u to r%u", pass->seek.system, pass->seek.step);
        break;
    case FX_PASS_REPEAT:
        fx_text_print(text, "repeat the next %u up to r%u times", pass->repeat.length,
                      pass->repeat.limit);
        print_column(", until ", pass->repeat.stop, text);
        break;
    }
}

static void print_routine(const FxPlan *plan, uint32_t number, FxText *text) {
    const FxRoutine *routine = &plan->routines.items[number];
    print_code(&routine->code, text);
    for (uint32_t i = 0; i < routine->passes.count; i++) {
        const FxPass *pass = &routine->passes.items[i];
        fx_text_print(text, "    pass \"%s\"", pass->name);
        if (pass->guard != FX_NONE)
            fx_text_print(text, " if r%u", pass->guard);
        fx_text_print(text, ": ");
        print_pass(plan, pass, text);
        fx_text_print(text, "\n");
    }
}

static void print_system(const FxPlan *plan, uint32_t number, FxText *text) {
    const FxSystem *system = &plan->systems.items[number];
    fx_text_print(text, "\nsystem %u \"%s\", step r%u\n", number, system->name, system->step);
    for (uint32_t i = 0; i < system->state.count; i++) {
        const FxState state = system->state.items[i];
        fx_text_print(text, "  %s b%u, back b%u\n", state.is_derived ? "history" : "state",
                      state.front, state.back);
    }
    fx_text_print(text, "  start\n");
    print_routine(plan, system->start, text);
    fx_text_print(text, "  advance\n");
    print_routine(plan, system->advance, text);
}

/* Outputs can share a routine, which is printed with the first of them. */
static bool is_new(bool *is_printed, const FxOutput *output) {
    const bool was_printed = is_printed[output->routine];
    is_printed[output->routine] = true;
    return !was_printed;
}

static void print_output(const FxPlan *plan, const FxOutput *output, bool *is_printed,
                         FxText *text) {
    fx_text_print(text, "\noutput \"%s\"", output->name);
    if (output->is_array)
        fx_text_print(text, " [r%u r%u r%u]", output->extent[0], output->extent[1],
                      output->extent[2]);
    fx_text_print(text, "\n");
    if (is_new(is_printed, output))
        print_routine(plan, output->routine, text);
    for (uint32_t i = 0; i < output->fields.count; i++) {
        const FxField *field = &output->fields.items[i];
        fx_text_print(text, "    field \"%s\": ", field->name);
        print_column("", field->column, text);
        if (field->source != FX_NONE)
            fx_text_print(text, "r%u", field->source);
        fx_text_print(text, "\n");
    }
}

static bool is_self_test(const FxPlan *plan, uint32_t kernel) {
    return plan->self_test.length && plan->self_test.kernel == kernel;
}

void fx_program_print(const FxProgram *program, FxText *text) {
    const FxPlan *plan = &program->plan;
    print_values(plan, text);
    fx_text_print(text, "\nsetup\n");
    print_code(&plan->setup, text);
    fx_text_print(text, "\n");
    print_buffers(plan, text);
    for (uint32_t i = 0; i < plan->systems.count; i++)
        print_system(plan, i, text);
    bool *is_printed = FX_NEW(text->arena, bool, plan->routines.count);
    for (uint32_t i = 0; i < plan->outputs.count; i++)
        print_output(plan, &plan->outputs.items[i], is_printed, text);
    for (uint32_t i = 0; i < program->kernels.count; i++) {
        if (is_self_test(plan, i))
            continue;
        fx_text_print(text, "\nk%u: ", i);
        fx_kernel_print(&program->kernels.items[i], text);
    }
}

static void print_label(const char *name, FxText *text) {
    fx_text_print(text, "label=\"");
    for (const char *at = name; *at; at++)
        fx_text_print(text, "%s%c", *at == '"' || *at == '\\' ? "\\" : "", *at);
    fx_text_print(text, "\"");
}

static void print_dot_edges(const FxPlan *plan, const FxPass *pass, const char *id, FxText *text) {
    FxUse uses[FX_MAX_BINDINGS];
    const uint32_t count = fx_pass_uses(plan, pass, uses);
    for (uint32_t i = 0; i < count; i++) {
        if (uses[i].is_changed)
            fx_text_print(text, "  %s -> b%u\n", id, uses[i].buffer);
        else
            fx_text_print(text, "  b%u -> %s\n", uses[i].buffer, id);
    }
    if (pass->kind != FX_PASS_SEEK)
        return;
    const FxSystem *system = &plan->systems.items[pass->seek.system];
    for (uint32_t i = 0; i < system->state.count; i++)
        fx_text_print(text, "  %s -> b%u [style=dotted]\n", id, system->state.items[i].front);
}

static void print_dot_routine(const FxPlan *plan, uint32_t number, const char *name, FxText *text) {
    const FxRoutine *routine = &plan->routines.items[number];
    fx_text_print(text, "  subgraph cluster_%u {\n    ", number);
    print_label(name, text);
    for (uint32_t i = 0; i < routine->passes.count; i++) {
        const FxPass *pass = &routine->passes.items[i];
        fx_text_print(text, "\n    p%u_%u [%s", number, i,
                      pass->guard == FX_NONE ? "" : "style=dashed ");
        print_label(pass->name, text);
        fx_text_print(text, "]");
    }
    fx_text_print(text, "\n  }\n");
    for (uint32_t i = 0; i < routine->passes.count; i++)
        print_dot_edges(plan, &routine->passes.items[i],
                        fx_format(text->arena, "p%u_%u", number, i), text);
}

void fx_program_print_dot(const FxProgram *program, FxText *text) {
    const FxPlan *plan = &program->plan;
    fx_text_print(text, "digraph plan {\n  newrank=true\n");
    for (uint32_t i = 0; i < plan->buffers.count; i++) {
        fx_text_print(text, "  b%u [shape=box ", i);
        print_label(plan->buffers.items[i].name, text);
        fx_text_print(text, "]\n");
    }
    for (uint32_t i = 0; i < plan->systems.count; i++) {
        const FxSystem *system = &plan->systems.items[i];
        print_dot_routine(plan, system->start, fx_format(text->arena, "start %s", system->name),
                          text);
        print_dot_routine(plan, system->advance, fx_format(text->arena, "advance %s", system->name),
                          text);
        for (uint32_t k = 0; k < system->state.count; k++)
            fx_text_print(text, "  b%u -> b%u [style=dotted constraint=false]\n",
                          system->state.items[k].back, system->state.items[k].front);
    }
    bool *is_printed = FX_NEW(text->arena, bool, plan->routines.count);
    for (uint32_t i = 0; i < plan->outputs.count; i++)
        if (is_new(is_printed, &plan->outputs.items[i]))
            print_dot_routine(plan, plan->outputs.items[i].routine, plan->outputs.items[i].name,
                              text);
    fx_text_print(text, "}\n");
}
