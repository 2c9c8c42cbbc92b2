/* Which buffers are temporaries, and which copies may be moves. It depends on the plan alone. */
#include "runtime/reuse/lifetimes.h"

#include <stdlib.h>
#include <string.h>

/* A buffer whose first columns have been written under one guard, in one repeat or none. */
typedef struct {
    uint32_t columns;
    FxRegister guard;
    uint32_t depth, end; /* of that repeat */
    bool is_lasting;
} Birth;

typedef struct {
    uint32_t last_seek;
    bool is_in_system;
} Routine;

typedef struct {
    const FxPlan *plan;
    FxLifetime *lifetimes;
    Birth *births;
    Routine *routines;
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

/* An output is read after the last pass of its routine. */
static void note_output(Liveness *liveness, const FxOutput *output) {
    liveness->routine = output->routine;
    liveness->pass = liveness->plan->routines.items[output->routine].passes.count;
    liveness->last_seek = liveness->routines[output->routine].last_seek;
    liveness->depth = 0;
    for (uint32_t i = 0; output->is_array && i < output->fields.count; i++)
        if (output->fields.items[i].column.buffer != FX_NONE)
            extend(liveness, output->fields.items[i].column.buffer, false);
}

static void analyse_routine(Liveness *liveness, uint32_t index) {
    const FxRoutine *routine = &liveness->plan->routines.items[index];
    *liveness =
        (Liveness){liveness->plan, liveness->lifetimes, liveness->births, liveness->routines,
                   index,          .ends = {FX_NONE}};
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
    liveness->routines[index].last_seek = liveness->last_seek;
}

static void note_system(Liveness *liveness, const FxSystem *system) {
    liveness->routines[system->start].is_in_system = true;
    liveness->routines[system->advance].is_in_system = true;
    for (uint32_t i = 0; i < system->state.count; i++) {
        liveness->births[system->state.items[i].front].is_lasting = true;
        liveness->births[system->state.items[i].back].is_lasting = true;
    }
}

static void analyse_plan(Liveness *liveness) {
    const FxPlan *plan = liveness->plan;
    for (uint32_t i = 0; i < plan->buffers.count; i++)
        liveness->lifetimes[i] = (FxLifetime){.routine = FX_NONE};
    for (uint32_t i = 0; i < plan->routines.count; i++)
        analyse_routine(liveness, i);
    for (uint32_t i = 0; i < plan->outputs.count; i++)
        note_output(liveness, &plan->outputs.items[i]);
    for (uint32_t i = 0; i < plan->systems.count; i++)
        note_system(liveness, &plan->systems.items[i]);
    for (uint32_t i = 0; i < plan->buffers.count; i++) {
        FxLifetime *lifetime = &liveness->lifetimes[i];
        if (liveness->births[i].is_lasting)
            *lifetime = (FxLifetime){.routine = FX_NONE};
        else if (lifetime->routine != FX_NONE)
            lifetime->is_in_system = liveness->routines[lifetime->routine].is_in_system;
    }
}

bool fx_lifetimes_find(const FxPlan *plan, FxLifetime *lifetimes) {
    Liveness liveness = {plan, lifetimes, .births = calloc(plan->buffers.count + 1, sizeof(Birth)),
                         .routines = calloc(plan->routines.count + 1, sizeof(Routine))};
    const bool has_room = liveness.births && liveness.routines;
    if (has_room)
        analyse_plan(&liveness);
    free(liveness.births);
    free(liveness.routines);
    return has_room;
}

/* Sets the flags of the copies whose source is a temporary that was born in the same iteration of
 * any repeat, and is no output. */
static void find_short_sources(const FxPlan *plan, const FxLifetime *lifetimes, uint32_t index,
                               bool *is_move) {
    const FxRoutine *routine = &plan->routines.items[index];
    uint32_t bodies[FX_MAX_REPEAT_DEPTH + 1] = {0}; /* where those that are open start */
    for (uint32_t i = 0, depth = 0; i < routine->passes.count; i++) {
        const FxPass *pass = &routine->passes.items[i];
        while (depth && i >= fx_pass_end(routine, bodies[depth] - 1))
            depth--;
        if (pass->kind == FX_PASS_REPEAT)
            bodies[++depth] = i + 1;
        const FxLifetime *source =
            pass->kind == FX_PASS_COPY ? &lifetimes[pass->copy.source.buffer] : NULL;
        is_move[i] = source && source->routine == index && source->first >= bodies[depth] &&
                     source->last < routine->passes.count;
    }
}

/* Clears those whose source a later pass uses. `is_used` points to a flag for each column. */
static void keep_last_uses(const FxPlan *plan, const FxRoutine *routine, bool *const *is_used,
                           bool *is_move) {
    for (uint32_t i = routine->passes.count; i-- > 0;) {
        const FxPass *pass = &routine->passes.items[i];
        is_move[i] = is_move[i] && !is_used[pass->copy.source.buffer][pass->copy.source.column];
        FxUse uses[FX_MAX_BINDINGS];
        const uint32_t count = fx_pass_uses(plan, pass, uses);
        for (const FxUse *use = uses; use < uses + count; use++)
            memset(is_used[use->buffer] + use->first, true, use->count);
    }
}

bool fx_lifetimes_find_moves(const FxPlan *plan, const FxLifetime *lifetimes, bool *is_move) {
    FxArena arena = {0};
    bool **is_used = (bool **)fx_arena_try(&arena, plan->buffers.count, sizeof *is_used);
    bool has_room = is_used != NULL;
    for (uint32_t i = 0; has_room && i < plan->buffers.count; i++) {
        is_used[i] = fx_arena_try(&arena, plan->buffers.items[i].columns.count, sizeof(bool));
        has_room = is_used[i] != NULL;
    }
    for (uint32_t i = 0; has_room && i < plan->routines.count; i++) {
        find_short_sources(plan, lifetimes, i, is_move);
        keep_last_uses(plan, &plan->routines.items[i], is_used, is_move);
        is_move += plan->routines.items[i].passes.count;
    }
    fx_arena_free(&arena);
    return has_room;
}
