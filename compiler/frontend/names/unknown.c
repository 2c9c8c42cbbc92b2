/* What is said of a name that means nothing where it stands, with the import that would mend it.
 * Only these errors outline the whole library. */
#include "compiler/frontend/expand/types.h"
#include "compiler/frontend/names/load.h"

#include <string.h>

enum {
    MAX_NAMED = 40
};

static const char *const nouns[] = {
    [FX_USED_AS_VALUE] = "name", [FX_USED_AS_FUNCTION] = "function", [FX_USED_AS_TYPE] = "type"};

static bool suits(const FxSyntax *declaration, FxUsage usage) {
    return declaration && (usage != FX_USED_AS_TYPE || declaration->kind == FX_SYNTAX_RECORD);
}

/* Whether it is worth suggesting in place of a misspelt word. */
static bool is_likely(const FxSyntax *declaration, FxUsage usage) {
    return suits(declaration, usage) &&
           (fx_name_kind(declaration) == FX_VALUE_NAME) == (usage == FX_USED_AS_VALUE);
}

static FxSyntax *own_for(FxModule *module, const FxName *name, FxUsage usage) {
    const FxNameKind first = usage == FX_USED_AS_VALUE ? FX_VALUE_NAME : FX_FUNCTION_NAME;
    FxSyntax *found = fx_find_own(module, name, first);
    found = found ? found : fx_find_own(module, name, !first);
    return suits(found, usage) && !fx_is_imported_main(found) ? found : NULL;
}

/* The declaration of a name, in any file, that a file is likeliest to have meant: one that it can
 * write already, then the user's before the library's, then a public one before a private one. */
static const FxSyntax *find_elsewhere(const FxModule *file, const FxName *name, FxUsage usage) {
    const FxModules *lists[] = {&file->loader->modules, &file->loader->library};
    const FxSyntax *best = NULL;
    uint32_t best_rank = FX_NONE;
    for (uint32_t list = file->name != NULL; list < FX_COUNT_OF(lists); list++) {
        for (uint32_t i = 0; i < lists[list]->count; i++) {
            const FxSyntax *found = own_for(lists[list]->items[i], name, usage);
            if (!found)
                continue;
            const bool is_private = found->flags & FX_IS_PRIVATE;
            const uint32_t rank =
                !is_private && fx_spelling_in(file, found) ? 0 : 1 + 2 * list + is_private;
            best = rank < best_rank ? found : best;
            best_rank = rank < best_rank ? rank : best_rank;
        }
    }
    return best;
}

/* The library's modules may have a name in common. */
static const char *other_imports(const FxSyntax *declaration) {
    const FxModule *home = fx_home(declaration);
    const FxModules *library = &home->loader->library;
    FxText text = fx_text(home->loader->arena);
    for (uint32_t i = 0; home->name && i < library->count; i++)
        if (library->items[i] != home &&
            fx_find_member(library->items[i], declaration->name, fx_name_kind(declaration)))
            fx_text_print(&text, " or `import %s (%s)`", library->items[i]->name->text,
                          declaration->name->text);
    return text.data;
}

/* How a file comes by a public declaration. */
static const char *way_to(const FxModule *file, const FxSyntax *declaration) {
    FxArena *arena = file->loader->arena;
    const FxModule *home = fx_home(declaration);
    const char *spelling = fx_spelling_in(file, declaration);
    if (spelling)
        return fx_format(arena, "write `%s`", spelling);
    if (!fx_leads_to(home, file))
        return fx_format(arena, "add `import %s (%s)`%s", fx_import_spelling(file, home),
                         declaration->name->text, other_imports(declaration));
    const FxSyntax *seal = file->sealed_by;
    return fx_format(arena,
                     "%s does not see the names of %s; pass `%s` as an argument, or move it to a "
                     "third file that both import",
                     seal ? fx_format(arena, "the import at %s:%u seals this file, so it",
                                      seal->span.source->path, fx_span_line(seal->span))
                          : "this module",
                     fx_module_title(home), declaration->name->text);
}

