/* The built-in function that imports models. */
#include "compiler/assets/model/model.h"
#include "compiler/frontend/builtins/asset_parts.h"

#include <string.h>

/* Three columns, from items `stride` bytes apart that each start with three words. */
static const FxValue *vector_columns(const FxImport *import, const char *part, FxNotation notation,
                                     const void *items, size_t count, size_t stride) {
    FxArena *arena = import->expander->arena;
    FxRef columns[3];
    for (size_t axis = 0; axis < 3; axis++) {
        uint32_t *words = FX_NEW(arena, uint32_t, count);
        for (size_t i = 0; i < count; i++)
            memcpy(&words[i], (const char *)items + i * stride + axis * sizeof *words,
                   sizeof *words);
        columns[axis] = fx_import_column(import, fx_format(arena, "%s.%c", part, "xyz"[axis]),
                                         fx_notation_type(notation), words, count);
    }
    return fx_value_number(arena, (FxNumberType){notation, 3, false}, columns);
}

static const char *warning_of(const FxImport *import, const FxModel *model) {
    enum {
        MOST_NAMED = 8
    };
    if (!model->missing.count)
        return NULL;
    FxText text = fx_text(import->expander->arena);
    fx_text_print(&text, "\"%s\" names what cannot be found:", import->name);
    for (uint32_t i = 0; i < model->missing.count && i < MOST_NAMED; i++)
        fx_text_print(&text, "%s %s", i ? "," : "", model->missing.items[i]);
    if (model->missing.count > MOST_NAMED)
        fx_text_print(&text, " and %u more", model->missing.count - MOST_NAMED);
    return text.data;
}

static FxStatus import_model(FxImport *import, const FxValue **value) {
    FxExpander *expander = import->expander;
    FxModel model;
    FX_TRY(fx_model_import(expander->arena, import->path, import->content, &model, &import->error));
    for (uint32_t i = 0; i < model.companions.count; i++)
        fx_load_note(expander->loader, model.companions.items[i]);
    for (uint32_t i = 0; i < model.textures.count; i++)
        FX_PUSH(expander->arena, expander->loader->result->textures, model.textures.items[i]);
    import->warning = warning_of(import, &model);
    const FxTriangles *mesh = &model.mesh.all;
    static const char *const names[] = {"position", "normal", "color", NULL};
    const float *firsts[] = {mesh->vertices->position, mesh->vertices->normal,
                             mesh->vertices->color};
    const FxValue *fields[3];
    for (size_t i = 0; i < FX_COUNT_OF(fields); i++)
        fields[i] = vector_columns(import, names[i], FX_AS_FLOAT, firsts[i], mesh->vertex_count,
                                   sizeof(FxVertex));
    const FxValue *arrays[4];
    arrays[0] = fx_import_row(import, fx_plain_record(expander, names, fields), mesh->vertex_count);
    const size_t count = mesh->index_count / 3;
    arrays[1] = fx_import_row(
        import,
        vector_columns(import, "triangle", FX_AS_INT, mesh->indices, count, 3 * sizeof(uint32_t)),
        count);
    const uint32_t level_count = model.mesh.levels.count;
    const FxValue **levels = FX_NEW(expander->arena, const FxValue *, level_count);
    const FxValue **errors = FX_NEW(expander->arena, const FxValue *, level_count);
    for (uint32_t i = 0; i < level_count; i++) {
        const FxMeshLevel level = model.mesh.levels.items[i];
        levels[i] =
            fx_value_scalar(expander->arena, FX_AS_INT, fx_import_size(import, level.triangles));
        errors[i] = fx_import_pair(import, level.error, level.span);
    }
    arrays[2] = fx_value_list(expander->arena, levels, level_count);
    arrays[3] = fx_value_list(expander->arena, errors, level_count);
    static const char *const parts[] = {"vertices", "triangles", "levels", "errors", NULL};
    *value = fx_plain_record(expander, parts, arrays);
    return FX_OK;
}

static const FxValue *read_model(FxExpander *expander, const FxBuiltinCall *call) {
    FxImport import = {.expander = expander, .reads_beside = true};
    return fx_import_with(&import, call->arguments[0], import_model);
}

const FxBuiltin fx_model_builtins[] = {
    {"read_model", read_model},
    {0},
};
