/* Which of a routine's passes are resident: they have storage, and their host code runs. They are
 * those that the latest frame to need another may run, so the rest of a film costs it next to
 * nothing, and frames that show the same things allocate nothing. */
#include "format/slice.h"
#include "runtime/player_parts.h"

#include <stdlib.h>
#include <string.h>

FxResidency *fx_residency_of(FxPlayer *player, uint32_t routine) {
    FxResidency **known = &player->routines[routine].residency;
    FxResidency *made;
    if (!*known && FX_TABLE(&player->arena, made, 1) &&
        fx_guards_find(&player->arena, player->plan, routine, &made->guards) &&
        FX_TABLE(&player->arena, made->in_frame, made->guards.registers.count) &&
        FX_TABLE(&player->arena, made->resident, made->guards.registers.count) &&
        FX_TABLE(&player->arena, made->ranges.items, made->guards.routine->passes.count))
        *known = made;
    return *known;
}

static void mark_register(bool *is_needed, FxRegister source) {
    if (source != FX_NONE)
        is_needed[source] = true;
}

static void mark_pass(const FxPlayer *player, const FxPass *pass, bool *is_needed) {
    const FxPlan *plan = player->plan;
    mark_register(is_needed, pass->guard);
    if (pass->kind == FX_PASS_SEEK) {
        is_needed[pass->seek.step] = true;
    } else if (pass->kind == FX_PASS_REPEAT) {
        is_needed[pass->repeat.limit] = true;
    } else if (pass->kind == FX_PASS_UPLOAD) {
        const FxRegister first = pass->upload.first.source;
        const uint32_t length = player->slots[pass->upload.target.buffer].length;
        for (uint32_t i = first; i < plan->register_count && i - first < length; i++)
            is_needed[i] = true;
    } else if (pass->kind == FX_PASS_KERNEL) {
        for (uint32_t i = 0; i < plan->kernels.items[pass->kernel.kernel].dimensions; i++)
            is_needed[pass->kernel.extent[i]] = true;
        for (uint32_t i = 0; i < pass->kernel.uniforms.count; i++)
            is_needed[pass->kernel.uniforms.items[i].source] = true;
    }
}

static void mark_output(const FxOutput *output, bool *is_needed) {
    for (uint32_t axis = 0; output->is_array && axis < 3; axis++)
        mark_register(is_needed, output->extent[axis]);
    for (uint32_t i = 0; i < output->fields.count; i++)
        if (!output->is_array || output->fields.items[i].column.buffer == FX_NONE)
            is_needed[output->fields.items[i].source] = true;
}

/* False if memory has run out. */
static bool slice_code(const FxPlayer *player, uint32_t index, FxResidency *residency) {
    const FxPlan *plan = player->plan;
    const FxRoutine *routine = &plan->routines.items[index];
    bool *is_needed;
    fx_arena_free(&residency->arena);
    residency->code = routine->code;
    if (!residency->guards.registers.count)
        return true;
    if (!FX_TABLE(&residency->arena, is_needed, plan->register_count))
        return false;
    for (uint32_t i = 0; i < residency->ranges.count; i++)
        for (uint32_t k = residency->ranges.items[i].first; k < residency->ranges.items[i].end; k++)
            mark_pass(player, &routine->passes.items[k], is_needed);
    for (uint32_t i = 0; i < plan->outputs.count; i++)
        if (plan->outputs.items[i].routine == index)
            mark_output(&plan->outputs.items[i], is_needed);
    return fx_bytecode_slice(&residency->arena, &routine->code, is_needed, &residency->code);
}

static bool has_frame(const FxResidency *residency) {
    bool has_all = residency->is_current;
    for (uint32_t i = 0; i < residency->guards.registers.count; i++)
        has_all &= residency->resident[i] || !residency->in_frame[i];
    return has_all;
}

/* A guard that held for an earlier sample stays, with what its passes carry over. */
FxStatus fx_residency_update(FxPlayer *player, uint32_t routine, FxError *error) {
    FxResidency *residency = fx_residency_of(player, routine);
    if (!residency)
        return FX_FAIL(error, FX_MACHINE, "out of memory");
    const size_t size = residency->guards.registers.count * sizeof(bool);
    if (residency->frame != player->frame)
        memset(residency->in_frame, 0, size);
    residency->frame = player->frame;
    FX_TRY(fx_guards_mark(&residency->guards, player->plan, player->registers, residency->in_frame,
                          error));
    if (has_frame(residency))
        return FX_OK;
    memcpy(residency->resident, residency->in_frame, size);
    fx_guards_select(&residency->guards, residency->resident, &residency->ranges);
    player->is_laid_out = false;
    residency->is_wanted = residency->is_current = slice_code(player, routine, residency);
    return residency->is_current ? FX_OK : FX_FAIL(error, FX_MACHINE, "out of memory");
}

void fx_residencies_forget(FxPlayer *player) {
    for (uint32_t i = 0; i < player->plan->routines.count; i++)
        if (player->routines[i].residency)
            player->routines[i].residency->is_current = false;
    memset(player->is_ready, 0, player->plan->outputs.count * sizeof *player->is_ready);
    player->is_laid_out = false;
}

void fx_residencies_free(FxPlayer *player) {
    for (uint32_t i = 0; i < player->plan->routines.count; i++)
        if (player->routines[i].residency)
            fx_arena_free(&player->routines[i].residency->arena);
}
