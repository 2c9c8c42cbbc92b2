/* The panel beside the picture: viewpoints and sliders. */
#include "tools/fxplay/preview/hud.h"

#include <math.h>
#include <string.h>

enum {
    TITLE_HEIGHT = 22,
    HINT_ROWS = 3,
    HINT_ROW_HEIGHT = 15,
};

static void draw_viewpoint(FxDrawList *draw_list, const FxHud *hud, uint32_t number) {
    const FxControls *controls = hud->controls;
    const FxBox row = controls->layout.viewpoints[number];
    const bool is_chosen = controls->navigation.goal == number;
    const bool is_hovered =
        controls->hover.kind == FX_ON_VIEWPOINT && controls->hover.index == number;
    const bool is_in_shot = !number || (hud->picture && hud->picture->has_viewpoint[number - 1]);
    if (is_chosen || is_hovered)
        fx_draw_list_box(draw_list, (FxBox){row.x - 6, row.y + 1, row.width + 12, row.height - 2},
                         6, is_chosen ? FX_COLOR_RAISED : FX_COLOR_CARD);
    fx_draw_list_text(
        draw_list, (FxBox){row.x, row.y, 14, row.height},
        (FxLabelStyle){FX_SMALL_TEXT_SIZE, is_chosen ? FX_COLOR_ACCENT : FX_COLOR_FAINT, 0.5F},
        "%u", number);
    const uint32_t color = !is_in_shot ? FX_COLOR_FAINT : is_chosen ? FX_COLOR_TEXT : FX_COLOR_DIM;
    fx_draw_list_text(draw_list, (FxBox){row.x + 24, row.y, row.width - 24, row.height},
                      (FxLabelStyle){FX_TEXT_SIZE, color, 0}, "%s",
                      number ? controls->scene_info.viewpoints[number - 1] : "the shot's camera");
}

static void draw_track(FxDrawList *draw_list, FxBox box, const FxSlider *slider, uint32_t track,
                       bool is_hovered) {
    static const uint32_t channels[] = {0xe5686bffU, 0x6cc47fffU, 0x6c9cf0ffU, FX_COLOR_DIM};
    const float y = box.y + box.height / 2;
    const float place = (float)fx_slider_place(slider, track);
    const uint32_t color = slider->is_color             ? channels[track]
                           : fx_slider_is_moved(slider) ? FX_COLOR_ACCENT
                                                        : FX_COLOR_DIM;
    if (slider->param.notation == FX_AS_BOOL) {
        fx_draw_list_box(draw_list, (FxBox){box.x, y - 7, 28, 14}, 7,
                         place > 0 ? color : FX_COLOR_GROOVE);
        fx_draw_list_dot(draw_list, box.x + 7 + 14 * place, y, 5,
                         place > 0 ? FX_COLOR_CHROME : FX_COLOR_TEXT);
        return;
    }
    fx_draw_list_box(draw_list, (FxBox){box.x, y - 2, box.width, 4}, 2, FX_COLOR_GROOVE);
    fx_draw_list_box(draw_list, (FxBox){box.x, y - 2, box.width * place, 4}, 2, color);
    const float x = fminf(fmaxf(box.x + box.width * place, box.x + 4), box.x + box.width - 4);
    fx_draw_list_dot(draw_list, x, y, is_hovered ? 6 : 5, FX_COLOR_TEXT);
}

static void draw_slider(FxDrawList *draw_list, const FxControls *controls, uint32_t index) {
    const FxSlider *slider = &controls->scene_info.sliders[index];
    const FxBox row = controls->layout.sliders[index];
    FxBox title = {row.x, row.y + 2, row.width * 0.6F, TITLE_HEIGHT};
    const float taken =
        10 + fx_draw_list_text(draw_list, title, (FxLabelStyle){FX_TEXT_SIZE, FX_COLOR_TEXT, 0},
                               "%s", slider->param.name);
    title.x += taken;
    title.width = row.width - taken;
    if (slider->is_color) {
        uint32_t swatch = 0xff;
        for (uint32_t i = 0; i < 3; i++)
            swatch |= (uint32_t)lround(fx_slider_place(slider, i) * 255) << (24 - 8 * i);
        title.width -= 22;
        fx_draw_list_box(draw_list, (FxBox){row.x + row.width - 16, title.y + 3, 16, 16}, 5,
                         FX_COLOR_GROOVE);
        fx_draw_list_box(draw_list, (FxBox){row.x + row.width - 15, title.y + 4, 14, 14}, 4,
                         swatch);
    }
    fx_draw_list_text(
        draw_list, title,
        (FxLabelStyle){12, fx_slider_is_moved(slider) ? FX_COLOR_ACCENT : FX_COLOR_DIM, 1}, "%s",
        fx_slider_value(slider).text);
    const FxSpot hover = controls->hover;
    for (uint32_t track = 0; track < slider->param.width; track++)
        draw_track(draw_list, fx_layout_track(row, slider, track), slider, track,
                   hover.kind == FX_ON_SLIDER && hover.index == index && hover.track == track);
}

/* The param's own comment, while the pointer is on it. */
static void draw_hint(FxDrawList *draw_list, const FxControls *controls) {
    const FxLayout *layout = &controls->layout;
    const char *text = layout->has_more_rows || controls->chrome.scroll ? "Scroll for more." : "";
    if (controls->hover.kind == FX_ON_SLIDER) {
        const char *doc = controls->scene_info.sliders[controls->hover.index].param.doc;
        text =
            doc && *doc ? doc : "Letting go prints the line to paste. A right click puts it back.";
    }
    FxBox row = {layout->hint.x, layout->hint.y + 8, layout->hint.width, HINT_ROW_HEIGHT};
    for (int i = 1; i <= HINT_ROWS && *text; i++) {
        const size_t length =
            i < HINT_ROWS ? fx_text_row(text, FX_SMALL_TEXT_SIZE, row.width) : strlen(text);
        fx_draw_list_text(draw_list, row, (FxLabelStyle){FX_SMALL_TEXT_SIZE, FX_COLOR_DIM, 0},
                          "%.*s", (int)length, text);
        text += length + strspn(text + length, " \n");
        row.y += HINT_ROW_HEIGHT;
    }
}

void fx_hud_panel(FxDrawList *draw_list, const FxHud *hud) {
    const FxControls *controls = hud->controls;
    const FxLayout *layout = &controls->layout;
    if (layout->panel.width == 0)
        return;
    fx_draw_list_box(draw_list, layout->panel, 0, FX_COLOR_CHROME);
    fx_draw_list_box(draw_list, (FxBox){layout->panel.x, 0, 1, layout->panel.height}, 0,
                     FX_COLOR_RAISED);
    const FxLabelStyle heading = {10.5F, FX_COLOR_FAINT, 0};
    fx_draw_list_text(draw_list, layout->viewpoint_heading, heading, "VIEWPOINTS");
    fx_draw_list_text(draw_list, layout->slider_heading, heading, "PARAMS");
    for (uint32_t i = 0; i <= controls->scene_info.viewpoint_count; i++)
        if (layout->viewpoints[i].width > 0)
            draw_viewpoint(draw_list, hud, i);
    for (uint32_t i = 0; i < controls->scene_info.slider_count; i++)
        if (layout->sliders[i].width > 0)
            draw_slider(draw_list, controls, i);
    draw_hint(draw_list, controls);
}
