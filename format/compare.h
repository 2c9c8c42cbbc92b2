/* What an edit does to the simulations of a scene, worked out from two plans with no device. */
#ifndef FX_FORMAT_COMPARE_H
#define FX_FORMAT_COMPARE_H

#include "format/dry_run.h"

/* One simulation of the second plan, against its counterpart in the first. */
typedef struct {
    const char *name;
    /* FX_TOPOLOGY: none in the first has its code. FX_BEHAVIOUR: its state differs. FX_DERIVED:
     * only its history does. FX_APPEARANCE: it is the same, as far as the film takes it. */
    FxHashClass kind;
    uint32_t step;      /* the first that differs, or FX_NONE */
    double source_time; /* at that step, on its own clock: negative in a warm-up */
    double scene_time;  /* of the first frame that needs that step or a later one, or -1 */
} FxSystemChange;

/* Fills in one change for each of `after`'s systems. The plans need no SPIR-V or native code. */
FxStatus fx_plans_compare(const FxPlan *before, const FxPlan *after, FxSystemChange *changes,
                          FxError *error);

/* The same for dry runs that have begun, over `frames` frames that are `frame_seconds` apart. */
FxStatus fx_dry_runs_compare(FxDryRun *before, FxDryRun *after, uint32_t frames,
                             double frame_seconds, FxSystemChange *changes, FxError *error);
/* The system whose state has the shape of this one's, by choice of the same name; or FX_NONE. */
uint32_t fx_dry_run_counterpart(const FxDryRun *dry_run, const FxKeyChain *key_chain);

#endif