static const char *way_to_private(const FxModule *file, const FxSyntax *declaration) {
    FxArena *arena = file->loader->arena;
    const FxModule *home = fx_home(declaration);
    if (home->name && !file->name)
        return "the library keeps it for its own use; declare your own, or copy it";
    const char *place = fx_format(arena, "remove `private` at %s:%u", home->source->path,
                                  fx_span_line(declaration->name_span));
    if (fx_joins(file->sealed_by ? file : file->loader->root->module, home))
        return place;
    for (uint32_t i = 0; i < file->imports.count; i++) {
        const FxSyntax *import = file->imports.items[i];
        if (import->module == home && import->other)
            return fx_format(arena, "%s, and write `%s.%s`", place, import->other->name->text,
                             declaration->name->text);
    }
    return fx_format(arena, "%s; then %s", place, way_to(file, declaration));
}

static void add_listed(FxText *list, uint32_t nth, const char *name) {
    if (nth < MAX_NAMED)
        fx_text_print(list, "%s%s", nth ? ", " : "", name);
    else if (nth == MAX_NAMED)
        fx_text_print(list, " and others");
}

static void report_module_as_value(FxModule *module, const FxSyntax *use, FxUsage usage) {
    FxDiagnostics *diagnostics = &module->loader->diagnostics;
    const char *name = use->name->text;
    fx_report(diagnostics, use->name_span, "`%s` is a module, not a %s", name,
              usage == FX_USED_AS_VALUE ? "value" : nouns[usage]);
    const FxSyntaxList members = fx_members(module);
    const FxSyntax *example = NULL;
    for (uint32_t i = 0; i < members.count; i++)
        if (members.items[i]->name == use->name || (!example && is_likely(members.items[i], usage)))
            example = members.items[i];
    fx_report_help(diagnostics, "write one of its names after it, as `%s.%s`", name,
                   example ? example->name->text : "name");
}

static void offer_visible(const FxModule *file, FxUsage usage, FxSpelling *spelling) {
    for (const FxTypeName *type = fx_type_names; usage == FX_USED_AS_TYPE && type->name; type++)
        fx_spelling_offer(spelling, type->name);
    const FxSyntaxList all = fx_all_declarations(file->loader);
    for (uint32_t i = 0; i < all.count; i++) {
        const FxSyntax *other = all.items[i];
        FxSpelling tried = *spelling;
        if (is_likely(other, usage))
            fx_spelling_offer(&tried, other->name->text);
        if (tried.best != spelling->best &&
            fx_find(file, other->name, fx_name_kind(other)) == other)
            *spelling = tried;
    }
    fx_arena_retire(all.items, all.capacity * sizeof(FxSyntax *));
    for (uint32_t i = 0; usage == FX_USED_AS_VALUE && i < file->imports.count; i++)
        if (file->imports.items[i]->other)
            fx_spelling_offer(spelling, file->imports.items[i]->other->name->text);
    static const char *const words[] = {"true", "false", "none"};
    for (size_t i = 0; usage != FX_USED_AS_TYPE && i < FX_COUNT_OF(words); i++)
        fx_spelling_offer(spelling, words[i]);
}

void fx_report_unknown(const FxSyntax *use, FxUsage usage, FxSpelling spelling) {
    const FxModule *file = fx_home(use);
    FxDiagnostics *diagnostics = &file->loader->diagnostics;
    const char *name = use->name->text;
    FxModule *module = diagnostics->overflowed ? NULL : fx_find_module(file, use->name);
    if (module) {
        report_module_as_value(module, use, usage);
        return;
    }
    const FxSyntax *other = diagnostics->overflowed ? NULL : find_elsewhere(file, use->name, usage);
    if (other && fx_find(file, use->name, fx_name_kind(other)) == other)
        other = NULL; /* a node that calls a function of its own name */
    const bool is_private = other && other->flags & FX_IS_PRIVATE;
    const bool is_near = other && (!fx_home(other)->name || fx_spelling_in(file, other));
    const char *foreign = is_near || diagnostics->overflowed
                              ? NULL
                              : fx_foreign_name_help(diagnostics->arena, use->name);
    if (is_private && is_near)
        fx_report(diagnostics, use->name_span, "`%s` is private to %s", name,
                  fx_module_title(fx_home(other)));
    else if (is_private && !foreign)
        fx_report(diagnostics, use->name_span, "unknown %s `%s`: the one in %s is private",
                  nouns[usage], name, fx_module_title(fx_home(other)));
    else
        fx_report(diagnostics, use->name_span, "unknown %s `%s`", nouns[usage], name);
    if (foreign)
        fx_report_help(diagnostics, "%s", foreign);
    if (foreign || !diagnostics->last_was_listed)
        return;
    if (!is_near)
        offer_visible(file, usage, &spelling);
    const char *way = !other       ? NULL
                      : is_private ? way_to_private(file, other)
                                   : way_to(file, other);
    if (way && (is_near || !spelling.best))
        fx_report_help(diagnostics, "%s", way);
    else if (way && !is_private)
        fx_report_help(diagnostics, "%s; or did you mean `%s`?", way, spelling.best);
    else if (spelling.best)
        fx_report_help(diagnostics, "did you mean `%s`?", spelling.best);
    else if (usage == FX_USED_AS_FUNCTION)
        fx_report_help(diagnostics, "declare it with `fn`, or import the file that does");
    else if (usage == FX_USED_AS_VALUE)
        fx_report_help(diagnostics,
                       "declare it as `%s = ...`; a choice starts with a dot, as `.%s`", name,
                       name);
}

