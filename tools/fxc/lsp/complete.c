/* Completion. All that may stand at a place is offered, likeliest first, and the editor filters. */
#include "compiler/frontend/expand/types.h"
#include "generated/parser.h"
#include "tools/fxc/lsp/answers.h"

#include <string.h>

/* The protocol's CompletionItemKind. */
typedef enum {
    KIND_FUNCTION = 3,
    KIND_FIELD = 5,
    KIND_VARIABLE = 6,
    KIND_MODULE = 9,
    KIND_PROPERTY = 10,
    KIND_KEYWORD = 14,
    KIND_FOLDER = 19,
    KIND_CHOICE = 20,
    KIND_TYPE = 22,
} Kind;

typedef enum {
    RANK_PARAMETER,
    RANK_FITTING, /* it has the type that is wanted */
    RANK_OWN,
    RANK_LIBRARY,
} Rank;

typedef struct {
    FxArena *arena;
    const FxCursor *cursor;
    FxJson *json;
    uint32_t count;
} Offers;

/* `syntax` describes it, and may be null. */
static void offer(Offers *offers, const char *label, Kind kind, Rank rank, const FxSyntax *syntax) {
    FxJson *json = offers->json;
    fx_json_open(json, NULL, '{');
    fx_json_string(json, "label", label);
    fx_json_number(json, "kind", kind);
    fx_json_string(json, "sortText", fx_format(offers->arena, "%d%06u", rank, offers->count++));
    if (kind == KIND_PROPERTY && offers->cursor->following != ':')
        fx_json_string(json, "insertText", fx_format(offers->arena, "%s: ", label));
    if (syntax)
        fx_markdown_write(json, "documentation", fx_describe(offers->arena, syntax));
    if (syntax && syntax->type)
        fx_json_string(json, "detail", fx_type_describe(offers->arena, syntax->type));
    fx_json_close(json, '}');
}

static void offer_words(Offers *offers, const char *words, Kind kind, Rank rank) {
    for (size_t length; *words; words += length + (words[length] == ' ')) {
        length = strcspn(words, " ");
        offer(offers, fx_arena_string(offers->arena, words, length), kind, rank, NULL);
    }
}

static bool names_type(const FxSyntax *type, const FxName *name) {
    for (uint32_t i = 0; type && i < type->items.count; i++) {
        const FxSyntax *choice = type->items.items[i];
        if (choice->kind == FX_SYNTAX_LIST ? names_type(choice->items.items[0], name)
                                           : choice->name == name)
            return true;
    }
    return false;
}

/* Whether a function's result is written as a record that a type takes. */
static bool gives(const FxSyntax *function, const FxSyntax *type) {
    const FxSyntax *result = function->type ? function->type->items.items[0] : NULL;
    return result && result->kind == FX_SYNTAX_NAME && names_type(type, result->name);
}

static bool is_given(const FxCursor *cursor, const FxName *name) {
    for (uint32_t i = 0; i < cursor->labels.count; i++)
        if (cursor->labels.items[i] == name)
            return true;
    return false;
}

static void offer_parameters(Offers *offers) {
    const FxCursor *cursor = offers->cursor;
    const FxSyntax *callee = cursor->callee;
    const uint32_t unnamed = cursor->position - cursor->labels.count;
    for (uint32_t i = 0, skipped = 0; i < callee->items.count; i++) {
        const FxSyntax *parameter = callee->items.items[i];
        const FxTypeName *type = fx_sole_type(parameter->type);
        if (type && type->class >= FX_TYPE_REST)
            skipped = unnamed;
        else if (skipped++ >= unnamed && !is_given(cursor, parameter->name))
            offer(offers, parameter->name->text, KIND_PROPERTY, RANK_PARAMETER, parameter);
    }
    for (uint32_t i = 0; i < cursor->loader->declarations.count; i++) {
        const FxSyntax *modifier = cursor->loader->declarations.items[i];
        if (modifier->flags & FX_IS_MODIFIER && modifier->items.count == 2 &&
            fx_cursor_parameter(cursor, modifier->name) == modifier &&
            gives(callee, modifier->items.items[0]->type) && !is_given(cursor, modifier->name))
            offer(offers, modifier->name->text, KIND_PROPERTY, RANK_PARAMETER, modifier);
    }
}

