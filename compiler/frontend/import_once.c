/* Finding an asset's file, and importing it only once. */
#include "base/mapping.h"
#include "compiler/frontend/import.h"

#include <string.h>

struct FxImported {
    FxImporter *importer;
    FxHash request; /* all but the content */
    FxBytes content;
    const char *path;
    const FxValue *value;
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

/* A file that changes under its importer would be called damaged, or be taken as it never was. */
static FxStatus import_anew(FxImport *import, FxImporter *importer, const FxValue **value) {
    FxExpander *expander = import->expander;
    if (!import->content.size)
        return FX_FAIL(&import->error, FX_BAD_INPUT, "it is empty");
    const uint32_t first_asset = expander->graph->assets.count;
    FX_TRY(add_sizes(expander, first_asset, &import->error));
    const FxStatus status = importer(import, value);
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
    FX_TRY(import_anew(import, importer, value));
    const FxImported imported = {importer, request, import->content, import->path, *value};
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
