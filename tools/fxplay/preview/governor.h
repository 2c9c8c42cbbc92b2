/* Dynamic quality: how much the preview asks of the machine. A tier sets the bounds, and the
 * governor moves within them. Both are pure functions. They affect only the size and samples of a
 * moving picture and the budget for checkpoints: never a simulation, a still picture or an
 * export. */
#ifndef FX_TOOLS_FXPLAY_PREVIEW_GOVERNOR_H
#define FX_TOOLS_FXPLAY_PREVIEW_GOVERNOR_H

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    FX_TIER_POTATO,
    FX_TIER_BALANCED,
    FX_TIER_WOW,
    FX_TIER_COUNT,
} FxTier;

extern const char *const fx_tier_names[FX_TIER_COUNT];

typedef struct {
    double cores;
    uint64_t memory;
    bool has_gpu; /* a hardware one, on which the scene plays */
} FxHardware;

FxTier fx_tier_for(FxHardware hardware);
/* The most pictures a second. */
double fx_tier_rate(FxTier tier);
uint64_t fx_tier_checkpoint_bytes(FxTier tier, uint64_t memory);

/* What happened since the last tick. */
typedef struct {
    double processor; /* the share of its cores that the process took */
    double memory;    /* the share in use */
    /* The mean time of a moving picture over the time that it had, so above 1 frames are missed.
     * It is 0 if there was none, and the processor's share then says nothing of their cost. */
    double lateness;
} FxLoad;

/* All zero is the start: full quality. */
typedef struct {
    uint32_t level;    /* steps down from the tier's best */
    uint32_t calm;     /* ticks in a row */
    uint32_t on_trial; /* ticks until the last rise counts as a success */
    uint32_t failures; /* of rises in a row; each doubles the calm that the next one needs */
    bool must_shed;    /* caches, at this tick */
    bool is_frugal;    /* they have been shed, and may not grow back yet */
} FxGovernor;

#define FX_GOVERNOR_TICK 0.5 /* seconds */

FxGovernor fx_governor_next(FxGovernor governor, FxTier tier, FxLoad load);

typedef struct {
    uint32_t width, height, samples;
} FxQuality;

/* For a moving picture which at rest would be `full`. */
FxQuality fx_governor_quality(FxGovernor governor, FxTier tier, FxQuality full);

#endif
