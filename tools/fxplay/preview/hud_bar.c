/* The bar under the picture: the timeline, the clock and the switches. */
#include "tools/fxplay/preview/hud.h"

#include <math.h>

enum {
    SHOT_HEIGHT = 16,
    SHOT_GAP = 2,
    MIN_TICK_GAP = 64,
};

static float place_of(const FxControls *controls, double position) {
    const FxBox timeline = controls->layout.timeline;
    return timeline.x + timeline.width * (float)fmin(position / controls->transport.frames, 1);
}

static void draw_shots(FxDrawList *draw_list, const FxControls *controls, float y) {
    const uint32_t count = controls->scene_info.shot_count ? controls->scene_info.shot_count : 1;
    const double position = controls->transport.position;
    for (uint32_t shot = 0; shot < count; shot++) {
        const double start = shot ? fx_controls_shot_start(controls, shot) : 0;
        const double end = fx_controls_shot_start(controls, shot + 1);
        const bool is_current = position >= start && position < end;
        const float x = place_of(controls, start);
        const float gap = end < controls->transport.frames ? SHOT_GAP : 0;
        const FxBox box = {x, y, place_of(controls, end) - x - gap, SHOT_HEIGHT};
        fx_draw_list_box(draw_list, box, 4,
                         is_current && count > 1 ? FX_COLOR_GROOVE : FX_COLOR_RAISED);
        if (count > 1 && box.width > 28)
            fx_draw_list_text(draw_list, (FxBox){x + 8, y, box.width - 10, box.height},
                              (FxLabelStyle){10.5F, is_current ? FX_COLOR_TEXT : FX_COLOR_DIM, 0},
                              box.width > 64 ? "Shot %u" : "%u", shot + 1);
    }
}

/* At round times. The numbers give way to the names of shots. */
static void draw_ticks(FxDrawList *draw_list, const FxControls *controls, float y) {
    const FxTransport *transport = &controls->transport;
    const double duration = transport->frames / transport->rate;
    const double least = duration * MIN_TICK_GAP / controls->layout.timeline.width;
    double gap = pow(10, floor(log10(least)));
    gap *= gap * 2 >= least ? 2 : gap * 5 >= least ? 5 : 10;
    const bool has_numbers = controls->scene_info.shot_count <= 1;
    const float height = has_numbers ? SHOT_HEIGHT : 3;
    for (int i = 1; (i + 0.1) * gap < duration; i++) {
        const float x = place_of(controls, i * gap * transport->rate);
        fx_draw_list_box(draw_list, (FxBox){x, y + SHOT_HEIGHT - height, 1, height}, 0,
                         has_numbers ? FX_COLOR_GROOVE : FX_COLOR_FAINT);
        if (has_numbers && (i + 0.7) * gap < duration)
            fx_draw_list_text(draw_list, (FxBox){x + 6, y, MIN_TICK_GAP - 8, SHOT_HEIGHT},
                              (FxLabelStyle){10.5F, FX_COLOR_DIM, 0}, "%gs", i * gap);
    }
}

static void draw_timeline(FxDrawList *draw_list, const FxHud *hud) {
    const FxControls *controls = hud->controls;
    const FxTransport *transport = &controls->transport;
    const float y = controls->layout.timeline.y + 7;
    draw_shots(draw_list, controls, y);
    draw_ticks(draw_list, controls, y);
    for (uint32_t i = 0; i < hud->render_thread->cached_count; i++) {
        const float from = place_of(controls, hud->render_thread->cached[i].from * transport->rate);
        const float to = place_of(controls, hud->render_thread->cached[i].to * transport->rate);
        fx_draw_list_box(draw_list, (FxBox){from, y + SHOT_HEIGHT + 3, fmaxf(to - from, 1), 2}, 1,
                         FX_COLOR_CACHED);
    }
    const FxBox timeline = controls->layout.timeline;
    if (controls->hover.kind == FX_ON_TIMELINE && !controls->is_dragging) {
        const float x = fminf(fmaxf(controls->x, timeline.x), timeline.x + timeline.width - 1);
        fx_draw_list_box(draw_list, (FxBox){x, y, 1, SHOT_HEIGHT}, 0, FX_COLOR_DIM);
    }
    const float x = place_of(controls, fx_transport_frame(transport) + 0.5);
    fx_draw_list_box(draw_list, (FxBox){x - 3, y - 3, 6, SHOT_HEIGHT + 6}, 3, FX_COLOR_CHROME);
    fx_draw_list_box(draw_list, (FxBox){x - 2, y - 3, 4, SHOT_HEIGHT + 6}, 2, FX_COLOR_ACCENT);
}

