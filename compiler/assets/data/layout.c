#include "compiler/assets/data/layout.h"

#include "compiler/assets/data/cell.h"

#include <math.h>
#include <string.h>
#include <strings.h>

enum {
    SAMPLE_ROWS = 200,
    SAMPLE_SIZE = 1 << 22
};

typedef struct {
    uint32_t number, count;
    FxBytes *cells;
    FxCellKind *kinds;
    uint32_t filled, numbers; /* cells. One that is missing counts as a number */
    size_t digits;            /* the bytes of its numbers */
    bool has_figures;         /* a number that is not missing */
    bool is_comment;
} Row;

/* The first rows, as one separator splits them. */
typedef struct {
    FxArena *arena;
    char separator;
    uint32_t skipped; /* rows above the one that is known to be the header */
    FX_LIST(Row) rows;
    bool *is_numeric; /* for each column */
    uint32_t numeric_count;
} Sample;

bool fx_row_is_comment(const FxTextRow *row) {
    const FxBytes first = row->cells[0];
    const char *bytes = first.data;
    double value;
    return (first.size >= 2 && memcmp(bytes, "//", 2) == 0) ||
           (first.size && *bytes == '#' && fx_cell_read(first, &value) == FX_CELL_TEXT);
}

static bool is_like_number(FxCellKind kind) {
    return fx_cell_is_number(kind) || kind == FX_CELL_MISSING;
}

static bool keep_row(void *context, const FxTextRow *given) {
    Sample *sample = context;
    if (given->number <= sample->skipped)
        return true;
    const bool is_comment = fx_row_is_comment(given);
    /* In "# x y z" the mark is no cell. */
    const size_t mark = *(const char *)given->cells[0].data == '#' ? 1 : 2;
    const bool has_lone_mark =
        is_comment && sample->separator == ' ' && given->cells[0].size == mark;
    Row row = {.number = given->number, .count = given->count - has_lone_mark};
    row.cells = FX_NEW(sample->arena, FxBytes, row.count);
    row.kinds = FX_NEW(sample->arena, FxCellKind, row.count);
    for (uint32_t i = 0; i < row.count; i++) {
        const FxBytes cell = fx_cell_trim(given->cells[i + has_lone_mark]);
        double value;
        row.cells[i] = (FxBytes){fx_arena_string(sample->arena, cell.data, cell.size), cell.size};
        row.kinds[i] = fx_cell_read(cell, &value);
        row.filled += row.kinds[i] != FX_CELL_EMPTY;
        row.numbers += is_like_number(row.kinds[i]);
        row.digits += is_like_number(row.kinds[i]) ? cell.size : 0;
        row.has_figures |= fx_cell_is_number(row.kinds[i]);
    }
    row.is_comment = is_comment && (sample->separator == ' ' || !row.numbers);
    if (row.filled)
        FX_PUSH(sample->arena, sample->rows, row);
    return sample->rows.count < SAMPLE_ROWS;
}

/* A fault is left for the reading of all the rows to find. */
static Sample take_sample(const FxColumns *table, FxBytes text, char separator) {
    const uint32_t header_row = table->options->header_row;
    Sample sample = {table->arena, separator, .skipped = header_row ? header_row - 1 : 0};
    FxError ignored;
    text.size = text.size < SAMPLE_SIZE ? text.size : SAMPLE_SIZE;
    fx_rows_visit(table->arena, text, separator, UINT32_MAX, keep_row, &sample, &ignored);
    return sample;
}

/* The right separator leaves the most in numbers: "1,5;2,5" has two whole ones by semicolons, and
 * two scraps by commas. Text has spaces too, so beside words those count little, and only in rows
 * that are alike. */
static size_t score_of(const Sample *sample) {
    size_t split = 0, digits = 0;
    for (uint32_t i = 0; i < sample->rows.count; i++) {
        const Row *row = &sample->rows.items[i];
        if (row->count < 2 || row->is_comment)
            continue;
        const bool is_alike = i && row[-1].count == row->count;
        split++;
        digits +=
            row->digits * (sample->separator != ' ' || row->numbers == row->count ? 4 : is_alike);
    }
    const bool is_usual = sample->separator != ' ' && split * 2 > sample->rows.count;
    if (split == 1 && sample->rows.count > 1 && sample->rows.items[0].count > 1)
        return 0; /* only a title has it */
    return digits * (SAMPLE_ROWS + 1) + (is_usual ? split : 0);
}

