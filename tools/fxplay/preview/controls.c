#include "tools/fxplay/preview/controls.h"

#include <math.h>
#include <string.h>

static void lay_out(FxControls *controls) {
    fx_layout(&controls->layout, controls->layout.window, controls->chrome, &controls->scene_info);
    if (!controls->is_dragging)
        controls->hover =
            fx_layout_spot(&controls->layout, &controls->scene_info, controls->x, controls->y);
}

void fx_controls_resize(FxControls *controls, FxWindowSize window) {
    controls->layout.window = window;
    lay_out(controls);
}

void fx_controls_start(FxControls *controls, FxWindowSize window, uint32_t frame) {
    controls->transport = fx_transport(&controls->scene_info.film, frame);
    controls->chrome = (FxChrome){.has_bar = true, .has_panel = true};
    controls->x = controls->y = -1;
    fx_controls_resize(controls, window);
}

void fx_controls_take_scene_info(FxControls *controls, const FxSceneInfo *scene_info,
                                 bool is_new_pack) {
    FxSceneInfo *own = &controls->scene_info;
    if (is_new_pack) {
        controls->is_dragging &= controls->hover.kind != FX_ON_SLIDER;
        if (scene_info->slider_count + scene_info->viewpoint_count <
            own->slider_count + own->viewpoint_count)
            controls->chrome.scroll = 0;
        if (controls->navigation.goal > scene_info->viewpoint_count)
            controls->navigation = (FxNavigation){0};
        *own = *scene_info;
    }
    own->film = scene_info->film;
    own->sound = scene_info->sound;
    memcpy(own->shot_starts, scene_info->shot_starts, sizeof own->shot_starts);
    fx_transport_refit(&controls->transport, &own->film);
    lay_out(controls);
}

static bool *switch_of(FxControls *controls, FxSwitch which) {
    bool *const switches[FX_SWITCH_COUNT] = {&controls->transport.loops,  &controls->is_muted,
                                             &controls->shows_guides,     &controls->shows_timings,
                                             &controls->chrome.has_panel, &controls->shows_help};
    return switches[which];
}

bool fx_controls_is_on(const FxControls *controls, FxSwitch which) {
    return *switch_of((FxControls *)controls, which) != (which == FX_SWITCH_SOUND);
}

static void toggle(FxControls *controls, FxSwitch which) {
    *switch_of(controls, which) ^= true;
}

bool fx_controls_is_playing(const FxControls *controls) {
    return !controls->transport.is_paused &&
           !(controls->is_dragging && controls->hover.kind == FX_ON_TIMELINE);
}

bool fx_controls_is_moving(const FxControls *controls) {
    return !controls->transport.is_paused || controls->is_dragging ||
           controls->navigation.is_flying;
}

/* A frame belongs to the shot that its midpoint is in. */
double fx_controls_shot_start(const FxControls *controls, uint32_t shot) {
    const FxTransport *transport = &controls->transport;
    if (shot >= controls->scene_info.shot_count)
        return transport->frames;
    return fmax(ceil(controls->scene_info.shot_starts[shot] * transport->rate - 0.5 - 1e-6), 0);
}

/* To the nearest start of a shot that lies that way, or else to that end of the film. */
static void jump_shot(FxControls *controls, bool is_forward) {
    const double now = fx_transport_frame(&controls->transport);
    double goal = is_forward ? INFINITY : 0;
    for (uint32_t shot = 0; shot < controls->scene_info.shot_count; shot++) {
        const double start = fx_controls_shot_start(controls, shot);
        if (is_forward ? start > now && start < goal : start < now)
            goal = start;
    }
    fx_transport_seek(&controls->transport, goal);
}

static bool on_moving_key(FxControls *controls, const FxInputEvent *input_event) {
    FxTransport *transport = &controls->transport;
    const int key = input_event->key;
    if (key == FX_KEY_LEFT || key == FX_KEY_RIGHT) {
        const double stride = input_event->is_shifted ? ceil(transport->rate) : 1;
        transport->is_paused = true;
        fx_transport_seek(transport, transport->position + (key == FX_KEY_LEFT ? -stride : stride));
    } else if (key == FX_KEY_UP || key == FX_KEY_DOWN) {
        jump_shot(controls, key == FX_KEY_DOWN);
    } else if (key == FX_KEY_HOME || key == FX_KEY_END) {
        transport->is_paused |= key == FX_KEY_END;
        fx_transport_seek(transport, key == FX_KEY_HOME ? 0 : transport->frames);
    }
    return key >= FX_KEY_LEFT;
}

static FxActions on_key(FxControls *controls, const FxInputEvent *input_event) {
    static const char switch_keys[FX_SWITCH_COUNT] = {'l', 'm', 'g', 't', 'p', 'h'};
    if (on_moving_key(controls, input_event) || input_event->is_repeat)
        return (FxActions){0};
    int key = input_event->key;
    if (key == FX_KEY_ESCAPE)
        key = controls->shows_help ? 'h' : controls->is_full_screen ? 'f' : 'q';
    key = key == '?' || key == '/' ? 'h' : key == 'r' ? '0' : key;
    for (int i = 0; i < FX_SWITCH_COUNT; i++)
        if (key == switch_keys[i])
            toggle(controls, (FxSwitch)i);
    if (key == ' ')
        fx_transport_toggle(&controls->transport);
    if (key >= '0' && (uint32_t)(key - '0') <= controls->scene_info.viewpoint_count)
        fx_navigation_fly_to(&controls->navigation, (uint32_t)(key - '0'));
    controls->chrome.has_bar ^= key == '\t';
    return (FxActions){key == 'q', key == 's', .toggles_full_screen = key == 'f'};
}