/* A private declaration of a module, or of a file that it joins. */
static const FxSyntax *private_member(FxModule *module, const FxName *name, FxUsage usage) {
    const FxSyntax *found = own_for(module, name, usage);
    const FxModules *modules = &module->loader->modules;
    for (uint32_t i = 0; !found && i < modules->count; i++)
        if (fx_joins(module, modules->items[i]))
            found = own_for(modules->items[i], name, usage);
    return found && found->flags & FX_IS_PRIVATE ? found : NULL;
}

static void suggest_member(FxModule *module, const FxSyntax *use, FxUsage usage) {
    FxDiagnostics *diagnostics = &module->loader->diagnostics;
    const FxSyntaxList members = fx_members(module);
    FxSpelling spelling = {.word = use->name->text};
    FxText list = fx_text(diagnostics->arena);
    for (uint32_t i = 0, count = 0; i < members.count; i++) {
        const char *name = members.items[i]->name->text;
        const FxSyntax *function = fx_find_member(module, members.items[i]->name, FX_FUNCTION_NAME);
        if (!suits(members.items[i], usage) || (function && function != members.items[i]))
            continue;
        fx_spelling_offer(&spelling, name);
        add_listed(&list, count++, name);
    }
    const FxSyntax *other = find_elsewhere(fx_home(use), use->name, usage);
    if (other && !(other->flags & FX_IS_PRIVATE) && fx_home(other) != fx_home(use))
        fx_report_help(diagnostics, "it is in %s: %s%s", fx_module_title(fx_home(other)),
                       way_to(fx_home(use), other),
                       spelling.best
                           ? fx_format(diagnostics->arena, "; or did you mean `%s`?", spelling.best)
                           : "");
    else if (spelling.best)
        fx_report_help(diagnostics, "did you mean `%s`?", spelling.best);
    else if (list.size)
        fx_report_help(diagnostics, "it has %s", list.data);
}

void fx_report_no_member(FxModule *module, const FxSyntax *use, FxUsage usage) {
    FxDiagnostics *diagnostics = &module->loader->diagnostics;
    const char *name = use->name->text;
    const FxSyntax *hidden =
        diagnostics->overflowed ? NULL : private_member(module, use->name, usage);
    if (strcmp(name, "main") == 0 && !hidden) {
        fx_report(diagnostics, use->name_span, "the `main` of an imported file cannot be used");
        fx_report_help(diagnostics, "there, give what you need of it a name of its own");
    } else if (hidden) {
        const FxModule *home = fx_home(hidden);
        fx_report(diagnostics, use->name_span, "`%s` is private to %s", name,
                  fx_module_title(home));
        if (home->name && !fx_home(use)->name)
            fx_report_help(diagnostics, "%s", way_to_private(fx_home(use), hidden));
        else if (diagnostics->last_was_listed)
            fx_report_help(diagnostics, "remove `private` at %s:%u", home->source->path,
                           fx_span_line(hidden->name_span));
    } else {
        fx_report(diagnostics, use->name_span, "%s has no %s`%s`", fx_module_title(module),
                  usage == FX_USED_AS_TYPE ? "record " : "", name);
        if (diagnostics->last_was_listed)
            suggest_member(module, use, usage);
    }
}

static bool has_member(FxModule *module, const FxName *name) {
    return fx_find_member(module, name, FX_VALUE_NAME) ||
           fx_find_member(module, name, FX_FUNCTION_NAME);
}

