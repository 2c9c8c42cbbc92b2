#include "runtime/vulkan/resumable.h"

#include <stdlib.h>

enum {
    MAX_DEPTH = 1023, /* of loops: SPIR-V's own limit on nesting */
};

typedef struct {
    FxRewrite rewrite;
    FxResumeFrame frame; /* so far */
    uint32_t zero;
    /* Private variables. */
    uint32_t state, fuel;
    uint32_t place; /* of the invocation's own words */
    uint32_t depth;
} Resumer;

typedef struct {
    size_t phis; /* the first, in its header */
    uint32_t phi_count;
    size_t merge;
    uint32_t record; /* a word that says whether it had not ended, and then one a phi */
} Loop;

static uint32_t op_at(const Resumer *resumer, size_t at) {
    return fx_spirv_op_at(&resumer->rewrite.old, at);
}

static uint32_t operand(const Resumer *resumer, size_t at, uint32_t which) {
    return fx_spirv_operand(&resumer->rewrite.old, at, which);
}

static size_t after(const Resumer *resumer, size_t at) {
    return fx_spirv_after(&resumer->rewrite.old, at);
}

static size_t copy(Resumer *resumer, size_t at, uint32_t which, uint32_t id) {
    fx_rewrite_copy(&resumer->rewrite, at, which, id);
    return after(resumer, at);
}

static uint32_t constant(Resumer *resumer, uint32_t word) {
    return fx_rewrite_constant(&resumer->rewrite, word);
}

static uint32_t load(Resumer *resumer, uint32_t pointer) {
    return fx_rewrite_load(&resumer->rewrite, pointer);
}

static void store(Resumer *resumer, uint32_t pointer, uint32_t word) {
    fx_rewrite_put(&resumer->rewrite, SpvOpStore, pointer, word, 0);
}

static uint32_t word(Resumer *resumer, SpvOp op, uint32_t a, uint32_t b) {
    return fx_rewrite_value(&resumer->rewrite, op, resumer->rewrite.word, a, b, 0);
}

static uint32_t test(Resumer *resumer, SpvOp op, uint32_t a, uint32_t b) {
    return fx_rewrite_value(&resumer->rewrite, op, resumer->rewrite.truth, a, b, 0);
}

static uint32_t choose(Resumer *resumer, uint32_t type, uint32_t condition, uint32_t yes,
                       uint32_t no) {
    return fx_rewrite_value(&resumer->rewrite, SpvOpSelect, type, condition, yes, no);
}

/* Compares the state with FX_RESUME_RUNNING. */
static uint32_t state_is(Resumer *resumer, SpvOp comparison) {
    return test(resumer, comparison, load(resumer, resumer->state), resumer->zero);
}

static uint32_t plus(Resumer *resumer, uint32_t id, uint32_t offset) {
    return word(resumer, SpvOpIAdd, id, constant(resumer, offset));
}

static uint32_t saved(Resumer *resumer, uint32_t place, uint32_t offset) {
    return fx_rewrite_pointer(&resumer->rewrite, resumer->rewrite.report,
                              plus(resumer, place, offset));
}

static uint32_t convert(Resumer *resumer, uint32_t id, uint32_t from, uint32_t to) {
    if (from == to)
        return id;
    if (to == resumer->rewrite.truth)
        return test(resumer, SpvOpINotEqual, id, resumer->zero);
    if (from == resumer->rewrite.truth)
        return choose(resumer, to, id, constant(resumer, 1), resumer->zero);
    return fx_rewrite_value(&resumer->rewrite, SpvOpBitcast, to, id, 0, 0);
}

/* Whether the branch at `at` is the way into a loop. */
static bool find_loop(const Resumer *resumer, size_t at, Loop *loop) {
    *loop = (Loop){.phis = after(resumer, after(resumer, at))};
    for (at = loop->phis; op_at(resumer, at) != SpvOpLoopMerge; at = after(resumer, at)) {
        if (op_at(resumer, at) == SpvOpNop || op_at(resumer, at) == SpvOpLabel)
            return false;
        loop->phi_count += op_at(resumer, at) == SpvOpPhi;
    }
    loop->merge = at;
    return true;
}

