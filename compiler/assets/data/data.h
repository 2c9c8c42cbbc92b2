/* Tables and point clouds, as the fields of an array of records. docs/data.md gives the rules. A
 * message follows the words "cannot import FILE:". */
#ifndef FX_COMPILER_ASSETS_DATA_DATA_H
#define FX_COMPILER_ASSETS_DATA_DATA_H

#include "base/text.h"

#include <stdbool.h>

/* A column that a scene asks for, by its heading or else by its number from 1. */
typedef struct {
    const char *field, *heading;
    int32_t number;
} FxColumnPick;

/* All zero leaves everything to the file. */
typedef struct {
    char separator;      /* a space stands for any run of spaces and tabs */
    char decimal;        /* '.' or ',' */
    bool knows_header;   /* whether `header_row` is given */
    uint32_t header_row; /* from 1, or 0 for none */
    bool fills_gaps;     /* whether `gap` is given */
    double gap;          /* what an empty cell stands for */
    const FxColumnPick *picks;
    uint32_t pick_count;
} FxTableOptions;

typedef struct {
    double origin[3]; /* in the file's axes and units */
    bool is_centered; /* in place of that */
    double size;      /* of the longest side, or 0 to keep the file's */
    bool is_z_up;
} FxCloudPlacing;

typedef enum {
    FX_FIELD_FLOAT,
    FX_FIELD_INT,
    FX_FIELD_BOOL,
    FX_FIELD_CATEGORY, /* which of its column's texts, in the order that they come; -1 for none */
    FX_FIELD_VECTOR,   /* three floats */
    FX_FIELD_COLOR     /* four, in linear light */
} FxFieldType;

typedef struct {
    const char *name;
    FxFieldType type;
    const void *parts[4]; /* a word for each record. Fields may share them */
} FxDataField;

typedef struct {
    uint32_t count;
    FX_LIST(FxDataField) fields;
    const char *warning; /* or null */
} FxRecords;

FxStatus fx_table_import(FxArena *arena, FxBytes content, const FxTableOptions *options,
                         FxRecords *records, FxError *error);
/* Only the suffix of `path` is used. */
FxStatus fx_cloud_import(FxArena *arena, const char *path, FxBytes content,
                         const FxTableOptions *options, const FxCloudPlacing *placing,
                         FxRecords *records, FxError *error);

#endif
