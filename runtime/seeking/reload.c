/* Hot reload: switching a player to another plan. The player is first set up afresh beside a copy
 * of its old self, which is the only part that can fail, and then takes from that copy what is
 * still valid. */
#include "format/compare.h"
#include "format/pack.h"
#include "runtime/player_parts.h"

#include <stdlib.h>
#include <string.h>

const char *fx_edit_class_name(FxEditClass kind) {
    return kind == FX_EDIT_NONE ? "nothing"
                                : fx_hash_class_name((FxHashClass)(FX_EDIT_TOPOLOGY - kind));
}

static bool is_set(const FxPlayer *player, const FxParam *param) {
    for (uint32_t i = 0; i < param->width; i++)
        if (player->plan->values.items[param->registers[i]].raw !=
            player->registers[param->registers[i]].raw)
            return true;
    return false;
}

/* A value in the file that has just been edited means more than one that was set before. */
static bool stays_set(const FxPlayer *old, const FxParam *before, const FxPlan *plan,
                      const FxParam *after) {
    if (!after || after->width != before->width || after->notation != before->notation)
        return false;
    for (uint32_t i = 0; i < before->width; i++)
        if (old->plan->values.items[before->registers[i]].raw !=
            plan->values.items[after->registers[i]].raw)
            return false;
    return true;
}

/* False if a param that was set has gone back to the file's value. */
static bool take_settings(FxPlayer *player, const FxPlayer *old) {
    bool has_all = true;
    for (uint32_t i = 0; i < old->plan->params.count; i++) {
        const FxParam *param = &old->plan->params.items[i];
        double values[4];
        FxError refusal; /* it is const now, or out of range, and so has the file's value */
        if (is_set(old, param))
            has_all &=
                stays_set(old, param, player->plan, fx_plan_param(player->plan, param->name)) &&
                fx_player_set_param(player, param->name, values,
                                    fx_player_param(old, param->name, values), &refusal) == FX_OK;
    }
    for (uint32_t i = 0; i < old->plan->inputs.count; i++) {
        const FxInput *input = &old->plan->inputs.items[i];
        if (old->registers[input->target].raw != old->plan->values.items[input->target].raw)
            fx_player_set_input(player, input->name, old->registers[input->target].real);
    }
    return has_all;
}

static void raise_edit(FxEdit *edit, FxHashClass hash_class) {
    const FxEditClass kind = (FxEditClass)(FX_EDIT_TOPOLOGY - hash_class);
    edit->kind = kind > edit->kind ? kind : edit->kind;
}

static FxStatus classify(FxPlayer *player, FxPlayer *old, const FxFilm *film, bool has_all_settings,
                         FxEdit *edit, FxError *error) {
    const FxPlan *plan = player->plan;
    *edit = (FxEdit){has_all_settings ? FX_EDIT_NONE : FX_EDIT_APPEARANCE, -1};
    for (FxHashClass i = 0; i < FX_HASH_CLASS_COUNT; i++)
        if (!fx_hash_equal(plan->hashes[i], old->plan->hashes[i]))
            raise_edit(edit, i);
    if (edit->kind <= FX_EDIT_APPEARANCE && has_all_settings)
        return FX_OK;
    FxSystemChange *changes = calloc(plan->systems.count + 1, sizeof *changes);
    if (!changes)
        return FX_FAIL(error, FX_MACHINE, "out of memory");
    const FxStatus status = fx_dry_runs_compare(&old->dry_run, &player->dry_run, film->frames,
                                                fx_frame_time(film, 1), changes, error);
    for (uint32_t i = 0; status == FX_OK && i < plan->systems.count; i++) {
        const double time = changes[i].scene_time;
        raise_edit(edit, changes[i].kind);
        if (time >= 0 && (edit->replay_from < 0 || time < edit->replay_from))
            edit->replay_from = time;
    }
    free(changes);
    return status;
}

