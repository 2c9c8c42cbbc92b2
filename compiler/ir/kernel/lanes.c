#include "compiler/ir/kernel/lanes.h"

#include "format/native.h"

enum {
    LANE_BITS = FX_NATIVE_LANES - 1,
    KEEP_SEARCH_LIMIT = 200,
    IMPLY_DEPTH = 6,
};

static void match_blocks(FxArena *arena, FxLanes *lanes) {
    uint32_t *open = FX_NEW(arena, uint32_t, lanes->count + 1);
    uint32_t depth = 0;
    uint32_t latest = 0;
    for (uint32_t i = 0; i < lanes->count; i++) {
        switch (lanes->code[i].kind) {
        case FX_INST_IF:
        case FX_INST_LOOP:
        case FX_INST_FUNCTION:
            latest = open[++depth] = i;
            lanes->facts[i].middle = i + 1;
            break;
        case FX_INST_ELSE:
            lanes->facts[open[depth]].middle = i;
            break;
        case FX_INST_END_IF:
        case FX_INST_END_LOOP:
        case FX_INST_END_FUNCTION:
            latest = open[depth--];
            lanes->facts[latest].end = i;
            break;
        case FX_INST_CALL:
            latest = i;
            /* fall through */
        case FX_INST_ARGUMENT:
            lanes->facts[latest].middle = i + 1;
            /* fall through */
        case FX_INST_RETURNED:
            lanes->facts[latest].end = i + 1;
            lanes->facts[i].owner = latest;
            break;
        case FX_INST_CARRY:
        case FX_INST_PARAMETER:
            lanes->facts[latest].middle = i + 1;
            lanes->facts[i].owner = latest;
            break;
        default:
            lanes->facts[i].owner = latest;
        }
    }
}

static bool is_uniform(const FxLanes *lanes, uint32_t value) {
    return lanes->facts[value].shape == FX_LANE_UNIFORM;
}

static FxLaneShape uniform_if(bool holds) {
    return holds ? FX_LANE_UNIFORM : FX_LANE_VARYING;
}

/* An op of consecutive words that never straddle a multiple of the lane count, and a constant. */
static FxLaneShape aligned_shape(FxOp op, bool is_index, uint32_t constant) {
    const uint32_t low = constant & LANE_BITS;
    const bool is_signed = op == FX_OP_SDIV || op == FX_OP_SREM;
    const bool divides = low == 0 && constant != 0 && (is_index || !is_signed);
    switch (op) {
    case FX_OP_SHR:
    case FX_OP_SAR:
        return uniform_if(1U << (constant & 31) >= FX_NATIVE_LANES);
    case FX_OP_AND:
        return low == LANE_BITS ? FX_LANE_CONSECUTIVE : uniform_if(low == 0);
    case FX_OP_UDIV:
    case FX_OP_SDIV:
        return uniform_if(divides);
    case FX_OP_UREM:
    case FX_OP_SREM:
        return divides ? FX_LANE_CONSECUTIVE : FX_LANE_VARYING;
    default:
        return FX_LANE_VARYING;
    }
}

static bool stays_aligned(const FxLanes *lanes, const FxInst *inst) {
    const bool first = lanes->facts[inst->operands[0]].is_aligned;
    const bool second = lanes->facts[inst->operands[1]].is_aligned;
    const FxInst *count = &lanes->code[inst->operands[1]];
    switch (inst->op) {
    case FX_OP_ADD:
    case FX_OP_SUB:
        return first && second;
    case FX_OP_MUL:
    case FX_OP_AND:
        return first || second;
    case FX_OP_SHL:
        return first ||
               (count->kind == FX_INST_CONSTANT && 1U << (count->number & 31) >= FX_NATIVE_LANES);
    default:
        return false;
    }
}

