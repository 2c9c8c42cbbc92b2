/* Transforms as recordings keep them: a position, a rotation, a scale and a shear. Only operations
 * that are correctly rounded are used, so the same axes give the same bits on any machine. */
#ifndef FX_TOOLS_COMMON_POSE_H
#define FX_TOOLS_COMMON_POSE_H

/* Where a space's unit vectors point, and where its origin is. */
typedef struct {
    double axes[3][3], origin[3];
} FxSpace;

/* The axes are (sx, 0, 0), (xy, sy, 0) and (xz, yz, sz), and are then turned. */
typedef struct {
    double position[3];
    double rotation[4]; /* a quaternion: x, y, z, w */
    double scale[3];    /* only z is ever negative */
    double shear[3];    /* xy, xz, yz */
} FxPose;

extern const FxPose fx_plain_pose;

FxPose fx_pose_of(const FxSpace *space);
FxSpace fx_space_of(const FxPose *pose);

double fx_dot(const double a[3], const double b[3]);
/* Both work in place. */
void fx_space_transform_direction(const FxSpace *space, double direction[3]);
void fx_space_transform_point(const FxSpace *space, double point[3]);

#endif
