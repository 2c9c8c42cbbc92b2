/* The search for GLSL's habits; and its statements, operators and directives. */
#include "compiler/frontend/syntax/glsl.h"

#include "generated/parser.h"

#include <ctype.h>
#include <string.h>

enum {
    LOOK_AHEAD = 8,
    MAX_HEADER = 1000 /* tokens, so that no file takes long to search */
};

bool fx_glsl_refuse(FxParser *parser, FxToken *first, const FxToken *last, const char *message) {
    fx_report(parser->diagnostics, fx_span_join(first->span, last->span), "%s", message);
    first->kind = FX_TOKEN_BAD;
    return parser->diagnostics->last_was_listed;
}

FxToken *fx_glsl_closer(FxToken *opener) {
    FxToken *token = opener + 1;
    for (uint32_t depth = 0; token->kind && token->kind != '{' && token->kind != FX_TOKEN_IF &&
                             token->kind != FX_TOKEN_FOR && token - opener < MAX_HEADER;
         token++) {
        if (fx_is_closer(token->kind) && depth-- == 0)
            break;
        depth += fx_is_opener(token->kind);
    }
    return token;
}

const FxToken *fx_glsl_after_blanks(const FxToken *token) {
    while (token->kind == FX_TOKEN_NEWLINE || token->kind == FX_TOKEN_DOC)
        token++;
    return token;
}

static bool is_doubled(const FxToken *token) {
    return token[1].kind == token->kind && token[1].span.start == token->span.end;
}

bool fx_glsl_is_step(const FxToken *token) {
    return (token->kind == '+' || token->kind == '-') && is_doubled(token);
}

/* The end of one of the three parts of a `for`, or null if that holds more than one thing. */
static const FxToken *end_of_clause(const FxToken *token, const FxToken *closer) {
    for (int depth = 0; token < closer && !fx_is_semicolon(token); token++) {
        depth += fx_is_opener(token->kind) - fx_is_closer(token->kind);
        if (!depth && (token->kind == ',' || token->kind == FX_TOKEN_AND ||
                       token->kind == FX_TOKEN_OR || token->kind == FX_TOKEN_NEWLINE))
            return NULL;
    }
    return token;
}

/* What `i = a; i < b; i++` runs over, or null if a loop is not of that form. */
static const char *respelt_range(FxArena *arena, const FxToken *counter, const FxToken *closer) {
    const FxToken *start = counter[1].kind == '=' ? end_of_clause(counter + 2, closer) : NULL;
    if (!start || start == counter + 2 || start + 3 >= closer || start[1].name != counter->name ||
        (start[2].symbol != FX_SYMBOL_LESS && start[2].symbol != FX_SYMBOL_AT_MOST))
        return NULL;
    const FxToken *test = end_of_clause(start + 3, closer);
    if (!test || test == start + 3 || test + 3 >= closer ||
        end_of_clause(test + 1, closer) != closer)
        return NULL;
    const char *from = fx_token_text(arena, counter + 2, start - 1);
    const char *to = fx_token_text(arena, start + 3, test - 1);
    if (start[2].symbol == FX_SYMBOL_AT_MOST)
        to = test == start + 4 && start[3].kind == FX_TOKEN_NUMBER
                 ? fx_format(arena, "%.10g", start[3].number + 1)
                 : fx_format(arena, "%s + 1", to);
    if (test[2].kind == '+')
        return fx_format(arena, "%s..%s", from, to);
    if (test[2].kind != FX_TOKEN_UPDATE || test[2].symbol != FX_SYMBOL_ADD)
        return NULL;
    return fx_format(arena, "range(%s, %s, %s)", from, to,
                     fx_token_text(arena, test + 3, closer - 1));
}

