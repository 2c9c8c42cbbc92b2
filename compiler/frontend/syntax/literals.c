/* The lexer's actions: what the text of a token means. */
#include "base/units.h"
#include "compiler/frontend/syntax/tokens.h"
#include "generated/parser.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *matched(const FxParser *parser) {
    return parser->source->text + parser->span.start;
}

static uint32_t matched_length(const FxParser *parser) {
    return parser->span.end - parser->span.start;
}

FxToken *fx_lex_token(FxParser *parser, int kind) {
    FX_PUSH(&parser->scratch, parser->tokens, (FxToken){.kind = kind, .span = parser->span});
    return &parser->tokens.items[parser->tokens.count - 1];
}

void fx_lex_word(FxParser *parser, int kind) {
    FxToken *token = fx_lex_token(parser, kind);
    token->name = fx_name_sized(parser->names, matched(parser), matched_length(parser));
    token->notation = FX_AS_BOOL;
    token->number = kind == FX_TOKEN_TRUE;
}

void fx_lex_bad(FxParser *parser, const char *message, const char *help) {
    fx_report(parser->diagnostics, parser->span, "%s", message);
    if (help)
        fx_report_help(parser->diagnostics, "%s", help);
    fx_lex_token(parser, FX_TOKEN_BAD);
}

/* The plain spelling of a character that looks like it, or null. */
static const char *plain_twin(FxArena *arena, uint32_t code) {
    static const struct {
        uint32_t code;
        const char *plain;
    } twins[] = {{0xb7, "*"},    {0xd7, "*"},    {0xf7, "/"},    {0x3c0, "pi"},
                 {0x2026, ".."}, {0x2192, "->"}, {0x2260, "!="}, {0x2264, "<="},
                 {0x2265, ">="}, {0x3001, ","},  {0x3002, "."}};
    for (size_t i = 0; i < FX_COUNT_OF(twins); i++)
        if (twins[i].code == code)
            return twins[i].plain;
    const bool is_full_width = code > 0xff00 && code < 0xff5f;
    return is_full_width ? fx_format(arena, "%c", (int)(code - 0xff00 + ' ')) : NULL;
}

/* Its number is given, since it may be invisible or look just like another. */
void fx_lex_stranger(FxParser *parser) {
    FxArena *arena = parser->arena;
    uint32_t code;
    if (parser->diagnostics->overflowed || !fx_utf8_decode(matched(parser), &code)) {
        fx_lex_bad(parser, "this is not UTF-8", FX_NOT_UTF8_HELP);
        return;
    }
    const char *twin = plain_twin(arena, code);
    const char *help =
        code < 0x80 ? NULL : "names are ASCII; any script may be used in comments and \"text\"";
    fx_lex_bad(parser,
               fx_format(arena, "this character, U+%04X, %s", code,
                         code < 0x80 ? "has no meaning in a scene" : "cannot stand here"),
               twin ? fx_format(arena, "write a plain `%s`", twin) : help);
}

void fx_lex_doc(FxParser *parser) {
    if (!fx_utf8_is_valid(matched(parser), matched_length(parser))) {
        fx_report(parser->diagnostics, parser->span, "this comment is not UTF-8");
        fx_report_help(parser->diagnostics, FX_NOT_UTF8_HELP);
    }
    fx_lex_token(parser, FX_TOKEN_DOC);
}

void fx_lex_number(FxParser *parser) {
    char *text = FX_NEW(parser->arena, char, matched_length(parser) + 1);
    for (uint32_t from = 0, to = 0; from < matched_length(parser); from++)
        if (matched(parser)[from] != '_')
            text[to++] = matched(parser)[from];
    const bool is_hex = text[0] == '0' && tolower((unsigned char)text[1]) == 'x';
    char *unit;
    double number = is_hex ? (double)strtoull(text, &unit, 16) : strtod(text, &unit);
    const size_t digits = strspn(text, "0123456789");
    const bool is_uint = is_hex || (text + digits == unit && strcasecmp(unit, "u") == 0);
    if (is_uint ? *unit && strcasecmp(unit, "u") != 0 : !fx_unit_apply(&number, unit)) {
        fx_lex_bad(parser, fx_format(parser->arena, "`%s` is not a unit", unit),
                   strcasecmp(unit, "f") == 0 ? "a float needs no suffix: write 1.0"
                                              : "the units are s, ms and deg");
    } else if (number > (is_uint ? UINT32_MAX : 1.7e308)) {
        fx_lex_bad(parser, "this number is too large", NULL);
    } else {
        FxToken *token = fx_lex_token(parser, FX_TOKEN_NUMBER);
        const bool is_int = !text[digits] && number <= INT32_MAX;
        token->number = number;
        token->notation = is_uint ? FX_AS_UINT : is_int ? FX_AS_INT : FX_AS_FLOAT;
    }
}

void fx_lex_color(FxParser *parser) {
    const uint32_t digits = matched_length(parser) - 1;
    if ((digits != 6 && digits != 8) ||
        strspn(matched(parser) + 1, "0123456789abcdefABCDEF") != digits) {
        fx_lex_bad(parser, "a colour is # and six or eight hexadecimal digits",
                   digits ? "write it as #b4e2ff, or #b4e2ff80 with opacity"
                          : "a comment starts with //");
        return;
    }
    const unsigned long channels = strtoul(matched(parser) + 1, NULL, 16);
    fx_lex_token(parser, FX_TOKEN_COLOR)->number =
        (double)(digits == 6 ? channels << 8 | 0xff : channels);
}

void fx_lex_string(FxParser *parser) {
    static const char escapes[] = "\"\\nt";
    static const char meanings[] = "\"\\\n\t";
    if (!fx_utf8_is_valid(matched(parser), matched_length(parser))) {
        fx_lex_bad(parser, "this text is not UTF-8", FX_NOT_UTF8_HELP);
        return;
    }
    FxText text = fx_text(parser->arena);
    const char *end = matched(parser) + matched_length(parser) - 1;
    for (const char *at = matched(parser) + 1; at < end; at++) {
        const char *escape = *at == '\\' && at[1] ? strchr(escapes, at[1]) : NULL;
        if (!*at || (*at == '\\' && !escape)) {
            fx_lex_bad(parser,
                       *at ? "this text has an unknown escape" : "this text has a zero byte",
                       "the escapes are \\\", \\\\, \\n and \\t; paths are written with /");
            return;
        }
        fx_text_append(&text, escape ? &meanings[escape - escapes] : at, 1);
        at += escape != NULL;
    }
    fx_lex_token(parser, FX_TOKEN_STRING)->name = fx_name(parser->names, text.data);
}
