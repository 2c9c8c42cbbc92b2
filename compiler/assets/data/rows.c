#include "compiler/assets/data/rows.h"

#include "compiler/assets/data/columns.h"

#include <csv.h>
#include <string.h>

enum {
    BLOCK_SIZE = 1 << 16,
    MOST_CELLS = 1 << 14 /* as in a spreadsheet */
};

typedef struct {
    FxArena *arena;
    FxRowVisitor *visit;
    void *context;
    struct csv_parser parser;
    uint32_t strict_from;
    uint32_t number; /* of the row being read */
    FX_LIST(FxBytes) cells;
    FxText bytes; /* of those, end to end, since libcsv uses its own again */
    bool is_after_return, is_done, is_too_wide;
} Splitter;

FxBytes fx_take_line(FxBytes *text) {
    const char *const start = text->data;
    size_t length = 0;
    while (length < text->size && start[length] != '\n' && start[length] != '\r')
        length++;
    const bool is_pair = text->size - length >= 2 && memcmp(start + length, "\r\n", 2) == 0;
    const size_t taken = length + (length < text->size) + is_pair;
    *text = (FxBytes){start + taken, text->size - taken};
    return (FxBytes){start, length};
}

FxBytes fx_take_word(FxBytes *line) {
    const char *start = line->data;
    const char *const end = start + line->size;
    while (start < end && (*start == ' ' || *start == '\t'))
        start++;
    const char *at = start;
    while (at < end && *at != ' ' && *at != '\t')
        at++;
    *line = (FxBytes){at, (size_t)(end - at)};
    return (FxBytes){start, (size_t)(at - start)};
}

static void add_cell(Splitter *splitter, FxBytes cell) {
    if (splitter->cells.count < MOST_CELLS)
        FX_PUSH(splitter->arena, splitter->cells, cell);
    else if (cell.size)
        splitter->is_too_wide = splitter->is_done = true;
}

static void end_row(Splitter *splitter) {
    const FxTextRow row = {splitter->number, splitter->cells.count, splitter->cells.items};
    if (row.count && !splitter->is_done)
        splitter->is_done = !splitter->visit(splitter->context, &row);
    splitter->cells.count = 0;
    splitter->number += !splitter->is_done;
}

static void split_at_spaces(Splitter *splitter, FxBytes text) {
    while (text.size && !splitter->is_done) {
        FxBytes line = fx_take_line(&text);
        for (FxBytes word; !splitter->is_done && (word = fx_take_word(&line)).size;)
            add_cell(splitter, word);
        end_row(splitter);
    }
}

static void take_cell(void *data, size_t size, void *context) {
    Splitter *splitter = context;
    if (size)
        fx_text_append(&splitter->bytes, data, size);
    add_cell(splitter, (FxBytes){NULL, size});
}

static void set_strictness(Splitter *splitter) {
    const bool is_strict = splitter->number >= splitter->strict_from;
    csv_set_opts(&splitter->parser, CSV_REPALL_NL | (is_strict ? CSV_STRICT | CSV_STRICT_FINI : 0));
}

static void take_row(int ending, void *context) {
    Splitter *splitter = context;
    const bool is_same_end = splitter->is_after_return && ending == '\n' && !splitter->cells.count;
    splitter->is_after_return = ending == '\r';
    if (is_same_end)
        return;
    const char *at = splitter->bytes.data;
    for (uint32_t i = 0; i < splitter->cells.count; at += splitter->cells.items[i++].size)
        splitter->cells.items[i].data = at;
    if (!splitter->bytes.size)
        splitter->cells.count = 0;
    end_row(splitter);
    splitter->bytes.size = 0;
    if (splitter->number == splitter->strict_from)
        set_strictness(splitter);
}

static FxStatus split_by_library(Splitter *splitter, FxBytes text, char separator, FxError *error) {
    struct csv_parser *parser = &splitter->parser;
    csv_init(parser, 0);
    csv_set_delim(parser, (unsigned char)separator);
    csv_set_blk_size(parser, BLOCK_SIZE);
    set_strictness(splitter);
    for (size_t at = 0; at < text.size && !splitter->is_done && !csv_error(parser);) {
        const size_t size = text.size - at < BLOCK_SIZE ? text.size - at : BLOCK_SIZE;
        at += csv_parse(parser, (const char *)text.data + at, size, take_cell, take_row, splitter);
    }
    const int fault = csv_error(parser);
    const bool is_open =
        !fault && !splitter->is_done && csv_fini(parser, take_cell, take_row, splitter) != 0;
    csv_free(parser);
    if (splitter->is_done || (!fault && !is_open))
        return FX_OK;
    if (fault && fault != CSV_EPARSE)
        return FX_FAIL(error, FX_MACHINE, "there is not enough memory");
    return FX_FAIL(error, FX_BAD_INPUT, "row %u, column %s %s", splitter->number,
                   fx_column_letters(splitter->arena, splitter->cells.count),
                   is_open ? "opens a quote that is never closed; is the file cut short?"
                           : "has a quote out of place; a cell that holds one must be in quotes, "
                             "with its own doubled");
}

FxStatus fx_rows_visit(FxArena *arena, FxBytes text, char separator, uint32_t strict_from,
                       FxRowVisitor *visit, void *context, FxError *error) {
    Splitter splitter = {.arena = arena,
                         .visit = visit,
                         .context = context,
                         .strict_from = strict_from,
                         .number = 1,
                         .bytes = fx_text(arena)};
    if (separator == ' ')
        split_at_spaces(&splitter, text);
    else
        FX_TRY(split_by_library(&splitter, text, separator, error));
    if (splitter.is_too_wide)
        return FX_FAIL(error, FX_BAD_INPUT, "row %u has over %d cells", splitter.number,
                       MOST_CELLS);
    return FX_OK;
}
