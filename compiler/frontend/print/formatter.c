#include "compiler/frontend/print/formatter.h"

#include "compiler/frontend/names/load.h"
#include "compiler/frontend/print/pieces.h"
#include "generated/parser.h"

#include <string.h>

enum {
    STEP = 4,
    SPARE = 4,  /* columns that a line with values keeps for them to grow into */
    SMALL = 16, /* a bracket this narrow is not worth breaking for the sake of one before it */
};

typedef struct {
    const char *source;
    const FxPiece *pieces;
    FxText *out;
    FxRoom line;     /* what the last line holds so far */
    uint32_t indent; /* of that line */
    uint32_t line_count;
    bool is_fresh; /* it holds only its indent */
} Printer;

/* The pieces from `from` up to `to`. Those from there up to `until` will follow on the same line.
 */
typedef struct {
    uint32_t from, to, until;
} Run;

static void print_run(Printer *printer, Run run, uint32_t hang);

static void start_line(Printer *printer, uint32_t indent, bool after_blank) {
    indent = indent < FX_FORMAT_COLUMNS ? indent : FX_FORMAT_COLUMNS;
    if (printer->out->size)
        fx_text_print(printer->out, "%s\n%*s", after_blank ? "\n" : "", (int)indent, "");
    printer->line = (FxRoom){.actual = indent, .nominal = indent};
    printer->indent = indent;
    printer->line_count++;
    printer->is_fresh = true;
}

/* Ends the line before a piece, with the comments in its gap. Those that had lines of their own
 * get the indent `inner`. Blank lines are kept between statements, items and comments. */
static void break_before(Printer *printer, uint32_t index, uint32_t indent, uint32_t inner) {
    const FxPiece *piece = &printer->pieces[index];
    bool may_be_blank = index && !fx_is_opener(piece[-1].kind) &&
                        (piece->starts_statement || piece->kind == '}' || piece[-1].kind == ',');
    bool is_own_line = !index;
    uint32_t newlines = 0; /* in a row */
    for (uint32_t at = piece->gap; at < piece->start; at++) {
        const char *text = printer->source + at;
        is_own_line |= *text == '\n';
        newlines = *text == ',' ? 0 : newlines + (*text == '\n');
        if (*text != '/')
            continue;
        size_t length = strcspn(text, "\n");
        at += (uint32_t)length - 1;
        while (strchr(" \t\f", text[length - 1]))
            length--;
        if (is_own_line)
            start_line(printer, inner, may_be_blank && newlines > 1);
        else
            fx_text_print(printer->out, " ");
        fx_text_append(printer->out, text, length);
        may_be_blank |= is_own_line;
        newlines = 0;
    }
    start_line(printer, indent,
               may_be_blank && newlines > 1 && piece->kind && !fx_is_closer(piece->kind));
}

static FxRoom room_after(const Printer *printer, FxRoom line, bool is_fresh, uint32_t from,
                         uint32_t to) {
    const FxPiece *first = &printer->pieces[from];
    const FxPiece *last = &printer->pieces[to - 1];
    const FxRoom end = printer->pieces[to].before;
    const size_t shown_comma = last->start == last->end;
    const size_t saved_space = is_fresh && first->is_spaced;
    return (FxRoom){
        .actual = line.actual + end.actual - first->before.actual + shown_comma - saved_space,
        .nominal = line.nominal + end.nominal - first->before.nominal + shown_comma - saved_space,
        .values = line.values + end.values - first->before.values,
    };
}

static bool fits_after(const Printer *printer, FxRoom line, bool is_fresh, Run run) {
    const FxPiece *pieces = printer->pieces;
    const FxRoom room = room_after(printer, line, is_fresh, run.from, run.until);
    return pieces[run.to].before.breaks == pieces[run.from + 1].before.breaks &&
           room.actual <= FX_FORMAT_COLUMNS &&
           room.nominal + (room.values ? SPARE : 0) <= FX_FORMAT_COLUMNS;
}

static bool fits(const Printer *printer, Run run) {
    return (printer->is_fresh || !printer->pieces[run.from].has_comment) &&
           fits_after(printer, printer->line, printer->is_fresh, run);
}

static bool fits_alone(const Printer *printer, Run run, uint32_t indent) {
    return fits_after(printer, (FxRoom){.actual = indent, .nominal = indent}, true, run);
}

