/* The built-in functions that import files, as records of arrays whose columns are the pack's
 * assets. Sizes are data, so another file of another size needs no new kernel to read it. */
#include "compiler/assets/audio.h"
#include "compiler/assets/image.h"
#include "compiler/assets/model.h"
#include "compiler/frontend/builtin.h"

#include <string.h>

typedef struct {
    FxExpander *expander;
    const char *name; /* as the scene spells it, which is the same in any folder */
    const char *path;
    FxBytes content;
    FxError error;
} Import;

typedef FxStatus Importer(Import *import, const FxValue **value);

struct FxImported {
    Importer *importer;
    FxHash content;
    const char *path;
    const FxValue *value;
};

static FxRef add_column(const Import *import, const char *part, FxType type, const void *words,
                        size_t count) {
    FxGraph *graph = import->expander->graph;
    const FxGraphAsset asset = {fx_format(graph->arena, "%s:%s", import->name, part),
                                {words, count * sizeof(uint32_t)}};
    FX_PUSH(graph->arena, graph->assets, asset);
    return fx_graph_add(
        graph, (FxNode){.kind = FX_NODE_ASSET, .number = graph->assets.count - 1, .type = type});
}

static const FxValue *scalar_column(const Import *import, const char *part, FxNotation notation,
                                    const void *words, size_t count) {
    return fx_value_scalar(import->expander->arena, notation,
                           add_column(import, part, fx_notation_type(notation), words, count));
}

/* Three columns, from items `stride` bytes apart that each start with three words. */
static const FxValue *vector_columns(const Import *import, const char *part, FxNotation notation,
                                     const void *items, size_t count, size_t stride) {
    FxArena *arena = import->expander->arena;
    FxRef columns[3];
    for (size_t axis = 0; axis < 3; axis++) {
        uint32_t *words = FX_NEW(arena, uint32_t, count);
        for (size_t i = 0; i < count; i++)
            memcpy(&words[i], (const char *)items + i * stride + axis * sizeof *words,
                   sizeof *words);
        columns[axis] = add_column(import, fx_format(arena, "%s.%c", part, "xyz"[axis]),
                                   fx_notation_type(notation), words, count);
    }
    return fx_value_number(arena, (FxNumberType){notation, 3, false}, columns);
}

static FxRef size_of(const Import *import, size_t size) {
    return fx_literal(import->expander, true, FX_AS_INT, (double)size);
}

static const FxValue *float_of(const Import *import, double number) {
    return fx_value_scalar(import->expander->arena, FX_AS_FLOAT,
                           fx_literal(import->expander, true, FX_AS_FLOAT, number));
}

static const FxValue *row_of(const Import *import, const FxValue *element, size_t length) {
    return fx_array_value(import->expander, element, size_of(import, length));
}

static const FxValue *grid_of(const Import *import, const FxValue *element, FxRef width,
                              FxRef height) {
    FxValue *array =
        fx_value_copy(import->expander->arena, fx_array_value(import->expander, element, width));
    array->array.dimensions = 2;
    array->array.extent[1] = height;
    return array;
}

static FxStatus import_model(Import *import, const FxValue **value) {
    FxExpander *expander = import->expander;
    FxModel model;
    FX_TRY(fx_model_import(expander->arena, import->path, import->content, &model, &import->error));
    for (uint32_t i = 0; i < model.companions.count; i++)
        fx_load_note(expander->loader, model.companions.items[i]);
    const FxMesh *mesh = &model.mesh;
    static const char *const names[] = {"position", "normal", "color", NULL};
    const float *firsts[] = {mesh->vertices->position, mesh->vertices->normal,
                             mesh->vertices->color};
    const FxValue *fields[3];
    for (size_t i = 0; i < FX_COUNT_OF(fields); i++)
        fields[i] = vector_columns(import, names[i], FX_AS_FLOAT, firsts[i], mesh->vertex_count,
                                   sizeof(FxVertex));
    const FxValue *arrays[3];
    arrays[0] = row_of(import, fx_plain_record(expander, names, fields), mesh->vertex_count);
    const size_t count = mesh->index_count / 3;
    arrays[1] = row_of(
        import,
        vector_columns(import, "triangle", FX_AS_INT, mesh->indices, count, 3 * sizeof(uint32_t)),
        count);
    const FxValue **levels = FX_NEW(expander->arena, const FxValue *, mesh->levels.count);
    for (uint32_t i = 0; i < mesh->levels.count; i++)
        levels[i] = fx_int(expander, mesh->levels.items[i]);
    arrays[2] = fx_value_list(expander->arena, levels, mesh->levels.count);
    *value = fx_plain_record(expander, (const char *[]){"vertices", "triangles", "levels", NULL},
                             arrays);
    return FX_OK;
}

