#include "tools/fxc/lsp/cursor.h"

#include "compiler/frontend/expand/expander.h"
#include "generated/parser.h"

#include <ctype.h>
#include <string.h>

typedef struct {
    const FxToken *opener; /* null for the declaration itself */
    const FxToken *item;   /* the first token of its latest item or statement */
    uint32_t position;
    uint32_t first_label;
    bool declares; /* it holds parameters */
    bool is_in_type;
} Nest;

typedef FX_LIST(Nest) Nests;

static bool is_word_character(char character) {
    return isalnum((unsigned char)character) || character == '_';
}

/* The tokens of the declaration that holds the word, up to the word, with a new line on each side.
 */
static FxTokens tokens_up_to(FxLoader *loader, FxSpan word) {
    FxSource *before = fx_arena_copy(loader->arena, word.source, 1, sizeof *before);
    before->text = fx_format(loader->arena, "%.*s%s", (int)word.end, word.source->text,
                             word.start == word.end ? "x" : "");
    before->size = (uint32_t)strlen(before->text);
    const FxTokens all = fx_split(&loader->names, (FxSpan){before, 0, before->size});
    uint32_t first = all.count ? all.count - 1 : 0;
    while (first && all.items[first - 1].span.source)
        first--;
    FxTokens tokens = {0};
    FX_PUSH(loader->arena, tokens, (FxToken){.kind = FX_TOKEN_NEWLINE});
    for (uint32_t i = first; i < all.count; i++)
        FX_PUSH(loader->arena, tokens, all.items[i]);
    return tokens;
}

static bool opens_parameters(const FxToken *opener) {
    if (opener->kind != '(' || opener[-1].kind != FX_TOKEN_NAME)
        return opener->kind == '(' && opener[-1].kind == FX_TOKEN_FN;
    return opener[-2].kind == FX_TOKEN_FN ||
           (opener[-2].kind == FX_TOKEN_NAME && strcmp(opener[-2].name->text, "record") == 0);
}

static void forget_locals(FxCursor *cursor, uint32_t depth, bool even_variables) {
    for (; cursor->locals.count; cursor->locals.count--) {
        const FxLocal *last = &cursor->locals.items[cursor->locals.count - 1];
        if (last->depth < depth || (last->is_variable && !even_variables))
            return;
    }
}

/* Only qualifiers come before a parameter's name. */
static bool names_parameter(const Nest *nest, const FxToken *token) {
    return nest->declares && (token == nest->item || (token == nest->item + 1 && token[-1].name)) &&
           !token[1].name;
}

static void pass_name(FxCursor *cursor, const Nest *nest, uint32_t depth, const FxToken *token) {
    FxArena *arena = cursor->loader->arena;
    const int before = token[-1].kind;
    if (before == FX_TOKEN_LET || before == FX_TOKEN_VAR || before == FX_TOKEN_FOR)
        FX_PUSH(arena, cursor->locals, (FxLocal){token, depth, before != FX_TOKEN_FOR});
    else if (names_parameter(nest, token))
        FX_PUSH(arena, cursor->locals, (FxLocal){token, depth - 1, false});
    else if (token == nest->item && token[1].kind == ':')
        FX_PUSH(arena, cursor->labels, token->name);
}

static void pass_token(FxCursor *cursor, Nests *nests, const FxToken *token) {
    const uint32_t depth = nests->count - 1;
    Nest *nest = &nests->items[depth];
    if (token->kind == FX_TOKEN_NAME) {
        pass_name(cursor, nest, depth, token);
    } else if (fx_is_opener(token->kind)) {
        nest->is_in_type &= token->kind == '[';
        const Nest inner = {
            token, token + 1, 0, cursor->labels.count, opens_parameters(token), nest->is_in_type};
        FX_PUSH(cursor->loader->arena, *nests, inner);
    } else if (fx_is_closer(token->kind) && depth) {
        forget_locals(cursor, depth, true);
        cursor->labels.count = nest->first_label;
        nests->count--;
    } else if (token->kind == ',' || token->kind == FX_TOKEN_NEWLINE) {
        forget_locals(cursor, depth, false);
        nest->item = token + 1;
        nest->position++;
        nest->is_in_type = false;
    } else if (token->kind == ':' || token->kind == FX_TOKEN_ARROW) {
        const int first = nest->item->kind;
        const bool is_annotation =
            token == nest->item + 2 &&
            (first == FX_TOKEN_LET || first == FX_TOKEN_VAR || first == FX_TOKEN_PARAM);
        nest->is_in_type =
            token->kind != ':' || is_annotation || (nest->declares && token <= nest->item + 2);
    } else if (token->kind == '=' || token->kind == FX_TOKEN_GIVES || token->kind == FX_TOKEN_IN) {
        nest->is_in_type = false;
    }
}

