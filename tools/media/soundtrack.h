/* A video's sound: resampled if its codec needs that, and encoded as the frames go by. */
#ifndef FX_TOOLS_MEDIA_SOUNDTRACK_H
#define FX_TOOLS_MEDIA_SOUNDTRACK_H

#include "tools/media/ffmpeg.h"
#include "tools/media/video.h"

typedef struct {
    const FxVideoSpec *spec;
    FxEncoder encoder;
    struct SwrContext *resampler;
    float *stereo; /* what is read for one frame of the codec's */
    int64_t read;  /* samples of the source, so far */
} FxSoundtrack;

/* Close it even if this fails. All zero is closed. */
FxStatus fx_soundtrack_open(FxArena *arena, FxSoundtrack *track, const FxFfmpeg *av,
                            const FxVideoSpec *spec, AVFormatContext *container, FxError *error);
/* Keeps up with a video that has this many frames. With its last, the sound ends exactly there. */
FxStatus fx_soundtrack_follow(FxSoundtrack *track, uint32_t frames, bool is_last, FxError *error);
void fx_soundtrack_close(FxSoundtrack *track);

#endif
