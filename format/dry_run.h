/* A dry run of a plan's simulations: their host code alone, with no device. It gives the keys of
 * their steps, which steps each moment of the film shows, and which steps of others each step
 * reads. It has registers of its own, so it disturbs no player. */
#ifndef FX_FORMAT_DRY_RUN_H
#define FX_FORMAT_DRY_RUN_H

#include "format/key_chain.h"

/* A simulation's step, as a frame or another simulation asks for it. */
typedef struct {
    uint32_t system, step;
} FxShownStep;

/* The seeks of one routine. */
typedef struct {
    const FxPass **passes;
    uint32_t pass_count;
    FxBytecode code; /* as much of the routine's as they need */
    /* What those that are not skipped asked for, when they were last worked out. */
    FxShownStep *steps;
    uint32_t count;
} FxSeeks;

/* A system's place among the others. Each list has a system once. */
typedef struct {
    FxWords upstream, readers;
    uint32_t found_for; /* the step whose reads were last worked out, or FX_NONE */
} FxLinks;

typedef struct {
    const FxPlan *plan;
    FxScalar *registers;
    bool is_begun;
    FxKeyChain *key_chains; /* one a system */
    FxLinks *links;         /* likewise */
    FxWords chained;        /* the systems that read or are read, in order */
    FxSeeks *seeks;         /* one a routine */
    FxSeeks *shown;         /* those of the output "image", or none */
} FxDryRun;

/* The plan must be checked. False if memory has run out. */
bool fx_dry_run_new(FxDryRun *dry_run, FxArena *arena, const FxPlan *plan);
/* Sets `is_outdated` in each key chain that other registers may give other keys. */
void fx_dry_run_find_outdated(FxDryRun *dry_run, const FxScalar *registers);
/* Takes a copy of registers on which the setup code has run. A key chain that is not outdated by
 * them keeps the keys that it has worked out. Nothing is allocated from here on. */
void fx_dry_run_set_registers(FxDryRun *dry_run, const FxScalar *registers);

/* Works out the steps that a routine would ask for, by running its seeks' code on `registers`. */
FxStatus fx_seeks_find(FxSeeks *seeks, const FxPlan *plan, FxScalar *registers, FxError *error);
/* Does that for `shown`, at a time of the scene. */
FxStatus fx_dry_run_find_steps(FxDryRun *dry_run, double time, FxError *error);
/* Gives what one step of a system reads. It lasts until another step of that system is asked for.
 */
FxStatus fx_dry_run_find_reads(FxDryRun *dry_run, FxShownStep reader, const FxSeeks **reads,
                               FxError *error);

static inline bool fx_dry_run_is_chained(const FxDryRun *dry_run, uint32_t system) {
    return dry_run->links[system].upstream.count || dry_run->links[system].readers.count;
}

#endif
