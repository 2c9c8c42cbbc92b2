/* The graph of imports: its cycles, and which files join which. */
#include "compiler/frontend/names/load.h"
#include "compiler/frontend/syntax/tokens.h"
#include "generated/parser.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

const char *fx_module_title(const FxModule *module) {
    return module->name ? module->name->text : module->source->path;
}

const char *fx_module_stem(const FxModule *module) {
    const char *file = basename(module->source->path);
    const char *dot = strrchr(file, '.');
    const int length = (int)(dot && dot > file ? (size_t)(dot - file) : strlen(file));
    char *stem = fx_arena_alloc(module->loader->arena, (size_t)length + 2, 1);
    char *end = stem;
    if (!length || isdigit((unsigned char)*file))
        *end++ = '_';
    for (int i = 0; i < length; i++)
        if (fx_utf8_starts_character(file[i]))
            *end++ = isalnum((unsigned char)file[i]) ? file[i] : '_';
    return stem;
}

/* The way from one file's folder to another file. */
static const char *relative_path(FxArena *arena, const char *from, const char *to) {
    char real[2][PATH_MAX];
    if (realpath(from, real[0]) && realpath(to, real[1])) {
        from = real[0];
        to = real[1];
    }
    size_t shared = 0;
    for (size_t i = 0; from[i] && from[i] == to[i]; i++)
        shared = from[i] == '/' ? i + 1 : shared;
    FxText path = fx_text(arena);
    for (const char *at = from + shared; (at = strchr(at, '/')); at++)
        fx_text_print(&path, "../");
    fx_text_print(&path, "%s", to + shared);
    return path.data;
}

/* One that is not under the file's own folder goes by an -I folder, if it is in one. */
static const char *path_from(const FxModule *file, const FxModule *module) {
    const FxLoader *loader = file->loader;
    const char *own = module->source->path;
    const char *relative = relative_path(loader->arena, file->source->path, own);
    for (uint32_t i = 0; !strncmp(relative, "../", 3) && i < loader->options->folders.count; i++) {
        const size_t length = strlen(loader->options->folders.items[i]);
        if (strncmp(own, loader->options->folders.items[i], length) == 0 && own[length] == '/')
            return own + length + 1;
    }
    return relative;
}

const char *fx_import_spelling(const FxModule *file, const FxModule *module) {
    if (module->name)
        return module->name->text;
    FxArena *arena = file->loader->arena;
    const char *path = NULL;
    for (uint32_t i = 0; !path && i < file->imports.count; i++)
        if (file->imports.items[i]->module == module)
            path = file->imports.items[i]->name->text;
    path = path ? path : path_from(file, module);
    FxText text = fx_text(arena);
    for (; *path; path++)
        fx_text_print(&text, "%s%c", strchr("\"\\\n", *path) ? "\\" : "",
                      *path == '\n' ? 'n' : *path);
    return fx_format(arena, "\"%s\"", text.data);
}

/* Whether a word can name a module in a file. A keyword cannot. */
static bool is_free(const FxNameBinding *binding, const FxModule *module) {
    const FxSource word = {.text = binding->name->text,
                           .size = (uint32_t)strlen(binding->name->text)};
    const FxTokens tokens = fx_split(&module->loader->names, (FxSpan){&word, 0, word.size});
    return tokens.items[0].kind == FX_TOKEN_NAME && !binding->own[FX_VALUE_NAME] &&
           !binding->chosen_from[0] && (!binding->module || binding->module == module) &&
           (!binding->suggested || binding->suggested == module);
}

const char *fx_suggest_import(FxModule *file, const FxModule *module, const char **alias) {
    FxLoader *loader = file->loader;
    const char *stem = fx_module_stem(module);
    *alias = stem;
    for (uint32_t nth = 2; !is_free(fx_binding(file, fx_name(&loader->names, *alias)), module);)
        *alias = fx_format(loader->arena, "%s_%u", stem, nth++);
    fx_binding(file, fx_name(&loader->names, *alias))->suggested = module;
    const char *spelling = fx_import_spelling(file, module);
    return module->name && *alias == stem
               ? fx_format(loader->arena, "import %s", spelling)
               : fx_format(loader->arena, "import %s as %s", spelling, *alias);
}

static bool reaches(const FxModule *from, const FxModule *to, bool *is_seen) {
    if (from == to)
        return true;
    if (!from || from->name || is_seen[from->index])
        return false;
    is_seen[from->index] = true;
    for (uint32_t i = 0; i < from->imports.count; i++)
        if (reaches(from->imports.items[i]->module, to, is_seen))
            return true;
    return false;
}