static void put(Printer *printer, uint32_t index) {
    const FxPiece *piece = &printer->pieces[index];
    if (piece->has_comment && !printer->is_fresh)
        break_before(printer, index, printer->indent + STEP, printer->indent + STEP);
    printer->line = room_after(printer, printer->line, printer->is_fresh, index, index + 1);
    if (piece->is_spaced && !printer->is_fresh)
        fx_text_append(printer->out, " ", 1);
    if (piece->kind == ',')
        fx_text_append(printer->out, ",", 1);
    else
        fx_text_append(printer->out, printer->source + piece->start, piece->end - piece->start);
    printer->is_fresh = false;
}

static void put_flat(Printer *printer, uint32_t from, uint32_t to) {
    for (uint32_t i = from; i < to; i++)
        if (printer->pieces[i].start != printer->pieces[i].end)
            put(printer, i);
}

/* The piece after one, passing over all that it opens. */
static uint32_t next(const Printer *printer, uint32_t index) {
    const FxPiece *piece = &printer->pieces[index];
    return (fx_is_opener(piece->kind) ? piece->partner : index) + 1;
}

/* The first piece of a kind outside brackets, or `to`. */
static uint32_t find(const Printer *printer, uint32_t from, uint32_t to, int kind) {
    while (from < to && printer->pieces[from].kind != kind)
        from = next(printer, from);
    return from;
}

/* As in `... > 0`, where a line of its own for the 0 would read badly. */
static bool compares_with_one_word(const Printer *printer, uint32_t index, uint32_t to) {
    const FxPiece *piece = &printer->pieces[index];
    return (piece->kind == FX_TOKEN_ORDER || piece->kind == FX_TOKEN_EQUALITY) &&
           index + 2 + (piece[1].kind == '-' || piece[1].kind == '.') == to;
}

/* The first of the pieces outside brackets after which a line ends most readily. */
static uint32_t loosest(const Printer *printer, uint32_t from, uint32_t to) {
    uint32_t best = from;
    for (uint32_t i = from; i < to; i = next(printer, i))
        if (printer->pieces[i].joint < printer->pieces[best].joint &&
            !compares_with_one_word(printer, i, to))
            best = i;
    return best;
}

/* The opening bracket that a run could leave at the end of its first line, or FX_NONE. */
static uint32_t last_opener(const Printer *printer, Run run) {
    const FxPiece *last = &printer->pieces[run.to - 1];
    uint32_t from = run.from;
    if (!fx_is_closer(last->kind) || last->partner + 2 == run.to)
        return FX_NONE;
    for (uint32_t i = from; i < run.to; i = next(printer, i))
        if (printer->pieces[i].joint == FX_JOINT_LEAD)
            from = i + 1;
    const bool is_whole = printer->pieces[loosest(printer, from, run.to)].joint == FX_JOINT_NONE;
    return is_whole ? last->partner : FX_NONE;
}

static bool opens_here(const Printer *printer, uint32_t from, uint32_t opener) {
    return opener != FX_NONE && fits(printer, (Run){from, opener + 1, opener + 1});
}

/* Chosen names fill their lines: they are many, short, and have no values to grow. */
static void print_import(Printer *printer, uint32_t from, uint32_t to) {
    const FxPiece *pieces = printer->pieces;
    const uint32_t opener = find(printer, from, to, '(');
    if (opener == to ||
        (pieces[to].before.breaks == pieces[opener].before.breaks &&
         room_after(printer, printer->line, true, from, to).actual <= FX_FORMAT_COLUMNS)) {
        put_flat(printer, from, to);
        return;
    }
    put_flat(printer, from, opener + 1);
    for (uint32_t name = opener + 1; name + 1 < to; name += 2) {
        if (pieces[name].has_comment)
            break_before(printer, name, STEP, STEP);
        else if (name == opener + 1 ||
                 room_after(printer, printer->line, false, name, name + 2).actual >
                     FX_FORMAT_COLUMNS)
            start_line(printer, STEP, false);
        put(printer, name);
        put(printer, name + 1);
    }
    break_before(printer, to - 1, 0, STEP);
    put(printer, to - 1);
}