static void classify_op(const FxLanes *lanes, const FxInst *inst, FxFact *fact) {
    const FxOpInfo *info = &fx_ops[inst->op];
    bool all_uniform = true;
    for (uint32_t i = 0; i < info->arity; i++)
        all_uniform = all_uniform && is_uniform(lanes, inst->operands[i]);
    fact->shape = uniform_if(all_uniform);
    fact->is_aligned = all_uniform && stays_aligned(lanes, inst);
    if (all_uniform || info->arity != 2)
        return;

    const bool swaps = (info->flags & FX_COMMUTES) && is_uniform(lanes, inst->operands[0]);
    const uint32_t a = inst->operands[swaps];
    const uint32_t b = inst->operands[!swaps];
    if (lanes->facts[a].shape != FX_LANE_CONSECUTIVE)
        return;
    if ((inst->op == FX_OP_ADD || inst->op == FX_OP_SUB) && is_uniform(lanes, b)) {
        fact->shape = FX_LANE_CONSECUTIVE;
        fact->is_aligned = stays_aligned(lanes, inst);
    } else if (inst->op == FX_OP_SUB) {
        fact->shape = uniform_if(lanes->facts[b].shape == FX_LANE_CONSECUTIVE);
    } else if (lanes->facts[a].is_aligned && lanes->code[b].kind == FX_INST_CONSTANT) {
        const bool is_index = lanes->code[a].kind == FX_INST_INDEX;
        fact->shape = aligned_shape(inst->op, is_index, lanes->code[b].number);
        fact->is_aligned = fact->shape == FX_LANE_CONSECUTIVE;
    }
}

bool fx_lanes_is_walk(const FxLanes *lanes, uint32_t loop) {
    const FxInst *inst = &lanes->code[loop];
    return inst->number == FX_LOOP_SHARED &&
           !(is_uniform(lanes, inst->operands[0]) && is_uniform(lanes, inst->operands[2]));
}

static void classify_loop(const FxLanes *lanes, uint32_t loop, FxFact *fact) {
    const uint32_t *range = lanes->code[loop].operands;
    fact->diverges = !is_uniform(lanes, range[0]) || !is_uniform(lanes, range[1]) ||
                     !is_uniform(lanes, range[2]) ||
                     !is_uniform(lanes, lanes->code[fact->end].operands[0]);
    if (fx_lanes_is_walk(lanes, loop))
        fact->shape = FX_LANE_UNIFORM;
    else
        fact->shape = is_uniform(lanes, range[2]) ? lanes->facts[range[0]].shape : FX_LANE_VARYING;
}

uint32_t fx_lanes_as_parameter(const FxLanes *lanes, uint32_t value) {
    const FxFact *fact = &lanes->facts[value];
    return (fact->shape == FX_LANE_UNIFORM ? FX_PARAMETER_UNIFORM : 0) |
           (fact->shape == FX_LANE_CONSECUTIVE ? FX_PARAMETER_CONSECUTIVE : 0) |
           (fact->is_aligned ? FX_PARAMETER_ALIGNED : 0);
}

static void classify(const FxLanes *lanes, uint32_t value, FxFact *fact) {
    const FxInst *inst = &lanes->code[value];
    const uint32_t *operands = inst->operands;
    switch (inst->kind) {
    case FX_INST_OP:
        classify_op(lanes, inst, fact);
        break;
    case FX_INST_CONSTANT:
        fact->is_aligned = (inst->number & LANE_BITS) == 0;
        break;
    case FX_INST_INDEX:
        fact->shape = inst->number == 0 ? FX_LANE_CONSECUTIVE : FX_LANE_UNIFORM;
        fact->is_aligned = inst->number == 0;
        break;
    case FX_INST_LOAD:
    case FX_INST_CANONICAL:
    case FX_INST_RESULT:
        fact->shape = uniform_if(is_uniform(lanes, operands[0]));
        break;
    case FX_INST_IF:
        fact->diverges = !is_uniform(lanes, operands[0]);
        break;
    case FX_INST_LOOP:
        classify_loop(lanes, value, fact);
        break;
    case FX_INST_MERGE:
    case FX_INST_CARRY:
        fact->shape = uniform_if(!lanes->facts[fact->owner].diverges &&
                                 is_uniform(lanes, operands[0]) && is_uniform(lanes, operands[1]));
        break;
    case FX_INST_PARAMETER:
        fact->shape = inst->number & FX_PARAMETER_CONSECUTIVE
                          ? FX_LANE_CONSECUTIVE
                          : uniform_if(inst->number & FX_PARAMETER_UNIFORM);
        fact->is_aligned = inst->number & FX_PARAMETER_ALIGNED;
        break;
    case FX_INST_RETURNED: {
        const FxFact *given = &lanes->facts[lanes->code[inst->number].operands[0]];
        fact->shape = given->shape;
        fact->is_aligned = given->is_aligned;
        break;
    }
    default:
        break;
    }
}

