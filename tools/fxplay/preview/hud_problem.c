/* The stale picture's mark, and the compiler's messages on it.
 *
 * They are written for a terminal, where a row of carets lines up with the source above it. Here
 * letters differ in width, so the carets become an underline. */
#include "base/utf8.h"
#include "tools/fxplay/preview/hud.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    PADDING = 16,
    ROW = 20,
    HEAD_HEIGHT = 44,
    WIDEST = 720,
};

/* Without a draw list it only counts. */
typedef struct {
    FxDrawList *draw_list;
    FxBox row;
    uint32_t rows, most_rows;
} Page;

static const char *after_line(const char *text) {
    text += strcspn(text, "\n");
    return text + (*text != '\0');
}

static bool is_caret_line(const char *line) {
    line += strspn(line, " \t");
    return *line == '^' && strspn(line, "^~") == strcspn(line, "\n");
}

static void put_row(Page *page, const char *text, size_t length, float indent, uint32_t color) {
    const FxBox row = page->row;
    if (page->draw_list && page->rows < page->most_rows)
        fx_draw_list_text(page->draw_list, (FxBox){row.x + indent, row.y, row.width - indent, ROW},
                          (FxLabelStyle){FX_TEXT_SIZE, color, 0}, "%.*s", (int)length, text);
    page->row.y += ROW;
    page->rows++;
}

static void put_wrapped(Page *page, const char *line, uint32_t color) {
    for (line += strspn(line, " "); *line && *line != '\n'; line += strspn(line, " ")) {
        const size_t length = fx_text_row(line, FX_TEXT_SIZE, page->row.width);
        put_row(page, line, length, 0, color);
        line += length;
    }
}

/* Past this many characters of a line, or at its end. */
static const char *skip(const char *text, size_t characters) {
    for (; characters > 0 && *text && *text != '\n'; characters--)
        for (text++; !fx_utf8_starts_character(*text);)
            text++;
    return text;
}

static float width_between(const char *from, const char *to) {
    char part[512];
    snprintf(part, sizeof part, "%.*s", (int)(to - from), from);
    for (char *tab = part; (tab = strchr(tab, '\t'));)
        *tab = ' ';
    return fx_text_width(part, FX_TEXT_SIZE);
}

static void put_source(Page *page, const char *line, const char *carets) {
    const size_t column = strspn(carets, " \t");
    const char *from = skip(line, column);
    const char *to = skip(from, strspn(carets + column, "^~"));
    const char *start = line + strspn(line, " \t");
    start = start < from ? start : from;
    const float room = page->row.width - 2 * PADDING;
    while (start < from && width_between(start, from) > room * 0.7F)
        start = skip(start, 1);
    const FxBox row = page->row;
    if (page->draw_list && page->rows < page->most_rows) {
        const float x = width_between(start, from);
        const float width = fminf(fmaxf(width_between(from, to), 7), room - x);
        fx_draw_list_box(page->draw_list, (FxBox){row.x, row.y + 2, row.width, ROW + 6}, 4,
                         0x101317ff);
        fx_draw_list_box(page->draw_list, (FxBox){row.x + 10 + x, row.y + ROW + 2, width, 2}, 1,
                         FX_COLOR_ERROR);
    }
    page->row.y += 4;
    put_row(page, start, strcspn(start, "\n"), 10, FX_COLOR_TEXT);
    page->row.y += 6;
}

static void put_messages(Page *page, const char *text) {
    for (; *text && page->rows <= page->most_rows; text = after_line(text)) {
        if (is_caret_line(after_line(text))) {
            put_source(page, text, after_line(text));
            text = after_line(text);
        } else {
            put_wrapped(page, text, *text == ' ' ? FX_COLOR_DIM : 0xffb3b3ff);
        }
    }
}

void fx_hud_problem(FxDrawList *draw_list, FxBox stage, const char *problem, bool has_picture) {
    if (!*problem)
        return;
    fx_draw_list_box(draw_list, stage, 0, 0x00000066);
    fx_draw_list_box(draw_list, (FxBox){0, 0, stage.width, 3}, 0, FX_COLOR_ERROR);
    const float width = fmaxf(fminf(WIDEST, stage.width - 2 * FX_MARGIN), 4 * PADDING);
    const FxBox first = {(stage.width - width) / 2 + PADDING, FX_MARGIN + 3 + HEAD_HEIGHT,
                         width - 2 * PADDING, ROW};
    /* A row of source takes a half more than its share. */
    const uint32_t most_rows = (uint32_t)fmaxf((stage.height * 0.8F - first.y) / (ROW * 1.2F), 2);
    Page page = {NULL, first, 0, most_rows};
    put_messages(&page, problem);
    const uint32_t hidden = page.rows > most_rows ? page.rows - most_rows : 0;
    const float bottom = page.row.y - (float)(hidden * ROW) + PADDING - 4;
    fx_draw_list_card(draw_list,
                      (FxBox){first.x - PADDING, FX_MARGIN + 3, width, bottom - FX_MARGIN - 3});
    const FxBox badge = {first.x, first.y - 30, 52, 20};
    fx_draw_list_box(draw_list, badge, 4, FX_COLOR_ERROR);
    fx_draw_list_text(draw_list, badge, (FxLabelStyle){11, 0x2a0d0dff, 0.5F}, "%s",
                      has_picture ? "STALE" : "ERROR");
    fx_draw_list_text(draw_list, (FxBox){badge.x + 62, badge.y, first.width - 62, badge.height},
                      (FxLabelStyle){12, FX_COLOR_DIM, 0}, "%s%s",
                      has_picture ? "This is the last good picture."
                                  : "Save the scene to try again.",
                      hidden ? " The terminal has the rest of the message." : "");
    put_messages(&(Page){draw_list, first, 0, most_rows}, problem);
}
