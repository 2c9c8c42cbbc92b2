/* The contours of a glyph may overlap, as those of variable fonts nearly always do. Coverage is a
 * sum of signed areas, which would count an overlap twice at its edge. */
#ifndef FX_COMPILER_ASSETS_TEXT_OVERLAPS_H
#define FX_COMPILER_ASSETS_TEXT_OVERLAPS_H

#include "base/arena.h"

/* A quadratic that runs one way in x and one way in y, and is not level. */
typedef struct {
    int32_t from[2], control[2], to[2];
} FxCurve;

typedef FX_LIST(FxCurve) FxCurves;

/* The parts of some curves that bound their ink, by the nonzero rule. Curves that are nowhere
 * inside it come back as they are, and so do all of a glyph that is too intricate to sweep. */
FxCurves fx_without_overlaps(FxArena *arena, FxCurves curves);

#endif
