#include "compiler/assets/image/reducer.h"

static FxPixelEdge edge_of(uint32_t pixel, uint32_t from, uint32_t to) {
    const uint64_t place = (uint64_t)pixel * from;
    return (FxPixelEdge){(uint32_t)(place / to), (float)(place % to) / (float)to};
}

FxReducer fx_reducer_new(FxArena *arena, FxSize from, FxSize to) {
    const FxReducer reducer = {from, to, .edges = FX_NEW(arena, FxPixelEdge, to.width + 1),
                               .sums = FX_NEW(arena, FxLight, (size_t)from.width + 1),
                               .row = FX_NEW(arena, FxLight, to.width)};
    for (uint32_t x = 0; x <= to.width; x++)
        reducer.edges[x] = edge_of(x, from.width, to.width);
    return reducer;
}

static void sum_columns(const FxReducer *reducer) {
    const float share = (float)((double)reducer->to.width * reducer->to.height /
                                ((double)reducer->from.width * reducer->from.height));
    for (uint32_t x = 0; x < reducer->to.width; x++) {
        const FxPixelEdge left = reducer->edges[x];
        const FxPixelEdge right = reducer->edges[x + 1];
        FxLight sum =
            reducer->sums[left.pixel] * (1 - left.part) + reducer->sums[right.pixel] * right.part;
        for (uint32_t old = left.pixel + 1; old < right.pixel; old++)
            sum += reducer->sums[old];
        reducer->row[x] = sum * share;
    }
}

bool fx_reducer_add(FxReducer *reducer, const FxLight *row) {
    const FxPixelEdge end = edge_of(reducer->given + 1, reducer->from.height, reducer->to.height);
    const uint32_t old = reducer->taken++;
    const float part = old == end.pixel ? end.part : 1;
    for (uint32_t x = 0; x < reducer->from.width; x++)
        reducer->sums[x] += row[x] * part;
    if (reducer->taken < end.pixel + (end.part > 0))
        return false;
    sum_columns(reducer);
    for (uint32_t x = 0; x < reducer->from.width; x++)
        reducer->sums[x] = row[x] * (1 - part);
    reducer->given++;
    return true;
}
