#include "tools/fxplay/preview/overlay.h"

#include <math.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

enum {
    BAND_ROWS = 40
};

static void free_pixels(FxOverlay *overlay) {
    free(overlay->pixels);
    free(overlay->changed_rows);
    free(overlay->bands);
}

void fx_overlay_free(FxOverlay *overlay) {
    free_pixels(overlay);
    fx_flat_list_free(overlay->list);
    fx_canvas_free(overlay->canvas);
    *overlay = (FxOverlay){0};
}

/* The last band hangs over the window's edge, so that the canvas has only one size to draw. */
static FxStatus prepare(FxOverlay *overlay, FxWindowSize size, uint32_t bands, FxError *error) {
    if (!overlay->canvas)
        FX_TRY(fx_canvas_new(1, &overlay->canvas, error));
    if (!overlay->list)
        FX_TRY(fx_flat_list_new(1024, &overlay->list, error));
    if (memcmp(&size, &overlay->size, sizeof size) == 0)
        return FX_OK;
    free_pixels(overlay);
    overlay->pixels = calloc((size_t)bands * BAND_ROWS * size.width, sizeof *overlay->pixels);
    overlay->changed_rows = calloc(bands, BAND_ROWS * sizeof *overlay->changed_rows);
    overlay->bands = calloc(bands, sizeof *overlay->bands);
    if (!overlay->pixels || !overlay->changed_rows || !overlay->bands)
        return FX_FAIL(error, FX_MACHINE, "out of memory for the window");
    overlay->size = size;
    return FX_OK;
}

static bool may_touch(const FxFlatItem *item, const FxFlatView *view) {
    const float reach = item->stroke + item->size / 4 + 2;
    return (item->y + fmaxf(item->height, 0) + reach) * view->scale > (float)view->y &&
           (item->y + fminf(item->height, 0) - reach) * view->scale < (float)(view->y + BAND_ROWS);
}

/* Zero if the band is empty. */
static FxHash hash_of(const FxDrawList *draw_list, const FxFlatView *view) {
    FxHash hash = {0};
    for (const FxFlatItem *item = draw_list->items; item < draw_list->items + draw_list->count;
         item++) {
        if (!may_touch(item, view))
            continue;
        hash = fx_hash_chain(hash, item, offsetof(FxFlatItem, stroke) + sizeof item->stroke);
        if (item->text)
            hash = fx_hash_chain(hash, item->text, strlen(item->text));
    }
    return hash;
}

static FxStatus draw_band(FxOverlay *overlay, const FxDrawList *draw_list, const FxFlatView *view,
                          FxError *error) {
    uint32_t *pixels = overlay->pixels + (size_t)view->y * view->width;
    memset(pixels, 0, (size_t)view->width * BAND_ROWS * sizeof *pixels);
    fx_flat_list_clear(overlay->list);
    for (const FxFlatItem *item = draw_list->items; item < draw_list->items + draw_list->count;
         item++)
        if (may_touch(item, view))
            FX_TRY(fx_flat_list_add(overlay->list, item, error));
    return fx_canvas_draw(overlay->canvas, overlay->list, view, pixels, view->width, error);
}

FxStatus fx_overlay_draw(FxOverlay *overlay, const FxDrawList *draw_list, FxWindowSize size,
                         bool *has_changed, FxError *error) {
    const uint32_t bands = (size.height + BAND_ROWS - 1) / BAND_ROWS;
    *has_changed = memcmp(&size, &overlay->size, sizeof size) != 0;
    const bool is_new = *has_changed;
    FX_TRY(prepare(overlay, size, bands, error));
    for (uint32_t band = 0; band < bands; band++) {
        const FxFlatView view = {0, (int32_t)band * BAND_ROWS, size.width, BAND_ROWS, size.scale};
        const FxHash hash = hash_of(draw_list, &view);
        const bool differs = !fx_hash_equal(hash, overlay->bands[band]);
        memset(overlay->changed_rows + view.y, differs || is_new, BAND_ROWS);
        if (differs)
            FX_TRY(draw_band(overlay, draw_list, &view, error));
        overlay->bands[band] = hash;
        *has_changed |= differs;
    }
    return FX_OK;
}
