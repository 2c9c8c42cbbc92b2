/* Imports as other languages write them. Each is refused with the line that says it here, where the
 * grammar would only say what it expected. */
#include "compiler/frontend/syntax/tokens.h"
#include "generated/parser.h"

#include <string.h>

typedef struct {
    const FxToken *from, *to;
} Run;

static bool is_separator(const FxToken *token) {
    return token->kind == '.' || token->kind == ':' || token->symbol == FX_SYMBOL_DIVIDE;
}

static bool is_star(const FxToken *token) {
    return token->symbol == FX_SYMBOL_MULTIPLY;
}

/* A string, or words with separators between them. */
static Run path_at(const FxToken *from, const FxToken *end) {
    const FxToken *to = from + (from < end && from->name);
    while (to > from && from->kind != FX_TOKEN_STRING && to < end && is_separator(to)) {
        while (to < end && is_separator(to))
            to++;
        to += to < end && to->name && to->kind != FX_TOKEN_STRING;
    }
    return (Run){from, to};
}

static const char *text_of(FxArena *arena, Run run) {
    return fx_token_text(arena, run.from, run.to - 1);
}

static bool is_standard(Run path) {
    return fx_is_word(path.from, "std") || fx_is_word(path.from, "stdlib");
}

/* The path as it is written here. `last` is given its last word. */
static const char *respelt(FxArena *arena, Run path, const char **last) {
    *last = "name";
    if (path.from->kind == FX_TOKEN_STRING)
        return text_of(arena, path);
    FxText text = fx_text(arena);
    for (const FxToken *word = path.from + is_standard(path); word < path.to; word++) {
        if (!word->name || (word > path.from && fx_is_word(word, "fx")))
            continue;
        *last = word->name->text;
        fx_text_print(&text, "%s%s", is_standard(path) ? "." : text.size ? "/" : "", *last);
    }
    return fx_format(arena, is_standard(path) ? "std%s" : "\"%s.fx\"", text.data);
}

/* The import that takes the names in a run from a path; with none, the whole module. */
static void suggest(FxParser *parser, Run path, Run names) {
    FxText list = fx_text(parser->arena);
    const char *alias = NULL;
    for (const FxToken *name = names.from; name < names.to; name++) {
        if (fx_is_word(name, "as") && name + 1 < names.to && name[1].name)
            alias = (++name)->name->text;
        else if (name->kind == FX_TOKEN_NAME)
            fx_text_print(&list, "%s%s", list.size ? ", " : "", name->name->text);
    }
    const char *last;
    const char *spelt = respelt(parser->arena, path, &last);
    if (list.size)
        fx_report_help(parser->diagnostics, "write `import %s (%s)`", spelt, list.data);
    else if (alias || !is_standard(path))
        fx_report_help(parser->diagnostics, "write `import %s as %s`", spelt, alias ? alias : last);
    else
        fx_report_help(parser->diagnostics, "write `import %s`", spelt);
}

static void suggest_all(FxParser *parser, Run path) {
    const char *last;
    const char *spelt = respelt(parser->arena, path, &last);
    if (is_standard(path))
        fx_report_help(parser->diagnostics,
                       "list the names, as `import %s (a, b)`; or write `import %s` and `%s.a`",
                       spelt, spelt, last);
    else
        fx_report_help(parser->diagnostics, "write `import %s`, which brings all its names", spelt);
}

static bool refuse(FxParser *parser, Run run, const char *message) {
    fx_report(parser->diagnostics, fx_span_join(run.from->span, run.to[-1].span), "%s", message);
    return true;
}

/* `from PATH import NAMES` and `import NAMES from PATH`. */
static bool refuse_from(FxParser *parser, Run line, Run path, Run names) {
    if (path.from == path.to)
        return false;
    refuse(parser, line, "an import is not written with `from`");
    if (names.from + 1 == names.to && is_star(names.from))
        suggest_all(parser, path);
    else
        suggest(parser, path, names);
    return true;
}

static bool refuse_path(FxParser *parser, Run path, Run rest) {
    bool has_dots = path.to[-1].kind != '.' || rest.from == rest.to;
    for (const FxToken *token = path.from; token < path.to; token++)
        has_dots &= token->name || token->kind == '.';
    const FxToken *first = rest.from + (rest.from + 1 < rest.to && rest.from->kind == '(');
    if (first < rest.to && is_star(first)) {
        refuse(parser, (Run){first, first + 1}, "an import has no `*`");
        suggest_all(parser, path);
        return true;
    }
    if (path.from->kind == FX_TOKEN_STRING)
        return false;
    if (!is_standard(path))
        refuse(parser, path, "a file is imported by its path, in quotes");
    else if (!has_dots || !fx_is_word(path.from, "std"))
        refuse(parser, path, "a module of the library is written `std.folder.name`");
    else
        return false;
    suggest(parser, path, rest);
    return true;
}

static bool refuse_renaming(FxParser *parser, Run path, Run rest) {
    const FxToken *as = rest.from;
    while (as + 1 < rest.to && !(fx_is_word(as, "as") && as[1].kind == FX_TOKEN_NAME))
        as++;
    const bool has_list = rest.from < rest.to && rest.to[-1].kind == ')';
    if (as + 1 >= rest.to || (as == rest.from && !has_list))
        return false;
    const bool is_inside = as > rest.from && has_list;
    refuse(parser, (Run){as, as + 2},
           is_inside ? "a chosen name cannot be renamed"
                     : "an import has `as` or a list, not both");
    const char *last;
    const char *spelt = respelt(parser->arena, path, &last);
    if (is_inside)
        fx_report_help(parser->diagnostics, "write `import %s as m`, and `m.%s`", spelt,
                       text_of(parser->arena, (Run){as - 1, as}));
    else
        fx_report_help(parser->diagnostics, "write `import %s as %s` on a line of its own", spelt,
                       as[1].name->text);
    return true;
}

bool fx_is_import(const FxToken *from, const FxToken *end) {
    return from->kind == FX_TOKEN_IMPORT ||
           (fx_is_word(from, "from") && path_at(from + 1, end).to < end &&
            path_at(from + 1, end).to->kind == FX_TOKEN_IMPORT);
}

bool fx_refuse_foreign_import(FxParser *parser) {
    const Run line = {parser->tokens.items + parser->next, parser->tokens.items + parser->end};
    const Run path = path_at(line.from + 1, line.to);
    if (line.from->kind != FX_TOKEN_IMPORT)
        return refuse_from(parser, line, path, (Run){path.to + 1, line.to});
    for (const FxToken *from = line.from + 2; from + 1 < line.to; from++)
        if (fx_is_word(from, "from") && from[1].name)
            return refuse_from(parser, line, path_at(from + 1, line.to),
                               (Run){line.from + 1, from});
    const Run rest = {path.to, line.to};
    return path.from < path.to &&
           (refuse_path(parser, path, rest) || refuse_renaming(parser, path, rest));
}
