/* GLSL's syntax, which people paste or write by habit. Each piece is refused with what says it
 * here. The grammar stops at a declaration's first error, so these are found among the tokens
 * beforehand, and one run lists all that a port must change. docs/glsl.md has the same advice. */
#ifndef FX_COMPILER_FRONTEND_SYNTAX_GLSL_H
#define FX_COMPILER_FRONTEND_SYNTAX_GLSL_H

#include "compiler/frontend/syntax/tokens.h"

/* glsl.c */

/* Reports each habit in a file that has just been lexed, and makes a token of it FX_TOKEN_BAD. */
void fx_refuse_glsl(FxParser *parser);

/* The rest is for that, which ends the tokens with some of kind 0, so that it can look ahead. */

/* Makes `first` bad, and reports the tokens from there to `last`. Gives whether help is wanted. */
bool fx_glsl_refuse(FxParser *parser, FxToken *first, const FxToken *last, const char *message);
/* The bracket that closes one, or else the first token that cannot be in a header's brackets. */
FxToken *fx_glsl_closer(FxToken *opener);
const FxToken *fx_glsl_after_blanks(const FxToken *token);
/* Whether `++` or `--` starts here. */
bool fx_glsl_is_step(const FxToken *token);

static inline bool fx_is_semicolon(const FxToken *token) {
    return token->kind && token->span.source->text[token->span.start] == ';';
}

/* glsl_declarations.c */

/* Refuses the variable, function or struct that a statement declares, if it does. Gives the last
 * token that it has dealt with, or null. */
FxToken *fx_refuse_glsl_declaration(FxParser *parser, FxToken *first, bool is_local);
bool fx_is_glsl_type(const FxToken *token);

#endif
