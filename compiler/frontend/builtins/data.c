/* The built-in functions that import tables and point clouds. */
#include "compiler/assets/data/data.h"
#include "compiler/frontend/builtins/asset_parts.h"

#include <string.h>

typedef struct {
    FxImport import;         /* first, so that an importer can find the rest */
    const FxValue *category; /* the record that holds a text's index */
    FxTableOptions options;
    FxCloudPlacing placing;
} Request;

/* A column for each different part, which fields may share. */
static FxRef part_column(const FxImport *import, const FxRecords *records, FxMap *known,
                         const FxDataField *field, uint8_t part, FxNotation notation) {
    FxArena *arena = import->expander->arena;
    const uintptr_t key = (uintptr_t)field->parts[part];
    const char *name =
        field->parts[1] ? fx_format(arena, "%s.%c", field->name, "xyzw"[part]) : field->name;
    if (fx_map_get(known, key) == FX_NONE)
        fx_map_set(arena, known, key,
                   fx_import_column(import, name, notation == FX_AS_FLOAT ? FX_FLOAT : FX_WORD,
                                    field->parts[part], records->count));
    return fx_map_get(known, key);
}

static const FxValue *array_of(Request *request, const FxRecords *records) {
    static const FxNumberType types[] = {
        [FX_FIELD_FLOAT] = {FX_AS_FLOAT, 1, false},  [FX_FIELD_INT] = {FX_AS_INT, 1, false},
        [FX_FIELD_BOOL] = {FX_AS_BOOL, 1, false},    [FX_FIELD_CATEGORY] = {FX_AS_INT, 1, false},
        [FX_FIELD_VECTOR] = {FX_AS_FLOAT, 3, false}, [FX_FIELD_COLOR] = {FX_AS_FLOAT, 4, true},
    };
    FxImport *import = &request->import;
    FxArena *arena = import->expander->arena;
    const char **names = FX_NEW(arena, const char *, records->fields.count + 1);
    const FxValue **items = FX_NEW(arena, const FxValue *, records->fields.count);
    FxMap known = {0};
    for (uint32_t i = 0; i < records->fields.count; i++) {
        const FxDataField *field = &records->fields.items[i];
        const FxNumberType type = types[field->type];
        FxRef parts[4];
        for (uint8_t part = 0; part < type.width; part++)
            parts[part] = part_column(import, records, &known, field, part, type.notation);
        names[i] = field->name;
        items[i] = fx_value_number(arena, type, parts);
        if (field->type == FX_FIELD_CATEGORY)
            items[i] = fx_value_replace(arena, request->category, 0, items[i]);
    }
    if (records->warning)
        import->warning = fx_format(arena, "in \"%s\", %s", import->name, records->warning);
    return fx_import_row(import, fx_plain_record(import->expander, names, items), records->count);
}

static FxStatus import_table(FxImport *import, const FxValue **value) {
    Request *request = (Request *)import;
    FxRecords records;
    FX_TRY(fx_table_import(import->expander->arena, import->content, &request->options, &records,
                           &import->error));
    *value = array_of(request, &records);
    return FX_OK;
}

static FxStatus import_cloud(FxImport *import, const FxValue **value) {
    Request *request = (Request *)import;
    FxRecords records;
    FX_TRY(fx_cloud_import(import->expander->arena, import->path, import->content,
                           &request->options, &request->placing, &records, &import->error));
    *value = array_of(request, &records);
    return FX_OK;
}

static bool is_choice(const FxValue *value, const char *name) {
    return value->kind == FX_VALUE_ENUM && strcmp(value->text.name->text, name) == 0;
}

static bool take_pick(FxExpander *expander, const FxValue *value, FxColumnPick *pick) {
    FxScalar number;
    if (value->kind == FX_VALUE_STRING)
        pick->heading = value->text.name->text;
    else if (fx_is_scalar(value, FX_AS_INT) && fx_bake(expander, value->number.parts[0], &number))
        pick->number = (int32_t)number.word;
    else
        return false;
    return true;
}

