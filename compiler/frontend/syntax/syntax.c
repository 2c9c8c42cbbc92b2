/* The parser's actions: building the tree, and saying what is wrong where it cannot. */
#include "base/units.h"
#include "compiler/frontend/syntax/tokens.h"
#include "generated/parser.h"

#include <string.h>

FxSyntax *fx_syntax_new(FxParser *parser, FxSyntaxKind kind, FxSpan span) {
    FxSyntax *syntax = FX_NEW(parser->arena, FxSyntax, 1);
    syntax->kind = kind;
    syntax->span = span;
    syntax->name_span = span;
    syntax->slot = FX_NONE;
    return syntax;
}

FxSyntax *fx_syntax_named(FxParser *parser, FxSyntaxKind kind, FxSpan span, const FxToken *name) {
    FxSyntax *syntax = fx_syntax_new(parser, kind, span);
    syntax->name = name->name;
    syntax->name_span = name->span;
    return syntax;
}

FxSyntax *fx_syntax_number(FxParser *parser, FxSyntaxKind kind, const FxToken *token) {
    FxSyntax *syntax = fx_syntax_new(parser, kind, token->span);
    syntax->number = token->number;
    syntax->notation = token->notation;
    return syntax;
}

FxSyntax *fx_syntax_operation(FxParser *parser, FxSyntaxKind kind, FxSpan span, FxSyntax *value,
                              FxSymbol symbol, FxSyntax *other) {
    FxSyntax *syntax = fx_syntax_new(parser, kind, span);
    syntax->value = value;
    syntax->symbol = symbol;
    syntax->other = other;
    return syntax;
}

FxSyntax *fx_syntax_list(FxParser *parser, FxSyntaxKind kind, FxSpan span, FxSyntaxList items) {
    FxSyntax *syntax = fx_syntax_new(parser, kind, span);
    syntax->items = items;
    return syntax;
}

/* A negative number is one literal, so that changing its sign is an edit of a value. */
FxSyntax *fx_syntax_negate(FxParser *parser, FxSpan span, FxSyntax *value) {
    if (value->kind != FX_SYNTAX_NUMBER ||
        (value->notation != FX_AS_INT && value->notation != FX_AS_FLOAT))
        return fx_syntax_operation(parser, FX_SYNTAX_UNARY, span, value, FX_SYMBOL_SUBTRACT, NULL);
    value->number = 0 - value->number;
    value->span = span;
    return value;
}

FxSyntax *fx_syntax_argument(FxParser *parser, FxSpan span, FxSyntax *key, const FxToken *ease,
                             FxSyntax *value) {
    FxSyntax *argument =
        fx_syntax_operation(parser, FX_SYNTAX_ARGUMENT, span, value, FX_SYMBOL_NONE, key);
    if (ease) {
        argument->name = ease->name;
        argument->name_span = ease->span;
    } else if (key && key->kind == FX_SYNTAX_NAME && !(key->flags & FX_IS_BRACKETED)) {
        argument->name = key->name;
        argument->name_span = key->span;
        argument->other = NULL;
    }
    return argument;
}

FxSyntax *fx_syntax_branch(FxParser *parser, FxSyntaxKind kind, FxSpan span, FxSyntax *condition,
                           FxSyntax *body, FxSyntax *other) {
    FxSyntax *syntax = fx_syntax_new(parser, kind, span);
    syntax->condition = condition;
    syntax->body = body;
    syntax->other = other;
    return syntax;
}

/* These are not keywords, so scenes may use them as names. */
static const struct {
    const char *word;
    FxSyntaxKind kind;
    uint32_t flag;
} qualifiers[] = {
    {"private", FX_SYNTAX_NODE, FX_IS_PRIVATE},
    {"private", FX_SYNTAX_PARAM, FX_IS_PRIVATE},
    {"private", FX_SYNTAX_FUNCTION, FX_IS_PRIVATE},
    {"private", FX_SYNTAX_RECORD, FX_IS_PRIVATE},
    {"componentwise", FX_SYNTAX_FUNCTION, FX_IS_COMPONENTWISE},
    {"modifier", FX_SYNTAX_FUNCTION, FX_IS_MODIFIER},
    {"const", FX_SYNTAX_PARAMETER, FX_IS_CONST},
    {"fixed", FX_SYNTAX_PARAMETER, FX_IS_FIXED},
    {"uniform", FX_SYNTAX_PARAMETER, FX_IS_UNIFORM},
};

