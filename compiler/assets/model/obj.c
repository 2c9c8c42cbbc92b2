/* Wavefront OBJ and its material files. Assimp silently skips a line that starts with a byte-order
 * mark or a space, and does without a material file that it cannot find. */
#include "base/utf8.h"
#include "compiler/assets/model/source.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* A file's lines with no space about them, each followed by a line feed. */
static FxStatus trim_lines(const FxModelSource *source, const char *path, FxBytes *content) {
    bool is_whole;
    const FxBytes text = fx_utf8_from_file(source->scratch, *content, &is_whole);
    const char *at = text.data;
    if (!is_whole || strlen(at) + 1 < text.size)
        return FX_FAIL(source->error, FX_BAD_INPUT, "%s is damaged, or not text", basename(path));
    char *const lines = FX_NEW(source->scratch, char, text.size + 2);
    char *to = lines;
    while (*(at += strspn(at, " \t\r\n"))) {
        const size_t length = strcspn(at, "\r\n");
        to = mempcpy(to, at, length);
        while (to[-1] == ' ' || to[-1] == '\t')
            to--;
        *to++ = '\n';
        at += length;
    }
    *to = 0;
    *content = (FxBytes){lines, (size_t)(to - lines)};
    return FX_OK;
}

static const char *next_line(const char *line) {
    return strchr(line, '\n') + 1;
}

/* What follows a keyword that starts a line, or null. */
static const char *after(const char *line, const char *keyword) {
    const size_t length = strlen(keyword);
    const size_t space = strncasecmp(line, keyword, length) == 0 ? strspn(line + length, " \t") : 0;
    return space ? line + length + space : NULL;
}

/* Assimp's floats would round away the detail of a survey, which is in the coordinates of a map.
 * The model is centred later, so all of it may be moved. */
static FxBytes near_origin(FxArena *arena, FxBytes content) {
    const double far = 1000;
    double origin[3] = {0};
    FxText moved = fx_text(arena);
    const char *copied = content.data;
    for (const char *line = content.data; *line; line = next_line(line)) {
        char *end = *line == 'v' ? (char *)after(line, "v") : NULL;
        if (!end)
            continue;
        double place[3];
        const char *const start = end;
        for (int axis = 0; axis < 3; axis++)
            place[axis] = strtod(end, &end);
        if (!moved.size && fabs(place[0]) + fabs(place[1]) + fabs(place[2]) < far)
            return content;
        if (end >= next_line(line) || (*end != '\n' && *end != ' ' && *end != '\t'))
            return content;
        if (!moved.size)
            memcpy(origin, place, sizeof origin);
        fx_text_append(&moved, copied, (size_t)(start - copied));
        fx_text_print(&moved, "%.9g %.9g %.9g", place[0] - origin[0], place[1] - origin[1],
                      place[2] - origin[2]);
        copied = end;
    }
    fx_text_append(&moved, copied, strlen(copied));
    return (FxBytes){moved.data, moved.size};
}

static char *rest_of_line(FxArena *arena, const char *text) {
    return fx_arena_string(arena, text, strcspn(text, "\n"));
}

static size_t count_words(const char *text) {
    size_t count = 0;
    for (; *text != '\n' && *text != '#'; text += strspn(text, " \t"), count++)
        text += strcspn(text, " \t\n");
    return count;
}

static FxStatus add_library(FxModelSource *source, const char *path, FxText *library) {
    FxBytes text;
    FX_TRY(fx_model_read(source, path, &text));
    FX_TRY(trim_lines(source, path, &text));
    for (const char *line = text.data; *line; line = next_line(line)) {
        const char *name = after(line, "newmtl");
        if (name)
            FX_PUSH(source->scratch, source->materials,
                    (FxObjMaterial){rest_of_line(source->scratch, name), false});
        if (after(line, "Kd") && source->materials.count)
            source->materials.items[source->materials.count - 1].has_color = true;
    }
    fx_text_append(library, text.data, text.size);
    source->library_path = path;
    return FX_OK;
}

/* A line names one file that may have spaces, or several. A model and its materials are often
 * renamed together, which leaves the old name in it. `lost` is set to a name that leads nowhere. */
static FxStatus add_libraries(FxModelSource *source, char *names, FxText *library,
                              const char **lost) {
    FxArena *scratch = source->scratch;
    const size_t length = strlen(names);
    if (length > 2 && names[0] == '"' && strchr(names + 1, '"') == names + length - 1)
        names = fx_arena_string(scratch, names + 1, length - 2);
    const char *path = fx_model_find(scratch, source->path, names);
    char *const first_end = path ? NULL : strcasestr(names, ".mtl ");
    if (first_end) {
        first_end[4] = 0;
        FX_TRY(add_libraries(source, names, library, lost));
        return add_libraries(source, first_end + 5 + strspn(first_end + 5, " "), library, lost);
    }
    const char *own = basename(source->path);
    if (!path && !source->library_path)
        path = fx_model_find(scratch, source->path,
                             fx_format(scratch, "%.*s.mtl", (int)strlen(own) - 4, own));
    if (path)
        return add_library(source, path, library);
    *lost = names;
    fx_model_note_missing(source, "material file", names);
    return FX_OK;
}

static bool is_defined(const FxModelSource *source, const char *name) {
    const size_t length = strcspn(name, "\n");
    for (uint32_t i = 0; i < source->materials.count; i++) {
        const char *known = source->materials.items[i].name;
        if (strncmp(known, name, length) == 0 && !known[length])
            return true;
    }
    return false;
}

/* Blender writes "(null)" for faces that have no material. */
static FxStatus check_materials(const FxModelSource *source, const char *lost) {
    for (const char *line = source->content.data; *line; line = next_line(line)) {
        const char *name = *line == 'u' ? after(line, "usemtl") : NULL;
        if (!name || is_defined(source, name) || strncmp(name, "(null)\n", 7) == 0)
            continue;
        if (!lost && !source->library.size)
            return FX_FAIL(source->error, FX_BAD_INPUT, "its material file %s is empty",
                           source->library_path);
        if (lost)
            return FX_FAIL(source->error, FX_BAD_INPUT,
                           "cannot find its material file \"%s\"; put that beside it, or delete "
                           "its `mtllib` line to draw it white",
                           lost);
        fx_model_note_missing(source, "material", rest_of_line(source->scratch, name));
    }
    return FX_OK;
}

FxStatus fx_obj_prepare(FxModelSource *source) {
    source->form = FX_MODEL_OBJ;
    FX_TRY(trim_lines(source, source->path, &source->content));
    FxText library = fx_text(source->scratch);
    const char *lost = NULL;
    size_t triangles = 0;
    for (const char *line = source->content.data; *line; line = next_line(line)) {
        const char *face = *line == 'f' ? after(line, "f") : NULL;
        const char *names = *line == 'm' ? after(line, "mtllib") : NULL;
        const size_t corners = face ? count_words(face) : 0;
        triangles += corners > 2 ? corners - 2 : 0;
        if (names)
            FX_TRY(add_libraries(source, rest_of_line(source->scratch, names), &library, &lost));
    }
    source->library = (FxBytes){library.data, library.size};
    FX_TRY(fx_model_check_triangles(source, (double)triangles));
    source->content = near_origin(source->scratch, source->content);
    return lost || source->library_path ? check_materials(source, lost) : FX_OK;
}
