#include "tools/fxplay/preview/draw_list.h"

#include "base/utf8.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void fx_draw_list_clear(FxDrawList *draw_list, float scale) {
    draw_list->scale = scale;
    draw_list->count = 0;
    draw_list->text_used = 0;
}

static void add(FxDrawList *draw_list, FxFlatItem item) {
    if (draw_list->count < FX_MAX_DRAW_LIST_ITEMS)
        draw_list->items[draw_list->count++] = item;
}

static float snap_to_pixel(const FxDrawList *draw_list, float place) {
    return roundf(place * draw_list->scale) / draw_list->scale;
}

void fx_draw_list_box(FxDrawList *draw_list, FxBox box, float radius, uint32_t color) {
    const float x = snap_to_pixel(draw_list, box.x);
    const float y = snap_to_pixel(draw_list, box.y);
    const float width = snap_to_pixel(draw_list, box.x + box.width) - x;
    const float height = snap_to_pixel(draw_list, box.y + box.height) - y;
    if (width > 0 && height > 0)
        add(draw_list, (FxFlatItem){FX_FLAT_RECT, x, y, width, height, .color = fx_color(color),
                                    .radius = fminf(radius, fminf(width, height) / 2)});
}

void fx_draw_list_dot(FxDrawList *draw_list, float x, float y, float radius, uint32_t color) {
    fx_draw_list_box(draw_list, (FxBox){x - radius, y - radius, 2 * radius, 2 * radius}, radius,
                     color);
}

void fx_draw_list_line(FxDrawList *draw_list, float x, float y, float to_x, float to_y, float width,
                       uint32_t color) {
    add(draw_list, (FxFlatItem){FX_FLAT_LINE, x, y, to_x - x, to_y - y, .color = fx_color(color),
                                .stroke = width});
}

void fx_draw_list_card(FxDrawList *draw_list, FxBox box) {
    const uint32_t count = draw_list->count;
    fx_draw_list_box(draw_list, box, 8, FX_COLOR_CARD);
    if (draw_list->count == count)
        return;
    FxFlatItem rim = draw_list->items[count];
    rim.color = fx_color(FX_COLOR_GROOVE);
    rim.stroke = 1;
    add(draw_list, rim);
}

float fx_text_width(const char *text, float size) {
    float width;
    float height;
    fx_text_measure(text, size, &width, &height);
    return width;
}

size_t fx_text_row(const char *text, float size, float width) {
    const size_t length = strcspn(text, "\n");
    size_t fit = fx_text_fit(text, size, width);
    if (fit >= length)
        return length;
    const char *space = memrchr(text, ' ', fit + 1);
    if (space && space > text + strspn(text, " "))
        return (size_t)(space - text);
    for (fit += !fit; !fx_utf8_starts_character(text[fit]);)
        fit++;
    return fit;
}

float fx_draw_list_text(FxDrawList *draw_list, FxBox box, FxLabelStyle style, const char *format,
                        ...) {
    static const char dots[] = "...";
    char *text = draw_list->text + draw_list->text_used;
    const size_t longest = 512;
    const float dots_width = fx_text_width(dots, style.size);
    if (draw_list->text_used + longest + sizeof dots > sizeof draw_list->text ||
        box.width < dots_width)
        return 0;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, longest, format, arguments);
    va_end(arguments);
    for (char *at = text; *at; at++)
        *at = (unsigned char)*at < ' ' ? ' ' : *at;
    /* The margin is for a box that was made from the text's own width. */
    if (fx_text_width(text, style.size) > box.width + 0.01F)
        memcpy(text + fx_text_fit(text, style.size, box.width - dots_width), dots, sizeof dots);
    draw_list->text_used += strlen(text) + 1;
    const float width = fx_text_width(text, style.size);
    add(draw_list,
        (FxFlatItem){
            FX_FLAT_LABEL, snap_to_pixel(draw_list, box.x + (box.width - width) * style.align),
            snap_to_pixel(draw_list, box.y + (box.height - style.size * FX_LINE_HEIGHT) / 2), width,
            style.size * FX_LINE_HEIGHT, .color = fx_color(style.color), .text = text,
            .size = style.size});
    return width;
}
