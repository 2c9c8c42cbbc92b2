/* Values as text that reads back exactly, and JSON that is written as it is made. */
#ifndef FX_TOOLS_COMMON_PRINT_H
#define FX_TOOLS_COMMON_PRINT_H

#include "base/scalar.h"
#include "base/text.h"

typedef struct {
    char text[32];
} FxValueText;

/* A host value, and a word of a buffer. */
FxValueText fx_scalar_text(FxNotation notation, FxScalar value);
FxValueText fx_word_text(FxNotation notation, uint32_t word);

/* The two outermost levels get a line for each member, unless they are opened as a row. */
typedef struct {
    FxText text;
    uint32_t depth;
    uint32_t row_depth; /* from which members share a line */
    bool is_first;
} FxJson;

/* Opens the outermost object. In all the calls after it, `key` is null inside an array. */
FxJson fx_json_begin(FxArena *arena);
FxJson fx_json_begin_line(FxArena *arena); /* for an object that is all one row */
FxBytes fx_json_end(FxJson *json);
/* `bracket` is one of {, [, } and ]. */
void fx_json_open(FxJson *json, const char *key, char bracket);
void fx_json_open_row(FxJson *json, const char *key, char bracket);
void fx_json_close(FxJson *json, char bracket);
/* A null string, and a float that is not finite, are written as null. */
void fx_json_string(FxJson *json, const char *key, const char *string);
void fx_json_scalar(FxJson *json, const char *key, FxNotation notation, FxScalar value);
void fx_json_bool(FxJson *json, const char *key, bool truth);
void fx_json_number(FxJson *json, const char *key, double number);

#endif
