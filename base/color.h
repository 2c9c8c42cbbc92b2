/* sRGB as people write it, decoded the same way on every machine. */
#ifndef FX_BASE_COLOR_H
#define FX_BASE_COLOR_H

#include <stdint.h>

/* The linear light of an 8-bit sRGB channel. */
double fx_srgb_decode(uint8_t channel);

#endif
