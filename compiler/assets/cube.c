#include "compiler/assets/cube.h"

#include "compiler/limits.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define LARGEST_VALUE 1e37 /* as Adobe's specification has it */
#define LEAST_VALUE 1e-30  /* under which a kernel's floats are zero */

/* Video range: 64 to 940, in ten bits. */
#define VIDEO_BLACK (64 / 1023.0)
#define VIDEO_SPAN (876 / 1023.0)

#define OTHER_FORMAT_HELP "only .cube LUTs are read; a grading program can convert others"

typedef enum {
    TITLE,
    BMD_TITLE,
    LUT_1D_SIZE,
    LUT_3D_SIZE,
    DOMAIN_MIN,
    DOMAIN_MAX,
    LUT_1D_INPUT_RANGE,
    LUT_3D_INPUT_RANGE,
    LUT_IN_VIDEO_RANGE,
    LUT_OUT_VIDEO_RANGE,
    KEYWORD_COUNT
} Keyword;

static const struct {
    const char *name;
    int number_count; /* -1 for any text */
} keywords[KEYWORD_COUNT] = {
    [TITLE] = {"TITLE", -1},
    [BMD_TITLE] = {"BMD_TITLE", -1},
    [LUT_1D_SIZE] = {"LUT_1D_SIZE", 1},
    [LUT_3D_SIZE] = {"LUT_3D_SIZE", 1},
    [DOMAIN_MIN] = {"DOMAIN_MIN", 3},
    [DOMAIN_MAX] = {"DOMAIN_MAX", 3},
    [LUT_1D_INPUT_RANGE] = {"LUT_1D_INPUT_RANGE", 2},
    [LUT_3D_INPUT_RANGE] = {"LUT_3D_INPUT_RANGE", 2},
    [LUT_IN_VIDEO_RANGE] = {"LUT_IN_VIDEO_RANGE", 0},
    [LUT_OUT_VIDEO_RANGE] = {"LUT_OUT_VIDEO_RANGE", 0},
};

/* A word, or the words of a line. */
typedef struct {
    const char *start, *end;
} Span;

typedef struct {
    Span line; /* null if the header lacks it */
    double numbers[3];
} Setting;

typedef struct {
    const char *text;
    Span word; /* the one to read next, which is empty at the end of a line */
    Span line; /* the last that was read whole */
    Setting header[KEYWORD_COUNT];
    FxCubeFault *fault;
    FxError *error;
} Reader;

#define REFUSE(reader, span, advice, ...)                                             \
    (*(reader)->fault = (FxCubeFault){(size_t)((span).start - (reader)->text),        \
                                      (size_t)((span).end - (reader)->text), advice}, \
     FX_FAIL((reader)->error, FX_BAD_INPUT, __VA_ARGS__))

static size_t length_of(Span span) {
    return (size_t)(span.end - span.start);
}

static void next_word(Reader *reader) {
    const char *start = reader->word.end + strspn(reader->word.end, " \t");
    reader->word = (Span){start, start + strcspn(start, " \t\n#")};
}

static void skip_to_line_end(Reader *reader) {
    const char *end = reader->word.end + strcspn(reader->word.end, "\n");
    reader->word = (Span){end, end};
}

/* Passes over blank lines and comments. False at the end of the text. */
static bool find_word(Reader *reader) {
    while (!length_of(reader->word)) {
        skip_to_line_end(reader);
        if (!*reader->word.end)
            return false;
        reader->word.end++;
        next_word(reader);
    }
    return true;
}

/* KEYWORD_COUNT if it is none. */
static Keyword keyword_of(Span word) {
    Keyword keyword = 0;
    while (keyword < KEYWORD_COUNT &&
           (strlen(keywords[keyword].name) != length_of(word) ||
            strncasecmp(keywords[keyword].name, word.start, length_of(word)) != 0))
        keyword++;
    return keyword;
}

