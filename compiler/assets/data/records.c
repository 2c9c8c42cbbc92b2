/* Chooses a file's reader, and turns its columns into fields of words. */
#include "base/color.h"
#include "base/utf8.h"
#include "compiler/assets/data/cloud.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#define LEAST_FLOAT 1e-30 /* under which a kernel's floats are zero */

typedef struct {
    FxArena *arena; /* the records' */
    FxColumns *table;
    FxRecords *records;
    float *lights; /* of each 16-bit sRGB level, once it has been met */
} Builder;

static FxDataField *find_field(const FxRecords *records, const char *name) {
    for (uint32_t i = 0; i < records->fields.count; i++)
        if (strcmp(records->fields.items[i].name, name) == 0)
            return &records->fields.items[i];
    return NULL;
}

/* A column that has its name gives way. */
static void add_derived(const Builder *builder, FxDataField field) {
    FxDataField *namesake = find_field(builder->records, field.name);
    for (uint32_t nth = 2; namesake && find_field(builder->records, field.name); nth++) {
        const char *name = fx_format(builder->arena, "%s_%u", field.name, nth);
        namesake->name = find_field(builder->records, name) ? namesake->name : name;
    }
    FX_PUSH(builder->arena, builder->records->fields, field);
}

static uint32_t level_of(double share) {
    return share > 0 ? share < 1 ? (uint32_t)(share * UINT16_MAX + 0.5) : UINT16_MAX : 0;
}

static float light_of(const Builder *builder, double share) {
    const uint32_t level = level_of(share);
    if (level && builder->lights[level] == 0)
        builder->lights[level] = (float)fx_srgb_decode(level / 257.0);
    return builder->lights[level];
}

static FxDataField hex_field(const Builder *builder, const FxColumn *column) {
    FxDataField field = {.type = FX_FIELD_COLOR};
    for (uint32_t i = 0; i < 4; i++) {
        float *part = FX_NEW(builder->arena, float, builder->table->rows);
        for (uint32_t row = 0; row < builder->table->rows; row++) {
            const double share = ((uint32_t)column->values[row] >> (24 - 8 * i) & 255) / 255.0;
            part[row] = i < 3 ? light_of(builder, share) : (float)share;
        }
        field.parts[i] = part;
    }
    return field;
}

static bool are_ints(const FxColumn *column, uint32_t rows) {
    for (uint32_t row = 0; row < rows; row++)
        if (!(fabs(column->values[row] + 0.5) <= INT32_MAX + 0.5) ||
            column->values[row] != (int32_t)column->values[row])
            return false;
    return true;
}

/* Whole numbers that floats cannot hold, such as ids and timestamps, stay ints. */
static FxFieldType type_for_numbers(FxColumns *table, const FxColumn *column) {
    const bool is_axis = table->is_cloud && !column->name[1] && strchr("xyz", *column->name);
    if (is_axis)
        return FX_FIELD_FLOAT;
    const FxColumnRange range = fx_column_range(column, table->rows);
    const bool is_large = fmax(-range.low, range.high) > 1 << 24;
    if ((column->type == FX_FIELD_INT || is_large) && are_ints(column, table->rows))
        return FX_FIELD_INT;
    if (range.high > range.low && range.rounding > 1e-4 * (range.high - range.low))
        fx_columns_warn(table, "floats change the values of `%s` by up to %.2g, of a range of %.6g",
                        column->name, range.rounding, range.high - range.low);
    return FX_FIELD_FLOAT;
}

static FxDataField field_of(const Builder *builder, const FxColumn *column) {
    FxColumns *table = builder->table;
    if (column->type == FX_FIELD_COLOR)
        return hex_field(builder, column);
    const bool is_number = column->type == FX_FIELD_FLOAT || column->type == FX_FIELD_INT;
    const FxFieldType type = is_number ? type_for_numbers(table, column) : column->type;
    if (type != FX_FIELD_FLOAT) {
        int32_t *words = FX_NEW(builder->arena, int32_t, table->rows);
        for (uint32_t row = 0; row < table->rows; row++)
            words[row] = (int32_t)column->values[row];
        return (FxDataField){.type = type, .parts = {words}};
    }
    float *floats = FX_NEW(builder->arena, float, table->rows);
    for (uint32_t row = 0; row < table->rows; row++)
        floats[row] = fabs(column->values[row]) < LEAST_FLOAT ? 0 : (float)column->values[row];
    return (FxDataField){.type = type, .parts = {floats}};
}

