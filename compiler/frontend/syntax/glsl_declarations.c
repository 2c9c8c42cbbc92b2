/* Variables, functions and structs as GLSL declares them, with the type before the name. */
#include "compiler/frontend/syntax/glsl.h"

#include "generated/parser.h"

#include <ctype.h>
#include <string.h>

/* These keep the search short in any file. */
enum {
    MAX_QUALIFIERS = 4,
    MAX_SCOPE = 5000 /* tokens */
};

/* `const float[4] name[4]`, of which only the type and the name need be there. */
typedef struct {
    FxToken *first, *type, *name, *last;
    const FxToken *bracket; /* that opens an array's length, or null */
} Declarator;

static bool is_among(const FxToken *token, const char *words) {
    if (!token->name || token->kind == FX_TOKEN_STRING)
        return false;
    const size_t length = strlen(token->name->text);
    for (const char *word = words; *word; word += strcspn(word, " "), word += *word == ' ')
        if (strcspn(word, " ") == length && memcmp(word, token->name->text, length) == 0)
            return true;
    return false;
}

bool fx_is_glsl_type(const FxToken *token) {
    return is_among(token, "void bool int uint float double vec2 vec3 vec4 ivec2 ivec3 ivec4 uvec2 "
                           "uvec3 uvec4 bvec2 bvec3 bvec4 mat2 mat3 mat4 sampler2D samplerCube "
                           "float2 float3 float4");
}

static FxToken *after_length(FxToken *token, Declarator *declarator) {
    FxToken *closer = token + 1 + (token[1].kind && token[1].kind != ']');
    if (token->kind != '[' || closer->kind != ']')
        return token;
    declarator->bracket = token;
    return closer + 1;
}

/* A word with a capital is taken for a struct's name. */
static bool read_declarator(FxToken *first, Declarator *declarator) {
    *declarator = (Declarator){.first = first, .type = first};
    while (declarator->type[1].name && declarator->type - first < MAX_QUALIFIERS &&
           is_among(declarator->type, "const uniform varying attribute in out inout flat highp "
                                      "mediump lowp precision"))
        declarator->type++;
    const FxToken *type = declarator->type;
    declarator->name = after_length(declarator->type + 1, declarator);
    if (type->kind != FX_TOKEN_NAME || declarator->name->kind != FX_TOKEN_NAME)
        return false;
    declarator->last = after_length(declarator->name + 1, declarator) - 1;
    const FxToken *next = declarator->last + 1;
    return fx_is_glsl_type(type) ||
           (isupper((unsigned char)*type->name->text) && !fx_miscased_keyword(type) &&
            (next->kind == '=' || next->kind == '(' || next->kind == ',' || next->kind == ')' ||
             fx_is_semicolon(next)));
}

static const char *type_here(FxArena *arena, const Declarator *declarator) {
    const char *type = declarator->type->name->text;
    if (declarator->bracket)
        return "list";
    if (is_among(declarator->type, "float2 float3 float4"))
        return fx_format(arena, "vec%s", type + strlen("float"));
    return is_among(declarator->type, "sampler2D samplerCube") ? "Image"
           : is_among(declarator->type, "double")              ? "float"
                                                               : type;
}

static const char *zero_of(FxArena *arena, Declarator declarator) {
    const FxToken *bracket = declarator.bracket;
    declarator.bracket = NULL;
    const char *type = type_here(arena, &declarator);
    const char *zero = strcmp(type, "float") == 0      ? "0.0"
                       : strcmp(type, "int") == 0      ? "0"
                       : strcmp(type, "bool") == 0     ? "false"
                       : isupper((unsigned char)*type) ? fx_format(arena, "%s(...)", type)
                                                       : fx_format(arena, "%s(0)", type);
    if (!bracket)
        return zero;
    return fx_format(arena, "[for i in 0..%s: %s]",
                     bracket[1].kind == ']' ? "n" : fx_token_text(arena, bracket + 1, bracket + 1),
                     zero);
}

