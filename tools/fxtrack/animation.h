/* A recording as keyed nodes, which is what FBX and glTF both hold. All are in the scene's space.
 * A channel has keys only where it changes, and a node that is not there has a scale of 0. */
#ifndef FX_TOOLS_FXTRACK_ANIMATION_H
#define FX_TOOLS_FXTRACK_ANIMATION_H

#include "tools/fxtrack/jobs.h"

typedef enum {
    FX_CHANNEL_POSITION,
    FX_CHANNEL_ROTATION, /* a quaternion of length 1, on the same side as the one before */
    FX_CHANNEL_SCALE,
    FX_CHANNEL_FOV, /* vertical, in radians */
    FX_CHANNEL_COUNT,
} FxChannelKind;

typedef struct {
    uint32_t frame;
    float parts[4];
} FxNodeKey;

typedef FX_LIST(FxNodeKey) FxNodeKeys;

typedef struct {
    const char *name;
    FxMeaning meaning; /* FX_IS_OTHER for the one that holds a class's particles */
    uint32_t class_number;
    uint32_t parent;                       /* a node that stays at the origin, or FX_NONE */
    FxNodeKeys channels[FX_CHANNEL_COUNT]; /* each has a key */
} FxKeyedNode;

typedef struct {
    FX_LIST(FxKeyedNode) nodes;
    uint32_t first_frame, last_frame;
    double aspect;                /* the picture's width over its height */
    double near_plane, far_plane; /* between which the cameras see all that there is */
    bool has_particles;
} FxKeyedScene;

FxStatus fx_keyed_scene(FxTrackJob *job, FxKeyedScene *scene, FxError *error);

/* What stands for a particle: an octahedron of radius 1, with its faces counter-clockwise. */
extern const float fx_marker_corners[6][3];
extern const uint16_t fx_marker_faces[8][3];

#endif
