/* The vertices of a Wavefront OBJ file, with their colours and normals. */
#include "compiler/assets/data/cell.h"
#include "compiler/assets/data/columns.h"
#include "compiler/assets/data/rows.h"
#include "compiler/limits.h"

#include <math.h>
#include <string.h>

enum {
    MOST_NUMBERS = 7
};

typedef struct {
    FxColumns *table;
    uint32_t line; /* the number of the one being read */
    size_t vertex_count, normal_count;
    bool has_faces;
    size_t vertices_read, normals_read;
    double *positions[3], *colors[4], *given_normals[3], *normals[3];
} Reader;

static bool is_word(FxBytes word, const char *text) {
    return word.size == strlen(text) && memcmp(word.data, text, word.size) == 0;
}

static void count_lines(Reader *reader, FxBytes text) {
    while (text.size && reader->vertex_count <= FX_MAX_DATA_ROWS) {
        FxBytes line = fx_take_line(&text);
        const FxBytes keyword = fx_take_word(&line);
        reader->vertex_count += is_word(keyword, "v");
        reader->normal_count += is_word(keyword, "vn");
        reader->has_faces |= is_word(keyword, "f");
    }
}

static double *add_column(FxColumns *table, const char *heading) {
    const FxColumn column = {.heading = heading,
                             .place = table->columns.count,
                             .values = FX_NEW(table->arena, double, table->rows)};
    FX_PUSH(table->arena, table->columns, column);
    return column.values;
}

static FxStatus read_numbers(const Reader *reader, FxBytes line, double *numbers, size_t *count) {
    FxColumns *table = reader->table;
    *count = 0;
    for (FxBytes word; (word = fx_take_word(&line)).size && *(const char *)word.data != '#';) {
        if (*count == MOST_NUMBERS)
            return FX_FAIL(table->error, FX_BAD_INPUT, "line %u has over %d numbers", reader->line,
                           MOST_NUMBERS);
        const FxCellKind kind = fx_cell_read(word, &numbers[*count]);
        if (kind == FX_CELL_MISSING)
            numbers[*count] = NAN;
        else if (!fx_cell_is_number(kind))
            return FX_FAIL(table->error, FX_BAD_INPUT, "line %u has \"%s\", which is not a number",
                           reader->line, fx_text_excerpt(table->arena, word));
        ++*count;
    }
    if (*count < 3 || *count == 5)
        return FX_FAIL(table->error, FX_BAD_INPUT,
                       "line %u has %zu numbers, where a place or a colour has 3; is the file cut "
                       "short?",
                       reader->line, *count);
    return FX_OK;
}

/* x y z, then a weight that only curves use, or a colour. Among colours, none is NaN. */
static FxStatus read_vertex(Reader *reader, FxBytes line) {
    static const char *const channels[] = {"red", "green", "blue", "alpha"};
    double numbers[MOST_NUMBERS];
    size_t count;
    FX_TRY(read_numbers(reader, line, numbers, &count));
    const size_t row = reader->vertices_read++;
    for (size_t i = 0; i < 3; i++)
        reader->positions[i][row] = numbers[i];
    for (size_t i = 0; i < FX_COUNT_OF(channels); i++) {
        const bool is_given = count > 4 && 3 + i < count;
        if (is_given && !reader->colors[i]) {
            reader->colors[i] = add_column(reader->table, channels[i]);
            for (size_t before = 0; before < row; before++)
                reader->colors[i][before] = NAN;
        }
        if (reader->colors[i])
            reader->colors[i][row] = is_given ? numbers[3 + i] : NAN;
    }
    return FX_OK;
}

static FxStatus read_normal(Reader *reader, FxBytes line) {
    double numbers[MOST_NUMBERS];
    size_t count;
    FX_TRY(read_numbers(reader, line, numbers, &count));
    for (size_t i = 0; i < 3; i++)
        reader->given_normals[i][reader->normals_read] = numbers[i];
    reader->normals_read++;
    return FX_OK;
}

/* An index counts from 1, or back from the last so far. False if it is no index of `count`. */
static bool read_index(FxBytes text, size_t so_far, size_t count, size_t *index) {
    double number;
    if (fx_cell_read(text, &number) != FX_CELL_PLAIN)
        return false;
    number += number < 0 ? (double)so_far : -1;
    *index = number >= 0 && number < (double)count ? (size_t)number : count;
    return *index < count;
}

