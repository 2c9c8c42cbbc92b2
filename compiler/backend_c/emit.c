/* A kernel as a C function over a rectangle of its grid. */
#include "compiler/backend_c/c.h"

#include "base/file.h"
#include "compiler/backend_c/emitter.h"

#include <string.h>

extern const FxEmbedded fx_c_prelude_files[];

FxBytes fx_c_prelude(void) {
    return fx_c_prelude_files[0].content;
}

void fx_emit_line(FxEmitter *emitter, const char *format, ...) {
    emitter->depth -= format[0] == '}';
    for (uint32_t level = 0; level < emitter->depth; level++)
        fx_text_append(&emitter->text, "    ", 4);
    va_list arguments;
    va_start(arguments, format);
    fx_text_vprint(&emitter->text, format, arguments);
    va_end(arguments);
    fx_text_append(&emitter->text, "\n", 1);
    emitter->depth += format[strlen(format) - 1] == '{';
}

/* Locals, because the C compiler must assume that any store changes what `work` points to. */
static void declare_columns(FxEmitter *emitter, const FxKernel *kernel, uint32_t binding) {
    bool *is_used = FX_NEW(emitter->arena, bool, kernel->bindings.items[binding].columns + 1);
    for (uint32_t i = 0; i < kernel->code.count; i++) {
        const FxInst *inst = &kernel->code.items[i];
        if (fx_inst_touches_buffer(inst) && inst->number == binding)
            is_used[inst->column] = true;
    }
    if (kernel->bindings.items[binding].access & (FX_READS | FX_SCATTERS))
        fx_emit_line(emitter, "const Word length%u = work->buffers[%u].length;", binding, binding);
    for (uint32_t column = 0; column < kernel->bindings.items[binding].columns; column++)
        if (is_used[column])
            fx_emit_line(emitter, "Word *const column%u_%u = fx_column(%u, %u)%s;", binding, column,
                         binding, column,
                         kernel->bindings.items[binding].access & FX_AT_OFFSET
                             ? " + work->uniforms[0]"
                             : "");
}

static void declare_uniforms(FxEmitter *emitter, const FxKernel *kernel) {
    for (uint32_t i = 0; i < kernel->code.count; i++) {
        const FxInst *inst = &kernel->code.items[i];
        if (inst->kind != FX_INST_UNIFORM)
            continue;
        const char *word = fx_format(emitter->arena, "work->uniforms[%u]", inst->number);
        if (inst->type == FX_FLOAT)
            word = fx_format(emitter->arena, "s_as_float(%s)", word);
        fx_emit_line(emitter, "const %s v%u = %s;", fx_emit_type(emitter, i), i, word);
    }
}

/* A bit for each. */
static uint32_t counters_used(const FxKernel *kernel) {
    uint32_t used = 0;
    for (uint32_t i = 0; i < kernel->code.count; i++) {
        const FxInst *inst = &kernel->code.items[i];
        if (inst->kind == FX_INST_COUNT)
            used |= 1U << inst->number;
        else if (inst->kind == FX_INST_CANONICAL)
            used |= 1U << FX_COUNTER_NON_FINITE;
    }
    return used;
}

/* The first scatter to each column. All of a column's have one op. */
static FxWords distinct_scatters(FxArena *arena, const FxKernel *kernel) {
    const FxInst *code = kernel->code.items;
    FxWords found = {0};
    for (uint32_t at = 0; at < kernel->code.count; at++) {
        bool is_new = code[at].kind == FX_INST_SCATTER;
        for (uint32_t i = 0; is_new && i < found.count; i++)
            is_new = code[found.items[i]].number != code[at].number ||
                     code[found.items[i]].column != code[at].column;
        if (is_new)
            FX_PUSH(arena, found, at);
    }
    return found;
}

static void declare_slabs(FxEmitter *emitter, const FxWords *scatters) {
    uint32_t bits = 0;
    while (1U << bits < scatters->count)
        bits++;
    for (uint32_t i = 0; i < scatters->count; i++) {
        const FxInst *inst = &emitter->lanes.code[scatters->items[i]];
        fx_emit_line(emitter,
                     "Slab slab%u_%u = s_slab(work->window, %u, %u, column%u_%u, length%u);",
                     inst->number, inst->column, i, bits, inst->number, inst->column, inst->number);
    }
}

static void emit_grid(FxEmitter *emitter) {
    fx_emit_line(emitter, "const Word width = work->width, end_x = work->end_x;");
    fx_emit_line(emitter, "for (Word row = work->first_row; row < work->end_row; row++) {");
    fx_emit_line(emitter, "const Word y = row %% work->height, z = row / work->height;");
    fx_emit_line(emitter, "for (Word x = work->first_x; x < end_x; x += FX_LANES) {");
    fx_emit_line(emitter, "const Word place = x + width * row, left = end_x - x;");
    fx_emit_line(emitter, "const Mask live = v_slt(v_from(0u), v_words(left));");
    fx_emit_masked(emitter, (FxMask){.name = "live"}, 0, emitter->lanes.count);
    fx_emit_line(emitter, "}");
    fx_emit_line(emitter, "}");
}

FxBytes fx_c_emit(FxArena *arena, const FxKernel *kernel) {
    FxEmitter emitter = {arena, fx_lanes_analyse(arena, kernel),
                         FX_NEW(arena, const char *, kernel->code.count), .text = fx_text(arena)};
    const uint32_t counters = counters_used(kernel);
    fx_emit_line(&emitter, "void FX_NATIVE_ENTRY(const FxNativeWork *work) {");
    for (uint32_t binding = 0; binding < kernel->bindings.count; binding++)
        declare_columns(&emitter, kernel, binding);
    declare_uniforms(&emitter, kernel);
    for (uint32_t counter = 0; counter < FX_MAX_COUNTERS; counter++)
        if (counters >> counter & 1)
            fx_emit_line(&emitter, "uint64_t count%u = 0;", counter);
    const FxWords scatters = distinct_scatters(arena, kernel);
    declare_slabs(&emitter, &scatters);
    emit_grid(&emitter);
    for (uint32_t i = 0; i < scatters.count; i++) {
        const FxInst *inst = &kernel->code.items[scatters.items[i]];
        fx_emit_line(&emitter, "s_close_slab_%s(&slab%u_%u);", fx_ops[inst->op].name, inst->number,
                     inst->column);
    }
    for (uint32_t counter = 0; counter < FX_MAX_COUNTERS; counter++)
        if (counters >> counter & 1)
            fx_emit_line(&emitter, "work->counters[%u] += count%u;", counter, counter);
    fx_emit_line(&emitter, "}");
    return (FxBytes){emitter.text.data, emitter.text.size};
}