static FxActions drag(FxControls *controls, float across, float down) {
    const FxLayout *layout = &controls->layout;
    const FxSpot spot = controls->hover;
    if (spot.kind == FX_ON_STAGE && (across != 0 || down != 0))
        fx_navigation_orbit(&controls->navigation, across / layout->picture.height,
                            down / layout->picture.height);
    if (spot.kind == FX_ON_TIMELINE && layout->timeline.width > 0)
        fx_transport_seek(&controls->transport, (double)(controls->x - layout->timeline.x) /
                                                    layout->timeline.width *
                                                    controls->transport.frames);
    if (spot.kind != FX_ON_SLIDER || layout->sliders[spot.index].width == 0)
        return (FxActions){0};
    FxSlider *slider = &controls->scene_info.sliders[spot.index];
    const FxBox track = fx_layout_track(layout->sliders[spot.index], slider, spot.track);
    const bool has_changed =
        fx_slider_move(slider, spot.track, (controls->x - track.x) / track.width);
    return (FxActions){.changed = has_changed ? slider : NULL};
}

static FxActions on_press(FxControls *controls) {
    const FxSpot spot = controls->hover;
    if (controls->shows_help && spot.kind == FX_ON_STAGE)
        controls->shows_help = false;
    else if (spot.kind == FX_ON_PLAY)
        fx_transport_toggle(&controls->transport);
    else if (spot.kind == FX_ON_SWITCH)
        toggle(controls, (FxSwitch)spot.index);
    else if (spot.kind == FX_ON_VIEWPOINT)
        fx_navigation_fly_to(&controls->navigation, spot.index);
    FxSlider *slider = spot.kind == FX_ON_SLIDER ? &controls->scene_info.sliders[spot.index] : NULL;
    if (slider && slider->param.notation == FX_AS_BOOL) {
        fx_slider_move(slider, spot.track, 1 - slider->values[spot.track]);
        return (FxActions){.changed = slider, .finished = slider};
    }
    controls->is_dragging = spot.kind == FX_ON_STAGE || spot.kind == FX_ON_TIMELINE || slider;
    return drag(controls, 0, 0);
}

static FxActions on_release(FxControls *controls) {
    const bool held_slider = controls->is_dragging && controls->hover.kind == FX_ON_SLIDER;
    controls->is_dragging = false;
    return (FxActions){
        .finished = held_slider ? &controls->scene_info.sliders[controls->hover.index] : NULL};
}

static FxActions restore_slider(FxControls *controls) {
    if (controls->hover.kind != FX_ON_SLIDER || controls->is_dragging)
        return (FxActions){0};
    FxSlider *slider = &controls->scene_info.sliders[controls->hover.index];
    memcpy(slider->values, slider->param.values, sizeof slider->values);
    return (FxActions){.changed = slider, .finished = slider};
}

static void on_wheel(FxControls *controls, double notches) {
    if (controls->hover.kind == FX_ON_STAGE)
        fx_navigation_zoom(&controls->navigation, notches);
    else if (controls->hover.kind >= FX_ON_PANEL && notches > 0)
        controls->chrome.scroll -= controls->chrome.scroll > 0;
    else if (controls->hover.kind >= FX_ON_PANEL && notches < 0)
        controls->chrome.scroll += controls->layout.has_more_rows;
}

static FxActions on_pointer(FxControls *controls, const FxInputEvent *input_event) {
    const float across = input_event->x - controls->x;
    const float down = input_event->y - controls->y;
    controls->x = input_event->x;
    controls->y = input_event->y;
    lay_out(controls);
    if (input_event->kind == FX_INPUT_EVENT_PRESS)
        return on_press(controls);
    if (input_event->kind == FX_INPUT_EVENT_RELEASE)
        return on_release(controls);
    if (input_event->kind == FX_INPUT_EVENT_OTHER_PRESS)
        return restore_slider(controls);
    return controls->is_dragging ? drag(controls, across, down) : (FxActions){0};
}

FxActions fx_controls_apply(FxControls *controls, const FxInputEvent *input_event) {
    FxActions actions = {.quits = input_event->kind == FX_INPUT_EVENT_CLOSE};
    if (input_event->kind == FX_INPUT_EVENT_KEY)
        actions = on_key(controls, input_event);
    else if (input_event->kind == FX_INPUT_EVENT_WHEEL)
        on_wheel(controls, input_event->notches);
    else if (input_event->kind < FX_INPUT_EVENT_WHEEL)
        actions = on_pointer(controls, input_event);
    else if (input_event->kind == FX_INPUT_EVENT_LEAVE && !controls->is_dragging)
        controls->x = controls->y = -1;
    lay_out(controls);
    return actions;
}

void fx_controls_advance(FxControls *controls, double seconds, uint32_t shown) {
    fx_transport_advance(&controls->transport, fx_controls_is_playing(controls) ? seconds : 0,
                         shown);
    fx_navigation_advance(&controls->navigation, seconds);
}