/* One that has the member, and that another file calls so, or whose file is called so. */
static FxModule *module_meant(const FxModule *file, const FxName *subject, const FxName *name) {
    const FxLoader *loader = file->loader;
    for (uint32_t i = 0; i < loader->imports.count; i++) {
        const FxSyntax *import = loader->imports.items[i];
        if (import->other && import->other->name == subject && import->module &&
            import->module != file && has_member(import->module, name))
            return import->module;
    }
    const FxModules *lists[] = {&loader->modules, &loader->library};
    for (size_t list = 0; list < FX_COUNT_OF(lists); list++) {
        for (uint32_t i = 0; i < lists[list]->count; i++) {
            FxModule *module = lists[list]->items[i];
            if (module != file && strcmp(fx_module_stem(module), subject->text) == 0 &&
                has_member(module, name))
                return module;
        }
    }
    return NULL;
}

bool fx_report_not_imported(const FxSyntax *subject, const FxName *name) {
    FxModule *file = fx_home(subject);
    FxDiagnostics *diagnostics = &file->loader->diagnostics;
    const char *word = subject->name->text;
    if (strcmp(word, "std") == 0) {
        fx_report(diagnostics, subject->span, "a module's path is only written in an import");
        fx_report_help(diagnostics,
                       "add an import such as `import std.core.grid`, and write `grid.name`");
        return true;
    }
    FxNameBinding *binding = fx_binding(file, subject->name);
    const FxModule *module = diagnostics->overflowed || binding->suggests_no_module
                                 ? NULL
                                 : module_meant(file, subject->name, name);
    binding->suggests_no_module = !module || fx_leads_to(module, file);
    if (binding->suggests_no_module)
        return false;
    fx_report(diagnostics, subject->span, "this file imports no module `%s`", word);
    const bool is_named = module->name && strcmp(fx_module_stem(module), word) == 0;
    fx_report_help(diagnostics, "add `import %s%s%s`", fx_import_spelling(file, module),
                   is_named ? "" : " as ", is_named ? "" : word);
    return true;
}

/* Null if there is no such folder. */
static const char *contents_of(const FxLoader *loader, const char *folder) {
    const FxPaths words = fx_library_folder(loader, folder);
    FxText list = fx_text(loader->arena);
    for (uint32_t i = 0; i < words.count; i++)
        add_listed(&list, i, words.items[i]);
    return words.count ? list.data : NULL;
}

void fx_report_no_module(FxLoader *loader, const FxSyntax *import) {
    FxDiagnostics *diagnostics = &loader->diagnostics;
    const char *path = import->name->text;
    const char *contents = diagnostics->overflowed ? "" : contents_of(loader, path);
    if (contents) {
        fx_report(diagnostics, import->name_span, "`%s` is a folder, not a module", path);
        fx_report_help(diagnostics, "it holds %s", contents);
        return;
    }
    fx_report(diagnostics, import->name_span, "the library has no module `%s`", path);
    const char *word = strrchr(path, '.') + 1;
    const char *folder = fx_arena_string(loader->arena, path, (size_t)(word - 1 - path));
    const FxModule *parent = fx_library_module(loader, fx_name(&loader->names, folder));
    FxSpelling spelling = {.word = word};
    const char *nearest = NULL;
    for (uint32_t i = 0; i < loader->library.count; i++) {
        const FxModule *module = loader->library.items[i];
        const char *stem = strrchr(module->name->text, '.') + 1;
        fx_spelling_offer(&spelling, stem);
        if (strcmp(stem, word) == 0)
            spelling = (FxSpelling){.word = word, .best = stem};
        nearest = spelling.best == stem && module != loader->prelude ? module->name->text : nearest;
    }
    contents = contents_of(loader, folder);
    if (parent)
        fx_report_help(diagnostics, "for one of a module's names, write `import %s (%s)`", folder,
                       word);
    else if (import->name == loader->prelude->name)
        fx_report_help(diagnostics, "remove this import: every file has the prelude's names");
    else if (nearest)
        fx_report_help(diagnostics, "did you mean `import %s`?", nearest);
    else
        fx_report_help(diagnostics, "%s holds %s", contents ? folder : "std",
                       contents ? contents : contents_of(loader, "std"));
}
