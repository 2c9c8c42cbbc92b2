#include "tools/fxplay/preview/sketch.h"

#include "base/utf8.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void fx_sketch_clear(FxSketch *sketch, float scale) {
    sketch->scale = scale;
    sketch->count = 0;
    sketch->text_used = 0;
}

static void add(FxSketch *sketch, FxFlatItem item) {
    if (sketch->count < FX_MOST_SKETCH_ITEMS)
        sketch->items[sketch->count++] = item;
}

static float snapped(const FxSketch *sketch, float place) {
    return roundf(place * sketch->scale) / sketch->scale;
}

void fx_sketch_box(FxSketch *sketch, FxBox box, float radius, uint32_t ink) {
    const float x = snapped(sketch, box.x);
    const float y = snapped(sketch, box.y);
    const float width = snapped(sketch, box.x + box.width) - x;
    const float height = snapped(sketch, box.y + box.height) - y;
    if (width > 0 && height > 0)
        add(sketch, (FxFlatItem){FX_FLAT_RECT, x, y, width, height, .color = fx_color(ink),
                                 .radius = fminf(radius, fminf(width, height) / 2)});
}

void fx_sketch_dot(FxSketch *sketch, float x, float y, float radius, uint32_t ink) {
    fx_sketch_box(sketch, (FxBox){x - radius, y - radius, 2 * radius, 2 * radius}, radius, ink);
}

void fx_sketch_line(FxSketch *sketch, float x, float y, float to_x, float to_y, float width,
                    uint32_t ink) {
    add(sketch, (FxFlatItem){FX_FLAT_LINE, x, y, to_x - x, to_y - y, .color = fx_color(ink),
                             .stroke = width});
}

void fx_sketch_card(FxSketch *sketch, FxBox box) {
    const uint32_t count = sketch->count;
    fx_sketch_box(sketch, box, 8, FX_INK_CARD);
    if (sketch->count == count)
        return;
    FxFlatItem rim = sketch->items[count];
    rim.color = fx_color(FX_INK_GROOVE);
    rim.stroke = 1;
    add(sketch, rim);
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

float fx_sketch_text(FxSketch *sketch, FxBox box, FxLettering lettering, const char *format, ...) {
    static const char dots[] = "...";
    char *text = sketch->text + sketch->text_used;
    const size_t longest = 512;
    const float dots_width = fx_text_width(dots, lettering.size);
    if (sketch->text_used + longest + sizeof dots > sizeof sketch->text || box.width < dots_width)
        return 0;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, longest, format, arguments);
    va_end(arguments);
    for (char *at = text; *at; at++)
        *at = (unsigned char)*at < ' ' ? ' ' : *at;
    /* The margin is for a box that was made from the text's own width. */
    if (fx_text_width(text, lettering.size) > box.width + 0.01F)
        memcpy(text + fx_text_fit(text, lettering.size, box.width - dots_width), dots, sizeof dots);
    sketch->text_used += strlen(text) + 1;
    const float width = fx_text_width(text, lettering.size);
    add(sketch,
        (FxFlatItem){FX_FLAT_LABEL, snapped(sketch, box.x + (box.width - width) * lettering.align),
                     snapped(sketch, box.y + (box.height - lettering.size * FX_LINE_HEIGHT) / 2),
                     width, lettering.size * FX_LINE_HEIGHT, .color = fx_color(lettering.ink),
                     .text = text, .size = lettering.size});
    return width;
}
