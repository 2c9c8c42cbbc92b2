/* The routines and buffers that a run may use, and whether each is within the device's limits. */
#include "runtime/memory.h"
#include "runtime/player_parts.h"

#include <inttypes.h>

static void want_routine(FxPlayer *player, uint32_t index) {
    const FxRoutine *routine = &player->plan->routines.items[index];
    player->routines[index].is_wanted = true;
    for (uint32_t i = 0; i < routine->passes.count; i++) {
        FxUse uses[FX_MAX_BINDINGS];
        const uint32_t count = fx_pass_uses(player->plan, &routine->passes.items[i], uses);
        for (uint32_t use = 0; use < count; use++)
            player->slots[uses[use].buffer].is_wanted = true;
    }
}

static void want_system(FxPlayer *player, const FxSystem *system) {
    want_routine(player, system->start);
    want_routine(player, system->advance);
    for (uint32_t i = 0; i < system->state.count; i++) {
        player->slots[system->state.items[i].front].is_wanted = true;
        player->slots[system->state.items[i].back].is_wanted = true;
    }
}

static void want_nothing(FxPlayer *player) {
    for (uint32_t i = 0; i < player->plan->buffers.count; i++)
        player->slots[i].is_wanted = false;
    for (uint32_t i = 0; i < player->plan->routines.count; i++)
        player->routines[i].is_wanted = false;
}

void fx_want_output(FxPlayer *player, const FxOutput *output) {
    const FxPlan *plan = player->plan;
    want_nothing(player);
    want_routine(player, output->routine);
    const FxRoutine *routine = &plan->routines.items[output->routine];
    for (uint32_t i = 0; i < routine->passes.count; i++)
        if (routine->passes.items[i].kind == FX_PASS_SEEK)
            want_system(player, &plan->systems.items[routine->passes.items[i].seek.system]);
    for (uint32_t i = 0; output->is_array && i < output->fields.count; i++)
        if (output->fields.items[i].column.buffer != FX_NONE)
            player->slots[output->fields.items[i].column.buffer].is_wanted = true;
    fx_storage_assign(player);
}

void fx_want_system(FxPlayer *player, uint32_t system) {
    want_nothing(player);
    want_system(player, &player->plan->systems.items[system]);
    fx_storage_assign(player);
}

bool fx_is_wanted_host(const FxPlayer *player, uint32_t buffer) {
    return player->slots[buffer].is_wanted && player->lodgings[buffer].host == buffer;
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
                   "array '%s' of %u elements needs a buffer of %s, and the limit on %s is %s",
                   layout->name, player->slots[buffer].length,
                   fx_size_text(words * sizeof(uint32_t)).text, player->device->name,
                   fx_size_text(limit * sizeof(uint32_t)).text);
}

static FxStatus check_sorts(const FxPlayer *player, const FxRoutine *routine, FxError *error) {
    const uint64_t limit = player->device->buffer_limit / 2;
    for (uint32_t i = 0; i < routine->passes.count; i++) {
        const FxPass *pass = &routine->passes.items[i];
        if (pass->kind == FX_PASS_SORT && player->slots[pass->sort.order.buffer].length > limit)
            return FX_FAIL(error, FX_MACHINE,
                           "pass '%s' needs to sort %u items, and the limit on %s is %" PRIu64,
                           pass->name, player->slots[pass->sort.order.buffer].length,
                           player->device->name, limit);
    }
    return FX_OK;
}

FxStatus fx_wants_check(const FxPlayer *player, FxError *error) {
    const FxPlan *plan = player->plan;
    if (!player->device->buffer_limit)
        return FX_OK;
    for (uint32_t i = 0; i < plan->buffers.count; i++)
        if (fx_is_wanted_host(player, i))
            FX_TRY(check_array(player, i, error));
    for (uint32_t i = 0; i < plan->routines.count; i++)
        if (player->routines[i].is_wanted)
            FX_TRY(check_sorts(player, &plan->routines.items[i], error));
    return FX_OK;
}
