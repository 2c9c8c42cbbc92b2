#include "format/forecast.h"

#include "format/slice.h"

#include <string.h>

static bool list_seeks(FxForecast *forecast, FxArena *arena) {
    const FxPlan *plan = forecast->plan;
    const FxOutput *image = fx_plan_output(plan, "image");
    if (!image || !plan->systems.count)
        return true;
    const FxRoutine *routine = &plan->routines.items[image->routine];
    bool *is_needed = fx_arena_try(arena, plan->register_count, sizeof *is_needed);
    forecast->seeks = (const FxPass **)fx_arena_try(arena, routine->passes.count, sizeof(void *));
    forecast->sightings = fx_arena_try(arena, routine->passes.count, sizeof(FxSighting));
    if (!is_needed || !forecast->seeks || !forecast->sightings)
        return false;
    for (uint32_t i = 0; i < routine->passes.count; i++) {
        const FxPass *pass = &routine->passes.items[i];
        if (pass->kind != FX_PASS_SEEK)
            continue;
        forecast->seeks[forecast->seek_count++] = pass;
        is_needed[pass->seek.step] = true;
        if (pass->guard != FX_NONE)
            is_needed[pass->guard] = true;
    }
    return fx_bytecode_slice(arena, &routine->code, is_needed, &forecast->seeking);
}

bool fx_forecast_new(FxForecast *forecast, FxArena *arena, const FxPlan *plan) {
    *forecast = (FxForecast){
        .plan = plan,
        .registers = fx_arena_try(arena, plan->register_count, sizeof(FxScalar)),
        .lineages = fx_arena_try(arena, plan->systems.count, sizeof(FxLineage)),
    };
    bool *is_varied = fx_arena_try(arena, plan->register_count, sizeof *is_varied);
    if (!forecast->registers || !forecast->lineages || !is_varied)
        return false;
    for (uint32_t i = 0; i < plan->systems.count; i++) {
        FxLineage *lineage = &forecast->lineages[i];
        lineage->plan = plan;
        lineage->system = &plan->systems.items[i];
        lineage->registers = forecast->registers;
        lineage->is_varied = is_varied;
        is_varied[lineage->system->step] = true;
        fx_bytecode_mark_written(&fx_lineage_routine(lineage, false)->code, is_varied);
        fx_bytecode_mark_written(&fx_lineage_routine(lineage, true)->code, is_varied);
        if (!fx_lineage_survey(lineage, arena))
            return false;
    }
    return list_seeks(forecast, arena);
}

void fx_forecast_follow(FxForecast *forecast, const FxScalar *registers) {
    const FxPlan *plan = forecast->plan;
    /* Each must see the old registers, so those that disagree are noted first. */
    for (uint32_t i = 0; forecast->is_begun && i < plan->systems.count; i++)
        if (!fx_lineage_agrees(&forecast->lineages[i], registers))
            forecast->lineages[i].mark_count = 0;
    memcpy(forecast->registers, registers, plan->register_count * sizeof *registers);
    for (uint32_t i = 0; i < plan->systems.count; i++)
        if (!forecast->lineages[i].mark_count)
            fx_lineage_begin(&forecast->lineages[i]);
    forecast->is_begun = true;
}

FxStatus fx_forecast_look(FxForecast *forecast, double time, FxError *error) {
    const FxPlan *plan = forecast->plan;
    FxScalar *registers = forecast->registers;
    for (uint32_t i = 0; i < plan->inputs.count; i++) {
        const FxInput *input = &plan->inputs.items[i];
        if (strcmp(input->name, "time") == 0)
            registers[input->target] = fx_float(time);
        else if (strcmp(input->name, "midpoint") == 0)
            registers[input->target] = fx_float(-1); /* an instant has none */
    }
    forecast->sighting_count = 0;
    FX_TRY(fx_bytecode_run(&forecast->seeking, registers, plan->assets.items, error));
    for (uint32_t i = 0; i < forecast->seek_count; i++) {
        const FxPass *pass = forecast->seeks[i];
        const uint32_t step = registers[pass->seek.step].word;
        if (pass->guard == FX_NONE || registers[pass->guard].word)
            forecast->sightings[forecast->sighting_count++] =
                (FxSighting){pass->seek.system, step > INT32_MAX ? 0 : step};
    }
    return FX_OK;
}
