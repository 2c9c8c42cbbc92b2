#include "tools/fxc/sources.h"

#include "base/file.h"
#include "base/source_file.h"
#include "compiler/frontend/load.h"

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
        if (i < loader->files.count && loader->files.items[i].is_parsed)
            FX_PUSH(arena, sources, (FxSourceFile){.name = basename(path)});
        else
            FX_PUSH(arena, sources,
                    (FxSourceFile){name_as_written(arena, scene->graph, path, &next_asset),
                                   fx_file_fingerprint(path)});
    }
    return sources;
}
