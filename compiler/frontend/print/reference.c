#include "compiler/frontend/print/reference.h"

#include "compiler/frontend/expand/types.h"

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

const char *fx_reference_opening(FxArena *arena, const FxSource *source) {
    FxText text = fx_text(arena);
    for (const char *line = source->text; strspn(line, "/") == 2; line += *line == '\n') {
        const char *start = line + (line[2] == ' ' ? 3 : 2);
        line = strchrnul(start, '\n');
        fx_text_print(&text, "%s%.*s", text.size ? "\n" : "", (int)(line - start), start);
    }
    return text.size ? text.data : NULL;
}

const char *fx_reference_summary(FxArena *arena, const char *prose) {
    const char *end = prose;
    while (end && *end && !(*end++ == '.' && strchr(" \n", *end)))
        continue;
    return prose ? one_line(arena, prose, end) : NULL;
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
    const FxSyntax *choice = fx_first_choice(parameter->type);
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
    };
    for (uint32_t i = 0; i < declaration->items.count; i++)
        FX_PUSH(arena, entry.parameters,
                fx_reference_parameter(arena, declaration->items.items[i]));
    return entry;
}

static void split_doc(FxArena *arena, const char *doc, FxReferenceEntry *entry) {
    static const char mark[] = "Example: ";
    const char *last = strrchr(doc, '\n') ? strrchr(doc, '\n') + 1 : doc;
    entry->doc = doc;
    if (strncmp(last, mark, strlen(mark)) != 0)
        return;
    entry->example = last + strlen(mark);
    while (last > doc && last[-1] == '\n')
        last--;
    entry->doc = last > doc ? fx_arena_string(arena, doc, (size_t)(last - doc)) : NULL;
}

/* Asks as a scene would, for the root may be a file of the library that is being edited. */
static bool needs_import(const FxSyntax *declaration) {
    const FxModule *module = fx_home(declaration);
    const FxModule scene = {.loader = module->loader, .tier = FX_TIER_USER};
    return module->name &&
           fx_find_in_prelude(&scene, declaration->name, fx_name_kind(declaration)) != declaration;
}

static void find_shown(FxArena *arena, const FxSyntax *syntax, FxSyntaxList *shown) {
    if (!syntax)
        return;
    FxSyntax *meaning =
        syntax->kind == FX_SYNTAX_NAME && !syntax->type_name ? fx_meaning(syntax) : NULL;
    for (uint32_t i = 0; i < shown->count; i++)
        meaning = shown->items[i] == meaning ? NULL : meaning;
    if (meaning && needs_import(meaning))
        FX_PUSH(arena, *shown, meaning);
    const FxSyntax *parts[] = {syntax->type, syntax->value, syntax->condition, syntax->body,
                               syntax->other};
    for (size_t i = 0; i < FX_COUNT_OF(parts); i++)
        find_shown(arena, parts[i], shown);
    for (uint32_t i = 0; i < syntax->items.count; i++)
        find_shown(arena, syntax->items.items[i], shown);
}

/* Takes from the list all that are of one module, from the one at `first` on. */
static const char *take_import(FxArena *arena, FxSyntaxList *shown, uint32_t first) {
    const FxModule *module = fx_home(shown->items[first]);
    FxText names = fx_text(arena);
    for (uint32_t i = first; i < shown->count; i++) {
        if (shown->items[i] && fx_home(shown->items[i]) == module) {
            fx_text_print(&names, "%s%s", names.size ? ", " : "", shown->items[i]->name->text);
            shown->items[i] = NULL;
        }
    }
    return fx_format(arena, "import %s (%s)", module->name->text, names.data);
}

static void describe_value(FxExpander *expander, FxSyntax *declaration, FxReferenceEntry *entry) {
    const FxValue *value = fx_expand_declaration(expander, declaration);
    entry->kind = declaration->kind == FX_SYNTAX_PARAM ? "param"
                  : value->signal                      ? "signal"
                                                       : "constant";
    if (!entry->type && !fx_is_poison(value))
        entry->type = fx_value_type_name(value);
    if (declaration->kind == FX_SYNTAX_PARAM && declaration->other) {
        entry->low = spelling(expander->arena, declaration->other->value);
        entry->high = spelling(expander->arena, declaration->other->other);
    }
    if (declaration->kind == FX_SYNTAX_PARAM || declaration->value->kind <= FX_SYNTAX_ENUM)
        entry->value = spelling(expander->arena, declaration->value);
}

