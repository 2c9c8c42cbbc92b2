/* The built-in functions that import sound. */
#include "compiler/assets/sound/audio.h"
#include "compiler/frontend/builtins/asset_parts.h"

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
    const FxHash hash = fx_load_hash(expander->loader, import->content);
    FX_TRY(fx_audio_import(expander->arena, import->path, import->content, hash, &levels,
                           &import->error));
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
    const FxBytes words = samples.words;
    const FxValue *fields[2];
    fields[0] = fx_import_float(import, samples.rate);
    fields[1] =
        fx_import_array(import, "samples", FX_AS_UINT, words.data, words.size / sizeof(uint32_t));
    *value = fx_plain_record(import->expander, (const char *[]){"rate", "samples", NULL}, fields);
    return FX_OK;
}

static const FxValue *read_audio(FxExpander *expander, const FxBuiltinCall *call) {
    return fx_import_file(expander, call->arguments[0], import_audio);
}

static const FxValue *read_samples(FxExpander *expander, const FxBuiltinCall *call) {
    return fx_import_file(expander, call->arguments[0], import_samples);
}

const FxBuiltin fx_sound_builtins[] = {
    {"read_audio", read_audio},
    {"read_samples", read_samples},
    {0},
};
