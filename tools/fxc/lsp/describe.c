/* What a word means and where it is declared: hover, definition, signature help and the outline. */
#include "compiler/frontend/expand/expander.h"
#include "compiler/frontend/print/reference.h"
#include "tools/fxc/lsp/answers.h"

#include <string.h>

enum {
    SIGNATURE_WIDTH = 80,
    LONGEST_QUOTED = 400,
    /* The protocol's SymbolKind. */
    SYMBOL_FUNCTION = 12,
    SYMBOL_VARIABLE = 13,
    SYMBOL_CONSTANT = 14,
    SYMBOL_STRUCT = 23,
};

static const char *quoted(FxArena *arena, FxSpan span) {
    const uint32_t size = span.end - span.start;
    const char *text = span.source->text + span.start;
    if (size <= LONGEST_QUOTED)
        return fx_arena_string(arena, text, size);
    const char *last_break = memrchr(text, '\n', LONGEST_QUOTED);
    return fx_format(arena, "%.*s\n    ...", last_break ? (int)(last_break - text) : LONGEST_QUOTED,
                     text);
}

FxDescription fx_describe(FxArena *arena, const FxSyntax *syntax) {
    if (fx_declares_function(syntax)) {
        const FxReferenceEntry entry = fx_reference_function(arena, syntax);
        return (FxDescription){fx_reference_signature(arena, &entry, SIGNATURE_WIDTH), syntax->doc};
    }
    if (syntax->kind == FX_SYNTAX_PARAMETER) {
        const FxReferenceParameter parameter = fx_reference_parameter(arena, syntax);
        return (FxDescription){fx_reference_parameter_text(arena, &parameter), parameter.note};
    }
    const bool is_own = syntax->span.source->origin == FX_FROM_USER;
    return (FxDescription){is_own ? quoted(arena, syntax->span) : syntax->name->text, syntax->doc};
}

void fx_markdown_write(FxJson *json, const char *key, FxDescription description) {
    fx_json_open(json, key, '{');
    fx_json_string(json, "kind", "markdown");
    fx_json_string(json, "value",
                   fx_format(json->text.arena, "```fx\n%s\n```%s%s", description.code,
                             description.doc ? "\n\n" : "",
                             description.doc ? description.doc : ""));
    fx_json_close(json, '}');
}

/* A local, a declaration or a module; or none of them. */
typedef struct {
    const FxLocal *local;
    FxSyntax *syntax;
    const FxModule *module;
} Meaning;

static const FxModule *imported_at(const FxCursor *cursor) {
    const FxSyntaxList *imports = &cursor->loader->root->module->imports;
    for (uint32_t i = 0; i < imports->count; i++)
        if (cursor->span.start >= imports->items[i]->span.start &&
            cursor->span.start <= imports->items[i]->span.end)
            return imports->items[i]->module;
    return NULL;
}

static FxSyntax *field_at(const FxCursor *cursor) {
    return fx_parameter_named(fx_cursor_subject(cursor).record, cursor->word->name);
}

static FxSyntax *exported_at(const FxCursor *cursor) {
    if (!cursor->module)
        return NULL;
    const FxName *name = cursor->word->name;
    const FxNameKind kind =
        cursor->following == '(' || cursor->is_in_type ? FX_FUNCTION_NAME : FX_VALUE_NAME;
    FxSyntax *found = fx_find_member(cursor->module, name, kind);
    found = found ? found : field_at(cursor);
    return found ? found : fx_find_member(cursor->module, name, !kind);
}