FxReferenceEntry fx_reference_entry(FxExpander *expander, FxSyntax *declaration) {
    FxArena *arena = expander->arena;
    const FxModule *module = fx_home(declaration);
    FxReferenceEntry entry = fx_reference_function(arena, declaration);
    entry.file = declaration->span.source->path;
    entry.module = module->name ? module->name->text : NULL;
    if (declaration->doc)
        split_doc(arena, declaration->doc, &entry);
    if (needs_import(declaration))
        entry.import = fx_format(arena, "import %s", entry.module);
    FxSyntaxList shown = {0};
    for (uint32_t i = 0; i < declaration->items.count; i++)
        find_shown(arena, declaration->items.items[i], &shown);
    find_shown(arena, declaration->type, &shown);
    if (fx_declares_value(declaration))
        describe_value(expander, declaration, &entry);
    const FxValue *value = fx_declares_value(declaration) ? declaration->expansion : NULL;
    if (value && value->kind == FX_VALUE_RECORD && value->group.declaration &&
        needs_import(value->group.declaration))
        FX_PUSH(arena, shown, (FxSyntax *)value->group.declaration);
    for (uint32_t i = 0; i < shown.count; i++)
        if (shown.items[i])
            FX_PUSH(arena, entry.shown, take_import(arena, &shown, i));
    return entry;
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

void fx_reference_fill(FxText *text, const char *start, const char *margin, const char *line,
                       const char *joint, size_t width) {
    fx_text_print(text, "%s", start);
    for (size_t column = strlen(start), first = column; *line;) {
        const char *end =
            strstr(line, joint) ? strstr(line, joint) + strlen(joint) : strchr(line, 0);
        const size_t length = (size_t)(end - line);
        if (column > first && column + length > width + (*end != 0)) {
            text->size--; /* the space that ends a joint */
            fx_text_print(text, "\n%s", margin);
            column = first = strlen(margin);
        }
        fx_text_append(text, line, length);
        column += length;
        line = end;
    }
}

/* A note that does not fit after its parameter goes above it. */
static void print_on_own_line(FxText *text, const FxReferenceParameter *parameter, size_t width) {
    const char *code =
        fx_format(text->arena, "%s,", fx_reference_parameter_text(text->arena, parameter));
    const char *note = parameter->note;
    fx_text_print(text, "\n");
    if (note && strlen("    ") + strlen(code) + strlen(" // ") + strlen(note) <= width) {
        fx_text_print(text, "    %s // %s", code, note);
        return;
    }
    if (note) {
        fx_reference_fill(text, "    // ", "    // ", note, " ", width);
        fx_text_print(text, "\n");
    }
    fx_reference_fill(text, "    ", "        ", code, " | ", width);
}

/* With a `width` of 0 it is on one line, and has no notes. */
static FxText laid_out(FxArena *arena, const FxReferenceEntry *entry, size_t width) {
    FxText text = fx_text(arena);
    const bool is_function = strcmp(entry->kind, "function") == 0;
    print_part(&text, "", entry->qualifier, " ");
    fx_text_print(&text, "%s %s", is_function ? "fn" : entry->kind, entry->name);
    if (!is_function && strcmp(entry->kind, "record") != 0) {
        print_part(&text, ": ", entry->type, "");
        print_part(&text, " = ", entry->value, "");
        print_part(&text, " in ", entry->low, "..");
        print_part(&text, "", entry->high, "");
        return text;
    }
    fx_text_print(&text, "(");
    for (uint32_t i = 0; i < entry->parameters.count; i++) {
        if (width) {
            print_on_own_line(&text, &entry->parameters.items[i], width);
        } else {
            fx_text_print(&text, "%s", i ? ", " : "");
            print_parameter(&text, &entry->parameters.items[i]);
        }
    }
    fx_text_print(&text, "%s)", width ? "\n" : "");
    print_part(&text, " -> ", entry->type, "");
    return text;
}

const char *fx_reference_signature(FxArena *arena, const FxReferenceEntry *entry, size_t width) {
    const FxText line = laid_out(arena, entry, 0);
    bool is_tall = line.size > width;
    for (uint32_t i = 0; i < entry->parameters.count; i++)
        is_tall |= entry->parameters.items[i].note != NULL;
    return is_tall ? laid_out(arena, entry, width).data : line.data;
}
