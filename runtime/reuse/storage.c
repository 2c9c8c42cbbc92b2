/* Which buffers share storage, and what a run takes beside its buffers. */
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

static bool has_room(const FxPlayer *player, uint32_t host, uint32_t buffer) {
    if (player->lodgings[host].host != host ||
        player->slots[host].length != player->slots[buffer].length ||
        columns_of(player, host) < columns_of(player, buffer))
        return false;
    for (uint32_t guest = host; guest != FX_NONE; guest = player->lodgings[guest].next_guest)
        if (fx_lifetimes_overlap(&player->lifetimes[guest], &player->lifetimes[buffer]))
            return false;
    return true;
}

/* In the narrowest host that has room, or else as a host itself. */
static void lodge(FxPlayer *player, uint32_t buffer) {
    uint32_t best = buffer;
    for (uint32_t host = 0; host < player->plan->buffers.count; host++)
        if ((best == buffer || columns_of(player, host) < columns_of(player, best)) &&
            has_room(player, host, buffer))
            best = host;
    player->lodgings[buffer] = (FxLodging){.host = best, .next_guest = FX_NONE};
    if (best != buffer) {
        player->lodgings[buffer].next_guest = player->lodgings[best].next_guest;
        player->lodgings[best].next_guest = buffer;
    }
}

/* The widest go first, as the narrower ones can then lodge with them. */
void fx_storage_assign(FxPlayer *player) {
    const uint32_t count = player->plan->buffers.count;
    for (uint32_t width = UINT32_MAX, next = 0; width > 0; width = next, next = 0) {
        for (uint32_t i = 0; i < count; i++) {
            if (!player->slots[i].is_wanted || player->lodgings[i].host != FX_NONE)
                continue;
            if (columns_of(player, i) == width)
                lodge(player, i);
            else if (columns_of(player, i) > next)
                next = columns_of(player, i);
        }
    }
    for (uint32_t i = 0; i < count; i++)
        if (player->slots[i].is_wanted)
            player->slots[player->lodgings[i].host].is_wanted = true;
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
            if (front->is_wanted && !system->state.items[k].is_derived)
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
        for (uint32_t k = 0; player->routines[i].is_wanted && k < routine->passes.count; k++) {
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
           player->lodgings[buffer].changed_at > player->routines[routine].began_at;
}
