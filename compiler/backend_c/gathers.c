/* C that speeds up gathers: those of neighbouring elements are made as one, and those that reorder
 * an array fetch ahead, as do loads that go down a column of a picture, and kernels that stream
 * through many columns. */
#include "compiler/backend_c/emitter.h"

enum {
    PAIR_REACH = 64, /* instructions from one of a pair to the other, at most */
    RUN_REACH = 256, /* and of a run */
    RUN_LENGTH = 4,  /* elements that each lane loads at once */
    LONGEST_RUN = 2 * RUN_LENGTH,
    MANY_COLUMNS = 6,  /* the processor fetches ahead for fewer by itself */
    MANY_STREAMS = 20, /* likewise, for those that are read or written in order */
};

static bool is_gather(const FxLanes *lanes, uint32_t at) {
    const FxFact *index = &lanes->facts[lanes->code[at].operands[0]];
    return lanes->code[at].kind == FX_INST_LOAD && index->shape == FX_LANE_VARYING;
}

/* A word goes from row to row if it has a multiple of the counter of the innermost loop that
 * changes it. Each row is then a stream of its own, and soon too many for the processor to follow.
 */
static bool *find_strides(FxArena *arena, const FxLanes *lanes) {
    bool *strides = FX_NEW(arena, bool, lanes->count);
    uint32_t *loops = FX_NEW(arena, uint32_t, lanes->count); /* that loop plus 1, or 0 */
    for (uint32_t at = 0; at < lanes->count; at++) {
        const FxInst *inst = &lanes->code[at];
        loops[at] = inst->kind == FX_INST_LOOP ? at + 1 : 0;
        for (uint32_t i = 0; inst->kind == FX_INST_OP && i < fx_inst_arity(inst); i++) {
            const uint32_t operand = inst->operands[i];
            if (!loops[operand] || loops[operand] < loops[at])
                continue;
            strides[at] = inst->op == FX_OP_MUL || strides[operand] ||
                          (strides[at] && loops[operand] == loops[at]);
            loops[at] = loops[operand];
        }
    }
    return strides;
}

static bool is_stream(const FxLanes *lanes, const FxInst *inst) {
    const FxInst *index = &lanes->code[inst->operands[0]];
    return inst->kind == FX_INST_STORE ||
           (inst->kind == FX_INST_LOAD && index->kind == FX_INST_INDEX && index->number == 0);
}

FxGathers fx_find_gathers(FxArena *arena, const FxLanes *lanes) {
    FxGathers found = {.at_index = FX_NEW(arena, uint32_t, lanes->count),
                       .is_made = FX_NEW(arena, bool, lanes->count),
                       .strides = find_strides(arena, lanes)};
    for (uint32_t at = 0; at < lanes->count; at++) {
        if (is_gather(lanes, at))
            found.at_index[lanes->code[at].operands[0]]++;
        found.streams += is_stream(lanes, &lanes->code[at]);
    }
    return found;
}

/* Whether many columns are read by an index whose source, which is itself or the first arm of its
 * merge, is read from an array in order, as that of a sort is. */
static bool reorders(const FxEmitter *emitter, uint32_t index, uint32_t source) {
    const FxInst *inst = &emitter->lanes.code[source];
    return emitter->gathers.at_index[index] >= MANY_COLUMNS && inst->kind == FX_INST_LOAD &&
           emitter->lanes.facts[inst->operands[0]].shape == FX_LANE_CONSECUTIVE;
}

static bool goes_down_a_column(const FxEmitter *emitter, const FxInst *inst) {
    return inst->kind == FX_INST_LOAD && emitter->gathers.strides[inst->operands[0]] &&
           emitter->lanes.facts[inst->operands[0]].shape == FX_LANE_CONSECUTIVE;
}

/* Whether a load is of the element after another's. */
static bool follows(const FxInst *code, uint32_t high, uint32_t low) {
    const FxInst *sum = &code[code[high].operands[0]];
    if (code[high].number != code[low].number || code[high].column != code[low].column ||
        sum->kind != FX_INST_OP || sum->op != FX_OP_ADD)
        return false;
    const uint32_t index = code[low].operands[0];
    return (sum->operands[0] == index && fx_inst_is_constant(&code[sum->operands[1]], 1)) ||
           (sum->operands[1] == index && fx_inst_is_constant(&code[sum->operands[0]], 1));
}

static uint32_t partner_of(const FxEmitter *emitter, uint32_t at, uint32_t end) {
    const FxInst *code = emitter->lanes.code;
    for (uint32_t other = at + 1; other < end && other - at <= PAIR_REACH; other++) {
        if (code[other].kind == FX_INST_IF || code[other].kind == FX_INST_LOOP)
            break;
        if (is_gather(&emitter->lanes, other) && !emitter->gathers.is_made[other] &&
            (follows(code, other, at) || follows(code, at, other)))
            return other;
    }
    return FX_NONE;
}

