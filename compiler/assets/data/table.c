/* Reads a table's cells in one pass, and then decides what each column is. */
#include "base/utf8.h"
#include "compiler/assets/data/cell.h"
#include "compiler/assets/data/layout.h"
#include "compiler/ir/map.h"
#include "compiler/limits.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum {
    MOST_FOOTER_ROWS = 100,
    MOST_REMARKS = 10000
};

typedef struct {
    FxColumns *table;
    FxTableLayout layout;
    FxStatus status;
    uint32_t capacity;     /* in rows */
    uint32_t *row_numbers; /* as a spreadsheet shows them */
    FxWords column_at;     /* for each place: its index in the table, or FX_NONE */
    uint32_t totals;       /* the index of a row of totals that was left out, or 0 */
} Reader;

typedef struct {
    uint32_t of[FX_CELL_KINDS];
    uint32_t numbers, words;
} Census;

/* No less than the rows, or than it takes to know that there are too many. */
static uint32_t count_lines(FxBytes text) {
    uint32_t count = 0;
    while (text.size && count <= FX_MAX_DATA_ROWS + MOST_FOOTER_ROWS)
        count += fx_take_line(&text).size > 0;
    return count;
}

/* No more than the rows, unless thousands are remarks: the lines that have a digit, less those that
 * may be inside quotes, above the data or below it. It spares a huge file from being parsed. */
static uint32_t count_sure_rows(const FxTableLayout *layout) {
    const uint64_t spare = (uint64_t)layout->first_row + MOST_REMARKS;
    uint64_t count = 0;
    bool is_quoted = false;
    for (FxBytes text = layout->text; text.size && count <= FX_MAX_DATA_ROWS + spare;) {
        const FxBytes line = fx_take_line(&text);
        const char *bytes = line.data;
        bool has_digit = false;
        for (size_t i = 0; i < line.size; i++) {
            has_digit |= bytes[i] >= '0' && bytes[i] <= '9';
            is_quoted ^= bytes[i] == '"';
        }
        count += has_digit && !is_quoted;
    }
    return count > spare ? (uint32_t)(count - spare) : 0;
}

static FxStatus add_column(Reader *reader, uint32_t place) {
    FxColumns *table = reader->table;
    const uint32_t rows = reader->capacity < FX_MAX_DATA_ROWS ? reader->capacity : FX_MAX_DATA_ROWS;
    FX_TRY(fx_columns_check_size(table, rows, table->columns.count + 1));
    const FxColumn column = {
        .heading = place < reader->layout.width ? reader->layout.headings[place] : NULL,
        .place = place,
        .values = FX_NEW(table->arena, double, reader->capacity),
        .kinds = FX_NEW(table->arena, uint8_t, reader->capacity),
    };
    while (reader->column_at.count <= place)
        FX_PUSH(table->arena, reader->column_at, FX_NONE);
    reader->column_at.items[place] = table->columns.count;
    FX_PUSH(table->arena, table->columns, column);
    return FX_OK;
}

static bool has_number(const FxTextRow *row) {
    double value;
    for (uint32_t i = 0; i < row->count; i++)
        if (fx_cell_is_number(fx_cell_read(row->cells[i], &value)))
            return true;
    return false;
}

/* A cell may start with # too, so a row that looks like any other is none. */
static bool is_remark(const FxTableLayout *layout, const FxTextRow *row) {
    if (!fx_row_is_comment(row))
        return false;
    const bool is_full = row->count == layout->width && row->cells[row->count - 1].size;
    return layout->separator == ' ' || (!is_full && !has_number(row));
}

/* A PTS file may hold several scans, each under its count. */
static bool take_count_line(Reader *reader, const FxTextRow *row) {
    double count;
    if (reader->layout.promised == 0 || row->count != 1 ||
        reader->table->rows != reader->layout.promised ||
        fx_cell_read(row->cells[0], &count) != FX_CELL_PLAIN)
        return false;
    reader->layout.promised += count;
    return true;
}

