#include "tests/stdlib/passes.h"

#include "api/picture.h"

#include <math.h>

double degrees_between(Vec a, Vec b) {
    return atan2(vec_length(vec_cross(a, b)), vec_dot(a, b)) * 180 / M_PI;
}

Passes draw_passes(Stage *stage, uint32_t side, double time) {
    FxError error;
    float *depths = FX_NEW(&stage->arena, float, (size_t)side *side);
    float *normals = FX_NEW(&stage->arena, float, (size_t)3 * side * side);
    const FxImage image = {.depth.pixels = depths, .normal.pixels = normals};
    assert_int_equal(fx_player_set_size(stage->player, side, side, &error), FX_OK);
    assert_int_equal(
        fx_player_draw(stage->player, (FxMoment){.time = time}, NULL, &image, NULL, &error), FX_OK);
    return (Passes){side, depths, normals};
}

Vec normal_at(Passes passes, uint32_t i) {
    const float *normal = passes.normals + (size_t)3 * i;
    return (Vec){normal[0], normal[1], normal[2]};
}

Vec ray_at(Passes passes, uint32_t i) {
    const uint32_t row = i / passes.side;
    const double half = passes.side / 2.0;
    const double focal = half / tan(M_PI / 8);
    return (Vec){(i % passes.side + 0.5 - half) / focal, (half - row - 0.5) / focal, -1};
}

Vec divided(Vec v, Vec by) {
    return (Vec){v.x / by.x, v.y / by.y, v.z / by.z};
}

Vec ball_hit(Vec eye, Vec ray, double *apart) {
    const Vec way = vec_unit(ray);
    const Vec nearest = vec_sub(eye, vec_scale(way, vec_dot(eye, way)));
    *apart = vec_length(nearest);
    return vec_sub(nearest, vec_scale(way, sqrt(fmax(1 - *apart * *apart, 0))));
}
