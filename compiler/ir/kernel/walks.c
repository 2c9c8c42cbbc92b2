#include "compiler/ir/kernel/walks.h"

#include <string.h>

enum {
    MAX_EITHER_DEPTH = 6
};

/* What a value is worked out from. */
enum {
    FROM_COUNTER = 1,
    FROM_ELEMENT = 2,
    FROM_BLOCK = 4, /* anything in the loop but ops and loads */
    IS_NEEDED = 8,
};

static bool is_plain(const FxInst *inst) {
    return inst->kind == FX_INST_OP || inst->kind == FX_INST_LOAD || fx_inst_is_global(inst);
}

static bool is_outside(const FxLanes *lanes, uint32_t walk, uint32_t value) {
    return value < walk || fx_inst_is_global(&lanes->code[value]);
}

static uint8_t *trace_sources(FxArena *arena, const FxLanes *lanes, uint32_t walk, uint32_t end) {
    uint8_t *sources = FX_NEW(arena, uint8_t, end);
    for (uint32_t at = 0; at < end; at++) {
        const FxInst *inst = &lanes->code[at];
        if (is_outside(lanes, walk, at))
            sources[at] = lanes->facts[at].shape == FX_LANE_UNIFORM ? 0 : FROM_ELEMENT;
        else if (!is_plain(inst))
            sources[at] = at == walk ? FROM_COUNTER : FROM_BLOCK;
        else
            for (uint32_t i = 0; i < fx_inst_arity(inst); i++)
                sources[at] |= sources[inst->operands[i]];
    }
    return sources;
}

static bool add_axis(const FxLanes *lanes, uint32_t walk, const uint8_t *sources, uint32_t square,
                     FxBallTest *ball) {
    const FxInst *product = &lanes->code[square];
    if (!fx_inst_is_op(product, FX_OP_FMUL) || product->operands[0] != product->operands[1])
        return false;
    const FxInst *difference = &lanes->code[product->operands[0]];
    if (!fx_inst_is_op(difference, FX_OP_FSUB) || ball->axes == FX_COUNT_OF(ball->center))
        return false;
    const bool is_center_first = is_outside(lanes, walk, difference->operands[0]);
    const uint32_t center = ball->center[ball->axes] = difference->operands[!is_center_first];
    const uint32_t candidate = ball->candidate[ball->axes++] =
        difference->operands[is_center_first];
    return is_outside(lanes, walk, center) && sources[candidate] == (FROM_COUNTER | IS_NEEDED);
}

static FxBallTest ball_test(const FxLanes *lanes, uint32_t walk, const uint8_t *sources,
                            uint32_t test) {
    const FxInst *under = &lanes->code[test];
    FxBallTest ball = {.limit = under->operands[1]};
    if (!fx_inst_is_op(under, FX_OP_FLT) || !is_outside(lanes, walk, ball.limit) ||
        sources[ball.limit] & FROM_ELEMENT)
        return (FxBallTest){0};
    uint32_t rest = under->operands[0];
    while (fx_inst_is_op(&lanes->code[rest], FX_OP_FADD)) {
        const uint32_t *terms = lanes->code[rest].operands;
        const bool is_sum_first = fx_inst_is_op(&lanes->code[terms[0]], FX_OP_FADD);
        if (!add_axis(lanes, walk, sources, terms[is_sum_first], &ball))
            return (FxBallTest){0};
        rest = terms[!is_sum_first];
    }
    return add_axis(lanes, walk, sources, rest, &ball) ? ball : (FxBallTest){0};
}

static FxWords *list_for(FxTransposed *made, uint32_t walk, uint32_t at, uint8_t sources) {
    const FxInst *inst = &made->lanes.code[at];
    if (is_outside(&made->lanes, walk, at))
        return sources & FROM_ELEMENT ? &made->spread : NULL;
    if (sources & FROM_ELEMENT)
        return &made->own;
    if (inst->kind == FX_INST_LOAD && inst->operands[0] == walk)
        return &made->fetched;
    return at == walk ? NULL : &made->common;
}

FxTransposed fx_walk_transpose(FxArena *arena, const FxLanes *lanes, uint32_t walk) {
    const FxSieve sieve = fx_sieve_find(arena, lanes, walk);
    FxTransposed made = {*lanes, .gate = sieve.gate};
    if (sieve.tests.count == 0)
        return made;
    uint8_t *sources = trace_sources(arena, lanes, walk, sieve.gate);
    for (uint32_t i = 0; i < sieve.tests.count; i++) {
        if (sources[sieve.tests.items[i]] & FROM_BLOCK)
            continue;
        sources[sieve.tests.items[i]] |= IS_NEEDED;
        FX_PUSH(arena, made.tests, sieve.tests.items[i]);
    }
    for (uint32_t at = sieve.gate; --at > walk;)
        for (uint32_t i = 0; sources[at] & IS_NEEDED && i < fx_inst_arity(&lanes->code[at]); i++)
            sources[lanes->code[at].operands[i]] |= IS_NEEDED;

    FxFact *facts = made.lanes.facts = FX_NEW(arena, FxFact, lanes->count + 1);
    memcpy(facts, lanes->facts, lanes->count * sizeof *facts);
    for (uint32_t at = 0; at < sieve.gate; at++) {
        if (!(sources[at] & IS_NEEDED))
            continue;
        facts[at].shape = sources[at] == IS_NEEDED ? FX_LANE_UNIFORM : FX_LANE_VARYING;
        facts[at].is_masked = false;
        FxWords *list = list_for(&made, walk, at, sources[at]);
        if (list)
            FX_PUSH(arena, *list, at);
    }
    if (made.tests.count == 1)
        made.ball = ball_test(lanes, walk, sources, made.tests.items[0]);
    return made;
}

