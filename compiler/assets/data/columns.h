/* A file's columns in double precision, between its reader and the records that they become. */
#ifndef FX_COMPILER_ASSETS_DATA_COLUMNS_H
#define FX_COMPILER_ASSETS_DATA_COLUMNS_H

#include "compiler/assets/data/data.h"

typedef struct {
    const char *heading; /* as the file has it, or null */
    const char *name;    /* of its field, or null until it has one */
    uint32_t place;      /* among the file's columns, from 0 */
    FxFieldType type;    /* a colour is its sRGB bytes as one number, 0xRRGGBBAA */
    bool is_bytes;       /* the file says so */
    double *values;
    uint8_t *kinds; /* in a table, an FxCellKind for each */
} FxColumn;

typedef struct {
    FxArena *arena; /* for all that is here */
    FxError *error;
    const FxTableOptions *options;
    bool is_cloud;       /* then a number that is missing may be NaN */
    bool has_count_line; /* as a PTS file has */
    bool may_be_titled;  /* its header may be just words, that name no column */
    uint32_t rows;
    FX_LIST(FxColumn) columns;
    FxText warnings;
} FxColumns;

/* The readers. Those of text take UTF-8. */
FxStatus fx_columns_read_table(FxColumns *table, FxBytes text);
FxStatus fx_columns_read_ply(FxColumns *table, FxBytes content);
FxStatus fx_columns_read_obj(FxColumns *table, FxBytes text);

void fx_columns_warn(FxColumns *table, const char *format, ...) FX_PRINTF(2);
/* Refuses more than an array may hold. */
FxStatus fx_columns_check_size(const FxColumns *table, uint64_t rows, uint64_t columns);
/* Keeps the columns that the options pick, if they pick any, and names all that have headings. */
FxStatus fx_columns_choose(FxColumns *table);
/* Names the others by their letters. */
void fx_columns_name_rest(FxColumns *table);
/* Null if there is no column of numbers by that name. */
FxColumn *fx_columns_find(const FxColumns *table, const char *name);
/* As a spreadsheet shows it: A to Z, then AA. */
char *fx_column_letters(FxArena *arena, uint32_t place);
/* Some of a file's text, cut short and made fit for a message. */
const char *fx_text_excerpt(FxArena *arena, FxBytes text);

#endif
