#include "compiler/frontend/names/load.h"

#include "base/file.h"
#include "base/mapping.h"
#include "compiler/frontend/spelling.h"

#include <dirent.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    LANGUAGE_VERSION = 1
};

FxSource *fx_load_text(FxLoader *loader, const char *path, FxBytes text, FxOrigin origin) {
    loader->source_size += text.size;
    const bool fits = loader->source_size < (size_t)FX_MAX_SOURCE_MIB << 20;
    FxSource *source =
        fx_source_decode(loader->arena, path, fits ? text : (FxBytes){"", 0}, origin);
    source->order = loader->source_count++;
    const bool has_zeros = strlen(source->text) != source->size;
    if (fits && !has_zeros && !source->is_cut)
        return source;
    const FxSpan start = {source, 0, 0};
    if (!fits) {
        fx_report(&loader->diagnostics, start, "a scene with its imports must be under %d MiB",
                  FX_MAX_SOURCE_MIB);
    } else if (has_zeros) {
        fx_report(&loader->diagnostics, start,
                  "this file has zero bytes: it is UTF-16 with no byte-order mark, UTF-32, or not "
                  "text");
        fx_report_help(&loader->diagnostics, "save it as UTF-8");
    } else {
        fx_report(&loader->diagnostics, start,
                  "this file is marked as UTF-16, but cannot be read as that from line %u",
                  fx_source_place(source, source->size).line);
        fx_report_help(&loader->diagnostics, "it is damaged or cut short; save it again as UTF-8");
    }
    source->size = 0;
    loader->is_incomplete = true;
    return source;
}

static const FxBytes *unsaved(const FxLoader *loader, const char *path) {
    const FxFrontendOptions *options = loader->options;
    return options->unsaved ? options->unsaved(options->context, path) : NULL;
}

static const char *beside(FxArena *arena, const char *name, FxSpan span) {
    const char *from =
        name[0] != '/' && span.source->origin == FX_FROM_USER ? span.source->path : "";
    return fx_format(arena, "%.*s%s", (int)(basename(from) - from), from, name);
}

static const char *find_named(const FxLoader *loader, const char *name, FxSpan span) {
    const char *path = beside(loader->arena, name, span);
    FxPaths *missing = &loader->result->missing;
    const uint32_t known = missing->count;
    for (uint32_t i = 0; access(path, F_OK) != 0 && !unsaved(loader, path); i++) {
        if (path[0] && !loader->diagnostics.overflowed)
            FX_PUSH(loader->arena, *missing, path);
        if (i == loader->options->folders.count || name[0] == '/')
            return NULL;
        path = fx_format(loader->arena, "%s/%s", loader->options->folders.items[i], name);
    }
    missing->count = known;
    return path;
}

void fx_load_note(FxLoader *loader, const char *path) {
    for (uint32_t i = 0; i < loader->result->files.count; i++)
        if (strcmp(loader->result->files.items[i], path) == 0)
            return;
    FX_PUSH(loader->arena, loader->result->files, path);
}

/* By its place on disk; failing that, as for an editor's new file, by its path. */
static uint64_t identity_of(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0)
        return fx_hash(path, strlen(path)).low;
    const uint64_t place[] = {status.st_dev, status.st_ino};
    return fx_hash(place, sizeof place).low;
}

static FxLoadedFile *add_file(FxLoader *loader, const char *path, FxBytes content) {
    fx_map_set(loader->arena, &loader->file_by_identity, identity_of(path), loader->files.count);
    FX_PUSH(loader->arena, loader->files, (FxLoadedFile){.content = content});
    fx_load_note(loader, path);
    return &loader->files.items[loader->files.count - 1];
}