static FxStatus store_row(Reader *reader, const FxTextRow *row) {
    FxColumns *table = reader->table;
    const FxTableLayout *layout = &reader->layout;
    if (row->number < layout->first_row || take_count_line(reader, row) || is_remark(layout, row))
        return FX_OK;
    if (table->rows == reader->capacity)
        return fx_columns_check_size(table, FX_MAX_DATA_ROWS + 1, 0);
    bool is_filled = false;
    for (uint32_t place = 0; place < row->count; place++) {
        double value;
        const FxCellKind kind = fx_cell_read(row->cells[place], &value);
        if (kind == FX_CELL_EMPTY)
            continue;
        if (layout->width && place >= layout->width && has_number(row))
            return FX_FAIL(
                table->error, FX_BAD_INPUT,
                "row %u, column %s is past the last heading of row %u%s", row->number,
                fx_column_letters(table->arena, place), layout->header_row,
                layout->separator == ',' ? "; a cell that holds a comma must be in quotes" : "");
        if (place >= reader->column_at.count || reader->column_at.items[place] == FX_NONE)
            FX_TRY(add_column(reader, place));
        const FxColumn *column = &table->columns.items[reader->column_at.items[place]];
        column->values[table->rows] = value;
        column->kinds[table->rows] = (uint8_t)kind;
        is_filled = true;
    }
    reader->row_numbers[table->rows] = row->number;
    table->rows += is_filled;
    return FX_OK;
}

static bool visit_row(void *context, const FxTextRow *row) {
    Reader *reader = context;
    reader->status = store_row(reader, row);
    return reader->status == FX_OK;
}

static FxStatus read_cells(Reader *reader) {
    FxColumns *table = reader->table;
    const FxTableLayout *layout = &reader->layout;
    FX_TRY(fx_columns_check_size(table, (uint64_t)fmin(fabs(layout->promised), UINT32_MAX), 0));
    reader->capacity = count_lines(layout->text);
    if (reader->capacity > FX_MAX_DATA_ROWS)
        FX_TRY(fx_columns_check_size(table, count_sure_rows(layout), 0));
    reader->row_numbers = FX_NEW(table->arena, uint32_t, reader->capacity);
    for (uint32_t place = 0; place < layout->width; place++)
        if (layout->headings[place])
            FX_TRY(add_column(reader, place));
    FX_TRY(fx_rows_visit(table->arena, layout->text, layout->separator, layout->first_row,
                         visit_row, reader, table->error));
    FX_TRY(reader->status);
    if (table->rows < layout->promised)
        return FX_FAIL(table->error, FX_BAD_INPUT,
                       "it is cut short: it has %u of the %.0f points that it promises",
                       table->rows, layout->promised);
    const FxColumn *found =
        fx_arena_copy(table->arena, table->columns.items, table->columns.count, sizeof *found);
    for (uint32_t place = 0, count = 0; place < reader->column_at.count; place++)
        if (reader->column_at.items[place] != FX_NONE)
            table->columns.items[count++] = found[reader->column_at.items[place]];
    table->has_count_line = layout->promised > 0;
    return FX_OK;
}

static Census census_of(const uint8_t *kinds, uint32_t count) {
    Census census = {0};
    for (uint32_t i = 0; i < count; i++)
        census.of[kinds[i]]++;
    for (FxCellKind kind = 0; kind < FX_CELL_KINDS; kind++) {
        census.numbers += fx_cell_is_number(kind) ? census.of[kind] : 0;
        census.words += fx_cell_is_word(kind) ? census.of[kind] : 0;
    }
    return census;
}

static Census census_of_row(const FxColumns *table, uint32_t row) {
    uint8_t kinds[FX_MAX_DATA_COLUMNS];
    for (uint32_t i = 0; i < table->columns.count; i++)
        kinds[i] = table->columns.items[i].kinds[row];
    return census_of(kinds, table->columns.count);
}

