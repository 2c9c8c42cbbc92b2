/* Modules: every file is one, and this is what the names at its top level mean.
 *
 * In a file a name is, in order: its own declaration, chosen name or module name; a public one of a
 * file that it joins; or the prelude's. The root and the files that only plain imports lead to are
 * the scene, and each of those sees all that the root joins. docs/modules.md has the rules. */
#ifndef FX_COMPILER_FRONTEND_NAMES_MODULES_H
#define FX_COMPILER_FRONTEND_NAMES_MODULES_H

#include "compiler/frontend/frontend.h"
#include "compiler/frontend/spelling.h"
#include "compiler/frontend/syntax/syntax.h"
#include "compiler/ir/map.h"

/* A file has those of the prelude's names that come from a lower tier than its own. */
typedef enum {
    FX_TIER_BUILTIN,
    FX_TIER_CORE,
    FX_TIER_LIBRARY,
    FX_TIER_USER,
} FxTier;

typedef struct {
    FxSyntax *found;
    bool is_done;
} FxLookup;

/* What one file says of one name. */
struct FxNameBinding {
    FxName *name;
    FxModule *file;
    FxSyntax *own[FX_NAME_KINDS];
    /* A function and a value may come from two modules. Which gives which is left to the lookup,
     * since a module of the library is not read for that. */
    FxModule *chosen_from[FX_NAME_KINDS];
    FxModule *module;               /* that it is the name of */
    FxLookup bound[FX_NAME_KINDS];  /* by fx_bound */
    FxLookup joined[FX_NAME_KINDS]; /* among the public names of the files that it joins */
    const FxModule *suggested;      /* that an error has offered it as the name of */
    bool suggests_no_module;        /* a search for an import that would make it one has failed */
};

struct FxModule {
    FxLoader *loader;
    FxSource *source;
    FxName *name; /* as `std.core.grid`; null for a user's file */
    FxTier tier;
    bool is_read;         /* outlined or parsed */
    FxSyntaxList imports; /* none if it is only outlined */
    FxSyntaxList declarations;
    FX_LIST(FxNameBinding *) bindings;
    FxMap binding_by_name;

    /* Of a user's file */
    uint32_t index;            /* in the loader's `modules` */
    const FxSyntax *sealed_by; /* the import that keeps it out of the scene, or null */
    /* A bit, by index, for itself and for each file whose plain imports lead to it. */
    uint64_t *joiners;
    const char *prefix; /* of its names as seen from outside; empty if the root joins it */
    const char *stem;   /* a prefix that is its alone, once it has needed one */
};

/* The file that some syntax is written in. */
static inline FxModule *fx_home(const FxSyntax *syntax) {
    return syntax->span.source->module;
}

static inline bool fx_joins(const FxModule *file, const FxModule *joined) {
    return !file->name && !joined->name &&
           joined->joiners[file->index / 64] >> file->index % 64 & 1;
}

static inline bool fx_import_joins(const FxSyntax *import) {
    return !import->other && !import->items.count;
}

/* imports.c */

/* Refuses cycles, and works out which files join which. */
void fx_link_imports(FxLoader *loader);
/* Whether a file, which may be null, is another, or imports it through the user's files. */
bool fx_leads_to(const FxModule *from, const FxModule *to);
/* How a file would name a module in an import: `std.core.grid`, or a path in quotes. */
const char *fx_import_spelling(const FxModule *file, const FxModule *module);
/* The name that a module suggests for itself: its file's, made a word. */
const char *fx_module_stem(const FxModule *module);
/* An import of a module, as a name that the file does not use and has not been offered yet. */
const char *fx_suggest_import(FxModule *file, const FxModule *module, const char **alias);
/* For messages: `std.core.grid`, or a path. */
const char *fx_module_title(const FxModule *module);

/* library.c. A module of the library is outlined when one of its names is first needed, and a
 * declaration parsed when it is first expanded. */

