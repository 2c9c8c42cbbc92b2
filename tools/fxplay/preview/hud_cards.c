/* What floats over the picture: guides, timings, progress, notices and help. */
#include "tools/fxplay/preview/hud.h"

#include <math.h>
#include <stdio.h>

enum {
    PADDING = 14,
    ROW = 20,
    PILL_HEIGHT = 30,
};

void fx_hud_guides(FxSketch *sketch, const FxHud *hud) {
    static const struct {
        const char *name;
        uint32_t ink;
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
        fx_sketch_line(sketch, x + line->from[0] * unit, y + line->from[1] * unit,
                       x + line->to[0] * unit, y + line->to[1] * unit, 1, roles[line->role].ink);
        is_present[line->role] = true;
    }
    const FxLettering lettering = {FX_SMALL_TEXT_SIZE, FX_INK_DIM, 0};
    static const char nothing[] = "no guides in view";
    float width = guides->count ? 8 : fx_text_width(nothing, lettering.size) + 24;
    for (int i = 0; i < FX_GUIDE_ROLE_COUNT; i++)
        width += is_present[i] ? 28 + fx_text_width(roles[i].name, lettering.size) : 0;
    const FxBox stage = hud->controls->layout.stage;
    FxBox legend = {stage.width - width - 12, 12, width, 26};
    fx_sketch_card(sketch, legend);
    legend.x += 12;
    if (!guides->count)
        fx_sketch_text(sketch, legend, lettering, "%s", nothing);
    for (int i = 0; i < FX_GUIDE_ROLE_COUNT; i++) {
        if (!is_present[i])
            continue;
        fx_sketch_dot(sketch, legend.x + 3, legend.y + legend.height / 2, 3, roles[i].ink);
        legend.x += 12;
        legend.x += 16 + fx_sketch_text(sketch, legend, lettering, "%s", roles[i].name);
    }
}

static void draw_timing(FxSketch *sketch, FxBox row, const char *name, double seconds,
                        FxLettering lettering) {
    fx_sketch_text(sketch, (FxBox){row.x, row.y, row.width - 62, row.height}, lettering, "%s",
                   name);
    lettering.align = 1;
    fx_sketch_text(sketch, row, lettering, seconds < 0.1 ? "%.2f ms" : "%.0f ms", seconds * 1000);
}

static void draw_timings(FxSketch *sketch, const FxTimings *timings) {
    static const uint32_t inks[] = {0x6c9cf0ff, FX_INK_CACHED};
    const FxBox card = {12, 12, 264, (float)(2 * PADDING + (2 + timings->count) * ROW + 2)};
    fx_sketch_card(sketch, card);
    FxBox row = {card.x + PADDING + 12, card.y + PADDING - 4, card.width - 2 * PADDING - 12, ROW};
    const double totals[] = {timings->frame_seconds, timings->step_seconds};
    char names[2][40] = {"Picture"};
    const double steps = round(timings->steps * 10) / 10;
    snprintf(names[1], sizeof names[1], "Simulation, %.6g step%s", steps, steps == 1 ? "" : "s");
    for (int i = 1; i >= 0; i--) {
        fx_sketch_dot(sketch, row.x - 9, row.y + ROW / 2.0F, 3, inks[i]);
        draw_timing(sketch, row, names[i], totals[i], (FxLettering){12, FX_INK_TEXT, 0});
        row.y += ROW;
    }
    row.y += 6;
    row.x -= 12;
    row.width += 12;
    for (const FxTimedPass *pass = timings->passes; pass < timings->passes + timings->count;
         pass++) {
        const float share = (float)(pass->seconds / timings->passes[0].seconds);
        draw_timing(sketch, row, pass->name, pass->seconds,
                    (FxLettering){FX_SMALL_TEXT_SIZE, FX_INK_DIM, 0});
        fx_sketch_box(sketch, (FxBox){row.x, row.y + ROW - 2, fmaxf(row.width * share, 1), 1}, 0,
                      inks[pass->is_simulation]);
        row.y += ROW;
    }
}

