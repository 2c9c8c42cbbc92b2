/* Reduces a picture row by row, so that each new pixel is the mean of the area that it covers. */
#ifndef FX_COMPILER_ASSETS_IMAGE_REDUCER_H
#define FX_COMPILER_ASSETS_IMAGE_REDUCER_H

#include "compiler/assets/image/texels.h"

#include <stdbool.h>

typedef struct {
    uint32_t width, height;
} FxSize;

/* Where a new pixel starts: in which old one, and how far into it. */
typedef struct {
    uint32_t pixel;
    float part;
} FxPixelEdge;

typedef struct {
    FxSize from, to;
    uint32_t taken, given; /* rows */
    FxPixelEdge *edges;
    FxLight *sums; /* of each old column, for the next new row */
    FxLight *row;  /* the latest new one */
} FxReducer;

/* `to` is no larger than `from` on either axis. */
FxReducer fx_reducer_new(FxArena *arena, FxSize from, FxSize to);
/* Takes the next old row, and tells whether it completes a new one. */
bool fx_reducer_add(FxReducer *reducer, const FxLight *row);

#endif
