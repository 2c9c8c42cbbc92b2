/* A kernel as a C function over a rectangle of its grid. */
#include "compiler/backend_c/c.h"

#include "compiler/backend_c/emitter.h"

#include <string.h>

enum {
    LONGEST_SEARCH = 500 /* past this, FX_SEARCH costs the C compiler more than it is worth */
};

static const char entry[] = "void FX_NATIVE_ENTRY(const FxNativeWork *work)";

void fx_emit_line(FxEmitter *emitter, const char *format, ...) {
    emitter->depth -= format[0] == '}';
    for (uint32_t level = 0; level < emitter->depth; level++)
        fx_text_append(&emitter->text, "    ", 4);
    va_list arguments;
    va_start(arguments, format);
    const size_t start = emitter->text.size;
    fx_text_vprint(&emitter->text, format, arguments);
    va_end(arguments);
    if (emitter->twins.count)
        fx_twins_extend_line(emitter, start);
    fx_text_append(&emitter->text, "\n", 1);
    emitter->depth += format[strlen(format) - 1] == '{';
}

/* Locals, because the C compiler must assume that any store changes what `work` points to. */
static void declare_columns(FxEmitter *emitter, uint32_t first, uint32_t end) {
    FxMap declared = {0};
    for (const FxInst *inst = emitter->lanes.code + first; inst < emitter->lanes.code + end;
         inst++) {
        if (!fx_inst_touches_buffer(inst))
            continue;
        const uint64_t length = fx_pair(inst->number, FX_NONE);
        const uint64_t column = fx_pair(inst->number, inst->column);
        if (inst->kind != FX_INST_STORE && fx_map_get(&declared, length) == FX_NONE) {
            fx_map_set(emitter->arena, &declared, length, 0);
            fx_emit_line(emitter, "const Word length%u = work->buffers[%u].length;", inst->number,
                         inst->number);
        }
        if (fx_map_get(&declared, column) == FX_NONE) {
            fx_map_set(emitter->arena, &declared, column, 0);
            const bool is_at_offset = emitter->bindings[inst->number].access & FX_AT_OFFSET;
            fx_emit_line(emitter, "Word *const column%u_%u = fx_column(%u, %u)%s;", inst->number,
                         inst->column, inst->number, inst->column,
                         is_at_offset ? " + work->uniforms[0]" : "");
        }
    }
}

static void declare_uniform(FxEmitter *emitter, uint32_t at) {
    const FxInst *inst = &emitter->lanes.code[at];
    const char *word = fx_format(emitter->arena, "work->uniforms[%u]", inst->number);
    if (inst->type == FX_FLOAT)
        word = fx_format(emitter->arena, "s_as_float(%s)", word);
    fx_emit_line(emitter, "const %s v%u = %s;", fx_emit_type(emitter, at), at, word);
}

uint32_t fx_emit_locals(FxEmitter *emitter, uint32_t first, uint32_t end) {
    if (emitter->rows.count > 0)
        fx_emit_line(emitter, "FX_OPEN_TABLE");
    declare_columns(emitter, first, end);
    uint32_t counters = 0;
    for (uint32_t at = first; at < end; at++) {
        const FxInst *inst = &emitter->lanes.code[at];
        if (inst->kind == FX_INST_UNIFORM)
            declare_uniform(emitter, at);
        else if (emitter->lanes.facts[at].has_queue)
            fx_emit_line(emitter, "uint64_t enough%u = s_enough(true);", at);
        else if (inst->kind == FX_INST_COUNT)
            counters |= 1U << inst->number;
        else if (inst->kind == FX_INST_CANONICAL)
            counters |= 1U << FX_COUNTER_NON_FINITE;
    }
    for (uint32_t counter = 0; counter < FX_MAX_COUNTERS; counter++)
        if (counters >> counter & 1)
            fx_emit_line(emitter, "uint64_t count%u = 0;", counter);
    return counters;
}

void fx_emit_counts(FxEmitter *emitter, uint32_t counters) {
    for (uint32_t counter = 0; counter < FX_MAX_COUNTERS; counter++)
        if (counters >> counter & 1)
            fx_emit_line(emitter, "work->counters[%u] += count%u;", counter, counter);
}

/* The values outside all blocks that a whole row shares. The C compiler cannot move a load out of
 * the loop along x, since for all that it knows a store changes it. */