/* Each vertex sums the normals of its corners, which are written vertex/texture/normal. */
static FxStatus read_face(const Reader *reader, FxBytes line) {
    for (FxBytes word; (word = fx_take_word(&line)).size && *(const char *)word.data != '#';) {
        const char *const start = word.data;
        const char *const first = memchr(start, '/', word.size);
        const char *const last = memrchr(start, '/', word.size);
        size_t vertex, normal;
        if (first == last)
            continue;
        if (!read_index((FxBytes){start, (size_t)(first - start)}, reader->vertices_read,
                        reader->vertex_count, &vertex) ||
            !read_index((FxBytes){last + 1, word.size - (size_t)(last + 1 - start)},
                        reader->normals_read, reader->normal_count, &normal))
            return FX_FAIL(reader->table->error, FX_BAD_INPUT,
                           "line %u has \"%s\", which names a vertex or a normal that it lacks",
                           reader->line, fx_text_excerpt(reader->table->arena, word));
        for (size_t i = 0; i < 3; i++)
            reader->normals[i][vertex] += reader->given_normals[i][normal];
    }
    return FX_OK;
}

/* Faces are read in a second pass, when all the normals are known. */
static FxStatus read_lines(Reader *reader, FxBytes text, bool takes_faces) {
    reader->vertices_read = reader->normals_read = 0;
    for (reader->line = 1; text.size; reader->line++) {
        FxBytes line = fx_take_line(&text);
        const FxBytes keyword = fx_take_word(&line);
        const bool is_vertex =
            is_word(keyword, "v") && reader->vertices_read < reader->vertex_count;
        const bool is_normal =
            is_word(keyword, "vn") && reader->normals_read < reader->normal_count;
        if (!takes_faces) {
            FX_TRY(is_vertex ? read_vertex(reader, line) : FX_OK);
            FX_TRY(is_normal ? read_normal(reader, line) : FX_OK);
            continue;
        }
        reader->vertices_read += is_vertex;
        reader->normals_read += is_normal;
        FX_TRY(is_word(keyword, "f") ? read_face(reader, line) : FX_OK);
    }
    return FX_OK;
}

/* Where faces name no normal, as in a cloud, normals go with the vertices in order. */
static FxStatus add_normals(Reader *reader, FxBytes text) {
    static const char *const axes[] = {"nx", "ny", "nz"};
    const bool is_in_order = reader->normal_count == reader->vertex_count;
    if (!reader->normal_count || (!is_in_order && !reader->has_faces))
        return FX_OK;
    for (size_t i = 0; i < 3; i++)
        reader->normals[i] = add_column(reader->table, axes[i]);
    FX_TRY(reader->has_faces ? read_lines(reader, text, true) : FX_OK);
    for (size_t row = 0; row < reader->vertex_count; row++) {
        double square = 0;
        for (size_t i = 0; i < 3; i++)
            square += reader->normals[i][row] * reader->normals[i][row];
        for (size_t i = 0; i < 3; i++)
            reader->normals[i][row] = square > 0    ? reader->normals[i][row] / sqrt(square)
                                      : is_in_order ? reader->given_normals[i][row]
                                                    : 0;
    }
    return FX_OK;
}

/* A vertex with no colour is white, whether the others have bytes or fractions. */
static void fill_colors(const Reader *reader) {
    double most = 0;
    for (size_t i = 0; i < 4 && reader->colors[i]; i++)
        for (size_t row = 0; row < reader->vertex_count; row++)
            most = reader->colors[i][row] > most ? reader->colors[i][row] : most;
    for (size_t i = 0; i < 4 && reader->colors[i]; i++)
        for (size_t row = 0; row < reader->vertex_count; row++)
            if (isnan(reader->colors[i][row]))
                reader->colors[i][row] = most > 2 ? 255 : 1;
}

FxStatus fx_columns_read_obj(FxColumns *table, FxBytes text) {
    static const char *const axes[] = {"x", "y", "z"};
    Reader reader = {.table = table};
    count_lines(&reader, text);
    FX_TRY(fx_columns_check_size(table, reader.vertex_count, 0));
    if (!reader.vertex_count)
        return FX_FAIL(table->error, FX_BAD_INPUT, "it has no vertices");
    table->rows = (uint32_t)reader.vertex_count;
    for (size_t i = 0; i < 3; i++) {
        reader.positions[i] = add_column(table, axes[i]);
        reader.given_normals[i] = FX_NEW(table->arena, double, reader.normal_count);
    }
    FX_TRY(read_lines(&reader, text, false));
    fill_colors(&reader);
    FX_TRY(add_normals(&reader, text));
    return fx_columns_choose(table);
}