/* Such as "2024", alone above a row of words. */
static bool is_number_as_title(const Sample *sample, const Row *row) {
    return row == sample->rows.items && sample->rows.count > 2 && row->filled == 1 &&
           !row[1].numbers;
}

/* A spreadsheet saves one column with no separator, and so leaves its decimal commas bare. */
static bool is_one_column(const Sample *by_commas, const Sample *whole, char decimal) {
    uint32_t first = whole->rows.count && is_number_as_title(whole, whole->rows.items);
    while (first < whole->rows.count && !whole->rows.items[first].numbers)
        first++;
    for (uint32_t i = first; i < whole->rows.count; i++)
        if (whole->rows.items[i].count > 1 || !whole->rows.items[i].numbers)
            return false;
    return first < whole->rows.count &&
           (first ? first <= by_commas->rows.count && by_commas->rows.items[first - 1].count == 1
                  : decimal == ',');
}

static Sample best_sample(const FxColumns *table, FxBytes text) {
    const Sample whole = take_sample(table, text, '\t');
    Sample best = whole;
    for (const char *separator = ";|, "; *separator; separator++) {
        const Sample sample = take_sample(table, text, *separator);
        if (score_of(&sample) > score_of(&best))
            best = sample;
    }
    const bool is_split_number = best.separator == ',' || best.separator == ' ';
    if (!table->is_cloud && is_split_number &&
        is_one_column(&best, &whole, table->options->decimal))
        return whole;
    return score_of(&best) ? best : take_sample(table, text, ',');
}

/* Those that hold no less numbers than words, in the rows that have any number. */
static void find_numeric_columns(Sample *sample) {
    uint32_t width = 0;
    for (uint32_t i = 0; i < sample->rows.count; i++)
        width = sample->rows.items[i].count > width ? sample->rows.items[i].count : width;
    sample->is_numeric = FX_NEW(sample->arena, bool, width);
    for (uint32_t column = 0; column < width; column++) {
        uint32_t numbers = 0, words = 0;
        for (uint32_t i = 0; i < sample->rows.count; i++) {
            const Row *row = &sample->rows.items[i];
            if (column < row->count && row->numbers && !row->is_comment) {
                numbers += is_like_number(row->kinds[column]);
                words += fx_cell_is_word(row->kinds[column]);
            }
        }
        sample->is_numeric[column] = numbers && numbers >= words;
        sample->numeric_count += sample->is_numeric[column];
    }
}

/* What a row has in the columns of numbers. */
typedef struct {
    uint32_t numbers, words;
} Tally;

static Tally tally_of(const Sample *sample, const Row *row) {
    Tally tally = {0};
    for (uint32_t i = 0; i < row->count; i++) {
        tally.numbers += sample->is_numeric[i] && is_like_number(row->kinds[i]);
        tally.words += sample->is_numeric[i] && fx_cell_is_word(row->kinds[i]);
    }
    return tally;
}

/* Such as "Country,2000,2010,2020": a word or a blank, and then years that are evenly apart. */
static bool holds_years(const Row *row) {
    uint32_t years = 0;
    double last = 0, stride = 0;
    for (uint32_t i = 0; i < row->count; i++) {
        double year;
        if (!is_like_number(row->kinds[i]))
            continue;
        if (!i || fx_cell_read(row->cells[i], &year) != FX_CELL_PLAIN || year != floor(year) ||
            year < 1500 || year > 2200 || (years > 1 && year - last != stride))
            return false;
        stride = year - last;
        last = year;
        years++;
    }
    return years > 1 && stride != 0 && (years > 2 || fabs(stride) == 1);
}

static bool is_header_of_years(const Sample *sample, const Row *row) {
    return row + 1 < sample->rows.items + sample->rows.count && holds_years(row) &&
           !holds_years(row + 1);
}

static bool is_surely_data(const Sample *sample, const Row *row) {
    const Tally tally = tally_of(sample, row);
    return !row->is_comment && !is_number_as_title(sample, row) && tally.words < 2 &&
           tally.numbers * 2 > sample->numeric_count && !is_header_of_years(sample, row);
}

