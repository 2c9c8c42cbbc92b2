/* A player's buffers and kernels on its device. Each is made when an output first needs it, and
 * only after all that the output needs has been added up and found to fit. */
#include "base/mapping.h"
#include "runtime/memory.h"
#include "runtime/player_parts.h"

#include <stdlib.h>
#include <string.h>

static uint64_t saturating_add(uint64_t a, uint64_t b) {
    return a + b < a ? UINT64_MAX : a + b;
}

static uint64_t bytes_of(const FxPlayer *player, uint32_t buffer) {
    const uint64_t words =
        (uint64_t)player->slots[buffer].length * player->plan->buffers.items[buffer].columns.count;
    return words > UINT64_MAX / sizeof(uint32_t) ? UINT64_MAX : words * sizeof(uint32_t);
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

/* All that share its storage lose their place too. */
static void free_buffer(FxPlayer *player, uint32_t buffer) {
    const uint32_t owner = player->aliases[buffer].owner;
    if (owner != FX_NONE && player->slots[owner].buffer) {
        player->device->calls->free_buffer(player->device, player->slots[owner].buffer);
        player->held_bytes -= bytes_of(player, owner);
    }
    for (uint32_t alias = owner; alias != FX_NONE; alias = player->aliases[alias].next_alias) {
        player->slots[alias].buffer = NULL;
        player->aliases[alias].owner = FX_NONE;
    }
}

static void free_blank(FxPlayer *player) {
    if (player->blank)
        player->device->calls->free_buffer(player->device, player->blank);
    player->blank = NULL;
}

void fx_resources_free_temporaries(FxPlayer *player) {
    for (uint32_t i = 0; i < player->plan->buffers.count; i++)
        if (player->lifetimes[i].routine != FX_NONE)
            free_buffer(player, i);
    free_blank(player);
}

void fx_resources_free(FxPlayer *player) {
    fx_player_flush_timings(player);
    for (uint32_t i = 0; i < player->plan->buffers.count; i++)
        free_buffer(player, i);
    for (uint32_t i = 0; i < player->plan->kernels.count; i++) {
        if (player->kernels[i])
            player->device->calls->free_kernel(player->device, player->kernels[i]);
        player->kernels[i] = NULL;
    }
    free_blank(player);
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
            return FX_FAIL(error, FX_BAD_INPUT, "array '%s' is not the length of its asset",
                           buffer->name);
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
    memset(player->is_ready, 0, plan->outputs.count * sizeof *player->is_ready);
    for (uint32_t i = 0; i < plan->buffers.count; i++) {
        const uint32_t length = fx_player_count(player, plan->buffers.items[i].length);
        if (length != player->slots[i].length)
            free_buffer(player, i);
        player->slots[i].length = length;
        for (uint32_t column = 0; column < plan->buffers.items[i].columns.count; column++)
            player->slots[i].uploads[column] = NULL;
    }
    for (uint32_t i = 0; i < plan->systems.count; i++)
        FX_TRY(check_state(player, i, error));
    return check_lengths(player, error);
}

FxStatus fx_player_memory(FxPlayer *player, uint64_t *bytes, FxError *error) {
    const FxOutput *image = fx_plan_output(player->plan, "image");
    if (!image)
        return FX_FAIL(error, FX_BAD_INPUT, "the scene has no image");
    FX_TRY(fx_player_run_setup(player, error));
    fx_require_output(player, image);
    *bytes = fx_storage_scratch(player);
    for (uint32_t i = 0; i < player->plan->buffers.count; i++)
        if (fx_is_required_owner(player, i))
            *bytes = saturating_add(*bytes, bytes_of(player, i));
    return FX_OK;
}

/* Scratch is kept, so only what goes beyond it is new. */
static uint64_t new_scratch(const FxPlayer *player) {
    const uint64_t bytes = fx_storage_scratch(player);
    return bytes > player->scratch_bytes ? bytes - player->scratch_bytes : 0;
}

/* What the player will hold once the required buffers are made. */
static uint64_t bytes_needed(const FxPlayer *player) {
    uint64_t bytes = player->held_bytes + new_scratch(player);
    for (uint32_t i = 0; i < player->plan->buffers.count; i++)
        if (fx_is_required_owner(player, i) && !player->slots[i].buffer)
            bytes = saturating_add(bytes, bytes_of(player, i));
    return bytes;
}

static FxStatus check_fit(const FxPlayer *player, uint64_t bytes, FxError *error) {
    uint64_t need = 0;
    for (uint32_t copy = 0; copy < player->memory_copies; copy++)
        need = saturating_add(need, bytes);
    if (need <= player->memory_limit)
        return FX_OK;
    return FX_FAIL(error, FX_MACHINE, "the scene needs %s of memory on %s, and the limit is %s",
                   fx_size_text(need).text, player->device->name,
                   fx_size_text(player->memory_limit).text);
}

static FxStatus make_buffer(FxPlayer *player, uint32_t index, FxError *error) {
    const FxBuffer *layout = &player->plan->buffers.items[index];
    FxSlot *slot = &player->slots[index];
    FxDevice *device = player->device;
    FxDeviceBuffer *buffer;
    FX_TRY(device->calls->new_buffer(device, slot->length, layout->columns.count, &buffer, error));
    slot->buffer = buffer;
    fx_resources_hold(player, bytes_of(player, index));
    if (layout->asset == FX_NONE || !slot->length)
        return FX_OK;
    const FxBytes asset = player->plan->assets.items[layout->asset];
    FxStatus status = fx_mapping_check(asset.data, error);
    if (status == FX_OK)
        status = device->calls->write(device, (FxDeviceColumn){buffer, 0}, asset.data, error);
    fx_mapping_release(asset);
    if (status != FX_OK)
        free_buffer(player, index);
    return status;
}

static FxStatus make_blank(FxPlayer *player, FxError *error) {
    uint32_t columns = 0;
    for (uint32_t i = 0; i < player->plan->buffers.count; i++)
        if (player->lifetimes[i].may_be_skipped &&
            player->plan->buffers.items[i].columns.count > columns)
            columns = player->plan->buffers.items[i].columns.count;
    if (player->blank || !columns)
        return FX_OK;
    FxDeviceBuffer *blank;
    FX_TRY(player->device->calls->new_buffer(player->device, 0, columns, &blank, error));
    player->blank = blank;
    return FX_OK;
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
            return FX_FAIL(error, status, "pass '%s': %s", pass->name, error->message);
        player->kernels[pass->kernel.kernel] = kernel;
    }
    return FX_OK;
}

