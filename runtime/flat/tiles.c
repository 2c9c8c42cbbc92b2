#include "runtime/flat/tiles.h"

#include <math.h>
#include <string.h>

enum {
    TILE_SIDE = 16,
    DRAW_ITEM_WORDS = sizeof(FxDrawItem) / sizeof(float),
};

/* Over half a pixel's diagonal, which is as far as an edge is blurred. */
static const float fringe = 0.75F;

static FxDrawItem to_pixels(const FxListedDrawItem *listed, float scale) {
    FxDrawItem draw_item = listed->draw_item;
    for (int axis = 0; axis < 2; axis++) {
        draw_item.origin[axis] =
            draw_item.origin[axis] * scale + (axis ? roundf(listed->drop * scale) : 0);
        draw_item.low[axis] = draw_item.origin[axis] + (draw_item.low[axis] * scale - fringe);
        draw_item.high[axis] = draw_item.origin[axis] + (draw_item.high[axis] * scale + fringe);
        draw_item.reach[axis] *= scale;
        draw_item.grain[axis] /= scale;
    }
    draw_item.radius *= scale;
    draw_item.stroke *= scale;
    return draw_item;
}

/* Numbers that are each finite may still have products that are not. */
static bool is_valid(const FxDrawItem *draw_item) {
    float numbers[DRAW_ITEM_WORDS];
    memcpy(numbers, draw_item, sizeof numbers);
    for (int i = 0; i < DRAW_ITEM_WORDS; i++)
        if (!(fabsf(numbers[i]) < 1e15F))
            return false;
    return true;
}

uint32_t fx_draw_items_place(const FxFlatList *list, const FxFlatView *view,
                             FxDrawItem *draw_items) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        const FxDrawItem draw_item = to_pixels(&list->draw_items[i], view->scale);
        if (draw_item.high[0] > (double)view->x &&
            draw_item.low[0] < (double)view->x + view->width &&
            draw_item.high[1] > (double)view->y &&
            draw_item.low[1] < (double)view->y + view->height && is_valid(&draw_item))
            draw_items[count++] = draw_item;
    }
    return count;
}

static uint32_t tiles_in(uint32_t pixels) {
    return (pixels + TILE_SIDE - 1) / TILE_SIDE;
}

static uint32_t tile_of(double place, uint32_t pixels) {
    return (uint32_t)fmin(fmax(place, 0), pixels - 1) / TILE_SIDE;
}

/* The columns that a draw item may touch in a row of tiles. A slanted line has far fewer than its
 * bounds. */
static void span_in_row(const FxDrawItem *draw_item, double top, double span[2]) {
    span[0] = draw_item->low[0];
    span[1] = draw_item->high[0];
    if (fabsf(draw_item->down[0]) < 0.01F)
        return;
    const double slope = -(double)draw_item->down[1] / draw_item->down[0];
    const double middle =
        draw_item->origin[0] + (top + TILE_SIDE / 2.0 - draw_item->origin[1]) * slope;
    const double reach =
        (draw_item->reach[1] + 1) / fabsf(draw_item->down[0]) + fabs(slope) * TILE_SIDE / 2;
    span[0] = fmax(span[0], middle - reach);
    span[1] = fmin(span[1], middle + reach);
}

/* Gives how many tiles a draw item is in. With `ends`, it is counted in each of those, or if there
 * is an `entry`, put before the end of each one's list. */
static uint32_t visit_tiles(const FxDrawItem *draw_item, const FxFlatView *view, uint32_t *ends,
                            const uint32_t *entry) {
    uint32_t count = 0;
    const uint32_t last_row = tile_of((double)draw_item->high[1] - view->y, view->height);
    for (uint32_t row = tile_of((double)draw_item->low[1] - view->y, view->height); row <= last_row;
         row++) {
        double span[2];
        span_in_row(draw_item, (double)view->y + row * TILE_SIDE, span);
        const uint32_t start = row * tiles_in(view->width);
        const uint32_t last = start + tile_of(span[1] - view->x, view->width);
        for (uint32_t tile = start + tile_of(span[0] - view->x, view->width); tile <= last;
             tile++) {
            count++;
            if (entry)
                ends[--ends[tile]] = *entry;
            else if (ends)
                ends[tile]++;
        }
    }
    return count;
}

uint64_t fx_draw_items_bin(const FxDrawItem *draw_items, uint32_t count, const FxFlatView *view,
                           uint32_t *words, uint32_t room) {
    const uint32_t starts = tiles_in(view->width) * tiles_in(view->height) + 1;
    uint32_t *ends = room >= starts ? memset(words, 0, starts * sizeof *words) : NULL;
    uint64_t length = starts;
    for (uint32_t i = 0; i < count; i++)
        length += visit_tiles(&draw_items[i], view, ends, NULL);
    if (length > room)
        return length;
    for (uint32_t tile = 0; tile < starts; tile++)
        words[tile] += tile ? words[tile - 1] : starts;
    for (uint32_t i = count; i-- > 0;)
        visit_tiles(&draw_items[i], view, words, &(uint32_t){i * DRAW_ITEM_WORDS});
    return length;
}
