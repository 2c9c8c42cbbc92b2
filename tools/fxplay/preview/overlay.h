/* A sketch as pixels, on a clear ground as large as the window. It is drawn in bands, and only
 * those whose items have changed: while a film plays, that is little more than the timeline. */
#ifndef FX_TOOLS_FXPLAY_PREVIEW_OVERLAY_H
#define FX_TOOLS_FXPLAY_PREVIEW_OVERLAY_H

#include "base/hash.h"
#include "tools/fxplay/preview/sketch.h"

/* All zero is a new one. */
typedef struct {
    FxCanvas *canvas;
    FxFlatList *list;
    FxWindowSize size;
    uint32_t *pixels;
    bool *changed_rows; /* by the last drawing */
    FxHash *bands;
} FxOverlay;

FxStatus fx_overlay_draw(FxOverlay *overlay, const FxSketch *sketch, FxWindowSize size,
                         bool *has_changed, FxError *error);
void fx_overlay_free(FxOverlay *overlay);

#endif
