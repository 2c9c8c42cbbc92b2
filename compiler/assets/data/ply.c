/* The vertices of a PLY file, with every property that is not a list. Assimp keeps only some. */
#include "compiler/assets/data/cell.h"
#include "compiler/assets/data/columns.h"
#include "compiler/assets/data/rows.h"
#include "compiler/assets/ply_header.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

typedef struct {
    FxColumns *table;
    FxPlyHeader header;
    const FxPlyElement *vertices;
    FxBytes rest;
} Reader;

static const char *excerpt_of(const Reader *reader, const char *text) {
    return fx_text_excerpt(reader->table->arena, (FxBytes){text, strlen(text)});
}

static FxStatus refuse_short(const Reader *reader, const FxPlyElement *element) {
    return FX_FAIL(reader->table->error, FX_BAD_INPUT,
                   "it is cut short: its header promises %" PRIu64 " of `%s`", element->rows,
                   excerpt_of(reader, element->name));
}

static double decode(const uint8_t *bytes, FxPlyType type, bool is_big_endian) {
    uint64_t bits = 0;
    for (size_t k = 0; k < type.size; k++)
        bits = bits << 8 | bytes[is_big_endian ? k : type.size - 1 - k];
    if (!type.is_float) {
        const uint64_t sign = (uint64_t)type.is_signed << (8 * type.size - 1);
        return (double)((int64_t)(bits ^ sign) - (int64_t)sign);
    }
    const union {
        uint32_t word;
        float number;
    } narrow = {(uint32_t)bits};
    const union {
        uint64_t word;
        double number;
    } wide = {bits};
    return type.size == sizeof narrow ? narrow.number : wide.number;
}

static FxStatus read_binary_row(Reader *reader, uint32_t row) {
    const FxColumn *column = reader->table->columns.items;
    for (uint32_t i = 0; i < reader->vertices->properties.count; i++) {
        const FxPlyProperty *property = &reader->vertices->properties.items[i];
        const size_t size = property->count_size
                                ? fx_ply_property_size(&reader->header, property, reader->rest)
                                : property->type.size;
        if (!size || size > reader->rest.size)
            return refuse_short(reader, reader->vertices);
        if (!property->count_size)
            column++->values[row] =
                decode(reader->rest.data, property->type, reader->header.is_big_endian);
        reader->rest = (FxBytes){(const char *)reader->rest.data + size, reader->rest.size - size};
    }
    return FX_OK;
}

static FxStatus refuse_line(const Reader *reader, FxBytes line, const char *fault) {
    uint32_t number = reader->header.lines + 1;
    for (FxBytes before = reader->header.body; before.size && before.data < line.data; number++)
        fx_take_line(&before);
    return FX_FAIL(reader->table->error, FX_BAD_INPUT, "line %u %s", number, fault);
}

static FxStatus read_word(const Reader *reader, FxBytes whole, FxBytes *line,
                          const FxPlyProperty *property, double *value) {
    FxArena *arena = reader->table->arena;
    const FxBytes word = fx_take_word(line);
    const FxCellKind kind = fx_cell_read(word, value);
    if (kind == FX_CELL_MISSING)
        *value = NAN;
    else if (kind == FX_CELL_EMPTY)
        return refuse_line(reader, whole,
                           fx_format(arena, "ends before its `%s`; is the file cut short?",
                                     excerpt_of(reader, property->name)));
    else if (!fx_cell_is_number(kind))
        return refuse_line(reader, whole,
                           fx_format(arena, "has \"%s\" for `%s`, which is not a number",
                                     fx_text_excerpt(arena, word),
                                     excerpt_of(reader, property->name)));
    return FX_OK;
}

static FxStatus read_text_row(Reader *reader, uint32_t row) {
    FxBytes whole = {"", 0};
    while (!fx_cell_trim(whole).size) {
        if (!reader->rest.size)
            return refuse_short(reader, reader->vertices);
        whole = fx_take_line(&reader->rest);
    }
    FxBytes line = whole;
    const FxColumn *column = reader->table->columns.items;
    for (uint32_t i = 0; i < reader->vertices->properties.count; i++) {
        const FxPlyProperty *property = &reader->vertices->properties.items[i];
        double value, item;
        FX_TRY(read_word(reader, whole, &line, property, &value));
        for (uint32_t k = 0; property->count_size && k < value; k++)
            FX_TRY(read_word(reader, whole, &line, property, &item));
        if (!property->count_size)
            column++->values[row] = value;
    }
    if (fx_take_word(&line).size)
        return refuse_line(reader, whole, "has more numbers than its header gives a vertex");
    return FX_OK;
}

static FxStatus read_vertices(Reader *reader) {
    FxColumns *table = reader->table;
    const FxPlyElement *vertices = reader->vertices;
    FX_TRY(fx_columns_check_size(table, vertices->rows, vertices->properties.count));
    if (vertices->rows * vertices->properties.count > reader->rest.size)
        return refuse_short(reader, vertices);
    table->rows = (uint32_t)vertices->rows;
    for (uint32_t i = 0; i < vertices->properties.count; i++) {
        const FxPlyProperty *property = &vertices->properties.items[i];
        if (property->count_size)
            continue;
        const FxColumn column = {
            .heading = property->name,
            .place = i,
            .type = property->type.is_float ? FX_FIELD_FLOAT : FX_FIELD_INT,
            .is_bytes = property->type.size == 1,
            .values = FX_NEW(table->arena, double, table->rows),
        };
        FX_PUSH(table->arena, table->columns, column);
    }
    for (uint32_t row = 0; row < table->rows; row++)
        FX_TRY(reader->header.is_text ? read_text_row(reader, row) : read_binary_row(reader, row));
    return FX_OK;
}

static FxStatus check_header(Reader *reader) {
    const FxPlyHeader *header = &reader->header;
    FxError *error = reader->table->error;
    if (!header->body.data)
        return FX_FAIL(error, FX_BAD_INPUT, "it is cut short: its header has no `end_header`");
    if (!header->has_known_format)
        return FX_FAIL(error, FX_BAD_INPUT, "its header names no `format` that PLY has");
    for (uint32_t i = 0; i < header->elements.count; i++) {
        const FxPlyElement *element = &header->elements.items[i];
        if (!reader->vertices && strcmp(element->name, "vertex") == 0)
            reader->vertices = element;
        for (uint32_t k = 0; k < element->properties.count; k++)
            if (!element->properties.items[k].type.is_known)
                return FX_FAIL(error, FX_BAD_INPUT, "its property `%s` is of no type that PLY has",
                               excerpt_of(reader, element->properties.items[k].name));
    }
    if (!reader->vertices || !reader->vertices->rows || !reader->vertices->properties.count)
        return FX_FAIL(error, FX_BAD_INPUT, "it has no vertices");
    return FX_OK;
}

FxStatus fx_columns_read_ply(FxColumns *table, FxBytes content) {
    Reader reader = {.table = table, .header = fx_ply_header_read(table->arena, content)};
    FX_TRY(check_header(&reader));
    reader.rest = reader.header.body;
    for (uint32_t i = 0; i < reader.header.elements.count; i++) {
        const FxPlyElement *element = &reader.header.elements.items[i];
        if (element == reader.vertices)
            FX_TRY(read_vertices(&reader));
        else if (element->properties.count && !fx_ply_skip(&reader.header, element, &reader.rest))
            return refuse_short(&reader, element);
    }
    if (fx_cell_trim(reader.rest).size)
        fx_columns_warn(table,
                        "it goes on after all that its header promises, and that is not read");
    return fx_columns_choose(table);
}
