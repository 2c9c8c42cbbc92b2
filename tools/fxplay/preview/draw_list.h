/* The draw list of the window's interface: flat items for libfx's built-in pack, from back to
 * front, and the few shapes and colours that the interface is made of. */
#ifndef FX_TOOLS_FXPLAY_PREVIEW_DRAW_LIST_H
#define FX_TOOLS_FXPLAY_PREVIEW_DRAW_LIST_H

#include "api/flat.h"
#include "base/error.h"
#include "tools/fxplay/preview/layout.h"

/* As a scene writes them: #RRGGBBAA. */
#define FX_COLOR_CHROME 0x16191effU
#define FX_COLOR_CARD 0x1b1f26ffU
#define FX_COLOR_RAISED 0x282e38ffU
#define FX_COLOR_GROOVE 0x363e4bffU
#define FX_COLOR_FAINT 0x7a8494ffU
#define FX_COLOR_DIM 0xa3acbaffU
#define FX_COLOR_TEXT 0xe8ebf0ffU
#define FX_COLOR_ACCENT 0xffb040ffU
#define FX_COLOR_CACHED 0x4cc2a4ffU
#define FX_COLOR_ERROR 0xff6b6bffU

#define FX_TEXT_SIZE 13.0F
#define FX_SMALL_TEXT_SIZE 11.5F

enum {
    FX_MAX_DRAW_LIST_ITEMS = 8192
};

/* What does not fit is left out. */
typedef struct {
    float scale; /* pixels to a unit */
    uint32_t count;
    size_t text_used;
    FxFlatItem items[FX_MAX_DRAW_LIST_ITEMS];
    char text[1 << 15];
} FxDrawList;

typedef struct {
    float size;
    uint32_t color;
    float align; /* 0 left, 0.5 centred, 1 right */
} FxLabelStyle;

void fx_draw_list_clear(FxDrawList *draw_list, float scale);
/* Its edges are moved to lie between pixels. */
void fx_draw_list_box(FxDrawList *draw_list, FxBox box, float radius, uint32_t color);
void fx_draw_list_dot(FxDrawList *draw_list, float x, float y, float radius, uint32_t color);
void fx_draw_list_line(FxDrawList *draw_list, float x, float y, float to_x, float to_y, float width,
                       uint32_t color);
/* A box with a rim, that floats over the picture. */
void fx_draw_list_card(FxDrawList *draw_list, FxBox box);
/* One line, in the middle of a box's height, and cut short with dots if it is too wide. Gives its
 * width. */
float fx_draw_list_text(FxDrawList *draw_list, FxBox box, FxLabelStyle style, const char *format,
                        ...) FX_PRINTF(4);

float fx_text_width(const char *text, float size);
/* How many bytes of the first line go on a row of this width: up to a space, if it must be broken
 * and has one. At least one character, unless the line is empty. */
size_t fx_text_row(const char *text, float size, float width);

#endif