/* A pipe or a terminal that a scene names could keep the compiler waiting for ever. */
static FxStatus read_named(FxLoader *loader, const char *path, bool is_scene, FxBytes *content,
                           FxError *error) {
    struct stat status;
    if (loader->files.count > FX_MAX_FILES)
        return FX_FAIL(error, FX_BAD_INPUT, "a scene names at most %d files", FX_MAX_FILES);
    if (unsaved(loader, path)) {
        *content = *unsaved(loader, path);
        return FX_OK;
    }
    const bool is_known = stat(path, &status) == 0;
    if (is_known && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode))
        return FX_FAIL(error, FX_BAD_INPUT, "cannot read %s: it is not a plain file", path);
    const int most = is_scene ? FX_MAX_SOURCE_MIB : FX_MAX_FILE_GIB;
    if (is_known && status.st_size >= (off_t)most << (is_scene ? 20 : 30))
        return FX_FAIL(error, FX_BAD_INPUT, "cannot read %s: such a file must be under %d %s", path,
                       most, is_scene ? "MiB" : "GiB");
    FX_TRY(fx_file_map(loader->arena, path, content, error));
    static const char pointer[] = "version https://git-lfs.";
    if (strncmp(content->data, pointer, strlen(pointer)) == 0)
        return FX_FAIL(error, FX_BAD_INPUT,
                       "%s is only a Git LFS pointer; `git lfs pull` fetches the file", path);
    return FX_OK;
}

/* The name in a file's folder that is nearest to its own: other systems ignore letter case. */
static const char *nearest_file(FxArena *arena, const char *path) {
    const char *own = basename(path);
    DIR *folder = opendir(own == path ? "." : fx_arena_string(arena, path, (size_t)(own - path)));
    FxSpelling spelling = {.word = own};
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        fx_spelling_offer(&spelling, entry->d_name);
        if (spelling.best == entry->d_name)
            spelling.best = fx_format(arena, "%s", entry->d_name);
    }
    if (folder)
        closedir(folder);
    return spelling.distance <= 1 ? spelling.best : NULL;
}

static void report_missing(FxLoader *loader, const char *name, FxSpan span) {
    FxDiagnostics *diagnostics = &loader->diagnostics;
    fx_report(diagnostics, span, "cannot find the file \"%s\"", name);
    if (!diagnostics->last_was_listed)
        return;
    const char *nearest = nearest_file(loader->arena, beside(loader->arena, name, span));
    if (nearest)
        fx_report_help(diagnostics, "did you mean \"%.*s%s\"?", (int)(basename(name) - name), name,
                       nearest);
    else
        fx_report_help(diagnostics, "%s",
                       strstr(name, "://") ? "only local files are read; download it first"
                       : strpbrk(name, "\\\n\t")
                           ? "paths are written with /"
                           : "it is looked for beside this file, then in each -I folder");
}

/* The result lasts until the next call. */
static FxLoadedFile *load_file(FxLoader *loader, const char *name, FxSpan span, bool is_scene,
                               const char **path) {
    *path = find_named(loader, name, span);
    if (!*path) {
        report_missing(loader, name, span);
        return NULL;
    }
    const uint32_t known = fx_map_get(&loader->file_by_identity, identity_of(*path));
    if (known != FX_NONE)
        return &loader->files.items[known];
    FxBytes content;
    FxError error;
    const FxStatus status = read_named(loader, *path, is_scene, &content, &error);
    if (status == FX_OK)
        return add_file(loader, *path, content);
    loader->has_machine_fault |= status == FX_MACHINE;
    fx_report(&loader->diagnostics, span, "%s", error.message);
    FX_PUSH(loader->arena, loader->result->missing, *path);
    return NULL;
}

const char *fx_load_named(FxLoader *loader, const char *name, FxSpan span, FxBytes *content) {
    const char *path;
    const FxLoadedFile *file = load_file(loader, name, span, false, &path);
    if (!file)
        return NULL;
    *content = file->content;
    return path;
}

const FxBytes *fx_load_known(FxLoader *loader, const char *name, FxSpan span) {
    const char *path = find_named(loader, name, span);
    const uint32_t known =
        path ? fx_map_get(&loader->file_by_identity, identity_of(path)) : FX_NONE;
    const FxLoadedFile *file = known == FX_NONE ? NULL : &loader->files.items[known];
    return file && !file->module ? &file->content : NULL;
}

