/* What the window shows beside the picture and over it, as a sketch. */
#ifndef FX_TOOLS_FXPLAY_PREVIEW_HUD_H
#define FX_TOOLS_FXPLAY_PREVIEW_HUD_H

#include "tools/fxplay/preview/controls.h"
#include "tools/fxplay/preview/painter.h"
#include "tools/fxplay/preview/sketch.h"

typedef struct {
    const FxControls *controls;
    const FxPainterState *painter;
    const FxPicture *picture; /* on show, or null */
    const char *status;       /* the device, the tier and how they fare */
    const char *toast;        /* or empty */
    const char *problem;      /* why the picture is stale, or empty */
    bool is_compiling;
} FxHud;

/* In this order, from back to front. */
void fx_hud_guides(FxSketch *sketch, const FxHud *hud);
void fx_hud_cards(FxSketch *sketch, const FxHud *hud);
void fx_hud_problem(FxSketch *sketch, FxBox stage, const char *problem, bool has_picture);
void fx_hud_bar(FxSketch *sketch, const FxHud *hud);
void fx_hud_panel(FxSketch *sketch, const FxHud *hud);
void fx_hud_help(FxSketch *sketch, const FxHud *hud);

/* Parts of the cards, which also serve before there is a scene. A toast is at the box's foot. */
void fx_hud_toast(FxSketch *sketch, FxBox box, const char *text);
void fx_hud_waiting(FxSketch *sketch, FxBox stage, const char *what, const char *remark);

#endif