/* From the arguments that both functions start with. All that they decide is also put in `key`. */
static bool take_options(FxExpander *expander, const FxBuiltinCall *call, Request *request,
                         FxText *key) {
    const FxValue *picked = call->arguments[1], *header = call->arguments[2],
                  *separator = call->arguments[3], *decimal = call->arguments[4],
                  *missing = call->arguments[5];
    FxTableOptions *options = &request->options;
    request->import.expander = expander;
    request->category = call->arguments[6];
    if (separator->kind == FX_VALUE_STRING) {
        const char *text = separator->text.name->text;
        if (strlen(text) != 1 || strchr("\"\n", *text)) {
            fx_fail(expander, call->span, "`separator` must be one character, such as \";\"");
            return false;
        }
        options->separator = *text;
    }
    options->decimal = is_choice(decimal, "point") ? '.' : is_choice(decimal, "comma") ? ',' : 0;
    options->knows_header = header->kind == FX_VALUE_NUMBER;
    options->header_row = options->knows_header ? (uint32_t)fx_import_number(expander, header) : 0;
    options->fills_gaps = missing->kind == FX_VALUE_NUMBER;
    options->gap = options->fills_gaps ? fx_import_number(expander, missing) : 0;
    fx_text_print(key, "%d %d %d %u %d %a", options->separator, options->decimal,
                  options->knows_header, options->header_row, options->fills_gaps, options->gap);
    FxColumnPick *picks = FX_NEW(expander->arena, FxColumnPick, picked->group.count);
    for (uint32_t i = 0; i < picked->group.count; i++) {
        picks[i].field = picked->group.names[i]->text;
        if (!take_pick(expander, picked->group.items[i], &picks[i])) {
            fx_fail(expander, call->span,
                    "`%s` is no parameter, so it must pick a column by its heading or its number, "
                    "but this is %s",
                    picks[i].field, fx_value_describe(expander->arena, picked->group.items[i]));
            return false;
        }
        const char *heading = picks[i].heading ? picks[i].heading : "";
        fx_text_print(key, " %s %d %zu:%s", picks[i].field, picks[i].number, strlen(heading),
                      heading);
    }
    options->picks = picks;
    options->pick_count = picked->group.count;
    return true;
}

static const FxValue *read_table(FxExpander *expander, const FxBuiltinCall *call) {
    Request request = {0};
    FxText key = fx_text(expander->arena);
    if (!take_options(expander, call, &request, &key))
        return &fx_poison;
    request.import.text = key.data;
    return fx_import_with(&request.import, call->arguments[0], import_table);
}

static const FxValue *read_cloud(FxExpander *expander, const FxBuiltinCall *call) {
    const FxValue *size = call->arguments[7], *origin = call->arguments[9];
    Request request = {.import.reads_beside = true}; /* its suffix tells its form */
    FxText key = fx_text(expander->arena);
    if (!take_options(expander, call, &request, &key))
        return &fx_poison;
    FxCloudPlacing *placing = &request.placing;
    placing->size = size->kind == FX_VALUE_NUMBER ? fx_import_number(expander, size) : 0;
    placing->is_z_up = is_choice(call->arguments[8], "z");
    placing->is_centered = is_choice(origin, "center");
    for (uint32_t i = 0; origin->kind == FX_VALUE_NUMBER && i < 3; i++)
        request.import.numbers[i] = placing->origin[i] =
            fx_import_number(expander, fx_value_part(expander->arena, origin, i));
    fx_text_print(&key, " %a %d %d", placing->size, placing->is_z_up, placing->is_centered);
    request.import.text = key.data;
    return fx_import_with(&request.import, call->arguments[0], import_cloud);
}

const FxBuiltin fx_data_builtins[] = {
    {"read_table", read_table},
    {"read_cloud", read_cloud},
    {0},
};
