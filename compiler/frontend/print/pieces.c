#include "compiler/frontend/print/pieces.h"

#include "generated/parser.h"

#include <string.h>

/* The usual lengths of values. */
enum {
    OPERAND_ROOM = 2,
    ITEM_ROOM = 3,
    NAMED_ROOM = 5,
    COLOR_ROOM = 7,
    STRING_ROOM = 8
};

typedef struct {
    uint32_t opener;
    uint32_t questions; /* whose colons are still to come */
    bool has_comma;
} Nest;

typedef struct {
    FxArena *arena;
    const char *text;
    FxPieces pieces;
    FX_LIST(Nest) nests; /* the file, then the open brackets */
    uint32_t gap;
    bool starts_statement;
    bool is_in_import; /* whose bracket is no call */
} Reader;

static uint32_t operator_joint(int kind) {
    static const int loosest_first[] = {FX_TOKEN_OR,
                                        FX_TOKEN_AND,
                                        '|',
                                        '^',
                                        '&',
                                        FX_TOKEN_EQUALITY,
                                        FX_TOKEN_ORDER,
                                        FX_TOKEN_SHIFT,
                                        '+',
                                        FX_TOKEN_PRODUCT};
    for (uint32_t i = 0; i < FX_COUNT_OF(loosest_first); i++)
        if (loosest_first[i] == (kind == '-' ? '+' : kind))
            return FX_JOINT_OPERATOR + i;
    return FX_JOINT_NONE;
}

static uint32_t joint_of(Nest *nest, int kind, bool follows_value) {
    switch (kind) {
    case '=':
    case FX_TOKEN_UPDATE:
        return FX_JOINT_LEAD;
    case FX_TOKEN_GIVES:
        return nest->questions ? FX_JOINT_NONE : FX_JOINT_LEAD;
    case '?':
        nest->questions++;
        return FX_JOINT_THEN;
    case ':':
        if (!nest->questions)
            return FX_JOINT_LEAD;
        nest->questions--;
        return FX_JOINT_OTHERWISE;
    case FX_TOKEN_DOTS:
        return FX_JOINT_RANGE;
    case FX_TOKEN_IN:
    case FX_TOKEN_IF:
        return follows_value ? FX_JOINT_CLAUSE : FX_JOINT_NONE;
    default:
        return follows_value ? operator_joint(kind) : FX_JOINT_NONE;
    }
}

static bool is_prefix(const FxPiece *piece) {
    return piece->kind == FX_TOKEN_PREFIX ||
           ((piece->kind == '-' || piece->kind == '+') && piece->joint == FX_JOINT_NONE);
}

static bool is_spaced(const char *text, const FxPiece *last, const FxPiece *piece) {
    if (piece->kind == '.' && last->kind == FX_TOKEN_NUMBER)
        return true; /* or the dot would be read as the number's */
    if (piece->kind == FX_TOKEN_DOTS && last->kind == FX_TOKEN_NUMBER)
        return text[last->end - 1] == '.'; /* or the number's would be read as the range's */
    if (piece->kind == last->kind && (piece->kind == '-' || piece->kind == '+'))
        return true; /* or they would be taken for C's `--` and `++` */
    return !(fx_is_opener(last->kind) || is_prefix(last) || last->kind == '.' ||
             last->kind == FX_TOKEN_DOTS || piece->kind == FX_TOKEN_DOTS ||
             fx_is_closer(piece->kind) || piece->kind == ',' || piece->is_postfix ||
             (piece->kind == ':' && piece->joint == FX_JOINT_LEAD));
}

/* A comment before a comma is left in the gap, so that it comes out after it. */
static void add_piece(Reader *reader, int kind, uint32_t start, uint32_t end) {
    const FxPiece none = {0};
    const FxPiece *last =
        reader->starts_statement ? &none : &reader->pieces.items[reader->pieces.count - 1];
    const bool follows_value = fx_ends_value(last->kind);
    if (reader->starts_statement)
        reader->is_in_import = kind == FX_TOKEN_IMPORT;
    FxPiece piece = {
        .kind = kind,
        .gap = kind == ',' ? start : reader->gap,
        .start = start,
        .end = end,
        .joint = joint_of(&reader->nests.items[reader->nests.count - 1], kind, follows_value),
        .starts_statement = reader->starts_statement && kind != '}',
        .is_postfix = (follows_value && (kind == '.' || (fx_is_opener(kind) && kind != '{' &&
                                                         !reader->is_in_import))) ||
                      (last->kind == FX_TOKEN_FN && kind == '('),
    };
    piece.is_spaced = last->kind && is_spaced(reader->text, last, &piece);
    piece.has_comment = memchr(reader->text + piece.gap, '/', start - piece.gap) != NULL;
    reader->pieces.items[reader->pieces.count++] = piece;
    reader->gap = kind == ',' ? reader->gap : end;
    reader->starts_statement = kind == '{';
}

