/* What a cell's text is, as people and spreadsheets write it in any locale. */
#ifndef FX_COMPILER_ASSETS_DATA_CELL_H
#define FX_COMPILER_ASSETS_DATA_CELL_H

#include "base/text.h"

#include <stdbool.h>

typedef enum {
    FX_CELL_EMPTY,
    FX_CELL_MISSING, /* n/a, NaN, #DIV/0! and the like */
    /* Numbers, by the decimal mark that they show their writer to use. */
    FX_CELL_PLAIN,       /* 1234, or 1 234 */
    FX_CELL_POINT,       /* 1.5, or 1,234,567 */
    FX_CELL_COMMA,       /* 1,5, or 1.234,5 */
    FX_CELL_MAYBE_POINT, /* 1.234, which is read as a fraction and may be 1000 times that */
    FX_CELL_MAYBE_COMMA, /* 1,234, likewise */
    /* Words */
    FX_CELL_BOOL,
    FX_CELL_COLOR, /* #ff8000, whose value is 0xff8000ff */
    FX_CELL_TOTAL, /* the label of a row of totals */
    FX_CELL_TEXT,
    FX_CELL_KINDS
} FxCellKind;

static inline bool fx_cell_is_number(FxCellKind kind) {
    return kind >= FX_CELL_PLAIN && kind <= FX_CELL_MAYBE_COMMA;
}

static inline bool fx_cell_is_word(FxCellKind kind) {
    return kind >= FX_CELL_BOOL;
}

FxBytes fx_cell_trim(FxBytes text);
/* The value of other text is a hash of it. That of a number is within two units of a double's last
 * place, and the same on every machine. */
FxCellKind fx_cell_read(FxBytes text, double *value);

#endif
