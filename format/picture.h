/* What a pack declares of its picture: the planes that it offers, the margin that a region needs,
 * and the passes over the whole frame that come before any region.
 *
 * All of it refers by name, to the plan's inputs and to the fields of its outputs. An input that
 * the plan lacks is ignored. docs/pack.md says how a player draws by it. */
#ifndef FX_FORMAT_PICTURE_H
#define FX_FORMAT_PICTURE_H

#include "base/arena.h"

typedef FX_LIST(const char *) FxFieldNames;

typedef struct {
    const char *input;
    uint32_t value;
} FxSetting;

/* One thing that can be had for each pixel. An input that any plane sets is 0 for a picture that
 * has no such plane. */
typedef struct {
    const char *name;
    FxFieldNames fields; /* of the output "image": the words of a pixel, in order */
    FX_LIST(FxSetting) settings;
    /* If not 0, it comes from a run in which the input "own_run" is this, and not from the last
     * sample's. Planes with one number share that run. */
    uint32_t own_run;
    bool is_aov; /* else it is a form of the colour, and a picture has one of those */
} FxPicturePlane;

typedef struct {
    const char *output;    /* of host values; null if only whole frames can be drawn */
    const char *fields[2]; /* pixels to each side, and up and down */
} FxMargin;

typedef struct {
    const char *name;      /* of the effect that needs it */
    const char *is_needed; /* a field of the margin's output */
} FxPrepass;

typedef struct {
    FX_LIST(FxPicturePlane) planes;
    FxMargin margin;
    FX_LIST(FxPrepass) prepasses; /* in the order that they run */
} FxPicture;

/* Null if there is none. */
const FxPicturePlane *fx_picture_plane(const FxPicture *picture, const char *name);

#endif
