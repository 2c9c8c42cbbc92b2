/* A dry run of a plan's simulations: their host code alone, with no device. It gives the keys of
 * their steps, and which steps each moment of the film shows. It has registers of its own, so it
 * disturbs no player. */
#ifndef FX_FORMAT_DRY_RUN_H
#define FX_FORMAT_DRY_RUN_H

#include "format/key_chain.h"

/* A simulation's step, as a frame asks for it. */
typedef struct {
    uint32_t system, step;
} FxShownStep;

typedef struct {
    const FxPlan *plan;
    FxScalar *registers;
    bool is_begun;
    FxKeyChain *key_chains; /* one a system */

    const FxPass **seeks; /* of the output "image" */
    uint32_t seek_count;
    FxBytecode seeking; /* as much of that output's code as they need */
    FxShownStep *shown_steps;
    uint32_t shown_step_count;
} FxDryRun;

/* The plan must be checked. False if memory has run out. */
bool fx_dry_run_new(FxDryRun *dry_run, FxArena *arena, const FxPlan *plan);
/* Takes a copy of registers on which the setup code has run. A key chain that agrees with them
 * keeps the keys that it has worked out. Nothing is allocated from here on. */
void fx_dry_run_set_registers(FxDryRun *dry_run, const FxScalar *registers);
/* Fills in `shown_steps` for a time of the scene. */
FxStatus fx_dry_run_find_steps(FxDryRun *dry_run, double time, FxError *error);

#endif
