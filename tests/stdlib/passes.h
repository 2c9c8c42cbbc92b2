/* The depth and normal passes of a square frame, and the rays to check them by. */
#ifndef FX_TESTS_STDLIB_PASSES_H
#define FX_TESTS_STDLIB_PASSES_H

#include "tests/stdlib/stage.h"

typedef struct {
    uint32_t side;
    const float *depths, *normals;
} Passes;

Passes draw_passes(Stage *stage, uint32_t side, double time);
Vec normal_at(Passes passes, uint32_t i);
/* As deep as 1, for a field of view of 45 degrees. */
Vec ray_at(Passes passes, uint32_t i);
/* Where a ray meets a ball of radius 1, and how near it passes to the centre. */
Vec ball_hit(Vec eye, Vec ray, double *apart);

Vec divided(Vec v, Vec by);
double degrees_between(Vec a, Vec b);

#endif
