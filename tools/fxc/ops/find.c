/* What the word after --ops means, and the entries that answer it. */
#include "tools/fxc/ops/ops.h"

#include "base/file.h"
#include "base/source_file.h"
#include "compiler/frontend/expand/expander.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

/* From the top floor down, which is also from what scenes use most. */
static const char *const folders[] = {"std.film", "std.layers",   "std.render",
                                      "std.sim",  "std.geometry", "std.core"};

typedef struct {
    FxArena *arena;
    FxLoader *loader;
    FxExpander expander;
    FxOpsPage *page;
} Finder;

static bool is_public(const FxSyntax *declaration) {
    return !(declaration->flags & FX_IS_PRIVATE) &&
           (fx_declares_function(declaration) || strcmp(declaration->name->text, "main") != 0);
}

static void add_entry(Finder *finder, FxOpsSection *section, FxSyntax *declaration) {
    if (declaration)
        FX_PUSH(finder->arena, section->entries,
                fx_reference_entry(&finder->expander, declaration));
}

/* A function and a value may share a name. */
static void add_from_prelude(Finder *finder, FxOpsSection *section, const FxName *name) {
    const FxModule *scene = finder->loader->root->module;
    add_entry(finder, section, fx_find_in_prelude(scene, name, FX_FUNCTION_NAME));
    add_entry(finder, section, fx_find_in_prelude(scene, name, FX_VALUE_NAME));
}

static bool has_word(const char *title, const char *word) {
    for (const char *at = title; *word && (at = strcasestr(at, word)); at++)
        if ((at == title || at[-1] == ' ') && !isalpha((unsigned char)at[strlen(word)]))
            return true;
    return false;
}

/* A topic runs from a doc comment in the prelude to the next. With no word, all are added. */
static void add_topics(Finder *finder, const char *word) {
    const FxSyntaxList *imports = &finder->loader->prelude->imports;
    FxOpsSections *sections = &finder->page->sections;
    bool is_wanted = false;
    for (uint32_t i = 0; i < imports->count; i++) {
        const FxSyntax *import = imports->items[i];
        if (import->doc && (is_wanted = !word || has_word(import->doc, word)))
            FX_PUSH(finder->arena, *sections, (FxOpsSection){.title = import->doc});
        for (uint32_t k = 0; is_wanted && k < import->items.count; k++)
            add_from_prelude(finder, &sections->items[sections->count - 1],
                             import->items.items[k]->name);
    }
}

static FxOpsSection heading_of(const Finder *finder, const FxModule *module) {
    return (FxOpsSection){
        .title = fx_module_title(module),
        .doc = fx_reference_opening(finder->arena, module->source),
        .import = module->name ? fx_format(finder->arena, "import %s", module->name->text) : NULL,
    };
}

static FxOpsSection section_of(Finder *finder, const FxModule *module) {
    FxOpsSection section = heading_of(finder, module);
    for (uint32_t i = 0; i < module->declarations.count; i++)
        if (is_public(module->declarations.items[i]))
            add_entry(finder, &section, module->declarations.items[i]);
    return section;
}

static bool is_within(const char *name, const char *folder) {
    const size_t length = strlen(folder);
    return strncmp(name, folder, length) == 0 && (name[length] == '.' || !name[length]);
}

/* `grid`, `core.grid` and `std.core.grid` all name one module. */
static bool ends_with_words(const char *name, const char *words) {
    const size_t length = strlen(name);
    const size_t tail = strlen(words);
    return tail <= length && strcmp(name + length - tail, words) == 0 &&
           (tail == length || name[length - tail - 1] == '.');
}

static void add_index(Finder *finder, const char *subject) {
    const FxModules *library = &finder->loader->library;
    for (size_t f = 0; f < FX_COUNT_OF(folders); f++) {
        if (strcmp(subject, "std") != 0 && !ends_with_words(folders[f], subject))
            continue;
        for (uint32_t i = 0; i < library->count; i++)
            if (is_within(library->items[i]->name->text, folders[f]))
                FX_PUSH(finder->arena, finder->page->index,
                        finder->page->is_whole ? heading_of(finder, library->items[i])
                                               : section_of(finder, library->items[i]));
    }
}

static const char *full_name(FxArena *arena, const FxModule *module, const FxSyntax *declaration) {
    return fx_format(arena, "%s.%s", module->name->text, declaration->name->text);
}

static void add_from_library(Finder *finder, const char *subject) {
    const FxModules *library = &finder->loader->library;
    FxOpsSection named = {0};
    for (uint32_t i = 0; i < library->count; i++) {
        const FxModule *module = library->items[i];
        for (uint32_t k = 0; k < module->declarations.count; k++) {
            FxSyntax *declaration = module->declarations.items[k];
            if (is_public(declaration) &&
                ends_with_words(full_name(finder->arena, module, declaration), subject))
                add_entry(finder, &named, declaration);
        }
    }
    if (named.entries.count)
        FX_PUSH(finder->arena, finder->page->sections, named);
    for (uint32_t i = 0; i < library->count; i++)
        if (library->items[i] != finder->loader->prelude &&
            ends_with_words(library->items[i]->name->text, subject))
            FX_PUSH(finder->arena, finder->page->sections, section_of(finder, library->items[i]));
}

