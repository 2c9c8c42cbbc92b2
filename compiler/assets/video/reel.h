/* A part of a video file as streams for a pack. A file in an exact codec keeps its own packets, and
 * any other is coded again as H.264. */
#ifndef FX_COMPILER_ASSETS_VIDEO_REEL_H
#define FX_COMPILER_ASSETS_VIDEO_REEL_H

#include "compiler/assets/video/footage.h"

typedef struct {
    double start, duration; /* seconds of the file */
    int size[2];            /* of the frames as they are stored; the file's own, or fewer pixels */
} FxReelPart;

typedef struct {
    FxBytes stream;
    FxBytes matte; /* a stream whose first plane is alpha, or empty */
    /* Of `stream`. Its frames may be padded past `size`. */
    enum AVPixelFormat format;
    int size[2];
    FxColorTags tags;
    FX_LIST(float) times; /* at which each frame is first shown; the first is 0 */
    double duration;      /* until the last frame ends */
} FxReel;

/* Times that differ by less are equal. */
static const double fx_reel_margin = 1e-6;

/* Adds a frame's time, which is never rounded up. */
void fx_reel_add_time(FxArena *arena, FxReel *reel, double time);

/* `footage` is at its first frame in both. */

/* reel_copy.c. The stream stays empty if the file's packets cannot serve as they are. */
FxStatus fx_reel_copy(FxArena *arena, const FxFootage *footage, FxFootageFile file, FxReelPart part,
                      FxReel *reel, FxError *error);
/* reel_encode.c. Its size grows to that of the largest frame, unless the part is reduced. */
FxStatus fx_reel_encode(FxArena *arena, FxFootage *footage, FxFootageFile file, FxReelPart part,
                        FxReel *reel, FxError *error);

/* reel.c. Whichever of those serves, and from the cache if it can be. */
FxStatus fx_reel_make(FxArena *arena, FxFootage *footage, FxFootageFile file, FxReelPart part,
                      FxReel *reel, FxError *error);

#endif
