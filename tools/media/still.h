/* Reading a finished picture, PNG or EXR, into the samples that a video's codec is fed. */
#ifndef FX_TOOLS_MEDIA_STILL_H
#define FX_TOOLS_MEDIA_STILL_H

#include "base/file.h"
#include "tools/media/encoding.h"

typedef struct {
    uint32_t width, height;
    FxSamples samples;
    bool has_alpha;
    bool blends_light;         /* as in FxEncodingRequest; no file tells it */
    char stamp[FX_STAMP_SIZE]; /* may be empty */
} FxStillHeader;

/* False unless this is a whole picture. */
bool fx_still_inspect(FxBytes content, FxStillHeader *header);

/* Decodes a picture of the size in `wanted` into four samples a pixel, of 8 or 16 bits. If no alpha
 * is wanted, it is laid over black. `path` is for messages. */
FxStatus fx_still_read(const char *path, FxBytes content, const FxStillHeader *wanted, void *pixels,
                       FxError *error);

#endif
