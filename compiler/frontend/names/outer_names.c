/* The names that declarations have outside the scene, for -D, --dump and the like: what the scene
 * would write, such as `forces.strength`. No two values share one, nor two functions. */
#include "compiler/frontend/names/load.h"

#include <string.h>

typedef struct {
    FxLoader *loader;
    FxMap owners; /* the index of the module that has each prefix, by its FxName */
    FxMap counts; /* how many have been tried, by a stem's FxName */
} Prefixes;

/* Gives whether the prefix is now this module's. */
static bool claim(Prefixes *prefixes, const FxModule *module, const FxName *prefix) {
    if (fx_map_get(&prefixes->owners, (uintptr_t)prefix) == FX_NONE)
        fx_map_set(prefixes->loader->arena, &prefixes->owners, (uintptr_t)prefix, module->index);
    return fx_map_get(&prefixes->owners, (uintptr_t)prefix) == module->index;
}

static const char *unique_stem(Prefixes *prefixes, FxModule *module) {
    if (module->stem)
        return module->stem;
    FxLoader *loader = prefixes->loader;
    const FxName *stem = fx_name(&loader->names, fx_module_stem(module));
    const FxName *unique = stem;
    /* The files that a module joins share its prefix, so that is not its alone. */
    while ((module->prefix && strcmp(module->prefix, unique->text) == 0) ||
           !claim(prefixes, module, unique)) {
        const uint32_t nth = fx_map_get(&prefixes->counts, (uintptr_t)stem) + 1;
        fx_map_set(loader->arena, &prefixes->counts, (uintptr_t)stem, nth);
        unique = fx_name(&loader->names, fx_format(loader->arena, "%s_%u", stem->text, nth + 2));
    }
    return module->stem = unique->text;
}

static void spread(FxModule *module, const char *prefix) {
    for (uint32_t i = 0; i < module->imports.count; i++) {
        const FxSyntax *import = module->imports.items[i];
        if (import->module && fx_import_joins(import) && !import->module->prefix) {
            import->module->prefix = prefix;
            spread(import->module, prefix);
        }
    }
}

/* The scene's own have none; then come the names that the scene gives to modules; then stems. */
static void give_prefixes(Prefixes *prefixes) {
    const FxLoader *loader = prefixes->loader;
    const FxModules *modules = &loader->modules;
    modules->items[0]->prefix = "";
    spread(modules->items[0], "");
    FxModules named = {0};
    for (uint32_t i = 0; i < loader->imports.count; i++) {
        const FxSyntax *import = loader->imports.items[i];
        FxModule *module = import->other ? import->module : NULL;
        if (module && !module->name && !module->prefix && !fx_home(import)->sealed_by &&
            claim(prefixes, module, import->other->name)) {
            module->prefix = import->other->name->text;
            FX_PUSH(loader->arena, named, module);
        }
    }
    for (uint32_t i = 0; i < named.count; i++)
        spread(named.items[i], named.items[i]->prefix);
    for (uint32_t i = 0; i < modules->count; i++)
        if (!modules->items[i]->prefix)
            modules->items[i]->prefix = unique_stem(prefixes, modules->items[i]);
}

static bool take(FxLoader *loader, FxSyntax *declaration, const char *prefix) {
    FxName *name = declaration->name;
    if (*prefix)
        name = fx_name(&loader->names, fx_format(loader->arena, "%s.%s", prefix, name->text));
    FxSyntax **holder = &name->outer[fx_name_kind(declaration)];
    if (*holder)
        return false;
    *holder = declaration;
    declaration->outer_name = name;
    name->names_record |= declaration->kind == FX_SYNTAX_RECORD;
    return true;
}

typedef enum {
    OF_ROOT,
    PUBLIC,
    PRIVATE,
    RANK_COUNT
} Rank;

static void name_one(Prefixes *prefixes, FxSyntax *declaration, Rank rank) {
    FxLoader *loader = prefixes->loader;
    FxModule *file = fx_home(declaration);
    const Rank own = !file->index ? OF_ROOT : declaration->flags & FX_IS_PRIVATE ? PRIVATE : PUBLIC;
    if (file->name || own != rank || !declaration->name || fx_is_imported_main(declaration) ||
        fx_find_own(file, declaration->name, fx_name_kind(declaration)) != declaration)
        return;
    /* The scene cannot write another file's private name, so that is always qualified. */
    if ((rank == PRIVATE && !*file->prefix) || !take(loader, declaration, file->prefix))
        take(loader, declaration, unique_stem(prefixes, file));
}

void fx_give_outer_names(FxLoader *loader) {
    if (!loader->modules.count)
        return;
    Prefixes prefixes = {.loader = loader};
    give_prefixes(&prefixes);
    for (Rank rank = 0; rank < RANK_COUNT; rank++)
        for (uint32_t i = 0; i < loader->declarations.count; i++)
            name_one(&prefixes, loader->declarations.items[i], rank);
}

/* Only messages show these, in which two records of one name must be told apart. */
void fx_name_library_declaration(FxSyntax *declaration) {
    FxName *name = declaration->name;
    declaration->outer_name = name;
    if (declaration->kind != FX_SYNTAX_RECORD)
        return;
    const FxModule *module = fx_home(declaration);
    if (name->names_record)
        declaration->outer_name =
            fx_name(&module->loader->names,
                    fx_format(module->loader->arena, "%s.%s", module->name->text, name->text));
    name->names_record = true;
}
