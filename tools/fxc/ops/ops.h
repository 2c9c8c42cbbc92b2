/* fxc --ops: the reference to the library or to a user's module, as text, JSON or a manual page. */
#ifndef FX_TOOLS_FXC_OPS_OPS_H
#define FX_TOOLS_FXC_OPS_OPS_H

#include "compiler/frontend/expand/types.h"
#include "compiler/frontend/print/reference.h"

/* A topic of the prelude, or a module. Entries that were asked for by name have no title. */
typedef struct {
    const char *title;
    const char *doc;    /* or null */
    const char *import; /* that gives all its names; null for a topic */
    FX_LIST(FxReferenceEntry) entries;
} FxOpsSection;

typedef FX_LIST(FxOpsSection) FxOpsSections;

typedef struct {
    bool is_whole; /* nothing was named, so it is the prelude's, with its contents first */
    FxOpsSections sections;
    FX_LIST(const FxTypeName *) types;
    FxOpsSections index; /* modules that are listed; those of a named folder have their entries */
} FxOpsPage;

/* `subject` is a name, a topic, a module, a folder of them or a user's file; or null. */
FxStatus fx_ops_find(FxArena *arena, const FxFrontendOptions *given, const char *subject,
                     FxOpsPage *page, FxError *error);

FxBytes fx_ops_text(FxArena *arena, const FxOpsPage *page);
FxBytes fx_ops_json(FxArena *arena, const FxOpsPage *page);
/* fx-ops(7), in mdoc. */
FxBytes fx_ops_manual(FxArena *arena, const FxOpsPage *found);

#endif