/* Lists the library's modules, unread. */
void fx_library_list(FxLoader *loader);
/* The module of a name such as `std.core.grid`, or null. */
FxModule *fx_library_module(const FxLoader *loader, const FxName *name);
/* What a folder such as `std` or `std.core` holds, each by its last word. */
FxPaths fx_library_folder(const FxLoader *loader, const char *folder);
void fx_library_outline(FxModule *module);
void fx_library_outline_all(const FxLoader *loader);
/* Parses and resolves a declaration in place, if it is still unread. */
void fx_library_read(FxLoader *loader, FxSyntax *declaration);

/* cycles.c */

void fx_refuse_cycles(FxLoader *loader);
/* Adds one name and its arrow to a message. Of a long cycle, only the two ends are shown. */
void fx_print_cycle_link(FxText *text, const char *name, uint32_t place, uint32_t length);

/* globals.c */

/* Enters the loader's declarations and imports, then resolves every name and finds every cycle. */
void fx_resolve(FxLoader *loader);

/* outer_names.c */

/* Gives each declaration of the user's the name that it has outside the scene. */
void fx_give_outer_names(FxLoader *loader);
void fx_name_library_declaration(FxSyntax *declaration);

/* resolve.c */

/* Resolves the names in one declaration, which need not have been entered. With `defers`, those
 * that are not local are left for fx_meaning to look up. */
void fx_resolve_declaration(FxLoader *loader, FxSyntax *declaration, bool defers);

/* scope.c. Each lookup gives null where there is nothing. */

/* Made if there is none yet. */
FxNameBinding *fx_binding(FxModule *file, FxName *name);
FxNameBinding *fx_binding_if_any(const FxModule *file, const FxName *name);
void fx_binding_choose(FxNameBinding *binding, FxModule *from);

/* What a name means in a file. fx_bound is the same, but remembers. */
FxSyntax *fx_find(const FxModule *file, const FxName *name, FxNameKind kind);
FxSyntax *fx_bound(FxNameBinding *binding, FxNameKind kind);
FxSyntax *fx_find_in_prelude(const FxModule *file, const FxName *name, FxNameKind kind);
FxModule *fx_find_module(const FxModule *file, const FxName *name);
/* What `module.name` means. */
FxSyntax *fx_find_member(FxModule *module, const FxName *name, FxNameKind kind);
/* A module's own declaration, even a private one. */
FxSyntax *fx_find_own(FxModule *module, const FxName *name, FxNameKind kind);
/* The modifier that an argument's name means in a call of `callee`: the file's; or the prelude's,
 * which a function that only shares its name does not hide; or one from the callee's own module. */
FxSyntax *fx_find_modifier_in(const FxModule *file, const FxSyntax *callee, const FxName *name);
/* The declaration that a resolved name or type means. Null for a local, and after an error. */
FxSyntax *fx_meaning(const FxSyntax *use);

/* How a file writes a declaration, as `name` or `module.name`; null if it cannot. */
const char *fx_spelling_in(const FxModule *file, const FxSyntax *declaration);
/* All that `module.name` can mean. */
FxSyntaxList fx_members(FxModule *module);
/* Those of every file, the user's first. The whole library is outlined for this. */
FxSyntaxList fx_all_declarations(const FxLoader *loader);

/* foreign.c */

/* What is written here for a name that shaders have elsewhere, such as `iTime`; or null. */
const char *fx_foreign_name_help(FxArena *arena, const FxName *name);

/* unknown.c: what is said of names that mean nothing, and which import would mend that. */

typedef enum {
    FX_USED_AS_VALUE,
    FX_USED_AS_FUNCTION,
    FX_USED_AS_TYPE,
} FxUsage;

/* `spelling` has been offered the locals. */
void fx_report_unknown(const FxSyntax *use, FxUsage usage, FxSpelling spelling);
/* Of `module.name`, or of a chosen name. */
void fx_report_no_member(FxModule *module, const FxSyntax *use, FxUsage usage);
/* Of `subject.name`, where the subject is neither a value nor a module. Gives false, and says
 * nothing, unless an import would make it a module. */
bool fx_report_not_imported(const FxSyntax *subject, const FxName *name);
void fx_report_no_module(FxLoader *loader, const FxSyntax *import);

#endif
