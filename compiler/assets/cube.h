/* Reads a colour lookup table in the .cube format, in Adobe's dialect or in DaVinci Resolve's. */
#ifndef FX_COMPILER_ASSETS_CUBE_H
#define FX_COMPILER_ASSETS_CUBE_H

#include "base/text.h"

typedef struct {
    uint32_t size;          /* entries along an axis; 0 if the file has no such table */
    uint32_t rows;          /* the size, or its cube */
    double low[3], high[3]; /* the inputs that the first and last entries are for */
    float *channels[3];     /* a value for each row. In a lattice, red changes fastest */
} FxCubeTable;

/* A colour goes through the curves, and then through the lattice. Video range is folded into the
 * first table's inputs and the last one's values, so both ends are full range. */
typedef struct {
    FxCubeTable curves, lattice;
} FxCube;

/* The bytes of the text that an error is about. */
typedef struct {
    size_t start, end;
    const char *help; /* or null */
} FxCubeFault;

/* The text has plain newlines, and its only zero byte ends it. */
FxStatus fx_cube_read(FxArena *arena, const char *text, FxCube *cube, FxCubeFault *fault,
                      FxError *error);

#endif
