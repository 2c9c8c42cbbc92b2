/* The scratch memory that a run takes beside its buffers. */
#include "base/cores.h"
#include "format/native.h"
#include "runtime/player_parts.h"

enum {
    /* Two arrays of pairs of words on either device, and a table of digits. */
    SORT_BYTES_AN_ITEM = 17
};

static uint64_t most(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

static bool scatters(const FxPlan *plan, const FxPass *pass) {
    if (pass->kind != FX_PASS_KERNEL)
        return false;
    const FxKernelCode *code = &plan->kernels.items[pass->kernel.kernel];
    return fx_bindings_scatter(code->bindings.items, code->bindings.count);
}

/* State is hashed a column at a time, or on Vulkan in the few that fit in 32 MiB. */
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
