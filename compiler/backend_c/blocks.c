/* C for blocks and ifs. An if on a uniform condition is a plain branch; any other is masked. */
#include "compiler/backend_c/emitter.h"

enum {
    /* An arm that costs less runs even with no lane in it: a wrong guess would cost more. */
    WORTH_SKIPPING = 16
};

typedef struct {
    uint32_t at;
    uint32_t bounds[3]; /* the if, its else and its end_if */
    uint32_t first_merge, end_merge;
} Branch;

static void emit_block(FxEmitter *emitter, uint32_t first, uint32_t end);

static Branch branch_at(const FxLanes *lanes, uint32_t at) {
    const FxFact *fact = &lanes->facts[at];
    Branch branch = {at, {at, fact->middle, fact->end}, fact->end + 1, fact->end + 1};
    while (branch.end_merge < lanes->count && lanes->code[branch.end_merge].kind == FX_INST_MERGE)
        branch.end_merge++;
    return branch;
}

static void emit_uniform_if(FxEmitter *emitter, const Branch *branch) {
    const FxInst *code = emitter->lanes.code;
    for (uint32_t merge = branch->first_merge; merge < branch->end_merge; merge++)
        fx_emit_line(emitter, "%s v%u;", fx_emit_type(emitter, merge), merge);
    fx_emit_line(emitter, "if (%s) {", fx_emit_name(emitter, code[branch->at].operands[0]));
    for (uint32_t arm = 0; arm < 2; arm++) {
        emit_block(emitter, branch->bounds[arm] + 1, branch->bounds[arm + 1]);
        for (uint32_t merge = branch->first_merge; merge < branch->end_merge; merge++)
            fx_emit_line(emitter, "v%u = %s;", merge,
                         fx_emit_like(emitter, code[merge].operands[arm], merge));
        fx_emit_line(emitter, arm == 0 ? "} else {" : "}");
    }
}

/* `value` where the mask holds and `merge` elsewhere, if it adds to what the merge holds. Choosing
 * the term instead takes fewer instructions, and keeps the choice out of a running sum's chain. */
static const char *masked_sum(FxEmitter *emitter, uint32_t merge, uint32_t base, const char *mask) {
    const uint32_t *arms = emitter->lanes.code[merge].operands;
    const FxInst *sum = &emitter->lanes.code[arms[!base]];
    if (sum->kind != FX_INST_OP || (sum->op != FX_OP_FADD && sum->op != FX_OP_ADD) ||
        (sum->operands[0] != arms[base] && sum->operands[1] != arms[base]))
        return NULL;
    const uint32_t term = sum->operands[sum->operands[0] == arms[base]];
    if (fx_inst_is_constant(&emitter->lanes.code[term], 1))
        return fx_format(emitter->arena, "v_count_where(%s, v%u)", mask, merge);
    const char *added = fx_emit_vector(emitter, term);
    if (emitter->lanes.facts[arms[base]].may_fold && emitter->lanes.facts[term].may_fold)
        added = fx_format(emitter->arena, "v_hide(%s)", added);
    return fx_format(emitter->arena, "v_%s_where(%s, v%u, %s)", fx_inst_name(sum), mask, merge,
                     added);
}

/* What a merge becomes at the end of an arm, or null if it holds that arm's value already. */
static const char *merge_expression(FxEmitter *emitter, uint32_t merge, uint32_t arm,
                                    const char *mask) {
    FxLanes *lanes = &emitter->lanes;
    const FxInst *inst = &lanes->code[merge];
    const uint32_t base = fx_lanes_base(lanes, merge);
    if (base == arm)
        return NULL;
    const char *value = fx_emit_vector(emitter, inst->operands[arm]);
    if (base == FX_NONE ? arm == 0
                        : fx_lanes_keeps(lanes, lanes->facts[merge].owner, inst->operands[arm],
                                         inst->operands[base]))
        return value;
    const char *sum = base == FX_NONE ? NULL : masked_sum(emitter, merge, base, mask);
    return sum ? sum
               : fx_emit_select(emitter, inst->type, mask, value, fx_emit_name(emitter, merge));
}

static void emit_masked_arm(FxEmitter *emitter, const Branch *branch, uint32_t arm) {
    const uint32_t first = branch->bounds[arm] + 1;
    const uint32_t end = branch->bounds[arm + 1];
    const char *mask = fx_format(emitter->arena, "m%u", branch->bounds[arm]);
    const char **updates =
        FX_NEW(emitter->arena, const char *, branch->end_merge - branch->first_merge + 1);
    uint32_t cost = fx_lanes_cost(&emitter->lanes, first, end);
    for (uint32_t merge = branch->first_merge; merge < branch->end_merge; merge++) {
        updates[merge - branch->first_merge] = merge_expression(emitter, merge, arm, mask);
        cost += updates[merge - branch->first_merge] != NULL;
    }
    if (cost == 0)
        return;

    const bool is_likely = arm == 0 && emitter->lanes.facts[branch->at].is_likely;
    const bool skips = cost >= WORTH_SKIPPING && !is_likely;
    fx_emit_line(emitter, "const Mask %s = v_%s(%s, %s);", mask, arm == 0 ? "both" : "unless",
                 emitter->mask.name,
                 fx_emit_vector(emitter, emitter->lanes.code[branch->at].operands[0]));
    if (skips)
        fx_emit_line(emitter, "if (v_any(%s)) {", mask);
    fx_emit_masked(emitter, (FxMask){mask, .may_be_empty = !skips}, first, end);
    for (uint32_t merge = branch->first_merge; merge < branch->end_merge; merge++)
        if (updates[merge - branch->first_merge])
            fx_emit_line(emitter, "v%u = %s;", merge, updates[merge - branch->first_merge]);
    if (skips)
        fx_emit_line(emitter, "}");
}

static void emit_masked_if(FxEmitter *emitter, const Branch *branch) {
    for (uint32_t merge = branch->first_merge; merge < branch->end_merge; merge++) {
        const uint32_t base = fx_lanes_base(&emitter->lanes, merge);
        const uint32_t *arms = emitter->lanes.code[merge].operands;
        fx_emit_line(emitter, "%s v%u = %s;", fx_emit_type(emitter, merge), merge,
                     base == FX_NONE ? "{0}" : fx_emit_vector(emitter, arms[base]));
    }
    emit_masked_arm(emitter, branch, 0);
    emit_masked_arm(emitter, branch, 1);
}

static void emit_block(FxEmitter *emitter, uint32_t first, uint32_t end) {
    const FxLanes *lanes = &emitter->lanes;
    for (uint32_t at = first; at < end; at++) {
        if (lanes->code[at].kind == FX_INST_IF) {
            const Branch branch = branch_at(lanes, at);
            if (at == emitter->gate)
                fx_emit_gate(emitter);
            (lanes->facts[at].diverges ? emit_masked_if : emit_uniform_if)(emitter, &branch);
            at = lanes->facts[at].end;
        } else if (lanes->code[at].kind == FX_INST_LOOP) {
            fx_emit_loop(emitter, at);
            at = lanes->facts[at].end;
        } else if (lanes->code[at].kind == FX_INST_CALL) {
            fx_emit_call(emitter, at);
        } else if (!emitter->is_of_row[at] && !fx_emit_gather(emitter, at, end)) {
            fx_emit_statement(emitter, at);
        }
    }
}

void fx_emit_masked(FxEmitter *emitter, FxMask mask, uint32_t first, uint32_t end) {
    const FxMask outer = emitter->mask;
    emitter->mask = mask;
    emit_block(emitter, first, end);
    emitter->mask = outer;
}
