/* A hash chain that gives a key to a simulation's state at each step. It is computed on the host,
 * without simulating.
 *
 * key(n) = hash(key(n - 1), all that step n hands to the device): its kernels, how they are joined,
 * and each uniform, table and asset as the words that a kernel sees. Equal keys mean equal state,
 * on any device. Nothing else enters a key, so it outlasts an edit to the picture, and an edit to a
 * late value leaves the keys of the early steps. */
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

typedef struct {
    FxPart part;
    FxHash form; /* what it runs and on which buffers, numbered within the simulation */
    FxHash base; /* that, and what it is given at every step: lengths, assets and fixed tables */
} FxPassRole;

enum {
    FX_KEY_CHAIN_ANCHORS = 1024
};

typedef struct {
    const FxPlan *plan;
    const FxSystem *system;
    FxScalar *registers;   /* its host code runs here */
    const bool *is_varied; /* for each register: whether that code or the step changes it */
    FxPassRole *roles[2];  /* for the passes of `start`, and of `advance` */
    uint32_t interval;     /* steps in about a second */
    bool has_history;
    uint32_t memory; /* the steps in which all of its history forgets; 0 if it never does */
    FxKeys shapes;   /* of each part's code and layout, whatever the values */

    /* Keys already worked out: marks[i] after i * stride steps, and `latest` after `made`. */
    FxKeys anchors[FX_KEY_CHAIN_ANCHORS];
    uint32_t anchor_count;
    uint64_t stride, made;
    FxKeys latest;
} FxKeyChain;

/* Fills in what follows from `plan` and `system` alone. False if memory has run out. */
bool fx_key_chain_analyse(FxKeyChain *key_chain, FxArena *arena);
/* Starts over from `registers`, on which the setup code has run. */
void fx_key_chain_begin(FxKeyChain *key_chain);
/* Whether other registers would give the same keys. It does not depend on the number of steps. */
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