/* A phi's operands are its type and id, then a value and its block for each way in. */
enum {
    PHI_TYPE,
    PHI_ID,
    PHI_FIRST,
    PHI_NEXT = 4
};

/* Selects for each phi of the header, and gives the first result. The others follow it. */
static uint32_t choose_for_phis(Resumer *resumer, const Loop *loop, uint32_t condition,
                                bool is_restored) {
    FxRewrite *rewrite = &resumer->rewrite;
    const uint32_t first = rewrite->next_id;
    rewrite->next_id += loop->phi_count;
    size_t at = loop->phis;
    for (uint32_t i = 0; i < loop->phi_count; i++, at = after(resumer, at)) {
        const uint32_t type = operand(resumer, at, PHI_TYPE);
        const uint32_t yes =
            is_restored ? convert(resumer, load(resumer, saved(resumer, loop->record, 1 + i)),
                                  rewrite->word, type)
                        : operand(resumer, at, PHI_ID);
        const uint32_t no = operand(resumer, at, is_restored ? PHI_FIRST : PHI_NEXT);
        fx_rewrite_append(rewrite, &rewrite->code, SpvOpSelect,
                          (uint32_t[]){type, first + i, condition, yes, no}, 5);
    }
    return first;
}

/* From the branch into a loop to the end of its header. */
static size_t enter_loop(Resumer *resumer, size_t at, const Loop *loop) {
    const uint32_t words = resumer->rewrite.word;
    const uint32_t is_replayed = state_is(resumer, SpvOpSGreaterThan);
    const uint32_t was_open = choose(resumer, words, is_replayed,
                                     load(resumer, saved(resumer, loop->record, 0)), loop->record);
    const uint32_t is_open = test(resumer, SpvOpINotEqual, was_open, resumer->zero);
    const uint32_t firsts = choose_for_phis(resumer, loop, is_replayed, true);
    uint32_t state = load(resumer, resumer->state);
    const uint32_t is_reached = test(resumer, SpvOpIEqual, state, loop->record);
    store(resumer, resumer->state, choose(resumer, words, is_reached, resumer->zero, state));

    at = copy(resumer, copy(resumer, at, 0, 0), 0, 0);
    for (uint32_t i = 0; at < loop->merge; i++)
        at = copy(resumer, at, PHI_FIRST, i < loop->phi_count ? firsts + i : 0);

    const size_t branch = after(resumer, at);
    const uint32_t is_wanted = test(resumer, SpvOpLogicalAnd, operand(resumer, branch, 0), is_open);
    const uint32_t is_dry =
        test(resumer, SpvOpSLessThanEqual, load(resumer, resumer->fuel), resumer->zero);
    const uint32_t is_spent =
        test(resumer, SpvOpLogicalAnd, is_dry, state_is(resumer, SpvOpIEqual));
    const uint32_t suspends = test(resumer, SpvOpLogicalAnd, is_wanted, is_spent);
    const uint32_t suspended = plus(resumer, loop->record, FX_RESUME_SUSPENDED);
    state = load(resumer, resumer->state);
    store(resumer, resumer->state, choose(resumer, words, suspends, suspended, state));
    const uint32_t enters =
        test(resumer, SpvOpLogicalAnd, is_wanted, state_is(resumer, SpvOpSGreaterThanEqual));
    return copy(resumer, copy(resumer, at, 0, 0), 0, enters);
}

