/* Source files, places in them, and the names that they spell. */
#ifndef FX_COMPILER_FRONTEND_SOURCE_H
#define FX_COMPILER_FRONTEND_SOURCE_H

#include "base/text.h"
#include "base/utf8.h"
#include "compiler/limits.h"

#include <stdbool.h>

typedef enum {
    FX_FROM_USER,
    FX_FROM_LIBRARY,
    FX_FROM_SETTING, /* the value of a -D */
} FxOrigin;

typedef struct FxModule FxModule;

typedef struct {
    const char *path;
    const char *text; /* UTF-8 with plain newlines, then a zero byte */
    uint32_t size;
    uint32_t order; /* in which the files were read */
    FxOrigin origin;
    bool is_cut;      /* the file is UTF-16, and the text ends where that cannot be decoded */
    FxModule *module; /* in whose scope its names are looked up */
} FxSource;

typedef struct {
    const FxSource *source; /* null: nowhere */
    uint32_t start, end;
} FxSpan;

/* Takes UTF-8, or UTF-16 if a byte-order mark says so, with any line ends. */
FxSource *fx_source_decode(FxArena *arena, const char *path, FxBytes bytes, FxOrigin origin);

#define FX_NOT_UTF8_HELP "save the file as UTF-8; it seems to be in a legacy code page"

typedef struct {
    uint32_t line, column; /* from 1; a column is a character */
    uint32_t line_start;
} FxPlace;

FxPlace fx_source_place(const FxSource *source, uint32_t offset);

static inline FxSpan fx_span_join(FxSpan first, FxSpan last) {
    return (FxSpan){first.source, first.start, last.end};
}

typedef struct FxSyntax FxSyntax;
typedef FX_LIST(FxSyntax *) FxSyntaxList;

/* Values and functions have separate names. A record's is a function's. */
typedef enum {
    FX_VALUE_NAME,
    FX_FUNCTION_NAME,
    FX_NAME_KINDS
} FxNameKind;

/* Each spelling has one name. What it means in a file is in names/modules.h. */
typedef struct FxName {
    const char *text;
    FxSyntaxList shared;            /* its public declarations in the user's files */
    FxSyntax *outer[FX_NAME_KINDS]; /* the user's that have it as their outer name */
    bool names_record;              /* it is the outer name of one */
    bool is_local;                  /* somewhere that has been resolved */
    struct FxName *next;            /* in its bucket */
} FxName;

typedef struct {
    FxArena *arena;
    FxName **buckets;
    uint32_t bucket_count; /* a power of 2 */
    FX_LIST(FxName *) all;
} FxNames;

FxNames fx_names_new(FxArena *arena);
FxName *fx_name_sized(FxNames *names, const char *text, size_t length);
FxName *fx_name(FxNames *names, const char *text);

#endif