/* Where paths join, the C compiler may follow any one of them alone. A call hides the arguments
 * that might fold. */
static bool may_fold(const FxLanes *lanes, const FxInst *inst) {
    if (inst->type != FX_FLOAT || inst->kind == FX_INST_LOAD || inst->kind == FX_INST_UNIFORM ||
        inst->kind == FX_INST_PARAMETER)
        return false;
    if (inst->kind == FX_INST_RETURNED)
        return lanes->facts[lanes->code[inst->number].operands[0]].may_fold;
    bool all = true;
    bool any = false;
    for (uint32_t i = 0; i < fx_inst_arity(inst); i++) {
        if (lanes->code[inst->operands[i]].type != FX_FLOAT)
            continue;
        all = all && lanes->facts[inst->operands[i]].may_fold;
        any = any || lanes->facts[inst->operands[i]].may_fold;
    }
    if (inst->kind != FX_INST_OP)
        return all || any;
    switch (inst->op) {
    case FX_OP_FADD:
    case FX_OP_FSUB:
    case FX_OP_FMUL:
    case FX_OP_FDIV:
        return false; /* an operand is unknown, or is hidden */
    default:
        return all || any;
    }
}

/* Everything starts uniform, and each round can only carry variation further round loops. */
static void classify_to_fixed_point(FxLanes *lanes) {
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t i = 0; i < lanes->count; i++) {
            FxFact fact = lanes->facts[i];
            classify(lanes, i, &fact);
            fact.may_fold = may_fold(lanes, &lanes->code[i]);
            changed = changed || fact.shape != lanes->facts[i].shape ||
                      fact.may_fold != lanes->facts[i].may_fold;
            lanes->facts[i] = fact;
        }
    }
}

static void summarise_function(FxLanes *lanes, uint32_t function) {
    FxFact *fact = &lanes->facts[function];
    fact->cost = fx_lanes_cost(lanes, function, fact->end);
    for (uint32_t at = function; at < fact->end; at++) {
        const FxInst *inst = &lanes->code[at];
        fact->kinds |= 1U << inst->kind;
        if (inst->kind == FX_INST_CALL)
            fact->kinds |= lanes->facts[inst->number].kinds;
    }
}

FxLanes fx_lanes_analyse(FxArena *arena, const FxKernel *kernel) {
    FxLanes lanes = {kernel->code.items, kernel->code.count,
                     FX_NEW(arena, FxFact, kernel->code.count + 1)};
    match_blocks(arena, &lanes);
    classify_to_fixed_point(&lanes);
    for (uint32_t at = 0, end = fx_kernel_main(kernel); at < end; at = lanes.facts[at].end + 1)
        summarise_function(&lanes, at);
    return lanes;
}

uint32_t fx_lanes_first_return(const FxLanes *lanes, uint32_t function) {
    uint32_t at = lanes->facts[function].end;
    while (lanes->code[at - 1].kind == FX_INST_RETURN)
        at--;
    return at;
}

uint32_t fx_lanes_span(const FxLanes *lanes, uint32_t loop, uint32_t most) {
    const FxInst *from = &lanes->code[lanes->code[loop].operands[0]];
    const FxInst *to = &lanes->code[lanes->code[loop].operands[1]];
    const bool is_known = from->kind == FX_INST_CONSTANT && to->kind == FX_INST_CONSTANT;
    return is_known && to->number - from->number < most ? to->number - from->number : most;
}

bool fx_lanes_is_false(const FxLanes *lanes, uint32_t value) {
    const FxInst *inst = &lanes->code[value];
    return inst->type == FX_BOOL && fx_inst_is_constant(inst, 0);
}

/* Whether `effect` is plainly true wherever `cause` is. */
static bool implies(const FxLanes *lanes, uint32_t cause, uint32_t effect, uint32_t depth) {
    const FxInst *from = &lanes->code[cause];
    const FxInst *to = &lanes->code[effect];
    if (cause == effect || fx_lanes_is_false(lanes, cause))
        return true;
    if (to->kind == FX_INST_CONSTANT || depth == 0)
        return to->kind == FX_INST_CONSTANT && to->number != 0;
    if (to->kind == FX_INST_OP && to->op == FX_OP_EITHER)
        return implies(lanes, cause, to->operands[0], depth - 1) ||
               implies(lanes, cause, to->operands[1], depth - 1);
    return from->kind == FX_INST_MERGE && to->kind == FX_INST_MERGE &&
           lanes->facts[cause].owner == lanes->facts[effect].owner &&
           implies(lanes, from->operands[0], to->operands[0], depth - 1) &&
           implies(lanes, from->operands[1], to->operands[1], depth - 1);
}

