/* A stage's frames as premultiplied floats, whole and in parts. */
#ifndef FX_TESTS_STDLIB_FLOAT_FRAMES_H
#define FX_TESTS_STDLIB_FLOAT_FRAMES_H

#include "tests/stdlib/stage.h"

typedef struct {
    uint32_t width, height, frame;
    uint32_t samples; /* over the whole frame; 0 is one, at its start */
    bool is_opaque;
} FloatRequest;

typedef struct {
    uint32_t width, height;
    const float *pixels;
} FloatFrame;

typedef struct {
    double parts[4];
} Light;

FloatFrame draw_floats(Stage *stage, FloatRequest request);
/* Counted from the top left. */
Light pixel_light(FloatFrame frame, uint32_t x, uint32_t y);
Light light_mix(Light from, Light to, double blend);
/* Some bands and rectangles have the bits of the whole frame, which must not be flat. */
void assert_parts_match_whole(Stage *stage, FloatRequest request);

/* The tolerance is relative for a part that is over 1. */
#define assert_light_near(got, expected, tolerance) \
    check_light_near(got, expected, tolerance, __FILE__, __LINE__)
#define assert_frames_near(got, expected, tolerance) \
    check_frames_near(got, expected, tolerance, __FILE__, __LINE__)
void check_light_near(Light got, Light expected, double tolerance, const char *file, int line);
void check_frames_near(FloatFrame got, FloatFrame expected, double tolerance, const char *file,
                       int line);

#endif
