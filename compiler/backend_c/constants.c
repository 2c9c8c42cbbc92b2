/* A kernel's table of constant vectors: see prelude/constants.h. */
#include "compiler/backend_c/emitter.h"

/* The C compiler does better by knowing a zero, a shift, a divisor or a small factor. */
static bool suits_table(const FxInst *inst, const FxInst *operand) {
    if (operand->kind != FX_INST_CONSTANT || operand->type == FX_BOOL || operand->number == 0)
        return false;
    if (inst->op == FX_OP_MUL)
        return operand->number > UINT16_MAX;
    return !(fx_ops[inst->op].flags & FX_COSTLY) && inst->op != FX_OP_SHL &&
           inst->op != FX_OP_SHR && inst->op != FX_OP_SAR;
}

void fx_emit_table(FxEmitter *emitter) {
    const FxLanes *lanes = &emitter->lanes;
    FxText rows = fx_text(emitter->arena);
    for (uint32_t at = 0; at < lanes->count; at++) {
        const FxInst *inst = &lanes->code[at];
        if (inst->kind != FX_INST_OP || lanes->facts[at].shape != FX_LANE_VARYING)
            continue;
        for (uint32_t i = 0; i < fx_inst_arity(inst); i++) {
            const FxInst *operand = &lanes->code[inst->operands[i]];
            if (!suits_table(inst, operand) ||
                fx_map_get(&emitter->rows, operand->number) != FX_NONE)
                continue;
            fx_text_print(&rows, "%s\n    FX_ROW(0x%08xu)", rows.size ? "," : "", operand->number);
            fx_map_set(emitter->arena, &emitter->rows, operand->number, emitter->rows.count);
        }
    }
    if (rows.size > 0)
        fx_emit_line(emitter, "FX_TABLE(%s)", rows.data);
}

const char *fx_emit_operand(FxEmitter *emitter, uint32_t at, uint32_t which) {
    const FxInst *inst = &emitter->lanes.code[at];
    const uint32_t value = inst->operands[which];
    const FxInst *operand = &emitter->lanes.code[value];
    const bool is_vector = emitter->lanes.facts[at].shape == FX_LANE_VARYING;
    const uint32_t row = is_vector && suits_table(inst, operand)
                             ? fx_map_get(&emitter->rows, operand->number)
                             : FX_NONE;
    if (row == FX_NONE)
        return fx_emit_like(emitter, value, at);
    return fx_format(emitter->arena, "v_table_%s(%u, %s)",
                     operand->type == FX_FLOAT ? "floats" : "words", row,
                     fx_emit_name(emitter, value));
}
