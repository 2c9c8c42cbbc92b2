#include "compiler/ir/kernel/sieve.h"

enum {
    MIN_GATED_COST = 16,
    MAX_TESTS = 8,
};

/* Stands for the bool false among values. */
#define IS_FALSE FX_NONE

/* Tables over the instructions of one loop. */
typedef struct {
    const FxLanes *lanes;
    uint32_t loop, end;
    bool *is_carried; /* a carry of the loop reaches it */
    uint32_t *idle;   /* what it equals in an iteration that fails the gate */
} Search;

static bool is_carried(const Search *search, uint32_t value) {
    return value > search->loop && search->is_carried[value - search->loop];
}

static uint32_t when_idle(const Search *search, uint32_t value) {
    if (fx_lanes_is_false(search->lanes, value))
        return IS_FALSE;
    return value > search->loop ? search->idle[value - search->loop] : value;
}

static uint32_t condition_of(const FxLanes *lanes, uint32_t merge) {
    return lanes->code[lanes->facts[merge].owner].operands[0];
}

static void trace_carries(Search *search, uint32_t gate) {
    for (uint32_t at = search->loop + 1; at < gate; at++) {
        const FxInst *inst = &search->lanes->code[at];
        bool reached =
            inst->kind == FX_INST_CARRY ||
            (inst->kind == FX_INST_MERGE && is_carried(search, condition_of(search->lanes, at)));
        for (uint32_t i = 0; i < fx_inst_arity(inst) && !reached; i++)
            reached = is_carried(search, inst->operands[i]);
        search->is_carried[at - search->loop] = reached;
    }
}

static uint32_t fold_idle(const Search *search, uint32_t at) {
    const FxInst *inst = &search->lanes->code[at];
    const uint32_t *operands = inst->operands;
    if (inst->kind == FX_INST_MERGE &&
        when_idle(search, condition_of(search->lanes, at)) == IS_FALSE)
        return when_idle(search, operands[1]);
    if (inst->kind == FX_INST_CARRY && fx_lanes_is_exit_flag(search->lanes, at))
        return IS_FALSE;
    if (inst->kind != FX_INST_OP || fx_inst_arity(inst) < 2)
        return at;
    const uint32_t first = when_idle(search, operands[0]);
    const uint32_t second = when_idle(search, operands[1]);
    if (inst->op == FX_OP_BOTH && (first == IS_FALSE || second == IS_FALSE))
        return IS_FALSE;
    if (inst->op == FX_OP_EITHER && (first == IS_FALSE || second == IS_FALSE))
        return first == IS_FALSE ? second : first;
    return inst->op == FX_OP_SELECT && first == IS_FALSE ? when_idle(search, operands[2]) : at;
}

/* The search does not look into a call. */
static bool has_effect(const FxInst *inst) {
    return inst->kind == FX_INST_CALL || inst->kind == FX_INST_SCATTER ||
           inst->kind == FX_INST_COUNT || inst->kind == FX_INST_CANONICAL;
}

/* Whether an iteration with `condition` false has no effect, keeps the carries and goes on. */
static bool idles_without(Search *search, uint32_t condition) {
    const FxInst *code = search->lanes->code;
    for (uint32_t at = search->loop + 1; at < search->end; at++) {
        search->idle[at - search->loop] = at == condition ? IS_FALSE : fold_idle(search, at);
        if (has_effect(&code[at]))
            return false;
        if (code[at].kind == FX_INST_IF && when_idle(search, code[at].operands[0]) == IS_FALSE)
            at = search->lanes->facts[at].middle;
    }
    for (uint32_t carry = search->loop + 1; code[carry].kind == FX_INST_CARRY; carry++)
        if (when_idle(search, code[carry].operands[1]) != when_idle(search, carry))
            return false;
    return when_idle(search, code[search->end].operands[0]) == IS_FALSE;
}

/* A test that two variables differ hardly ever fails, so it is left to the iterations that pass the
 * rest. */
static void collect_tests(FxArena *arena, const Search *search, uint32_t value, FxWords *tests,
                          uint32_t *fuel) {
    const FxInst *inst = &search->lanes->code[value];
    const bool compares_variables = fx_inst_is_op(inst, FX_OP_NE) &&
                                    search->lanes->code[inst->operands[1]].kind != FX_INST_CONSTANT;
    if (*fuel == 0 || value <= search->loop || compares_variables)
        return;
    --*fuel;
    if (fx_inst_is_op(inst, FX_OP_BOTH)) {
        collect_tests(arena, search, inst->operands[0], tests, fuel);
        collect_tests(arena, search, inst->operands[1], tests, fuel);
    } else if (!is_carried(search, value)) {
        FX_PUSH(arena, *tests, value);
    }
}

/* The first costly if that lanes disagree on, unless a loop or an effect comes before it. */
static uint32_t find_gate(const FxLanes *lanes, uint32_t loop) {
    uint32_t nested_until = 0;
    for (uint32_t at = loop + 1; at < lanes->facts[loop].end; at++) {
        const FxFact *fact = &lanes->facts[at];
        if (lanes->code[at].kind == FX_INST_LOOP || has_effect(&lanes->code[at]))
            break;
        if (lanes->code[at].kind != FX_INST_IF || at < nested_until)
            continue;
        if (fact->diverges && fx_lanes_cost(lanes, at, fact->middle) >= MIN_GATED_COST)
            return at;
        nested_until = fact->end;
    }
    return FX_NONE;
}

FxSieve fx_sieve_find(FxArena *arena, const FxLanes *lanes, uint32_t loop) {
    FxSieve sieve = {.gate = find_gate(lanes, loop)};
    if (sieve.gate == FX_NONE)
        return sieve;
    const uint32_t end = lanes->facts[loop].end;
    Search search = {lanes, loop, end, FX_NEW(arena, bool, end - loop),
                     FX_NEW(arena, uint32_t, end - loop)};
    const uint32_t condition = lanes->code[sieve.gate].operands[0];
    uint32_t fuel = 2 * MAX_TESTS;
    trace_carries(&search, sieve.gate);
    if (idles_without(&search, condition))
        collect_tests(arena, &search, condition, &sieve.tests, &fuel);
    return sieve;
}

bool fx_sieve_tests_flags(const FxLanes *lanes, uint32_t loop, const FxSieve *sieve,
                          FxFlagTest *test) {
    const FxInst *code = lanes->code;
    if (sieve->tests.count != 1 || !fx_inst_is_constant(&code[code[loop].operands[2]], 1))
        return false;
    const FxInst *differs = &code[sieve->tests.items[0]];
    if (!fx_inst_is_op(differs, FX_OP_NE) ||
        !fx_inst_is_op(&code[differs->operands[0]], FX_OP_AND) ||
        !fx_inst_is_constant(&code[differs->operands[1]], 0))
        return false;
    const uint32_t *pair = code[differs->operands[0]].operands;
    const bool is_swapped = pair[0] < pair[1];
    *test = (FxFlagTest){pair[is_swapped], pair[!is_swapped]};
    const FxInst *flags = &code[test->flags];
    return test->wanted < loop && flags->kind == FX_INST_LOAD && flags->operands[0] == loop;
}