/* The value of a channel at its fullest. Fractions may stray a little over 1. */
static double full_value(const FxColumns *table, FxColumn *const *channels, size_t count) {
    double most = 0;
    for (size_t i = 0; i < count; i++)
        most = fmax(most, fx_column_range(channels[i], table->rows).high);
    return channels[0]->is_bytes ? UINT8_MAX : most < 2 ? 1 : most < 256 ? UINT8_MAX : UINT16_MAX;
}

static const float *ones(const Builder *builder) {
    float *part = FX_NEW(builder->arena, float, builder->table->rows);
    for (uint32_t row = 0; row < builder->table->rows; row++)
        part[row] = 1;
    return part;
}

/* Some programs write an alpha that is all zeros, and mean none. */
static const float *opacities(const Builder *builder, const char *name) {
    const FxColumns *table = builder->table;
    FxColumn *alpha = fx_columns_find(table, name);
    if (!alpha || fx_column_range(alpha, table->rows).high <= 0)
        return ones(builder);
    const double full = full_value(table, &alpha, 1);
    float *part = FX_NEW(builder->arena, float, table->rows);
    for (uint32_t row = 0; row < table->rows; row++)
        part[row] = (float)(level_of(alpha->values[row] / full) / (double)UINT16_MAX);
    return part;
}

/* A Gaussian splat's colour is the first term of its spherical harmonics, about a middle grey. */
static void add_color(const Builder *builder) {
    static const char *const names[] = {"red green blue", "r g b",
                                        "diffuse_red diffuse_green diffuse_blue", "rf gf bf", NULL};
    static const char *const harmonics[] = {"f_dc_0 f_dc_1 f_dc_2", NULL};
    const FxColumns *table = builder->table;
    const FxDataField *given = find_field(builder->records, "color");
    if (given && (given->type == FX_FIELD_COLOR || !table->is_cloud))
        return;
    FxColumn *channels[3];
    const bool has_levels = fx_columns_find_three(table, names, channels);
    if (!has_levels && !fx_columns_find_three(table, harmonics, channels)) {
        const float *white = table->is_cloud ? ones(builder) : NULL;
        if (white)
            add_derived(builder,
                        (FxDataField){"color", FX_FIELD_COLOR, {white, white, white, white}});
        return;
    }
    const double gain = has_levels ? 1 / full_value(table, channels, 3) : 0.28209479177387814;
    FxDataField field = {.name = "color", .type = FX_FIELD_COLOR};
    for (size_t i = 0; i < 3; i++) {
        float *part = FX_NEW(builder->arena, float, table->rows);
        for (uint32_t row = 0; row < table->rows; row++)
            part[row] = light_of(builder, channels[i]->values[row] * gain + (has_levels ? 0 : 0.5));
        field.parts[i] = part;
    }
    field.parts[3] = opacities(builder, channels[0]->name[1] ? "alpha" : "a");
    add_derived(builder, field);
}

static void add_vector(const Builder *builder, const char *name, const char *const parts[3]) {
    FxDataField field = {.name = name, .type = FX_FIELD_VECTOR};
    for (size_t i = 0; i < 3; i++) {
        const FxDataField *part = find_field(builder->records, parts[i]);
        if (!part || part->type != FX_FIELD_FLOAT)
            return;
        field.parts[i] = part->parts[0];
    }
    add_derived(builder, field);
}

