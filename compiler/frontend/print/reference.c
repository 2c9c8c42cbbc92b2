#include "compiler/frontend/print/reference.h"

#include "compiler/frontend/expand/expander.h"

#include <string.h>

/* Joins lines, leaving out the `//` that starts one. */
static const char *one_line(FxArena *arena, const char *from, const char *end) {
    FxText text = fx_text(arena);
    while (from < end) {
        const bool ends_line = *from == '\n';
        fx_text_append(&text, ends_line ? " " : from, 1);
        from += ends_line ? strspn(from, "\n\t /") : 1;
    }
    return text.data;
}

static const char *spelling(FxArena *arena, const FxSyntax *syntax) {
    if (!syntax)
        return NULL;
    const char *text = syntax->span.source->text;
    return one_line(arena, text + syntax->span.start, text + syntax->span.end);
}

static const char *topic_of(FxArena *arena, const FxSource *source) {
    const char *start = source->text + strspn(source->text, "/ ");
    const char *end = start;
    while (*end && !(end[0] == '.' && (end[1] == ' ' || end[1] == '\n')))
        end++;
    return fx_format(arena, "%s.", one_line(arena, start, end));
}

static const char *note_after(FxArena *arena, FxSpan span) {
    const char *rest = span.source->text + span.end;
    rest += strspn(rest, ", ");
    if (strncmp(rest, "//", 2) != 0)
        return NULL;
    rest += strspn(rest, "/ ");
    return fx_arena_string(arena, rest, strcspn(rest, "\n"));
}

static const char *qualifier_of(const FxSyntax *syntax) {
    static const struct {
        uint32_t flag;
        const char *word;
    } qualifiers[] = {{FX_IS_CONST, "const"},
                      {FX_IS_FIXED, "fixed"},
                      {FX_IS_UNIFORM, "uniform"},
                      {FX_IS_COMPONENTWISE, "componentwise"},
                      {FX_IS_MODIFIER, "modifier"}};
    for (size_t i = 0; i < FX_COUNT_OF(qualifiers); i++)
        if (syntax->flags & qualifiers[i].flag)
            return qualifiers[i].word;
    return NULL;
}

/* A parameter whose type starts with a choice has that as its default. */
FxReferenceParameter fx_reference_parameter(FxArena *arena, const FxSyntax *parameter) {
    const FxSyntax *first = parameter->type ? parameter->type->items.items[0] : NULL;
    const FxSyntax *choice = first && first->kind == FX_SYNTAX_ENUM ? first : NULL;
    const FxSyntax *range = parameter->other;
    return (FxReferenceParameter){
        .name = parameter->name->text,
        .qualifier = qualifier_of(parameter),
        .type = spelling(arena, parameter->type),
        .fallback = spelling(arena, parameter->value ? parameter->value : choice),
        .low = range ? spelling(arena, range->value) : NULL,
        .high = range ? spelling(arena, range->other) : NULL,
        .note = note_after(arena, parameter->span),
    };
}

FxReferenceEntry fx_reference_function(FxArena *arena, const FxSyntax *declaration) {
    FxReferenceEntry entry = {
        .name = declaration->name->text,
        .kind = declaration->kind == FX_SYNTAX_RECORD ? "record" : "function",
        .qualifier = qualifier_of(declaration),
        .type = spelling(arena, declaration->type),
        .doc = declaration->doc,
        .file = declaration->span.source->path,
    };
    for (uint32_t i = 0; i < declaration->items.count; i++)
        FX_PUSH(arena, entry.parameters,
                fx_reference_parameter(arena, declaration->items.items[i]));
    return entry;
}

static FxReferenceEntry describe(FxExpander *expander, FxSyntax *declaration) {
    FxArena *arena = expander->arena;
    FxReferenceEntry entry = fx_reference_function(arena, declaration);
    entry.topic = topic_of(arena, declaration->span.source);
    if (declaration->kind == FX_SYNTAX_NODE) {
        const FxValue *value = fx_expand_declaration(expander, declaration);
        entry.kind = value->signal ? "signal" : "constant";
        entry.type = fx_value_type_name(value);
        if (declaration->value->kind == FX_SYNTAX_NUMBER)
            entry.value = spelling(arena, declaration->value);
    }
    return entry;
}

FxReference fx_reference(FxArena *arena) {
    const FxFrontendOptions no_scene = {.path = "", .source = {"", 0}};
    FxFrontendResult result = {0};
    FxLoader loader = fx_loader_new(arena, &no_scene, &result);
    loader.reads_on_demand = false;
    fx_load(&loader);
    fx_resolve(&loader);
    FxExpander expander = fx_expander_new(&loader);
    FxReference reference = {0};
    for (uint32_t i = 0; i < loader.declarations.count; i++) {
        FxSyntax *declaration = loader.declarations.items[i];
        if (declaration->kind != FX_SYNTAX_BROKEN &&
            fx_find(loader.root->module, declaration->name, fx_name_kind(declaration)) ==
                declaration)
            FX_PUSH(arena, reference, describe(&expander, declaration));
    }
    return reference;
}

static void print_part(FxText *text, const char *before, const char *part, const char *after) {
    if (part)
        fx_text_print(text, "%s%s%s", before, part, after);
}

static void print_parameter(FxText *text, const FxReferenceParameter *parameter) {
    print_part(text, "", parameter->qualifier, " ");
    print_part(text, "", parameter->name, "");
    print_part(text, ": ", parameter->type, "");
    print_part(text, " = ", parameter->fallback, "");
    print_part(text, " in ", parameter->low, "..");
    print_part(text, "", parameter->high, "");
}

const char *fx_reference_parameter_text(FxArena *arena, const FxReferenceParameter *parameter) {
    FxText text = fx_text(arena);
    print_parameter(&text, parameter);
    return text.data;
}

static FxText laid_out(FxArena *arena, const FxReferenceEntry *entry, bool is_tall) {
    FxText text = fx_text(arena);
    const bool is_function = strcmp(entry->kind, "function") == 0;
    print_part(&text, "", entry->qualifier, " ");
    fx_text_print(&text, "%s %s", is_function ? "fn" : entry->kind, entry->name);
    if (!is_function && strcmp(entry->kind, "record") != 0) {
        print_part(&text, ": ", entry->type, "");
        print_part(&text, " = ", entry->value, "");
        return text;
    }
    fx_text_print(&text, "(");
    for (uint32_t i = 0; i < entry->parameters.count; i++) {
        const FxReferenceParameter *parameter = &entry->parameters.items[i];
        fx_text_print(&text, "%s", is_tall ? "\n    " : i ? ", " : "");
        print_parameter(&text, parameter);
        fx_text_print(&text, "%s", is_tall ? "," : "");
        print_part(&text, " // ", parameter->note, "");
    }
    fx_text_print(&text, "%s)", is_tall ? "\n" : "");
    print_part(&text, " -> ", entry->type, "");
    return text;
}

const char *fx_reference_signature(FxArena *arena, const FxReferenceEntry *entry, size_t width) {
    const FxText line = laid_out(arena, entry, false);
    return line.size <= width && !strstr(line.data, " // ") ? line.data
                                                            : laid_out(arena, entry, true).data;
}