static void offer_choices_of(Offers *offers, const FxSyntax *declared, const char *dot) {
    const FxSyntax *type = declared ? declared->type : NULL;
    for (uint32_t i = 0; type && i < type->items.count; i++)
        if (type->items.items[i]->kind == FX_SYNTAX_ENUM)
            offer(offers, fx_format(offers->arena, "%s%s", dot, type->items.items[i]->name->text),
                  KIND_CHOICE, RANK_FITTING, NULL);
}

/* Those of the name that it is compared with, or else of the parameter that it is for. */
static void offer_choices(Offers *offers) {
    const FxCursor *cursor = offers->cursor;
    const FxToken *dot = cursor->word - 1;
    if (dot[-1].kind != FX_TOKEN_EQUALITY || dot[-2].kind != FX_TOKEN_NAME) {
        offer_choices_of(offers, cursor->parameter, "");
        return;
    }
    FxModule *module = dot[-3].kind == '.' ? fx_cursor_module(cursor, dot - 4) : NULL;
    if (module) {
        offer_choices_of(offers, fx_find_member(module, dot[-2].name, FX_VALUE_NAME), "");
        return;
    }
    const FxLocal *local = fx_cursor_local(cursor, dot[-2].name);
    if (!local) {
        offer_choices_of(offers, fx_find(cursor->loader->root->module, dot[-2].name, FX_VALUE_NAME),
                         "");
        return;
    }
    for (const FxToken *token = local->token + 1;
         token + 2 < dot && (token->kind == ':' || token->kind == '|');
         token += token[1].kind == '.' ? 3 : 2)
        if (token[1].kind == '.' && token[2].name)
            offer(offers, token[2].name->text, KIND_CHOICE, RANK_FITTING, NULL);
}

static void offer_members(Offers *offers) {
    const FxSubject subject = fx_cursor_subject(offers->cursor);
    for (uint32_t i = 0; subject.record && i < subject.record->items.count; i++) {
        const FxSyntax *field = subject.record->items.items[i];
        offer(offers, field->name->text, KIND_FIELD, RANK_FITTING, field);
    }
    for (uint32_t i = 0; subject.width > 1 && i < subject.width; i++)
        offer(offers, fx_format(offers->arena, "%c", (subject.is_color ? "rgba" : "xyzw")[i]),
              KIND_FIELD, RANK_FITTING, NULL);
}

static void offer_declaration(Offers *offers, const FxSyntax *declaration) {
    const FxCursor *cursor = offers->cursor;
    if (cursor->is_in_type && declaration->kind != FX_SYNTAX_RECORD)
        return;
    const Rank rank = cursor->parameter && gives(declaration, cursor->parameter->type)
                          ? RANK_FITTING
                      : declaration->span.source->origin == FX_FROM_USER ? RANK_OWN
                                                                         : RANK_LIBRARY;
    const Kind kind = declaration->kind == FX_SYNTAX_RECORD     ? KIND_TYPE
                      : declaration->kind == FX_SYNTAX_FUNCTION ? KIND_FUNCTION
                                                                : KIND_VARIABLE;
    offer(offers, declaration->name->text, kind, rank, declaration);
}

/* Those that the file can write with no module's name, and the names of its modules. */
static void offer_declarations(Offers *offers) {
    const FxLoader *loader = offers->cursor->loader;
    const FxModule *file = loader->root->module;
    for (uint32_t i = 0; i < loader->declarations.count; i++) {
        const FxSyntax *declaration = loader->declarations.items[i];
        if (declaration->name && !(declaration->flags & FX_IS_MODIFIER) &&
            fx_find(file, declaration->name, fx_name_kind(declaration)) == declaration)
            offer_declaration(offers, declaration);
    }
    for (uint32_t i = 0; i < file->bindings.count; i++)
        if (file->bindings.items[i]->module)
            offer(offers, file->bindings.items[i]->name->text, KIND_MODULE, RANK_OWN, NULL);
}

