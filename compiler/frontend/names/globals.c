/* The top-level names of each file: entering its declarations and imports, and the refusal of
 * names that clash. */
#include "compiler/frontend/names/load.h"

#include <string.h>

static const char *place_of(FxArena *arena, const FxSyntax *syntax) {
    return fx_format(arena, "%s:%u", syntax->span.source->path, fx_span_line(syntax->name_span));
}

/* In the scene's files `main` is the root's. In a module it is the module's own, and private. */
static void enter(FxLoader *loader, FxSyntax *declaration) {
    FxModule *file = fx_home(declaration);
    const bool is_broken = declaration->kind == FX_SYNTAX_BROKEN;
    declaration->flags |= is_broken ? FX_IS_FAULTY : 0;
    if (!declaration->name)
        return;
    if (fx_is_imported_main(declaration)) {
        declaration->flags |= FX_IS_PRIVATE;
        if (!file->sealed_by)
            return;
    }
    FxSyntax **entry = &fx_binding(file, declaration->name)->own[fx_name_kind(declaration)];
    if (!*entry || (!is_broken && (*entry)->kind == FX_SYNTAX_BROKEN)) {
        *entry = declaration;
        if (!file->name && !(declaration->flags & FX_IS_PRIVATE))
            FX_PUSH(loader->arena, declaration->name->shared, declaration);
    } else if (!is_broken) {
        fx_report(&loader->diagnostics, declaration->name_span, "`%s` is declared twice",
                  declaration->name->text);
        if (loader->diagnostics.last_was_listed) /* finding a line takes time */
            fx_report_help(&loader->diagnostics, "rename this one, or the one at %s",
                           place_of(loader->arena, *entry));
    }
}

static bool overlap(const uint64_t *a, const uint64_t *b, uint32_t words) {
    uint64_t common = 0;
    for (uint32_t i = 0; i < words; i++)
        common |= a[i] & b[i];
    return common != 0;
}

/* The plain import that brings a file to one that also joins another. */
static const FxSyntax *import_that_joins(const FxLoader *loader, const FxModule *file,
                                         const FxModule *other) {
    for (uint32_t i = 0; i < loader->imports.count; i++) {
        const FxSyntax *import = loader->imports.items[i];
        if (import->module == file && fx_import_joins(import) &&
            overlap(fx_home(import)->joiners, other->joiners, (loader->modules.count + 63) / 64))
            return import;
    }
    return NULL;
}

/* Whether a file, or one that it joins, uses a name of the scene's that `as` would take from it. */
static bool needs_scene(const FxModule *module) {
    const FxSyntaxList *declarations = &module->loader->declarations;
    for (uint32_t i = 0; i < declarations->count; i++) {
        const FxSyntax *user = declarations->items[i];
        for (uint32_t k = 0; fx_joins(module, fx_home(user)) && k < user->uses.count; k++) {
            const FxModule *home = fx_home(user->uses.items[k]->declaration);
            if (!home->name && !home->sealed_by && !fx_joins(fx_home(user), home))
                return true;
        }
    }
    return false;
}

static void report_joined_clash(FxLoader *loader, const FxSyntax *later, uint32_t words) {
    FxDiagnostics *diagnostics = &loader->diagnostics;
    fx_report(diagnostics, later->name_span, "`%s` is declared twice", later->name->text);
    if (!diagnostics->last_was_listed)
        return;
    FxSyntax *const *first = later->name->shared.items;
    while ((*first)->kind == FX_SYNTAX_BROKEN || fx_name_kind(*first) != fx_name_kind(later) ||
           !overlap(fx_home(*first)->joiners, fx_home(later)->joiners, words))
        first++;
    const FxModule *files[] = {fx_home(later), fx_home(*first)};
    const bool is_inner = fx_joins(files[0], files[1]);
    const FxSyntax *import = NULL;
    for (uint32_t i = is_inner; !import && i < FX_COUNT_OF(files); i++)
        if (!fx_joins(files[i], files[!i]) && !needs_scene(files[i]))
            import = import_that_joins(loader, files[i], files[!i]);
    const char *help =
        fx_format(loader->arena, "rename this one or the one at %s, or make one private",
                  place_of(loader->arena, *first));
    if (import)
        help = fx_format(loader->arena, "%s; or at %s write `%s`", help,
                         place_of(loader->arena, import),
                         fx_suggest_import(fx_home(import), import->module, &(const char *){NULL}));
    fx_report_help(diagnostics, "%s", help);
}

/* Two public declarations clash if any file joins both. `seen` is room for a set of files. */
static void check_shared(FxLoader *loader, const FxName *name, FxNameKind kind, uint64_t *seen) {
    const uint32_t words = (loader->modules.count + 63) / 64;
    memset(seen, 0, words * sizeof *seen);
    for (uint32_t i = 0; i < name->shared.count; i++) {
        const FxSyntax *declaration = name->shared.items[i];
        if (declaration->kind == FX_SYNTAX_BROKEN || fx_name_kind(declaration) != kind)
            continue;
        const uint64_t *joiners = fx_home(declaration)->joiners;
        if (overlap(seen, joiners, words))
            report_joined_clash(loader, declaration, words);
        for (uint32_t w = 0; w < words; w++)
            seen[w] |= joiners[w];
    }
}

static const FxSyntax *chosen_before(const FxNameBinding *binding, FxNameKind kind) {
    const FxSyntax *found = NULL;
    for (uint32_t i = 0; !found && i < FX_NAME_KINDS && binding->chosen_from[i]; i++)
        found = fx_find_member(binding->chosen_from[i], binding->name, kind);
    return found;
}

