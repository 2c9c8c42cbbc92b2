/* What a player makes on its device before a run. Nothing is made for an output until the most that
 * it can need has been found to fit. */
#include "runtime/memory.h"
#include "runtime/player_parts.h"

#include <stdlib.h>

static uint64_t bytes_of(const FxPlayer *player, uint32_t buffer) {
    return fx_size_of(player->slots[buffer].length,
                      player->plan->buffers.items[buffer].columns.count);
}

FxDeviceColumn fx_resources_column(const FxPlayer *player, FxColumn column) {
    if (column.buffer == FX_NONE)
        return (FxDeviceColumn){0};
    return (FxDeviceColumn){player->slots[column.buffer].buffer, column.column};
}

FxStatus fx_resources_stage(FxPlayer *player, uint32_t length, FxError *error) {
    if (length <= player->staging_length)
        return FX_OK;
    free(player->staging);
    player->staging = malloc(length * sizeof *player->staging);
    player->staging_length = player->staging ? length : 0;
    return player->staging ? FX_OK : FX_FAIL(error, FX_MACHINE, "out of memory");
}

void fx_resources_hold(FxPlayer *player, uint64_t bytes) {
    player->held_bytes += bytes;
    if (player->held_bytes > player->stats.peak_bytes)
        player->stats.peak_bytes = player->held_bytes;
}

void fx_resources_free(FxPlayer *player) {
    fx_player_flush_timings(player);
    fx_storage_free(player);
    fx_residencies_forget(player);
    for (uint32_t i = 0; i < player->plan->kernels.count; i++) {
        if (player->kernels[i])
            player->device->calls->free_kernel(player->device, player->kernels[i]);
        player->kernels[i] = NULL;
    }
    player->held_bytes -= player->scratch_bytes;
    player->scratch_bytes = 0;
    free(player->staging);
    player->staging = NULL;
    player->staging_length = 0;
}

static FxStatus check_lengths(const FxPlayer *player, FxError *error) {
    const FxPlan *plan = player->plan;
    for (uint32_t i = 0; i < plan->buffers.count; i++) {
        const FxBuffer *buffer = &plan->buffers.items[i];
        if (buffer->asset != FX_NONE &&
            plan->assets.items[buffer->asset].size != bytes_of(player, i))
            return FX_FAIL(error, FX_BAD_INPUT, "an array is not the length of its asset");
    }
    return FX_OK;
}

static FxStatus check_state(const FxPlayer *player, uint32_t index, FxError *error) {
    const FxSystem *system = &player->plan->systems.items[index];
    for (uint32_t i = 0; i < system->state.count; i++) {
        const FxSlot *front = &player->slots[system->state.items[i].front];
        const FxSlot *back = &player->slots[system->state.items[i].back];
        if (front->length != back->length)
            return FX_FAIL(error, FX_BAD_INPUT,
                           "the state of '%s' changes length from %u to %u in a step", system->name,
                           front->length, back->length);
    }
    return FX_OK;
}

FxStatus fx_resources_resize(FxPlayer *player, FxError *error) {
    const FxPlan *plan = player->plan;
    fx_routines_forget(player);
    player->forecast.is_current = false;
    bool has_changed = false;
    for (uint32_t i = 0; i < plan->buffers.count; i++) {
        const uint32_t length = fx_player_count(player, plan->buffers.items[i].length);
        if (length != player->slots[i].length) {
            fx_storage_drop(player, i);
            has_changed = true;
        }
        player->slots[i].length = length;
        for (uint32_t column = 0; column < plan->buffers.items[i].columns.count; column++)
            player->slots[i].uploads[column] = NULL;
    }
    if (has_changed)
        fx_residencies_forget(player);
    for (uint32_t i = 0; i < plan->systems.count; i++)
        FX_TRY(check_state(player, i, error));
    return check_lengths(player, error);
}