/* The heads of `if` and `for` hang deeper than their blocks. */
static void print_statement(Printer *printer, uint32_t from, uint32_t to) {
    const int kind = printer->pieces[from].kind;
    const uint32_t indent = printer->indent;
    if (kind == FX_TOKEN_IMPORT) {
        print_import(printer, from, to);
        return;
    }
    if (kind != FX_TOKEN_IF && kind != FX_TOKEN_FOR) {
        print_run(printer, (Run){from, to, to}, indent + STEP);
        return;
    }
    while (from < to) {
        const uint32_t block = find(printer, from, to, '{');
        if (!printer->is_fresh && printer->pieces[from].has_comment)
            break_before(printer, from, indent, indent);
        print_run(printer, (Run){from, block, block + (block < to)}, indent + 2 * STEP);
        if (block == to)
            return;
        printer->indent = indent;
        from = next(printer, block);
        print_run(printer, (Run){block, from, from}, indent + STEP);
    }
}

static void print_statements(Printer *printer, uint32_t from, uint32_t to, uint32_t indent) {
    while (from < to) {
        uint32_t end = next(printer, from);
        while (end < to && !printer->pieces[end].starts_statement)
            end = next(printer, end);
        break_before(printer, from, indent, indent);
        print_statement(printer, from, end);
        from = end;
    }
}

/* A call's last argument may open on the call's line: `map(n, fn(i) {`, `scene(shots: [`. */
static bool print_hugged(Printer *printer, uint32_t opener, uint32_t until) {
    const FxPiece *pieces = printer->pieces;
    const uint32_t closer = pieces[opener].partner;
    if (pieces[opener].kind != '(' || !pieces[opener].is_postfix || pieces[closer].has_comment ||
        closer == opener + 1)
        return false;
    Run last = {opener + 1, closer - 1, until};
    for (uint32_t comma; (comma = find(printer, last.from, last.to, ',')) < last.to;)
        last.from = comma + 1;
    const uint32_t inner = last_opener(printer, last);
    if (!opens_here(printer, opener, inner))
        return false;
    const bool is_sole_list = last.from == opener + 1 && pieces[inner].kind == '[';
    const bool has_labels = find(printer, opener + 1, last.to, ':') < last.to;
    const bool is_long =
        !fits_alone(printer, (Run){last.from, last.to, closer}, printer->indent + STEP);
    if (pieces[inner].is_postfix != (pieces[inner].kind == '(') ||
        !(pieces[inner].kind == '{' || is_sole_list || (is_long && !has_labels)))
        return false;
    put_flat(printer, opener, inner);
    print_run(printer, (Run){inner, last.to, until}, printer->indent + STEP);
    put(printer, closer);
    return true;
}

static void print_bracket(Printer *printer, uint32_t opener, uint32_t until) {
    const uint32_t closer = printer->pieces[opener].partner;
    if (print_hugged(printer, opener, until))
        return;
    put(printer, opener);
    const uint32_t indent = printer->indent;
    if (printer->pieces[opener].kind == '{')
        print_statements(printer, opener + 1, closer, indent + STEP);
    for (uint32_t from = opener + 1; printer->pieces[opener].kind != '{' && from < closer;) {
        const uint32_t comma = find(printer, from, closer, ',');
        break_before(printer, from, indent + STEP, indent + STEP);
        print_run(printer, (Run){from, comma, comma + (comma < closer)}, indent + 2 * STEP);
        if (comma < closer)
            put(printer, comma);
        from = comma + 1;
    }
    break_before(printer, closer, indent, indent + STEP);
    put(printer, closer);
}

static bool is_small(const Printer *printer, uint32_t opener) {
    const FxRoom start = printer->pieces[opener + 1].before;
    const FxRoom end = printer->pieces[next(printer, opener)].before;
    return end.breaks == start.breaks && end.nominal - start.nominal <= SMALL;
}

/* For a run with no operator outside its brackets. */
static void print_terms(Printer *printer, Run run) {
    uint32_t large = run.from; /* the next bracket that could break instead of this one */
    for (uint32_t i = run.from; i < run.to; i = next(printer, i)) {
        const uint32_t end = next(printer, i);
        while (large < run.to && (large < end || !fx_is_opener(printer->pieces[large].kind) ||
                                  is_small(printer, large)))
            large = next(printer, large);
        const Run term = {i, end, large < run.to ? large + 1 : run.until};
        const bool is_empty = end == i + 2 && is_small(printer, i);
        if (end == i + 1 || is_empty || fits(printer, term))
            put_flat(printer, i, end);
        else
            print_bracket(printer, i, term.until);
    }
}

