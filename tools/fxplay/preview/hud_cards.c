/* What floats over the picture: guides, timings, progress, notices and help. */
#include "tools/fxplay/preview/hud.h"

#include <math.h>
#include <stdio.h>

enum {
    PADDING = 14,
    ROW = 20,
    PILL_HEIGHT = 30,
};

void fx_hud_guides(FxDrawList *draw_list, const FxHud *hud) {
    static const struct {
        const char *name;
        uint32_t color;
    } roles[FX_GUIDE_ROLE_COUNT] = {{"emitters", 0x5fd39aff},
                                    {"forces", 0xc792ffff},
                                    {"paths", 0xffd166ff},
                                    {"obstacles", 0xff7f6bff}};
    if (!hud->controls->shows_guides || !hud->picture || !hud->picture->request.wants_guides)
        return;
    const FxBox picture = hud->controls->layout.picture;
    const FxGuides *guides = &hud->picture->guides;
    const float x = picture.x + picture.width / 2;
    const float y = picture.y + picture.height / 2;
    const float unit = picture.height;
    bool is_present[FX_GUIDE_ROLE_COUNT] = {0};
    for (const FxGuideLine *line = guides->lines; line < guides->lines + guides->count; line++) {
        fx_draw_list_line(draw_list, x + line->from[0] * unit, y + line->from[1] * unit,
                          x + line->to[0] * unit, y + line->to[1] * unit, 1,
                          roles[line->role].color);
        is_present[line->role] = true;
    }
    const FxLabelStyle style = {FX_SMALL_TEXT_SIZE, FX_COLOR_DIM, 0};
    static const char nothing[] = "no guides in view";
    float width = guides->count ? 8 : fx_text_width(nothing, style.size) + 24;
    for (int i = 0; i < FX_GUIDE_ROLE_COUNT; i++)
        width += is_present[i] ? 28 + fx_text_width(roles[i].name, style.size) : 0;
    const FxBox stage = hud->controls->layout.stage;
    FxBox legend = {stage.width - width - 12, 12, width, 26};
    fx_draw_list_card(draw_list, legend);
    legend.x += 12;
    if (!guides->count)
        fx_draw_list_text(draw_list, legend, style, "%s", nothing);
    for (int i = 0; i < FX_GUIDE_ROLE_COUNT; i++) {
        if (!is_present[i])
            continue;
        fx_draw_list_dot(draw_list, legend.x + 3, legend.y + legend.height / 2, 3, roles[i].color);
        legend.x += 12;
        legend.x += 16 + fx_draw_list_text(draw_list, legend, style, "%s", roles[i].name);
    }
}

static void draw_timing(FxDrawList *draw_list, FxBox row, const char *name, double seconds,
                        FxLabelStyle style) {
    fx_draw_list_text(draw_list, (FxBox){row.x, row.y, row.width - 62, row.height}, style, "%s",
                      name);
    style.align = 1;
    fx_draw_list_text(draw_list, row, style, seconds < 0.1 ? "%.2f ms" : "%.0f ms", seconds * 1000);
}

static void draw_timings(FxDrawList *draw_list, const FxTimings *timings) {
    static const uint32_t inks[] = {0x6c9cf0ff, FX_COLOR_CACHED};
    const FxBox card = {12, 12, 264, (float)(2 * PADDING + (2 + timings->count) * ROW + 2)};
    fx_draw_list_card(draw_list, card);
    FxBox row = {card.x + PADDING + 12, card.y + PADDING - 4, card.width - 2 * PADDING - 12, ROW};
    const double totals[] = {timings->frame_seconds, timings->step_seconds};
    char names[2][40] = {"Picture"};
    const double steps = round(timings->steps * 10) / 10;
    snprintf(names[1], sizeof names[1], "Simulation, %.6g step%s", steps, steps == 1 ? "" : "s");
    for (int i = 1; i >= 0; i--) {
        fx_draw_list_dot(draw_list, row.x - 9, row.y + ROW / 2.0F, 3, inks[i]);
        draw_timing(draw_list, row, names[i], totals[i], (FxLabelStyle){12, FX_COLOR_TEXT, 0});
        row.y += ROW;
    }
    row.y += 6;
    row.x -= 12;
    row.width += 12;
    for (const FxTimedPass *pass = timings->passes; pass < timings->passes + timings->count;
         pass++) {
        const float share = (float)(pass->seconds / timings->passes[0].seconds);
        draw_timing(draw_list, row, pass->name, pass->seconds,
                    (FxLabelStyle){FX_SMALL_TEXT_SIZE, FX_COLOR_DIM, 0});
        fx_draw_list_box(draw_list, (FxBox){row.x, row.y + ROW - 2, fmaxf(row.width * share, 1), 1},
                         0, inks[pass->is_simulation]);
        row.y += ROW;
    }
}

static void draw_progress(FxDrawList *draw_list, const FxRenderThreadState *state, FxBox card) {
    const float done =
        state->goal > state->first_step
            ? (float)(state->step - state->first_step) / (float)(state->goal - state->first_step)
            : 1;
    fx_draw_list_card(draw_list, card);
    const FxBox row = {card.x + PADDING, card.y + 8, card.width - 2 * PADDING, ROW};
    fx_draw_list_text(draw_list, row, (FxLabelStyle){12, FX_COLOR_TEXT, 0}, "Simulating");
    fx_draw_list_text(draw_list, row, (FxLabelStyle){FX_SMALL_TEXT_SIZE, FX_COLOR_DIM, 1},
                      "%u / %u", state->step, state->goal);
    const FxBox track = {row.x, row.y + ROW + 4, row.width, 4};
    fx_draw_list_box(draw_list, track, 2, FX_COLOR_GROOVE);
    fx_draw_list_box(draw_list,
                     (FxBox){track.x, track.y, fmaxf(track.width * fminf(done, 1), 4), 4}, 2,
                     FX_COLOR_ACCENT);
}

