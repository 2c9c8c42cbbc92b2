#include "compiler/frontend/builtins/asset_parts.h"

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

/* A slot, so that another file changes only values. Where it must be constant it becomes a size. */
FxRef fx_import_size(const FxImport *import, size_t size) {
    const FxRef slot = fx_literal(import->expander, true, FX_AS_INT, (double)size);
    import->expander->graph->nodes.items[slot].has_size = true;
    return slot;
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

const FxValue *fx_import_numbers(const FxImport *import, FxNotation notation, const double *values,
                                 uint8_t count) {
    FxRef parts[4];
    for (uint32_t i = 0; i < count; i++)
        parts[i] = fx_literal(import->expander, true, notation, values[i]);
    return fx_value_number(import->expander->arena, (FxNumberType){notation, count, false}, parts);
}

const FxValue *fx_import_pair(const FxImport *import, double x, double y) {
    return fx_import_numbers(import, FX_AS_FLOAT, (const double[]){x, y}, 2);
}

const FxValue *fx_import_grid(const FxImport *import, const FxValue *element, FxRef width,
                              FxRef height) {
    FxValue *array =
        fx_value_copy(import->expander->arena, fx_array_value(import->expander, element, width));
    array->array.dimensions = 2;
    array->array.extent[1] = height;
    return array;
}

static const FxValue *import_extent(const FxImport *import, FxSize size) {
    FxRef sides[2];
    sides[0] = fx_import_size(import, size.width);
    sides[1] = fx_import_size(import, size.height);
    return fx_value_number(import->expander->arena, (FxNumberType){FX_AS_INT, 2, false}, sides);
}

static const FxValue *import_page(const FxImport *import, const FxTexture *texture, size_t page) {
    FxArena *arena = import->expander->arena;
    const FxTexels texels = fx_texels_from(texture->texels, page * FX_PAGE_LENGTH);
    const size_t left = texture->length - page * FX_PAGE_LENGTH;
    const size_t length = left < FX_PAGE_LENGTH ? left : FX_PAGE_LENGTH;
    const uint8_t width = texels.words[1] ? 2 : 1;
    FxRef columns[2];
    for (uint8_t i = 0; i < width; i++)
        columns[i] = fx_import_column(import, fx_format(arena, "texels%zu.%c", page, "xy"[i]),
                                      FX_WORD, texels.words[i], length);
    return fx_import_row(
        import, fx_value_number(arena, (FxNumberType){FX_AS_UINT, width, false}, columns), length);
}

/* A pack holds only the columns that a scene reads, so an image that is no mask has no places. */
const FxValue *fx_import_still(const FxImport *import, const FxStill *still) {
    const FxTexture *image = &still->texture;
    FxExpander *expander = import->expander;
    const uint32_t count = (uint32_t)((image->length + FX_PAGE_LENGTH - 1) / FX_PAGE_LENGTH);
    const FxValue **pages = FX_NEW(expander->arena, const FxValue *, count);
    for (uint32_t page = 0; page < count; page++)
        pages[page] = import_page(import, image, page);
    const FxWords places = fx_texture_emission_table(expander->arena, image);
    static const char *const names[] = {"encoding", "size",       "pages", "places",
                                        "own_size", "is_drawing", NULL};
    const FxValue *fields[6];
    fields[0] = fx_int(expander, image->codec.encoding);
    fields[1] = import_extent(import, image->size);
    fields[2] = fx_value_list(expander->arena, pages, count);
    fields[3] = fx_import_array(import, "places", FX_AS_INT, places.items, places.count);
    fields[4] = import_extent(import, still->size);
    fields[5] = fx_int(expander, still->is_drawing);
    return fx_plain_record(expander, names, fields);
}

const FxValue *fx_import_image(const FxImport *import, const FxTexture *image) {
    return fx_import_still(import, &(FxStill){*image, .size = image->size});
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
