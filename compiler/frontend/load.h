/* Reads a scene, all that it imports, and the library. */
#ifndef FX_COMPILER_FRONTEND_LOAD_H
#define FX_COMPILER_FRONTEND_LOAD_H

#include "compiler/frontend/frontend.h"
#include "compiler/frontend/syntax.h"

typedef struct {
    FxArena *arena;
    FxNames names;
    FxDiagnostics diagnostics;
    const FxFrontendOptions *options;
    FxFrontendResult *result; /* for the list of files */
    const FxSource *root;
    FxSyntaxList declarations; /* all but versions and imports; the root file's come first */
    FX_LIST(const char *) real_paths;
    uint32_t source_count;
    bool reads_on_demand; /* the library is only outlined */
    bool is_incomplete;   /* a file is missing or cannot be understood, so names would be too */
} FxLoader;

FxLoader fx_loader_new(FxArena *arena, const FxFrontendOptions *options, FxFrontendResult *result);
void fx_load(FxLoader *loader);
FxSource *fx_load_text(FxLoader *loader, const char *path, FxBytes text, FxOrigin origin);

/* Reads the file that a scene names at `span`: beside the file that names it, then in each -I
 * folder. Gives its path, or null after reporting why not. */
const char *fx_load_named(FxLoader *loader, const char *name, FxSpan span, FxBytes *content);
/* Lists a file among those that the scene was made from. */
void fx_load_note(FxLoader *loader, const char *path);

/* Lists the declarations of one of the library's files, unread. */
void fx_library_outline(FxLoader *loader, const FxSource *source);
/* Parses and resolves a declaration in place, if it is still unread. */
void fx_library_read(FxLoader *loader, FxSyntax *declaration);

#endif
