/* Which buffers are temporaries, and which copies may be moves. It depends on the plan alone. */
#include "runtime/reuse/lifetimes.h"

#include <stdlib.h>

/* A buffer whose first columns have been written under one guard, in one repeat or none. */
typedef struct {
    uint32_t columns;
    FxRegister guard;
    uint32_t depth, end; /* of that repeat */
    bool is_lasting;
} Birth;

typedef struct {
    const FxPlan *plan;
    FxLifetime *lifetimes;
    Birth *births;
    uint32_t routine, pass;
    uint32_t last_seek; /* one more than its place, or 0 */
    uint32_t depth;
    uint32_t ends[FX_MAX_REPEAT_DEPTH + 1]; /* of the routine, and of the repeats that are open */
} Liveness;

/* Whether a use sets whole columns, whatever they held. */
static bool overwrites(const FxPlan *plan, const FxPass *pass, FxUse use, uint32_t number) {
    if (pass->kind != FX_PASS_KERNEL)
        return use.is_changed;
    const uint32_t access = plan->kernels.items[pass->kernel.kernel].bindings.items[number].access;
    return use.is_changed && !(access & (FX_READS | FX_SCATTERS));
}

static void extend(Liveness *liveness, uint32_t buffer, bool is_overwritten) {
    FxLifetime *lifetime = &liveness->lifetimes[buffer];
    Birth *birth = &liveness->births[buffer];
    const bool is_whole = birth->columns == liveness->plan->buffers.items[buffer].columns.count;
    /* A repeat may take no iteration, so nothing that is born in one can be counted on after it. */
    if (lifetime->routine != liveness->routine || liveness->pass >= birth->end ||
        (!is_whole && (!is_overwritten || liveness->depth != birth->depth))) {
        birth->is_lasting = true;
        return;
    }
    /* Every iteration of a repeat needs what was born outside it. */
    const uint32_t last =
        liveness->depth > birth->depth ? liveness->ends[birth->depth + 1] - 1 : liveness->pass;
    lifetime->last = last > lifetime->last ? last : lifetime->last;
    lifetime->spans_seek = liveness->last_seek > lifetime->first;
}

static void note_use(Liveness *liveness, const FxPass *pass, FxUse use, bool is_overwritten) {
    FxLifetime *lifetime = &liveness->lifetimes[use.buffer];
    Birth *birth = &liveness->births[use.buffer];
    if (lifetime->routine == FX_NONE) {
        *lifetime = (FxLifetime){.routine = liveness->routine,
                                 .first = liveness->pass,
                                 .may_be_skipped = pass->guard != FX_NONE};
        *birth = (Birth){0, pass->guard, liveness->depth, liveness->ends[liveness->depth], false};
    }
    extend(liveness, use.buffer, is_overwritten);
    /* An upload may be left from an earlier run. */
    birth->is_lasting |= pass->kind == FX_PASS_UPLOAD;
    if (is_overwritten && pass->guard == birth->guard && use.first <= birth->columns &&
        use.first + use.count > birth->columns)
        birth->columns = use.first + use.count;
}

/* An output is read after the last pass. */
static void note_outputs(Liveness *liveness) {
    for (uint32_t i = 0; i < liveness->plan->outputs.count; i++) {
        const FxOutput *output = &liveness->plan->outputs.items[i];
        for (uint32_t k = 0; output->is_array && k < output->fields.count; k++) {
            const uint32_t buffer = output->fields.items[k].column.buffer;
            if (buffer == FX_NONE)
                continue;
            if (output->routine == liveness->routine)
                extend(liveness, buffer, false);
            else if (liveness->lifetimes[buffer].routine == liveness->routine)
                liveness->births[buffer].is_lasting = true;
        }
    }
}

