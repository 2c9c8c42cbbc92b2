/* The built-in functions that import models, pictures, video and sound. */
#include "compiler/assets/audio.h"
#include "compiler/assets/model.h"
#include "compiler/assets/video.h"
#include "compiler/frontend/import.h"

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

static FxStatus import_model(FxImport *import, const FxValue **value) {
    FxExpander *expander = import->expander;
    FxModel model;
    FX_TRY(fx_model_import(expander->arena, import->path, import->content, &model, &import->error));
    for (uint32_t i = 0; i < model.companions.count; i++)
        fx_load_note(expander->loader, model.companions.items[i]);
    for (uint32_t i = 0; i < model.textures.count; i++)
        FX_PUSH(expander->arena, expander->loader->result->textures, model.textures.items[i]);
    const FxMesh *mesh = &model.mesh;
    static const char *const names[] = {"position", "normal", "color", NULL};
    const float *firsts[] = {mesh->vertices->position, mesh->vertices->normal,
                             mesh->vertices->color};
    const FxValue *fields[3];
    for (size_t i = 0; i < FX_COUNT_OF(fields); i++)
        fields[i] = vector_columns(import, names[i], FX_AS_FLOAT, firsts[i], mesh->vertex_count,
                                   sizeof(FxVertex));
    const FxValue *arrays[3];
    arrays[0] = fx_import_row(import, fx_plain_record(expander, names, fields), mesh->vertex_count);
    const size_t count = mesh->index_count / 3;
    arrays[1] = fx_import_row(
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

static FxStatus import_image(FxImport *import, const FxValue **value) {
    FxTexture image;
    FX_TRY(fx_image_import(import->expander->arena, import->path, import->content, &image,
                           &import->error));
    *value = fx_import_image(import, &image);
    return FX_OK;
}

static FxStatus import_video(FxImport *import, const FxValue **value) {
    FxArena *arena = import->expander->arena;
    const FxVideoPart part = {import->numbers[0], import->numbers[1], (uint32_t)import->numbers[2]};
    FxVideo video;
    FX_TRY(fx_video_import(arena, import->path, import->content, part, &video, &import->error));
    if (video.is_reduced)
        import->warning =
            fx_format(arena,
                      "its %u frames were reduced to %u x %u to fit in the pack; give "
                      "`height: %u` to accept that, or a shorter `duration`",
                      video.frame_count, video.width, video.height, video.height - 1);
    const size_t blocks = video.block_count;
    FxRef ends[2];
    ends[0] = fx_import_column(import, "first", FX_WORD, video.ends[0], blocks);
    ends[1] = fx_import_column(import, "last", FX_WORD, video.ends[1], blocks);
    static const char *const names[] = {"size", "duration", "times", "ends", "shades", NULL};
    const FxValue *fields[5];
    fields[0] = fx_import_pair(import, video.width, video.height);
    fields[1] = fx_import_float(import, video.duration);
    fields[2] = fx_import_array(import, "times", FX_AS_FLOAT, video.times, video.frame_count);
    fields[3] = fx_import_row(
        import, fx_value_number(arena, (FxNumberType){FX_AS_INT, 2, false}, ends), blocks);
    fields[4] = fx_import_array(import, "shades", FX_AS_INT, video.shades, 2 * blocks);
    *value = fx_plain_record(import->expander, names, fields);
    return FX_OK;
}

static const FxValue *by_edge(const FxImport *import, const char *part, const float *values,
                              size_t rows) {
    const FxValue *column =
        fx_import_scalars(import, part, FX_AS_FLOAT, values, rows * FX_EDGE_COUNT);
    const FxRef edges = fx_graph_word(import->expander->graph, FX_EDGE_COUNT);
    return fx_import_grid(import, column, edges, fx_import_size(import, rows));
}

static FxStatus import_audio(FxImport *import, const FxValue **value) {
    FxExpander *expander = import->expander;
    FxLevels levels;
    FX_TRY(
        fx_audio_import(expander->arena, import->path, import->content, &levels, &import->error));
    static const char *const names[] = {"duration", "least_peak", "power_below",
                                        "peaks",    "onsets",     NULL};
    const FxValue *fields[5];
    fields[0] = fx_import_float(import, levels.duration);
    fields[1] = fx_import_float(import, levels.least_peak);
    fields[2] = by_edge(import, "power_below", levels.power_below, levels.moment_count);
    fields[3] = by_edge(import, "peaks", levels.peaks, FX_EDGE_COUNT);
    fields[4] = fx_import_array(import, "onsets", FX_AS_FLOAT, levels.onsets, levels.moment_count);
    *value = fx_plain_record(expander, names, fields);
    return FX_OK;
}

static FxStatus import_samples(FxImport *import, const FxValue **value) {
    FxStereo samples;
    FX_TRY(fx_samples_import(import->expander->arena, import->path, import->content, &samples,
                             &import->error));
    const FxWords words = samples.words;
    const FxValue *fields[2];
    fields[0] = fx_import_float(import, samples.rate);
    fields[1] = fx_import_array(import, "samples", FX_AS_UINT, words.items, words.count);
    *value = fx_plain_record(import->expander, (const char *[]){"rate", "samples", NULL}, fields);
    return FX_OK;
}

static const FxValue *import_with(FxImport *import, const FxValue *file, FxImporter *importer) {
    const FxValue *value = &fx_poison;
    const FxStatus status =
        fx_import_find(import, file) ? fx_import_once(import, importer, &value) : FX_OK;
    if (status != FX_OK)
        fx_import_refuse(import, file, status);
    FxLoader *loader = import->expander->loader;
    if (import->warning && loader->options->warns) {
        fx_report(&loader->diagnostics, file->text.origin, "%s", import->warning);
        fx_report_as_warning(&loader->diagnostics, false);
    }
    return value;
}

static const FxValue *import_file(FxExpander *expander, const FxValue *file, FxImporter *importer) {
    return import_with(&(FxImport){.expander = expander}, file, importer);
}

static const FxValue *read_model(FxExpander *expander, const FxBuiltinCall *call) {
    FxImport import = {.expander = expander, .reads_beside = true};
    return import_with(&import, call->arguments[0], import_model);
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

static const FxValue *read_video(FxExpander *expander, const FxBuiltinCall *call) {
    FxImport import = {.expander = expander};
    for (size_t i = 0; i < FX_COUNT_OF(import.numbers); i++)
        import.numbers[i] = fx_import_number(expander, call->arguments[1 + i]);
    return import_with(&import, call->arguments[0], import_video);
}

static FxStatus import_words(FxImport *import, const FxValue **value) {
    *value = fx_import_array(import, "words", FX_AS_INT, import->content.data,
                             import->content.size / sizeof(uint32_t));
    return FX_OK;
}

static const FxValue *concatenated(FxExpander *expander, const FxBuiltinCall *call) {
    const FxValue *arrays = call->arguments[0];
    const FxGraph *graph = expander->graph;
    FxText words = fx_text(expander->arena);
    for (uint32_t i = 0; i < arrays->group.count; i++) {
        const FxNode *column =
            fx_node(graph, arrays->group.items[i]->array.element->number.parts[0]);
        if (column->kind != FX_NODE_ASSET)
            return fx_fail(expander, call->span, "only arrays from files can be concatenated");
        const FxBytes part = graph->assets.items[column->number].words;
        fx_text_append(&words, part.data, part.size);
    }
    FxImport import = {.expander = expander, .name = "labels", .content = {words.data, words.size}};
    const FxValue *value = &fx_poison;
    if (fx_import_once(&import, import_words, &value) != FX_OK)
        return fx_fail(expander, call->span, "cannot keep these labels: %s", import.error.message);
    return value;
}

/* An asset with no words, which the program that runs the kernels replaces. */
static const FxValue *supplied(FxExpander *expander, const FxBuiltinCall *call) {
    const FxImport import = {.expander = expander, .name = "supplied"};
    const FxValue *column = fx_import_scalars(&import, call->arguments[0]->text.name->text,
                                              call->arguments[1]->number.type.notation, "", 0);
    return fx_import_row(&import, column, 0);
}

const FxBuiltin fx_asset_builtins[] = {
    {"read_model", read_model}, {"read_image", read_image},
    {"read_audio", read_audio}, {"read_samples", read_samples},
    {"read_video", read_video}, {"concatenated", concatenated},
    {"supplied", supplied},     {0},
};
