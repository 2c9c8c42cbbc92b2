/* Stanford PLY. Assimp makes room for all that a header promises, and fills with nonsense what the
 * file does not hold. */
#include "compiler/assets/model/source.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The bytes of a number; and of the count before them, if it is a list. */
typedef struct {
    size_t size, count_size;
} Property;

typedef struct {
    size_t rows;
    FX_LIST(Property) properties;
} Element;

typedef struct {
    bool is_text, is_big_endian;
    double faces;
    FX_LIST(Element) elements;
    const char *body;
} Header;

static size_t size_of(const char *type) {
    return strstr(type, "char") || strstr(type, "int8")        ? 1
           : strstr(type, "short") || strstr(type, "int16")    ? 2
           : strstr(type, "double") || strstr(type, "float64") ? 8
                                                               : 4;
}

static Header read_header(FxArena *arena, const char *text) {
    Header header = {0};
    for (const char *end; !header.body && (end = strchr(text, '\n')); text = end + 1) {
        char words[4][32] = {{0}};
        if (sscanf(fx_arena_string(arena, text, (size_t)(end - text)), "%31s %31s %31s %31s",
                   words[0], words[1], words[2], words[3]) < 1)
            continue;
        if (strcmp(words[0], "format") == 0) {
            header.is_text = strcmp(words[1], "ascii") == 0;
            header.is_big_endian = strcmp(words[1], "binary_big_endian") == 0;
        } else if (strcmp(words[0], "element") == 0) {
            const size_t rows = strtoul(words[2], NULL, 10);
            FX_PUSH(arena, header.elements, (Element){.rows = rows});
            if (strcmp(words[1], "face") == 0 || strcmp(words[1], "tristrips") == 0)
                header.faces += (double)rows;
        } else if (strcmp(words[0], "property") == 0 && header.elements.count) {
            FX_PUSH(arena, header.elements.items[header.elements.count - 1].properties,
                    strcmp(words[1], "list") == 0 ? (Property){size_of(words[3]), size_of(words[2])}
                                                  : (Property){size_of(words[1]), 0});
        } else if (strcmp(words[0], "end_header") == 0) {
            header.body = end + 1;
        }
    }
    return header;
}

/* The bytes of the row that some bytes start with, or 0 if they do not hold it. */
static size_t row_size(const Header *header, const Element *element, FxBytes rest) {
    const uint8_t *bytes = rest.data;
    if (header->is_text) {
        const uint8_t *end = memchr(bytes, '\n', rest.size);
        return end ? (size_t)(end + 1 - bytes) : rest.size;
    }
    size_t size = 0;
    for (uint32_t i = 0; i < element->properties.count; i++) {
        const Property property = element->properties.items[i];
        if (property.count_size > rest.size - size)
            return 0;
        size_t count = !property.count_size;
        for (size_t k = 0; k < property.count_size; k++)
            count = count << 8 |
                    bytes[size + (header->is_big_endian ? k : property.count_size - 1 - k)];
        size += property.count_size;
        if (count > (rest.size - size) / property.size)
            return 0;
        size += count * property.size;
    }
    return size;
}

static bool is_whole(const Header *header, FxBytes body) {
    for (uint32_t i = 0; i < header->elements.count; i++)
        for (size_t row = 0; row < header->elements.items[i].rows; row++) {
            const size_t size = row_size(header, &header->elements.items[i], body);
            if (!size)
                return false;
            body = (FxBytes){(const char *)body.data + size, body.size - size};
        }
    return true;
}

FxStatus fx_ply_prepare(FxModelSource *source) {
    source->form = FX_MODEL_PLY;
    const char *text = source->content.data;
    const Header header = read_header(source->scratch, text);
    if (!header.body)
        return FX_FAIL(source->error, FX_BAD_INPUT, "it is damaged: its header is cut short");
    FX_TRY(fx_model_check_triangles(source, header.faces));
    const size_t head = (size_t)(header.body - text);
    const FxBytes body = {header.body, source->content.size - head};
    if (!is_whole(&header, body))
        return FX_FAIL(source->error, FX_BAD_INPUT,
                       "it is damaged: it is cut short of its %.0f faces", header.faces);
    /* Assimp takes a first byte of 10 for the second half of the header's last line end. */
    if (!header.is_text && header.body[0] == '\n' && header.body[-2] != '\r') {
        char *mended = FX_NEW(source->scratch, char, source->content.size + 1);
        memcpy(mended, text, head - 1);
        mended[head - 1] = '\r';
        memcpy(mended + head, header.body - 1, body.size + 1);
        source->content = (FxBytes){mended, source->content.size + 1};
    }
    return FX_OK;
}