FxHash fx_load_hash(FxLoader *loader, FxBytes content) {
    const uint64_t place = fx_hash(&content, sizeof content).low;
    if (fx_map_get(&loader->hash_by_place, place) == FX_NONE) {
        fx_map_set(loader->arena, &loader->hash_by_place, place, loader->hashes.count);
        FX_PUSH(loader->arena, loader->hashes, fx_mapping_hash(content));
    }
    return loader->hashes.items[fx_map_get(&loader->hash_by_place, place)];
}

bool fx_load_is_same(FxLoader *loader, FxBytes a, FxBytes b) {
    return a.size == b.size &&
           (a.data == b.data || fx_hash_equal(fx_load_hash(loader, a), fx_load_hash(loader, b)));
}

/* A newer file's other errors are likely to be its new features, so they are taken back. */
static bool is_understood(FxLoader *loader, const FxSyntaxList *declarations, uint32_t listed) {
    for (uint32_t i = 0; i < declarations->count; i++) {
        const FxSyntax *version = declarations->items[i];
        if (version->kind != FX_SYNTAX_VERSION || version->number == LANGUAGE_VERSION)
            continue;
        loader->diagnostics.list.count = listed;
        loader->diagnostics.overflowed = false;
        fx_report(&loader->diagnostics, version->span,
                  "this file is in version %g of the language, and this fxc reads version %d",
                  version->number, LANGUAGE_VERSION);
        if (version->number > LANGUAGE_VERSION)
            fx_report_help(&loader->diagnostics, "it needs a newer fxc");
        loader->is_incomplete = true;
        return false;
    }
    return true;
}

FxSyntaxList fx_load_parse(FxLoader *loader, const FxSource *source) {
    const uint32_t listed = loader->diagnostics.list.count;
    FxSyntaxList declarations = {0};
    fx_parse(&loader->names, &loader->diagnostics, (FxSpan){source, 0, source->size},
             &declarations);
    return is_understood(loader, &declarations, listed) ? declarations : (FxSyntaxList){0};
}

static void parse_module(FxModule *module) {
    FxLoader *loader = module->loader;
    module->is_read = true;
    const FxSyntaxList declarations = fx_load_parse(loader, module->source);
    for (uint32_t i = 0; i < declarations.count; i++) {
        FxSyntax *declaration = declarations.items[i];
        loader->is_incomplete |= (declaration->flags & FX_IS_BROKEN_IMPORT) != 0;
        if (declaration->kind == FX_SYNTAX_IMPORT) {
            FX_PUSH(loader->arena, loader->imports, declaration);
            FX_PUSH(loader->arena, module->imports, declaration);
        } else if (declaration->kind != FX_SYNTAX_VERSION) {
            FX_PUSH(loader->arena, loader->declarations, declaration);
            FX_PUSH(loader->arena, module->declarations, declaration);
        }
    }
}

static FxModule *add_module(FxLoader *loader, const char *path, FxBytes content) {
    FxModule *module = FX_NEW(loader->arena, FxModule, 1);
    *module = (FxModule){.loader = loader,
                         .source = fx_load_text(loader, path, content, FX_FROM_USER),
                         .tier = FX_TIER_USER,
                         .index = loader->modules.count};
    module->source->module = module;
    FX_PUSH(loader->arena, loader->modules, module);
    return module;
}

/* The module of the library that a file's path was meant for, as "std.core.grid" was; or null. */
static const FxModule *standard_module_meant(FxLoader *loader, const char *path) {
    const size_t folder = strcspn(path, "./");
    if (strncmp(path, "stdlib", folder) != 0 || folder < strlen("std"))
        return NULL;
    FxText name = fx_text(loader->arena);
    fx_text_print(&name, "std");
    for (path += folder; *path && strcmp(path, ".fx") != 0; path++)
        fx_text_append(&name, *path == '/' ? "." : path, 1);
    return fx_library_module(loader, fx_name(&loader->names, name.data));
}

