/* What the library offers to scenes, read from its own source and doc comments. */
#ifndef FX_COMPILER_FRONTEND_PRINT_REFERENCE_H
#define FX_COMPILER_FRONTEND_PRINT_REFERENCE_H

#include "compiler/frontend/syntax/syntax.h"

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
    const char *kind;      /* function, record, signal or constant */
    const char *qualifier; /* of a function: componentwise, modifier or null */
    const char *type;      /* of a value, or of a function's result if it declares one */
    const char *value;     /* of a constant that is one literal */
    const char *doc;
    const char *file;
    const char *topic; /* the first sentence of the file's opening comment */
    FX_LIST(FxReferenceParameter) parameters;
} FxReferenceEntry;

typedef FX_LIST(FxReferenceEntry) FxReference;

/* The public declarations, file by file, in the order that they are written. */
FxReference fx_reference(FxArena *arena);

/* The same for one function or record, which may be a scene's, and for one parameter. */
FxReferenceEntry fx_reference_function(FxArena *arena, const FxSyntax *declaration);
FxReferenceParameter fx_reference_parameter(FxArena *arena, const FxSyntax *parameter);
const char *fx_reference_parameter_text(FxArena *arena, const FxReferenceParameter *parameter);

/* The declaration without its body, on several lines if one would be over `width` columns. */
const char *fx_reference_signature(FxArena *arena, const FxReferenceEntry *entry, size_t width);

#endif
