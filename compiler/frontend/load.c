#include "compiler/frontend/load.h"

#include "base/file.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    LANGUAGE_VERSION = 1,
    MOST_GIB = 2
};

extern const FxEmbedded fx_library_files[];

FxSource *fx_load_text(FxLoader *loader, const char *path, FxBytes text, FxOrigin origin) {
    const bool fits = text.size <= FX_MAX_SOURCE_SIZE;
    FxSource *source =
        fx_source_decode(loader->arena, path, fits ? text : (FxBytes){"", 0}, origin);
    source->order = loader->source_count++;
    if (fits && strlen(source->text) == source->size)
        return source;
    source->size = 0;
    if (fits)
        fx_report(&loader->diagnostics, (FxSpan){source, 0, 0}, "this is not a text file");
    else
        fx_report(&loader->diagnostics, (FxSpan){source, 0, 0}, "this file is over %d MiB",
                  FX_MAX_SOURCE_SIZE >> 20);
    loader->is_incomplete = true;
    return source;
}

static const char *find_named(const FxLoader *loader, const char *name, const char *from) {
    const char *slash = name[0] == '/' ? NULL : strrchr(from, '/');
    const char *path =
        fx_format(loader->arena, "%.*s%s", slash ? (int)(slash - from) + 1 : 0, from, name);
    FxPaths *missing = &loader->result->missing;
    const uint32_t known = missing->count;
    for (uint32_t i = 0; access(path, F_OK) != 0; i++) {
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

static FxStatus read_named(FxLoader *loader, const char *path, FxBytes *content, FxError *error) {
    struct stat status;
    if (stat(path, &status) == 0 && status.st_size >> 30 >= MOST_GIB)
        return FX_FAIL(error, FX_BAD_INPUT, "cannot read %s: a file must be under %d GiB", path,
                       MOST_GIB);
    return fx_file_read(loader->arena, path, content, error);
}

const char *fx_load_named(FxLoader *loader, const char *name, FxSpan span, FxBytes *content) {
    const char *path =
        find_named(loader, name, span.source->origin == FX_FROM_USER ? span.source->path : "");
    if (!path) {
        fx_report(&loader->diagnostics, span, "cannot find the file \"%s\"", name);
        fx_report_help(&loader->diagnostics, "%s",
                       strstr(name, "://")
                           ? "only local files are read; download it first"
                           : "it is looked for beside this file, then in each -I folder");
        return NULL;
    }
    FxError error;
    if (read_named(loader, path, content, &error) != FX_OK) {
        fx_report(&loader->diagnostics, span, "%s", error.message);
        FX_PUSH(loader->arena, loader->result->missing, path);
        return NULL;
    }
    fx_load_note(loader, path);
    return path;
}

/* A file is read once, however many paths lead to it. */
static bool is_new_file(FxLoader *loader, const char *path) {
    char real[PATH_MAX];
    if (!realpath(path, real))
        return true;
    for (uint32_t i = 0; i < loader->real_paths.count; i++)
        if (strcmp(loader->real_paths.items[i], real) == 0)
            return false;
    FX_PUSH(loader->arena, loader->real_paths, fx_arena_string(loader->arena, real, strlen(real)));
    return true;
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

static void load_source(FxLoader *loader, const FxSource *source, FxSyntaxList *imports) {
    const uint32_t listed = loader->diagnostics.list.count;
    FxSyntaxList declarations = {0};
    fx_parse(&loader->names, &loader->diagnostics, (FxSpan){source, 0, source->size},
             &declarations);
    if (!is_understood(loader, &declarations, listed))
        return;
    for (uint32_t i = 0; i < declarations.count; i++) {
        FxSyntax *declaration = declarations.items[i];
        if (declaration->kind == FX_SYNTAX_IMPORT)
            FX_PUSH(loader->arena, *imports, declaration);
        else if (declaration->kind != FX_SYNTAX_VERSION)
            FX_PUSH(loader->arena, loader->declarations, declaration);
    }
}

FxLoader fx_loader_new(FxArena *arena, const FxFrontendOptions *options, FxFrontendResult *result) {
    return (FxLoader){.arena = arena,
                      .names = fx_names_new(arena),
                      .diagnostics = {.arena = arena},
                      .options = options,
                      .result = result};
}

void fx_load(FxLoader *loader) {
    const FxFrontendOptions *options = loader->options;
    FxSyntaxList imports = {0};
    FX_PUSH(loader->arena, loader->result->files, options->path);
    is_new_file(loader, options->path);
    loader->root = fx_load_text(loader, options->path, options->source, FX_FROM_USER);
    load_source(loader, loader->root, &imports);
    for (uint32_t i = 0; i < imports.count; i++) {
        FxBytes text;
        const FxSyntax *import = imports.items[i];
        const char *path = fx_load_named(loader, import->name->text, import->name_span, &text);
        if (!path)
            loader->is_incomplete = true;
        else if (is_new_file(loader, path))
            load_source(loader, fx_load_text(loader, path, text, FX_FROM_USER), &imports);
    }
    for (const FxEmbedded *file = fx_library_files; file->name; file++) {
        FxSource *source = FX_NEW(loader->arena, FxSource, 1);
        *source = (FxSource){fx_format(loader->arena, "stdlib/%s", file->name), file->content.data,
                             (uint32_t)file->content.size, loader->source_count++, FX_FROM_LIBRARY};
        if (loader->reads_on_demand)
            fx_library_outline(loader, source);
        else
            load_source(loader, source, &imports);
    }
}
