/* What the player may leave out or share: constant and steady passes, temporaries and moves. */
#include "runtime/player_parts.h"
#include "runtime/reuse/constants.h"
#include "runtime/reuse/steady.h"

#include <string.h>

bool fx_reuse_find(FxPlayer *player) {
    const FxPlan *plan = player->plan;
    const FxSteadiness *steady = &player->steady;
    memset(steady->passes, 0, player->stats.pass_count * sizeof *steady->passes);
    if (!fx_lifetimes_find(plan, player->lifetimes) ||
        !fx_constants_find(plan, player->lifetimes, player->is_constant))
        return false;
    if (steady->routine != FX_NONE) {
        const uint32_t first = player->routines[steady->routine].first_pass;
        if (!fx_steady_find(plan, steady->routine, steady->input_varies,
                            player->is_constant + first, player->lifetimes, steady->passes + first))
            return false;
    }
    bool *is_move = player->is_move;
    for (uint32_t i = 0; i < plan->routines.count; i++)
        for (uint32_t j = 0; j < plan->routines.items[i].passes.count; j++)
            *is_move++ = fx_lifetimes_allow_move(plan, player->lifetimes, i, j);
    return true;
}

/* Temporaries are freed both before and after, since either kind may become the other. */
FxStatus fx_reuse_steady(FxPlayer *player, uint32_t routine, const char *const *inputs,
                         FxError *error) {
    FxSteadiness *steady = &player->steady;
    if (steady->routine == routine && !steady->is_spoiled)
        return FX_OK;
    for (uint32_t i = 0; i < player->plan->inputs.count; i++) {
        steady->input_varies[i] = false;
        for (const char *const *name = inputs; *name; name++)
            steady->input_varies[i] |= strcmp(player->plan->inputs.items[i].name, *name) == 0;
    }
    steady->routine = routine;
    player->is_settled = false;
    player->last = NULL;
    fx_resources_free_temporaries(player);
    steady->is_spoiled = !fx_reuse_find(player);
    if (steady->is_spoiled) {
        /* With nothing shared or skipped, any run is right. */
        for (uint32_t i = 0; i < player->plan->buffers.count; i++)
            player->lifetimes[i] = (FxLifetime){.routine = FX_NONE};
        for (uint32_t i = 0; i < player->stats.pass_count; i++)
            player->is_constant[i] = player->is_move[i] = steady->passes[i] = false;
        return FX_FAIL(error, FX_MACHINE, "out of memory");
    }
    fx_resources_free_temporaries(player);
    return FX_OK;
}

void fx_reuse_review(FxPlayer *player, uint32_t routine) {
    const FxPlan *plan = player->plan;
    FxSteadiness *steady = &player->steady;
    if (routine != steady->routine)
        return;
    bool holds = steady->is_whole;
    for (uint32_t i = 0; i < plan->inputs.count; i++) {
        const FxScalar value = player->registers[plan->inputs.items[i].target];
        holds = holds && (steady->input_varies[i] || steady->inputs[i].raw == value.raw);
        steady->inputs[i] = value;
    }
    for (uint32_t i = 0; !holds && i < player->stats.pass_count; i++)
        player->is_done[i] = player->is_done[i] && player->is_constant[i];
    steady->is_whole = false;
}