/* Notes that a blank row sets apart, and then a row of totals. */
static void drop_footer(Reader *reader) {
    FxColumns *table = reader->table;
    const uint32_t rows = table->rows;
    for (uint32_t row = rows; row-- > 1 && rows - row < MOST_FOOTER_ROWS;) {
        const Census census = census_of_row(table, row);
        if (census.numbers || census.words != 1 || table->columns.count < 2)
            break;
        if (reader->row_numbers[row] > reader->row_numbers[row - 1] + 1)
            table->rows = row;
    }
    if (table->rows < 2)
        return;
    const Census last = census_of_row(table, table->rows - 1);
    if (last.of[FX_CELL_TOTAL] && last.numbers)
        reader->totals = --table->rows;
}

typedef struct {
    FxArena *arena;
    uint32_t row_number, place;
    const char *text;
    bool is_misencoded;
} Lookup;

static bool find_cell(void *context, const FxTextRow *row) {
    Lookup *lookup = context;
    if (row->number == lookup->row_number && lookup->place < row->count) {
        const FxBytes cell = fx_cell_trim(row->cells[lookup->place]);
        lookup->text = fx_text_excerpt(lookup->arena, cell);
        lookup->is_misencoded =
            !fx_utf8_is_valid(fx_arena_string(lookup->arena, cell.data, cell.size), cell.size);
    }
    return row->number < lookup->row_number;
}

/* `row 7, column C (height) holds "tall"`. Texts are not kept, so it reads the file again. */
static const char *describe(const Reader *reader, const FxColumn *column, uint32_t row) {
    FxArena *arena = reader->table->arena;
    Lookup lookup = {arena, reader->row_numbers[row], column->place, "", false};
    FxError ignored;
    fx_rows_visit(arena, reader->layout.text, reader->layout.separator, UINT32_MAX, find_cell,
                  &lookup, &ignored);
    FxText text = fx_text(arena);
    fx_text_print(&text, "row %u, column %s", lookup.row_number,
                  fx_column_letters(arena, column->place));
    if (column->heading)
        fx_text_print(&text, " (%s)",
                      fx_text_excerpt(arena, (FxBytes){column->heading, strlen(column->heading)}));
    if (*lookup.text)
        fx_text_print(&text, " holds \"%s\"%s", lookup.text,
                      lookup.is_misencoded ? " (the file is not saved as UTF-8)" : "");
    else
        fx_text_print(&text, " is empty");
    return text.data;
}

static FxFieldType type_of(const FxColumn *column, const Census *census) {
    const bool is_axis = column->name && !column->name[1] && strchr("xyz", *column->name);
    if (census->numbers && (is_axis || census->numbers >= census->words))
        return FX_FIELD_FLOAT;
    if (census->of[FX_CELL_COLOR] * 2 > census->words)
        return FX_FIELD_COLOR;
    return census->words && census->of[FX_CELL_BOOL] == census->words ? FX_FIELD_BOOL
                                                                      : FX_FIELD_CATEGORY;
}

/* The decimal mark that most of some cells show, or 0. */
static char mark_shown(uint64_t points, uint64_t commas) {
    return !points && !commas ? 0 : points >= commas ? '.' : ',';
}

static FxStatus refuse_cell(const Reader *reader, const FxColumn *column, uint32_t row,
                            const char *fault) {
    return FX_FAIL(reader->table->error, FX_BAD_INPUT, "%s%s", describe(reader, column, row),
                   fault);
}

static FxStatus refuse_word(const Reader *reader, const FxColumn *column, uint32_t row) {
    const Census others = census_of_row(reader->table, row);
    const char *advice =
        others.numbers && !others.of[FX_CELL_TOTAL] ? ""
        : others.of[FX_CELL_TOTAL]
            ? "; delete the rows of totals"
            : fx_format(reader->table->arena, "; if that row is the header, give `header: %u`",
                        reader->row_numbers[row]);
    return refuse_cell(reader, column, row,
                       fx_format(reader->table->arena, ", which is not a number%s", advice));
}