/* From the branch that ends an iteration to the last phi after the loop. */
static size_t leave_loop(Resumer *resumer, size_t at, const Loop *loop, uint32_t cost) {
    FxRewrite *rewrite = &resumer->rewrite;
    store(resumer, resumer->fuel, plus(resumer, load(resumer, resumer->fuel), -cost));
    const uint32_t is_suspended = state_is(resumer, SpvOpSLessThan);
    const uint32_t lasts = choose_for_phis(resumer, loop, is_suspended, false);
    const uint32_t may_go_on = test(resumer, SpvOpLogicalNot, is_suspended, 0);
    at = copy(resumer, at, 0, test(resumer, SpvOpLogicalAnd, operand(resumer, at, 0), may_go_on));
    for (uint32_t i = 0; i < 3; i++) /* the latch's label and branch, and the label after it */
        at = copy(resumer, at, 0, 0);

    size_t phi = at;
    for (uint32_t i = 0; i < loop->phi_count; i++)
        at = copy(resumer, at, PHI_NEXT, lasts + i);
    for (uint32_t i = 0; i < loop->phi_count; i++, phi = after(resumer, phi)) {
        const uint32_t value = convert(resumer, operand(resumer, phi, PHI_ID),
                                       operand(resumer, phi, PHI_TYPE), rewrite->word);
        store(resumer, saved(resumer, loop->record, 1 + i), value);
    }
    const uint32_t is_open =
        convert(resumer, state_is(resumer, SpvOpSLessThan), rewrite->truth, rewrite->word);
    store(resumer, saved(resumer, loop->record, 0), is_open);
    return at;
}

static size_t rewrite_until(Resumer *resumer, size_t at, uint32_t latch);

static size_t rewrite_loop(Resumer *resumer, size_t at, Loop *loop) {
    FxResumeFrame *frame = &resumer->frame;
    const uint32_t loops_before = frame->loops++;
    loop->record = plus(resumer, load(resumer, resumer->place), frame->words);
    frame->words += 1 + loop->phi_count;
    resumer->depth++;
    at = rewrite_until(resumer, enter_loop(resumer, at, loop), operand(resumer, loop->merge, 1));
    resumer->depth--;
    return leave_loop(resumer, at, loop, frame->loops - loops_before);
}

/* Replaces an operand by `idle` unless the invocation is running. */
static size_t while_running(Resumer *resumer, size_t at, uint32_t which, uint32_t idle) {
    return copy(resumer, at, which,
                choose(resumer, resumer->rewrite.word, state_is(resumer, SpvOpIEqual),
                       operand(resumer, at, which), idle));
}

static size_t rewrite_plain(Resumer *resumer, size_t at) {
    /* The word with which each atomic changes nothing, from SpvOpAtomicIAdd on. */
    static const uint32_t identities[] = {0, 0, INT32_MAX, UINT32_MAX, (uint32_t)INT32_MIN, 0};
    const FxRewrite *rewrite = &resumer->rewrite;
    const uint32_t op = op_at(resumer, at);
    if (op >= SpvOpAtomicIAdd && op <= SpvOpAtomicUMax) {
        const size_t pointer = fx_rewrite_definition(rewrite, operand(resumer, at, 2));
        if (operand(resumer, pointer, 2) != rewrite->report)
            return while_running(resumer, at, 5,
                                 constant(resumer, identities[op - SpvOpAtomicIAdd]));
    }
    if (op == SpvOpStore) {
        const uint32_t target = operand(resumer, at, 0);
        const size_t variable = fx_rewrite_definition(rewrite, target);
        if (op_at(resumer, variable) == SpvOpVariable && operand(resumer, variable, 3))
            return while_running(resumer, at, 1, load(resumer, target));
    }
    return copy(resumer, at, 0, 0);
}

/* Stops at the branch to `latch`, or at the end of the function. */
static size_t rewrite_until(Resumer *resumer, size_t at, uint32_t latch) {
    for (;;) {
        const uint32_t op = op_at(resumer, at);
        Loop loop;
        if (op == SpvOpNop || op == SpvOpFunctionEnd ||
            (op == SpvOpBranchConditional && operand(resumer, at, 1) == latch))
            return at;
        if (op == SpvOpBranch && resumer->depth < MAX_DEPTH && find_loop(resumer, at, &loop))
            at = rewrite_loop(resumer, at, &loop);
        else
            at = rewrite_plain(resumer, at);
    }
}

