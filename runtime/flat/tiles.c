#include "runtime/flat/tiles.h"

#include <math.h>
#include <string.h>

enum {
    TILE_SIDE = 16,
    STAMP_WORDS = sizeof(FxStamp) / sizeof(float),
};

/* Over half a pixel's diagonal, which is as far as an edge is blurred. */
static const float fringe = 0.75F;

static FxStamp placed(const FxListedStamp *listed, float scale) {
    FxStamp stamp = listed->stamp;
    for (int axis = 0; axis < 2; axis++) {
        stamp.origin[axis] = stamp.origin[axis] * scale + (axis ? roundf(listed->drop * scale) : 0);
        stamp.low[axis] = stamp.origin[axis] + (stamp.low[axis] * scale - fringe);
        stamp.high[axis] = stamp.origin[axis] + (stamp.high[axis] * scale + fringe);
        stamp.reach[axis] *= scale;
        stamp.grain[axis] /= scale;
    }
    stamp.radius *= scale;
    stamp.stroke *= scale;
    return stamp;
}

/* Numbers that are each finite may still have products that are not. */
static bool is_sound(const FxStamp *stamp) {
    float numbers[STAMP_WORDS];
    memcpy(numbers, stamp, sizeof numbers);
    for (int i = 0; i < STAMP_WORDS; i++)
        if (!(fabsf(numbers[i]) < 1e15F))
            return false;
    return true;
}

uint32_t fx_stamps_place(const FxFlatList *list, const FxFlatView *view, FxStamp *stamps) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        const FxStamp stamp = placed(&list->stamps[i], view->scale);
        if (stamp.high[0] > (double)view->x && stamp.low[0] < (double)view->x + view->width &&
            stamp.high[1] > (double)view->y && stamp.low[1] < (double)view->y + view->height &&
            is_sound(&stamp))
            stamps[count++] = stamp;
    }
    return count;
}

static uint32_t tiles_in(uint32_t pixels) {
    return (pixels + TILE_SIDE - 1) / TILE_SIDE;
}

static uint32_t tile_of(double place, uint32_t pixels) {
    return (uint32_t)fmin(fmax(place, 0), pixels - 1) / TILE_SIDE;
}

/* The columns that a stamp may touch in a row of tiles. A slanted line has far fewer than its
 * bounds. */
static void span_in_row(const FxStamp *stamp, double top, double span[2]) {
    span[0] = stamp->low[0];
    span[1] = stamp->high[0];
    if (fabsf(stamp->down[0]) < 0.01F)
        return;
    const double slope = -(double)stamp->down[1] / stamp->down[0];
    const double middle = stamp->origin[0] + (top + TILE_SIDE / 2.0 - stamp->origin[1]) * slope;
    const double reach =
        (stamp->reach[1] + 1) / fabsf(stamp->down[0]) + fabs(slope) * TILE_SIDE / 2;
    span[0] = fmax(span[0], middle - reach);
    span[1] = fmin(span[1], middle + reach);
}

/* Gives how many tiles a stamp is in. With `ends`, it is counted in each of those, or if there is
 * an `entry`, put before the end of each one's list. */
static uint32_t visit_tiles(const FxStamp *stamp, const FxFlatView *view, uint32_t *ends,
                            const uint32_t *entry) {
    uint32_t count = 0;
    const uint32_t last_row = tile_of((double)stamp->high[1] - view->y, view->height);
    for (uint32_t row = tile_of((double)stamp->low[1] - view->y, view->height); row <= last_row;
         row++) {
        double span[2];
        span_in_row(stamp, (double)view->y + row * TILE_SIDE, span);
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

uint64_t fx_stamps_list(const FxStamp *stamps, uint32_t count, const FxFlatView *view,
                        uint32_t *words, uint32_t room) {
    const uint32_t starts = tiles_in(view->width) * tiles_in(view->height) + 1;
    uint32_t *ends = room >= starts ? memset(words, 0, starts * sizeof *words) : NULL;
    uint64_t length = starts;
    for (uint32_t i = 0; i < count; i++)
        length += visit_tiles(&stamps[i], view, ends, NULL);
    if (length > room)
        return length;
    for (uint32_t tile = 0; tile < starts; tile++)
        words[tile] += tile ? words[tile - 1] : starts;
    for (uint32_t i = count; i-- > 0;)
        visit_tiles(&stamps[i], view, words, &(uint32_t){i * STAMP_WORDS});
    return length;
}