typedef struct {
    const FxLanes *lanes;
    uint32_t loop, walk;
} Nest;

static uint32_t stop_of(const Nest *nest, uint32_t loop) {
    return nest->lanes->code[nest->lanes->facts[loop].end].operands[0];
}

static bool is_carry_of(const Nest *nest, uint32_t loop, uint32_t value) {
    return value > loop && value < nest->lanes->facts[loop].middle;
}

/* The carry of the walk that a value is the result of, or FX_NONE. */
static uint32_t carry_behind(const Nest *nest, uint32_t value) {
    const FxInst *inst = &nest->lanes->code[value];
    const bool is_result =
        inst->kind == FX_INST_RESULT && is_carry_of(nest, nest->walk, inst->operands[0]);
    return is_result ? inst->operands[0] : FX_NONE;
}

typedef bool Judge(const Nest *nest, uint32_t term, uint32_t context);

/* Whether some or all of the terms that `value` is the `either` of satisfy a judge. */
static bool terms_hold(const Nest *nest, bool all, uint32_t value, Judge *judge, uint32_t context,
                       uint32_t depth) {
    const FxInst *inst = &nest->lanes->code[value];
    if (fx_lanes_is_false(nest->lanes, value))
        return all;
    if (judge(nest, value, context))
        return true;
    if (!fx_inst_is_op(inst, FX_OP_EITHER) || depth == MAX_EITHER_DEPTH)
        return false;
    const bool first = terms_hold(nest, all, inst->operands[0], judge, context, depth + 1);
    return first == all ? terms_hold(nest, all, inst->operands[1], judge, context, depth + 1)
                        : first;
}

/* Whether a term after the walk holds only if the walk stopped. */
static bool is_flag(const Nest *nest, uint32_t term, uint32_t unused) {
    (void)unused;
    const uint32_t carry = carry_behind(nest, term);
    return carry != FX_NONE && fx_lanes_is_exit_flag(nest->lanes, carry);
}

static bool is_flag_for(const Nest *nest, uint32_t term, uint32_t reason) {
    return is_flag(nest, term, 0) &&
           nest->lanes->code[carry_behind(nest, term)].operands[1] == reason;
}

static bool stops_the_loop(const Nest *nest, uint32_t reason, uint32_t unused) {
    (void)unused;
    return terms_hold(nest, false, stop_of(nest, nest->loop), is_flag_for, reason, 0);
}

static bool stop_together(const Nest *nest) {
    return terms_hold(nest, true, stop_of(nest, nest->loop), is_flag, 0, 0) &&
           terms_hold(nest, true, stop_of(nest, nest->walk), stops_the_loop, 0, 0);
}

static bool carries_go_through(const Nest *nest) {
    const FxLanes *lanes = nest->lanes;
    for (uint32_t carry = nest->loop + 1; is_carry_of(nest, nest->loop, carry); carry++) {
        const uint32_t *operands = lanes->code[carry].operands;
        const uint32_t inner = carry_behind(nest, operands[1]);
        const bool goes_through = inner != FX_NONE && lanes->code[inner].operands[0] == carry;
        if (!goes_through && !(fx_lanes_is_false(lanes, operands[0]) &&
                               terms_hold(nest, true, operands[1], is_flag, 0, 0)))
            return false;
    }
    for (uint32_t carry = nest->walk + 1; is_carry_of(nest, nest->walk, carry); carry++) {
        const uint32_t outer = lanes->code[carry].operands[0];
        const bool goes_through = is_carry_of(nest, nest->loop, outer) &&
                                  carry_behind(nest, lanes->code[outer].operands[1]) == carry;
        if (!goes_through && !fx_lanes_is_exit_flag(lanes, carry))
            return false;
    }
    return true;
}

/* The ranges must not depend on the carries, nor anything after them on what led to the ranges. */
static bool is_separable(const Nest *nest) {
    const FxLanes *lanes = nest->lanes;
    const FxFact *loop = &lanes->facts[nest->loop];
    for (uint32_t at = loop->middle; at < loop->end; at++) {
        const FxInst *inst = &lanes->code[at];
        if (at > lanes->facts[nest->walk].end && !is_plain(inst) && inst->kind != FX_INST_RESULT)
            return false;
        for (uint32_t i = is_carry_of(nest, nest->walk, at); i < fx_inst_arity(inst); i++) {
            const uint32_t operand = inst->operands[i];
            if (at <= nest->walk ? is_carry_of(nest, nest->loop, operand)
                                 : operand < nest->walk && !is_outside(lanes, nest->loop, operand))
                return false;
        }
    }
    return true;
}

uint32_t fx_walk_fed_by(const FxLanes *lanes, uint32_t loop) {
    for (uint32_t i = 0; i < 3; i++)
        if (lanes->facts[lanes->code[loop].operands[i]].shape != FX_LANE_UNIFORM)
            return FX_NONE;
    Nest nest = {lanes, loop, lanes->facts[loop].middle};
    while (is_plain(&lanes->code[nest.walk]))
        nest.walk++;
    const bool is_fed = lanes->code[nest.walk].kind == FX_INST_LOOP &&
                        fx_lanes_is_walk(lanes, nest.walk) && carries_go_through(&nest) &&
                        stop_together(&nest) && is_separable(&nest);
    return is_fed ? nest.walk : FX_NONE;
}