static FxStatus read_number(Reader *reader, double *number) {
    const Span word = reader->word;
    char *end;
    *number = strtod(word.start, &end);
    if (memchr(word.start, ',', length_of(word)))
        return REFUSE(reader, word, "write 0.5 for a half, and put only spaces between numbers",
                      "a number in a LUT cannot have a comma");
    if (end == word.end && !(fabs(*number) <= LARGEST_VALUE))
        return REFUSE(reader, word, NULL, "a number in a LUT must be finite, and within 1e37 of 0");
    if (end != word.end || strspn(word.start, "+-.0123456789eE") < length_of(word))
        return REFUSE(reader, word, NULL, "this is not a number");
    return FX_OK;
}

/* The rest of a line that began at `start`. */
static FxStatus read_numbers(Reader *reader, Span start, const char *owner, int count,
                             double *numbers) {
    reader->line = start;
    int found = 0;
    for (double number; length_of(reader->word); next_word(reader), found++) {
        FX_TRY(read_number(reader, &number));
        if (found < count)
            numbers[found] = number;
        reader->line.end = reader->word.end;
    }
    if (found != count)
        return REFUSE(reader, reader->line, NULL, "%s takes %d number%s, and this has %d", owner,
                      count, count == 1 ? "" : "s", found);
    return FX_OK;
}

static FxStatus read_setting(Reader *reader, Keyword keyword) {
    const Span name = reader->word;
    Setting *setting = &reader->header[keyword];
    if (keywords[keyword].number_count < 0) {
        skip_to_line_end(reader);
        return FX_OK;
    }
    if (setting->line.start)
        return REFUSE(reader, name, NULL, "%s is given twice", keywords[keyword].name);
    next_word(reader);
    FX_TRY(read_numbers(reader, name, keywords[keyword].name, keywords[keyword].number_count,
                        setting->numbers));
    setting->line = reader->line;
    return FX_OK;
}

static bool has(const Reader *reader, Keyword keyword) {
    return reader->header[keyword].line.start != NULL;
}

/* "nan" and "inf" start a row too, for read_number to refuse. */
static bool starts_row(Span word) {
    char *end;
    (void)strtod(word.start, &end);
    return end == word.end || strchr("+-.0123456789", *word.start);
}

static FxStatus read_header(Reader *reader) {
    while (find_word(reader) && !starts_row(reader->word)) {
        const Keyword keyword = keyword_of(reader->word);
        if (keyword != KEYWORD_COUNT)
            FX_TRY(read_setting(reader, keyword));
        else
            return REFUSE(reader, reader->word, reader->line.start ? NULL : OTHER_FORMAT_HELP,
                          "this is neither a number nor a keyword of a .cube file");
    }
    if (!has(reader, LUT_1D_SIZE) && !has(reader, LUT_3D_SIZE))
        return REFUSE(reader, reader->word, OTHER_FORMAT_HELP,
                      "LUT_3D_SIZE or LUT_1D_SIZE must come before the table");
    return FX_OK;
}

static FxStatus take_size(Reader *reader, Keyword keyword, int most, FxCubeTable *table) {
    if (!has(reader, keyword))
        return FX_OK;
    const double size = reader->header[keyword].numbers[0];
    if (size != floor(size) || size < 2 || size > most)
        return REFUSE(reader, reader->header[keyword].line, NULL,
                      "%s must be a whole number from 2 to %d", keywords[keyword].name, most);
    table->size = (uint32_t)size;
    table->rows = keyword == LUT_3D_SIZE ? table->size * table->size * table->size : table->size;
    return FX_OK;
}

/* Adobe's DOMAIN is of the first table. As in Resolve, the range of a table that is not there is
 * passed over. */