static void emit_row_values(FxEmitter *emitter, uint32_t first) {
    const FxLanes *lanes = &emitter->lanes;
    for (uint32_t at = first; at < lanes->count; at++) {
        const FxInst *inst = &lanes->code[at];
        if (inst->kind == FX_INST_IF || inst->kind == FX_INST_LOOP) {
            at = lanes->facts[at].end;
            continue;
        }
        bool is_of_row = inst->kind == FX_INST_OP || inst->kind == FX_INST_LOAD ||
                         inst->kind == FX_INST_CONSTANT || inst->kind == FX_INST_UNIFORM ||
                         (inst->kind == FX_INST_INDEX && inst->number > 0);
        for (uint32_t i = 0; i < fx_inst_arity(inst) && is_of_row; i++)
            is_of_row = emitter->is_of_row[inst->operands[i]];
        if (is_of_row)
            fx_emit_statement(emitter, at);
        emitter->is_of_row[at] = is_of_row;
    }
}

static void emit_grid(FxEmitter *emitter, uint32_t first) {
    fx_emit_line(emitter, "const Word width = work->width, end_x = work->end_x;");
    fx_emit_line(emitter, "for (Word row = work->first_row; row < work->end_row; row++) {");
    fx_emit_line(emitter, "const Word y = row %% work->height, z = row / work->height;");
    emit_row_values(emitter, first);
    fx_emit_open_row(emitter);
    fx_emit_line(emitter, "const Mask live = v_slt(v_from(0u), v_words(left));");
    fx_emit_masked(emitter, (FxMask){.name = "live"}, first, emitter->lanes.count);
    fx_emit_line(emitter, "}");
    fx_emit_line(emitter, "}");
}

static void emit_entry(FxEmitter *emitter, const FxKernel *kernel, uint32_t first) {
    const bool is_search = fx_emit_find_queues(emitter, first, kernel->code.count) &&
                           kernel->code.count - first <= LONGEST_SEARCH;
    fx_emit_line(emitter, "%s%s {", is_search ? "FX_SEARCH " : "", entry);
    const uint32_t counters = fx_emit_locals(emitter, first, kernel->code.count);
    fx_emit_open_scatters(emitter);
    if (emitter->gate != FX_NONE)
        fx_emit_open_blanks(emitter);
    emit_grid(emitter, first);
    fx_emit_close_scatters(emitter);
    fx_emit_counts(emitter, counters);
    fx_emit_line(emitter, "s_leave();");
    fx_emit_line(emitter, "}");
}

/* A function is written once all its calls are, so the parts are made last first. */
FxBytes fx_c_emit(FxArena *arena, const FxKernel *kernel) {
    FxEmitter emitter = {arena,
                         fx_lanes_analyse(arena, kernel),
                         kernel->bindings.items,
                         FX_NEW(arena, const char *, kernel->code.count),
                         FX_NEW(arena, const char *, kernel->code.count),
                         FX_NEW(arena, bool, kernel->code.count),
                         FX_NEW(arena, bool, kernel->code.count),
                         .is_hot = kernel->is_hot,
                         .text = fx_text(arena)};
    emitter.gathers = fx_find_gathers(arena, &emitter.lanes);
    emitter.twins = fx_choose_twins(arena, &emitter.lanes, kernel->is_hot);
    emitter.gate = emitter.twins.count ? FX_NONE : fx_find_gate(&emitter, kernel);
    fx_emit_line(&emitter, "%s;", entry); /* which takes what is put before the source */
    fx_emit_table(&emitter);
    fx_emit_find_queues(&emitter, 0, fx_kernel_main(kernel));
    FxText whole = emitter.text;

    FX_LIST(FxText) parts = {0};
    const uint32_t main_code = fx_kernel_main(kernel);
    for (uint32_t at = main_code + 1; at-- > 0;) {
        if (at < main_code && kernel->code.items[at].kind != FX_INST_FUNCTION)
            continue;
        emitter.text = fx_text(arena);
        if (at == main_code)
            emit_entry(&emitter, kernel, at);
        else
            fx_emit_function(&emitter, at);
        FX_PUSH(arena, parts, emitter.text);
    }
    for (uint32_t i = parts.count; i-- > 0;)
        fx_text_append(&whole, parts.items[i].data, parts.items[i].size);
    return (FxBytes){whole.data, whole.size};
}