/* Scratch is kept, so only what goes beyond it is new. */
static uint64_t new_scratch(const FxPlayer *player) {
    const uint64_t bytes = fx_storage_scratch(player);
    return bytes > player->scratch_bytes ? bytes - player->scratch_bytes : 0;
}

/* Refuses a film of which some frame would not fit. Most fit with nothing shared. */
static FxStatus check_film(FxPlayer *player, FxError *error) {
    const uint64_t scratch = fx_storage_scratch(player);
    uint64_t bytes = scratch;
    for (uint32_t i = 0; i < player->plan->buffers.count; i++)
        if (player->slots[i].is_required)
            bytes = fx_size_add(bytes, bytes_of(player, i));
    if (fx_storage_check_fit(player, bytes, error) == FX_OK)
        return FX_OK;
    FX_TRY(fx_forecast_update(player, error));
    return fx_storage_check_fit(player, fx_size_add(player->forecast.bytes, scratch), error);
}

static FxStatus make_kernels(FxPlayer *player, const FxRoutine *routine, FxError *error) {
    for (uint32_t i = 0; i < routine->passes.count; i++) {
        const FxPass *pass = &routine->passes.items[i];
        if (pass->kind != FX_PASS_KERNEL || player->kernels[pass->kernel.kernel] ||
            fx_pass_is_idle(player, pass))
            continue;
        FxDeviceKernel *kernel;
        const FxStatus status = player->device->calls->new_kernel(
            player->device, &player->plan->kernels.items[pass->kernel.kernel], &kernel, error);
        if (status != FX_OK)
            return FX_FAIL(error, status, "in %s: %s", fx_owner_text(pass->owner).text,
                           error->message);
        player->kernels[pass->kernel.kernel] = kernel;
    }
    return FX_OK;
}

/* Kernels are loaded for every shot at once, so that no frame waits for a driver's compiler. */
static FxStatus make_required(FxPlayer *player, FxError *error) {
    const FxPlan *plan = player->plan;
    const uint64_t scratch = new_scratch(player);
    FX_TRY(fx_storage_update(player, scratch, error));
    player->scratch_bytes += scratch;
    fx_resources_hold(player, scratch);
    for (uint32_t i = 0; i < plan->routines.count; i++)
        if (player->routines[i].is_required)
            FX_TRY(make_kernels(player, &plan->routines.items[i], error));
    return FX_OK;
}

static FxStatus prepare_first_run(FxPlayer *player, const FxOutput *output, FxError *error) {
    fx_require_output(player, output);
    FX_TRY(fx_requirements_check(player, error));
    if (output == fx_plan_output(player->plan, "image"))
        FX_TRY(check_film(player, error));
    return make_required(player, error);
}

FxStatus fx_resources_prepare(FxPlayer *player, const FxOutput *output, FxError *error) {
    bool *is_ready = &player->is_ready[output - player->plan->outputs.items];
    FX_TRY(fx_residency_update(player, output->routine, error));
    if (*is_ready && player->is_laid_out)
        return FX_OK;
    const FxStatus status =
        *is_ready ? fx_storage_update(player, 0, error) : prepare_first_run(player, output, error);
    *is_ready = status == FX_OK;
    /* One that does not fit must not keep the others from running. */
    FxResidency *residency = player->routines[output->routine].residency;
    residency->is_wanted = residency->is_current = *is_ready;
    return status;
}

FxStatus fx_resources_prepare_systems(FxPlayer *player, FxWords systems, FxError *error) {
    fx_require_systems(player, systems);
    FX_TRY(fx_requirements_check(player, error));
    player->baked = systems;
    const FxStatus status = make_required(player, error);
    player->is_laid_out = status == FX_OK;
    return status;
}

void fx_resources_hand_over(FxPlayer *player, uint32_t buffer, FxPlayer *old, uint32_t old_buffer) {
    if (!old->slots[old_buffer].buffer)
        return;
    player->slots[buffer].buffer = old->slots[old_buffer].buffer;
    fx_resources_hold(player, bytes_of(player, buffer));
    old->slots[old_buffer].buffer = NULL;
}
