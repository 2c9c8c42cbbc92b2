/* A clip: a range of a video file, as streams for a pack. A file whose codec decodes to exact bits
 * is remuxed, and any other is transcoded to H.264. */
#ifndef FX_COMPILER_ASSETS_VIDEO_CLIP_H
#define FX_COMPILER_ASSETS_VIDEO_CLIP_H

#include "compiler/assets/video/footage.h"

typedef struct {
    double start, duration; /* seconds of the file */
    int size[2];            /* of the frames as they are stored; the file's own, or fewer pixels */
} FxClipRange;

typedef struct {
    FxBytes stream;
    FxBytes matte; /* a stream whose first plane is alpha, or empty */
    /* Of `stream`. Its frames may be padded past `size`. */
    enum AVPixelFormat format;
    int size[2];
    FxColorTags tags;
    FX_LIST(float) times; /* at which each frame is first shown; the first is 0 */
    double duration;      /* until the last frame ends */
} FxClip;

/* Times that differ by less are equal. */
static const double fx_clip_margin = 1e-6;

/* Adds a frame's time, which is never rounded up. */
void fx_clip_add_time(FxArena *arena, FxClip *clip, double time);

/* `footage` is at its first frame in both. */

/* clip_remux.c. The stream stays empty if the file's packets cannot serve as they are. */
FxStatus fx_clip_remux(FxArena *arena, const FxFootage *footage, FxFootageFile file,
                       FxClipRange part, FxClip *clip, FxError *error);
/* clip_transcode.c. Its size grows to that of the largest frame, unless the part is reduced. */
FxStatus fx_clip_transcode(FxArena *arena, FxFootage *footage, FxFootageFile file, FxClipRange part,
                           FxClip *clip, FxError *error);

/* clip.c. Whichever of those serves, and from the cache if it can be. */
FxStatus fx_clip_make(FxArena *arena, FxFootage *footage, FxFootageFile file, FxClipRange part,
                      FxClip *clip, FxError *error);

#endif