/* Whether a value that is too long to start beside its name is better moved down whole than broken.
 * One with named arguments or items is not: more will be added to it. */
static bool moves_down(const Printer *printer, Run run, uint32_t lead) {
    const FxPiece *pieces = printer->pieces;
    const Run rest = {lead + 1, run.to, run.until};
    if (!fits_alone(printer, rest, printer->indent + STEP))
        return false;
    if (pieces[lead].kind == FX_TOKEN_GIVES || pieces[run.from].kind == FX_TOKEN_FOR ||
        rest.from + 1 == rest.to)
        return true;
    const uint32_t opener = last_opener(printer, rest);
    if (pieces[lead].kind == ':' || find(printer, rest.from, rest.to, FX_TOKEN_GIVES) < rest.to)
        return false;
    return opener == FX_NONE ||
           (pieces[opener].is_postfix && find(printer, opener + 1, run.to, ':') >= run.to);
}

static void print_led(Printer *printer, Run run, uint32_t lead, uint32_t hang) {
    const Run rest = {lead + 1, run.to, run.until};
    print_run(printer, (Run){run.from, lead, lead + 1}, hang);
    put(printer, lead);
    const uint32_t indent = printer->indent;
    if (!fits(printer, rest) &&
        (printer->pieces[rest.from].has_comment || moves_down(printer, run, lead))) {
        break_before(printer, rest.from, indent + STEP, indent + STEP);
        hang = indent + 2 * STEP;
    }
    print_run(printer, rest, hang);
}

/* Operands fill their lines, but each arm of a choice has its own. */
static void print_chain(Printer *printer, Run run, uint32_t joint, uint32_t hang) {
    for (uint32_t from = run.from, end = from, line = 0; from < run.to; from = ++end) {
        while (end < run.to && printer->pieces[end].joint != joint)
            end = next(printer, end);
        const Run operand = {from, end, end < run.to ? end + 1 : run.until};
        const bool was_wrapped = line != printer->line_count && printer->indent > hang;
        const bool opens = end == run.to && !fits_alone(printer, operand, hang) &&
                           opens_here(printer, from, last_opener(printer, operand));
        const bool stays = opens || (joint != FX_JOINT_OTHERWISE && fits(printer, operand));
        if (from > run.from && (was_wrapped || !stays))
            break_before(printer, from, hang, hang);
        line = printer->line_count;
        const bool is_loose = joint <= FX_JOINT_RANGE && printer->indent < hang;
        print_run(printer, operand, is_loose ? hang : hang + STEP);
        if (end < run.to)
            put(printer, end);
    }
}

/* Lines that continue after an operator are indented by `hang`. */
static void print_run(Printer *printer, Run run, uint32_t hang) {
    if (fits(printer, run)) {
        put_flat(printer, run.from, run.to);
        return;
    }
    const uint32_t split = loosest(printer, run.from, run.to);
    const uint32_t joint = printer->pieces[split].joint;
    if (joint == FX_JOINT_NONE)
        print_terms(printer, run);
    else if (joint == FX_JOINT_LEAD)
        print_led(printer, run, split, hang);
    else
        print_chain(printer, run, joint, hang);
}

FxStatus fx_format_scene(FxArena *arena, const char *path, FxBytes content, FxText *result) {
    FxLoader loader = fx_loader_new(arena, NULL, NULL);
    const FxSource *source = fx_load_text(&loader, path, content, FX_FROM_USER);
    fx_load_parse(&loader, source);
    *result = fx_text(arena);
    if (loader.diagnostics.reports) {
        fx_text_print(result, "%s", fx_diagnostics_text(&loader.diagnostics));
        return FX_BAD_INPUT;
    }
    const FxPieces pieces = fx_pieces(&loader.names, source);
    Printer printer = {.source = source->text, .pieces = pieces.items, .out = result};
    print_statements(&printer, 0, pieces.count - 1, 0);
    break_before(&printer, pieces.count - 1, 0, 0);
    return FX_OK;
}
