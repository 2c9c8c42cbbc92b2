/* The tokens of the fx language. Their values are worked out in literals.c. */
%option reentrant noyywrap nounput noinput never-interactive nodefault 8bit warn full ecs
%option prefix="fx_yy" extra-type="FxParser *"

%top{
/* What flex writes is not held to the project's warnings. */
#pragma GCC diagnostic ignored "-Wconversion"
#pragma GCC diagnostic ignored "-Wsign-conversion"
#pragma GCC diagnostic ignored "-Wsign-compare"
#pragma GCC diagnostic ignored "-Wmissing-prototypes"
#pragma GCC diagnostic ignored "-Wunused-parameter"
}

%{
#include "compiler/frontend/syntax/tokens.h"
#include "generated/parser.h"

#include <sys/param.h>

#define YY_USER_ACTION                            \
    yyextra->span.start = yyextra->span.end;      \
    yyextra->span.end += (uint32_t)yyleng;        \
    if (yyextra->tokens.count > FX_MAX_TOKENS)    \
        yyterminate();

#define TOKEN(kind) fx_lex_token(yyextra, kind)
#define KEYWORD(KIND) fx_lex_word(yyextra, FX_TOKEN_##KIND)
#define OPERATOR(kind, SYMBOL) (TOKEN(kind)->symbol = FX_SYMBOL_##SYMBOL)
#define BAD(message, help) fx_lex_bad(yyextra, message, help)
%}

