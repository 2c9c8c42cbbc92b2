#include "tools/fxc/sources.h"

#include "base/file.h"
#include "base/source_file.h"
#include "compiler/frontend/names/load.h"

#include <ctype.h>
#include <string.h>

/* A path holds the folders that fxc was given, so the name comes from the arrays that the file
 * gave, which are called "NAME:PART". They are in the order of the files, and `next` follows them.
 */
static const char *name_as_written(FxArena *arena, const FxGraph *graph, const char *path,
                                   uint32_t *next) {
    const size_t size = strlen(path);
    for (uint32_t i = *next; i < graph->assets.count; i++) {
        const char *asset = graph->assets.items[i].name;
        const size_t length = (size_t)(strrchr(asset, ':') - asset);
        if (length > size || strncmp(path + size - length, asset, length) != 0 ||
            (length < size && path[size - length - 1] != '/'))
            continue;
        *next = i;
        while (*next < graph->assets.count &&
               strncmp(graph->assets.items[*next].name, asset, length + 1) == 0)
            ++*next;
        return fx_arena_string(arena, asset, length);
    }
    return basename(path);
}

typedef struct {
    FxArena *arena;
    FxSourceFiles *sources;
    FxMap seen; /* by the hashes of their names */
} Listing;

static bool is_new(Listing *listing, const char *name) {
    const uint64_t key = fx_hash(name, strlen(name)).low;
    const bool was_seen = fx_map_get(&listing->seen, key) != FX_NONE;
    fx_map_set(listing->arena, &listing->seen, key, 0);
    return !was_seen;
}

/* A file that was not read is known by its name alone, and need not exist. */
static void add_unread(Listing *listing, const char *name) {
    const char *dot = strrchr(name, '.');
    if (!dot || !isalpha((unsigned char)dot[1]) || strpbrk(dot, " /") || strchr(name, '\n') ||
        strlen(name) > NAME_MAX)
        return;
    const char *relative = name[0] == '/' ? basename(name) : name;
    if (!fx_is_scene_name(relative) && is_new(listing, relative))
        FX_PUSH(listing->arena, *listing->sources, (FxSourceFile){.name = relative});
}

static bool is_label(const FxSyntax *syntax) {
    return syntax->kind == FX_SYNTAX_CALL && syntax->value->kind == FX_SYNTAX_NAME &&
           !syntax->value->value && strcmp(syntax->value->name->text, "label") == 0;
}

/* Another choice of params may read any file that a string names. A label's text names none. */
static void add_strings(Listing *listing, const FxSyntax *syntax) {
    if (!syntax)
        return;
    if (syntax->kind == FX_SYNTAX_STRING)
        add_unread(listing, syntax->name->text);
    const FxSyntax *const parts[] = {syntax->value, syntax->other, syntax->condition, syntax->body};
    for (size_t i = 0; i < FX_COUNT_OF(parts); i++)
        add_strings(listing, parts[i]);
    for (uint32_t i = is_label(syntax); i < syntax->items.count; i++)
        add_strings(listing, syntax->items.items[i]);
}

static void add_unread_files(Listing *listing, const FxFrontendResult *scene) {
    for (uint32_t i = 0; i < listing->sources->count; i++)
        is_new(listing, listing->sources->items[i].name);
    for (uint32_t i = 0; i < scene->textures.count; i++)
        add_unread(listing, scene->textures.items[i]);
    const FxSyntaxList *declarations = &scene->loader->declarations;
    for (uint32_t i = 0; i < declarations->count; i++)
        if (declarations->items[i]->span.source->origin == FX_FROM_USER)
            add_strings(listing, declarations->items[i]);
}

FxSourceFiles fx_list_sources(FxArena *arena, const FxFrontendResult *scene) {
    FxSourceFiles sources = {0};
    const FxLoader *loader = scene->loader;
    uint32_t next_asset = 0;
    for (uint32_t i = 0; i < scene->files.count; i++) {
        const char *path = scene->files.items[i];
        char target[PATH_MAX];
        fx_file_target(path, target);
        if (fx_is_scene_name(path) || !fx_file_identify(path, &(FxFileIdentity){0}) ||
            (i == 0 && fx_is_scene_name(target)))
            continue;
        /* Scenes come first. An edit to a comment must not change the pack. */
        if (i < loader->files.count && loader->files.items[i].module)
            FX_PUSH(arena, sources, (FxSourceFile){.name = basename(path)});
        else
            FX_PUSH(arena, sources,
                    (FxSourceFile){name_as_written(arena, scene->graph, path, &next_asset),
                                   fx_file_fingerprint(path)});
    }
    add_unread_files(&(Listing){.arena = arena, .sources = &sources}, scene);
    return sources;
}

static void list_read(const FxModules *modules, FxText *text) {
    for (uint32_t i = 0; i < modules->count; i++)
        if (modules->items[i]->is_read)
            fx_text_print(text, "%s\n", fx_module_title(modules->items[i]));
}

void fx_list_modules(const FxLoader *loader, FxText *text) {
    list_read(&loader->modules, text);
    list_read(&loader->library, text);
}
