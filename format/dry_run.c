#include "format/dry_run.h"

#include "format/slice.h"

#include <string.h>

/* `is_needed` serves every routine, since each writes registers of its own. */
static bool list_seeks(FxSeeks *seeks, FxArena *arena, const FxRoutine *routine, bool *is_needed) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < routine->passes.count; i++)
        count += routine->passes.items[i].kind == FX_PASS_SEEK;
    if (!count)
        return true;
    seeks->passes = (const FxPass **)fx_arena_try(arena, count, sizeof(void *));
    seeks->steps = fx_arena_try(arena, count, sizeof *seeks->steps);
    if (!seeks->passes || !seeks->steps)
        return false;
    for (uint32_t i = 0; i < routine->passes.count; i++) {
        const FxPass *pass = &routine->passes.items[i];
        if (pass->kind != FX_PASS_SEEK)
            continue;
        seeks->passes[seeks->pass_count++] = pass;
        is_needed[pass->seek.step] = true;
        if (pass->guard != FX_NONE)
            is_needed[pass->guard] = true;
    }
    return fx_bytecode_slice(arena, &routine->code, is_needed, &seeks->code);
}

static FxSeeks *seeks_of(const FxDryRun *dry_run, uint32_t system, bool is_advance) {
    const FxSystem *layout = &dry_run->plan->systems.items[system];
    return &dry_run->seeks[is_advance ? layout->advance : layout->start];
}

/* Until the lists have room, it only counts the room that they may need. */
static void link_reader(FxDryRun *dry_run, uint32_t reader) {
    FxWords *upstream = &dry_run->links[reader].upstream;
    for (uint32_t is_advance = 0; is_advance < 2; is_advance++) {
        const FxSeeks *seeks = seeks_of(dry_run, reader, is_advance);
        for (uint32_t i = 0; i < seeks->pass_count; i++) {
            const uint32_t system = seeks->passes[i]->seek.system;
            FxWords *readers = &dry_run->links[system].readers;
            if (!readers->items) {
                readers->capacity++;
                upstream->capacity++;
            } else if (!readers->count || readers->items[readers->count - 1] != reader) {
                readers->items[readers->count++] = reader;
                upstream->items[upstream->count++] = system;
            }
        }
    }
}

static bool make_room(FxArena *arena, FxWords *list) {
    list->items = fx_arena_try(arena, list->capacity, sizeof *list->items);
    return list->items != NULL;
}

static bool link_systems(FxDryRun *dry_run, FxArena *arena) {
    const uint32_t count = dry_run->chained.capacity = dry_run->plan->systems.count;
    for (uint32_t i = 0; i < count; i++)
        link_reader(dry_run, i);
    for (uint32_t i = 0; i < count; i++)
        if (!make_room(arena, &dry_run->links[i].upstream) ||
            !make_room(arena, &dry_run->links[i].readers))
            return false;
    for (uint32_t i = 0; i < count; i++)
        link_reader(dry_run, i);
    if (!make_room(arena, &dry_run->chained))
        return false;
    for (uint32_t i = 0; i < count; i++)
        if (fx_dry_run_is_chained(dry_run, i))
            dry_run->chained.items[dry_run->chained.count++] = i;
    return true;
}

bool fx_dry_run_new(FxDryRun *dry_run, FxArena *arena, const FxPlan *plan) {
    *dry_run = (FxDryRun){
        .plan = plan,
        .registers = fx_arena_try(arena, plan->register_count, sizeof(FxScalar)),
        .key_chains = fx_arena_try(arena, plan->systems.count, sizeof(FxKeyChain)),
        .links = fx_arena_try(arena, plan->systems.count, sizeof(FxLinks)),
        .seeks = fx_arena_try(arena, (size_t)plan->routines.count + 1, sizeof(FxSeeks)),
    };
    bool *is_needed = fx_arena_try(arena, plan->register_count, sizeof *is_needed);
    if (!dry_run->registers || !dry_run->key_chains || !dry_run->links || !dry_run->seeks ||
        !is_needed)
        return false;
    for (uint32_t i = 0; i < plan->routines.count; i++)
        if (!list_seeks(&dry_run->seeks[i], arena, &plan->routines.items[i], is_needed))
            return false;
    const FxOutput *image = fx_plan_output(plan, "image");
    dry_run->shown = &dry_run->seeks[image ? image->routine : plan->routines.count];
    return link_systems(dry_run, arena) &&
           fx_key_chains_new(dry_run->key_chains, arena, plan, dry_run->registers);
}

void fx_dry_run_find_outdated(FxDryRun *dry_run, const FxScalar *registers) {
    for (uint32_t i = 0; i < dry_run->plan->systems.count; i++) {
        FxKeyChain *key_chain = &dry_run->key_chains[i];
        const FxWords *upstream = &dry_run->links[i].upstream;
        key_chain->is_outdated = !dry_run->is_begun || !fx_key_chain_agrees(key_chain, registers);
        for (uint32_t k = 0; k < upstream->count; k++)
            key_chain->is_outdated |= dry_run->key_chains[upstream->items[k]].is_outdated;
    }
}

void fx_dry_run_set_registers(FxDryRun *dry_run, const FxScalar *registers) {
    const FxPlan *plan = dry_run->plan;
    fx_dry_run_find_outdated(dry_run, registers);
    memcpy(dry_run->registers, registers, plan->register_count * sizeof *registers);
    for (uint32_t i = 0; i < plan->systems.count; i++) {
        dry_run->links[i].found_for = FX_NONE;
        if (dry_run->key_chains[i].is_outdated)
            fx_key_chain_begin(&dry_run->key_chains[i]);
    }
    dry_run->is_begun = true;
}

FxStatus fx_seeks_find(FxSeeks *seeks, const FxPlan *plan, FxScalar *registers, FxError *error) {
    seeks->count = 0;
    FX_TRY(fx_bytecode_run(&seeks->code, registers, plan->assets.items, error));
    for (uint32_t i = 0; i < seeks->pass_count; i++) {
        const FxPass *pass = seeks->passes[i];
        if (fx_pass_is_on(pass, registers))
            seeks->steps[seeks->count++] =
                (FxShownStep){pass->seek.system, fx_seek_step(pass, registers)};
    }
    return FX_OK;
}

FxStatus fx_dry_run_find_steps(FxDryRun *dry_run, double time, FxError *error) {
    const FxPlan *plan = dry_run->plan;
    FxScalar *registers = dry_run->registers;
    for (uint32_t i = 0; i < plan->inputs.count; i++) {
        const FxInput *input = &plan->inputs.items[i];
        if (strcmp(input->name, "time") == 0)
            registers[input->target] = fx_float(time);
        else if (strcmp(input->name, "midpoint") == 0)
            registers[input->target] = fx_float(-1); /* an instant has none */
    }
    return fx_seeks_find(dry_run->shown, plan, registers, error);
}

FxStatus fx_dry_run_find_reads(FxDryRun *dry_run, FxShownStep reader, const FxSeeks **reads,
                               FxError *error) {
    FxSeeks *seeks = seeks_of(dry_run, reader.system, reader.step > 0);
    FxLinks *links = &dry_run->links[reader.system];
    *reads = seeks;
    if (links->found_for == reader.step)
        return FX_OK;
    links->found_for = FX_NONE;
    dry_run->registers[dry_run->plan->systems.items[reader.system].step] = fx_word(reader.step);
    FX_TRY(fx_seeks_find(seeks, dry_run->plan, dry_run->registers, error));
    links->found_for = reader.step;
    return FX_OK;
}