/* After a dot there are also the members of any value that the module's name hides. */
static void offer_exported(Offers *offers) {
    const FxCursor *cursor = offers->cursor;
    const bool is_chosen = cursor->word[-1].kind != '.';
    const FxSyntaxList members = cursor->module ? fx_members(cursor->module) : (FxSyntaxList){0};
    for (uint32_t i = 0; i < members.count; i++)
        if (is_chosen ? !is_given(cursor, members.items[i]->name)
                      : !(members.items[i]->flags & FX_IS_MODIFIER))
            offer_declaration(offers, members.items[i]);
    if (!is_chosen && !cursor->is_in_type)
        offer_members(offers);
}

static void offer_paths(Offers *offers) {
    const FxCursor *cursor = offers->cursor;
    if (!cursor->folder)
        return;
    if (!*cursor->folder)
        offer(offers, "std", KIND_FOLDER, RANK_FITTING, NULL);
    const FxPaths words = fx_library_folder(cursor->loader, cursor->folder);
    for (uint32_t i = 0; i < words.count; i++)
        offer(offers, words.items[i], strchr(cursor->folder, '.') ? KIND_MODULE : KIND_FOLDER,
              RANK_FITTING, NULL);
}

static void offer_values(Offers *offers) {
    const FxCursor *cursor = offers->cursor;
    offer_choices_of(offers, cursor->parameter, ".");
    for (uint32_t i = cursor->locals.count; i-- > 0;) {
        const FxLocal *local = &cursor->locals.items[i];
        if (fx_cursor_local(cursor, local->token->name) == local)
            offer(offers, local->token->name->text, KIND_VARIABLE, RANK_OWN, NULL);
    }
    offer_declarations(offers);
    offer_words(offers, "true false none", KIND_KEYWORD, RANK_LIBRARY);
}

static bool takes_keys(const FxSyntax *callee) {
    const FxTypeName *type =
        callee && callee->items.count ? fx_sole_type(callee->items.items[0]->type) : NULL;
    return type && type->class == FX_TYPE_KEYED;
}

void fx_answer_completion(const FxQuestion *question, FxJson *json) {
    const FxCursor cursor = fx_cursor_at(question->loader, question->offset);
    Offers offers = {question->loader->arena, &cursor, json, 0};
    fx_json_open(json, "result", '[');
    switch (cursor.role) {
    case FX_WORD_NOWHERE:
    case FX_WORD_NEW_NAME:
        break;
    case FX_WORD_DECLARATION:
        offer_words(&offers, "param fn import record private", KIND_KEYWORD, RANK_OWN);
        break;
    case FX_WORD_TYPE:
        for (const FxTypeName *type = fx_type_names; type->name; type++)
            offer(&offers, type->name, KIND_TYPE, RANK_FITTING, NULL);
        offer_declarations(&offers);
        break;
    case FX_WORD_STATEMENT:
        offer_words(&offers, "let var if else for return break continue yield", KIND_KEYWORD,
                    RANK_OWN);
        offer_values(&offers);
        break;
    case FX_WORD_ARGUMENT:
        if (cursor.callee)
            offer_parameters(&offers);
        if (!cursor.labels.count)
            offer_values(&offers);
        break;
    case FX_WORD_EASE:
        if (takes_keys(cursor.callee))
            offer_words(&offers, "ease_in ease_out ease_in_out handles", KIND_CHOICE, RANK_FITTING);
        break;
    case FX_WORD_CHOICE:
        offer_choices(&offers);
        break;
    case FX_WORD_MEMBER:
        offer_members(&offers);
        break;
    case FX_WORD_PATH:
        offer_paths(&offers);
        break;
    case FX_WORD_EXPORTED:
        offer_exported(&offers);
        break;
    case FX_WORD_VALUE:
        offer_values(&offers);
        break;
    }
    fx_json_close(json, ']');
}
