/* C for values, and for the instructions that hold no block. */
#include "compiler/backend_c/emitter.h"

static const struct {
    const char *scalar, *vector, *suffix;
} types[] = {
    [FX_BOOL] = {"bool", "Mask", "mask"},
    [FX_WORD] = {"Word", "Words", "words"},
    [FX_FLOAT] = {"float", "Floats", "floats"},
};

static FxLaneShape shape_of(const FxEmitter *emitter, uint32_t value) {
    return emitter->lanes.facts[value].shape;
}

/* Hexadecimal, so that it is exact and follows no locale. */
static const char *float_literal(FxArena *arena, uint32_t bits) {
    const char *sign = bits >> 31 ? "-" : "";
    const int exponent = (int)(bits >> 23 & 0xff);
    if (exponent == 0)
        return fx_format(arena, "%s0.0f", sign);
    return fx_format(arena, "%s0x1.%06xp%df", sign, (bits & 0x7fffff) << 1, exponent - 127);
}

static const char *name_of(FxEmitter *emitter, uint32_t value) {
    static const char *const axes[] = {"x", "y", "z"};
    const FxInst *inst = &emitter->lanes.code[value];
    if (inst->kind == FX_INST_INDEX)
        return axes[inst->number];
    const uint32_t owner = emitter->lanes.facts[value].owner;
    const FxFact *call = &emitter->lanes.facts[owner];
    if (inst->kind == FX_INST_RETURNED && !fx_emit_returns_value(emitter, call->end - call->middle))
        return fx_format(emitter->arena, "results%u.v%u", owner, inst->number);
    if (inst->kind != FX_INST_CONSTANT)
        return fx_format(emitter->arena, "v%u", value);
    if (inst->type == FX_BOOL)
        return inst->number ? "true" : "false";
    if (inst->type == FX_FLOAT)
        return float_literal(emitter->arena, inst->number);
    return fx_format(emitter->arena, inst->number > 0xffff ? "0x%xu" : "%uu", inst->number);
}

const char *fx_emit_name(FxEmitter *emitter, uint32_t value) {
    if (!emitter->names[value])
        emitter->names[value] = name_of(emitter, value);
    return emitter->names[value];
}

const char *fx_emit_vector(FxEmitter *emitter, uint32_t value) {
    const char *name = fx_emit_name(emitter, value);
    const FxLaneShape shape = shape_of(emitter, value);
    if (shape == FX_LANE_VARYING)
        return name;
    if (emitter->vectors[value])
        return emitter->vectors[value];
    const char *spread =
        shape == FX_LANE_CONSECUTIVE ? "from" : types[emitter->lanes.code[value].type].suffix;
    return fx_format(emitter->arena, "v_%s(%s)", spread, name);
}

const char *fx_emit_like(FxEmitter *emitter, uint32_t value, uint32_t like) {
    return shape_of(emitter, like) == FX_LANE_VARYING ? fx_emit_vector(emitter, value)
                                                      : fx_emit_name(emitter, value);
}

const char *fx_emit_type(const FxEmitter *emitter, uint32_t value) {
    const FxType type = emitter->lanes.code[value].type;
    return shape_of(emitter, value) == FX_LANE_VARYING ? types[type].vector : types[type].scalar;
}

const char *fx_emit_select(FxEmitter *emitter, FxType type, const char *mask, const char *chosen,
                           const char *other) {
    return fx_format(emitter->arena, "v_select_%s(%s, %s, %s)", types[type].suffix, mask, chosen,
                     other);
}

static char prefix_of(const FxEmitter *emitter, uint32_t value) {
    return shape_of(emitter, value) == FX_LANE_VARYING ? 'v' : 's';
}

/* Whether the op has a form that takes its second operand as a scalar. */
static bool takes_scalar(const FxEmitter *emitter, const FxInst *inst) {
    const FxInst *second = &emitter->lanes.code[inst->operands[1]];
    switch (inst->op) {
    case FX_OP_SHL:
    case FX_OP_SHR:
    case FX_OP_SAR:
        return shape_of(emitter, inst->operands[1]) == FX_LANE_UNIFORM;
    case FX_OP_SDIV:
    case FX_OP_UDIV:
    case FX_OP_SREM:
    case FX_OP_UREM:
        return second->kind == FX_INST_CONSTANT && second->number - 1 < INT32_MAX;
    default:
        return false;
    }
}

/* The operand to hide so that the C compiler cannot fold its way to a subnormal, or FX_NONE. It
 * also turns a division by a power of two into a product, by what may be a subnormal. */
static uint32_t operand_to_hide(const FxLanes *lanes, const FxInst *inst) {
    if (inst->op != FX_OP_FADD && inst->op != FX_OP_FSUB && inst->op != FX_OP_FMUL &&
        inst->op != FX_OP_FDIV)
        return FX_NONE;
    const FxInst *second = &lanes->code[inst->operands[1]];
    if (!lanes->facts[inst->operands[1]].may_fold)
        return FX_NONE;
    const bool is_constant = second->kind == FX_INST_CONSTANT;
    const bool has_normal_inverse = is_constant && (second->number >> 23 & 0xff) < 0xfe;
    if (inst->op == FX_OP_FDIV && !has_normal_inverse)
        return 1;
    return lanes->facts[inst->operands[0]].may_fold ? !is_constant : FX_NONE;
}

