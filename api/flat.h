/* Flat layers that a host draws: rects, lines, pictures and labels in the default font. They are
 * drawn on the CPU by a pack that is built into libfx, with the code that draws a scene's own flat
 * layers, so every processor gives the same bits. Nothing is loaded at run time.
 *
 * Items are added to a list, and a canvas draws any rectangle of that list, any number of times.
 * Neither allocates once it has seen its largest list and rectangle. */
#ifndef FX_API_FLAT_H
#define FX_API_FLAT_H

#include "api/basics.h"

/* Linear light, and an opacity that is not multiplied in. */
typedef struct {
    float red, green, blue, alpha;
} FxColor;

/* The colour that a scene writes as #RRGGBBAA. */
FxColor fx_color(uint32_t srgb);

/* A copy of some pixels, whose bytes are sRGB red, green, blue and straight alpha, top row first.
 * It must outlive the lists that show it. */
typedef struct FxBitmap FxBitmap;
FxStatus fx_bitmap_new(const uint32_t *pixels, uint32_t width, uint32_t height, FxBitmap **bitmap,
                       FxError *error);
void fx_bitmap_free(FxBitmap *bitmap);

typedef enum {
    FX_FLAT_RECT,
    FX_FLAT_LINE,
    FX_FLAT_PICTURE,
    FX_FLAT_LABEL,
} FxFlatKind;

/* Places and lengths are in the list's units, right and down from the top left. A field that a kind
 * does not use is ignored, so zero is a good start for all but `color`. */
typedef struct {
    FxFlatKind kind;
    float x, y;               /* where its anchor goes; where a line starts */
    float width, height;      /* of a rect or picture; how far right and down a line runs */
    float anchor_x, anchor_y; /* a point of its box: 0, 0 is the top left, 1, 1 the bottom right */
    FxColor color;            /* multiplies a picture */
    float radius;             /* of the corners of a rect or picture */
    float stroke;             /* a line's width; if not 0, a rect is only a border this wide */
    const FxBitmap *bitmap;
    const char *text; /* UTF-8, with \n between lines. What the font lacks is drawn as a box. */
    float size;       /* of a label's em. Lines are FX_LINE_HEIGHT ems apart. */
    float align;      /* of a label's lines: 0 left, 0.5 centred, 1 right */
} FxFlatItem;

#define FX_LINE_HEIGHT 1.25f

/* The size of a label's box. */
void fx_text_measure(const char *text, float size, float *width, float *height);
/* How many bytes of the first line, in whole characters, are at most `width` wide. */
size_t fx_text_fit(const char *text, float size, float width);

/* Items from back to front. A list keeps its memory when it is cleared, and is made with room for
 * `marks` of them, counting a label's characters one by one. */
typedef struct FxFlatList FxFlatList;
FxStatus fx_flat_list_new(uint32_t marks, FxFlatList **list, FxError *error);
void fx_flat_list_free(FxFlatList *list);
void fx_flat_list_clear(FxFlatList *list);
/* Copies the item and its text. A number that is not finite is FX_BAD_USAGE. */
FxStatus fx_flat_list_add(FxFlatList *list, const FxFlatItem *item, FxError *error);

/* A rectangle of pixels of the picture in which a unit of the list is `scale` pixels. */
typedef struct {
    int32_t x, y;
    uint32_t width, height;
    float scale;
} FxFlatView;

/* A canvas belongs to one thread at a time. This one has a CPU device of its own, with `threads`
 * threads; 0 is one for each core. */
typedef struct FxCanvas FxCanvas;
FxStatus fx_canvas_new(uint32_t threads, FxCanvas **canvas, FxError *error);
void fx_canvas_free(FxCanvas *canvas);

/* Draws a list over `pixels`, which are the view's rows, `stride` words apart, in the format of a
 * bitmap. They may be opaque, or zeros for a clear ground. Blending is in linear light, and a pixel
 * that no item covers keeps its bytes. */
FxStatus fx_canvas_draw(FxCanvas *canvas, const FxFlatList *list, const FxFlatView *view,
                        uint32_t *pixels, size_t stride, FxError *error);

#endif
