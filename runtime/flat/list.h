/* The inside of a list of flat items: 2D draw items, as stdlib/render/draw_items.fx draws them. */
#ifndef FX_RUNTIME_FLAT_LIST_H
#define FX_RUNTIME_FLAT_LIST_H

#include "api/flat.h"
#include "base/hash.h"

enum {
    FX_DRAW_ITEM_BOX,
    FX_DRAW_ITEM_TEXT,
    FX_DRAW_ITEM_PICTURE
};

/* In the order in which the library reads them. */
typedef struct {
    float low[2], high[2];
    float origin[2], across[2], down[2];
    float color[4];
    float reach[2], grain[2], texels[2];
    float kind, radius, stroke, content;
} FxDrawItem;

/* A draw item in the list's units, with its bounds counted from its origin. */
typedef struct {
    FxDrawItem draw_item;
    float drop; /* from its origin to a glyph's baseline, which is rounded to whole pixels */
} FxListedDrawItem;

struct FxBitmap {
    uint32_t width, height;
    FxHash hash;
    uint32_t pixels[];
};

struct FxFlatList {
    FxListedDrawItem *draw_items;
    const FxBitmap **bitmaps; /* each once; there is as much room as for draw items */
    uint32_t count, bitmap_count, capacity;
};

/* Gives a new draw item that lies along the axes, or null if memory has run out. */
FxListedDrawItem *fx_flat_list_append(FxFlatList *list, const FxFlatItem *item, int kind);

/* text.c. False if memory has run out. */
bool fx_flat_list_add_label(FxFlatList *list, const FxFlatItem *item);

#endif