bool fx_lanes_is_exit_flag(const FxLanes *lanes, uint32_t carry) {
    const uint32_t *operands = lanes->code[carry].operands;
    const uint32_t stop = lanes->code[lanes->facts[lanes->facts[carry].owner].end].operands[0];
    return fx_lanes_is_false(lanes, operands[0]) && implies(lanes, operands[1], stop, IMPLY_DEPTH);
}

bool fx_lanes_is_scratch(const FxLanes *lanes, uint32_t carry) {
    const uint32_t loop = lanes->facts[carry].owner;
    for (uint32_t at = lanes->facts[loop].end + 1;
         at < lanes->count && lanes->code[at].kind == FX_INST_RESULT; at++)
        if (lanes->code[at].operands[0] == carry)
            return false;
    return !fx_lanes_is_walk(lanes, loop);
}

static uint32_t cost_of(const FxLanes *lanes, uint32_t value) {
    const FxInst *inst = &lanes->code[value];
    switch (inst->kind) {
    case FX_INST_OP:
        return fx_ops[inst->op].flags & FX_COSTLY ? 6 : 1;
    case FX_INST_LOAD:
        return lanes->facts[inst->operands[0]].shape == FX_LANE_VARYING ? 12 : 1;
    case FX_INST_CANONICAL:
        return 8;
    case FX_INST_LOOP:
    case FX_INST_SCATTER:
        return 100;
    case FX_INST_CALL:
        return lanes->facts[inst->number].cost;
    case FX_INST_ELSE:
    case FX_INST_END_IF:
        return 0;
    default:
        return !fx_inst_is_global(inst);
    }
}

uint32_t fx_lanes_cost(const FxLanes *lanes, uint32_t first, uint32_t end) {
    uint32_t cost = 0;
    for (uint32_t i = first; i < end; i++)
        cost += cost_of(lanes, i);
    return cost;
}

uint32_t fx_lanes_base(const FxLanes *lanes, uint32_t merge) {
    const uint32_t *arms = lanes->code[merge].operands;
    const uint32_t branch = lanes->facts[merge].owner;
    for (uint32_t arm = 2; arm-- > 0;)
        if (arms[arm] < branch && !fx_inst_is_global(&lanes->code[arms[arm]]))
            return arm;
    for (uint32_t arm = 2; arm-- > 0;)
        if (fx_inst_is_global(&lanes->code[arms[arm]]))
            return arm;
    return FX_NONE;
}

static bool keeps(FxLanes *lanes, uint32_t block, uint32_t value, uint32_t base, uint32_t *fuel) {
    if (value == base)
        return true;
    FxFact *fact = &lanes->facts[value];
    if (value <= block || fact->shape != FX_LANE_VARYING || *fuel == 0)
        return false;
    --*fuel;
    const FxInst *inst = &lanes->code[value];
    const uint32_t *operands = inst->operands;
    const bool diverges = lanes->facts[fact->owner].diverges;
    if (inst->kind == FX_INST_MERGE && diverges) {
        const uint32_t arm = fx_lanes_base(lanes, value);
        return arm != FX_NONE && keeps(lanes, block, operands[arm], base, fuel);
    }
    if (inst->kind == FX_INST_MERGE)
        return keeps(lanes, block, operands[0], base, fuel) &&
               keeps(lanes, block, operands[1], base, fuel);
    if (inst->kind == FX_INST_RESULT) {
        const uint32_t *carry = lanes->code[operands[0]].operands;
        return keeps(lanes, block, carry[0], base, fuel) &&
               (diverges || keeps(lanes, fact->owner, carry[1], operands[0], fuel));
    }
    if (inst->kind != FX_INST_OP || inst->op != FX_OP_SELECT ||
        !keeps(lanes, block, operands[2], base, fuel))
        return false;
    fact->is_masked = true;
    return true;
}

bool fx_lanes_keeps(FxLanes *lanes, uint32_t block, uint32_t value, uint32_t base) {
    uint32_t fuel = KEEP_SEARCH_LIMIT;
    return keeps(lanes, block, value, base, &fuel);
}
