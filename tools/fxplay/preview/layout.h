/* Where the parts of the window are, and which of them a point is on. Lengths are in units, of
 * which a dense display has several pixels to one. */
#ifndef FX_TOOLS_FXPLAY_PREVIEW_LAYOUT_H
#define FX_TOOLS_FXPLAY_PREVIEW_LAYOUT_H

#include "api/picture.h"
#include "tools/fxplay/preview/scene_info.h"

enum {
    FX_BAR_HEIGHT = 72,
    FX_PANEL_WIDTH = 248,
    FX_MARGIN = 16,
};

typedef struct {
    float x, y, width, height;
} FxBox;

/* What the buttons of the bar turn on and off. */
typedef enum {
    FX_SWITCH_LOOP,
    FX_SWITCH_SOUND,
    FX_SWITCH_GUIDES,
    FX_SWITCH_TIMINGS,
    FX_SWITCH_PANEL,
    FX_SWITCH_HELP,
    FX_SWITCH_COUNT,
} FxSwitch;

typedef struct {
    uint32_t width, height; /* in pixels */
    float scale;            /* pixels to a unit */
} FxWindowSize;

typedef struct {
    bool has_bar, has_panel;
    uint32_t scroll; /* rows of the panel that are out of sight above it */
} FxChrome;

/* A part that is hidden, or for which there is no room, has no width. */
typedef struct {
    FxWindowSize window;
    FxBox stage;      /* what the bar and the panel leave */
    FxRectangle area; /* of the picture, in pixels: the film's shape, in the middle of the stage */
    FxBox picture;
    FxBox bar, timeline, play, clock, status, switches[FX_SWITCH_COUNT];
    FxBox panel, hint, viewpoint_heading, slider_heading;
    FxBox viewpoints[FX_MAX_VIEWPOINTS + 1]; /* the first is the shot's camera */
    FxBox sliders[FX_MAX_SLIDERS];
    bool has_more_rows; /* below the last that is shown */
} FxLayout;

void fx_layout(FxLayout *layout, FxWindowSize window, FxChrome chrome,
               const FxSceneInfo *scene_info);
/* Whether the panel has anything to show. */
bool fx_layout_needs_panel(const FxSceneInfo *scene_info);
/* The track of one component in a slider's row. */
FxBox fx_layout_track(FxBox row, const FxSlider *slider, uint32_t track);

typedef struct {
    enum {
        FX_ON_NOTHING,
        FX_ON_STAGE,
        FX_ON_TIMELINE,
        FX_ON_PLAY,
        FX_ON_SWITCH,
        FX_ON_PANEL,
        FX_ON_VIEWPOINT,
        FX_ON_SLIDER,
    } kind;
    uint32_t index, track;
} FxSpot;

FxSpot fx_layout_spot(const FxLayout *layout, const FxSceneInfo *scene_info, float x, float y);

#endif
