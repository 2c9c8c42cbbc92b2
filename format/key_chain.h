/* A hash chain that gives a key to a simulation's state at each step. It is computed on the host,
 * without simulating.
 *
 * key(n) = hash(key(n - 1), all that step n hands to the device): its kernels, how they are joined,
 * each uniform, table and asset as the words that a kernel sees, and the key of each step of
 * another simulation that it reads. Equal keys mean equal state, on any device. Nothing else enters
 * a key, so it outlasts an edit to the picture, and an edit to a late value leaves the keys of the
 * early steps. */
#ifndef FX_FORMAT_KEY_CHAIN_H
#define FX_FORMAT_KEY_CHAIN_H

#include "format/plan.h"

/* History follows the state and never feeds it, so each has a key of its own. */
typedef enum {
    FX_PART_STATE,
    FX_PART_HISTORY,
    FX_PART_COUNT,
} FxPart;

typedef struct {
    FxHash of[FX_PART_COUNT];
} FxKeys;

/* A pass's use of another simulation's buffers. */
typedef struct {
    uint32_t seek; /* the last pass before it that seeks that simulation */
    FxPart part;
} FxUpstreamRead;

typedef struct {
    FxPart part;
    FxHash form; /* what it runs and on which buffers, numbered within the simulation */
    FxHash base; /* that, and what it is given at every step: lengths, assets and fixed tables */
    FX_LIST(FxUpstreamRead) reads;
    uint32_t seek_before; /* of a seek: the last before it of the same simulation, or FX_NONE */
} FxPassRole;

enum {
    FX_KEY_CHAIN_ANCHORS = 1024,
    FX_KEY_CHAIN_RECENT = 256
};

typedef struct {
    uint64_t made; /* 0 while it is empty */
    FxKeys keys;
} FxRecentKeys;

typedef struct FxKeyChain {
    struct FxKeyChain *all; /* one for each of the plan's systems */
    const FxPlan *plan;
    const FxSystem *system;
    FxScalar *registers;   /* its host code runs here */
    const bool *is_varied; /* for each register: whether that code or the step changes it */
    FxPassRole *roles[2];  /* for the passes of `start`, and of `advance` */
    uint32_t interval;     /* steps in about a second */
    bool has_history;
    uint32_t memory; /* the steps in which all of its history forgets; 0 if it never does */
    FxKeys shapes;   /* of each part's code and layout, whatever the values */

    /* Keys already worked out: anchors[i] after i * stride steps, and `latest` after `made`. */
    FxKeys anchors[FX_KEY_CHAIN_ANCHORS];
    uint32_t anchor_count;
    uint64_t stride, made;
    FxKeys latest;
    /* Of one that others read, and else null. Their steps ask for keys in no one order. */
    FxRecentKeys *recent;
    bool is_outdated; /* see fx_dry_run_find_outdated */
} FxKeyChain;

/* Fills in, for each system, what follows from the plan alone. They all run their host code on
 * `registers`. False if memory has run out. */
bool fx_key_chains_new(FxKeyChain *key_chains, FxArena *arena, const FxPlan *plan,
                       FxScalar *registers);
/* Starts over from `registers`, on which the setup code has run. */
void fx_key_chain_begin(FxKeyChain *key_chain);
/* Whether other registers would give the same keys, if they do to what it reads. It does not depend
 * on the number of steps. */
bool fx_key_chain_agrees(const FxKeyChain *key_chain, const FxScalar *registers);
/* It takes no time for a step that ends an interval, once a later one has been asked for. */
FxStatus fx_key_chain_keys(FxKeyChain *key_chain, uint32_t step, FxKeys *keys, FxError *error);

static inline FxPart fx_state_part(FxState state) {
    return state.is_derived ? FX_PART_HISTORY : FX_PART_STATE;
}

static inline const FxRoutine *fx_key_chain_routine(const FxKeyChain *key_chain, bool is_advance) {
    const FxSystem *system = key_chain->system;
    return &key_chain->plan->routines.items[is_advance ? system->advance : system->start];
}

#endif