static bool is_assignment(FxToken *use) {
    if (use[-1].kind == '.' || fx_is_glsl_type(use - 1))
        return false;
    FxToken *after = use + 1;
    while (after->kind == '.' || after->kind == '[')
        after = (after->kind == '.' ? after + 1 : fx_glsl_closer(after)) + 1;
    return after->kind == '=' || after->kind == FX_TOKEN_UPDATE || fx_glsl_is_step(after) ||
           fx_glsl_is_step(use - 2);
}

/* In the rest of its block. */
static bool is_changed(FxToken *name) {
    int depth = 0;
    for (FxToken *token = name + 1; token->kind && depth >= 0 && token - name < MAX_SCOPE;
         token++) {
        depth += (token->kind == '{') - (token->kind == '}');
        if (token->kind == FX_TOKEN_NAME && token->name == name->name && is_assignment(token))
            return true;
    }
    return false;
}

/* What follows a variable's name, to the end of its statement. */
typedef struct {
    bool divides, has_more_names;
} Initializer;

static Initializer read_initializer(const FxToken *token) {
    Initializer initializer = {0};
    for (int depth = 0; token->kind && depth >= 0; token++) {
        if (fx_is_semicolon(token) ||
            (token->kind == FX_TOKEN_NEWLINE && !depth && !fx_leaves_open(token - 1)))
            break;
        depth += fx_is_opener(token->kind) - fx_is_closer(token->kind);
        initializer.divides |= token->symbol == FX_SYMBOL_DIVIDE;
        initializer.has_more_names |= token->kind == ',' && !depth;
    }
    return initializer;
}

/* A variable takes the type of its value, so the type is kept where that may be another. */
static void advise_on_variable(FxParser *parser, const Declarator *declarator, bool is_local) {
    FxArena *arena = parser->arena;
    const FxToken *next = declarator->last + 1;
    const bool has_value = next->kind == '=';
    const Initializer initializer = read_initializer(next);
    const bool is_quotient = initializer.divides && is_among(declarator->type, "int uint ivec2 "
                                                                               "ivec3 ivec4");
    const bool is_variable = is_local && (!has_value || is_changed(declarator->name));
    const bool starts_whole = is_variable && has_value && next[1].kind == FX_TOKEN_NUMBER &&
                              next[1].notation == FX_AS_INT && !next[2].symbol &&
                              !is_among(declarator->type, "int");
    FxText help = fx_text(arena);
    fx_text_print(&help, "write `%s%s",
                  is_variable ? "var "
                  : is_local  ? "let "
                              : "",
                  declarator->name->name->text);
    if (starts_whole)
        fx_text_print(&help, ": %s", type_here(arena, declarator));
    fx_text_print(&help, " = %s`",
                  !has_value            ? zero_of(arena, *declarator)
                  : declarator->bracket ? "[a, b, ...]"
                                        : "...");
    if (is_quotient)
        fx_text_print(&help, "; `/` always gives a float, and `div(a, b)` an int");
    if (initializer.has_more_names)
        fx_text_print(&help, "; each name takes a statement of its own");
    if (!is_local && !has_value)
        fx_text_print(&help, "; no function can change it, so pass what changes and return it");
    fx_report_help(parser->diagnostics, "%s", help.data);
}

static void refuse_variable(FxParser *parser, const Declarator *declarator, bool is_local) {
    FxDiagnostics *diagnostics = parser->diagnostics;
    FxToken *first = declarator->first;
    const char *name = declarator->name->name->text;
    const bool is_interface = is_among(first, "uniform varying attribute in out flat");
    if (!fx_glsl_refuse(parser, first, declarator->last,
                        is_interface ? fx_format(parser->arena, "a scene has no `%s` variables",
                                                 first->name->text)
                                     : "a type is not written before a name"))
        return;
    if (!is_interface)
        advise_on_variable(parser, declarator, is_local);
    else if (is_among(first, "out"))
        fx_report_help(diagnostics, "return the colour from a function, and give it to `shader`");
    else if (!is_among(first, "uniform"))
        fx_report_help(diagnostics, "a shader has `pixel.uv`, `pixel.position` and `.centered`");
    else if (is_among(declarator->type, "sampler2D samplerCube"))
        fx_report_help(diagnostics, "write `%s = image(\"file.png\")`", name);
    else
        fx_report_help(diagnostics, "write `param %s = %s`; `time` and `frame_size` are built in",
                       name, zero_of(parser->arena, *declarator));
}

