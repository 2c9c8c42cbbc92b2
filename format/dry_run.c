#include "format/dry_run.h"

#include "format/slice.h"

#include <string.h>

static bool list_seeks(FxDryRun *dry_run, FxArena *arena) {
    const FxPlan *plan = dry_run->plan;
    const FxOutput *image = fx_plan_output(plan, "image");
    if (!image || !plan->systems.count)
        return true;
    const FxRoutine *routine = &plan->routines.items[image->routine];
    bool *is_needed = fx_arena_try(arena, plan->register_count, sizeof *is_needed);
    dry_run->seeks = (const FxPass **)fx_arena_try(arena, routine->passes.count, sizeof(void *));
    dry_run->shown_steps = fx_arena_try(arena, routine->passes.count, sizeof(FxShownStep));
    if (!is_needed || !dry_run->seeks || !dry_run->shown_steps)
        return false;
    for (uint32_t i = 0; i < routine->passes.count; i++) {
        const FxPass *pass = &routine->passes.items[i];
        if (pass->kind != FX_PASS_SEEK)
            continue;
        dry_run->seeks[dry_run->seek_count++] = pass;
        is_needed[pass->seek.step] = true;
        if (pass->guard != FX_NONE)
            is_needed[pass->guard] = true;
    }
    return fx_bytecode_slice(arena, &routine->code, is_needed, &dry_run->seeking);
}

bool fx_dry_run_new(FxDryRun *dry_run, FxArena *arena, const FxPlan *plan) {
    *dry_run = (FxDryRun){
        .plan = plan,
        .registers = fx_arena_try(arena, plan->register_count, sizeof(FxScalar)),
        .key_chains = fx_arena_try(arena, plan->systems.count, sizeof(FxKeyChain)),
    };
    bool *is_varied = fx_arena_try(arena, plan->register_count, sizeof *is_varied);
    if (!dry_run->registers || !dry_run->key_chains || !is_varied)
        return false;
    for (uint32_t i = 0; i < plan->systems.count; i++) {
        FxKeyChain *key_chain = &dry_run->key_chains[i];
        key_chain->plan = plan;
        key_chain->system = &plan->systems.items[i];
        key_chain->registers = dry_run->registers;
        key_chain->is_varied = is_varied;
        is_varied[key_chain->system->step] = true;
        fx_bytecode_mark_written(&fx_key_chain_routine(key_chain, false)->code, is_varied);
        fx_bytecode_mark_written(&fx_key_chain_routine(key_chain, true)->code, is_varied);
        if (!fx_key_chain_analyse(key_chain, arena))
            return false;
    }
    return list_seeks(dry_run, arena);
}

void fx_dry_run_set_registers(FxDryRun *dry_run, const FxScalar *registers) {
    const FxPlan *plan = dry_run->plan;
    /* Each must see the old registers, so those that disagree are noted first. */
    for (uint32_t i = 0; dry_run->is_begun && i < plan->systems.count; i++)
        if (!fx_key_chain_agrees(&dry_run->key_chains[i], registers))
            dry_run->key_chains[i].anchor_count = 0;
    memcpy(dry_run->registers, registers, plan->register_count * sizeof *registers);
    for (uint32_t i = 0; i < plan->systems.count; i++)
        if (!dry_run->key_chains[i].anchor_count)
            fx_key_chain_begin(&dry_run->key_chains[i]);
    dry_run->is_begun = true;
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
    dry_run->shown_step_count = 0;
    FX_TRY(fx_bytecode_run(&dry_run->seeking, registers, plan->assets.items, error));
    for (uint32_t i = 0; i < dry_run->seek_count; i++) {
        const FxPass *pass = dry_run->seeks[i];
        const uint32_t step = registers[pass->seek.step].word;
        if (pass->guard == FX_NONE || registers[pass->guard].word)
            dry_run->shown_steps[dry_run->shown_step_count++] =
                (FxShownStep){pass->seek.system, step > INT32_MAX ? 0 : step};
    }
    return FX_OK;
}