static Meaning meaning_of(const FxCursor *cursor) {
    if (cursor->role == FX_WORD_EXPORTED && cursor->span.start < cursor->span.end)
        return (Meaning){.syntax = exported_at(cursor)};
    if (imported_at(cursor) || cursor->role == FX_WORD_NOWHERE || cursor->role == FX_WORD_PATH ||
        cursor->span.start == cursor->span.end)
        return (Meaning){.module = imported_at(cursor)};
    const FxName *name = cursor->word->name;
    if (cursor->role == FX_WORD_CHOICE)
        return (Meaning){.syntax = cursor->parameter};
    if (cursor->role == FX_WORD_MEMBER)
        return (Meaning){.syntax = field_at(cursor)};
    if (cursor->role == FX_WORD_ARGUMENT && cursor->following == ':')
        return (Meaning){.syntax = fx_cursor_parameter(cursor, name)};
    if (cursor->following == '.' && fx_cursor_module(cursor, cursor->word))
        return (Meaning){.module = fx_cursor_module(cursor, cursor->word)};
    FxSyntax *function = fx_find(cursor->loader->root->module, name, FX_FUNCTION_NAME);
    FxSyntax *value = fx_find(cursor->loader->root->module, name, FX_VALUE_NAME);
    if (cursor->role == FX_WORD_TYPE || (function && cursor->following == '('))
        return (Meaning){.syntax = function};
    const FxLocal *local = fx_cursor_local(cursor, name);
    return (Meaning){.local = local, .syntax = local ? NULL : value ? value : function};
}

/* Its opening comment says what it is for. */
static FxDescription describe_module(const FxCursor *cursor, const FxModule *module) {
    FxArena *arena = cursor->loader->arena;
    FxText doc = fx_text(arena);
    for (const char *line = module->source->text; strspn(line, "/") == 2;) {
        line += strspn(line, "/ ");
        const size_t length = strcspn(line, "\n");
        fx_text_print(&doc, "%s%.*s", doc.size ? "\n" : "", (int)length, line);
        line += length + (line[length] == '\n');
    }
    return (FxDescription){
        fx_format(arena, "import %s", fx_import_spelling(cursor->loader->root->module, module)),
        doc.size ? doc.data : NULL};
}

static FxDescription describe_local(const FxCursor *cursor, const FxLocal *local) {
    FxSpan line = {cursor->loader->root, local->token->span.start, 0};
    const char *text = line.source->text;
    line.start = fx_source_place(line.source, line.start).line_start;
    line.start += (uint32_t)strspn(text + line.start, " \t");
    line.end = line.start + (uint32_t)strcspn(text + line.start, "\n");
    return (FxDescription){quoted(cursor->loader->arena, line), NULL};
}

/* A node's type is only known by expanding it. A parameter is mostly explained by its function. */
static FxDescription describe_fully(const FxCursor *cursor, FxSyntax *syntax) {
    FxArena *arena = cursor->loader->arena;
    FxDescription description = fx_describe(arena, syntax);
    const char *more =
        cursor->role != FX_WORD_MEMBER && cursor->role != FX_WORD_EXPORTED && cursor->callee
            ? cursor->callee->doc
            : NULL;
    if (syntax->kind == FX_SYNTAX_PARAMETER && more)
        description.doc =
            description.doc ? fx_format(arena, "%s\n\n%s", description.doc, more) : more;
    if (!fx_declares_value(syntax))
        return description;
    FxExpander expander = fx_expander_new(cursor->loader);
    const FxValue *value = fx_expand_declaration(&expander, syntax);
    const bool is_own = syntax->span.source->origin == FX_FROM_USER;
    if (!fx_is_poison(value))
        description.code =
            fx_format(arena, "%s: %s%s%s", syntax->name->text, fx_value_type_name(value),
                      is_own ? "\n\n" : "", is_own ? description.code : "");
    return description;
}

void fx_answer_hover(const FxQuestion *question, FxJson *json) {
    const FxCursor cursor = fx_cursor_at(question->loader, question->offset);
    const Meaning meaning = meaning_of(&cursor);
    if (!meaning.local && !meaning.syntax && !meaning.module) {
        fx_json_string(json, "result", NULL);
        return;
    }
    fx_json_open(json, "result", '{');
    fx_markdown_write(json, "contents",
                      meaning.local    ? describe_local(&cursor, meaning.local)
                      : meaning.module ? describe_module(&cursor, meaning.module)
                                       : describe_fully(&cursor, meaning.syntax));
    fx_span_write(json, "range", cursor.span);
    fx_json_close(json, '}');
}

