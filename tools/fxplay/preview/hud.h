/* What the window shows beside the picture and over it, as a draw list. */
#ifndef FX_TOOLS_FXPLAY_PREVIEW_HUD_H
#define FX_TOOLS_FXPLAY_PREVIEW_HUD_H

#include "tools/fxplay/preview/controls.h"
#include "tools/fxplay/preview/draw_list.h"
#include "tools/fxplay/preview/render_thread.h"

typedef struct {
    const FxControls *controls;
    const FxRenderThreadState *render_thread;
    const FxPicture *picture; /* on show, or null */
    const char *status;       /* the device, the tier and how they fare */
    const char *toast;        /* or empty */
    const char *problem;      /* why the picture is stale, or empty */
    bool is_compiling;
} FxHud;

/* In this order, from back to front. */
void fx_hud_guides(FxDrawList *draw_list, const FxHud *hud);
void fx_hud_cards(FxDrawList *draw_list, const FxHud *hud);
void fx_hud_problem(FxDrawList *draw_list, FxBox stage, const char *problem, bool has_picture);
void fx_hud_bar(FxDrawList *draw_list, const FxHud *hud);
void fx_hud_panel(FxDrawList *draw_list, const FxHud *hud);
void fx_hud_help(FxDrawList *draw_list, const FxHud *hud);

/* Parts of the cards, which also serve before there is a scene. A toast is at the box's foot. */
void fx_hud_toast(FxDrawList *draw_list, FxBox box, const char *text);
void fx_hud_waiting(FxDrawList *draw_list, FxBox stage, const char *what, const char *remark);

#endif
