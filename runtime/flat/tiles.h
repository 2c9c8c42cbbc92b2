/* Transforms a list's draw items to a view's pixels, culls them, and bins them by tile for
 * stdlib/render/canvas.fx. */
#ifndef FX_RUNTIME_FLAT_TILES_H
#define FX_RUNTIME_FLAT_TILES_H

#include "runtime/flat/list.h"

/* Fills `draw_items`, which has room for all the list's, with those in view. Gives their number. */
uint32_t fx_draw_items_place(const FxFlatList *list, const FxFlatView *view,
                             FxDrawItem *draw_items);

/* Gives how many words the tiles' lists take, and writes them if there is that much `room`. */
uint64_t fx_draw_items_bin(const FxDrawItem *draw_items, uint32_t count, const FxFlatView *view,
                           uint32_t *words, uint32_t room);

#endif