static FxStatus take_inputs(Reader *reader, Keyword keyword, bool is_first, FxCubeTable *table) {
    if (!table->size)
        return FX_OK;
    const Setting *range = &reader->header[keyword];
    const Setting *low = &reader->header[DOMAIN_MIN];
    const Setting *high = &reader->header[DOMAIN_MAX];
    const bool has_low = is_first && has(reader, DOMAIN_MIN);
    const bool has_high = is_first && has(reader, DOMAIN_MAX);
    const bool has_range = has(reader, keyword);
    const Span line = has_range ? range->line : has_high ? high->line : low->line;
    for (int i = 0; i < 3; i++) {
        table->low[i] = has_low ? low->numbers[i] : range->numbers[0];
        table->high[i] = has_high ? high->numbers[i] : has_range ? range->numbers[1] : 1;
        if (has_range &&
            (table->low[i] != range->numbers[0] || table->high[i] != range->numbers[1]))
            return REFUSE(reader, line, "remove one of them",
                          "this range is not that of DOMAIN_MIN and DOMAIN_MAX");
        if (table->high[i] - table->low[i] < LEAST_VALUE)
            return REFUSE(reader, line, NULL, "a LUT's highest input must be above its lowest");
        if (is_first && has(reader, LUT_IN_VIDEO_RANGE)) {
            table->low[i] = (table->low[i] - VIDEO_BLACK) / VIDEO_SPAN;
            table->high[i] = (table->high[i] - VIDEO_BLACK) / VIDEO_SPAN;
        }
    }
    return FX_OK;
}

static FxStatus read_row(Reader *reader, double color[3]) {
    if (keyword_of(reader->word) != KEYWORD_COUNT)
        return REFUSE(reader, reader->word, NULL, "a keyword must come before the table");
    return read_numbers(reader, reader->word, "a row of a LUT", 3, color);
}

static void store_row(FxCubeTable *table, uint32_t row, const double color[3], bool is_video) {
    for (int i = 0; i < 3; i++) {
        const double value = is_video ? (color[i] - VIDEO_BLACK) / VIDEO_SPAN : color[i];
        table->channels[i][row] = fabs(value) < LEAST_VALUE ? 0 : (float)value;
    }
}

static FxStatus read_tables(FxArena *arena, Reader *reader, FxCube *cube) {
    const uint32_t total = cube->curves.rows + cube->lattice.rows;
    /* A short file takes no more memory for claiming a large size. */
    const size_t most_rows = strlen(reader->word.start) / strlen("0 0 0") + 1;
    FxCubeTable *const tables[] = {&cube->curves, &cube->lattice};
    uint32_t done = 0;
    double color[3];
    for (size_t k = 0; k < FX_COUNT_OF(tables); k++) {
        FxCubeTable *table = tables[k];
        const bool is_video = done + table->rows == total && has(reader, LUT_OUT_VIDEO_RANGE);
        for (int i = 0; i < 3; i++)
            table->channels[i] =
                FX_NEW(arena, float, table->rows < most_rows ? table->rows : most_rows);
        for (uint32_t row = 0; row < table->rows; row++, done++) {
            if (!find_word(reader))
                return REFUSE(reader, reader->line, "the file is cut short, or its size is wrong",
                              "the table ends after %u of its %u rows", done, total);
            FX_TRY(read_row(reader, color));
            store_row(table, row, color, is_video);
        }
    }
    if (!find_word(reader))
        return FX_OK;
    FX_TRY(read_row(reader, color));
    return REFUSE(reader, reader->line, NULL, "this is past the %u rows that the size calls for",
                  total);
}

FxStatus fx_cube_read(FxArena *arena, const char *text, FxCube *cube, FxCubeFault *fault,
                      FxError *error) {
    Reader reader = {.text = text, .word = {text, text}, .fault = fault, .error = error};
    *cube = (FxCube){0};
    next_word(&reader);
    FX_TRY(read_header(&reader));
    FX_TRY(take_size(&reader, LUT_1D_SIZE, FX_MAX_LUT_1D_SIZE, &cube->curves));
    FX_TRY(take_size(&reader, LUT_3D_SIZE, FX_MAX_LUT_3D_SIZE, &cube->lattice));
    FX_TRY(take_inputs(&reader, LUT_1D_INPUT_RANGE, true, &cube->curves));
    FX_TRY(take_inputs(&reader, LUT_3D_INPUT_RANGE, !cube->curves.size, &cube->lattice));
    return read_tables(arena, &reader, cube);
}
