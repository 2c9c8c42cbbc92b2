/* The frames of a video file in order, each with its time, from FFmpeg or, for an animated WebP,
 * from libwebp. */
#ifndef FX_COMPILER_ASSETS_VIDEO_FOOTAGE_H
#define FX_COMPILER_ASSETS_VIDEO_FOOTAGE_H

#include "compiler/assets/media.h"
#include "compiler/assets/video/webp.h"

typedef struct {
    FxMedia media;  /* its `frame` is the latest */
    FxWebp *webp;   /* or null; with one, `media` has no file */
    int64_t origin; /* the first frame's time, in the stream's ticks */
    double time;    /* of the latest frame, in seconds from the first; or the end, after the last */
    double gap;     /* that the latest frame lasts, as far as is known */
} FxFootage;

typedef struct {
    const char *path;
    FxBytes content;
    bool wants_matte; /* the track of alpha in an AVIF, or the layer in HEVC, in place of its
                         colours */
} FxFootageFile;

/* Opens a file's stream, and decodes nothing. `footage->media` is to be closed whatever this gives.
 */
FxStatus fx_footage_open_stream(FxMedia *media, FxFootageFile file, FxError *error);
/* Whether the colours of a file, once it has given a frame, have such a matte. */
bool fx_footage_has_matte(const FxMedia *media);

/* Also decodes the first frame. Close it whatever this gives. */
FxStatus fx_footage_open(FxArena *arena, FxFootage *footage, FxFootageFile file, FxError *error);
/* Passes over the frames before one that is not after `time`, if the file lets it. */
FxStatus fx_footage_skip(FxArena *arena, FxFootage *footage, FxFootageFile file, double time,
                         FxError *error);
FxStatus fx_footage_next(FxFootage *footage, bool *has_frame, FxError *error);
void fx_footage_close(FxFootage *footage);

/* How the stored picture is set upright: its axes are swapped, and then each is reversed. */
typedef struct {
    bool swaps, flips[2];
} FxVideoOrientation;

FxVideoOrientation fx_video_orientation(const FxMedia *media);
/* Gives a frame some tags, and others where those say nothing. */
void fx_frame_retag(AVFrame *frame, FxColorTags tags, FxColorTags others);

#endif
