/* Frames and sound to a video file, through FFmpeg. The file takes its name only once it is whole.
 * With one build of FFmpeg, the same frames always give the same bytes. */
#ifndef FX_TOOLS_MEDIA_VIDEO_H
#define FX_TOOLS_MEDIA_VIDEO_H

#include "base/arena.h"
#include "tools/media/encoding.h"

typedef struct FxVideo FxVideo;

/* The colour conversion may read this far past a frame's last pixel. */
enum {
    FX_VIDEO_PADDING_BYTES = 64
};

typedef struct {
    uint32_t rate; /* 0: there is no sound */
    /* Gives pairs of samples, counted from the video's start, in order and a little past its end.
     */
    void (*read)(void *context, int64_t first, uint32_t count, float *stereo);
    void *context;
} FxSoundSource;

typedef struct {
    const char *path;
    FxEncoding encoding;
    uint32_t width, height;
    FxRatio rate;
    uint32_t frame_count;
    FxSoundSource sound; /* left out if the container is silent */
    const char *stamp;   /* kept as the file's comment; may be null */
} FxVideoSpec;

/* FX_MACHINE if FFmpeg, or a part of it that this video needs, is not installed. */
FxStatus fx_video_find(const FxVideoSpec *spec, FxError *error);

/* Fails here if the size, the encoder or the folder cannot work. */
FxStatus fx_video_open(FxArena *arena, const FxVideoSpec *spec, FxVideo **video, FxError *error);
/* `pixels` are in the samples of the spec's codec. */
FxStatus fx_video_write(FxVideo *video, const void *pixels, FxError *error);
FxStatus fx_video_finish(FxVideo *video, FxError *error);
/* Discards a video that is not finished. */
void fx_video_close(FxVideo *video);

/* Whether the file is there already, with the spec's stamp and every byte as it was written. */
bool fx_video_exists(const FxVideoSpec *spec);

#endif
