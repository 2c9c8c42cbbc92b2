/* The one way through a recording, which every command takes: its frames in order, or those that
 * --frames chooses. In the first, every object is new. */
#ifndef FX_TOOLS_FXTRACK_WALK_H
#define FX_TOOLS_FXTRACK_WALK_H

#include "api/record.h"
#include "tools/common/progress.h"
#include "tools/common/values.h"

/* Start with a recording, the ranges and zeros. */
typedef struct {
    FxRecording *recording;
    FxFrameRanges ranges; /* empty: all */
    uint32_t frame;       /* the one that it is at */
    uint32_t count;       /* of frames so far */
    FxProgressBar bar;
} FxFrameWalk;

typedef FxStatus FxFrameVisit(void *context, FxError *error);

/* Calls `visit` at each frame. It may be run again. Ranges that hold no frame are FX_BAD_USAGE. */
FxStatus fx_walk_frames(FxFrameWalk *walk, FxFrameVisit *visit, void *context, FxError *error);

/* When a frame starts. */
double fx_walk_seconds(const FxFrameWalk *walk, double frame);

static inline bool fx_is_there(const FxRecordedObject *object) {
    return object->is_created || !object->is_destroyed;
}

#endif
