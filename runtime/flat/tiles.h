/* A list's stamps, put among the pixels of a view and listed by tile, as stdlib/canvas.fx reads
 * them. */
#ifndef FX_RUNTIME_FLAT_TILES_H
#define FX_RUNTIME_FLAT_TILES_H

#include "runtime/flat/list.h"

/* Fills `stamps`, which has room for all the list's, with those in view. Gives their number. */
uint32_t fx_stamps_place(const FxFlatList *list, const FxFlatView *view, FxStamp *stamps);

/* Gives how many words the tiles' lists take, and writes them if there is that much `room`. */
uint64_t fx_stamps_list(const FxStamp *stamps, uint32_t count, const FxFlatView *view,
                        uint32_t *words, uint32_t room);

#endif
