/* What a scene can ask of a sound, worked out from its spectrum. */
#ifndef FX_COMPILER_ASSETS_SOUND_LEVELS_H
#define FX_COMPILER_ASSETS_SOUND_LEVELS_H

#include "compiler/assets/sound/spectrum.h"

enum {
    FX_EDGE_COUNT = FX_BAND_COUNT + 1
};

/* Powers are in units of the track's loudest stretch, so a band's is a difference of two of them.
 */
typedef struct {
    double duration;
    double least_peak; /* a band that never has this much power is not made to seem loud */
    uint32_t moment_count;
    const float *power_below; /* [moment][edge] */
    float *peaks;  /* [low edge][high edge]: the most between them; negative if reversed */
    float *onsets; /* [moment]: up to 1 where a note or a hit begins, and else 0 */
} FxLevels;

FxStatus fx_levels_measure(FxArena *arena, const FxBandPowers *moments, uint32_t count,
                           FxLevels *levels, FxError *error);

#endif