static FxStatus make_required(FxPlayer *player, FxError *error) {
    const FxPlan *plan = player->plan;
    const uint64_t bytes = bytes_needed(player);
    FX_TRY(check_fit(player, bytes, error));
    for (uint32_t i = 0; i < plan->buffers.count; i++) {
        if (!fx_is_required_owner(player, i) || player->slots[i].buffer)
            continue;
        const FxStatus status = make_buffer(player, i, error);
        if (status != FX_OK)
            return FX_FAIL(error, status, "array '%s', in a scene that needs %s: %s",
                           plan->buffers.items[i].name, fx_size_text(bytes).text, error->message);
    }
    for (uint32_t i = 0; i < plan->buffers.count; i++)
        if (player->slots[i].is_required)
            player->slots[i].buffer = player->slots[player->aliases[i].owner].buffer;
    const uint64_t scratch = new_scratch(player);
    player->scratch_bytes += scratch;
    fx_resources_hold(player, scratch);
    FX_TRY(make_blank(player, error));
    for (uint32_t i = 0; i < plan->routines.count; i++)
        if (player->routines[i].is_required)
            FX_TRY(make_kernels(player, &plan->routines.items[i], error));
    return FX_OK;
}

static FxStatus make_room_for_required(FxPlayer *player, FxError *error) {
    FX_TRY(fx_requirements_check(player, error));
    const FxStatus status = make_required(player, error);
    return status == FX_MACHINE && fx_budget_free_bookmarks(player) ? make_required(player, error)
                                                                    : status;
}

FxStatus fx_resources_prepare(FxPlayer *player, const FxOutput *output, FxError *error) {
    bool *is_ready = &player->is_ready[output - player->plan->outputs.items];
    if (*is_ready)
        return FX_OK;
    fx_require_output(player, output);
    FX_TRY(make_room_for_required(player, error));
    *is_ready = true;
    return FX_OK;
}

FxStatus fx_resources_prepare_system(FxPlayer *player, uint32_t system, FxError *error) {
    fx_require_system(player, system);
    return make_room_for_required(player, error);
}

void fx_resources_hand_over(FxPlayer *player, uint32_t buffer, FxPlayer *old, uint32_t old_buffer) {
    if (!old->slots[old_buffer].buffer)
        return;
    player->slots[buffer].buffer = old->slots[old_buffer].buffer;
    player->aliases[buffer] = (FxAlias){.owner = buffer, .next_alias = FX_NONE};
    fx_resources_hold(player, bytes_of(player, buffer));
    old->slots[old_buffer].buffer = NULL;
}