bool fx_leads_to(const FxModule *from, const FxModule *to) {
    return reaches(from, to, FX_NEW(to->loader->arena, bool, to->loader->modules.count));
}

static void seal(FxModule *module, const FxSyntax *import) {
    if (!module || module->sealed_by || module->source == module->loader->root)
        return;
    module->sealed_by = import;
    for (uint32_t i = 0; i < module->imports.count; i++)
        seal(module->imports.items[i]->module, import);
}

typedef struct {
    FxLoader *loader;
    FxMap depths;       /* by module: its place in `path`, which it may have left since */
    FxModules path;     /* each imports the next */
    FxModules finished; /* each after all that it imports */
    /* The stretch of `path` that the last cycle ran along. One wrong import often closes many. */
    uint32_t reported_from, reported_to;
} Walk;

static void report_cycle(Walk *walk, const FxSyntax *import, uint32_t first) {
    FxDiagnostics *diagnostics = &walk->loader->diagnostics;
    const FxModules *path = &walk->path;
    if (first + 1 == path->count) {
        fx_report(diagnostics, import->name_span, "this file imports itself");
        fx_report_help(diagnostics, "remove this import");
        return;
    }
    walk->reported_from = first;
    walk->reported_to = path->count - 1;
    FxText chain = fx_text(diagnostics->arena);
    for (uint32_t i = first; !diagnostics->overflowed && i < path->count; i++)
        fx_print_cycle_link(&chain, fx_module_title(path->items[i]), i - first,
                            path->count - first);
    fx_report(diagnostics, import->name_span, "this import makes a cycle: %s%s", chain.data,
              fx_module_title(import->module));
    const FxModule *file = path->items[path->count - 1];
    fx_report_help(diagnostics, "%s",
                   !file->name && !file->sealed_by && fx_import_joins(import)
                       ? "remove it: the files of one scene already see each other's names"
                       : "remove it, and move what this file needs from there to a third file "
                         "that both import");
}

static void visit(Walk *walk, FxModule *module) {
    FxArena *arena = walk->loader->arena;
    fx_map_set(arena, &walk->depths, (uintptr_t)module, walk->path.count);
    FX_PUSH(arena, walk->path, module);
    for (uint32_t i = 0; i < module->imports.count; i++) {
        const FxSyntax *import = module->imports.items[i];
        if (!import->module)
            continue;
        const uint32_t depth = fx_map_get(&walk->depths, (uintptr_t)import->module);
        if (depth == FX_NONE) {
            visit(walk, import->module);
        } else if (depth < walk->path.count && walk->path.items[depth] == import->module) {
            if (walk->reported_to <= MAX(depth, walk->reported_from))
                report_cycle(walk, import, depth);
            walk->loader->is_incomplete = true;
        }
    }
    walk->path.count--;
    walk->reported_to -= walk->reported_to && walk->reported_to == walk->path.count;
    FX_PUSH(arena, walk->finished, module);
}

static void find_joiners(FxLoader *loader, const FxModules *finished) {
    const uint32_t words = (loader->modules.count + 63) / 64;
    for (uint32_t i = 0; i < loader->modules.count; i++) {
        loader->modules.items[i]->joiners = FX_NEW(loader->arena, uint64_t, words);
        loader->modules.items[i]->joiners[i / 64] = (uint64_t)1 << i % 64;
    }
    for (uint32_t i = finished->count; i-- > 0;) {
        const FxModule *file = finished->items[i];
        for (uint32_t k = 0; !file->name && k < file->imports.count; k++) {
            const FxSyntax *import = file->imports.items[k];
            for (uint32_t w = 0; import->module && fx_import_joins(import) && w < words; w++)
                import->module->joiners[w] |= file->joiners[w];
        }
    }
}

void fx_link_imports(FxLoader *loader) {
    for (uint32_t i = 0; i < loader->imports.count; i++)
        if (!fx_import_joins(loader->imports.items[i]))
            seal(loader->imports.items[i]->module, loader->imports.items[i]);
    Walk walk = {.loader = loader};
    visit(&walk, loader->root->module);
    for (uint32_t i = 0; i < loader->library.count; i++) {
        FxModule *module = loader->library.items[i];
        if (module->imports.count && fx_map_get(&walk.depths, (uintptr_t)module) == FX_NONE)
            visit(&walk, module);
    }
    find_joiners(loader, &walk.finished);
}
