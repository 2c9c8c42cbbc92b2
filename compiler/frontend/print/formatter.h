/* The canonical layout of a scene file.
 *
 * It follows from the tokens alone, and keeps them, the comments and single blank lines. What fits
 * is on one line; otherwise a bracket's items get a line each, and operators end their lines.
 * What fits is judged as if each value had a usual length, with some columns to spare, so that
 * editing a value moves nothing else unless its line would pass the last column. */
#ifndef FX_COMPILER_FRONTEND_PRINT_FORMATTER_H
#define FX_COMPILER_FRONTEND_PRINT_FORMATTER_H

#include "base/text.h"

enum {
    FX_FORMAT_COLUMNS = 100
};

/* Gives UTF-8 with plain newlines and no byte-order mark. Names are not looked up, so only a file
 * that does not parse fails, with FX_BAD_INPUT, and `result` is then its diagnostics. */
FxStatus fx_format_scene(FxArena *arena, const char *path, FxBytes content, FxText *result);

#endif