FxSyntax *fx_parameter_named(const FxSyntax *function, const FxName *name) {
    for (uint32_t i = 0; function && i < function->items.count; i++)
        if (function->items.items[i]->name == name)
            return function->items.items[i];
    return NULL;
}

FxSyntax *fx_cursor_parameter(const FxCursor *cursor, const FxName *name) {
    FxSyntax *own = fx_parameter_named(cursor->callee, name);
    return own ? own : fx_find_modifier_in(cursor->loader->root->module, cursor->callee, name);
}

FxModule *fx_cursor_module(const FxCursor *cursor, const FxToken *word) {
    return word->kind == FX_TOKEN_NAME && word[-1].kind != '.' &&
                   !fx_cursor_local(cursor, word->name)
               ? fx_find_module(cursor->loader->root->module, word->name)
               : NULL;
}

/* What a word means, alone or after a module's dot. */
static FxSyntax *find_at(const FxCursor *cursor, const FxToken *word, FxNameKind kind) {
    if (word[-1].kind != '.')
        return fx_find(cursor->loader->root->module, word->name, kind);
    FxModule *module = fx_cursor_module(cursor, word - 2);
    return module ? fx_find_member(module, word->name, kind) : NULL;
}

/* Lists and vectors are part of an argument, but a function's body is not. */
static const Nest *find_call(FxCursor *cursor, const Nests *nests) {
    const Nest *nest = &nests->items[nests->count - 1];
    while (nest->opener && nest->opener->kind != '{' && !nest->declares &&
           !(nest->opener->kind == '(' && nest->opener[-1].kind == FX_TOKEN_NAME))
        nest--;
    if (!nest->opener || nest->opener->kind != '(' || nest->declares)
        return NULL;
    cursor->callee = find_at(cursor, nest->opener - 1, FX_FUNCTION_NAME);
    cursor->position = nest->position;
    if (nest->first_label)
        cursor->labels.items += nest->first_label;
    cursor->labels.count -= nest->first_label;
    if (nest->item->kind == FX_TOKEN_NAME && nest->item[1].kind == ':')
        cursor->parameter = fx_cursor_parameter(cursor, nest->item->name);
    else if (cursor->callee && !cursor->labels.count &&
             nest->position < cursor->callee->items.count)
        cursor->parameter = cursor->callee->items.items[nest->position];
    return nest;
}

static FxWordRole role_of(const FxToken *word, const Nest *nest, const Nest *call) {
    const int before = word[-1].kind;
    if (before == '.')
        return fx_ends_value(word[-2].kind) ? FX_WORD_MEMBER : FX_WORD_CHOICE;
    if (nest->is_in_type)
        return FX_WORD_TYPE;
    if (before == FX_TOKEN_LET || before == FX_TOKEN_VAR || before == FX_TOKEN_FOR ||
        before == FX_TOKEN_FN || before == FX_TOKEN_PARAM || names_parameter(nest, word))
        return FX_WORD_NEW_NAME;
    if (word != nest->item)
        return nest == call && fx_ends_value(before) ? FX_WORD_EASE : FX_WORD_VALUE;
    if (!nest->opener || nest->opener->kind == '{')
        return nest->opener ? FX_WORD_STATEMENT : FX_WORD_DECLARATION;
    return nest == call ? FX_WORD_ARGUMENT : FX_WORD_VALUE;
}

/* `first` is the token after `import`. */
static void place_in_import(FxCursor *cursor, const FxToken *first) {
    FxLoader *loader = cursor->loader;
    FxText path = fx_text(loader->arena);
    const FxToken *token = first;
    for (; token < cursor->word && token->name && token[1].kind == '.'; token += 2)
        fx_text_print(&path, "%s%s", path.size ? "." : "", token->name->text);
    cursor->role = FX_WORD_PATH;
    cursor->folder = token == cursor->word ? path.data : NULL;
    if (token >= cursor->word || !token->name || token[1].kind != '(')
        return;
    cursor->role = FX_WORD_EXPORTED;
    fx_text_print(&path, ".%s", token->name->text);
    cursor->module = fx_library_module(loader, fx_name(&loader->names, path.data));
    const FxSyntaxList *imports = &loader->root->module->imports;
    for (uint32_t i = 0; first->kind == FX_TOKEN_STRING && i < imports->count; i++)
        if (imports->items[i]->name == first->name)
            cursor->module = imports->items[i]->module;
    for (token += 2; token < cursor->word; token++)
        if (token->name)
            FX_PUSH(loader->arena, cursor->labels, token->name);
}

