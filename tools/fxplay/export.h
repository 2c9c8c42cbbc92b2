/* An export: rendered frames go through a short queue to a thread that encodes and writes them. */
#ifndef FX_TOOLS_FXPLAY_EXPORT_H
#define FX_TOOLS_FXPLAY_EXPORT_H

#include "api/player.h"
#include "base/text.h"

typedef struct FxExport FxExport;

/* Whether a name is that of one picture, not of a video or a numbered sequence. */
bool fx_export_is_still(const char *path);

/* Fails here if the name, the size, the encoder or the folder cannot work. `frames` are the numbers
 * of the frames that will be submitted, in order. */
FxStatus fx_export_open(FxArena *arena, const char *path, const FxFilm *film, const FxWords *frames,
                        FxExport **export, FxError *error);
/* Waits for room, and gives the pixels to fill and then submit. An earlier frame's failure shows
 * here. */
FxStatus fx_export_reserve(FxExport *export, uint32_t **pixels, FxError *error);
void fx_export_submit(FxExport *export);
/* Waits for every frame. Only now does a video take its name. */
FxStatus fx_export_finish(FxExport *export, FxError *error);
/* Discards whatever is not finished. */
void fx_export_close(FxExport *export);

#endif
