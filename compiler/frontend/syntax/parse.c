/* Splits a file's tokens into declarations and hands each to the grammar. */
#include "compiler/frontend/syntax/glsl.h"
#include "generated/parser.h"

#include <ctype.h>
#include <string.h>

/* Tokens are read from `from` and those that the grammar should see are packed at `to`. */
typedef struct {
    FxParser parser;
    uint32_t from, to;
    FxTokens open;   /* brackets */
    FxToken few[16]; /* where those start: most of what is parsed is one short declaration */
    bool is_broken;
} Splitter;

static int kind_at(const Splitter *splitter, uint32_t index) {
    return index < splitter->parser.tokens.count ? splitter->parser.tokens.items[index].kind : 0;
}

static int innermost(const Splitter *splitter) {
    return splitter->open.count ? splitter->open.items[splitter->open.count - 1].kind : 0;
}

static int closer_of(int opener) {
    return opener == '(' ? ')' : opener == '[' ? ']' : '}';
}

bool fx_leaves_open(const FxToken *token) {
    return token->symbol || (token->kind < 128 && strchr(",=?:{", token->kind)) ||
           token->kind == FX_TOKEN_DOTS || token->kind == FX_TOKEN_ARROW ||
           token->kind == FX_TOKEN_GIVES || token->kind == FX_TOKEN_ELSE ||
           token->kind == FX_TOKEN_IN || token->kind == FX_TOKEN_NEWLINE;
}

/* Whether the next token, in a line's first column, can only be the start of a declaration. That
 * is where parsing picks up after a bracket or an operator is left open. */
static bool must_start_declaration(const Splitter *splitter) {
    const FxSpan span = splitter->parser.tokens.items[splitter->from].span;
    if (span.start == 0 || span.source->text[span.start - 1] != '\n')
        return false;
    const int first = kind_at(splitter, splitter->from);
    const int second = kind_at(splitter, splitter->from + 1);
    if (first == FX_TOKEN_NAME)
        return second == '=' && innermost(splitter) != '{';
    if (first == FX_TOKEN_IMPORT)
        return second != ':';
    return (first == FX_TOKEN_FN || first == FX_TOKEN_PARAM) && second == FX_TOKEN_NAME;
}

static bool newline_counts(Splitter *splitter) {
    while (kind_at(splitter, splitter->from) == FX_TOKEN_NEWLINE ||
           (splitter->open.count && kind_at(splitter, splitter->from) == FX_TOKEN_DOC))
        splitter->from++;
    const FxToken *tokens = splitter->parser.tokens.items;
    if (!splitter->open.count &&
        fx_is_import(tokens + splitter->parser.next, tokens + splitter->to))
        return true; /* even after the `*` of another language */
    return innermost(splitter) != '(' && innermost(splitter) != '[' &&
           !fx_leaves_open(&tokens[splitter->to - 1]) && kind_at(splitter, splitter->from) != '{' &&
           kind_at(splitter, splitter->from) != FX_TOKEN_ELSE;
}

static void report_unclosed(Splitter *splitter) {
    const FxToken *opener = &splitter->open.items[splitter->open.count - 1];
    if (!splitter->is_broken) {
        fx_report(splitter->parser.diagnostics, opener->span, "this `%c` is never closed",
                  opener->kind);
        fx_report_help(splitter->parser.diagnostics, "add a `%c`", closer_of(opener->kind));
    }
    splitter->is_broken = true;
}

static void match_brackets(Splitter *splitter, const FxToken *token) {
    if (fx_is_opener(token->kind)) {
        if (splitter->open.count == FX_MAX_BRACKETS && !splitter->is_broken)
            fx_report_nesting(splitter->parser.diagnostics, token->span, FX_MAX_BRACKETS,
                              "brackets");
        splitter->is_broken |= splitter->open.count == FX_MAX_BRACKETS;
        FX_PUSH(&splitter->parser.scratch, splitter->open, *token);
    } else if (fx_is_closer(token->kind)) {
        while (splitter->open.count && closer_of(innermost(splitter)) != token->kind) {
            report_unclosed(splitter);
            splitter->open.count--;
        }
        splitter->open.count -= splitter->open.count > 0;
    }
}

/* A keyword is a plain name after a dot, and where it names an argument. */
static bool stands_as_name(const Splitter *splitter, const FxToken *token, uint32_t first) {
    if (!token->name || token->kind == FX_TOKEN_STRING || splitter->to == first)
        return false;
    const int before = kind_at(splitter, splitter->to - 1);
    return before == '.' ||
           ((before == '(' || before == ',') && kind_at(splitter, splitter->from) == ':');
}

