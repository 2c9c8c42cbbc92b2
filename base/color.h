/* sRGB as people write it, decoded and dithered the same way on every machine. */
#ifndef FX_BASE_COLOR_H
#define FX_BASE_COLOR_H

#include <stdint.h>

/* The linear light of an sRGB channel from 0 to 255. */
double fx_srgb_decode(double channel);

/* What a pixel adds to a level before it drops the fraction, in the pattern of
 * stdlib/core/dither.fx. A level within `margin` of a whole one is rounded. */
static inline float fx_dither_at(uint32_t x, uint32_t y, float margin) {
    const float even = (float)((x * 0xc13fa9a9U + y * 0x91e10da6U + 0x80000000U) >> 8) * 0x1p-24F;
    return even < margin ? margin : even > 1 - margin ? 1 - margin : even;
}

#endif
