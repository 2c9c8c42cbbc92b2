#include "tools/common/pose.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

/* Less than this share of a length is rounding. */
static const double noise = 1e-12;

const FxPose fx_plain_pose = {.rotation = {0, 0, 0, 1}, .scale = {1, 1, 1}};

double fx_dot(const double a[3], const double b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static void cross(const double a[3], const double b[3], double result[3]) {
    for (int i = 0; i < 3; i++)
        result[i] = a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
}

/* The part of `v` at right angles to the unit or zero vector `other`, at length 1, if it has one.
 */
static bool unit_across(const double v[3], const double other[3], double unit[3]) {
    for (int i = 0; i < 3; i++)
        unit[i] = v[i] - other[i] * fx_dot(v, other);
    const double length = sqrt(fx_dot(unit, unit));
    if (!(length > noise * sqrt(fx_dot(v, v))))
        return false;
    for (int i = 0; i < 3; i++)
        unit[i] /= length;
    return true;
}

/* From the largest of its four parts, which alone is safe to divide by. */
static void quaternion_of(const FxSpace *rotation, double q[4]) {
    const double(*m)[3] = rotation->axes;
    const double trace = m[0][0] + m[1][1] + m[2][2];
    int i = m[1][1] > m[0][0];
    i = m[2][2] > m[i][i] ? 2 : i;
    const int j = (i + 1) % 3;
    const int k = (i + 2) % 3;
    const bool is_small_angle = trace >= m[i][i];
    const double twice = sqrt(1 + (is_small_angle ? trace : 2 * m[i][i] - trace));
    q[i] = is_small_angle ? (m[j][k] - m[k][j]) / (2 * twice) : twice / 2;
    q[j] = (is_small_angle ? m[k][i] - m[i][k] : m[i][j] + m[j][i]) / (2 * twice);
    q[k] = (is_small_angle ? m[i][j] - m[j][i] : m[i][k] + m[k][i]) / (2 * twice);
    q[3] = is_small_angle ? twice / 2 : (m[j][k] - m[k][j]) / (2 * twice);
}

FxPose fx_pose_of(const FxSpace *space) {
    static const double none[3];
    static const double units[2][3] = {{1, 0, 0}, {0, 1, 0}};
    const double(*axes)[3] = space->axes;
    FxSpace rotation = {0};
    /* An axis of no length points where the others leave room. */
    for (int i = 0; i < 2; i++) {
        const double *before = i ? rotation.axes[0] : none;
        double spare[3];
        cross(axes[i + 1], i ? before : axes[2], spare);
        if (!unit_across(axes[i], before, rotation.axes[i]) &&
            !unit_across(spare, before, rotation.axes[i]) &&
            !unit_across(units[i], before, rotation.axes[i]))
            memcpy(rotation.axes[i], units[0], sizeof units[0]);
    }
    cross(rotation.axes[0], rotation.axes[1], rotation.axes[2]);
    FxPose pose;
    memcpy(pose.position, space->origin, sizeof pose.position);
    quaternion_of(&rotation, pose.rotation);
    for (int i = 0; i < 3; i++) {
        const double *sheared = axes[i ? 2 : 1];
        const double shear = fx_dot(rotation.axes[i / 2], sheared);
        const double scale = fx_dot(rotation.axes[i], axes[i]);
        pose.scale[i] = fabs(scale - 1) > noise ? scale : 1;
        pose.shear[i] = fabs(shear) > noise * sqrt(fx_dot(sheared, sheared)) ? shear : 0;
    }
    return pose;
}

FxSpace fx_space_of(const FxPose *pose) {
    const double *q = pose->rotation;
    const double square = fx_dot(q, q) + q[3] * q[3];
    const double two = square > 0 ? 2 / square : 0;
    FxSpace rotation = {0};
    for (int i = 0; i < 3; i++) {
        const int j = (i + 1) % 3;
        const int k = (i + 2) % 3;
        rotation.axes[i][i] = 1 - two * (q[j] * q[j] + q[k] * q[k]);
        rotation.axes[i][j] = two * (q[i] * q[j] + q[k] * q[3]);
        rotation.axes[i][k] = two * (q[i] * q[k] - q[j] * q[3]);
    }
    FxSpace space = {{{pose->scale[0], 0, 0},
                      {pose->shear[0], pose->scale[1], 0},
                      {pose->shear[1], pose->shear[2], pose->scale[2]}},
                     {pose->position[0], pose->position[1], pose->position[2]}};
    for (int i = 0; i < 3; i++)
        fx_space_transform_direction(&rotation, space.axes[i]);
    return space;
}

void fx_space_transform_direction(const FxSpace *space, double direction[3]) {
    const double v[3] = {direction[0], direction[1], direction[2]};
    for (int i = 0; i < 3; i++)
        direction[i] =
            space->axes[0][i] * v[0] + space->axes[1][i] * v[1] + space->axes[2][i] * v[2];
}

void fx_space_transform_point(const FxSpace *space, double point[3]) {
    fx_space_transform_direction(space, point);
    for (int i = 0; i < 3; i++)
        point[i] += space->origin[i];
}
