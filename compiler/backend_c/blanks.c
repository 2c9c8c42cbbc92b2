/* C for a kernel that stores only zeros in whole blocks of elements, as in the empty parts of a
 * sparse grid. It keeps its columns' marks of blank blocks, and so need not store there again. */
#include "compiler/backend_c/emitter.h"

/* Whether a value is all zero bits when an if is not taken. */
static bool is_zero_without(const FxLanes *lanes, uint32_t gate, uint32_t value) {
    const FxInst *inst = &lanes->code[value];
    if (inst->kind == FX_INST_CANONICAL)
        inst = &lanes->code[value = inst->operands[0]];
    if (inst->kind == FX_INST_MERGE && lanes->facts[value].owner == gate)
        return fx_inst_is_constant(&lanes->code[inst->operands[1]], 0);
    if (inst->kind == FX_INST_OP && inst->op == FX_OP_SELECT &&
        lanes->code[inst->operands[0]].kind == FX_INST_MERGE)
        return is_zero_without(lanes, gate, inst->operands[0]) &&
               fx_inst_is_constant(&lanes->code[inst->operands[2]], 0);
    return fx_inst_is_constant(inst, 0);
}

static bool has_no_effect(const FxInst *inst) {
    return fx_inst_is_global(inst) || inst->kind == FX_INST_OP || inst->kind == FX_INST_LOAD;
}

/* Whether all that follows an if's first arm only stores zeros. */
static bool stores_zeros(const FxEmitter *emitter, uint32_t gate) {
    const FxLanes *lanes = &emitter->lanes;
    for (uint32_t at = gate; at < lanes->facts[gate].middle; at++)
        if (lanes->code[at].kind == FX_INST_STORE)
            return false;
    for (uint32_t at = lanes->facts[gate].middle + 1; at < lanes->count; at++) {
        const FxInst *inst = &lanes->code[at];
        if (inst->kind == FX_INST_STORE && emitter->bindings[inst->number].access & FX_AT_OFFSET)
            return false;
        if (inst->kind == FX_INST_STORE || inst->kind == FX_INST_CANONICAL) {
            if (!is_zero_without(lanes, gate, inst->operands[0]))
                return false;
        } else if (at != lanes->facts[gate].end && inst->kind != FX_INST_MERGE &&
                   !has_no_effect(inst)) {
            return false;
        }
    }
    return true;
}

uint32_t fx_find_gate(const FxEmitter *emitter, const FxKernel *kernel) {
    const FxLanes *lanes = &emitter->lanes;
    uint32_t at = fx_kernel_main(kernel);
    while (at < lanes->count && has_no_effect(&lanes->code[at]))
        at++;
    const bool is_gate = kernel->dimensions == 1 && at < lanes->count &&
                         lanes->code[at].kind == FX_INST_IF && !lanes->facts[at].diverges &&
                         stores_zeros(emitter, at);
    return is_gate ? at : FX_NONE;
}

static const FxInst *next_store(const FxEmitter *emitter, const FxInst *after) {
    for (const FxInst *inst = after + 1; inst < emitter->lanes.code + emitter->lanes.count; inst++)
        if (inst->kind == FX_INST_STORE)
            return inst;
    return NULL;
}

void fx_emit_open_blanks(FxEmitter *emitter) {
    const FxInst *store = &emitter->lanes.code[emitter->gate];
    while ((store = next_store(emitter, store)))
        fx_emit_line(
            emitter,
            "uint8_t *const blanks%u_%u = s_blanks(column%u_%u, work->buffers[%u].length);",
            store->number, store->column, store->number, store->column, store->number);
}

void fx_emit_gate(FxEmitter *emitter) {
    const FxInst *const gate = &emitter->lanes.code[emitter->gate];
    fx_emit_line(emitter, "if (!%s && left >= FX_NATIVE_LANES) {",
                 fx_emit_name(emitter, gate->operands[0]));
    for (const FxInst *store = gate; (store = next_store(emitter, store));)
        fx_emit_line(emitter, "s_store_blank(column%u_%u, blanks%u_%u, place);", store->number,
                     store->column, store->number, store->column);
    fx_emit_line(emitter, "x += FX_NATIVE_LANES - FX_LANES;");
    fx_emit_line(emitter, "continue;");
    fx_emit_line(emitter, "}");
    for (const FxInst *store = gate; (store = next_store(emitter, store));)
        fx_emit_line(emitter, "blanks%u_%u[place / FX_NATIVE_LANES] = 0;", store->number,
                     store->column);
}
