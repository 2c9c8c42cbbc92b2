/* Finds a table's separator, header and first row, from the start of its text. */
#ifndef FX_COMPILER_ASSETS_DATA_LAYOUT_H
#define FX_COMPILER_ASSETS_DATA_LAYOUT_H

#include "compiler/assets/data/columns.h"
#include "compiler/assets/data/rows.h"

typedef struct {
    FxBytes text; /* less any `sep=` line, which a spreadsheet does not show */
    char separator;
    uint32_t header_row;   /* 0 if it has none */
    uint32_t first_row;    /* of data */
    uint32_t width;        /* of the header */
    const char **headings; /* null for an empty one */
    double promised;       /* rows, by a line above them that holds only their count; or 0 */
} FxTableLayout;

FxStatus fx_layout_find(FxColumns *table, FxBytes text, FxTableLayout *layout);

/* Whether a row starts with # or //, and not as a colour or an error such as #N/A does. */
bool fx_row_is_comment(const FxTextRow *row);

#endif