static void emit_pair(FxEmitter *emitter, uint32_t low, uint32_t high) {
    const FxInst *inst = &emitter->lanes.code[low];
    fx_emit_line(emitter, "const Pair pair%u = v_gather_pair(column%u_%u, length%u, %s);", low,
                 inst->number, inst->column, inst->number,
                 fx_emit_name(emitter, inst->operands[0]));
    const uint32_t halves[] = {low, high};
    for (uint32_t i = 0; i < 2; i++)
        fx_emit_line(emitter, "const %s v%u = %s(pair%u.each[%u]);",
                     fx_emit_type(emitter, halves[i]), halves[i],
                     emitter->lanes.code[halves[i]].type == FX_FLOAT ? "v_as_float" : "", low, i);
}

/* An index as a value and a constant that is added to it. */
typedef struct {
    uint32_t base, offset;
} Place;

static Place place_of(const FxInst *code, uint32_t load) {
    const uint32_t index = code[load].operands[0];
    const FxInst *sum = &code[index];
    if (!fx_inst_is_op(sum, FX_OP_ADD) || code[sum->operands[1]].kind != FX_INST_CONSTANT)
        return (Place){index, 0};
    return (Place){sum->operands[0], code[sum->operands[1]].number};
}

/* Finds the gathers of the elements from that of `at` on, by their offsets. Gives how many. */
static uint32_t find_run(const FxEmitter *emitter, uint32_t at, uint32_t end,
                         uint32_t run[LONGEST_RUN]) {
    const FxInst *code = emitter->lanes.code;
    const Place first = place_of(code, at);
    uint32_t count = 0;
    for (uint32_t k = 0; k < LONGEST_RUN; k++)
        run[k] = FX_NONE;
    for (uint32_t other = at; other < end && other - at <= RUN_REACH; other++) {
        if (code[other].kind == FX_INST_IF || code[other].kind == FX_INST_LOOP)
            break;
        if (!is_gather(&emitter->lanes, other) || emitter->gathers.is_made[other] ||
            code[other].number != code[at].number || code[other].column != code[at].column)
            continue;
        const Place place = place_of(code, other);
        const uint32_t k = place.offset - first.offset;
        if (place.base == first.base && k < LONGEST_RUN && run[k] == FX_NONE) {
            run[k] = other;
            count++;
        }
    }
    return count;
}

static void emit_run(FxEmitter *emitter, const uint32_t run[LONGEST_RUN]) {
    const FxInst *code = emitter->lanes.code;
    const FxInst *inst = &code[run[0]];
    uint32_t name = FX_NONE;
    for (uint32_t k = 0; k < LONGEST_RUN; k++) {
        name = k % RUN_LENGTH ? name : FX_NONE;
        if (run[k] == FX_NONE)
            continue;
        if (name == FX_NONE) {
            name = run[k];
            fx_emit_line(emitter,
                         "const Run run%u = v_gather_run(column%u_%u, length%u, %s + %uu);", name,
                         inst->number, inst->column, inst->number,
                         fx_emit_name(emitter, inst->operands[0]), k - k % RUN_LENGTH);
        }
        fx_emit_line(emitter, "const %s v%u = %s(run%u.each[%u]);", fx_emit_type(emitter, run[k]),
                     run[k], code[run[k]].type == FX_FLOAT ? "v_as_float" : "", name,
                     k % RUN_LENGTH);
        emitter->gathers.is_made[run[k]] = k > 0;
    }
}

bool fx_emit_gather(FxEmitter *emitter, uint32_t at, uint32_t end) {
    const FxInst *inst = &emitter->lanes.code[at];
    emitter->gathers.is_reordering |= reorders(emitter, at, at);
    const bool streams =
        emitter->gathers.streams >= MANY_STREAMS && is_stream(&emitter->lanes, inst);
    if (inst->kind == FX_INST_STORE && (emitter->gathers.is_reordering || streams))
        fx_emit_line(emitter, "s_fetch_ahead(column%u_%u, place);", inst->number, inst->column);
    if ((streams && inst->kind == FX_INST_LOAD) || reorders(emitter, at, at) ||
        goes_down_a_column(emitter, inst))
        fx_emit_line(emitter, "s_fetch_ahead(column%u_%u, %s);", inst->number, inst->column,
                     fx_emit_name(emitter, inst->operands[0]));
    if (!is_gather(&emitter->lanes, at))
        return false;
    if (emitter->gathers.is_made[at]) {
        emitter->gathers.is_made[at] = false; /* a loop's body may be written more than once */
        return true;
    }
    const FxInst *index = &emitter->lanes.code[inst->operands[0]];
    if (reorders(emitter, inst->operands[0],
                 index->kind == FX_INST_MERGE ? index->operands[0] : inst->operands[0]))
        fx_emit_line(emitter, "v_fetch_ahead(column%u_%u, %s);", inst->number, inst->column,
                     fx_emit_name(emitter, inst->operands[0]));
    uint32_t run[LONGEST_RUN];
    if (find_run(emitter, at, end, run) >= RUN_LENGTH) {
        emit_run(emitter, run);
        return true;
    }
    const uint32_t other = partner_of(emitter, at, end);
    if (other == FX_NONE)
        return false;
    const bool is_low = follows(emitter->lanes.code, other, at);
    emit_pair(emitter, is_low ? at : other, is_low ? other : at);
    emitter->gathers.is_made[other] = true;
    return true;
}