static uint32_t qualifier_flag(FxParser *parser, FxSyntaxKind kind, const FxSyntax *word) {
    for (size_t i = 0; i < FX_COUNT_OF(qualifiers); i++)
        if (qualifiers[i].kind == kind && strcmp(qualifiers[i].word, word->name->text) == 0)
            return qualifiers[i].flag;
    fx_report(parser->diagnostics, word->span, "`%s` cannot stand before this name",
              word->name->text);
    const bool is_out = !strcmp(word->name->text, "out") || !strcmp(word->name->text, "inout");
    fx_report_help(parser->diagnostics, "%s",
                   is_out ? "a function cannot change its caller's variables; return the new value"
                   : kind == FX_SYNTAX_PARAMETER
                       ? "a parameter is written `name: type = default`, with commas between"
                       : "a node is written `name = value`, or `param name = value` to expose it");
    return 0;
}

FxSyntax *fx_syntax_qualified(FxParser *parser, FxSyntaxKind kind, FxSpan span,
                              FxSyntaxList words) {
    FxSyntax *syntax = fx_syntax_new(parser, kind, span);
    const FxSyntax *name = words.items[--words.count];
    syntax->name = name->name;
    syntax->name_span = name->span;
    words.count -= kind == FX_SYNTAX_RECORD; /* the word `record`: parse.c has seen to it */
    for (uint32_t i = 0; i < words.count; i++)
        syntax->flags |= qualifier_flag(parser, kind, words.items[i]);
    return syntax;
}

FxSyntax *fx_syntax_standard(FxParser *parser, FxSpan span, FxSyntaxList words) {
    FxText path = fx_text(parser->arena);
    for (uint32_t i = 0; i < words.count; i++)
        fx_text_print(&path, "%s%s", i ? "." : "", words.items[i]->name->text);
    FxSyntax *import = fx_syntax_new(parser, FX_SYNTAX_IMPORT, span);
    import->flags = FX_IS_STANDARD;
    import->name = fx_name(parser->names, path.data);
    import->other = words.items[words.count - 1];
    return import;
}

bool fx_syntax_is_as(FxParser *parser, const FxToken *word) {
    if (strcmp(word->name->text, "as") == 0)
        return true;
    fx_report(parser->diagnostics, word->span, "expected `as` or `(`, but found `%s`",
              word->name->text);
    fx_report_help(parser->diagnostics, "an import may end with `as name`, or with `(names)`");
    return false;
}

FxSyntaxList fx_syntax_append(FxParser *parser, FxSyntaxList list, FxSyntax *item) {
    FX_PUSH(parser->arena, list, item);
    return list;
}

static bool is_among(const char *name, const char *const *expected, int count) {
    for (int i = 0; i < count; i++)
        if (strcmp(expected[i], name) == 0)
            return true;
    return false;
}

/* Operators and postfixes can follow nearly anything, so naming them would tell nothing. */
static const char *describe_expected(FxArena *arena, const char *const *expected, int count) {
    if (is_among("VERSION", expected, count))
        return "a declaration";
    if (is_among("COLOR", expected, count))
        return is_among("LET", expected, count) ? "a statement" : "a value";
    static const char *const telling[][2] = {
        {"','", "`,`"},
        {"')'", "`)`"},
        {"']'", "`]`"},
        {"':'", "`:`"},
        {"'='", "`=`"},
        {"'{'", "`{`"},
        {"`in`", "`in`"},
        {"`..`", "`..`"},
        {"a new line", "a new line"},
        {"end of file", "the end of the line"},
    };
    FxText text = fx_text(arena);
    for (size_t i = 0, named = 0; i < FX_COUNT_OF(telling) && named < 2; i++)
        if (is_among(telling[i][0], expected, count))
            fx_text_print(&text, "%s%s", named++ ? " or " : "", telling[i][1]);
    if (text.size)
        return text.data;
    return is_among("a name", expected, count) ? "a name" : expected[0];
}

void fx_report_nesting(FxDiagnostics *diagnostics, FxSpan span, int most, const char *unit) {
    fx_report(diagnostics, span, "this is nested too deeply: the limit is %d %s", most, unit);
    fx_report_help(diagnostics, "give some of its parts names of their own");
}

const char *fx_miscased_keyword(const FxToken *token) {
    static const char *const words[] = {"version", "import", "param", "fn", "record", "let",  "var",
                                        "if",      "else",   "for",   "in", "return", "yield"};
    for (size_t i = 0; token->kind == FX_TOKEN_NAME && i < FX_COUNT_OF(words); i++)
        if (strcasecmp(token->name->text, words[i]) == 0 &&
            strcmp(token->name->text, words[i]) != 0)
            return words[i];
    return NULL;
}

