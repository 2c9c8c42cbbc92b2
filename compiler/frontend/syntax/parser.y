/* The grammar of one declaration, or of one expression. parse.c finds where each begins and ends,
 * and drops the newlines that do not end a statement. */
%require "3.6"
%define api.pure full
%define api.prefix {fx_grammar_}
%define api.token.prefix {FX_TOKEN_}
%define api.value.type union
%define api.location.type {FxSpan}
%define parse.error custom
%define parse.lac full
%locations
%param {FxParser *parser}
%expect 0

%code requires {
#include "compiler/frontend/syntax/tokens.h"
}

%code {
#define YYMAXDEPTH (8 * FX_MAX_NESTING) /* no rule takes more of the stack for a level */
#define YYLLOC_DEFAULT(span, parts, count)                                         \
    ((span) = (count) ? fx_span_join(YYRHSLOC(parts, 1), YYRHSLOC(parts, count))   \
                      : (FxSpan){parser->source, YYRHSLOC(parts, 0).end, YYRHSLOC(parts, 0).end})

#define NO_ITEMS ((FxSyntaxList){0})
#define APPEND(list, item) fx_syntax_append(parser, list, item)
#define NEW(KIND, span) fx_syntax_new(parser, FX_SYNTAX_##KIND, span)
#define NAMED(KIND, span, name) fx_syntax_named(parser, FX_SYNTAX_##KIND, span, name)
#define LIST(KIND, span, items) fx_syntax_list(parser, FX_SYNTAX_##KIND, span, items)
#define QUALIFIED(KIND, span, words) fx_syntax_qualified(parser, FX_SYNTAX_##KIND, span, words)
#define OPERATION(KIND, span, value, symbol, other) \
    fx_syntax_operation(parser, FX_SYNTAX_##KIND, span, value, symbol, other)
#define BINARY(span, left, token, right) OPERATION(BINARY, span, left, (token)->symbol, right)

static int yylex(FX_GRAMMAR_STYPE *value, FxSpan *span, FxParser *parser);
static void yyerror(const FxSpan *span, FxParser *parser, const char *message);
}

%token START_DECLARATION START_EXPRESSION BAD DOC NEWLINE "a new line"
%token <const FxToken *> NAME "a name" NUMBER "a number" COLOR STRING "text in quotes"
%token <const FxToken *> TRUE FALSE NONE CONST
%token VERSION IMPORT PARAM FN LET VAR IF ELSE FOR IN "`in`" BREAK CONTINUE RETURN YIELD
%token <const FxToken *> '+' '-' '&' '|' '^' PRODUCT SHIFT EQUALITY ORDER AND OR PREFIX UPDATE
%token DOTS "`..`" ARROW GIVES "`=>`"

%type <FxSyntax *> declaration parameter type type_choice annotation default bounds range
%type <FxSyntax *> signature definition body block statement if_statement expression primary argument
%type <FxSyntax *> sequence filter word imported
%type <FxSyntaxList> words parameters some_parameters type_choices statements items
%type <FxSyntaxList> several arguments some_arguments path chosen

%precedence GIVES
%right '?' ':'
%left OR
%left AND
%left '|'
%left '^'
%left '&'
%left EQUALITY
%left ORDER
%left SHIFT
%left '+' '-'
%left PRODUCT
%precedence PREFIX

%%

start
    : START_DECLARATION declaration { parser->result = $2; }
    | START_EXPRESSION expression   { parser->result = $2; }
    ;

declaration
    : VERSION NUMBER         { $$ = fx_syntax_number(parser, FX_SYNTAX_VERSION, $2); }
    | IMPORT imported        { $$ = $2; $$->span = @$; }
    | IMPORT imported NAME   { if (!fx_syntax_is_as(parser, $3)) YYABORT; } word
        { $$ = $2; $$->span = @$; $$->other = $5; }
    | IMPORT imported '(' chosen comma ')'
        { $$ = $2; $$->span = @$; $$->other = NULL; $$->items = $4; }
    | words '=' expression   { $$ = QUALIFIED(NODE, @$, $1); $$->value = $3; }
    | words '(' parameters ')' { $$ = QUALIFIED(RECORD, @$, $1); $$->items = $3; }
    | PARAM NAME annotation '=' expression bounds
        { $$ = NAMED(PARAM, @$, $2); $$->type = $3; $$->value = $5; $$->other = $6; }
    | words PARAM word annotation '=' expression bounds
        { $$ = QUALIFIED(PARAM, @$, APPEND($1, $3));
          $$->type = $4; $$->value = $6; $$->other = $7; }
    | FN word signature definition
        { $$ = QUALIFIED(FUNCTION, @$, APPEND(NO_ITEMS, $2));
          $$->items = $3->items; $$->type = $3->type; $$->body = $4; }
    | words FN word signature definition
        { $$ = QUALIFIED(FUNCTION, @$, APPEND($1, $3));
          $$->items = $4->items; $$->type = $4->type; $$->body = $5; }
    ;

imported
    : STRING { $$ = NAMED(IMPORT, @$, $1); }
    | path   { $$ = fx_syntax_standard(parser, @$, $1); }
    ;
path:   word { $$ = APPEND(NO_ITEMS, $1); } | path '.' word   { $$ = APPEND($1, $3); };
chosen: word { $$ = APPEND(NO_ITEMS, $1); } | chosen ',' word { $$ = APPEND($1, $3); };

word: NAME { $$ = NAMED(NAME, @$, $1); };
words
    : word       { $$ = APPEND(NO_ITEMS, $1); }
    | CONST      { $$ = APPEND(NO_ITEMS, NAMED(NAME, @$, $1)); }
    | words word { $$ = APPEND($1, $2); }
    ;

signature
    : '(' parameters ')'            { $$ = LIST(FUNCTION, @$, $2); }
    | '(' parameters ')' ARROW type { $$ = LIST(FUNCTION, @$, $2); $$->type = $5; }
    ;
definition: %empty { $$ = NULL; } | body;
body
    : block
    | GIVES expression { $$ = OPERATION(RETURN, @2, $2, FX_SYMBOL_NONE, NULL); }
    ;

parameters: %empty { $$ = NO_ITEMS; } | some_parameters | some_parameters ',';
some_parameters
    : parameter                     { $$ = APPEND(NO_ITEMS, $1); }
    | some_parameters ',' parameter { $$ = APPEND($1, $3); }
    ;
parameter
    : words annotation default bounds
        { $$ = QUALIFIED(PARAMETER, @$, $1); $$->type = $2; $$->value = $3; $$->other = $4; }
    ;
annotation: %empty { $$ = NULL; } | ':' type       { $$ = $2; };
default:    %empty { $$ = NULL; } | '=' expression { $$ = $2; };
bounds:     %empty { $$ = NULL; } | IN range       { $$ = $2; };
range: expression DOTS expression { $$ = OPERATION(RANGE, @$, $1, FX_SYMBOL_NONE, $3); };

type: type_choices { $$ = LIST(TYPE, @$, $1); };
type_choices
    : type_choice                  { $$ = APPEND(NO_ITEMS, $1); }
    | type_choices '|' type_choice { $$ = APPEND($1, $3); }
    ;
type_choice
    : word
    | word '.' NAME { $$ = NAMED(NAME, @$, $3); $$->value = $1; }
    | NONE         { $$ = NEW(NONE, @$); }
    | '.' NAME     { $$ = NAMED(ENUM, @$, $2); }
    | '[' type ']' { $$ = LIST(LIST, @$, APPEND(NO_ITEMS, $2)); }
    ;

block
    : '{' statements '}'           { $$ = LIST(BLOCK, @$, $2); }
    | '{' statements statement '}' { $$ = LIST(BLOCK, @$, APPEND($2, $3)); }
    ;
statements
    : %empty                       { $$ = NO_ITEMS; }
    | statements statement NEWLINE { $$ = APPEND($1, $2); }
    ;
statement
    : LET NAME annotation '=' expression { $$ = NAMED(LET, @$, $2); $$->type = $3; $$->value = $5; }
    | VAR NAME annotation '=' expression
        { $$ = NAMED(LET, @$, $2); $$->type = $3; $$->value = $5; $$->flags |= FX_IS_MUTABLE; }
    | primary '=' expression    { $$ = OPERATION(ASSIGN, @$, $3, FX_SYMBOL_NONE, $1); }
    | primary UPDATE expression { $$ = OPERATION(ASSIGN, @$, $3, $2->symbol, $1); }
    | primary
    | if_statement
    | FOR NAME IN sequence block { $$ = NAMED(FOR, @$, $2); $$->value = $4; $$->body = $5; }
    | BREAK             { $$ = NEW(BREAK, @$); }
    | CONTINUE          { $$ = NEW(CONTINUE, @$); }
    | RETURN            { $$ = NEW(RETURN, @$); }
    | RETURN expression { $$ = OPERATION(RETURN, @$, $2, FX_SYMBOL_NONE, NULL); }
    | YIELD expression  { $$ = OPERATION(YIELD, @$, $2, FX_SYMBOL_NONE, NULL); }
    ;
if_statement
    : IF expression block { $$ = fx_syntax_branch(parser, FX_SYNTAX_IF, @$, $2, $3, NULL); }
    | IF expression block ELSE block { $$ = fx_syntax_branch(parser, FX_SYNTAX_IF, @$, $2, $3, $5); }
    | IF expression block ELSE if_statement
        { $$ = fx_syntax_branch(parser, FX_SYNTAX_IF, @$, $2, $3, $5); }
    ;
sequence: expression | range;
filter: %empty { $$ = NULL; } | IF expression { $$ = $2; };

expression
    : primary
    | '-' expression %prec PREFIX    { $$ = fx_syntax_negate(parser, @$, $2); }
    | '+' expression %prec PREFIX    { $$ = $2; }
    | PREFIX expression              { $$ = OPERATION(UNARY, @$, $2, $1->symbol, NULL); }
    | expression PRODUCT expression  { $$ = BINARY(@$, $1, $2, $3); }
    | expression '+' expression      { $$ = BINARY(@$, $1, $2, $3); }
    | expression '-' expression      { $$ = BINARY(@$, $1, $2, $3); }
    | expression SHIFT expression    { $$ = BINARY(@$, $1, $2, $3); }
    | expression ORDER expression    { $$ = BINARY(@$, $1, $2, $3); }
    | expression EQUALITY expression { $$ = BINARY(@$, $1, $2, $3); }
    | expression '&' expression      { $$ = BINARY(@$, $1, $2, $3); }
    | expression '^' expression      { $$ = BINARY(@$, $1, $2, $3); }
    | expression '|' expression      { $$ = BINARY(@$, $1, $2, $3); }
    | expression AND expression      { $$ = BINARY(@$, $1, $2, $3); }
    | expression OR expression       { $$ = BINARY(@$, $1, $2, $3); }
    | expression '?' expression ':' expression
        { $$ = fx_syntax_branch(parser, FX_SYNTAX_CHOICE, @$, $1, $3, $5); }
    | FN signature body { $$ = $2; $$->span = @$; $$->body = $3; }
    ;

primary
    : word
    | NUMBER   { $$ = fx_syntax_number(parser, FX_SYNTAX_NUMBER, $1); }
    | TRUE     { $$ = fx_syntax_number(parser, FX_SYNTAX_NUMBER, $1); }
    | FALSE    { $$ = fx_syntax_number(parser, FX_SYNTAX_NUMBER, $1); }
    | COLOR    { $$ = fx_syntax_number(parser, FX_SYNTAX_COLOR, $1); }
    | STRING   { $$ = NAMED(STRING, @$, $1); }
    | NONE     { $$ = NEW(NONE, @$); }
    | '.' NAME { $$ = NAMED(ENUM, @$, $2); }
    | '(' expression ')' { $$ = $2; $$->flags |= FX_IS_BRACKETED; $$->span = @$; }
    | '(' several comma ')'     { $$ = LIST(VECTOR, @$, $2); }
    | '[' ']'                   { $$ = NEW(LIST, @$); }
    | '[' items ']'             { $$ = LIST(LIST, @$, $2); }
    | '[' FOR NAME IN sequence filter ':' expression comma ']'
        { $$ = NAMED(COMPREHENSION, @$, $3); $$->value = $5; $$->condition = $6; $$->body = $8; }
    | primary '.' NAME            { $$ = NAMED(MEMBER, @$, $3); $$->value = $1; }
    | primary '[' items ']'       { $$ = LIST(INDEX, @$, $3); $$->value = $1; }
    | primary '(' arguments ')'   { $$ = LIST(CALL, @$, $3); $$->value = $1; }
    ;
comma: %empty | ',';
items: expression comma { $$ = APPEND(NO_ITEMS, $1); } | several comma;
several
    : expression ',' expression { $$ = APPEND(APPEND(NO_ITEMS, $1), $3); }
    | several ',' expression    { $$ = APPEND($1, $3); }
    ;

arguments: %empty { $$ = NO_ITEMS; } | some_arguments comma;
some_arguments
    : argument                    { $$ = APPEND(NO_ITEMS, $1); }
    | some_arguments ',' argument { $$ = APPEND($1, $3); }
    ;
argument
    : expression                     { $$ = fx_syntax_argument(parser, @$, NULL, NULL, $1); }
    | expression ':' expression      { $$ = fx_syntax_argument(parser, @$, $1, NULL, $3); }
    | expression NAME ':' expression { $$ = fx_syntax_argument(parser, @$, $1, $2, $4); }
    | expression NAME '(' arguments ')' ':' expression
        { $$ = fx_syntax_argument(parser, @$, $1, $2, $7);
          $$->body = LIST(CALL, fx_span_join(@2, @5), $4); $$->body->value = NAMED(NAME, @2, $2); }
    ;

%%

static int yylex(FX_GRAMMAR_STYPE *value, FxSpan *span, FxParser *parser) {
    const int start = parser->start;
    if (start) {
        parser->start = 0;
        *span = (FxSpan){parser->source, 0, 0};
        return start;
    }
    if (parser->next++ >= parser->end)
        return 0;
    const FxToken *token = &parser->tokens.items[parser->next - 1];
    value->FX_TOKEN_NAME = token;
    *span = token->span;
    return token->kind;
}

/* With custom errors, this is only called when the stack is full. */
static void yyerror(const FxSpan *span, FxParser *parser, const char *message) {
    (void)message;
    fx_report_nesting(parser->diagnostics, *span, FX_MAX_NESTING, "levels");
}

static int yyreport_syntax_error(const yypcontext_t *context, FxParser *parser) {
    yysymbol_kind_t kinds[YYNTOKENS];
    const char *expected[YYNTOKENS];
    const int count = yypcontext_expected_tokens(context, kinds, YYNTOKENS);
    for (int i = 0; i < count; i++)
        expected[i] = yysymbol_name(kinds[i]);
    fx_syntax_error(parser, expected, count);
    return 0;
}
