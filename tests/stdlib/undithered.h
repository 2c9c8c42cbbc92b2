/* For tests that measure single pixels to half a level, which dither would hide. */
#ifndef FX_TESTS_STDLIB_UNDITHERED_H
#define FX_TESTS_STDLIB_UNDITHERED_H

#include "tests/stdlib/stage.h"

/* Like stage_render and stage_render_frame, but drawn in 16 bits and rounded to bytes. */
Frame render_undithered(Stage *stage, uint32_t width, uint32_t height, double time);
Frame render_frame_undithered(Stage *stage, uint32_t width, uint32_t height, uint32_t frame,
                              FxShutter shutter);

/* What a transition, or a host's flat layer, adds to a level before it is rounded. */
double second_dither(uint32_t x, uint32_t y);

#endif