/* The place of the invocation's own words. */
static uint32_t find_place(Resumer *resumer) {
    FxRewrite *rewrite = &resumer->rewrite;
    const uint32_t variable = operand(
        resumer,
        fx_spirv_decorated(&rewrite->old, SpvDecorationBuiltIn, SpvBuiltInGlobalInvocationId), 0);
    const uint32_t pointer_type = operand(resumer, fx_rewrite_definition(rewrite, variable), 0);
    const uint32_t type = operand(resumer, fx_rewrite_definition(rewrite, pointer_type), 2);
    const uint32_t invocation = fx_rewrite_value(rewrite, SpvOpLoad, type, variable, 0, 0);
    uint32_t place = load(resumer, saved(resumer, resumer->zero, FX_RESUME_FIRST));
    for (uint32_t axis = 0; axis < 3; axis++) {
        const uint32_t stride =
            load(resumer, saved(resumer, resumer->zero, FX_RESUME_STRIDES + axis));
        const uint32_t index =
            word(resumer, SpvOpVectorExtractDynamic, invocation, constant(resumer, axis));
        place = word(resumer, SpvOpIAdd, place, word(resumer, SpvOpIMul, index, stride));
    }
    return place;
}

/* The new entry point. It takes the id of the one at `old`, which it calls as `renamed`. */
static void add_main(Resumer *resumer, size_t old, uint32_t renamed, uint32_t fuel) {
    FxRewrite *rewrite = &resumer->rewrite;
    copy(resumer, old, 0, 0);
    fx_rewrite_value(rewrite, SpvOpLabel, 0, 0, 0, 0);
    const uint32_t place = find_place(resumer);
    const uint32_t state = saved(resumer, place, 0);
    store(resumer, resumer->state, load(resumer, state));
    store(resumer, resumer->place, place);
    store(resumer, resumer->fuel, constant(resumer, fuel));
    fx_rewrite_value(rewrite, SpvOpFunctionCall, operand(resumer, old, 0), renamed, 0, 0);
    store(resumer, state, load(resumer, resumer->state));
    fx_rewrite_put(rewrite, SpvOpReturn, 0, 0, 0);
    fx_rewrite_put(rewrite, SpvOpFunctionEnd, 0, 0, 0);
}

static uint32_t declare_variable(FxRewrite *rewrite) {
    const uint32_t type = rewrite->next_id++;
    fx_rewrite_append(rewrite, &rewrite->globals, SpvOpTypePointer,
                      (uint32_t[]){type, SpvStorageClassPrivate, rewrite->word}, 3);
    fx_rewrite_append(rewrite, &rewrite->globals, SpvOpVariable,
                      (uint32_t[]){type, rewrite->next_id, SpvStorageClassPrivate}, 3);
    return rewrite->next_id++;
}

FxStatus fx_make_resumable(FxSpirv *module, uint32_t budget, FxResumeFrame *frame, FxError *error) {
    Resumer resumer = {.frame.words = 1};
    FxRewrite *rewrite = &resumer.rewrite;
    FX_TRY(fx_rewrite_begin(rewrite, *module, error));
    resumer.zero = constant(&resumer, 0);
    resumer.state = declare_variable(rewrite);
    resumer.fuel = declare_variable(rewrite);
    resumer.place = declare_variable(rewrite);
    const size_t entry = fx_rewrite_definition(
        rewrite, operand(&resumer, fx_spirv_find(module, SpvOpEntryPoint), 1));
    const uint32_t renamed = rewrite->next_id++;
    for (size_t at = rewrite->functions; at < module->count;)
        at = at == entry ? rewrite_until(&resumer, copy(&resumer, at, 1, renamed), 0)
                         : copy(&resumer, at, 0, 0);
    *frame = resumer.frame;
    add_main(&resumer, entry, renamed, budget > frame->loops ? budget - frame->loops : 1);
    return fx_rewrite_end(rewrite, module, error);
}