/* How well a row would name the columns of `data`: its different cells, or 0 if it cannot. */
static uint32_t worth_as_header(const Sample *sample, const Row *row, const Row *data) {
    const Tally tally = tally_of(sample, row);
    if (data && tally.words < 2 && tally.words <= tally.numbers && !is_header_of_years(sample, row))
        return 0;
    if (data && (sample->separator == ' ' ? row->count != data->count
                                          : row->filled < 2 && data->filled >= 2 &&
                                                (row->cells[0].size || data->filled > 2)))
        return 0;
    uint32_t different = 0;
    for (uint32_t i = 0; i < row->count; i++) {
        bool is_new = row->cells[i].size > 0;
        for (uint32_t k = i > 64 ? i - 64 : 0; is_new && k < i; k++)
            is_new = strcmp(row->cells[k].data, row->cells[i].data) != 0;
        different += is_new;
    }
    return different;
}

/* Titles and the names of groups come above a header, and units right below it. */
static const Row *find_header(const Sample *sample, const Row *data) {
    const Row *best = NULL;
    uint32_t most = 0;
    for (uint32_t i = 0; i < sample->rows.count && &sample->rows.items[i] != data; i++) {
        const Row *row = &sample->rows.items[i];
        const uint32_t worth = worth_as_header(sample, row, data);
        const bool is_apart =
            best && data && (best->is_comment || row->number > row[-1].number + 1);
        if (worth > most || (worth == most && is_apart)) {
            best = row;
            most = worth;
        }
    }
    return best;
}

static void take_headings(FxColumns *table, const Row *header, FxTableLayout *layout) {
    layout->header_row = header->number;
    layout->width = header->count;
    layout->headings = FX_NEW(table->arena, const char *, header->count);
    for (uint32_t i = 0; i < header->count; i++)
        layout->headings[i] = header->cells[i].size ? header->cells[i].data : NULL;
    table->may_be_titled = header->is_comment || layout->separator == ' ';
}

static bool is_count_line(const Sample *sample, const Row *row, double *count) {
    return row->count == 1 && sample->numeric_count >= 3 &&
           fx_cell_read(row->cells[0], count) == FX_CELL_PLAIN && *count == floor(*count);
}

/* Under a header, every row with a number is data, so that none is lost for a fault of its own. */
static void find_first_row(FxColumns *table, const Sample *sample, const Row *header,
                           const Row *data, FxTableLayout *layout) {
    layout->first_row = header ? header->number + 1 : 1;
    for (const Row *row = sample->rows.items; data && row < data; row++) {
        double count;
        if (table->is_cloud && is_count_line(sample, row, &count)) {
            layout->promised = count;
        } else if (header && row > header && !row->is_comment) {
            if (row->has_figures || tally_of(sample, row).words < 1 || sample->numeric_count < 2 ||
                row->filled < 2)
                return;
            fx_columns_warn(table, "row %u has no numbers, so it is left out as part of the header",
                            row->number);
        } else if (!header && !row->is_comment && row->numbers && row->filled > 1 &&
                   (sample->separator != ' ' || row->numbers * 2 >= row->count)) {
            return;
        }
        if (!header || row > header)
            layout->first_row = row->number + 1;
    }
}

/* Excel's way to name the separator. */
static char take_separator_line(FxBytes *text) {
    FxBytes rest = *text;
    const FxBytes line = fx_take_line(&rest);
    const char *bytes = line.data;
    const size_t quotes = line.size && *bytes == '"';
    if (line.size < quotes + 5 || line.size > 2 * quotes + 5 ||
        strncasecmp(bytes + quotes, "sep=", 4) != 0)
        return 0;
    *text = rest;
    return bytes[quotes + 4];
}

FxStatus fx_layout_find(FxColumns *table, FxBytes text, FxTableLayout *layout) {
    const FxTableOptions *options = table->options;
    const char named = take_separator_line(&text);
    const char separator = options->separator ? options->separator : named;
    Sample sample = separator ? take_sample(table, text, separator) : best_sample(table, text);
    *layout = (FxTableLayout){.text = text, .separator = sample.separator};
    find_numeric_columns(&sample);
    const Row *header = NULL, *data = NULL;
    if (options->header_row) {
        header = sample.rows.items;
        if (!header || header->number != options->header_row)
            return FX_FAIL(table->error, FX_BAD_INPUT, "row %u is empty, so it is not the header",
                           options->header_row);
    }
    for (uint32_t i = header != NULL; !data && i < sample.rows.count; i++)
        data = is_surely_data(&sample, &sample.rows.items[i]) ? &sample.rows.items[i] : NULL;
    if (!options->knows_header)
        header = find_header(&sample, data);
    if (header)
        take_headings(table, header, layout);
    find_first_row(table, &sample, header, data, layout);
    return FX_OK;
}
