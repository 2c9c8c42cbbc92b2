/* Splits text into rows of cells: by libcsv, or at runs of spaces. */
#ifndef FX_COMPILER_ASSETS_DATA_ROWS_H
#define FX_COMPILER_ASSETS_DATA_ROWS_H

#include "base/text.h"

#include <stdbool.h>

/* A row that is not blank. Its cells last until the next. */
typedef struct {
    uint32_t number; /* from 1, as a spreadsheet shows it: blank rows count, quoted line ends not */
    uint32_t count;
    const FxBytes *cells;
} FxTextRow;

/* Gives whether to go on. */
typedef bool FxRowVisitor(void *context, const FxTextRow *row);

/* A separator that is a space stands for any run of spaces and tabs, and knows no quotes. A quote
 * that is out of place is refused from the row `strict_from` on. */
FxStatus fx_rows_visit(FxArena *arena, FxBytes text, char separator, uint32_t strict_from,
                       FxRowVisitor *visit, void *context, FxError *error);

/* Moves past a line and its end, which is LF, CR or both, and gives the line. */
FxBytes fx_take_line(FxBytes *text);
/* Moves past a word and the spaces before it. It is empty at the end of the line. */
FxBytes fx_take_word(FxBytes *line);

#endif
