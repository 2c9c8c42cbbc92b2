/* The built-in functions that make assets of no file. */
#include "compiler/frontend/builtins/asset_parts.h"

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
        const FxNode *column = fx_node(graph, fx_array_column(arrays->group.items[i]));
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
    {"concatenated", concatenated},
    {"supplied", supplied},
    {0},
};
