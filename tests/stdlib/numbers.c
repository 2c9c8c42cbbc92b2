/* Vectors in double precision for expected values, and comparisons that print both sides. */
#include "tests/stdlib/stage.h"

#include <math.h>

double srgb_level(double light) {
    const double x = fmin(fmax(light, 0), 1);
    return 255 * (x <= 0.0031308 ? 12.92 * x : 1.055 * pow(x, 1 / 2.4) - 0.055);
}

Vec vec_add(Vec a, Vec b) {
    return (Vec){a.x + b.x, a.y + b.y, a.z + b.z};
}

Vec vec_sub(Vec a, Vec b) {
    return (Vec){a.x - b.x, a.y - b.y, a.z - b.z};
}

Vec vec_scale(Vec v, double factor) {
    return (Vec){v.x * factor, v.y * factor, v.z * factor};
}

Vec vec_cross(Vec a, Vec b) {
    return (Vec){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

Vec vec_unit(Vec v) {
    const double length = vec_length(v);
    return vec_scale(v, length > 0 ? 1 / length : 0);
}

double vec_dot(Vec a, Vec b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

double vec_length(Vec v) {
    return sqrt(vec_dot(v, v));
}

void check_between(double got, double low, double high, const char *what, const char *file,
                   int line) {
    if (got >= low && got <= high)
        return;
    print_error("%s is %.9g, not from %.9g to %.9g\n", what, got, low, high);
    _fail(file, line);
}

void check_near(double got, double expected, double tolerance, const char *what, const char *file,
                int line) {
    check_between(got, expected - tolerance, expected + tolerance, what, file, line);
}

void check_vec_near(Vec got, Vec expected, double tolerance, const char *what, const char *file,
                    int line) {
    if (vec_length(vec_sub(got, expected)) <= tolerance)
        return;
    print_error("%s is (%.9g, %.9g, %.9g), not (%.9g, %.9g, %.9g)\n", what, got.x, got.y, got.z,
                expected.x, expected.y, expected.z);
    _fail(file, line);
}

Vec frame_centroid(Frame frame, uint32_t channel, uint32_t first_column) {
    Vec sum = {0};
    for (uint32_t y = 0; y < frame.height; y++) {
        for (uint32_t x = first_column; x < frame.width; x++) {
            const Vec place = {x + 0.5 - frame.width / 2.0, frame.height / 2.0 - y - 0.5, 1};
            sum = vec_add(sum, vec_scale(place, frame_light(frame, x, y, channel)));
        }
    }
    return (Vec){sum.x / sum.z, sum.y / sum.z, sum.z};
}

double frame_total(Frame frame, uint32_t channel) {
    double sum = 0;
    for (uint32_t i = 0; i < frame.width * frame.height; i++)
        sum += frame_light(frame, i % frame.width, i / frame.width, channel);
    return sum;
}