/* Packs the tokens of one declaration, which starts at a token that is not blank. */
static void split_one(Splitter *splitter) {
    FxParser *parser = &splitter->parser;
    parser->next = splitter->to;
    splitter->is_broken = false;
    while (splitter->from < parser->tokens.count) {
        if (splitter->to > parser->next && must_start_declaration(splitter))
            break;
        FxToken token = parser->tokens.items[splitter->from++];
        if (token.kind == FX_TOKEN_DOC ||
            (token.kind == FX_TOKEN_NEWLINE && !newline_counts(splitter)))
            continue;
        if (token.kind == FX_TOKEN_NEWLINE && !splitter->open.count)
            break;
        if (stands_as_name(splitter, &token, parser->next))
            token.kind = FX_TOKEN_NAME;
        splitter->is_broken |= token.kind == FX_TOKEN_BAD;
        match_brackets(splitter, &token);
        parser->tokens.items[splitter->to++] = token;
    }
    if (splitter->open.count)
        report_unclosed(splitter);
    splitter->open.count = 0;
    parser->end = splitter->to;
}

/* Skips to the next declaration, and gives the doc comment that stands right above it. */
static const char *skip_blanks(Splitter *splitter) {
    FxText doc = fx_text(splitter->parser.arena);
    for (int last = 0;; splitter->from++) {
        const int kind = kind_at(splitter, splitter->from);
        if (kind != FX_TOKEN_DOC && kind != FX_TOKEN_NEWLINE)
            return doc.size ? doc.data : NULL;
        const FxSpan span = splitter->parser.tokens.items[splitter->from].span;
        if (kind == FX_TOKEN_DOC) {
            const uint32_t start = span.start + (span.source->text[span.start + 3] == ' ' ? 4 : 3);
            uint32_t end = span.end;
            while (end > start && isblank((unsigned char)span.source->text[end - 1]))
                end--;
            fx_text_print(&doc, "%s%.*s", doc.size ? "\n" : "", (int)(end - start),
                          span.source->text + start);
        } else if (last == FX_TOKEN_NEWLINE) {
            doc.size = 0;
        }
        last = kind;
    }
}

static void refuse_miscased_keyword(Splitter *splitter) {
    const FxToken *first = &splitter->parser.tokens.items[splitter->parser.next];
    const char *keyword = fx_miscased_keyword(first);
    if (splitter->is_broken || !keyword || splitter->parser.next + 1 == splitter->parser.end ||
        first[1].kind == '=')
        return;
    fx_report(splitter->parser.diagnostics, first->span, "`%s` is not a keyword",
              first->name->text);
    fx_report_help(splitter->parser.diagnostics, "keywords are in lower case: `%s`", keyword);
    splitter->is_broken = true;
}

/* Words and then a bracket are a record to the grammar, but more often a call with no name. */
static void refuse_bare_call(Splitter *splitter) {
    const FxToken *tokens = splitter->parser.tokens.items;
    const uint32_t first = splitter->parser.next;
    uint32_t at = first;
    while (at < splitter->parser.end &&
           (tokens[at].kind == FX_TOKEN_NAME || tokens[at].kind == FX_TOKEN_CONST))
        at++;
    if (splitter->is_broken || at == first || at == splitter->parser.end ||
        tokens[at].kind != '(' || (at > first + 1 && !strcmp(tokens[at - 2].name->text, "record")))
        return;
    fx_report(splitter->parser.diagnostics, tokens[first].span, "this is not a declaration");
    fx_report_help(splitter->parser.diagnostics,
                   "write `name = %s(...)` for a node, or `fn %s(...) { ... }` for a function",
                   tokens[at - 1].name->text, tokens[at - 1].name->text);
    splitter->is_broken = true;
}

static FxSyntax *run_grammar(Splitter *splitter, int start) {
    splitter->parser.start = start;
    if (splitter->is_broken || fx_grammar_parse(&splitter->parser) != 0)
        return NULL;
    return splitter->parser.result;
}

/* It keeps its name if it has one, so that the uses of that name are not reported as well. */
static FxSyntax *broken_declaration(FxParser *parser, uint32_t first) {
    const FxToken *tokens = parser->tokens.items;
    for (uint32_t at = first; at < parser->end && tokens[at].name; at++)
        if (tokens[at].kind == FX_TOKEN_NAME && (at + 1 == parser->end || !tokens[at + 1].name))
            return fx_syntax_named(parser, FX_SYNTAX_BROKEN, tokens[at].span, &tokens[at]);
    return fx_syntax_new(parser, FX_SYNTAX_BROKEN, tokens[first].span);
}

