/* Stanford PLY. Assimp makes room for all that a header promises, and fills with nonsense what the
 * file does not hold. */
#include "compiler/assets/model_source.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    bool is_text;
    double faces, rows; /* the latter of all its elements */
    double least_size;  /* of a binary body whose faces are triangles */
    const char *body;
} Header;

static int size_of(const char *type) {
    return strstr(type, "char") || strstr(type, "int8")        ? 1
           : strstr(type, "short") || strstr(type, "int16")    ? 2
           : strstr(type, "double") || strstr(type, "float64") ? 8
                                                               : 4;
}

static Header read_header(const char *text) {
    Header header = {0};
    double rows = 0;
    for (const char *end; !header.body && (end = strchr(text, '\n')); text = end + 1) {
        char line[128];
        char words[5][32] = {{0}};
        snprintf(line, sizeof line, "%.*s", (int)(end - text), text);
        if (sscanf(line, "%31s %31s %31s %31s %31s", words[0], words[1], words[2], words[3],
                   words[4]) < 1)
            continue;
        if (strcmp(words[0], "format") == 0) {
            header.is_text = strcmp(words[1], "ascii") == 0;
        } else if (strcmp(words[0], "element") == 0) {
            rows = strtod(words[2], NULL);
            header.rows += rows;
            header.faces +=
                strcmp(words[1], "face") == 0 || strcmp(words[1], "tristrips") == 0 ? rows : 0;
        } else if (strcmp(words[0], "property") == 0 && strcmp(words[1], "list") == 0) {
            const int items = strncmp(words[4], "vertex_ind", 10) == 0 ? 3 : 0;
            header.least_size += rows * (size_of(words[2]) + items * size_of(words[3]));
        } else if (strcmp(words[0], "property") == 0) {
            header.least_size += rows * size_of(words[1]);
        } else if (strcmp(words[0], "end_header") == 0) {
            header.body = end + 1;
        }
    }
    return header;
}

static double count_lines(const char *at, const char *end) {
    double count = 0;
    for (; at && at < end; count++)
        at = memchr(at + 1, '\n', (size_t)(end - at) - 1);
    return count;
}

FxStatus fx_ply_prepare(FxModelSource *source) {
    source->form = FX_MODEL_PLY;
    const Header header = read_header(source->content.data);
    if (!header.body)
        return FX_FAIL(source->error, FX_BAD_INPUT, "it is damaged: its header is cut short");
    FX_TRY(fx_model_check_triangles(source, header.faces));
    const char *end = (const char *)source->content.data + source->content.size;
    if (header.is_text ? count_lines(header.body, end - 1) < header.rows
                       : (double)(end - header.body) < header.least_size)
        return FX_FAIL(source->error, FX_BAD_INPUT,
                       "it is damaged: it is cut short of its %.0f faces", header.faces);
    return FX_OK;
}
