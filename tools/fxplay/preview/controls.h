/* What keys and the mouse do, apart from any window or renderer. */
#ifndef FX_TOOLS_FXPLAY_PREVIEW_CONTROLS_H
#define FX_TOOLS_FXPLAY_PREVIEW_CONTROLS_H

#include "tools/fxplay/preview/layout.h"
#include "tools/fxplay/preview/navigation.h"
#include "tools/fxplay/preview/transport.h"

/* Other keys are their characters, without Shift. */
enum {
    FX_KEY_ESCAPE = 27,
    FX_KEY_LEFT = 256,
    FX_KEY_RIGHT,
    FX_KEY_UP,
    FX_KEY_DOWN,
    FX_KEY_HOME,
    FX_KEY_END,
};

typedef struct {
    enum {
        FX_INPUT_EVENT_KEY,
        FX_INPUT_EVENT_MOVE,
        FX_INPUT_EVENT_PRESS,
        FX_INPUT_EVENT_RELEASE,
        FX_INPUT_EVENT_OTHER_PRESS, /* of the right button */
        FX_INPUT_EVENT_WHEEL,
        FX_INPUT_EVENT_LEAVE, /* the pointer, of the window */
        FX_INPUT_EVENT_CLOSE,
        FX_INPUT_EVENT_EXPOSE,
    } kind;
    int key;
    bool is_shifted, is_repeat;
    float x, y; /* in units, for a move or a button */
    double notches;
} FxInputEvent;

/* What is left for the window to do. */
typedef struct {
    bool quits, takes_screenshot, toggles_full_screen;
    const FxSlider *changed;  /* to be set */
    const FxSlider *finished; /* to be printed */
} FxActions;

typedef struct {
    FxSceneInfo scene_info;
    FxLayout layout;
    FxTransport transport;
    FxNavigation navigation;
    FxChrome chrome;
    bool is_muted, shows_guides, shows_timings, shows_help, is_full_screen;
    float x, y;   /* of the pointer */
    FxSpot hover; /* what it is on, or is dragging */
    bool is_dragging;
} FxControls;

/* `scene_info` must be filled in. */
void fx_controls_start(FxControls *controls, FxWindowSize window, uint32_t frame);
void fx_controls_resize(FxControls *controls, FxWindowSize window);
/* For the same pack, after a param has been set, the sliders stay as they are. */
void fx_controls_take_scene_info(FxControls *controls, const FxSceneInfo *scene_info,
                                 bool is_new_pack);

FxActions fx_controls_apply(FxControls *controls, const FxInputEvent *input_event);
/* Real time passes. `shown` is the frame on the screen. */
void fx_controls_advance(FxControls *controls, double seconds, uint32_t shown);

bool fx_controls_is_on(const FxControls *controls, FxSwitch which);
/* Whether the playhead runs by itself, as it does unless it is paused or held by the mouse. */
bool fx_controls_is_playing(const FxControls *controls);
/* Whether the next picture is likely to be replaced at once. */
bool fx_controls_is_moving(const FxControls *controls);
/* The first frame of a shot; for the one after the last, the number of frames. */
double fx_controls_shot_start(const FxControls *controls, uint32_t shot);

#endif
