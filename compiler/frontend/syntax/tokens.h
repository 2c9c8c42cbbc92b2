/* What the lexer and the parser share. A file is lexed whole, then parsed a declaration at a time,
 * so that an error in one never hides or causes an error in another. */
#ifndef FX_COMPILER_FRONTEND_SYNTAX_TOKENS_H
#define FX_COMPILER_FRONTEND_SYNTAX_TOKENS_H

#include "compiler/frontend/syntax/syntax.h"

typedef struct {
    int kind; /* from the parser's header */
    FxSpan span;
    FxName *name;
    double number;
    FxNotation notation;
    FxSymbol symbol;
} FxToken;

typedef FX_LIST(FxToken) FxTokens;

static inline bool fx_is_opener(int kind) {
    return kind == '(' || kind == '[' || kind == '{';
}

static inline bool fx_is_closer(int kind) {
    return kind == ')' || kind == ']' || kind == '}';
}

typedef struct {
    FxArena *arena;
    FxArena scratch; /* for the tokens; whoever calls fx_lex frees it */
    FxNames *names;
    FxDiagnostics *diagnostics;
    const FxSource *source;
    FxSpan span; /* of the text that the lexer has just matched */
    FxTokens tokens;
    /* The run of tokens being parsed. */
    int start; /* the token that picks the grammar, until it has been read */
    uint32_t next, end;
    FxSyntax *result;
} FxParser;

/* Fills `tokens`. A bad token is reported and has the kind FX_TOKEN_BAD. */
void fx_lex(FxParser *parser, FxSpan text);

/* The tokens that the grammar would be given, for tools that must keep or guess at what it would
 * not. Each declaration ends with a new line, which has no span. Errors are passed over. */
FxTokens fx_split(FxNames *names, FxSpan text);
/* Whether a value can end with this kind of token, so that a bracket or a dot would apply to it. */
bool fx_ends_value(int kind);
/* Whether a statement must go on after this token. */
bool fx_leaves_open(const FxToken *token);
bool fx_is_word(const FxToken *token, const char *word);
/* The source from one token to another, with both. */
const char *fx_token_text(FxArena *arena, const FxToken *first, const FxToken *last);

#define FX_WHILE_HELP "a loop has a bound: write `for i in 0..n`, and leave it with `break`"

/* The lexer's actions. Each adds a token for the matched text. */
FxToken *fx_lex_token(FxParser *parser, int kind);
void fx_lex_word(FxParser *parser, int kind);
void fx_lex_doc(FxParser *parser);
void fx_lex_number(FxParser *parser);
void fx_lex_color(FxParser *parser);
void fx_lex_string(FxParser *parser);
void fx_lex_directive(FxParser *parser); /* of a preprocessor */
void fx_lex_stranger(FxParser *parser);  /* a character that the language does not use */
void fx_lex_bad(FxParser *parser, const char *message, const char *help);

/* The keyword that a name spells in another letter case, or null. */
const char *fx_miscased_keyword(const FxToken *token);

/* Whether some tokens are an import, as this or another language writes one. */
bool fx_is_import(const FxToken *from, const FxToken *end);
/* Reports the import that is about to be parsed, if it is written in another language's way. */
bool fx_refuse_foreign_import(FxParser *parser);

/* The parser's actions. */
FxSyntax *fx_syntax_new(FxParser *parser, FxSyntaxKind kind, FxSpan span);
FxSyntax *fx_syntax_named(FxParser *parser, FxSyntaxKind kind, FxSpan span, const FxToken *name);
FxSyntax *fx_syntax_number(FxParser *parser, FxSyntaxKind kind, const FxToken *token);
FxSyntax *fx_syntax_operation(FxParser *parser, FxSyntaxKind kind, FxSpan span, FxSyntax *value,
                              FxSymbol symbol, FxSyntax *other);
FxSyntax *fx_syntax_list(FxParser *parser, FxSyntaxKind kind, FxSpan span, FxSyntaxList items);
FxSyntax *fx_syntax_negate(FxParser *parser, FxSpan span, FxSyntax *value);
FxSyntax *fx_syntax_argument(FxParser *parser, FxSpan span, FxSyntax *key, const FxToken *ease,
                             FxSyntax *value);
FxSyntax *fx_syntax_branch(FxParser *parser, FxSyntaxKind kind, FxSpan span, FxSyntax *condition,
                           FxSyntax *body, FxSyntax *other);
/* Names a declaration or parameter by the last of `words`. Those before it are its qualifiers. */
FxSyntax *fx_syntax_qualified(FxParser *parser, FxSyntaxKind kind, FxSpan span, FxSyntaxList words);
/* An import of the module of the library that some words name. */
FxSyntax *fx_syntax_standard(FxParser *parser, FxSpan span, FxSyntaxList words);
/* Gives false, after reporting it, if the word before a module's name is not `as`. */
bool fx_syntax_is_as(FxParser *parser, const FxToken *word);
FxSyntaxList fx_syntax_append(FxParser *parser, FxSyntaxList list, FxSyntax *item);
/* `expected` holds the kinds of token that could have come instead, as the parser names them. */
void fx_syntax_error(FxParser *parser, const char *const *expected, int count);

#endif
