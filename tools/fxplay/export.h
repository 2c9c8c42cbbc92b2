/* An export: rendered frames go through a short queue to threads that encode and write them. */
#ifndef FX_TOOLS_FXPLAY_EXPORT_H
#define FX_TOOLS_FXPLAY_EXPORT_H

#include "tools/fxplay/writer.h"

typedef struct FxExport FxExport;

/* The planes that a destination is made from, with no memory. The AOVs are its passes. */
FxPlaneSet fx_export_planes(const FxDestination *destination);

/* Fails here if the encoder or the folder cannot work. `frames` are those that will be submitted,
 * at least one. Files that can be written in bands get bands of `rows`, and no more than that is
 * held in memory; the others get whole frames. */
FxStatus fx_export_open(const FxDestination *destination, const FxWords *frames, uint32_t rows,
                        FxExport **export, FxError *error);
/* Waits for room, and gives the next band to fill and then submit. An earlier one's failure shows
 * here. Two may be reserved at once, and are submitted in that order. */
FxStatus fx_export_reserve(FxExport *export, const FxBand **band, FxError *error);
void fx_export_submit(FxExport *export);
/* Waits for every frame. Only now does a video take its name. */
FxStatus fx_export_finish(FxExport *export, FxError *error);
/* Writes the pictures that were submitted, and discards whatever is not whole. */
void fx_export_close(FxExport *export);

#endif
