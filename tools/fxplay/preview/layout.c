#include "tools/fxplay/preview/layout.h"

#include <math.h>

enum {
    TIMELINE_HEIGHT = 34,
    BUTTON_HEIGHT = 26,
    CLOCK_WIDTH = 150,
    VIEWPOINT_HEIGHT = 26,
    SLIDER_HEIGHT = 46,
    TRACK_HEIGHT = 20,
    TRACK_GAP = 10,
    HINT_HEIGHT = 64,
    HEADING_HEIGHT = 26,
    /* A smaller window gives up the part, so that the picture keeps some room. */
    MIN_WIDTH_WITH_PANEL = 560,
    MIN_HEIGHT_WITH_BAR = 160,
};

static const float switch_widths[FX_SWITCH_COUNT] = {48, 56, 58, 64, 62, 46};

static bool holds(FxBox box, float x, float y) {
    return x >= box.x && x < box.x + box.width && y >= box.y && y < box.y + box.height;
}

bool fx_layout_needs_panel(const FxSceneInfo *scene_info) {
    return scene_info->slider_count || scene_info->viewpoint_count;
}

/* The switches go from the right, for as long as they leave the clock its room. */
static void lay_out_bar(FxLayout *layout, const FxSceneInfo *scene_info) {
    const FxBox bar = layout->bar;
    const float row = bar.y + TIMELINE_HEIGHT + 4;
    layout->timeline =
        (FxBox){FX_MARGIN, bar.y + 4, fmaxf(bar.width - 2 * FX_MARGIN, 1), TIMELINE_HEIGHT - 4};
    layout->play = (FxBox){FX_MARGIN - 6, row, 30, BUTTON_HEIGHT};
    layout->clock = (FxBox){FX_MARGIN + 32, row, CLOCK_WIDTH, BUTTON_HEIGHT};
    const float left = layout->clock.x + CLOCK_WIDTH;
    float right = bar.width - FX_MARGIN + 4;
    for (int i = FX_SWITCH_COUNT - 1; i >= 0 && right - switch_widths[i] - 4 >= left; i--) {
        if ((i == FX_SWITCH_SOUND && !scene_info->sound.rate) ||
            (i == FX_SWITCH_PANEL && !fx_layout_needs_panel(scene_info)))
            continue;
        right -= switch_widths[i] + 4;
        layout->switches[i] = (FxBox){right, row, switch_widths[i], BUTTON_HEIGHT};
    }
    layout->status = (FxBox){left, row, fmaxf(right - left - FX_MARGIN, 0), BUTTON_HEIGHT};
}

static void lay_out_panel(FxLayout *layout, const FxSceneInfo *scene_info, uint32_t scroll) {
    const FxBox panel = layout->panel;
    const float x = panel.x + FX_MARGIN;
    const float width = panel.width - 2 * FX_MARGIN;
    const float bottom = panel.height - HINT_HEIGHT;
    layout->hint = (FxBox){x, bottom, width, HINT_HEIGHT};
    const uint32_t viewpoints = scene_info->viewpoint_count ? scene_info->viewpoint_count + 1 : 0;
    float y = FX_MARGIN - 4;
    for (uint32_t row = scroll; row < viewpoints + scene_info->slider_count; row++) {
        const bool is_slider = row >= viewpoints;
        const float height = is_slider ? SLIDER_HEIGHT : VIEWPOINT_HEIGHT;
        const bool has_heading = row == scroll || row == viewpoints;
        y += (float)(has_heading ? HEADING_HEIGHT + (row > scroll ? FX_MARGIN : 0) : 0);
        layout->has_more_rows = y + height > bottom;
        if (layout->has_more_rows)
            return;
        if (has_heading)
            *(is_slider ? &layout->slider_heading : &layout->viewpoint_heading) =
                (FxBox){x, y - HEADING_HEIGHT, width, HEADING_HEIGHT - 4};
        *(is_slider ? &layout->sliders[row - viewpoints] : &layout->viewpoints[row]) =
            (FxBox){x, y, width, height};
        y += height;
    }
}

