/* What the player may leave out or share: constant and invariant passes, temporaries and moves. */
#include "runtime/player_parts.h"
#include "runtime/reuse/constants.h"
#include "runtime/reuse/invariants.h"

#include <string.h>

bool fx_reuse_find(FxPlayer *player) {
    const FxPlan *plan = player->plan;
    const FxInvariants *invariant = &player->invariant;
    memset(invariant->passes, 0, player->stats.pass_count * sizeof *invariant->passes);
    if (!fx_lifetimes_find(plan, player->lifetimes) ||
        !fx_constants_find(plan, player->lifetimes, player->is_constant))
        return false;
    if (invariant->routine != FX_NONE) {
        const uint32_t first = player->routines[invariant->routine].first_pass;
        if (!fx_invariants_find(plan, invariant->routine, invariant->input_varies,
                                player->is_constant + first, player->lifetimes,
                                invariant->passes + first))
            return false;
    }
    return fx_lifetimes_find_moves(plan, player->lifetimes, player->is_move);
}

FxStatus fx_reuse_invariants(FxPlayer *player, uint32_t routine, const char *const *inputs,
                             FxError *error) {
    FxInvariants *invariant = &player->invariant;
    if (invariant->routine == routine && !invariant->is_spoiled)
        return FX_OK;
    for (uint32_t i = 0; i < player->plan->inputs.count; i++) {
        invariant->input_varies[i] = false;
        for (const char *const *name = inputs; *name; name++)
            invariant->input_varies[i] |= strcmp(player->plan->inputs.items[i].name, *name) == 0;
    }
    invariant->routine = routine;
    player->is_set_up = false;
    player->last = NULL;
    fx_residencies_forget(player);
    invariant->is_spoiled = !fx_reuse_find(player);
    if (invariant->is_spoiled) {
        /* With nothing shared or skipped, any run is right. */
        for (uint32_t i = 0; i < player->plan->buffers.count; i++)
            player->lifetimes[i] = (FxLifetime){.routine = FX_NONE};
        for (uint32_t i = 0; i < player->stats.pass_count; i++)
            player->is_constant[i] = player->is_move[i] = invariant->passes[i] = false;
        return FX_FAIL(error, FX_MACHINE, "out of memory");
    }
    return FX_OK;
}

void fx_reuse_invalidate(FxPlayer *player, uint32_t routine) {
    const FxPlan *plan = player->plan;
    FxInvariants *invariant = &player->invariant;
    if (routine != invariant->routine)
        return;
    bool holds = invariant->is_whole;
    for (uint32_t i = 0; i < plan->inputs.count; i++) {
        const FxScalar value = player->registers[plan->inputs.items[i].target];
        holds = holds && (invariant->input_varies[i] || invariant->inputs[i].raw == value.raw);
        invariant->inputs[i] = value;
    }
    for (uint32_t i = 0; !holds && i < player->stats.pass_count; i++)
        player->is_done[i] = player->is_done[i] && player->is_constant[i];
    invariant->is_whole = false;
}