static FxToken *refuse_for(FxParser *parser, FxToken *word) {
    FxToken *closer = fx_glsl_closer(word + 1);
    FxToken *last = closer - (closer->kind != ')');
    if (!fx_glsl_refuse(parser, word, last, "a loop is not written with brackets after `for`"))
        return last;
    const FxToken *counter = word + 2 + fx_is_glsl_type(word + 2);
    const bool is_named = counter->kind == FX_TOKEN_NAME;
    const char *range = is_named ? respelt_range(parser->arena, counter, closer) : NULL;
    if (is_named && fx_is_word(word + 2, "float"))
        fx_report_help(parser->diagnostics,
                       "a loop counts in ints: write `for index in 0..n { ... }`, and work `%s` "
                       "out from `index`",
                       counter->name->text);
    else if (range)
        fx_report_help(parser->diagnostics, "write `for %s in %s { ... }`", counter->name->text,
                       range);
    else
        fx_report_help(parser->diagnostics, "write `for i in 0..n { ... }`, which counts up from 0 "
                                            "to n - 1; `break` leaves it early");
    return last;
}

static bool can_start_statement(const FxToken *token) {
    return (token->kind == FX_TOKEN_NAME && !fx_is_word(token, "and") &&
            !fx_is_word(token, "or")) ||
           token->kind == FX_TOKEN_RETURN || token->kind == FX_TOKEN_BREAK ||
           token->kind == FX_TOKEN_CONTINUE || token->kind == FX_TOKEN_FOR;
}

static void refuse_bare_arm(FxParser *parser, FxToken *word) {
    const bool is_if = word->kind == FX_TOKEN_IF;
    const FxToken *last = is_if ? fx_glsl_closer(word + 1) : word;
    const FxToken *next = fx_glsl_after_blanks(last + 1);
    if ((is_if && last->kind != ')') ||
        !(can_start_statement(next) || (is_if && next->kind == FX_TOKEN_IF)))
        return;
    if (fx_glsl_refuse(parser, word, last, "the statement after this needs braces"))
        fx_report_help(parser->diagnostics, "write `%s { ... }`", is_if ? "if condition" : "else");
}

/* `a++b` and `a--1` are sums, and `--x` in an expression is x. */
static bool refuse_step(FxParser *parser, FxToken *sign, const FxToken *before) {
    const FxToken *after = sign + 2;
    const bool is_postfix = before && fx_ends_value(before->kind);
    if (is_postfix ? after->kind && after->kind != FX_TOKEN_NEWLINE && after->kind != ',' &&
                         !fx_is_closer(after->kind) && after->kind != FX_TOKEN_ORDER &&
                         after->kind != FX_TOKEN_EQUALITY && after->kind != FX_TOKEN_PRODUCT
                   : after->kind != FX_TOKEN_NAME)
        return false;
    const char symbol = (char)sign->kind;
    if (before && !is_postfix) {
        fx_report(parser->diagnostics, fx_span_join(sign->span, sign[1].span),
                  "this is two signs, and changes no variable");
        fx_report_help(parser->diagnostics,
                       "write `%s %c= 1` before this statement, or remove them", after->name->text,
                       symbol);
        fx_report_as_warning(parser->diagnostics, false);
        return true;
    }
    const FxToken *variable = is_postfix ? before : after;
    if (fx_glsl_refuse(parser, sign, sign + 1,
                       fx_format(parser->arena, "there is no `%c%c`", symbol, symbol)))
        fx_report_help(parser->diagnostics, "write `%s %c= 1`, as a statement of its own",
                       variable->kind == FX_TOKEN_NAME ? variable->name->text : "x", symbol);
    sign[1] = (FxToken){.kind = FX_TOKEN_BAD, .span = sign[1].span}; /* it can end a line */
    return true;
}

