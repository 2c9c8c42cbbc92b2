#include "compiler/assets/ply_header.h"

#include "compiler/assets/data/rows.h"

#include <stdlib.h>
#include <string.h>

static FxPlyType type_named(const char *name) {
    static const struct {
        const char *name, *sized_name;
        FxPlyType type;
    } types[] = {
        {"char", "int8", {1, true, true, false}},    {"uchar", "uint8", {1, true, false, false}},
        {"short", "int16", {2, true, true, false}},  {"ushort", "uint16", {2, true, false, false}},
        {"int", "int32", {4, true, true, false}},    {"uint", "uint32", {4, true, false, false}},
        {"float", "float32", {4, true, true, true}}, {"double", "float64", {8, true, true, true}},
    };
    for (size_t i = 0; i < FX_COUNT_OF(types); i++)
        if (strcmp(name, types[i].name) == 0 || strcmp(name, types[i].sized_name) == 0)
            return types[i].type;
    return (FxPlyType){.size = 4};
}

static const char *take_word(FxArena *arena, FxBytes *line) {
    const FxBytes word = fx_take_word(line);
    return fx_arena_string(arena, word.data, word.size);
}

static FxPlyProperty read_property(FxArena *arena, FxBytes line) {
    FxPlyProperty property = {0};
    const char *type = take_word(arena, &line);
    if (strcmp(type, "list") == 0) {
        property.count_size = type_named(take_word(arena, &line)).size;
        type = take_word(arena, &line);
    }
    property.type = type_named(type);
    property.name = take_word(arena, &line);
    return property;
}

FxPlyHeader fx_ply_header_read(FxArena *arena, FxBytes content) {
    FxPlyHeader header = {0};
    while (content.size && !header.body.data) {
        FxBytes line = fx_take_line(&content);
        const bool is_ended = (const char *)line.data + line.size < (const char *)content.data;
        const char *keyword = take_word(arena, &line);
        header.lines++;
        if (strcmp(keyword, "format") == 0) {
            const char *format = take_word(arena, &line);
            header.is_text = strcmp(format, "ascii") == 0;
            header.is_big_endian = strcmp(format, "binary_big_endian") == 0;
            header.has_known_format = header.is_text || header.is_big_endian ||
                                      strcmp(format, "binary_little_endian") == 0;
        } else if (strcmp(keyword, "element") == 0) {
            const char *name = take_word(arena, &line);
            const uint64_t rows = strtoull(take_word(arena, &line), NULL, 10);
            FX_PUSH(arena, header.elements, (FxPlyElement){.name = name, .rows = rows});
        } else if (strcmp(keyword, "property") == 0 && header.elements.count) {
            FX_PUSH(arena, header.elements.items[header.elements.count - 1].properties,
                    read_property(arena, line));
        } else if (strcmp(keyword, "end_header") == 0 && is_ended) {
            header.body = content;
        }
    }
    return header;
}

size_t fx_ply_property_size(const FxPlyHeader *header, const FxPlyProperty *property,
                            FxBytes rest) {
    const uint8_t *bytes = rest.data;
    if (property->count_size > rest.size)
        return 0;
    size_t count = !property->count_size;
    for (size_t k = 0; k < property->count_size; k++)
        count = count << 8 | bytes[header->is_big_endian ? k : property->count_size - 1 - k];
    size_t size;
    if (__builtin_mul_overflow(count, property->type.size, &size) ||
        size > rest.size - property->count_size)
        return 0;
    return property->count_size + size;
}

static bool skip_row(const FxPlyHeader *header, const FxPlyElement *element, FxBytes *rest) {
    while (header->is_text && rest->size) {
        FxBytes line = fx_take_line(rest);
        if (fx_take_word(&line).size)
            return true;
    }
    for (uint32_t i = 0; i < element->properties.count; i++) {
        const size_t size = fx_ply_property_size(header, &element->properties.items[i], *rest);
        if (!size)
            return false;
        *rest = (FxBytes){(const char *)rest->data + size, rest->size - size};
    }
    return element->properties.count > 0;
}

bool fx_ply_skip(const FxPlyHeader *header, const FxPlyElement *element, FxBytes *rest) {
    for (uint64_t row = 0; row < element->rows; row++)
        if (!skip_row(header, element, rest))
            return false;
    return true;
}
