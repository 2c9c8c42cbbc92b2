#include "format/compare.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The search starts at its own number, where most edits leave it. */
uint32_t fx_dry_run_counterpart(const FxDryRun *dry_run, const FxKeyChain *key_chain) {
    const uint32_t count = dry_run->plan->systems.count;
    uint32_t found = FX_NONE;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t system = (uint32_t)(key_chain - key_chain->all + i) % count;
        const FxKeyChain *other = &dry_run->key_chains[system];
        if (!fx_hash_equal(other->shapes.of[FX_PART_STATE], key_chain->shapes.of[FX_PART_STATE]))
            continue;
        if (strcmp(other->system->name, key_chain->system->name) == 0)
            return system;
        found = found == FX_NONE ? system : found;
    }
    return found;
}

/* Two simulations, and how far they have been compared. */
typedef struct {
    FxKeyChain *before, *after;
    uint32_t next_step;
    uint32_t needed; /* the steps that the frames so far take */
    FxSystemChange *change;
} Pair;

static void note_change(const Pair *pair, FxHashClass kind, uint32_t step) {
    const FxSystem *system = pair->after->system;
    if (kind >= pair->change->kind)
        return;
    pair->change->kind = kind;
    pair->change->step = step;
    pair->change->source_time =
        system->rate > 0 ? ((double)step - system->origin) / system->rate : 0;
    pair->change->scene_time = -1;
}

static FxStatus compare_step(const Pair *pair, uint32_t step, FxError *error) {
    FxKeys before;
    FxKeys after;
    FX_TRY(fx_key_chain_keys(pair->before, step, &before, error));
    FX_TRY(fx_key_chain_keys(pair->after, step, &after, error));
    if (!fx_hash_equal(before.of[FX_PART_STATE], after.of[FX_PART_STATE]))
        note_change(pair, FX_BEHAVIOUR, step);
    else if (pair->after->has_history &&
             !fx_hash_equal(before.of[FX_PART_HISTORY], after.of[FX_PART_HISTORY]))
        note_change(pair, FX_DERIVED, step);
    return FX_OK;
}

static void need_steps(Pair *pairs, const FxSeeks *seeks) {
    for (uint32_t i = 0; i < seeks->count; i++) {
        const FxShownStep *seen = &seeks->steps[i];
        if (pairs[seen->system].needed <= seen->step)
            pairs[seen->system].needed = seen->step + 1;
    }
}

/* Once it is known to differ, its steps matter only for what they read. */
static FxStatus compare_needed(FxDryRun *after, Pair *pairs, uint32_t system, FxError *error) {
    Pair *pair = &pairs[system];
    const bool is_reader = after->links[system].upstream.count > 0;
    for (; pair->next_step < pair->needed && (is_reader || pair->change->kind > FX_BEHAVIOUR);
         pair->next_step++) {
        const FxSeeks *reads;
        FX_TRY(fx_dry_run_find_reads(after, (FxShownStep){system, pair->next_step}, &reads, error));
        need_steps(pairs, reads);
        if (pair->change->kind > FX_BEHAVIOUR)
            FX_TRY(compare_step(pair, pair->next_step, error));
    }
    return FX_OK;
}

/* Readers go first, since they tell how far the others are needed. */
static FxStatus compare_pairs(FxDryRun *after, uint32_t frames, double frame_seconds, Pair *pairs,
                              FxError *error) {
    for (uint32_t frame = 0; frame < frames; frame++) {
        FX_TRY(fx_dry_run_find_steps(after, frame * frame_seconds, error));
        need_steps(pairs, after->shown);
        for (uint32_t i = after->plan->systems.count; i-- > 0;) {
            FX_TRY(compare_needed(after, pairs, i, error));
            FxSystemChange *change = pairs[i].change;
            if (change->scene_time < 0 && change->step < pairs[i].needed)
                change->scene_time = frame * frame_seconds;
        }
    }
    return FX_OK;
}

FxStatus fx_dry_runs_compare(FxDryRun *before, FxDryRun *after, uint32_t frames,
                             double frame_seconds, FxSystemChange *changes, FxError *error) {
    const uint32_t count = after->plan->systems.count;
    Pair *pairs = calloc(count + 1, sizeof *pairs);
    if (!pairs)
        return FX_FAIL(error, FX_MACHINE, "out of memory");
    for (uint32_t i = 0; i < count; i++) {
        FxKeyChain *key_chain = &after->key_chains[i];
        const uint32_t other = fx_dry_run_counterpart(before, key_chain);
        changes[i] = (FxSystemChange){key_chain->system->name, FX_APPEARANCE, FX_NONE, 0, -1};
        pairs[i] = (Pair){other == FX_NONE ? NULL : &before->key_chains[other], key_chain,
                          .change = &changes[i]};
        if (other == FX_NONE)
            note_change(&pairs[i], FX_TOPOLOGY, 0);
    }
    const FxStatus status = compare_pairs(after, count ? frames : 0, frame_seconds, pairs, error);
    free(pairs);
    return status;
}

/* With the plan's own params and size. */
static FxStatus begin(FxDryRun *dry_run, FxArena *arena, const FxPlan *plan, FxError *error) {
    FxScalar *registers = fx_arena_try(arena, plan->register_count, sizeof *registers);
    if (!registers || !fx_dry_run_new(dry_run, arena, plan))
        return FX_FAIL(error, FX_MACHINE, "out of memory");
    for (uint32_t i = 0; i < plan->values.count; i++)
        registers[i] = plan->values.items[i];
    FX_TRY(fx_bytecode_run(&plan->setup, registers, plan->assets.items, error));
    fx_dry_run_set_registers(dry_run, registers);
    return FX_OK;
}

static FxStatus number_named(FxDryRun *dry_run, const char *name, double *number, FxError *error) {
    const FxPlan *plan = dry_run->plan;
    const FxOutput *output = fx_plan_output(plan, name);
    if (!output || output->is_array || output->fields.count != 1 ||
        output->fields.items->notation != FX_AS_FLOAT)
        return FX_FAIL(error, FX_BAD_INPUT, "the scene has no %s", name);
    FX_TRY(fx_bytecode_run(&plan->routines.items[output->routine].code, dry_run->registers,
                           plan->assets.items, error));
    *number = dry_run->registers[output->fields.items->source].real;
    return FX_OK;
}

static FxStatus compare_plans(FxArena *arena, const FxPlan *before, const FxPlan *after,
                              FxSystemChange *changes, FxError *error) {
    FxDryRun dry_runs[2];
    double fps;
    double duration;
    FX_TRY(begin(&dry_runs[0], arena, before, error));
    FX_TRY(begin(&dry_runs[1], arena, after, error));
    FX_TRY(number_named(&dry_runs[1], "fps", &fps, error));
    FX_TRY(number_named(&dry_runs[1], "duration", &duration, error));
    const double frames = fmin(fmax(ceil(duration * fps - 1e-9), 0), INT32_MAX);
    return fx_dry_runs_compare(&dry_runs[0], &dry_runs[1], (uint32_t)frames, 1 / fps, changes,
                               error);
}

FxStatus fx_plans_compare(const FxPlan *before, const FxPlan *after, FxSystemChange *changes,
                          FxError *error) {
    FxArena arena = {0};
    const FxStatus status = compare_plans(&arena, before, after, changes, error);
    fx_arena_free(&arena);
    return status;
}