static void refuse_statement(FxParser *parser, FxToken *word, bool is_local) {
    static const struct {
        const char *word;
        int next;
        const char *help;
    } statements[] = {
        {"while", '(', FX_WHILE_HELP},
        {"do", '{', FX_WHILE_HELP},
        {"switch", '(', "write `if x == 0 { ... } else if x == 1 { ... } else { ... }`"},
        {"discard", FX_TOKEN_NEWLINE, "return a clear colour: `return vec4(0)`"},
    };
    for (size_t i = 0; is_local && i < FX_COUNT_OF(statements); i++)
        if (word[1].kind == statements[i].next && fx_is_word(word, statements[i].word) &&
            fx_glsl_refuse(parser, word, word,
                           fx_format(parser->arena, "there is no `%s`", word->name->text)))
            fx_report_help(parser->diagnostics, "%s", statements[i].help);
}

/* `before` is the token before it in its statement, or null. Gives the last token dealt with. */
static FxToken *refuse_at(FxParser *parser, FxToken *token, const FxToken *before, bool is_local) {
    if (before && before->kind == '.')
        return token;
    if (token->kind == FX_TOKEN_FOR && token[1].kind == '(')
        return refuse_for(parser, token);
    if (is_local &&
        ((token->kind == FX_TOKEN_IF && token[1].kind == '(') || token->kind == FX_TOKEN_ELSE))
        refuse_bare_arm(parser, token);
    if (fx_glsl_is_step(token) && refuse_step(parser, token, before))
        return token + 1;
    if (token->kind == '^' && is_doubled(token) &&
        fx_glsl_refuse(parser, token, token + 1, "there is no `^^`"))
        fx_report_help(parser->diagnostics, "between bools, write `!=`");
    if (before || !token->name)
        return token;
    refuse_statement(parser, token, is_local);
    FxToken *last = fx_refuse_glsl_declaration(parser, token, is_local);
    return last ? last : token;
}

void fx_refuse_glsl(FxParser *parser) {
    for (int i = 0; i < LOOK_AHEAD; i++)
        FX_PUSH(&parser->scratch, parser->tokens, (FxToken){0});
    parser->tokens.count -= LOOK_AHEAD;
    FX_LIST(bool) are_blocks = {0}; /* for each open bracket */
    const FxToken *before = NULL;
    for (FxToken *token = parser->tokens.items; token->kind && !parser->diagnostics->overflowed;
         token++) {
        const bool is_local = are_blocks.count && are_blocks.items[are_blocks.count - 1];
        if (token->kind == FX_TOKEN_NEWLINE || token->kind == FX_TOKEN_DOC) {
            if ((is_local || !are_blocks.count) && before && !fx_leaves_open(before))
                before = NULL;
            continue;
        }
        if (fx_is_opener(token->kind))
            FX_PUSH(&parser->scratch, are_blocks, token->kind == '{');
        are_blocks.count -= fx_is_closer(token->kind) && are_blocks.count;
        token = refuse_at(parser, token, before, is_local);
        before = token->kind == '{' ? NULL : token;
    }
}

/* A macro keeps its name as a token, so that its uses are not reported as well. */
void fx_lex_directive(FxParser *parser) {
    const char *text = parser->source->text + parser->span.start + 1;
    const char *name = strncmp(text, "define", strlen("define")) ? "" : text + strlen("define");
    name += strspn(name, " \t");
    int length = 0;
    while (isalnum((unsigned char)name[length]) || name[length] == '_')
        length++;
    const char *help = "remove it; to choose between two ways, write `if` with a `param`";
    if (length) {
        fx_lex_token(parser, FX_TOKEN_NAME)->name =
            fx_name_sized(parser->names, name, (size_t)length);
        help = name[length] == '(' ? fx_format(parser->arena, "write `fn %.*s) => ...`",
                                               (int)strcspn(name, ")\n"), name)
                                   : fx_format(parser->arena, "write `%.*s = ...`", length, name);
    } else if (strncmp(text, "include", strlen("include")) == 0) {
        help = "write `import \"file.fx\"`";
    } else if (!strchr("ie", *text) || strncmp(text, "ex", strlen("ex")) == 0) {
        help = "remove this line";
    }
    fx_lex_bad(parser, "there is no preprocessor", help);
}