static const char *operation(FxEmitter *emitter, uint32_t at) {
    const FxInst *inst = &emitter->lanes.code[at];
    const char prefix = prefix_of(emitter, at);
    const uint32_t arity = fx_inst_arity(inst);
    const char *operands[3] = {"", "", ""};
    for (uint32_t i = 0; i < arity; i++)
        operands[i] = fx_emit_operand(emitter, at, i);

    if (prefix == 'v' && inst->op == FX_OP_SELECT) {
        if (emitter->lanes.facts[at].is_masked)
            operands[0] =
                fx_format(emitter->arena, "v_both(%s, %s)", emitter->mask.name, operands[0]);
        return fx_emit_select(emitter, inst->type, operands[0], operands[1], operands[2]);
    }
    if (prefix == 'v' && takes_scalar(emitter, inst))
        return fx_format(emitter->arena, "v_%s_by(%s, %s)", fx_inst_name(inst), operands[0],
                         fx_emit_name(emitter, inst->operands[1]));
    const uint32_t hidden = operand_to_hide(&emitter->lanes, inst);
    if (hidden != FX_NONE)
        operands[hidden] = fx_format(emitter->arena, "%c_hide(%s)", prefix, operands[hidden]);
    return fx_format(emitter->arena, "%c_%s(%s%s%s%s%s)", prefix, fx_inst_name(inst), operands[0],
                     arity > 1 ? ", " : "", operands[1], arity > 2 ? ", " : "", operands[2]);
}

/* An index as a vector and a scalar to add to it, so that lookups about one place share work. */
static const char *split_index(FxEmitter *emitter, uint32_t index) {
    const FxInst *sum = &emitter->lanes.code[index];
    if (!fx_inst_is_op(sum, FX_OP_ADD) ||
        emitter->lanes.code[sum->operands[1]].kind != FX_INST_CONSTANT)
        return fx_format(emitter->arena, "%s, 0u", fx_emit_name(emitter, index));
    return fx_format(emitter->arena, "%s, %s", fx_emit_name(emitter, sum->operands[0]),
                     fx_emit_name(emitter, sum->operands[1]));
}

static const char *load(FxEmitter *emitter, uint32_t at) {
    static const char *const forms[] = {[FX_LANE_UNIFORM] = "s_load",
                                        [FX_LANE_CONSECUTIVE] = "v_load",
                                        [FX_LANE_VARYING] = "v_gather"};
    const FxInst *inst = &emitter->lanes.code[at];
    const uint32_t index = inst->operands[0];
    const FxLaneShape shape = shape_of(emitter, index);
    /* Neighbouring pixels of a shader mostly sample neighbouring texels. */
    const bool is_near =
        shape == FX_LANE_VARYING &&
        (emitter->is_hot ||
         fx_map_get(&emitter->bounds, fx_pair(inst->number, inst->column)) != FX_NONE);
    const char *words = fx_format(
        emitter->arena, "%s(column%u_%u, length%u, %s)", is_near ? "v_gather_near" : forms[shape],
        inst->number, inst->column, inst->number,
        is_near ? split_index(emitter, index) : fx_emit_name(emitter, index));
    if (inst->type != FX_FLOAT)
        return words;
    return fx_format(emitter->arena, "%c_as_float(%s)", prefix_of(emitter, at), words);
}

static void define(FxEmitter *emitter, uint32_t value, const char *expression) {
    fx_emit_line(emitter, "const %s v%u = %s;", fx_emit_type(emitter, value), value, expression);
}

static void count(FxEmitter *emitter, uint32_t counter, const char *condition) {
    fx_emit_line(emitter, "count%u += v_count(v_both(%s, %s));", counter, emitter->mask.name,
                 condition);
}

static const char *canonical(FxEmitter *emitter, uint32_t value) {
    const char *name = fx_emit_name(emitter, value);
    if (shape_of(emitter, value) == FX_LANE_VARYING)
        return fx_format(emitter->arena, "v_checked(%s, %s, &count%u)", name, emitter->mask.name,
                         FX_COUNTER_NON_FINITE);
    count(emitter, FX_COUNTER_NON_FINITE,
          fx_format(emitter->arena, "v_mask(s_non_finite(%s))", name));
    return fx_format(emitter->arena, "s_canonical(%s)", name);
}

static void store(FxEmitter *emitter, const FxInst *inst) {
    const char *words = fx_emit_vector(emitter, inst->operands[0]);
    if (emitter->lanes.code[inst->operands[0]].type == FX_FLOAT)
        words = fx_format(emitter->arena, "v_as_word(%s)", words);
    fx_emit_line(emitter, "v_store(column%u_%u + place, left, %s);", inst->number, inst->column,
                 words);
}

void fx_emit_statement(FxEmitter *emitter, uint32_t at) {
    const FxInst *inst = &emitter->lanes.code[at];
    const uint32_t first = inst->operands[0];
    switch (inst->kind) {
    case FX_INST_OP:
        define(emitter, at, operation(emitter, at));
        break;
    case FX_INST_LOAD:
        define(emitter, at, load(emitter, at));
        break;
    case FX_INST_CANONICAL:
        define(emitter, at, canonical(emitter, first));
        break;
    case FX_INST_RESULT:
        define(emitter, at, fx_emit_name(emitter, first));
        break;
    case FX_INST_STORE:
        store(emitter, inst);
        break;
    case FX_INST_SCATTER:
        fx_emit_scatter(emitter, at);
        break;
    case FX_INST_COUNT:
        if (emitter->lanes.code[first].type == FX_BOOL)
            count(emitter, inst->number, fx_emit_vector(emitter, first));
        else
            fx_emit_line(emitter, "count%u += v_sum_where(%s, %s);", inst->number,
                         emitter->mask.name, fx_emit_vector(emitter, first));
        break;
    default:
        break;
    }
}
