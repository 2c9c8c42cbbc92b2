/* The panel beside the picture: viewpoints and sliders. */
#include "tools/fxplay/preview/hud.h"

#include <math.h>
#include <string.h>

enum {
    TITLE_HEIGHT = 22,
    HINT_ROWS = 3,
    HINT_ROW_HEIGHT = 15,
};

static void draw_viewpoint(FxSketch *sketch, const FxHud *hud, uint32_t number) {
    const FxControls *controls = hud->controls;
    const FxBox row = controls->layout.viewpoints[number];
    const bool is_chosen = controls->flight.goal == number;
    const bool is_hovered =
        controls->hover.kind == FX_ON_VIEWPOINT && controls->hover.index == number;
    const bool is_in_shot = !number || (hud->picture && hud->picture->has_viewpoint[number - 1]);
    if (is_chosen || is_hovered)
        fx_sketch_box(sketch, (FxBox){row.x - 6, row.y + 1, row.width + 12, row.height - 2}, 6,
                      is_chosen ? FX_INK_RAISED : FX_INK_CARD);
    fx_sketch_text(
        sketch, (FxBox){row.x, row.y, 14, row.height},
        (FxLettering){FX_SMALL_TEXT_SIZE, is_chosen ? FX_INK_ACCENT : FX_INK_FAINT, 0.5F}, "%u",
        number);
    const uint32_t ink = !is_in_shot ? FX_INK_FAINT : is_chosen ? FX_INK_TEXT : FX_INK_DIM;
    fx_sketch_text(sketch, (FxBox){row.x + 24, row.y, row.width - 24, row.height},
                   (FxLettering){FX_TEXT_SIZE, ink, 0}, "%s",
                   number ? controls->facts.viewpoints[number - 1] : "the shot's camera");
}

static void draw_track(FxSketch *sketch, FxBox box, const FxSlider *slider, uint32_t track,
                       bool is_hovered) {
    static const uint32_t channels[] = {0xe5686bffU, 0x6cc47fffU, 0x6c9cf0ffU, FX_INK_DIM};
    const float y = box.y + box.height / 2;
    const float place = (float)fx_slider_place(slider, track);
    const uint32_t ink = slider->is_color             ? channels[track]
                         : fx_slider_is_moved(slider) ? FX_INK_ACCENT
                                                      : FX_INK_DIM;
    if (slider->param.notation == FX_AS_BOOL) {
        fx_sketch_box(sketch, (FxBox){box.x, y - 7, 28, 14}, 7, place > 0 ? ink : FX_INK_GROOVE);
        fx_sketch_dot(sketch, box.x + 7 + 14 * place, y, 5,
                      place > 0 ? FX_INK_CHROME : FX_INK_TEXT);
        return;
    }
    fx_sketch_box(sketch, (FxBox){box.x, y - 2, box.width, 4}, 2, FX_INK_GROOVE);
    fx_sketch_box(sketch, (FxBox){box.x, y - 2, box.width * place, 4}, 2, ink);
    const float x = fminf(fmaxf(box.x + box.width * place, box.x + 4), box.x + box.width - 4);
    fx_sketch_dot(sketch, x, y, is_hovered ? 6 : 5, FX_INK_TEXT);
}

static void draw_slider(FxSketch *sketch, const FxControls *controls, uint32_t index) {
    const FxSlider *slider = &controls->facts.sliders[index];
    const FxBox row = controls->layout.sliders[index];
    FxBox title = {row.x, row.y + 2, row.width * 0.6F, TITLE_HEIGHT};
    const float taken =
        10 + fx_sketch_text(sketch, title, (FxLettering){FX_TEXT_SIZE, FX_INK_TEXT, 0}, "%s",
                            slider->param.name);
    title.x += taken;
    title.width = row.width - taken;
    if (slider->is_color) {
        uint32_t swatch = 0xff;
        for (uint32_t i = 0; i < 3; i++)
            swatch |= (uint32_t)lround(fx_slider_place(slider, i) * 255) << (24 - 8 * i);
        title.width -= 22;
        fx_sketch_box(sketch, (FxBox){row.x + row.width - 16, title.y + 3, 16, 16}, 5,
                      FX_INK_GROOVE);
        fx_sketch_box(sketch, (FxBox){row.x + row.width - 15, title.y + 4, 14, 14}, 4, swatch);
    }
    fx_sketch_text(sketch, title,
                   (FxLettering){12, fx_slider_is_moved(slider) ? FX_INK_ACCENT : FX_INK_DIM, 1},
                   "%s", fx_slider_value(slider).text);
    const FxSpot hover = controls->hover;
    for (uint32_t track = 0; track < slider->param.width; track++)
        draw_track(sketch, fx_layout_track(row, slider, track), slider, track,
                   hover.kind == FX_ON_SLIDER && hover.index == index && hover.track == track);
}

/* The param's own comment, while the pointer is on it. */
static void draw_hint(FxSketch *sketch, const FxControls *controls) {
    const FxLayout *layout = &controls->layout;
    const char *text = layout->has_more_rows || controls->chrome.scroll ? "Scroll for more." : "";
    if (controls->hover.kind == FX_ON_SLIDER) {
        const char *doc = controls->facts.sliders[controls->hover.index].param.doc;
        text =
            doc && *doc ? doc : "Letting go prints the line to paste. A right click puts it back.";
    }
    FxBox row = {layout->hint.x, layout->hint.y + 8, layout->hint.width, HINT_ROW_HEIGHT};
    for (int i = 1; i <= HINT_ROWS && *text; i++) {
        const size_t length =
            i < HINT_ROWS ? fx_text_row(text, FX_SMALL_TEXT_SIZE, row.width) : strlen(text);
        fx_sketch_text(sketch, row, (FxLettering){FX_SMALL_TEXT_SIZE, FX_INK_DIM, 0}, "%.*s",
                       (int)length, text);
        text += length + strspn(text + length, " \n");
        row.y += HINT_ROW_HEIGHT;
    }
}

void fx_hud_panel(FxSketch *sketch, const FxHud *hud) {
    const FxControls *controls = hud->controls;
    const FxLayout *layout = &controls->layout;
    if (layout->panel.width == 0)
        return;
    fx_sketch_box(sketch, layout->panel, 0, FX_INK_CHROME);
    fx_sketch_box(sketch, (FxBox){layout->panel.x, 0, 1, layout->panel.height}, 0, FX_INK_RAISED);
    const FxLettering heading = {10.5F, FX_INK_FAINT, 0};
    fx_sketch_text(sketch, layout->viewpoint_heading, heading, "VIEWPOINTS");
    fx_sketch_text(sketch, layout->slider_heading, heading, "PARAMS");
    for (uint32_t i = 0; i <= controls->facts.viewpoint_count; i++)
        if (layout->viewpoints[i].width > 0)
            draw_viewpoint(sketch, hud, i);
    for (uint32_t i = 0; i < controls->facts.slider_count; i++)
        if (layout->sliders[i].width > 0)
            draw_slider(sketch, controls, i);
    draw_hint(sketch, controls);
}