static void report_chosen_clash(FxLoader *loader, const FxSyntax *import, const FxSyntax *chosen,
                                const FxSyntax *rival) {
    FxDiagnostics *diagnostics = &loader->diagnostics;
    const FxModule *file = fx_home(import);
    if (fx_home(rival) == file)
        fx_report(diagnostics, chosen->span, "`%s` is imported, but this file declares it too",
                  chosen->name->text);
    else
        fx_report(diagnostics, chosen->span, "`%s` is already imported from %s", chosen->name->text,
                  fx_module_title(fx_home(rival)));
    if (!diagnostics->last_was_listed)
        return;
    const char *alias;
    const char *other = fx_suggest_import(fx_home(import), import->module, &alias);
    fx_report_help(diagnostics, "take it out of this list, add `%s`, and write `%s.%s`", other,
                   alias, chosen->name->text);
}

/* After an error, what the file says with the name may be meant for either, so it means nothing. */
static void spoil(FxLoader *loader, FxNameBinding *binding, const FxSyntax *use) {
    FxSyntax *broken = fx_arena_copy(loader->arena, use, 1, sizeof *use);
    broken->kind = FX_SYNTAX_BROKEN;
    broken->flags = FX_IS_FAULTY;
    broken->slot = 0;
    for (uint32_t kind = 0; kind < FX_NAME_KINDS; kind++)
        binding->bound[kind] = (FxLookup){broken, true};
    binding->module = NULL;
}

static void enter_chosen(FxLoader *loader, const FxSyntax *import, const FxSyntax *chosen) {
    FxNameBinding *binding = fx_binding(fx_home(import), chosen->name);
    bool is_found = false;
    bool is_new = false;
    for (FxNameKind kind = 0; kind < FX_NAME_KINDS; kind++) {
        const FxSyntax *member = fx_find_member(import->module, chosen->name, kind);
        const FxSyntax *rival =
            binding->own[kind] ? binding->own[kind] : chosen_before(binding, kind);
        if (member && rival && rival != member && member->kind != FX_SYNTAX_BROKEN &&
            rival->kind != FX_SYNTAX_BROKEN) {
            report_chosen_clash(loader, import, chosen, rival);
            spoil(loader, binding, chosen);
            return;
        }
        is_found |= member != NULL;
        is_new |= member && !rival;
    }
    if (is_new)
        fx_binding_choose(binding, import->module);
    if (is_found)
        return;
    fx_report_no_member(import->module, chosen, FX_USED_AS_VALUE);
    spoil(loader, binding, chosen);
}

static void enter_module_name(FxLoader *loader, const FxSyntax *import) {
    FxDiagnostics *diagnostics = &loader->diagnostics;
    const FxSyntax *alias = import->other;
    FxNameBinding *binding = fx_binding(fx_home(import), alias->name);
    const FxSyntax *own = binding->own[FX_VALUE_NAME];
    const FxSyntax *value = own ? own : chosen_before(binding, FX_VALUE_NAME);
    if ((!value || value->kind == FX_SYNTAX_BROKEN) &&
        (!binding->module || binding->module == import->module)) {
        binding->module = import->module;
        return;
    }
    if (value)
        fx_report(diagnostics, alias->span, "`%s` names both this module and a %s",
                  alias->name->text, own ? "node of this file" : "value that is imported");
    else
        fx_report(diagnostics, alias->span, "`%s` already names the module %s", alias->name->text,
                  fx_module_title(binding->module));
    if (diagnostics->last_was_listed)
        fx_report_help(diagnostics, "give this one another name: `%s`",
                       fx_suggest_import(binding->file, import->module, &(const char *){NULL}));
    spoil(loader, binding, alias);
}

static void enter_imports(FxLoader *loader) {
    for (uint32_t i = 0; i < loader->imports.count; i++) {
        const FxSyntax *import = loader->imports.items[i];
        for (uint32_t k = 0; import->module && k < import->items.count; k++)
            enter_chosen(loader, import, import->items.items[k]);
    }
    for (uint32_t i = 0; i < loader->imports.count; i++)
        if (loader->imports.items[i]->module && loader->imports.items[i]->other)
            enter_module_name(loader, loader->imports.items[i]);
}

void fx_resolve(FxLoader *loader) {
    const FxSyntaxList *declarations = &loader->declarations;
    for (uint32_t i = 0; i < declarations->count; i++)
        enter(loader, declarations->items[i]);
    fx_give_outer_names(loader);
    for (uint32_t i = 0; i < declarations->count; i++)
        if (declarations->items[i]->name && fx_home(declarations->items[i])->name)
            fx_name_library_declaration(declarations->items[i]);
    enter_imports(loader);
    for (uint32_t i = 0; i < declarations->count; i++)
        fx_resolve_declaration(loader, declarations->items[i], false);
    uint64_t *seen = FX_NEW(loader->arena, uint64_t, loader->modules.count / 64 + 1);
    for (uint32_t i = 0; i < declarations->count; i++) {
        const FxName *name = declarations->items[i]->name;
        if (name && name->shared.count > 1 && name->shared.items[0] == declarations->items[i])
            for (FxNameKind kind = 0; kind < FX_NAME_KINDS; kind++)
                check_shared(loader, name, kind, seen);
    }
    fx_refuse_cycles(loader);
}