static FxRectangle fit_picture(const FxFilm *film, uint32_t width, uint32_t height) {
    const double scale = fmin((double)width / film->width, (double)height / film->height);
    const uint32_t across = (uint32_t)fmax(1, round(film->width * scale));
    const uint32_t down = (uint32_t)fmax(1, round(film->height * scale));
    return (FxRectangle){(width - across) / 2, (height - down) / 2, across, down};
}

void fx_layout(FxLayout *layout, FxWindowSize window, FxChrome chrome,
               const FxSceneInfo *scene_info) {
    const float scale = window.scale;
    const float width = (float)window.width / scale;
    const float height = (float)window.height / scale;
    const bool has_bar = chrome.has_bar && height >= MIN_HEIGHT_WITH_BAR;
    const bool has_panel = has_bar && chrome.has_panel && fx_layout_needs_panel(scene_info) &&
                           width >= MIN_WIDTH_WITH_PANEL;
    /* The edges fall between pixels. */
    const uint32_t across = window.width - (has_panel ? (uint32_t)(FX_PANEL_WIDTH * scale) : 0);
    const uint32_t down = window.height - (has_bar ? (uint32_t)(FX_BAR_HEIGHT * scale) : 0);
    const FxBox stage = {0, 0, (float)across / scale, (float)down / scale};
    const FxRectangle area = fit_picture(&scene_info->film, across, down);
    *layout = (FxLayout){window, stage, area,
                         .picture = {(float)area.x / scale, (float)area.y / scale,
                                     (float)area.width / scale, (float)area.height / scale}};
    if (has_bar) {
        layout->bar = (FxBox){0, stage.height, width, height - stage.height};
        lay_out_bar(layout, scene_info);
    }
    if (has_panel) {
        layout->panel = (FxBox){stage.width, 0, width - stage.width, stage.height};
        lay_out_panel(layout, scene_info, chrome.scroll);
    }
}

FxBox fx_layout_track(FxBox row, const FxSlider *slider, uint32_t track) {
    const float pitch = (row.width + TRACK_GAP) / (float)slider->param.width;
    return (FxBox){row.x + pitch * (float)track, row.y + row.height - TRACK_HEIGHT - 4,
                   pitch - TRACK_GAP, TRACK_HEIGHT};
}

static FxBox widen(FxBox box, float by) {
    return box.width > 0 ? (FxBox){box.x - by, box.y, box.width + 2 * by, box.height} : box;
}

static FxSpot spot_in_panel(const FxLayout *layout, const FxSceneInfo *scene_info, float x,
                            float y) {
    for (uint32_t i = 0; i <= scene_info->viewpoint_count; i++)
        if (holds(layout->viewpoints[i], x, y))
            return (FxSpot){FX_ON_VIEWPOINT, i, 0};
    for (uint32_t i = 0; i < scene_info->slider_count; i++) {
        const FxBox row = widen(layout->sliders[i], TRACK_GAP / 2.0F);
        if (holds(row, x, y))
            return (FxSpot){FX_ON_SLIDER, i,
                            (uint32_t)((x - row.x) / (row.width + 0.01F) *
                                       (float)scene_info->sliders[i].param.width)};
    }
    return (FxSpot){FX_ON_PANEL, 0, 0};
}

FxSpot fx_layout_spot(const FxLayout *layout, const FxSceneInfo *scene_info, float x, float y) {
    if (holds(layout->panel, x, y))
        return spot_in_panel(layout, scene_info, x, y);
    for (uint32_t i = 0; i < FX_SWITCH_COUNT; i++)
        if (holds(layout->switches[i], x, y))
            return (FxSpot){FX_ON_SWITCH, i, 0};
    return (FxSpot){.kind = holds(layout->play, x, y)                         ? FX_ON_PLAY
                            : holds(widen(layout->timeline, FX_MARGIN), x, y) ? FX_ON_TIMELINE
                            : holds(layout->stage, x, y)                      ? FX_ON_STAGE
                                                                              : FX_ON_NOTHING};
}