FxCursor fx_cursor_at(FxLoader *loader, uint32_t offset) {
    const char *text = loader->root->text;
    FxSpan span = {loader->root, offset, offset};
    while (span.start && is_word_character(text[span.start - 1]))
        span.start--;
    while (span.end < loader->root->size && is_word_character(text[span.end]))
        span.end++;
    FxCursor cursor = {.loader = loader,
                       .span = span,
                       .following = text[span.end + strspn(text + span.end, " \t")]};
    const FxTokens tokens = tokens_up_to(loader, span);
    if (tokens.count < 3)
        return cursor;
    cursor.word = &tokens.items[tokens.count - 2];
    const bool is_word = cursor.word->name && cursor.word->span.start == span.start;
    if (tokens.items[1].kind == FX_TOKEN_IMPORT && cursor.word > tokens.items + 1) {
        if (is_word && cursor.word->kind != FX_TOKEN_STRING)
            place_in_import(&cursor, tokens.items + 2);
        return cursor;
    }
    Nests nests = {0};
    FX_PUSH(loader->arena, nests, (Nest){.item = tokens.items + 1});
    for (const FxToken *token = tokens.items + 1; token <= cursor.word; token++)
        if (token < cursor.word || token->kind == FX_TOKEN_NAME)
            pass_token(&cursor, &nests, token);
    const Nest *call = find_call(&cursor, &nests);
    if (is_word)
        cursor.role = role_of(cursor.word, &nests.items[nests.count - 1], call);
    cursor.is_in_type = nests.items[nests.count - 1].is_in_type;
    cursor.module =
        cursor.role == FX_WORD_MEMBER ? fx_cursor_module(&cursor, cursor.word - 2) : NULL;
    cursor.role = cursor.module ? FX_WORD_EXPORTED : cursor.role;
    return cursor;
}

const FxLocal *fx_cursor_local(const FxCursor *cursor, const FxName *name) {
    for (uint32_t i = cursor->locals.count; i-- > 0;)
        if (cursor->locals.items[i].token->name == name)
            return &cursor->locals.items[i];
    return NULL;
}

static FxSubject subject_of_type(const FxTypeName *type, const FxSyntax *record) {
    if (type)
        return (FxSubject){.width = type->number.width, .is_color = type->number.is_color};
    return (FxSubject){.record = record && record->kind == FX_SYNTAX_RECORD ? record : NULL};
}

static FxSubject subject_of_node(const FxCursor *cursor, FxSyntax *node) {
    if (!node)
        return (FxSubject){0};
    FxExpander expander = fx_expander_new(cursor->loader);
    const FxValue *value = fx_expand_declaration(&expander, node);
    if (value->kind == FX_VALUE_NUMBER)
        return (FxSubject){.width = value->number.type.width,
                           .is_color = value->number.type.is_color};
    return (FxSubject){.record = value->kind == FX_VALUE_RECORD ? value->group.declaration : NULL};
}

/* A function is only checked when it is called, so a local's type is known only if it is written.
 */
static FxSubject subject_of_local(const FxCursor *cursor, const FxLocal *local) {
    const FxToken *after = local->token + 1;
    if ((after->kind != ':' && after->kind != FX_TOKEN_IN) || after[1].kind != FX_TOKEN_NAME)
        return (FxSubject){0};
    const FxToken *word = after[2].kind == '.' && after[3].name ? after + 3 : after + 1;
    const FxSyntax *named = find_at(cursor, word, FX_FUNCTION_NAME);
    if (after->kind == ':')
        return subject_of_type(word == after + 1 ? fx_type_named(word->name->text) : NULL, named);
    if (!named || strcmp(word->name->text, "neighbors") != 0)
        return (FxSubject){0};
    const FxName *particle = fx_name(&cursor->loader->names, "Particle");
    return subject_of_type(NULL, fx_find(cursor->loader->root->module, particle, FX_FUNCTION_NAME));
}

FxSubject fx_cursor_subject(const FxCursor *cursor) {
    const FxToken *token = cursor->word;
    while (token[-1].kind == '.' && token[-2].kind == FX_TOKEN_NAME)
        token -= 2;
    if (token == cursor->word || token[-1].kind == '.')
        return (FxSubject){0};
    if (token + 2 < cursor->word && find_at(cursor, token + 2, FX_VALUE_NAME))
        token += 2;
    const FxLocal *local = token[-1].kind == '.' ? NULL : fx_cursor_local(cursor, token->name);
    FxSubject subject = local ? subject_of_local(cursor, local)
                              : subject_of_node(cursor, find_at(cursor, token, FX_VALUE_NAME));
    for (token += 2; token < cursor->word; token += 2) {
        const FxSyntax *field = fx_parameter_named(subject.record, token->name);
        const FxSyntax *type = field && field->type ? field->type->items.items[0] : NULL;
        subject = type ? subject_of_type(type->type_name, type->declaration) : (FxSubject){0};
    }
    return subject;
}