digits   [0-9][0-9_]*
exponent [eE][-+]?[0-9]+
tail     [A-Za-z0-9_]*
directive define|undef|if|ifn?def|elif|else|endif|include|version|pragma|extension
/* What word processors and web pages leave: wide, narrow and invisible spaces, and other quotes. */
space    \xc2\xa0|\xe2\x80[\x80-\x8b\xaf]|\xe2\x81[\x9f\xa0]|\xe3\x80\x80|\xef\xbb\xbf
curly    \xe2\x80[\x98-\x9f]|\xc2[\xab\xbb]
uncurly  [^\n\"\xc2\xe2]|\xc2[^\n\xab\xbb]|\xe2[^\n\x80]|\xe2\x80[^\n\x98-\x9f]
/* The first bytes of letters in other scripts, and whole signs: a sign must not outmatch a space. */
letter   [\x80-\xc1\xc3-\xe1\xe4-\xee\xf0-\xff]|\xe3[\x81-\xbf]
sign     [\xc2\xe2\xe3\xef][\x80-\xbf]{0,2}

%%

[ \t\f]+|{space}  ;
\n                TOKEN(FX_TOKEN_NEWLINE);
"///"([^/\n].*)?  fx_lex_doc(yyextra);
"//".*            ;
"/*"([^*]|"*"+[^*/])*"*"*"/"? BAD("this is not how a comment is written", "start each line of it with //");
^("<<<<<<<"|"======="|">>>>>>>"|"|||||||").* BAD("this line marks a merge conflict", "resolve the conflict, and remove the markers");

"version"  KEYWORD(VERSION);
"import"   KEYWORD(IMPORT);
"param"    KEYWORD(PARAM);
"fn"       KEYWORD(FN);
"const"    KEYWORD(CONST);
"let"      KEYWORD(LET);
"var"      KEYWORD(VAR);
"if"       KEYWORD(IF);
"else"     KEYWORD(ELSE);
"for"      KEYWORD(FOR);
"in"       KEYWORD(IN);
"break"    KEYWORD(BREAK);
"continue" KEYWORD(CONTINUE);
"return"   KEYWORD(RETURN);
"yield"    KEYWORD(YIELD);
"true"     KEYWORD(TRUE);
"false"    KEYWORD(FALSE);
"none"     KEYWORD(NONE);
[A-Za-z_]{tail} fx_lex_word(yyextra, FX_TOKEN_NAME);

({digits}"."?|{digits}?"."{digits}){exponent}?{tail} fx_lex_number(yyextra);
{digits}/".."       fx_lex_number(yyextra);
"#"{directive}([ \t(](\\\n|.)*)? fx_lex_directive(yyextra);
"#"{tail}           fx_lex_color(yyextra);
\"([^"\\\n]|\\.)*\" fx_lex_string(yyextra);
{curly}{uncurly}*({curly}|\")? BAD("these are curly quotes", "write plain ones: \"text\"");
\"([^"\\\n]|\\.)*{curly}([^"\\\n]|\\.)* BAD("this text ends with a curly quote", "write a plain one: \"");
\"([^"\\\n]|\\.)*   BAD("this text has no closing quote", "end it with \" on the same line; \\n is a line break");
'[^'\n]*'|`[^`\n]*` BAD("text needs double quotes", "write \"text\"");
{digits}([ ']|{space})[0-9]{3}/[^0-9] BAD("a number cannot have a gap in it", "write 4_000; or is a comma missing?");
\xe2\x88\x92|\xe2\x80[\x90-\x94] BAD("this is a typographic dash", "write a plain minus: -");
\xc2\xb0            BAD("degrees are written deg", "write 90deg");

"+"  OPERATOR('+', ADD);
"-"  OPERATOR('-', SUBTRACT);
"*"  OPERATOR(FX_TOKEN_PRODUCT, MULTIPLY);
"/"  OPERATOR(FX_TOKEN_PRODUCT, DIVIDE);
"%"  OPERATOR(FX_TOKEN_PRODUCT, REMAINDER);
"&"  OPERATOR('&', BIT_AND);
"|"  OPERATOR('|', BIT_OR);
"^"  OPERATOR('^', BIT_XOR);
"<<" OPERATOR(FX_TOKEN_SHIFT, SHIFT_LEFT);
">>" OPERATOR(FX_TOKEN_SHIFT, SHIFT_RIGHT);
"==" OPERATOR(FX_TOKEN_EQUALITY, EQUAL);
"!=" OPERATOR(FX_TOKEN_EQUALITY, UNEQUAL);
"<"  OPERATOR(FX_TOKEN_ORDER, LESS);
"<=" OPERATOR(FX_TOKEN_ORDER, AT_MOST);
">"  OPERATOR(FX_TOKEN_ORDER, GREATER);
">=" OPERATOR(FX_TOKEN_ORDER, AT_LEAST);
"&&" OPERATOR(FX_TOKEN_AND, AND);
"||" OPERATOR(FX_TOKEN_OR, OR);
"!"  OPERATOR(FX_TOKEN_PREFIX, NOT);
"~"  OPERATOR(FX_TOKEN_PREFIX, INVERT);

"+="  OPERATOR(FX_TOKEN_UPDATE, ADD);
"-="  OPERATOR(FX_TOKEN_UPDATE, SUBTRACT);
"*="  OPERATOR(FX_TOKEN_UPDATE, MULTIPLY);
"/="  OPERATOR(FX_TOKEN_UPDATE, DIVIDE);
"%="  OPERATOR(FX_TOKEN_UPDATE, REMAINDER);
"&="  OPERATOR(FX_TOKEN_UPDATE, BIT_AND);
"|="  OPERATOR(FX_TOKEN_UPDATE, BIT_OR);
"^="  OPERATOR(FX_TOKEN_UPDATE, BIT_XOR);
"<<=" OPERATOR(FX_TOKEN_UPDATE, SHIFT_LEFT);
">>=" OPERATOR(FX_TOKEN_UPDATE, SHIFT_RIGHT);

".." TOKEN(FX_TOKEN_DOTS);
"->" TOKEN(FX_TOKEN_ARROW);
"=>" TOKEN(FX_TOKEN_GIVES);
";"  TOKEN(FX_TOKEN_NEWLINE);
[()\[\]{},.:?=] TOKEN(yytext[0]);

({letter}[\x80-\xff]*{tail})|{sign}|. fx_lex_stranger(yyextra);

%%

void fx_lex(FxParser *parser, FxSpan text) {
    yyscan_t scanner;
    if (yylex_init_extra(parser, &scanner) != 0)
        abort();
    parser->span = (FxSpan){text.source, text.start, text.start};
    /* Few texts have shorter tokens, so the list is seldom copied. */
    parser->tokens.capacity = MIN((text.end - text.start) / 3, FX_MAX_TOKENS);
    parser->tokens.items = FX_NEW(&parser->scratch, FxToken, parser->tokens.capacity);
    yy_scan_bytes(text.source->text + text.start, (int)(text.end - text.start), scanner);
    yylex(scanner);
    yylex_destroy(scanner);
    if (parser->tokens.count > FX_MAX_TOKENS) {
        fx_report(parser->diagnostics, parser->span,
                  "a file has at most %d words, numbers and signs", FX_MAX_TOKENS);
        parser->tokens.count = 0;
    }
}
