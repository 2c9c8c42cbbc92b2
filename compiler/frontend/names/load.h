/* Reads a scene, all that it imports, and the library. */
#ifndef FX_COMPILER_FRONTEND_NAMES_LOAD_H
#define FX_COMPILER_FRONTEND_NAMES_LOAD_H

#include "compiler/frontend/names/modules.h"

/* A file that the scene names. It is read once, however many paths lead to it. */
typedef struct {
    FxBytes content;
    FxModule *module; /* null for an asset */
} FxLoadedFile;

typedef FX_LIST(FxModule *) FxModules;

struct FxLoader {
    FxArena *arena;
    FxNames names;
    FxDiagnostics diagnostics;
    const FxFrontendOptions *options;
    FxFrontendResult *result; /* for the list of files */
    const FxSource *root;
    FxModules modules; /* the user's, the root first */
    FxModules library;
    FxMap library_by_name;
    FxModule *prelude;
    /* Of the files that are parsed whole, the root's first. Versions and imports are not among the
     * declarations. */
    FxSyntaxList declarations, imports;
    FX_LIST(FxLoadedFile) files;
    FxMap file_by_identity;
    FX_LIST(FxHash) hashes; /* see fx_load_hash */
    FxMap hash_by_place;
    uint32_t source_count;
    size_t source_size;     /* of all that was given to fx_load_text */
    bool reads_on_demand;   /* the library is only outlined; the default */
    bool may_edit_library;  /* a root such as .../stdlib/core/math.fx replaces that module */
    bool is_incomplete;     /* a file is missing or cannot be understood, so names would be too */
    bool has_machine_fault; /* a file could not be read, and is not to blame */
};

FxLoader fx_loader_new(FxArena *arena, const FxFrontendOptions *options, FxFrontendResult *result);
void fx_load(FxLoader *loader);
FxSource *fx_load_text(FxLoader *loader, const char *path, FxBytes text, FxOrigin origin);
/* One file's declarations, or none if it is in another version of the language. */
FxSyntaxList fx_load_parse(FxLoader *loader, const FxSource *source);

/* Reads the file that a scene names at `span`: beside the file that names it, then in each -I
 * folder. Gives its path, or null after reporting why not. A large file is mapped: see
 * base/mapping.h. */
const char *fx_load_named(FxLoader *loader, const char *name, FxSpan span, FxBytes *content);
/* The content of that file if it has been read as an asset, or null. */
const FxBytes *fx_load_known(FxLoader *loader, const char *name, FxSpan span);
/* The hash of bytes that last, unchanged, as long as the loader. They are read only once. */
FxHash fx_load_hash(FxLoader *loader, FxBytes content);
/* Whether two such are equal. Most files differ in size, and so are never hashed. */
bool fx_load_is_same(FxLoader *loader, FxBytes a, FxBytes b);
/* Lists a file among those that the scene was made from. */
void fx_load_note(FxLoader *loader, const char *path);

bool fx_is_imported_main(const FxSyntax *declaration);
/* The root's own `main`, once it has been resolved, or null. */
FxSyntax *fx_load_main(FxLoader *loader);
/* Adds the warnings, once the scene has been expanded. */
void fx_warn(FxLoader *loader);

#endif
