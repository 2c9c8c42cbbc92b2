/* Drawing frames a band at a time, and hashing them on the way if a digest is wanted. */
#ifndef FX_TOOLS_FXPLAY_BANDS_H
#define FX_TOOLS_FXPLAY_BANDS_H

#include "api/picture.h"
#include "base/hash.h"
#include "tools/fxplay/session.h"

typedef struct {
    FxSession *session;
    uint32_t rows;    /* of a band: the frame's, unless it is huge or the user said otherwise */
    FxPlaneSet plain; /* 8-bit pixels, for frames that no export takes */
    FX_LIST(FxNamedPlane) aovs; /* of the band being drawn */
    FxHasher *hasher;           /* of the 8-bit rows drawn so far; null without a digest */
    FxHash state;               /* of the simulations, once a frame's last row is drawn */
    /* Told how many rows of a frame are drawn, after each band but the last. */
    void (*show_rows)(void *context, uint32_t rows);
    void *context;
} FxBands;

/* Close them even if this fails. */
FxStatus fx_bands_open(FxBands *bands, FxSession *session, FxError *error);
void fx_bands_close(FxBands *bands);
/* Sets `rows`, for planes like these. */
FxStatus fx_bands_choose(FxBands *bands, const FxPlaneSet *like, uint32_t frame, FxError *error);

/* Draws whole rows of a frame into planes that hold them all, and have strides. */
FxStatus fx_bands_fill(FxBands *bands, uint32_t frame, FxRectangle area, const FxPlaneSet *planes,
                       FxError *error);
/* Gives `plain` its pixels. */
const FxPlaneSet *fx_bands_plain(FxBands *bands);
/* Adds rows of 8-bit pixels that were drawn otherwise to the digest, if there is one. */
void fx_bands_hash(FxBands *bands, const FxImage *image, uint32_t rows);
/* Draws a frame and keeps none of it. */
FxStatus fx_bands_draw_plain(FxBands *bands, uint32_t frame, FxError *error);

#endif
