/* The guards of a routine, and which of them may hold in a frame.
 *
 * A frame is several runs at about one time, which differ in other inputs: the band, the sample,
 * what the run is for. A guard that those inputs could turn on counts as holding, so all the runs
 * of a frame get one answer. */
#ifndef FX_RUNTIME_REUSE_GUARDS_H
#define FX_RUNTIME_REUSE_GUARDS_H

#include "format/plan.h"

typedef struct {
    const FxRoutine *routine;
    FxWords registers; /* each once; those within a repeat are left to the repeat's */
    uint32_t *of_pass; /* a place among those, or FX_NONE */
    FxBytecode code;   /* the part of the routine's that computes them */
    bool follows_time;
    uint8_t *doubts; /* for each register: 0 if all runs agree on it, else the truths it may have */
} FxGuards;

/* Passes that lie together, from `first` up to `end`. A repeat's body is not parted from it. */
typedef struct {
    uint32_t first, end;
} FxPassRange;

typedef FX_LIST(FxPassRange) FxPassRanges;

/* False if memory has run out. */
bool fx_guards_find(FxArena *arena, const FxPlan *plan, uint32_t routine, FxGuards *guards);
/* Runs their code, and sets the flags of those that may hold. It clears none. */
FxStatus fx_guards_mark(FxGuards *guards, const FxPlan *plan, FxScalar *registers, bool *may_hold,
                        FxError *error);
/* Lists the passes that have one of those guards, or none. There must be room for a range a pass.
 */
void fx_guards_select(const FxGuards *guards, const bool *may_hold, FxPassRanges *ranges);

#endif
