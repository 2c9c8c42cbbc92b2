#include "compiler/frontend/import.h"

FxRef fx_import_column(const FxImport *import, const char *part, FxType type, const void *words,
                       size_t count) {
    FxGraph *graph = import->expander->graph;
    const FxGraphAsset asset = {fx_format(graph->arena, "%s:%s", import->name, part),
                                {words, count * sizeof(uint32_t)}};
    FX_PUSH(graph->arena, graph->assets, asset);
    return fx_graph_add(
        graph, (FxNode){.kind = FX_NODE_ASSET, .number = graph->assets.count - 1, .type = type});
}

const FxValue *fx_import_scalars(const FxImport *import, const char *part, FxNotation notation,
                                 const void *words, size_t count) {
    return fx_value_scalar(
        import->expander->arena, notation,
        fx_import_column(import, part, fx_notation_type(notation), words, count));
}

FxRef fx_import_size(const FxImport *import, size_t size) {
    return fx_literal(import->expander, true, FX_AS_INT, (double)size);
}

const FxValue *fx_import_float(const FxImport *import, double number) {
    return fx_value_scalar(import->expander->arena, FX_AS_FLOAT,
                           fx_literal(import->expander, true, FX_AS_FLOAT, number));
}

const FxValue *fx_import_row(const FxImport *import, const FxValue *element, size_t length) {
    return fx_array_value(import->expander, element, fx_import_size(import, length));
}

const FxValue *fx_import_array(const FxImport *import, const char *part, FxNotation notation,
                               const void *words, size_t count) {
    return fx_import_row(import, fx_import_scalars(import, part, notation, words, count), count);
}

const FxValue *fx_import_pair(const FxImport *import, double x, double y) {
    FxRef parts[2];
    parts[0] = fx_literal(import->expander, true, FX_AS_FLOAT, x);
    parts[1] = fx_literal(import->expander, true, FX_AS_FLOAT, y);
    return fx_value_number(import->expander->arena, (FxNumberType){FX_AS_FLOAT, 2, false}, parts);
}

const FxValue *fx_import_grid(const FxImport *import, const FxValue *element, FxRef width,
                              FxRef height) {
    FxValue *array =
        fx_value_copy(import->expander->arena, fx_array_value(import->expander, element, width));
    array->array.dimensions = 2;
    array->array.extent[1] = height;
    return array;
}

/* A pack holds only the columns that a scene reads, so an image that is no mask has no places. */
const FxValue *fx_import_image(const FxImport *import, const FxTexture *image) {
    FxExpander *expander = import->expander;
    const size_t count = (size_t)image->width * image->height;
    FxRef columns[2];
    columns[0] = fx_import_column(import, "red_green", FX_WORD, image->red_green, count);
    columns[1] = fx_import_column(import, "blue_alpha", FX_WORD, image->blue_alpha, count);
    const FxValue *texel =
        fx_value_number(expander->arena, (FxNumberType){FX_AS_UINT, 2, false}, columns);
    const FxRef width = fx_import_size(import, image->width);
    const FxValue *arrays[2];
    arrays[0] = fx_import_grid(import, texel, width, fx_import_size(import, image->height));
    const FxWords places = fx_image_places(expander->arena, image);
    arrays[1] = fx_import_array(import, "places", FX_AS_INT, places.items, places.count);
    return fx_plain_record(expander, (const char *[]){"texels", "places", NULL}, arrays);
}

void fx_import_refuse(const FxImport *import, const FxValue *file, FxStatus status) {
    fx_report(&import->expander->loader->diagnostics, file->text.origin, "cannot import \"%s\": %s",
              import->name, import->error.message);
    import->expander->has_machine_fault |= status == FX_MACHINE;
}

double fx_import_number(const FxExpander *expander, const FxValue *number) {
    return fx_scalar_number(fx_node(expander->graph, number->number.parts[0])->value,
                            number->number.type.notation);
}

const FxValue *fx_import_with(FxImport *import, const FxValue *file, FxImporter *importer) {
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

const FxValue *fx_import_file(FxExpander *expander, const FxValue *file, FxImporter *importer) {
    return fx_import_with(&(FxImport){.expander = expander}, file, importer);
}
