/* The graph of imports: its cycles, and which files join which. */
#include "compiler/frontend/names/load.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum {
    MAX_SHOWN = 8 /* files at each end of a cycle */
};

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

const char *fx_import_spelling(const FxModule *file, const FxModule *module) {
    if (module->name)
        return module->name->text;
    FxArena *arena = file->loader->arena;
    const char *path = NULL;
    for (uint32_t i = 0; !path && i < file->imports.count; i++)
        if (file->imports.items[i]->module == module)
            path = file->imports.items[i]->name->text;
    path = path ? path : relative_path(arena, file->source->path, module->source->path);
    FxText text = fx_text(arena);
    for (; *path; path++)
        fx_text_print(&text, "%s%c", strchr("\"\\\n", *path) ? "\\" : "",
                      *path == '\n' ? 'n' : *path);
    return fx_format(arena, "\"%s\"", text.data);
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

static void seal(FxModule *module) {
    if (!module || module->is_sealed || module->source == module->loader->root)
        return;
    module->is_sealed = true;
    for (uint32_t i = 0; i < module->imports.count; i++)
        seal(module->imports.items[i]->module);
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
        if (i - first < MAX_SHOWN || path->count - i <= MAX_SHOWN)
            fx_text_print(&chain, "%s -> ", fx_module_title(path->items[i]));
        else if (i - first == MAX_SHOWN)
            fx_text_print(&chain, "... -> ");
    fx_report(diagnostics, import->name_span, "this import makes a cycle: %s%s", chain.data,
              fx_module_title(import->module));
    const FxModule *file = path->items[path->count - 1];
    fx_report_help(diagnostics, "%s",
                   !file->name && !file->is_sealed && fx_import_joins(import)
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
            seal(loader->imports.items[i]->module);
    Walk walk = {.loader = loader};
    visit(&walk, loader->root->module);
    for (uint32_t i = 0; i < loader->library.count; i++) {
        FxModule *module = loader->library.items[i];
        if (module->imports.count && fx_map_get(&walk.depths, (uintptr_t)module) == FX_NONE)
            visit(&walk, module);
    }
    find_joiners(loader, &walk.finished);
}