static void add_types(Finder *finder, const char *name) {
    for (const FxTypeName *type = fx_type_names; type->name; type++)
        if (!name || strcmp(type->name, name) == 0)
            FX_PUSH(finder->arena, finder->page->types, type);
}

static bool is_empty(const FxOpsPage *page) {
    return !page->sections.count && !page->types.count && !page->index.count;
}

static FxStatus refuse(const Finder *finder, const char *subject, FxError *error) {
    const FxModules *library = &finder->loader->library;
    const bool is_dotted = strchr(subject, '.');
    FxSpelling spelling = {.word = subject};
    FxSpelling in_prelude = {.word = subject};
    for (uint32_t i = 0; i < library->count; i++) {
        const FxModule *module = library->items[i];
        fx_spelling_offer(&spelling, module->name->text);
        for (uint32_t k = 0; k < module->declarations.count; k++) {
            const FxSyntax *declaration = module->declarations.items[k];
            const char *full = full_name(finder->arena, module, declaration);
            if (!is_public(declaration) && ends_with_words(full, subject))
                return FX_FAIL(error, FX_BAD_INPUT,
                               "`%s` is private to %s; fxc --ops %s lists what is not", subject,
                               module->name->text, module->name->text);
            if (!is_public(declaration))
                continue;
            const char *stem = strrchr(module->name->text, '.') + 1;
            fx_spelling_offer(&spelling, is_dotted ? full : declaration->name->text);
            fx_spelling_offer(&spelling, is_dotted ? full + (stem - module->name->text) : stem);
            if (fx_find_in_prelude(finder->loader->root->module, declaration->name,
                                   fx_name_kind(declaration)))
                fx_spelling_offer(&in_prelude, declaration->name->text);
        }
    }
    const char *nearest = in_prelude.best ? in_prelude.best : spelling.best;
    if (nearest)
        return FX_FAIL(error, FX_BAD_INPUT, "there is no operator `%s`; did you mean `%s`?",
                       subject, nearest);
    return FX_FAIL(error, FX_BAD_INPUT, "there is no operator `%s`; fxc --ops lists them all",
                   subject);
}

/* What a scene has without an import comes first, and hides the rest. */
static FxStatus find_in_library(Finder *finder, const char *subject, FxError *error) {
    FxOpsSection named = {0};
    add_from_prelude(finder, &named, fx_name(&finder->loader->names, subject));
    if (named.entries.count)
        FX_PUSH(finder->arena, finder->page->sections, named);
    add_types(finder, subject);
    if (is_empty(finder->page))
        add_topics(finder, subject);
    if (is_empty(finder->page)) {
        add_from_library(finder, subject);
        add_index(finder, subject);
    }
    return is_empty(finder->page) ? refuse(finder, subject, error) : FX_OK;
}

/* A module's names are its own and those of the files that it joins. */
static void find_in_file(Finder *finder) {
    const FxLoader *loader = finder->loader;
    const FxModule *root = loader->root->module;
    FX_PUSH(finder->arena, finder->page->sections, section_of(finder, root));
    for (uint32_t i = 0; i < loader->modules.count; i++)
        if (loader->modules.items[i] != root && fx_joins(root, loader->modules.items[i]))
            FX_PUSH(finder->arena, finder->page->sections,
                    section_of(finder, loader->modules.items[i]));
}

FxStatus fx_ops_find(FxArena *arena, const FxFrontendOptions *given, const char *subject,
                     FxOpsPage *page, FxError *error) {
    const bool is_file = subject && (fx_is_scene_name(subject) || strchr(subject, '/'));
    FxFrontendOptions *options = fx_arena_copy(arena, given, 1, sizeof *given);
    options->path = is_file ? subject : "";
    options->source = (FxBytes){"", 0};
    if (is_file)
        FX_TRY(fx_file_read(arena, subject, &options->source, error));
    FxLoader *loader = FX_NEW(arena, FxLoader, 1);
    *loader = fx_loader_new(arena, options, FX_NEW(arena, FxFrontendResult, 1));
    loader->reads_on_demand = false;
    loader->may_edit_library = true;
    fx_load(loader);
    if (!loader->is_incomplete)
        fx_resolve(loader);
    *page = (FxOpsPage){.is_whole = !subject};
    Finder finder = {arena, loader, fx_expander_new(loader), page};
    if (loader->diagnostics.reports) {
        fputs(fx_diagnostics_text(&loader->diagnostics), stderr);
        return FX_FAIL(error, FX_BAD_INPUT, "%s cannot be described until its errors are mended",
                       options->path);
    }
    if (is_file) {
        find_in_file(&finder);
    } else if (subject) {
        return find_in_library(&finder, subject, error);
    } else {
        add_topics(&finder, NULL);
        add_types(&finder, NULL);
        add_index(&finder, "std");
    }
    return FX_OK;
}
