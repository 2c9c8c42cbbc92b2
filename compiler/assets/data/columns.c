#include "compiler/assets/data/columns.h"

#include "base/utf8.h"
#include "compiler/limits.h"

#include <inttypes.h>
#include <string.h>

void fx_columns_warn(FxColumns *table, const char *format, ...) {
    if (table->warnings.size)
        fx_text_print(&table->warnings, ". Also, ");
    va_list arguments;
    va_start(arguments, format);
    fx_text_vprint(&table->warnings, format, arguments);
    va_end(arguments);
}

FxStatus fx_columns_check_size(const FxColumns *table, uint64_t rows, uint64_t columns) {
    if (rows > FX_MAX_DATA_ROWS)
        return FX_FAIL(table->error, FX_BAD_INPUT,
                       "it has over %d %s, the most that an array from a file holds; thin it out, "
                       "or split it",
                       FX_MAX_DATA_ROWS, table->is_cloud ? "points" : "rows");
    if (columns > FX_MAX_DATA_COLUMNS)
        return FX_FAIL(table->error, FX_BAD_INPUT, "it has over %d columns, the most that are read",
                       FX_MAX_DATA_COLUMNS);
    if (rows * columns > FX_MAX_DATA_CELLS)
        return FX_FAIL(table->error, FX_BAD_INPUT, "it has over %d cells, the most that are read",
                       FX_MAX_DATA_CELLS);
    return FX_OK;
}

char *fx_column_letters(FxArena *arena, uint32_t place) {
    return fx_format(arena, "%s%c", place < 26 ? "" : fx_column_letters(arena, place / 26 - 1),
                     'A' + (int)(place % 26));
}

const char *fx_text_excerpt(FxArena *arena, FxBytes text) {
    enum {
        LONGEST = 40
    };
    const char *whole = fx_arena_string(arena, text.data, text.size < 64 ? text.size : 64);
    FxText shown = fx_text(arena);
    size_t at = 0;
    while (at < text.size && at < LONGEST) {
        uint32_t code = 0;
        const uint32_t size = fx_utf8_decode(whole + at, &code);
        const bool is_shown = size && code >= ' ' && (code < 0x7f || code >= 0xa0);
        fx_text_append(&shown, is_shown ? whole + at : "?", is_shown ? size : 1);
        at += size ? size : 1;
    }
    if (at < text.size)
        fx_text_print(&shown, "...");
    return shown.data;
}

/* The plain letter of one from U+C0 to U+17F, or 0. */
static char plain_letter(uint32_t code) {
    static const char letters[] =
        "aaaaaaaceeeeiiiidnooooo ouuuuytsaaaaaaaceeeeiiiidnooooo ouuuuyty"
        "aaaaaaccccccccddddeeeeeeeeeegggggggghhhhiiiiiiiiiiiijjkkklllllll"
        "lllnnnnnnnnnoooooooorrrrrrssssssssttttttuuuuuuuuuuuuwwyyyzzzzzzs";
    return code >= 0xc0 && code - 0xc0 < strlen(letters) ? letters[code - 0xc0] : 0;
}

static bool is_keyword(const char *word, FxArena *arena) {
    return strstr(" version import param fn const let var if else for in break continue return "
                  "yield true false none ",
                  fx_format(arena, " %s ", word)) != NULL;
}

/* "Höhe (m)" is `hohe`. Null if it has no letter that a name can hold, and is no number. */
static const char *field_name(FxArena *arena, const char *heading) {
    const size_t length = strlen(heading);
    const size_t bracket = strcspn(heading, "([");
    const bool has_unit = bracket && bracket < length && strchr(")]", heading[length - 1]);
    FxText name = fx_text(arena);
    bool is_apart = false, has_letter = false, has_foreign = false;
    for (size_t at = 0; at < (has_unit ? bracket : length);) {
        uint32_t code = 0xfffd;
        const uint32_t size = fx_utf8_decode(heading + at, &code);
        at += size ? size : 1;
        if (code >= 0x300 && code < 0x370) /* an accent of the letter before */
            continue;
        const char plain = code >= 0x80                 ? plain_letter(code)
                           : code >= 'A' && code <= 'Z' ? (char)(code - 'A' + 'a')
                                                        : (char)code;
        const bool is_letter = plain >= 'a' && plain <= 'z';
        has_letter |= is_letter;
        has_foreign |= !plain;
        if (!is_letter && (plain < '0' || plain > '9')) {
            is_apart = name.size > 0;
            continue;
        }
        fx_text_print(&name, "%s%c%s", is_apart || (!name.size && !is_letter) ? "_" : "", plain,
                      code == 0xdf ? "s" : "");
        is_apart = false;
    }
    if (!name.size || (has_foreign && !has_letter))
        return NULL;
    return is_keyword(name.data, arena) ? fx_format(arena, "%s_", name.data) : name.data;
}