static void build_records(FxArena *arena, FxColumns *table, FxRecords *records) {
    const Builder builder = {arena, table, records, FX_NEW(table->arena, float, UINT16_MAX + 1)};
    *records = (FxRecords){.count = table->rows};
    fx_columns_name_rest(table);
    for (uint32_t i = 0; i < table->columns.count; i++) {
        FxDataField field = field_of(&builder, &table->columns.items[i]);
        field.name = fx_format(arena, "%s", table->columns.items[i].name);
        FX_PUSH(arena, records->fields, field);
    }
    if (table->is_cloud) {
        add_vector(&builder, "position", (const char *[]){"x", "y", "z"});
        add_vector(&builder, "normal", (const char *[]){"nx", "ny", "nz"});
    }
    add_color(&builder);
    if (table->warnings.size)
        records->warning = fx_format(arena, "%s", table->warnings.data);
}

static bool starts_with(FxBytes content, const char *mark) {
    return content.size >= strlen(mark) && memcmp(content.data, mark, strlen(mark)) == 0;
}

static bool has_suffix(const char *path, const char *suffix) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, suffix) == 0;
}

static FxStatus check_form(const FxColumns *table, const char *path, FxBytes text, bool is_whole) {
    static const struct {
        const char *mark, *form;
    } unread[] = {{"PK\3\4", "a workbook or a ZIP archive"},
                  {"\xd0\xcf\x11\xe0", "an Excel workbook"},
                  {"\x1f\x8b", "compressed by gzip"},
                  {"LASF", "LAS or LAZ"},
                  {"ASTM-E57", "E57"},
                  {"# .PCD", "PCD"},
                  {"<!DOCTYPE html", "a web page"},
                  {"<!doctype html", "a web page"},
                  {"<html", "a web page"},
                  {"{", "JSON"},
                  {"[{", "JSON"}};
    const char *form = has_suffix(path, ".ptx") ? "PTX" : NULL;
    for (size_t i = 0; i < FX_COUNT_OF(unread); i++)
        form = starts_with(text, unread[i].mark) ? unread[i].form : form;
    if (form)
        return FX_FAIL(table->error, FX_BAD_INPUT,
                       "it is %s, a form that is not read; save it as %s", form,
                       table->is_cloud ? "PLY" : "CSV");
    if (!is_whole || memchr(text.data, 0, text.size < 4096 ? text.size : 4096))
        return FX_FAIL(table->error, FX_BAD_INPUT,
                       "it is not text in UTF-8 or marked UTF-16: it %s",
                       is_whole ? "has a zero byte" : "is damaged or cut short");
    return FX_OK;
}

static FxStatus read_columns(FxColumns *table, const char *path, FxBytes content) {
    bool is_whole;
    const FxBytes text = fx_utf8_from_file(table->arena, content, &is_whole);
    if (is_whole &&
        (starts_with(text, "ply\n") || starts_with(text, "ply\r") || starts_with(text, "ply ")))
        return table->is_cloud
                   ? fx_columns_read_ply(table, text)
                   : FX_FAIL(table->error, FX_BAD_INPUT, "it is PLY, which `point_cloud` reads");
    FX_TRY(check_form(table, path, text, is_whole));
    if (has_suffix(path, ".ply"))
        return FX_FAIL(table->error, FX_BAD_INPUT, "it is not PLY, whose first line is `ply`");
    return has_suffix(path, ".obj") ? fx_columns_read_obj(table, text)
                                    : fx_columns_read_table(table, text);
}

/* A table is a cloud with no placing. */
FxStatus fx_cloud_import(FxArena *arena, const char *path, FxBytes content,
                         const FxTableOptions *options, const FxCloudPlacing *placing,
                         FxRecords *records, FxError *error) {
    FxArena scratch = {.exhausted = arena->exhausted};
    FxColumns table = {.arena = &scratch,
                       .error = error,
                       .options = options,
                       .is_cloud = placing != NULL,
                       .warnings = fx_text(&scratch)};
    FxStatus status = read_columns(&table, path, content);
    if (status == FX_OK && placing)
        status = fx_cloud_arrange(&table, placing);
    if (status == FX_OK)
        build_records(arena, &table, records);
    fx_arena_free(&scratch);
    return status;
}

FxStatus fx_table_import(FxArena *arena, FxBytes content, const FxTableOptions *options,
                         FxRecords *records, FxError *error) {
    return fx_cloud_import(arena, "", content, options, NULL, records, error);
}
