/* What differs between two versions of a declaration, as a reviewer would put it: each value that
 * changed, where it is, and what it was. Layout, comments and the spelling of values do not count.
 */
#ifndef FX_TOOLS_FXC_EDITS_H
#define FX_TOOLS_FXC_EDITS_H

#include "compiler/frontend/names/load.h"

typedef struct {
    const char *path;           /* such as `forces[1].strength`; empty for the whole declaration */
    const char *callee;         /* the innermost function that is given the value, or null */
    const char *before, *after; /* null where it is absent */
} FxValueEdit;

typedef FX_LIST(FxValueEdit) FxValueEdits;

/* Each pair is the old and the new. A file that a string names is compared by its content. */
FxValueEdits fx_edits_between(FxLoader *const loaders[2], const FxSyntax *before,
                              const FxSyntax *after);

/* On one line, with no comments, and cut short if it is long. Null for null. */
const char *fx_short_spelling(FxNames *names, const FxSyntax *syntax);

#endif
