/* Rasterises a draw list onto a transparent image as large as the window. Only the bands whose
 * items have changed are redrawn: while a film plays, that is little more than the timeline. */
#ifndef FX_TOOLS_FXPLAY_PREVIEW_OVERLAY_H
#define FX_TOOLS_FXPLAY_PREVIEW_OVERLAY_H

#include "base/hash.h"
#include "tools/fxplay/preview/draw_list.h"

/* All zero is a new one. */
typedef struct {
    FxCanvas *canvas;
    FxFlatList *list;
    FxWindowSize size;
    uint32_t *pixels;
    bool *changed_rows; /* by the last drawing */
    FxHash *bands;
} FxOverlay;

FxStatus fx_overlay_draw(FxOverlay *overlay, const FxDrawList *draw_list, FxWindowSize size,
                         bool *has_changed, FxError *error);
void fx_overlay_free(FxOverlay *overlay);

#endif