/* A comma would make a vector of (x), and is not allowed in the type [T]. */
static bool takes_last_comma(const Reader *reader, const Nest *nest) {
    const FxPiece *opener = &reader->pieces.items[nest->opener];
    const FxPiece *last = &reader->pieces.items[reader->pieces.count - 1];
    if (opener->kind == '{' || opener == last || opener[1].kind == FX_TOKEN_FOR)
        return false;
    if (nest->has_comma || opener->kind == '(')
        return nest->has_comma || opener->is_postfix || reader->is_in_import;
    return !opener->is_postfix && (last->kind == ')' || last->kind == '}');
}

static void read_token(Reader *reader, const FxToken *token) {
    Nest *nest = &reader->nests.items[reader->nests.count - 1];
    const FxSpan span = token->span;
    if (token->kind == FX_TOKEN_NEWLINE) {
        reader->starts_statement = true;
        return;
    }
    if (token->kind == ',' && fx_is_closer(token[1].kind))
        return;
    nest->has_comma |= token->kind == ',';
    if (fx_is_closer(token->kind) && takes_last_comma(reader, nest))
        add_piece(reader, ',', span.start, span.start);
    add_piece(reader, token->kind, span.start, span.end);
    const uint32_t added = reader->pieces.count - 1;
    if (fx_is_closer(token->kind)) {
        reader->pieces.items[added].partner = nest->opener;
        reader->pieces.items[nest->opener].partner = added;
        reader->nests.count--;
    } else if (fx_is_opener(token->kind)) {
        FX_PUSH(reader->arena, reader->nests, (Nest){.opener = added});
    }
}

/* 0 for what is no value. Numbers, truths and `none` may all replace each other, and a sign is
 * part of its number. No value comes first in a file, or last among the pieces. */
static uint32_t usual_length(const FxPiece *piece) {
    switch (piece->kind) {
    case FX_TOKEN_COLOR:
        return COLOR_ROOM;
    case FX_TOKEN_STRING:
        return STRING_ROOM;
    case FX_TOKEN_NAME:
        return !piece->starts_statement && piece[-1].kind == '.' && !piece[-1].is_postfix
                   ? NAMED_ROOM + 1
                   : 0;
    case FX_TOKEN_NUMBER:
    case FX_TOKEN_TRUE:
    case FX_TOKEN_FALSE:
    case FX_TOKEN_NONE: {
        const FxPiece *before = is_prefix(&piece[-1]) ? &piece[-2] : &piece[-1];
        if ((before->joint != FX_JOINT_LEAD && before->joint != FX_JOINT_NONE) ||
            (piece[1].joint > FX_JOINT_CLAUSE && piece[1].joint != FX_JOINT_NONE))
            return OPERAND_ROOM;
        return before->joint == FX_JOINT_LEAD && piece[1].joint != FX_JOINT_LEAD ? NAMED_ROOM
                                                                                 : ITEM_ROOM;
    }
    default:
        return 0;
    }
}

static void measure(const Reader *reader) {
    FxPiece *piece = reader->pieces.items;
    for (; piece->kind; piece++) {
        const uint32_t length =
            fx_utf8_count(reader->text + piece->start, piece->end - piece->start);
        const uint32_t usual = usual_length(piece);
        const bool is_sign =
            piece->kind == '-' && is_prefix(piece) && piece[1].kind == FX_TOKEN_NUMBER;
        const FxRoom before = piece->before;
        piece[1].before = (FxRoom){
            .actual = before.actual + piece->is_spaced + length,
            .nominal = before.nominal + piece->is_spaced + (usual || is_sign ? usual : length),
            .values = before.values + (usual != 0),
            .breaks = before.breaks + (piece->has_comment || piece->starts_statement),
        };
    }
}

FxPieces fx_pieces(FxNames *names, const FxSource *source) {
    const FxTokens tokens = fx_split(names, (FxSpan){source, 0, source->size});
    Reader reader = {.arena = names->arena, .text = source->text, .starts_statement = true};
    /* A closing bracket may bring a comma with it, and the end of the file is a piece too. */
    reader.pieces.items = FX_NEW(reader.arena, FxPiece, tokens.count + tokens.count / 2 + 1);
    FX_PUSH(reader.arena, reader.nests, (Nest){0});
    for (uint32_t i = 0; i < tokens.count; i++)
        read_token(&reader, &tokens.items[i]);
    add_piece(&reader, 0, source->size, source->size);
    measure(&reader);
    return reader.pieces;
}
