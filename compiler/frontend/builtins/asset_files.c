/* Finding an asset's file, and importing it only once. */
#include "base/mapping.h"
#include "base/spool.h"
#include "compiler/frontend/builtins/asset_parts.h"

#include <string.h>

enum {
    MOST_HELD = 1 << 30 /* bytes of large columns, before they are moved out of memory */
};

struct FxImported {
    FxImporter *importer;
    FxHash request; /* all but the content */
    FxBytes content;
    const char *path;
    const FxValue *value;
    uint32_t first_asset, end_asset;
};

static FxHash hash_request(const FxImport *import) {
    const FxHash numbers = fx_hash(import->numbers, sizeof import->numbers);
    return import->text ? fx_hash_chain(numbers, import->text, strlen(import->text)) : numbers;
}

static FxStatus add_sizes(FxExpander *expander, uint32_t first_asset, FxError *error) {
    for (uint32_t i = first_asset; i < expander->graph->assets.count; i++) {
        const size_t size = expander->graph->assets.items[i].words.size;
        if (size / sizeof(uint32_t) > INT32_MAX)
            return FX_FAIL(error, FX_BAD_INPUT, "an array from a file must be under 8 GiB");
        expander->asset_size += size;
    }
    if (expander->asset_size > (size_t)FX_MAX_ASSET_GIB << 30)
        return FX_FAIL(error, FX_BAD_INPUT, "a scene's assets hold at most %d GiB once decoded",
                       FX_MAX_ASSET_GIB);
    return FX_OK;
}

typedef FX_LIST(FxBytes *) Columns;

/* Those that come from no file may be their own content, which is compared again. */
static size_t list_held(const FxExpander *expander, Columns *held) {
    size_t size = 0;
    for (uint32_t i = 0; i < expander->imported.count; i++) {
        const FxImported *known = expander->imported.items[i];
        for (uint32_t k = known->first_asset; known->path && k < known->end_asset; k++) {
            FxBytes *words = &expander->graph->assets.items[k].words;
            if (words->size < FX_LEAST_MAPPED_SIZE || fx_is_mapped(words->data))
                continue;
            FX_PUSH(expander->arena, *held, words);
            size += words->size;
        }
    }
    return size;
}

/* So that a scene of many pictures takes little more memory than its largest. */
static FxStatus make_room(const FxExpander *expander, FxError *error) {
    static const uint64_t zeros;
    Columns held = {0};
    if (expander->asset_size <= MOST_HELD || list_held(expander, &held) <= MOST_HELD)
        return FX_OK;
    FxSpool *spool = fx_spool_new(expander->arena);
    for (uint32_t i = 0; i < held.count; i++) {
        fx_spool_add(spool, held.items[i]->data, held.items[i]->size);
        fx_spool_add(spool, &zeros, held.items[i]->size % sizeof zeros);
    }
    FxBytes moved;
    FX_TRY(fx_spool_finish(spool, &moved, error));
    const char *next = moved.data;
    for (uint32_t i = 0; i < held.count; i++) {
        FxBytes *words = held.items[i];
        fx_arena_retire((void *)words->data, words->size);
        words->data = next;
        next += words->size + words->size % sizeof zeros;
    }
    return FX_OK;
}

/* A file that changes under its importer would be called damaged, or be taken as it never was. */
static FxStatus import_anew(FxImport *import, FxImporter *importer, const FxValue **value) {
    FxExpander *expander = import->expander;
    if (!import->content.size)
        return FX_FAIL(&import->error, FX_BAD_INPUT, "it is empty");
    const uint32_t first_asset = expander->graph->assets.count;
    FX_TRY(add_sizes(expander, first_asset, &import->error));
    FX_TRY(make_room(expander, &import->error));
    const FxWatcher *watcher = expander->loader->options->watcher;
    fx_watcher_tell(watcher, 0, "importing %s", import->name);
    const FxStatus status = importer(import, value);
    fx_watcher_tell(watcher, 0, "expanding the scene");
    fx_mapping_release(import->content);
    FX_TRY(fx_mapping_check(import->content.data, &import->error));
    FX_TRY(status);
    return add_sizes(expander, first_asset, &import->error);
}

FxStatus fx_import_once(FxImport *import, FxImporter *importer, const FxValue **value) {
    FxExpander *expander = import->expander;
    const FxHash request = hash_request(import);
    for (uint32_t i = 0; i < expander->imported.count; i++) {
        const FxImported *known = expander->imported.items[i];
        if (known->importer == importer && fx_hash_equal(known->request, request) &&
            (!import->reads_beside || strcmp(known->path, import->path) == 0) &&
            fx_load_is_same(expander->loader, known->content, import->content)) {
            *value = known->value;
            return FX_OK;
        }
    }
    const uint32_t first_asset = expander->graph->assets.count;
    FX_TRY(import_anew(import, importer, value));
    const FxImported imported = {importer,
                                 request,
                                 import->content,
                                 import->path,
                                 *value,
                                 first_asset,
                                 expander->graph->assets.count};
    FX_PUSH(expander->arena, expander->imported,
            fx_arena_copy(expander->arena, &imported, 1, sizeof imported));
    return FX_OK;
}

bool fx_import_find(FxImport *import, const FxValue *file) {
    FxExpander *expander = import->expander;
    import->name = file->text.name->text;
    import->path =
        fx_load_named(expander->loader, import->name, file->text.origin, &import->content);
    expander->has_machine_fault |= expander->loader->has_machine_fault;
    return import->path != NULL;
}
