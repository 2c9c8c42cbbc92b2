#include "tools/fxplay/preview/governor.h"

#include "tools/common/load.h"

#include <math.h>

#define MIB ((uint64_t)1 << 20)

enum {
    CALM_TICKS = 6,
    TRIAL_TICKS = 8,
    MAX_FAILURES = 4,
    MAX_STEPS_DOWN = 3,
};

static const double side_a_level = 0.8;
/* Between these and the limits under which all is calm, nothing changes. */
static const double busy_processor = 0.85;
static const double calm_processor = 0.75;
static const double calm_lateness = 0.75;

const char *const fx_tier_names[FX_TIER_COUNT] = {"potato", "balanced", "wow"};

static const struct {
    double pixels, rate;
    uint32_t samples, lowest_level;
    uint64_t checkpoint_bytes;
} tiers[FX_TIER_COUNT] = {
    [FX_TIER_POTATO] = {960.0 * 540, 30, 1, 5, 128 * MIB},
    [FX_TIER_BALANCED] = {1920.0 * 1080, 60, 4, 5, 512 * MIB},
    [FX_TIER_WOW] = {INFINITY, 120, UINT32_MAX, 3, 2048 * MIB},
};

FxTier fx_tier_for(FxHardware hardware) {
    if (hardware.memory < 3072 * MIB || (!hardware.has_gpu && hardware.cores < 4))
        return FX_TIER_POTATO;
    const bool is_strong = hardware.cores >= (hardware.has_gpu ? 8 : 24);
    return is_strong && hardware.memory >= 12288 * MIB ? FX_TIER_WOW : FX_TIER_BALANCED;
}

double fx_tier_rate(FxTier tier) {
    return tiers[tier].rate;
}

uint64_t fx_tier_checkpoint_bytes(FxTier tier, uint64_t memory) {
    return tiers[tier].checkpoint_bytes < memory / 8 ? tiers[tier].checkpoint_bytes : memory / 8;
}

/* As many as would make up the lost time, if it all went on pixels. */
static uint32_t steps_down(double lateness) {
    const double needed = log(fmax(lateness, 1)) / -log(side_a_level * side_a_level);
    return (uint32_t)fmin(fmax(ceil(needed), 1), MAX_STEPS_DOWN);
}

static FxGovernor lower_quality(FxGovernor governor, FxTier tier, double lateness) {
    governor.level += steps_down(lateness);
    if (governor.level > tiers[tier].lowest_level)
        governor.level = tiers[tier].lowest_level;
    governor.failures += governor.on_trial && governor.failures < MAX_FAILURES;
    governor.calm = governor.on_trial = 0;
    return governor;
}

FxGovernor fx_governor_next(FxGovernor governor, FxTier tier, FxLoad load) {
    const bool is_moving = load.lateness > 0;
    governor.must_shed = load.memory >= FX_MEMORY_PRESSURE;
    governor.is_frugal =
        governor.must_shed || (governor.is_frugal && load.memory >= FX_MEMORY_CALM);
    if (governor.must_shed || (is_moving && load.processor >= busy_processor) || load.lateness > 1)
        return lower_quality(governor, tier, load.lateness);
    if (!is_moving)
        return governor;
    if (governor.on_trial && --governor.on_trial == 0)
        governor.failures = 0;
    const bool is_calm = load.processor < calm_processor && load.memory < FX_MEMORY_CALM &&
                         load.lateness < calm_lateness;
    governor.calm = is_calm ? governor.calm + 1 : 0;
    if (governor.level > 0 && governor.calm >= (uint32_t)CALM_TICKS << governor.failures) {
        governor.level--;
        governor.calm = 0;
        governor.on_trial = TRIAL_TICKS;
    }
    return governor;
}

FxQuality fx_governor_quality(FxGovernor governor, FxTier tier, FxQuality full) {
    const double allowed = sqrt(tiers[tier].pixels / ((double)full.width * full.height));
    const double scale = fmin(allowed, 1) * pow(side_a_level, governor.level);
    const uint32_t samples = governor.level ? 1 : tiers[tier].samples;
    return (FxQuality){(uint32_t)fmax(round(full.width * scale), 1),
                       (uint32_t)fmax(round(full.height * scale), 1),
                       full.samples < samples ? full.samples : samples};
}
