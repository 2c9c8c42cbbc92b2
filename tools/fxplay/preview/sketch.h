/* What is drawn over the picture: flat items for libfx's built-in pack, from back to front, and the
 * few shapes and colours that the window is made of. */
#ifndef FX_TOOLS_FXPLAY_PREVIEW_SKETCH_H
#define FX_TOOLS_FXPLAY_PREVIEW_SKETCH_H

#include "api/flat.h"
#include "base/error.h"
#include "tools/fxplay/preview/layout.h"

/* As a scene writes them: #RRGGBBAA. */
#define FX_INK_CHROME 0x16191effU
#define FX_INK_CARD 0x1b1f26ffU
#define FX_INK_RAISED 0x282e38ffU
#define FX_INK_GROOVE 0x363e4bffU
#define FX_INK_FAINT 0x7a8494ffU
#define FX_INK_DIM 0xa3acbaffU
#define FX_INK_TEXT 0xe8ebf0ffU
#define FX_INK_ACCENT 0xffb040ffU
#define FX_INK_CACHED 0x4cc2a4ffU
#define FX_INK_ERROR 0xff6b6bffU

#define FX_TEXT_SIZE 13.0F
#define FX_SMALL_TEXT_SIZE 11.5F

enum {
    FX_MOST_SKETCH_ITEMS = 8192
};

/* What does not fit is left out. */
typedef struct {
    float scale; /* pixels to a unit */
    uint32_t count;
    size_t text_used;
    FxFlatItem items[FX_MOST_SKETCH_ITEMS];
    char text[1 << 15];
} FxSketch;

typedef struct {
    float size;
    uint32_t ink;
    float align; /* 0 left, 0.5 centred, 1 right */
} FxLettering;

void fx_sketch_clear(FxSketch *sketch, float scale);
/* Its edges are moved to lie between pixels. */
void fx_sketch_box(FxSketch *sketch, FxBox box, float radius, uint32_t ink);
void fx_sketch_dot(FxSketch *sketch, float x, float y, float radius, uint32_t ink);
void fx_sketch_line(FxSketch *sketch, float x, float y, float to_x, float to_y, float width,
                    uint32_t ink);
/* A box with a rim, that floats over the picture. */
void fx_sketch_card(FxSketch *sketch, FxBox box);
/* One line, in the middle of a box's height, and cut short with dots if it is too wide. Gives its
 * width. */
float fx_sketch_text(FxSketch *sketch, FxBox box, FxLettering lettering, const char *format, ...)
    FX_PRINTF(4);

float fx_text_width(const char *text, float size);
/* How many bytes of the first line go on a row of this width: up to a space, if it must be broken
 * and has one. At least one character, unless the line is empty. */
size_t fx_text_row(const char *text, float size, float width);

#endif
