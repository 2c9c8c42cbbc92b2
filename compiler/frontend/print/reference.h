/* What a module offers to scenes, read from its source and doc comments. */
#ifndef FX_COMPILER_FRONTEND_PRINT_REFERENCE_H
#define FX_COMPILER_FRONTEND_PRINT_REFERENCE_H

#include "compiler/frontend/expand/expander.h"

/* Each part is spelt as in the source, on one line. All but the name may be null. */
typedef struct {
    const char *name;
    const char *qualifier; /* const, fixed or uniform */
    const char *type;
    const char *fallback; /* the default */
    const char *low, *high;
    const char *note; /* the comment that follows it on its line */
} FxReferenceParameter;

typedef struct {
    const char *name;
    const char *kind;       /* function, record, signal, constant or param */
    const char *qualifier;  /* of a function: componentwise, modifier or null */
    const char *type;       /* of a value, or of a function's result if it declares one */
    const char *value;      /* of a param, or of a constant that is one literal */
    const char *low, *high; /* of a param's range */
    const char *doc;        /* without the example */
    const char *example;    /* what follows `Example: ` on the doc comment's last line */
    const char *file;
    const char *module; /* as `std.core.grid`; null in a user's file */
    const char *import; /* that gives it to a scene, if it is the library's and not the prelude's */
    FX_LIST(const char *) shown; /* imports of the other such names that its signature has */
    FX_LIST(FxReferenceParameter) parameters;
} FxReferenceEntry;

/* A value's type is found by expanding it. */
FxReferenceEntry fx_reference_entry(FxExpander *expander, FxSyntax *declaration);

/* The comment that opens a file, and the first sentence of some prose. Either may be null. */
const char *fx_reference_opening(FxArena *arena, const FxSource *source);
const char *fx_reference_summary(FxArena *arena, const char *prose);

/* Only what the signature of a function or a record needs, and the same for one parameter. */
FxReferenceEntry fx_reference_function(FxArena *arena, const FxSyntax *declaration);
FxReferenceParameter fx_reference_parameter(FxArena *arena, const FxSyntax *parameter);
const char *fx_reference_parameter_text(FxArena *arena, const FxReferenceParameter *parameter);

/* The declaration without its body, on several lines if one would be over `width` columns. */
const char *fx_reference_signature(FxArena *arena, const FxReferenceEntry *entry, size_t width);

/* Fills lines up to `width`, breaking only after a `joint`, which ends with a space. The first line
 * begins with `start` and the others with `margin`. */
void fx_reference_fill(FxText *text, const char *start, const char *margin, const char *line,
                       const char *joint, size_t width);

#endif