static void draw_progress(FxSketch *sketch, const FxPainterState *state, FxBox card) {
    const float done =
        state->goal > state->first_step
            ? (float)(state->step - state->first_step) / (float)(state->goal - state->first_step)
            : 1;
    fx_sketch_card(sketch, card);
    const FxBox row = {card.x + PADDING, card.y + 8, card.width - 2 * PADDING, ROW};
    fx_sketch_text(sketch, row, (FxLettering){12, FX_INK_TEXT, 0}, "Simulating");
    fx_sketch_text(sketch, row, (FxLettering){FX_SMALL_TEXT_SIZE, FX_INK_DIM, 1}, "%u / %u",
                   state->step, state->goal);
    const FxBox track = {row.x, row.y + ROW + 4, row.width, 4};
    fx_sketch_box(sketch, track, 2, FX_INK_GROOVE);
    fx_sketch_box(sketch, (FxBox){track.x, track.y, fmaxf(track.width * fminf(done, 1), 4), 4}, 2,
                  FX_INK_ACCENT);
}

void fx_hud_toast(FxSketch *sketch, FxBox box, const char *text) {
    const float width = fminf(fx_text_width(text, 12), box.width - 4 * FX_MARGIN);
    const FxBox row = {(box.width - width) / 2, box.height - FX_MARGIN - PILL_HEIGHT, width,
                       PILL_HEIGHT};
    fx_sketch_card(sketch, (FxBox){row.x - PADDING, row.y, width + 2 * PADDING, row.height});
    fx_sketch_text(sketch, row, (FxLettering){12, FX_INK_TEXT, 0}, "%s", text);
}

void fx_hud_waiting(FxSketch *sketch, FxBox stage, const char *what, const char *remark) {
    FxBox row = {0, stage.height / 2 - 26, stage.width, 26};
    fx_sketch_text(sketch, row, (FxLettering){16, FX_INK_TEXT, 0.5F}, "%s", what);
    row.y += row.height;
    fx_sketch_text(sketch, row, (FxLettering){12, FX_INK_DIM, 0.5F}, "%s", remark);
}

void fx_hud_cards(FxSketch *sketch, const FxHud *hud) {
    FxBox stage = hud->controls->layout.stage;
    if (!hud->picture && !*hud->problem && !hud->painter->is_catching_up)
        fx_hud_waiting(sketch, stage, "Preparing the first picture", "H lists the keys.");
    if (hud->controls->shows_timings && !*hud->problem)
        draw_timings(sketch, &hud->painter->timings);
    if (hud->painter->is_catching_up) {
        const float width = fminf(280, stage.width - 2 * FX_MARGIN);
        draw_progress(sketch, hud->painter,
                      (FxBox){(stage.width - width) / 2, stage.height - FX_MARGIN - 48, width, 48});
        stage.height -= 56;
    }
    if (*hud->toast)
        fx_hud_toast(sketch, stage, hud->toast);
}

void fx_hud_help(FxSketch *sketch, const FxHud *hud) {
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
    fx_sketch_card(sketch, card);
    const FxBox head = {card.x + 24, card.y + 18, width - 48, 24};
    fx_sketch_text(sketch, head, (FxLettering){16, FX_INK_TEXT, 0}, "Keys and mouse");
    fx_sketch_text(sketch, head, (FxLettering){12, FX_INK_DIM, 1},
                   "Save the scene to see the change here.");
    fx_sketch_box(sketch, (FxBox){head.x, head.y + 36, head.width, 1}, 0, FX_INK_GROOVE);
    for (int i = 0; i < 2 * ROWS; i++) {
        const int column = i / ROWS;
        const float x = head.x + (float)(column * (COLUMN_WIDTH + 8));
        const float y = head.y + 48 + (float)(i % ROWS * 24);
        fx_sketch_text(sketch, (FxBox){x, y, KEY_WIDTH, 24}, (FxLettering){12, FX_INK_ACCENT, 0},
                       "%s", entries[i][0]);
        fx_sketch_text(sketch, (FxBox){x + KEY_WIDTH, y, COLUMN_WIDTH - KEY_WIDTH, 24},
                       (FxLettering){12, FX_INK_TEXT, 0}, "%s", entries[i][1]);
    }
}
