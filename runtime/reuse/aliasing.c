/* Buffer aliasing: temporaries whose lifetimes do not overlap share one owner's storage. Also the
 * scratch memory that a run takes beside its buffers. */
#include "base/cores.h"
#include "format/native.h"
#include "runtime/player_parts.h"

enum {
    /* Two arrays of pairs of words on either device, and a table of digits. */
    SORT_BYTES_AN_ITEM = 17
};

static uint32_t columns_of(const FxPlayer *player, uint32_t buffer) {
    return player->plan->buffers.items[buffer].columns.count;
}

static bool has_room(const FxPlayer *player, uint32_t owner, uint32_t buffer) {
    if (player->aliases[owner].owner != owner ||
        player->slots[owner].length != player->slots[buffer].length ||
        columns_of(player, owner) < columns_of(player, buffer))
        return false;
    for (uint32_t alias = owner; alias != FX_NONE; alias = player->aliases[alias].next_alias)
        if (fx_lifetimes_overlap(&player->lifetimes[alias], &player->lifetimes[buffer]))
            return false;
    return true;
}

/* It aliases the narrowest owner that has room, or else owns storage itself. */
static void assign_storage(FxPlayer *player, uint32_t buffer) {
    uint32_t best = buffer;
    for (uint32_t owner = 0; owner < player->plan->buffers.count; owner++)
        if ((best == buffer || columns_of(player, owner) < columns_of(player, best)) &&
            has_room(player, owner, buffer))
            best = owner;
    player->aliases[buffer] = (FxAlias){.owner = best, .next_alias = FX_NONE};
    if (best != buffer) {
        player->aliases[buffer].next_alias = player->aliases[best].next_alias;
        player->aliases[best].next_alias = buffer;
    }
}

/* The widest go first, as the narrower ones can then alias them. */
void fx_storage_assign(FxPlayer *player) {
    const uint32_t count = player->plan->buffers.count;
    for (uint32_t width = UINT32_MAX, next = 0; width > 0; width = next, next = 0) {
        for (uint32_t i = 0; i < count; i++) {
            if (!player->slots[i].is_required || player->aliases[i].owner != FX_NONE)
                continue;
            if (columns_of(player, i) == width)
                assign_storage(player, i);
            else if (columns_of(player, i) > next)
                next = columns_of(player, i);
        }
    }
    for (uint32_t i = 0; i < count; i++)
        if (player->slots[i].is_required)
            player->slots[player->aliases[i].owner].is_required = true;
}

static uint64_t most(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

static bool scatters(const FxPlan *plan, const FxPass *pass) {
    if (pass->kind != FX_PASS_KERNEL)
        return false;
    const FxKernelCode *code = &plan->kernels.items[pass->kernel.kernel];
    return fx_bindings_scatter(code->bindings.items, code->bindings.count);
}

/* State is hashed a column at a time. */
static uint64_t longest_state(const FxPlayer *player) {
    uint64_t length = 0;
    for (uint32_t i = 0; i < player->plan->systems.count; i++) {
        const FxSystem *system = &player->plan->systems.items[i];
        for (uint32_t k = 0; k < system->state.count; k++) {
            const FxSlot *front = &player->slots[system->state.items[k].front];
            if (front->is_required && !system->state.items[k].is_derived)
                length = most(length, front->length);
        }
    }
    return length;
}

uint64_t fx_storage_scratch(const FxPlayer *player) {
    const FxPlan *plan = player->plan;
    uint64_t longest_sort = 0;
    bool has_scatter = false;
    for (uint32_t i = 0; i < plan->routines.count; i++) {
        const FxRoutine *routine = &plan->routines.items[i];
        for (uint32_t k = 0; player->routines[i].is_required && k < routine->passes.count; k++) {
            const FxPass *pass = &routine->passes.items[k];
            if (pass->kind == FX_PASS_SORT)
                longest_sort = most(longest_sort, player->slots[pass->sort.order.buffer].length);
            has_scatter |= scatters(plan, pass);
        }
    }
    const uint32_t threads = player->choice.threads ? player->choice.threads : fx_core_count();
    const uint64_t windows = has_scatter && threads > 1 ? threads * sizeof(FxNativeWindow) : 0;
    return longest_sort * SORT_BYTES_AN_ITEM + longest_state(player) * sizeof(uint32_t) + windows;
}

bool fx_storage_is_current(const FxPlayer *player, uint32_t buffer) {
    const uint32_t routine = player->lifetimes[buffer].routine;
    return routine == FX_NONE ||
           player->aliases[buffer].changed_at > player->routines[routine].began_at;
}
