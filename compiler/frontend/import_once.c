/* Finding an asset's file, and importing it only once. */
#include "compiler/frontend/import.h"

#include <string.h>

struct FxImported {
    FxImporter *importer;
    FxHash content;
    const char *path;
    const FxValue *value;
};

FxStatus fx_import_once(FxImport *import, FxImporter *importer, const FxValue **value) {
    FxExpander *expander = import->expander;
    FxHash content = fx_hash(import->content.data, import->content.size);
    content = fx_hash_chain(content, import->numbers, sizeof import->numbers);
    if (import->text)
        content = fx_hash_chain(content, import->text, strlen(import->text));
    for (uint32_t i = 0; i < expander->imported.count; i++) {
        const FxImported *known = expander->imported.items[i];
        if (known->importer == importer && fx_hash_equal(known->content, content) &&
            (!import->reads_beside || strcmp(known->path, import->path) == 0)) {
            *value = known->value;
            return FX_OK;
        }
    }
    if (!import->content.size)
        return FX_FAIL(&import->error, FX_BAD_INPUT, "it is empty");
    const size_t most = (size_t)FX_MAX_ASSET_MIB << 20;
    const uint32_t first = expander->graph->assets.count;
    if (expander->asset_size <= most)
        FX_TRY(importer(import, value));
    for (uint32_t i = first; i < expander->graph->assets.count; i++)
        expander->asset_size += expander->graph->assets.items[i].words.size;
    if (expander->asset_size > most)
        return FX_FAIL(&import->error, FX_BAD_INPUT,
                       "a scene's assets hold at most %d MiB once decoded", FX_MAX_ASSET_MIB);
    const FxImported imported = {importer, content, import->path, *value};
    FX_PUSH(expander->arena, expander->imported,
            fx_arena_copy(expander->arena, &imported, 1, sizeof imported));
    return FX_OK;
}

bool fx_import_find(FxImport *import, const FxValue *file) {
    import->name = file->text.name->text;
    import->path =
        fx_load_named(import->expander->loader, import->name, file->text.origin, &import->content);
    /* Its content is hashed each time that it is named. */
    return import->path &&
           fx_spend(import->expander, file->text.origin, (uint32_t)(import->content.size >> 10));
}
