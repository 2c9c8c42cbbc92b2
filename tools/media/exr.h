/* EXR files. FFmpeg writes ZIP-compressed scanlines of RGBA, RGB, or the one channel Y, and OpenEXR
 * reads any. */
#ifndef FX_TOOLS_MEDIA_EXR_H
#define FX_TOOLS_MEDIA_EXR_H

#include "base/file.h"
#include "tools/media/still.h"

enum {
    FX_EXR_PREAMBLE_SIZE = 8 /* the magic number, the version and the flags */
};

typedef struct {
    uint32_t width, height;
    uint32_t stride;   /* floats a pixel, in memory */
    uint32_t channels; /* how many of them are kept: 1, 3 or 4 */
    bool is_half;
    FxRatio rate;
} FxExrSpec;

typedef struct FxExr FxExr;

/* FX_MACHINE if FFmpeg, or its encoder, is not installed. */
FxStatus fx_exr_find(FxError *error);

/* A writer serves any number of files, one at a time. Close it even if this fails. */
FxStatus fx_exr_open(FxArena *arena, const FxExrSpec *spec, FxExr **exr, FxError *error);
/* The caller begins and commits `file`. The stamp becomes the string attribute "fxc". */
FxStatus fx_exr_write(FxExr *exr, FxNewFile *file, const float *pixels, const char *stamp,
                      FxError *error);
void fx_exr_close(FxExr *exr);

/* False unless this is a whole EXR. One that another program has written has no stamp,
 * even if that copied the attribute. */
bool fx_exr_inspect(FxBytes content, FxStillHeader *header);
/* Decodes a file of the size in `wanted` into its samples, if `pixels` is not null. `path` is for
 * messages. */
FxStatus fx_exr_read(const char *path, FxBytes content, const FxStillHeader *wanted, void *pixels,
                     FxError *error);

#endif