static FxModule *imported_module(FxLoader *loader, const FxSyntax *import) {
    if (import->flags & FX_IS_STANDARD) {
        FxModule *module = fx_library_module(loader, import->name);
        if (!module)
            fx_report_no_module(loader, import);
        return module;
    }
    if (import->span.source->origin == FX_FROM_LIBRARY) {
        fx_report(&loader->diagnostics, import->name_span,
                  "the library imports only `std.` modules");
        return NULL;
    }
    const char *path;
    FxLoadedFile *file = load_file(loader, import->name->text, import->name_span, true, &path);
    const FxModule *meant = file ? NULL : standard_module_meant(loader, import->name->text);
    if (meant)
        fx_report_help(&loader->diagnostics, "a module of the library has no quotes: `import %s`",
                       meant->name->text);
    if (file && !file->module) {
        file->module = add_module(loader, path, file->content);
        parse_module(file->module);
    }
    return file ? file->module : NULL;
}

FxLoader fx_loader_new(FxArena *arena, const FxFrontendOptions *options, FxFrontendResult *result) {
    return (FxLoader){.arena = arena,
                      .names = fx_names_new(arena),
                      .diagnostics = {.arena = arena},
                      .options = options,
                      .result = result,
                      .reads_on_demand = true};
}

/* The module that the root takes the place of, or null. */
static FxModule *edited_module(const FxLoader *loader) {
    const char *path = loader->options->path;
    for (uint32_t i = 0; loader->may_edit_library && i < loader->library.count; i++) {
        const char *own = loader->library.items[i]->source->path;
        const char *tail = strlen(path) >= strlen(own) ? path + strlen(path) - strlen(own) : NULL;
        if (tail && (tail == path || tail[-1] == '/') && strcmp(tail, own) == 0)
            return loader->library.items[i];
    }
    return NULL;
}

bool fx_is_imported_main(const FxSyntax *declaration) {
    const FxSource *source = declaration->span.source;
    return source->origin == FX_FROM_USER && source->module->index &&
           !fx_declares_function(declaration) && strcmp(declaration->name->text, "main") == 0;
}

FxSyntax *fx_load_main(FxLoader *loader) {
    return fx_find_own(loader->root->module, fx_name(&loader->names, "main"), FX_VALUE_NAME);
}

static void load_root(FxLoader *loader) {
    const FxFrontendOptions *options = loader->options;
    FxModule *root = edited_module(loader);
    if (root) {
        root->source = fx_load_text(loader, options->path, options->source, FX_FROM_LIBRARY);
        root->source->module = root;
        loader->reads_on_demand = false; /* an outline's imports are not checked for cycles */
    } else {
        root = add_module(loader, options->path, options->source);
    }
    loader->root = root->source;
    add_file(loader, options->path, options->source)->module = root;
    parse_module(root);
}

/* `next` is the first import that has not been followed. */
static void follow_imports(FxLoader *loader, uint32_t next) {
    for (; next < loader->imports.count; next++) {
        FxSyntax *import = loader->imports.items[next];
        import->module = imported_module(loader, import);
        loader->is_incomplete |= !import->module;
    }
}

void fx_load(FxLoader *loader) {
    fx_library_list(loader);
    load_root(loader);
    follow_imports(loader, 0);
    if (loader->declarations.count > FX_MAX_DECLARATIONS) {
        fx_report(&loader->diagnostics, loader->declarations.items[FX_MAX_DECLARATIONS]->name_span,
                  "a scene has at most %d nodes and functions", FX_MAX_DECLARATIONS);
        loader->is_incomplete = true;
    }
    const uint32_t followed = loader->imports.count;
    for (uint32_t i = 0; !loader->reads_on_demand && i < loader->library.count; i++)
        if (!loader->library.items[i]->is_read)
            parse_module(loader->library.items[i]);
    follow_imports(loader, followed);
    fx_link_imports(loader);
}