/* For habits from other languages. */
static const char *foreign_word_help(const FxToken *token) {
    static const char *const words[][2] = {
        {"while", FX_WHILE_HELP}, {"and", "write `&&`"},       {"or", "write `||`"},
        {"not", "write `!`"},     {"elif", "write `else if`"},
    };
    if (fx_miscased_keyword(token))
        return "keywords are in lower case";
    for (size_t i = 0; token->kind == FX_TOKEN_NAME && i < FX_COUNT_OF(words); i++)
        if (strcmp(token->name->text, words[i][0]) == 0)
            return words[i][1];
    return NULL;
}

static bool starts_line(const FxToken *token) {
    uint32_t at = token->span.start;
    while (at > 0 &&
           (token->span.source->text[at - 1] == ' ' || token->span.source->text[at - 1] == '\t'))
        at--;
    return at == 0 || token->span.source->text[at - 1] == '\n';
}

static const char *syntax_help(const FxToken *found, const char *const *expected, int count) {
    if (found->kind == FX_TOKEN_IMPORT && is_among("PARAM", expected, count))
        return "nothing stands before `import`: its names already hold only in this file";
    const bool is_first = is_among("VERSION", expected, count);
    const bool starts_statement = is_first || is_among("LET", expected, count);
    if (starts_statement && starts_line(found) &&
        (found->symbol || found->kind == '?' || found->kind == ':'))
        return "a new line ends a statement; put this at the end of the line before";
    if (found->symbol && is_among("UPDATE", expected, count))
        return "to give a function its result, write `return` before the value";
    if (is_first && (found->kind == FX_TOKEN_LET || found->kind == FX_TOKEN_VAR))
        return "outside a function, write just `name = value`";
    if (starts_statement && found->kind == FX_TOKEN_CONST)
        return "write `let`";
    if (found->kind == FX_TOKEN_IN && is_among("CONST", expected, count))
        return "a parameter is written `name: type`";
    if (found->kind == FX_TOKEN_IF && is_among("COLOR", expected, count))
        return "as a value, a choice is written `condition ? a : b`";
    if (foreign_word_help(found))
        return foreign_word_help(found);
    if (found->kind == FX_TOKEN_NAME && !starts_statement &&
        fx_unit_apply(&(double){0}, found->name->text))
        return "a unit follows its number with no space, as in 2s and 90deg";
    if (found->kind == '=' && is_among("')'", expected, count))
        return "an argument is written `name: value`, and a comparison with ==";
    if (found->kind == '=' && is_among("'{'", expected, count))
        return "a comparison is written with ==";
    if (found->kind == '=' && is_among("a new line", expected, count))
        return "each assignment takes a statement of its own; a comparison is written with ==";
    if ((found->name || found->kind == FX_TOKEN_NEWLINE) && is_among("'{'", expected, count))
        return "even one statement goes in braces: `{ ... }`";
    if (found->kind == ',' && is_among("a new line", expected, count))
        return "each name takes a statement of its own, and a vector brackets: (1, 2, 3)";
    if (found->kind == FX_TOKEN_NEWLINE && is_among("'='", expected, count) &&
        !is_among("UPDATE", expected, count))
        return "a variable starts with a value, as `var sum = 0.0`";
    if (found->name && found->kind != FX_TOKEN_NAME && found->kind != FX_TOKEN_STRING &&
        is_among("a name", expected, count))
        return "this word is a keyword, and has no use here";
    if (is_among("','", expected, count) &&
        (found->name || found->kind == FX_TOKEN_NUMBER || found->kind == ':'))
        return "is a comma missing before this?";
    if (found->kind == ',' && is_among("end of file", expected, count))
        return "a fraction is written with a dot, 0.5, and a vector in brackets, (1, 2, 3)";
    return NULL;
}

void fx_syntax_error(FxParser *parser, const char *const *expected, int count) {
    const char *wanted = count > 0 ? describe_expected(parser->arena, expected, count) : "less";
    if (parser->next > parser->end) {
        const uint32_t end = parser->end ? parser->tokens.items[parser->end - 1].span.end : 0;
        fx_report(parser->diagnostics, (FxSpan){parser->source, end, end}, "expected %s here",
                  wanted);
        return;
    }
    const FxToken *found = &parser->tokens.items[parser->next - 1];
    const char *text = parser->source->text + found->span.start;
    if (*text == '\n')
        fx_report(parser->diagnostics, found->span, "expected %s before the line ends", wanted);
    else
        fx_report(parser->diagnostics, found->span, "expected %s, but found `%.*s`", wanted,
                  (int)(found->span.end - found->span.start), text);
    const char *help = parser->next > 1 ? foreign_word_help(found - 1) : NULL;
    help = help ? help : syntax_help(found, expected, count);
    if (help)
        fx_report_help(parser->diagnostics, "%s", help);
}
