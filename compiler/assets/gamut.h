/* Converts linear light from other primaries to those of sRGB. */
#ifndef FX_COMPILER_ASSETS_GAMUT_H
#define FX_COMPILER_ASSETS_GAMUT_H

#include "compiler/assets/image/texels.h"

#include <stdbool.h>

/* The CIE x and y of red, green, blue and white. */
typedef struct {
    double xy[4][2];
} FxChromaticities;

/* What each primary is in sRGB. Their alphas are 0. */
typedef struct {
    FxLight primaries[3];
} FxGamut;

extern const FxGamut fx_srgb_gamut;

/* White is adapted to D65, by Bradford's transform. Primaries that are sRGB's but for rounding, or
 * that span no colours, give sRGB's own. */
FxGamut fx_gamut_of(const FxChromaticities *chromaticities);
bool fx_gamut_is_srgb(const FxGamut *gamut);

/* Alpha passes through. */
static inline FxLight fx_gamut_apply(const FxGamut *gamut, FxLight light) {
    return gamut->primaries[0] * light[0] + gamut->primaries[1] * light[1] +
           gamut->primaries[2] * light[2] + (FxLight){0, 0, 0, light[3]};
}

#endif