void fx_hud_toast(FxDrawList *draw_list, FxBox box, const char *text) {
    const float width = fminf(fx_text_width(text, 12), box.width - 4 * FX_MARGIN);
    const FxBox row = {(box.width - width) / 2, box.height - FX_MARGIN - PILL_HEIGHT, width,
                       PILL_HEIGHT};
    fx_draw_list_card(draw_list, (FxBox){row.x - PADDING, row.y, width + 2 * PADDING, row.height});
    fx_draw_list_text(draw_list, row, (FxLabelStyle){12, FX_COLOR_TEXT, 0}, "%s", text);
}

void fx_hud_waiting(FxDrawList *draw_list, FxBox stage, const char *what, const char *remark) {
    FxBox row = {0, stage.height / 2 - 26, stage.width, 26};
    fx_draw_list_text(draw_list, row, (FxLabelStyle){16, FX_COLOR_TEXT, 0.5F}, "%s", what);
    row.y += row.height;
    fx_draw_list_text(draw_list, row, (FxLabelStyle){12, FX_COLOR_DIM, 0.5F}, "%s", remark);
}

void fx_hud_cards(FxDrawList *draw_list, const FxHud *hud) {
    FxBox stage = hud->controls->layout.stage;
    if (!hud->picture && !*hud->problem && !hud->render_thread->is_catching_up)
        fx_hud_waiting(draw_list, stage, "Preparing the first picture", "H lists the keys.");
    if (hud->controls->shows_timings && !*hud->problem)
        draw_timings(draw_list, &hud->render_thread->timings);
    if (hud->render_thread->is_catching_up) {
        const float width = fminf(280, stage.width - 2 * FX_MARGIN);
        draw_progress(draw_list, hud->render_thread,
                      (FxBox){(stage.width - width) / 2, stage.height - FX_MARGIN - 48, width, 48});
        stage.height -= 56;
    }
    if (*hud->toast)
        fx_hud_toast(draw_list, stage, hud->toast);
}

void fx_hud_help(FxDrawList *draw_list, const FxHud *hud) {
    enum {
        ROWS = 9,
        KEY_WIDTH = 84,
        COLUMN_WIDTH = 276,
    };
    static const char *const entries[2 * ROWS][2] = {
        {"Space", "play or pause"},
        {"Left, Right", "a frame; with Shift, a second"},
        {"Up, Down", "the shot before, or after"},
        {"Home, End", "the first frame, or the last"},
        {"Drag", "orbit, or scrub the timeline"},
        {"Wheel", "zoom"},
        {"1 to 9", "fly to a viewpoint"},
        {"0 or R", "back to the shot's camera"},
        {"Right click", "put a slider back"},
        {"L", "loop"},
        {"M", "mute"},
        {"G", "guides: emitters, forces, paths"},
        {"T", "timings of passes"},
        {"P", "panel of params and viewpoints"},
        {"S", "save this frame as a PNG"},
        {"Tab, F", "picture alone; full screen"},
        {"H", "this help"},
        {"Q or Esc", "quit"},
    };
    if (!hud->controls->shows_help)
        return;
    const FxWindowSize window = hud->controls->layout.window;
    const FxBox stage = hud->controls->layout.stage;
    const float width = 2 * COLUMN_WIDTH + 48;
    const float height = ROWS * 24 + 92;
    const float room = stage.width >= width ? stage.width : (float)window.width / window.scale;
    const FxBox card = {fmaxf((room - width) / 2, 0), fmaxf((stage.height - height) / 2, 0), width,
                        height};
    fx_draw_list_card(draw_list, card);
    const FxBox head = {card.x + 24, card.y + 18, width - 48, 24};
    fx_draw_list_text(draw_list, head, (FxLabelStyle){16, FX_COLOR_TEXT, 0}, "Keys and mouse");
    fx_draw_list_text(draw_list, head, (FxLabelStyle){12, FX_COLOR_DIM, 1},
                      "Save the scene to see the change here.");
    fx_draw_list_box(draw_list, (FxBox){head.x, head.y + 36, head.width, 1}, 0, FX_COLOR_GROOVE);
    for (int i = 0; i < 2 * ROWS; i++) {
        const int column = i / ROWS;
        const float x = head.x + (float)(column * (COLUMN_WIDTH + 8));
        const float y = head.y + 48 + (float)(i % ROWS * 24);
        fx_draw_list_text(draw_list, (FxBox){x, y, KEY_WIDTH, 24},
                          (FxLabelStyle){12, FX_COLOR_ACCENT, 0}, "%s", entries[i][0]);
        fx_draw_list_text(draw_list, (FxBox){x + KEY_WIDTH, y, COLUMN_WIDTH - KEY_WIDTH, 24},
                          (FxLabelStyle){12, FX_COLOR_TEXT, 0}, "%s", entries[i][1]);
    }
}
