/* The formats that -o writes: a row of data each, in FFmpeg's terms. */
#ifndef FX_TOOLS_FXPLAY_FORMATS_H
#define FX_TOOLS_FXPLAY_FORMATS_H

#include "api/player.h"
#include "base/text.h"

#include <libavutil/pixfmt.h>

typedef struct {
    const char *extension;
    const char *title;     /* for messages */
    const char *container; /* null for a picture, whose one packet is the whole file */
    const char *container_options;
    const char *codec;
    const char *codec_options; /* "key=value,key=value" */
    enum AVPixelFormat pixels;
    bool is_yuv; /* BT.709 in limited range; otherwise sRGB */
    bool needs_even_size;
    uint32_t longest_side; /* 0: no limit of its own */
} FxFormat;

/* By the path's extension. Null if there is none. */
const FxFormat *fx_format_of(const char *path);
/* The same, but FX_BAD_USAGE if there is none or if it cannot hold the film. */
FxStatus fx_format_choose(const char *path, const FxFilm *film, const FxFormat **format,
                          FxError *error);

#endif
