/* The routines and buffers that a run requires, and whether each is within the device's limits. */
#include "runtime/memory.h"
#include "runtime/player_parts.h"

#include <inttypes.h>

static void require_routine(FxPlayer *player, uint32_t index) {
    const FxRoutine *routine = &player->plan->routines.items[index];
    player->routines[index].is_required = true;
    for (uint32_t i = 0; i < routine->passes.count; i++) {
        FxUse uses[FX_MAX_BINDINGS];
        const uint32_t count = fx_pass_uses(player->plan, &routine->passes.items[i], uses);
        for (uint32_t use = 0; use < count; use++)
            player->slots[uses[use].buffer].is_required = true;
    }
}

/* With all that it reads. */
static void require_system(FxPlayer *player, uint32_t index) {
    const FxSystem *system = &player->plan->systems.items[index];
    if (player->routines[system->start].is_required &&
        player->routines[system->advance].is_required)
        return;
    require_routine(player, system->start);
    require_routine(player, system->advance);
    const FxWords *upstream = &player->dry_run.links[index].upstream;
    for (uint32_t i = 0; i < upstream->count; i++)
        require_system(player, upstream->items[i]);
    for (uint32_t i = 0; i < system->state.count; i++) {
        player->slots[system->state.items[i].front].is_required = true;
        player->slots[system->state.items[i].back].is_required = true;
    }
}

static void clear_requirements(FxPlayer *player) {
    for (uint32_t i = 0; i < player->plan->buffers.count; i++)
        player->slots[i].is_required = false;
    for (uint32_t i = 0; i < player->plan->routines.count; i++)
        player->routines[i].is_required = false;
}

void fx_require_output(FxPlayer *player, const FxOutput *output) {
    const FxPlan *plan = player->plan;
    clear_requirements(player);
    require_routine(player, output->routine);
    const FxRoutine *routine = &plan->routines.items[output->routine];
    for (uint32_t i = 0; i < routine->passes.count; i++)
        if (routine->passes.items[i].kind == FX_PASS_SEEK)
            require_system(player, routine->passes.items[i].seek.system);
    for (uint32_t i = 0; output->is_array && i < output->fields.count; i++)
        if (output->fields.items[i].column.buffer != FX_NONE)
            player->slots[output->fields.items[i].column.buffer].is_required = true;
}

void fx_require_systems(FxPlayer *player, FxWords systems) {
    clear_requirements(player);
    for (uint32_t i = 0; i < systems.count; i++)
        require_system(player, systems.items[i]);
}

static FxStatus check_array(const FxPlayer *player, uint32_t buffer, FxError *error) {
    const FxBuffer *layout = &player->plan->buffers.items[buffer];
    const uint64_t limit = player->device->buffer_limit;
    const uint64_t lines =
        ((uint64_t)player->slots[buffer].length + FX_COLUMN_ALIGNMENT - 1) / FX_COLUMN_ALIGNMENT;
    const uint64_t words = lines * FX_COLUMN_ALIGNMENT * layout->columns.count;
    if (words <= limit)
        return FX_OK;
    return FX_FAIL(error, FX_MACHINE,
                   "in %s, an array of %u elements needs a buffer of %s, and the limit on %s is %s",
                   fx_owner_text(layout->owner).text, player->slots[buffer].length,
                   fx_size_text(words * sizeof(uint32_t)).text, player->device->name,
                   fx_size_text(limit * sizeof(uint32_t)).text);
}

static FxStatus check_sorts(const FxPlayer *player, const FxRoutine *routine, FxError *error) {
    const uint64_t limit = player->device->buffer_limit / 2;
    for (uint32_t i = 0; i < routine->passes.count; i++) {
        const FxPass *pass = &routine->passes.items[i];
        if (pass->kind == FX_PASS_SORT && player->slots[pass->sort.order.buffer].length > limit)
            return FX_FAIL(
                error, FX_MACHINE, "%s needs to sort %u items, and the limit on %s is %" PRIu64,
                fx_owner_text(pass->owner).text, player->slots[pass->sort.order.buffer].length,
                player->device->name, limit);
    }
    return FX_OK;
}

FxStatus fx_requirements_check(const FxPlayer *player, FxError *error) {
    const FxPlan *plan = player->plan;
    if (!player->device->buffer_limit)
        return FX_OK;
    for (uint32_t i = 0; i < plan->buffers.count; i++)
        if (player->slots[i].is_required)
            FX_TRY(check_array(player, i, error));
    for (uint32_t i = 0; i < plan->routines.count; i++)
        if (player->routines[i].is_required)
            FX_TRY(check_sorts(player, &plan->routines.items[i], error));
    return FX_OK;
}
