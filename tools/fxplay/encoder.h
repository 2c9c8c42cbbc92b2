/* Pixels to bytes in a file, through FFmpeg: colour conversion, the codec and the container. With
 * one build of FFmpeg, the same pixels always give the same bytes. */
#ifndef FX_TOOLS_FXPLAY_ENCODER_H
#define FX_TOOLS_FXPLAY_ENCODER_H

#include "base/file.h"
#include "tools/fxplay/formats.h"

typedef struct FxEncoder FxEncoder;

/* The colour conversion may read this far past a picture's last pixel. */
enum {
    FX_ENCODER_PADDING_WORDS = 16
};

/* The caller begins and commits `file`: once for a video, and once a frame for pictures. */
FxStatus fx_encoder_open(FxArena *arena, const FxFormat *format, const FxFilm *film,
                         FxNewFile *file, FxEncoder **encoder, FxError *error);
FxStatus fx_encoder_write(FxEncoder *encoder, const uint32_t *pixels, FxError *error);
/* Completes a video. */
FxStatus fx_encoder_finish(FxEncoder *encoder, FxError *error);
void fx_encoder_close(FxEncoder *encoder);

#endif
