/* How pictures are drawn, by what the pack declares: see format/picture.h. The player only sets
 * inputs, runs "image", and copies its columns out. */
#ifndef FX_RUNTIME_PICTURE_PICTURE_H
#define FX_RUNTIME_PICTURE_PICTURE_H

#include "api/picture.h"
#include "runtime/player_parts.h"

/* One moment being drawn into some planes. Pairs are across and down. */
typedef struct {
    FxPlayer *player;
    const FxOutput *output;
    const FxPlaneSet *planes;
    FxMoment moment;
    uint32_t samples;
    uint32_t frame[2];
    uint32_t margin[2];
    bool needs_prepass; /* any of them */
    FxRectangle region; /* that the device's arrays stand for */
} FxDrawing;

/* region.c */
/* Fills in all but the region, and sets the inputs that the planes decide. */
FxStatus fx_drawing_begin(FxDrawing *drawing, FxPlayer *player, FxMoment moment,
                          const FxPlaneSet *planes, FxError *error);
FxInstant fx_drawing_sample(const FxDrawing *drawing, uint32_t sample);
/* Whether the picture's prepass of this number is needed, as the last sample has it. */
FxStatus fx_drawing_needs_prepass(const FxDrawing *drawing, uint32_t number, bool *is_needed,
                                  FxError *error);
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
FxStatus fx_image_check(const FxImage *image, uint32_t width, FxError *error);
/* Refuses planes that the pack lacks, or cannot make together, or whose rows are too short. */
FxStatus fx_planes_check(const FxPlayer *player, const FxPlaneSet *planes, uint32_t width,
                         FxError *error);
/* The others take planes that have passed that check. */
void fx_planes_set_inputs(FxPlayer *player, const FxPlaneSet *planes);
/* The lowest `own_run` among them that is over `after`, or 0. */
uint32_t fx_planes_next_run(const FxDrawing *drawing, uint32_t after);
/* False if all that is wanted comes from runs of its own. */
bool fx_planes_need_samples(const FxDrawing *drawing);
/* Copies an area of those with this `own_run` out of the region that was drawn last. */
FxStatus fx_planes_read(const FxDrawing *drawing, uint32_t own_run, FxRectangle area,
                        FxError *error);

#endif