static FxStatus refuse_gap(const Reader *reader, const FxColumn *column, uint32_t row) {
    const FxColumns *table = reader->table;
    const Census others = census_of_row(table, row);
    const bool is_last = row == table->rows - 1;
    return refuse_cell(reader, column, row,
                       !others.numbers && others.words
                           ? ", and its row has no numbers; delete the row if it is a note"
                       : is_last && column->kinds[row] == FX_CELL_EMPTY
                           ? "; if the file is not cut short, give `missing:` what that stands for"
                           : "; put a number there, or give `missing:` the one that it stands for");
}

/* `mark` is the decimal one, or 0 if nothing tells. */
static FxStatus settle_numbers(const Reader *reader, const FxColumn *column, char mark) {
    const FxColumns *table = reader->table;
    /* A table with no semicolons or tabs comes from where the mark is a point. */
    const bool is_point_likely = table->is_cloud || strchr(", |", reader->layout.separator);
    for (uint32_t row = 0; row < table->rows; row++) {
        const FxCellKind kind = column->kinds[row];
        double *value = &column->values[row];
        if (kind == FX_CELL_MAYBE_POINT || kind == FX_CELL_MAYBE_COMMA) {
            const char own = kind == FX_CELL_MAYBE_POINT ? '.' : ',';
            if (!mark && !(own == '.' && is_point_likely))
                return refuse_cell(reader, column, row,
                                   ", and nothing tells whether that mark parts thousands or "
                                   "decimals; give `decimal: .point` or `decimal: .comma`");
            *value = mark && mark != own ? round(*value * 1e5) / 100 : *value;
        } else if (kind == (mark == '.' ? FX_CELL_COMMA : FX_CELL_POINT)) {
            return refuse_cell(reader, column, row,
                               mark == '.' ? ", but the column's decimal mark is a point"
                                           : ", but the column's decimal mark is a comma");
        } else if (fx_cell_is_word(kind)) {
            return refuse_word(reader, column, row);
        } else if (!fx_cell_is_number(kind)) {
            if (!table->options->fills_gaps && !(table->is_cloud && kind == FX_CELL_MISSING))
                return refuse_gap(reader, column, row);
            *value = table->options->fills_gaps ? table->options->gap : NAN;
        }
        if (fabs(*value) > FLT_MAX)
            return refuse_cell(reader, column, row, ", which is too large for a float");
    }
    return FX_OK;
}

static FxStatus settle_colors(const Reader *reader, const FxColumn *column) {
    for (uint32_t row = 0; row < reader->table->rows; row++)
        if (column->kinds[row] != FX_CELL_COLOR)
            return refuse_cell(reader, column, row, ", but the column is of colours like #ff8000");
    return FX_OK;
}

static void settle_categories(const FxColumns *table, const FxColumn *column) {
    FxMap known = {0};
    for (uint32_t row = 0; row < table->rows; row++) {
        uint64_t bits;
        memcpy(&bits, &column->values[row], sizeof bits);
        const uint64_t key = fx_mix(bits, column->kinds[row]);
        if (column->kinds[row] != FX_CELL_EMPTY && fx_map_get(&known, key) == FX_NONE)
            fx_map_set(table->arena, &known, key, known.count);
        column->values[row] =
            column->kinds[row] == FX_CELL_EMPTY ? -1 : (double)fx_map_get(&known, key);
    }
    fx_map_retire(&known);
}