static FxStatus set_up(FxPlayer *player, FxPlayer *old, const FxPlan *plan, FxEdit *edit,
                       FxError *error) {
    FX_TRY(fx_player_take_plan(player, plan, error));
    const bool has_all_settings = take_settings(player, old);
    FxFilm film;
    FX_TRY(fx_player_film(player, &film, error));
    return edit ? classify(player, old, &film, has_all_settings, edit, error) : FX_OK;
}

/* A lockstep device's kernels hold others, whose code cannot be changed from here. */
static void take_kernels(FxPlayer *player, FxPlayer *old) {
    for (uint32_t i = 0; !player->choice.verify && i < player->plan->kernels.count; i++) {
        const FxKernelCode *code = &player->plan->kernels.items[i];
        for (uint32_t k = 0; !player->kernels[i] && k < old->plan->kernels.count; k++) {
            if (!old->kernels[k] || !fx_hash_equal(old->kernels[k]->code->hash, code->hash))
                continue;
            player->kernels[i] = old->kernels[k];
            player->kernels[i]->code = code;
            old->kernels[k] = NULL;
        }
    }
}

/* The part has the same shape in both, so its buffers pair off in order. */
static void take_part(FxPlayer *player, const FxSystem *system, FxPlayer *old,
                      const FxSystem *counterpart, FxPart part) {
    const FxState *from = counterpart->state.items;
    for (uint32_t i = 0; i < system->state.count; i++) {
        const FxState to = system->state.items[i];
        if (fx_state_part(to) != part)
            continue;
        while (fx_state_part(*from) != part)
            from++;
        fx_resources_hand_over(player, to.front, old, from->front);
        fx_resources_hand_over(player, to.back, old, from->back);
        from++;
    }
}

static void take_simulation(FxPlayer *player, uint32_t system, FxPlayer *old, bool by_name) {
    const FxKeyChain *key_chain = &player->dry_run.key_chains[system];
    const uint32_t other = fx_dry_run_counterpart(&old->dry_run, key_chain);
    if (other == FX_NONE)
        return;
    FxKeyChain *counterpart = &old->dry_run.key_chains[other];
    if (by_name != (strcmp(counterpart->system->name, key_chain->system->name) == 0))
        return;
    FxSimulation *simulation = &player->simulations[system];
    *simulation = old->simulations[other];
    old->simulations[other] = (FxSimulation){.step = FX_NONE};
    fx_resources_hold(player, simulation->bookmarks.count * simulation->bookmarks.bytes);
    for (FxPart part = 0; part < FX_PART_COUNT; part++)
        if (fx_hash_equal(key_chain->shapes.of[part], counterpart->shapes.of[part]))
            take_part(player, key_chain->system, old, counterpart->system, part);
    fx_revalidate_begin(simulation, counterpart);
    fx_revalidate_end(player, system);
}

FxStatus fx_player_replan(FxPlayer *player, const FxPlan *plan, FxEdit *edit, FxError *error) {
    FxPlayer *old = malloc(sizeof *old);
    if (!old)
        return FX_FAIL(error, FX_MACHINE, "out of memory");
    /* Params that were set since the last frame count. If it cannot settle, it is being mended. */
    fx_player_run_setup(player, error);
    *old = *player;
    const FxStatus status = set_up(player, old, plan, edit, error);
    if (status == FX_OK) {
        take_kernels(player, old);
        /* A pack that was written over no longer tells what its simulations were made from. */
        const uint32_t count =
            fx_pack_check_assets(old->plan, &(FxError){""}) == FX_OK ? plan->systems.count : 0;
        /* Those that kept their names go first, so that a new duplicate cannot take their
         * state. */
        for (uint32_t i = 0; i < count; i++)
            take_simulation(player, i, old, true);
        for (uint32_t i = 0; i < count; i++)
            take_simulation(player, i, old, false);
        player->seeking.folder.is_audited = false;
        fx_player_drop_plan(old);
    } else {
        fx_arena_free(&player->arena);
        *player = *old;
    }
    free(old);
    return status;
}

FxStatus fx_player_reload(FxPlayer *player, const FxPack *pack, FxEdit *edit, FxError *error) {
    return fx_player_replan(player, &pack->plan, edit, error);
}
