/* How pictures are drawn. stdlib/render/region.fx and stdlib/render/pixels.fx are the other side of
 * this: the player only sets their inputs, runs "image", and copies its columns out. */
#ifndef FX_RUNTIME_PICTURE_PICTURE_H
#define FX_RUNTIME_PICTURE_PICTURE_H

#include "api/picture.h"
#include "runtime/player_parts.h"

/* One moment being drawn into images of one kind. Pairs are across and down. */
typedef struct {
    FxPlayer *player;
    const FxOutput *output;
    FxMoment moment;
    uint32_t samples;
    uint32_t frame[2];
    uint32_t margin[2];
    bool needs_prepass;
    FxRectangle region; /* that the device's arrays stand for */
} FxDrawing;

/* region.c */
/* Fills in all but the region, and sets the inputs that the kind of image decides. */
FxStatus fx_drawing_begin(FxDrawing *drawing, FxPlayer *player, FxMoment moment,
                          const FxImage *like, FxError *error);
FxInstant fx_drawing_sample(const FxDrawing *drawing, uint32_t sample);
/* Gives the region room for `area` and its margin, wherever else such an area may lie. */
FxStatus fx_region_fit(FxDrawing *drawing, FxRectangle area, FxError *error);
/* Puts it over an area that it has room for. */
void fx_region_place(FxDrawing *drawing, uint32_t x, uint32_t y);

/* render.c */
/* Checks the rectangle that was asked for, or gives the whole frame for a null one. */
FxStatus fx_area_find(const uint32_t frame[2], const FxRectangle *asked, FxRectangle *area,
                      FxError *error);

/* planes.c */
/* Dithers RGBA8 words that start at pixel (x, y) of the frame. `to` needs no alignment. */
void fx_store_rgb565(void *to, const uint32_t *words, uint32_t count, uint32_t x, uint32_t y);
bool fx_image_has_passes(const FxImage *image);
FxStatus fx_image_check(const FxImage *image, uint32_t width, FxError *error);
/* These copy an area out of the region that was drawn last. */
FxStatus fx_read_color(const FxDrawing *drawing, FxRectangle area, const FxImage *image,
                       FxError *error);
FxStatus fx_read_passes(const FxDrawing *drawing, FxRectangle area, const FxImage *image,
                        FxError *error);

#endif