static void draw_play_button(FxDrawList *draw_list, const FxControls *controls) {
    const FxBox box = controls->layout.play;
    const float x = box.x + box.width / 2;
    const float y = box.y + box.height / 2;
    if (controls->hover.kind == FX_ON_PLAY)
        fx_draw_list_box(draw_list, box, 6, FX_COLOR_RAISED);
    if (!controls->transport.is_paused) {
        fx_draw_list_box(draw_list, (FxBox){x - 5, y - 6, 4, 12}, 1, FX_COLOR_TEXT);
        fx_draw_list_box(draw_list, (FxBox){x + 1, y - 6, 4, 12}, 1, FX_COLOR_TEXT);
        return;
    }
    /* Lines from the tip to the far side fill a triangle. */
    for (int i = -2; i <= 2; i++)
        fx_draw_list_line(draw_list, x + 5, y, x - 3.5F, y + 2.5F * (float)i, 2.6F, FX_COLOR_TEXT);
    fx_draw_list_line(draw_list, x - 3.5F, y - 5, x - 3.5F, y + 5, 2.6F, FX_COLOR_TEXT);
}

static void draw_clock(FxDrawList *draw_list, const FxControls *controls) {
    const uint32_t frame = fx_transport_frame(&controls->transport);
    const long long hundredths = (long long)(frame / controls->transport.rate * 100 + 1e-6);
    FxBox box = controls->layout.clock;
    const float taken =
        10 + fx_draw_list_text(draw_list, box, (FxLabelStyle){FX_TEXT_SIZE, FX_COLOR_TEXT, 0},
                               "%lld:%02lld.%02lld", hundredths / 6000, hundredths / 100 % 60,
                               hundredths % 100);
    box.x += taken;
    box.width -= taken;
    fx_draw_list_text(draw_list, box, (FxLabelStyle){FX_TEXT_SIZE, FX_COLOR_DIM, 0}, "%u / %u",
                      frame, controls->transport.frames);
}

static void draw_switches(FxDrawList *draw_list, const FxControls *controls) {
    static const char *const names[FX_SWITCH_COUNT] = {"Loop",    "Sound", "Guides",
                                                       "Timings", "Panel", "Help"};
    for (uint32_t i = 0; i < FX_SWITCH_COUNT; i++) {
        const FxBox box = controls->layout.switches[i];
        const bool is_on = fx_controls_is_on(controls, (FxSwitch)i);
        const bool is_hovered = controls->hover.kind == FX_ON_SWITCH && controls->hover.index == i;
        if (is_on)
            fx_draw_list_box(draw_list, box, 6, is_hovered ? FX_COLOR_GROOVE : FX_COLOR_RAISED);
        fx_draw_list_text(
            draw_list, box,
            (FxLabelStyle){12, is_on || is_hovered ? FX_COLOR_TEXT : FX_COLOR_DIM, 0.5F}, "%s",
            names[i]);
    }
}

void fx_hud_bar(FxDrawList *draw_list, const FxHud *hud) {
    const FxControls *controls = hud->controls;
    const FxBox bar = controls->layout.bar;
    if (bar.width == 0)
        return;
    fx_draw_list_box(draw_list, bar, 0, FX_COLOR_CHROME);
    fx_draw_list_box(draw_list, (FxBox){bar.x, bar.y, bar.width, 1}, 0, FX_COLOR_RAISED);
    draw_timeline(draw_list, hud);
    draw_play_button(draw_list, controls);
    draw_clock(draw_list, controls);
    draw_switches(draw_list, controls);
    fx_draw_list_text(
        draw_list, controls->layout.status,
        (FxLabelStyle){FX_SMALL_TEXT_SIZE, hud->is_compiling ? FX_COLOR_ACCENT : FX_COLOR_FAINT, 1},
        "%s", hud->is_compiling ? "compiling" : hud->status);
}