/* A column's own cells tell its decimal mark, or else the others do if they agree. */
static FxStatus settle_columns(const Reader *reader) {
    const FxColumns *table = reader->table;
    Census *censuses = FX_NEW(table->arena, Census, table->columns.count);
    uint64_t points = 0, commas = 0;
    for (uint32_t i = 0; i < table->columns.count; i++) {
        FxColumn *column = &table->columns.items[i];
        censuses[i] = census_of(column->kinds, table->rows);
        column->type = type_of(column, &censuses[i]);
        points += column->type == FX_FIELD_FLOAT ? censuses[i].of[FX_CELL_POINT] : 0;
        commas += column->type == FX_FIELD_FLOAT ? censuses[i].of[FX_CELL_COMMA] : 0;
    }
    const char common = points && commas ? 0 : mark_shown(points, commas);
    for (uint32_t i = 0; i < table->columns.count; i++) {
        const FxColumn *column = &table->columns.items[i];
        const char given = table->options->decimal;
        const char own = mark_shown(censuses[i].of[FX_CELL_POINT], censuses[i].of[FX_CELL_COMMA]);
        if (column->type == FX_FIELD_FLOAT)
            FX_TRY(settle_numbers(reader, column, given ? given : own ? own : common));
        else if (column->type == FX_FIELD_COLOR)
            FX_TRY(settle_colors(reader, column));
        else if (column->type == FX_FIELD_CATEGORY)
            settle_categories(table, column);
        for (uint32_t row = 0; column->type == FX_FIELD_BOOL && row < table->rows; row++)
            column->values[row] = column->kinds[row] == FX_CELL_BOOL && column->values[row] != 0;
    }
    return FX_OK;
}

/* Whether a cell is the sum of those above it, within a share of their sizes. */
static bool is_sum(const FxColumn *column, uint32_t row, double tolerance) {
    if (column->type != FX_FIELD_FLOAT || !fx_cell_is_number(column->kinds[row]))
        return false;
    double sum = 0, size = 0;
    for (uint32_t i = 0; i < row; i++) {
        sum += column->values[i];
        size += fabs(column->values[i]);
    }
    const double value = column->values[row];
    const bool may_be_grouped = column->kinds[row] >= FX_CELL_MAYBE_POINT;
    return fabs(value - sum) <= tolerance * size ||
           (may_be_grouped && fabs(1000 * value - sum) <= tolerance * size);
}

/* A row is left out by its label, so the sums tell whether that, or keeping one, was wrong. */
static void check_totals(const Reader *reader) {
    enum {
        FEWEST_SUMMED = 4 /* fewer often add up to the next by chance */
    };
    FxColumns *table = reader->table;
    const uint32_t last = reader->totals ? reader->totals : table->rows - 1;
    uint32_t sums = 0, numeric = 0, labelled = FX_NONE;
    bool is_zero = true;
    for (uint32_t i = 0; i < table->columns.count; i++) {
        const FxColumn *column = &table->columns.items[i];
        const uint8_t *label = memchr(column->kinds, FX_CELL_TOTAL, table->rows);
        labelled = label ? (uint32_t)(label - column->kinds) : labelled;
        numeric += column->type == FX_FIELD_FLOAT;
        sums += is_sum(column, last, reader->totals ? 1e-2 : 1e-6);
        is_zero &= column->type != FX_FIELD_FLOAT || column->values[last] == 0;
    }
    if (reader->totals && !sums)
        fx_columns_warn(table, "row %u is left out as totals, by its label, though it holds no sum",
                        reader->row_numbers[last]);
    if (labelled == FX_NONE && !reader->totals && sums == numeric && !is_zero &&
        last >= FEWEST_SUMMED)
        labelled = last;
    if (labelled != FX_NONE)
        fx_columns_warn(table, "row %u looks like totals, but is read as data",
                        reader->row_numbers[labelled]);
}

FxStatus fx_columns_read_table(FxColumns *table, FxBytes text) {
    Reader reader = {.table = table};
    FX_TRY(fx_layout_find(table, text, &reader.layout));
    FX_TRY(read_cells(&reader));
    drop_footer(&reader);
    if (!table->rows)
        return FX_FAIL(table->error, FX_BAD_INPUT, "it has no rows%s",
                       reader.layout.header_row ? " under its header" : "");
    FX_TRY(fx_columns_check_size(table, table->rows, 0));
    FX_TRY(fx_columns_choose(table));
    FX_TRY(settle_columns(&reader));
    if (!table->is_cloud)
        check_totals(&reader);
    return FX_OK;
}