static FxColumn *find_any(const FxColumns *table, const char *name) {
    for (uint32_t i = 0; i < table->columns.count; i++)
        if (table->columns.items[i].name && strcmp(table->columns.items[i].name, name) == 0)
            return &table->columns.items[i];
    return NULL;
}

FxColumn *fx_columns_find(const FxColumns *table, const char *name) {
    FxColumn *column = find_any(table, name);
    return column && (column->type == FX_FIELD_FLOAT || column->type == FX_FIELD_INT) ? column
                                                                                      : NULL;
}

/* The first of NAME, NAME_2, NAME_3 and so on that is free. Repeats mostly come in that order. */
static void give_name(const FxColumns *table, FxColumn *column, const char *wanted) {
    const char *name = wanted;
    uint32_t nth = 1;
    for (uint32_t i = 0; i < table->columns.count; i++) {
        const char *taken = table->columns.items[i].name;
        if (taken && strcmp(taken, name) == 0)
            name = fx_format(table->arena, "%s_%u", wanted, ++nth);
    }
    while (find_any(table, name))
        name = fx_format(table->arena, "%s_%u", wanted, ++nth);
    column->name = name;
}

void fx_columns_name_rest(FxColumns *table) {
    for (uint32_t i = 0; i < table->columns.count; i++) {
        FxColumn *column = &table->columns.items[i];
        const char *heading =
            fx_format(table->arena, "column %s", fx_column_letters(table->arena, column->place));
        if (!column->name)
            give_name(table, column, field_name(table->arena, heading));
    }
}

static const FxColumn *find_picked(const FxColumns *table, const FxColumnPick *pick) {
    for (uint32_t i = 0; i < table->columns.count; i++) {
        const FxColumn *column = &table->columns.items[i];
        if (pick->heading ? column->heading && strcmp(column->heading, pick->heading) == 0
                          : column->place + 1 == (uint32_t)pick->number)
            return column;
    }
    const char *name = pick->heading ? field_name(table->arena, pick->heading) : NULL;
    return name ? find_any(table, name) : NULL;
}

static FxStatus refuse_pick(const FxColumns *table, const FxColumnPick *pick) {
    enum {
        MOST_NAMED = 20
    };
    FxText known = fx_text(table->arena);
    for (uint32_t i = 0; i < table->columns.count && i < MOST_NAMED; i++) {
        const FxColumn *column = &table->columns.items[i];
        fx_text_print(&known, "%s%u", i ? ", " : "", column->place + 1);
        if (column->heading)
            fx_text_print(
                &known, " \"%s\"",
                fx_text_excerpt(table->arena, (FxBytes){column->heading, strlen(column->heading)}));
    }
    return FX_FAIL(table->error, FX_BAD_INPUT, "it has no column %s for `%s`; its columns are %s%s",
                   pick->heading ? fx_format(table->arena, "\"%s\"", pick->heading)
                                 : fx_format(table->arena, "%" PRId32, pick->number),
                   pick->field, known.data, table->columns.count > MOST_NAMED ? " and more" : "");
}

FxStatus fx_columns_choose(FxColumns *table) {
    for (uint32_t i = 0; i < table->columns.count; i++) {
        FxColumn *column = &table->columns.items[i];
        const char *name = column->heading ? field_name(table->arena, column->heading) : NULL;
        if (name)
            give_name(table, column, name);
    }
    const FxTableOptions *options = table->options;
    if (!options->pick_count)
        return FX_OK;
    FxColumn *chosen = FX_NEW(table->arena, FxColumn, options->pick_count);
    for (uint32_t i = 0; i < options->pick_count; i++) {
        const FxColumn *column = find_picked(table, &options->picks[i]);
        if (!column)
            return refuse_pick(table, &options->picks[i]);
        chosen[i] = *column;
        chosen[i].name = options->picks[i].field;
        for (uint32_t k = 0; k < i; k++)
            if (chosen[k].place == column->place)
                return FX_FAIL(table->error, FX_BAD_INPUT, "`%s` and `%s` pick the same column",
                               chosen[k].name, chosen[i].name);
    }
    table->columns.items = chosen;
    table->columns.count = table->columns.capacity = options->pick_count;
    return FX_OK;
}