static void analyse_routine(Liveness *liveness, uint32_t index) {
    const FxRoutine *routine = &liveness->plan->routines.items[index];
    *liveness =
        (Liveness){liveness->plan, liveness->lifetimes, liveness->births, index, .ends = {FX_NONE}};
    for (; liveness->pass < routine->passes.count; liveness->pass++) {
        const FxPass *pass = &routine->passes.items[liveness->pass];
        while (liveness->pass >= liveness->ends[liveness->depth])
            liveness->depth--;
        if (pass->kind == FX_PASS_SEEK)
            liveness->last_seek = liveness->pass + 1;
        if (pass->kind == FX_PASS_REPEAT)
            liveness->ends[++liveness->depth] = liveness->pass + 1 + pass->repeat.length;
        FxUse uses[FX_MAX_BINDINGS];
        const uint32_t count = fx_pass_uses(liveness->plan, pass, uses);
        for (uint32_t i = 0; i < count; i++)
            note_use(liveness, pass, uses[i], overwrites(liveness->plan, pass, uses[i], i));
    }
    liveness->depth = 0;
    note_outputs(liveness);
}

static bool is_in_system(const FxPlan *plan, uint32_t routine) {
    for (uint32_t i = 0; i < plan->systems.count; i++)
        if (plan->systems.items[i].start == routine || plan->systems.items[i].advance == routine)
            return true;
    return false;
}

bool fx_lifetimes_find(const FxPlan *plan, FxLifetime *lifetimes) {
    Liveness liveness = {plan, lifetimes, .births = calloc(plan->buffers.count + 1, sizeof(Birth))};
    if (!liveness.births)
        return false;
    for (uint32_t i = 0; i < plan->buffers.count; i++)
        lifetimes[i] = (FxLifetime){.routine = FX_NONE};
    for (uint32_t i = 0; i < plan->routines.count; i++)
        analyse_routine(&liveness, i);
    for (uint32_t i = 0; i < plan->systems.count; i++) {
        for (uint32_t k = 0; k < plan->systems.items[i].state.count; k++) {
            liveness.births[plan->systems.items[i].state.items[k].front].is_lasting = true;
            liveness.births[plan->systems.items[i].state.items[k].back].is_lasting = true;
        }
    }
    for (uint32_t i = 0; i < plan->buffers.count; i++) {
        lifetimes[i].is_in_system = is_in_system(plan, lifetimes[i].routine);
        if (liveness.births[i].is_lasting)
            lifetimes[i] = (FxLifetime){.routine = FX_NONE};
    }
    free(liveness.births);
    return true;
}

bool fx_lifetimes_overlap(const FxLifetime *a, const FxLifetime *b) {
    if (a->routine == FX_NONE || b->routine == FX_NONE)
        return true;
    if (a->routine == b->routine)
        return a->first <= b->last && b->first <= a->last;
    return (a->spans_seek && b->is_in_system) || (b->spans_seek && a->is_in_system);
}

static bool touches(const FxPlan *plan, const FxPass *pass, FxColumn column) {
    FxUse uses[FX_MAX_BINDINGS];
    const uint32_t count = fx_pass_uses(plan, pass, uses);
    for (uint32_t i = 0; i < count; i++)
        if (uses[i].buffer == column.buffer && column.column - uses[i].first < uses[i].count)
            return true;
    return false;
}

bool fx_lifetimes_allow_move(const FxPlan *plan, const FxLifetime *lifetimes, uint32_t routine,
                             uint32_t index) {
    const FxPass *passes = plan->routines.items[routine].passes.items;
    if (passes[index].kind != FX_PASS_COPY)
        return false;
    const FxColumn source = passes[index].copy.source;
    const FxLifetime *lifetime = &lifetimes[source.buffer];
    if (lifetime->routine != routine ||
        lifetime->last == plan->routines.items[routine].passes.count)
        return false;
    for (uint32_t i = lifetime->first; i <= lifetime->last; i++) {
        const bool comes_again =
            i < index && passes[i].kind == FX_PASS_REPEAT && index <= i + passes[i].repeat.length;
        if (comes_again || (i > index && touches(plan, &passes[i], source)))
            return false;
    }
    return true;
}