/* Its file is still read, so that an editor can offer the names for a list that is being typed. */
static FxSyntax *broken_import(FxParser *parser, uint32_t first) {
    const FxToken *tokens = parser->tokens.items + first;
    FxSyntax *import = first + 1 < parser->end && tokens[1].kind == FX_TOKEN_STRING
                           ? fx_syntax_named(parser, FX_SYNTAX_IMPORT, tokens->span, &tokens[1])
                           : fx_syntax_new(parser, FX_SYNTAX_BROKEN, tokens->span);
    import->flags = FX_IS_BROKEN_IMPORT;
    return import;
}

static void start_splitter(Splitter *splitter, FxNames *names, FxDiagnostics *diagnostics,
                           FxSpan text) {
    *splitter = (Splitter){.open = {splitter->few, 0, FX_COUNT_OF(splitter->few)},
                           .parser = {.arena = names->arena,
                                      .scratch = {.exhausted = names->arena->exhausted},
                                      .names = names,
                                      .diagnostics = diagnostics,
                                      .source = text.source}};
    fx_lex(&splitter->parser, text);
}

void fx_parse(FxNames *names, FxDiagnostics *diagnostics, FxSpan text, FxSyntaxList *declarations) {
    Splitter splitter;
    start_splitter(&splitter, names, diagnostics, text);
    if (text.source->origin != FX_FROM_LIBRARY)
        fx_refuse_glsl(&splitter.parser);
    for (;;) {
        const char *doc = skip_blanks(&splitter);
        if (splitter.from >= splitter.parser.tokens.count)
            break;
        split_one(&splitter);
        refuse_miscased_keyword(&splitter);
        refuse_bare_call(&splitter);
        const uint32_t first = splitter.parser.next;
        const FxToken *tokens = splitter.parser.tokens.items;
        const bool is_import = fx_is_import(tokens + first, tokens + splitter.parser.end);
        if (is_import && !splitter.is_broken)
            splitter.is_broken = fx_refuse_foreign_import(&splitter.parser);
        FxSyntax *declaration = run_grammar(&splitter, FX_TOKEN_START_DECLARATION);
        if (!declaration)
            declaration = (is_import ? broken_import : broken_declaration)(&splitter.parser, first);
        declaration->doc = doc;
        FX_PUSH(names->arena, *declarations, declaration);
    }
    fx_arena_free(&splitter.parser.scratch);
}

bool fx_ends_value(int kind) {
    return fx_is_closer(kind) || kind == FX_TOKEN_NAME || kind == FX_TOKEN_NUMBER ||
           kind == FX_TOKEN_COLOR || kind == FX_TOKEN_STRING || kind == FX_TOKEN_TRUE ||
           kind == FX_TOKEN_FALSE || kind == FX_TOKEN_NONE;
}

bool fx_is_word(const FxToken *token, const char *word) {
    return token->kind == FX_TOKEN_NAME && strcmp(token->name->text, word) == 0;
}

const char *fx_token_text(FxArena *arena, const FxToken *first, const FxToken *last) {
    const FxSpan span = fx_span_join(first->span, last->span);
    return fx_arena_string(arena, span.source->text + span.start, span.end - span.start);
}

FxTokens fx_split(FxNames *names, FxSpan text) {
    FxDiagnostics ignored = {.arena = names->arena, .overflowed = true};
    Splitter splitter;
    start_splitter(&splitter, names, &ignored, text);
    const FxParser *parser = &splitter.parser;
    FxTokens tokens = {0};
    for (skip_blanks(&splitter); splitter.from < parser->tokens.count; skip_blanks(&splitter)) {
        split_one(&splitter);
        for (uint32_t i = parser->next; i < parser->end; i++)
            FX_PUSH(names->arena, tokens, parser->tokens.items[i]);
        FX_PUSH(names->arena, tokens, (FxToken){.kind = FX_TOKEN_NEWLINE});
    }
    fx_arena_free(&splitter.parser.scratch);
    return tokens;
}

FxSyntax *fx_parse_expression(FxNames *names, FxDiagnostics *diagnostics, const FxSource *source) {
    Splitter splitter;
    start_splitter(&splitter, names, diagnostics, (FxSpan){source, 0, source->size});
    skip_blanks(&splitter);
    split_one(&splitter);
    FxSyntax *expression = NULL;
    if (splitter.from < splitter.parser.tokens.count)
        fx_report(diagnostics, splitter.parser.tokens.items[splitter.from].span,
                  "expected only one value");
    else
        expression = run_grammar(&splitter, FX_TOKEN_START_EXPRESSION);
    fx_arena_free(&splitter.parser.scratch);
    return expression;
}