static void add_field(FxText *list, const Declarator *declarator) {
    fx_text_print(list, "%s%s: %s", list->size ? ", " : "", declarator->name->name->text,
                  type_here(list->arena, declarator));
}

static FxToken *refuse_function(FxParser *parser, const Declarator *function) {
    FxArena *arena = parser->arena;
    FxToken *closer = fx_glsl_closer(function->last + 1);
    FxToken *last = closer - (closer->kind != ')');
    const bool is_entry = is_among(function->name, "main mainImage");
    FxText parameters = fx_text(arena);
    for (FxToken *token = function->last + 2; token < closer && !is_entry; token++) {
        Declarator parameter;
        if (!token->name || !read_declarator(token, &parameter))
            continue;
        if (!is_among(token, "out"))
            add_field(&parameters, &parameter);
        if (is_among(token, "out inout") &&
            fx_glsl_refuse(parser, token, token, "a function cannot change its caller's variables"))
            fx_report_help(parser->diagnostics,
                           "return `%s`; for several results, return `record(%s: ..., ...)`",
                           parameter.name->name->text, parameter.name->name->text);
        token = parameter.last < last ? parameter.last : last;
    }
    if (!fx_glsl_refuse(parser, function->first, function->name, "a function starts with `fn`"))
        return last;
    const char *result = type_here(arena, function);
    if (is_entry)
        fx_report_help(parser->diagnostics,
                       "write `fn mainImage(fragCoord: vec2) { ... }`, which returns the colour, "
                       "and draw it as the layer `shader(decode_srgb(mainImage(" FX_FRAG_COORD
                       ").rgb))`");
    else if (fx_is_semicolon(last + 1))
        fx_report_help(parser->diagnostics, "remove this prototype: functions come in any order");
    else
        fx_report_help(parser->diagnostics, "write `fn %s(%s)%s { ... }`",
                       function->name->name->text, parameters.data,
                       strcmp(result, "void") ? fx_format(arena, " -> %s", result) : "");
    return last;
}

static FxToken *refuse_struct(FxParser *parser, FxToken *word) {
    FxText fields = fx_text(parser->arena);
    FxToken *token = word + 2;
    for (Declarator field = {0}; token->kind && token->kind != '}'; token++) {
        if (token->kind == FX_TOKEN_NAME && token[-1].kind == ',' && field.name) {
            field.name = token;
            add_field(&fields, &field);
        } else if (token->name && read_declarator(token, &field)) {
            add_field(&fields, &field);
            token = field.name;
        } else if (token->name) {
            field.name = NULL;
        }
    }
    if (fx_glsl_refuse(parser, word, word + 1, "a struct is a `record`"))
        fx_report_help(parser->diagnostics, "write `record %s(%s)`", word[1].name->text,
                       fields.data);
    return token;
}

FxToken *fx_refuse_glsl_declaration(FxParser *parser, FxToken *first, bool is_local) {
    if (!first[1].name && first[1].kind != '[')
        return NULL;
    if (fx_is_word(first, "struct") && first[1].kind == FX_TOKEN_NAME &&
        fx_glsl_after_blanks(first + 2)->kind == '{')
        return refuse_struct(parser, first);
    if (fx_is_word(first, "precision") && fx_is_glsl_type(first + 2)) {
        if (fx_glsl_refuse(parser, first, first + 2, "there is no `precision`"))
            fx_report_help(parser->diagnostics, "remove this line: floats have 32 bits");
        first[2].kind = FX_TOKEN_BAD; /* or it would be taken for what is declared */
        return first + 2;
    }
    Declarator declarator;
    if (!read_declarator(first, &declarator))
        return NULL;
    if (declarator.last[1].kind == '(')
        return refuse_function(parser, &declarator);
    refuse_variable(parser, &declarator, is_local);
    return declarator.last;
}