/* A pack holds only the columns that a scene reads, so an image that is no mask has no places. */
static FxStatus import_image(Import *import, const FxValue **value) {
    FxExpander *expander = import->expander;
    FxImage image;
    FX_TRY(fx_image_import(expander->arena, import->path, import->content, &image, &import->error));
    const size_t count = (size_t)image.width * image.height;
    FxRef columns[2];
    columns[0] = add_column(import, "red_green", FX_WORD, image.red_green, count);
    columns[1] = add_column(import, "blue_alpha", FX_WORD, image.blue_alpha, count);
    const FxValue *texel =
        fx_value_number(expander->arena, (FxNumberType){FX_AS_UINT, 2, false}, columns);
    const FxRef width = size_of(import, image.width);
    const FxValue *arrays[2];
    arrays[0] = grid_of(import, texel, width, size_of(import, image.height));
    const FxWords places = fx_image_places(expander->arena, &image);
    arrays[1] =
        row_of(import, scalar_column(import, "places", FX_AS_INT, places.items, places.count),
               places.count);
    *value = fx_plain_record(expander, (const char *[]){"texels", "places", NULL}, arrays);
    return FX_OK;
}

static const FxValue *by_edge(const Import *import, const char *part, const float *values,
                              size_t rows) {
    const FxValue *column = scalar_column(import, part, FX_AS_FLOAT, values, rows * FX_EDGE_COUNT);
    const FxRef edges = fx_graph_word(import->expander->graph, FX_EDGE_COUNT);
    return grid_of(import, column, edges, size_of(import, rows));
}

static FxStatus import_audio(Import *import, const FxValue **value) {
    FxExpander *expander = import->expander;
    FxLevels levels;
    FX_TRY(
        fx_audio_import(expander->arena, import->path, import->content, &levels, &import->error));
    static const char *const names[] = {"duration", "least_peak", "power_below",
                                        "peaks",    "onsets",     NULL};
    const FxValue *fields[5];
    fields[0] = float_of(import, levels.duration);
    fields[1] = float_of(import, levels.least_peak);
    fields[2] = by_edge(import, "power_below", levels.power_below, levels.moment_count);
    fields[3] = by_edge(import, "peaks", levels.peaks, FX_EDGE_COUNT);
    fields[4] = row_of(
        import, scalar_column(import, "onsets", FX_AS_FLOAT, levels.onsets, levels.moment_count),
        levels.moment_count);
    *value = fx_plain_record(expander, names, fields);
    return FX_OK;
}

static FxStatus import_samples(Import *import, const FxValue **value) {
    FxSamples samples;
    FX_TRY(fx_samples_import(import->expander->arena, import->path, import->content, &samples,
                             &import->error));
    const FxWords words = samples.words;
    const FxValue *fields[2];
    fields[0] = float_of(import, samples.rate);
    fields[1] =
        row_of(import, scalar_column(import, "samples", FX_AS_UINT, words.items, words.count),
               words.count);
    *value = fx_plain_record(import->expander, (const char *[]){"rate", "samples", NULL}, fields);
    return FX_OK;
}

static FxStatus import_once(Import *import, Importer *importer, const FxValue **value) {
    FxExpander *expander = import->expander;
    const FxHash content = fx_hash(import->content.data, import->content.size);
    for (uint32_t i = 0; i < expander->imported.count; i++) {
        const FxImported *known = expander->imported.items[i];
        /* Equal models may have different companions. */
        if (known->importer == importer && fx_hash_equal(known->content, content) &&
            (importer != import_model || strcmp(known->path, import->path) == 0)) {
            *value = known->value;
            return FX_OK;
        }
    }
    if (!import->content.size)
        return FX_FAIL(&import->error, FX_BAD_INPUT, "it is empty");
    FX_TRY(importer(import, value));
    const FxImported imported = {importer, content, import->path, *value};
    FX_PUSH(expander->arena, expander->imported,
            fx_arena_copy(expander->arena, &imported, 1, sizeof imported));
    return FX_OK;
}

/* Errors are at the string, and stand even in a branch that is only being tried. */
static const FxValue *import_file(FxExpander *expander, const FxValue *file, Importer *importer) {
    Import import = {.expander = expander, .name = file->text.name->text};
    const FxSpan span = file->text.origin;
    import.path = fx_load_named(expander->loader, import.name, span, &import.content);
    if (!import.path)
        return &fx_poison;
    const FxValue *value = &fx_poison;
    const FxStatus status = import_once(&import, importer, &value);
    if (status != FX_OK)
        fx_report(&expander->loader->diagnostics, span, "cannot import \"%s\": %s", import.name,
                  import.error.message);
    expander->has_machine_fault |= status == FX_MACHINE;
    return value;
}

static const FxValue *read_model(FxExpander *expander, const FxBuiltinCall *call) {
    return import_file(expander, call->arguments[0], import_model);
}

static const FxValue *read_image(FxExpander *expander, const FxBuiltinCall *call) {
    return import_file(expander, call->arguments[0], import_image);
}

static const FxValue *read_audio(FxExpander *expander, const FxBuiltinCall *call) {
    return import_file(expander, call->arguments[0], import_audio);
}

static const FxValue *read_samples(FxExpander *expander, const FxBuiltinCall *call) {
    return import_file(expander, call->arguments[0], import_samples);
}

const FxBuiltin fx_asset_builtins[] = {
    {"read_model", read_model},
    {"read_image", read_image},
    {"read_audio", read_audio},
    {"read_samples", read_samples},
    {0},
};
