/* The built-in function that imports colour lookup tables. */
#include "compiler/assets/cube.h"
#include "compiler/frontend/builtins/asset_parts.h"

#include <string.h>

static const FxValue *import_table(const FxImport *import, const char *part,
                                   const FxCubeTable *table) {
    if (!table->size)
        return &fx_none;
    FxArena *arena = import->expander->arena;
    FxRef columns[3];
    for (size_t i = 0; i < FX_COUNT_OF(columns); i++)
        columns[i] =
            fx_import_column(import, fx_format(arena, "%s.%c", part, "rgb"[i]),
                             fx_notation_type(FX_AS_FLOAT), table->channels[i], table->rows);
    static const char *const names[] = {"colors", "size", "low", "high", NULL};
    const FxValue *fields[4];
    fields[0] = fx_import_row(
        import, fx_value_number(arena, (FxNumberType){FX_AS_FLOAT, 3, false}, columns),
        table->rows);
    fields[1] = fx_value_scalar(arena, FX_AS_INT, fx_import_size(import, table->size));
    fields[2] = fx_import_numbers(import, FX_AS_FLOAT, table->low, 3);
    fields[3] = fx_import_numbers(import, FX_AS_FLOAT, table->high, 3);
    return fx_plain_record(import->expander, names, fields);
}

/* A fault in the text is reported at its own line, and the value is then poison. */
static FxStatus import_lut(FxImport *import, const FxValue **value) {
    FxLoader *loader = import->expander->loader;
    FxArena *arena = import->expander->arena;
    if (import->content.size >= (size_t)FX_MAX_LUT_MIB << 20)
        return FX_FAIL(&import->error, FX_BAD_INPUT, "a LUT must be under %d MiB", FX_MAX_LUT_MIB);
    FxSource *source = fx_source_decode(loader->arena, import->path, import->content, FX_FROM_USER);
    source->order = loader->source_count++;
    if (source->is_cut || strlen(source->text) != source->size)
        return FX_FAIL(&import->error, FX_BAD_INPUT,
                       "it is not text in UTF-8 or marked UTF-16, and only .cube LUTs are read");
    FxCube cube;
    FxCubeFault fault;
    FxError error;
    if (fx_cube_read(arena, source->text, &cube, &fault, &error) != FX_OK) {
        const FxSpan span = {source, (uint32_t)fault.start, (uint32_t)fault.end};
        fx_report(&loader->diagnostics, span, "%s", error.message);
        if (fault.help)
            fx_report_help(&loader->diagnostics, "%s", fault.help);
        *value = &fx_poison;
        return FX_OK;
    }
    static const char *const names[] = {"curves", "lattice", NULL};
    const FxValue *tables[2];
    tables[0] = import_table(import, names[0], &cube.curves);
    tables[1] = import_table(import, names[1], &cube.lattice);
    *value = fx_plain_record(import->expander, names, tables);
    return FX_OK;
}

static const FxValue *read_cube(FxExpander *expander, const FxBuiltinCall *call) {
    return fx_import_file(expander, call->arguments[0], import_lut);
}

const FxBuiltin fx_lut_builtins[] = {
    {"read_cube", read_cube},
    {0},
};
