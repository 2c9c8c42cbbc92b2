/* The frames of an animated WebP, which FFmpeg does not decode, from libwebp. */
#ifndef FX_COMPILER_ASSETS_VIDEO_WEBP_H
#define FX_COMPILER_ASSETS_VIDEO_WEBP_H

#include "compiler/assets/media.h"

typedef struct FxWebp FxWebp;

bool fx_webp_recognise(FxBytes content);
/* Opens it, and decodes nothing. Close it whatever this gives. */
FxStatus fx_webp_measure(FxArena *arena, FxBytes content, FxWebp **webp, int size[2],
                         FxError *error);
/* Fills `media->frame` with RGBA, and gives the seconds that it lasts. */
FxStatus fx_webp_next(FxWebp *webp, FxMedia *media, bool *has_frame, double *gap, FxError *error);
/* When the latest frame starts, or when the last has ended. */
double fx_webp_time(const FxWebp *webp);
void fx_webp_close(FxWebp *webp);

#endif
