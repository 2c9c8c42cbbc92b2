/* Vectors of three doubles, for the geometry of models. */
#ifndef FX_COMPILER_ASSETS_MODEL_VECTOR_H
#define FX_COMPILER_ASSETS_MODEL_VECTOR_H

#include <math.h>
#include <stdbool.h>

typedef struct {
    double x, y, z;
} FxVector;

static inline FxVector fx_vector_load(const float parts[3]) {
    return (FxVector){parts[0], parts[1], parts[2]};
}

/* Tiny parts and -0 become 0, so that equal vectors have equal bytes on every device. */
static inline void fx_vector_store(float parts[3], FxVector v) {
    parts[0] = fabs(v.x) < 1e-30 ? 0 : (float)v.x;
    parts[1] = fabs(v.y) < 1e-30 ? 0 : (float)v.y;
    parts[2] = fabs(v.z) < 1e-30 ? 0 : (float)v.z;
}

/* a + b * scale */
static inline FxVector fx_vector_add(FxVector a, FxVector b, double scale) {
    return (FxVector){a.x + b.x * scale, a.y + b.y * scale, a.z + b.z * scale};
}

static inline double fx_vector_dot(FxVector a, FxVector b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline bool fx_vector_is_zero(FxVector v) {
    return fx_vector_dot(v, v) == 0;
}

static inline FxVector fx_vector_cross(FxVector a, FxVector b) {
    return (FxVector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/* Zero for a vector that is zero or not finite. */
static inline FxVector fx_vector_unit(FxVector v) {
    const double length = sqrt(fx_vector_dot(v, v));
    if (length > 0 && isfinite(length))
        return (FxVector){v.x / length, v.y / length, v.z / length};
    return (FxVector){0};
}

#endif
