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
} Survey;

/* Whether a use sets whole columns, whatever they held. */
static bool overwrites(const FxPlan *plan, const FxPass *pass, FxUse use, uint32_t number) {
    if (pass->kind != FX_PASS_KERNEL)
        return use.is_changed;
    const uint32_t access = plan->kernels.items[pass->kernel.kernel].bindings.items[number].access;
    return use.is_changed && !(access & (FX_READS | FX_SCATTERS));
}

static void extend(Survey *survey, uint32_t buffer, bool is_overwritten) {
    FxLifetime *lifetime = &survey->lifetimes[buffer];
    Birth *birth = &survey->births[buffer];
    const bool is_whole = birth->columns == survey->plan->buffers.items[buffer].columns.count;
    /* A repeat may take no turn, so nothing that is born in one can be counted on after it. */
    if (lifetime->routine != survey->routine || survey->pass >= birth->end ||
        (!is_whole && (!is_overwritten || survey->depth != birth->depth))) {
        birth->is_lasting = true;
        return;
    }
    /* Every turn of a repeat needs what was born outside it. */
    const uint32_t last =
        survey->depth > birth->depth ? survey->ends[birth->depth + 1] - 1 : survey->pass;
    lifetime->last = last > lifetime->last ? last : lifetime->last;
    lifetime->spans_seek = survey->last_seek > lifetime->first;
}

static void note_use(Survey *survey, const FxPass *pass, FxUse use, bool is_overwritten) {
    FxLifetime *lifetime = &survey->lifetimes[use.buffer];
    Birth *birth = &survey->births[use.buffer];
    if (lifetime->routine == FX_NONE) {
        *lifetime = (FxLifetime){.routine = survey->routine,
                                 .first = survey->pass,
                                 .may_be_skipped = pass->guard != FX_NONE};
        *birth = (Birth){0, pass->guard, survey->depth, survey->ends[survey->depth], false};
    }
    extend(survey, use.buffer, is_overwritten);
    /* An upload may be left from an earlier run. */
    birth->is_lasting |= pass->kind == FX_PASS_UPLOAD;
    if (is_overwritten && pass->guard == birth->guard && use.first <= birth->columns &&
        use.first + use.count > birth->columns)
        birth->columns = use.first + use.count;
}

/* An output is read after the last pass. */
static void note_outputs(Survey *survey) {
    for (uint32_t i = 0; i < survey->plan->outputs.count; i++) {
        const FxOutput *output = &survey->plan->outputs.items[i];
        for (uint32_t k = 0; output->is_array && k < output->fields.count; k++) {
            const uint32_t buffer = output->fields.items[k].column.buffer;
            if (buffer == FX_NONE)
                continue;
            if (output->routine == survey->routine)
                extend(survey, buffer, false);
            else if (survey->lifetimes[buffer].routine == survey->routine)
                survey->births[buffer].is_lasting = true;
        }
    }
}

static void survey_routine(Survey *survey, uint32_t index) {
    const FxRoutine *routine = &survey->plan->routines.items[index];
    *survey = (Survey){survey->plan, survey->lifetimes, survey->births, index, .ends = {FX_NONE}};
    for (; survey->pass < routine->passes.count; survey->pass++) {
        const FxPass *pass = &routine->passes.items[survey->pass];
        while (survey->pass >= survey->ends[survey->depth])
            survey->depth--;
        if (pass->kind == FX_PASS_SEEK)
            survey->last_seek = survey->pass + 1;
        if (pass->kind == FX_PASS_REPEAT)
            survey->ends[++survey->depth] = survey->pass + 1 + pass->repeat.length;
        FxUse uses[FX_MAX_BINDINGS];
        const uint32_t count = fx_pass_uses(survey->plan, pass, uses);
        for (uint32_t i = 0; i < count; i++)
            note_use(survey, pass, uses[i], overwrites(survey->plan, pass, uses[i], i));
    }
    survey->depth = 0;
    note_outputs(survey);
}

static bool is_in_system(const FxPlan *plan, uint32_t routine) {
    for (uint32_t i = 0; i < plan->systems.count; i++)
        if (plan->systems.items[i].start == routine || plan->systems.items[i].advance == routine)
            return true;
    return false;
}

bool fx_lifetimes_find(const FxPlan *plan, FxLifetime *lifetimes) {
    Survey survey = {plan, lifetimes, .births = calloc(plan->buffers.count + 1, sizeof(Birth))};
    if (!survey.births)
        return false;
    for (uint32_t i = 0; i < plan->buffers.count; i++)
        lifetimes[i] = (FxLifetime){.routine = FX_NONE};
    for (uint32_t i = 0; i < plan->routines.count; i++)
        survey_routine(&survey, i);
    for (uint32_t i = 0; i < plan->systems.count; i++) {
        for (uint32_t k = 0; k < plan->systems.items[i].state.count; k++) {
            survey.births[plan->systems.items[i].state.items[k].front].is_lasting = true;
            survey.births[plan->systems.items[i].state.items[k].back].is_lasting = true;
        }
    }
    for (uint32_t i = 0; i < plan->buffers.count; i++) {
        lifetimes[i].is_in_system = is_in_system(plan, lifetimes[i].routine);
        if (survey.births[i].is_lasting)
            lifetimes[i] = (FxLifetime){.routine = FX_NONE};
    }
    free(survey.births);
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