void fx_answer_definition(const FxQuestion *question, FxJson *json) {
    FxLoader *loader = question->loader;
    const FxCursor cursor = fx_cursor_at(loader, question->offset);
    const Meaning meaning = meaning_of(&cursor);
    const FxSpan span = meaning.local ? meaning.local->token->span
                        : meaning.syntax
                            ? meaning.syntax->name_span
                            : (FxSpan){.source = meaning.module ? meaning.module->source : NULL};
    const char *uri =
        span.source ? fx_workspace_uri(question->workspace, loader->arena, span.source) : NULL;
    fx_json_open(json, "result", '[');
    if (uri) {
        fx_json_open(json, NULL, '{');
        fx_json_string(json, "uri", uri);
        fx_span_write(json, "range", span);
        fx_json_close(json, '}');
    }
    fx_json_close(json, ']');
}

void fx_answer_signature(const FxQuestion *question, FxJson *json) {
    FxArena *arena = question->loader->arena;
    const FxCursor cursor = fx_cursor_at(question->loader, question->offset);
    if (!cursor.callee) {
        fx_json_string(json, "result", NULL);
        return;
    }
    const FxSyntaxList *parameters = &cursor.callee->items;
    uint32_t active = parameters->count;
    FxText label = fx_text(arena);
    fx_text_print(&label, "%s(", cursor.callee->name->text);
    fx_json_open(json, "result", '{');
    fx_json_open(json, "signatures", '[');
    fx_json_open(json, NULL, '{');
    fx_json_open(json, "parameters", '[');
    for (uint32_t i = 0; i < parameters->count; i++) {
        const char *code = fx_describe(arena, parameters->items[i]).code;
        fx_text_print(&label, "%s%s", i ? ", " : "", code);
        active = parameters->items[i] == cursor.parameter ? i : active;
        fx_json_open(json, NULL, '{');
        fx_json_string(json, "label", code);
        fx_json_close(json, '}');
    }
    fx_json_close(json, ']');
    fx_json_string(json, "label", fx_format(arena, "%s)", label.data));
    fx_json_string(json, "documentation", cursor.callee->doc ? cursor.callee->doc : "");
    fx_json_close(json, '}');
    fx_json_close(json, ']');
    fx_json_number(json, "activeSignature", 0);
    fx_json_number(json, "activeParameter", active);
    fx_json_close(json, '}');
}

void fx_answer_symbols(const FxQuestion *question, FxJson *json) {
    const FxLoader *loader = question->loader;
    FxRangeWriter writer = {.source = loader->root};
    fx_json_open(json, "result", '[');
    for (uint32_t i = 0; i < loader->declarations.count; i++) {
        const FxSyntax *syntax = loader->declarations.items[i];
        if (!syntax->name || syntax->span.source != loader->root)
            continue;
        fx_json_open(json, NULL, '{');
        fx_json_string(json, "name", syntax->name->text);
        fx_json_number(json, "kind",
                       syntax->kind == FX_SYNTAX_FUNCTION ? SYMBOL_FUNCTION
                       : syntax->kind == FX_SYNTAX_RECORD ? SYMBOL_STRUCT
                       : syntax->kind == FX_SYNTAX_PARAM  ? SYMBOL_CONSTANT
                                                          : SYMBOL_VARIABLE);
        fx_range_write(&writer, json, "range", syntax->span.start, syntax->span.end);
        fx_range_write(&writer, json, "selectionRange", syntax->name_span.start,
                       syntax->name_span.end);
        fx_json_close(json, '}');
    }
    fx_json_close(json, ']');
}
