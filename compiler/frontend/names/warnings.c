/* Warnings: what compiles, but is probably not what was meant. */
#include "compiler/frontend/expand/expander.h"
#include "compiler/frontend/names/load.h"

#include <ctype.h>

static void need(FxArena *arena, FxSyntaxList *needed, FxSyntax *declaration) {
    if (declaration->flags & FX_IS_NEEDED || declaration->span.source->origin != FX_FROM_USER)
        return;
    declaration->flags |= FX_IS_NEEDED;
    FX_PUSH(arena, *needed, declaration);
}

/* A node that `main` does not reach is most often a layer or a force that was never put in its
 * list. An imported file serves many scenes, so only the root's own declarations are judged. */
static void warn_of_unused(FxLoader *loader) {
    const FxSyntaxList *declarations = &loader->declarations;
    const FxSyntax *main = fx_load_main(loader);
    if (!main)
        return;
    FxSyntaxList needed = {0};
    for (uint32_t i = 0; i < declarations->count; i++) {
        FxSyntax *declaration = declarations->items[i];
        if (declaration == main || declaration->flags & FX_IS_MODIFIER ||
            declaration->name->text[0] == '_')
            need(loader->arena, &needed, declaration);
    }
    for (uint32_t i = 0; i < needed.count; i++)
        for (uint32_t k = 0; k < needed.items[i]->uses.count; k++)
            need(loader->arena, &needed, needed.items[i]->uses.items[k]->declaration);
    for (uint32_t i = 0; i < declarations->count; i++) {
        const FxSyntax *node = declarations->items[i];
        if (node->span.source != loader->root || node->flags & FX_IS_NEEDED ||
            !fx_declares_value(node))
            continue;
        fx_report(&loader->diagnostics, node->name_span, "`%s` is not used by `main`",
                  node->name->text);
        fx_report_help(&loader->diagnostics,
                       "use it or remove it; or name it `_%s` if it is only there to inspect",
                       node->name->text);
        fx_report_as_warning(&loader->diagnostics, true);
    }
}

/* Whether the comma after an item stands between the digits of a whole number and more digits. */
static bool ends_in_tight_comma(const FxSyntax *item) {
    const char *text = item->span.source->text;
    uint32_t start = item->span.end;
    while (start > item->span.start && isdigit((unsigned char)text[start - 1]))
        start--;
    const char before = start ? text[start - 1] : ' ';
    return start < item->span.end && text[item->span.end] == ',' &&
           isdigit((unsigned char)text[item->span.end + 1]) && !isalpha((unsigned char)before) &&
           before != '.' && before != '_' && before != '#';
}

/* Some people space no comma, so a tight one counts only among spaced ones, or where a second value
 * is not called for. */
static bool is_decimal_comma(const FxSyntax *owner, uint32_t nth, bool has_spaced_comma) {
    const FxSyntax *left = owner->items.items[nth];
    const FxSyntax *right = owner->items.items[nth + 1];
    if (!ends_in_tight_comma(left) ||
        (left->other && right->other && owner->kind == FX_SYNTAX_CALL))
        return false;
    if (has_spaced_comma || owner->kind != FX_SYNTAX_CALL)
        return has_spaced_comma;
    const FxSyntax *callee = owner->value->declaration;
    const bool is_spare = callee && callee->items.count && callee->body &&
                          (callee->items.count == 1 || callee->items.items[1]->value);
    return left->name || left->other || right->other || (owner->items.count == 2 && is_spare);
}

static void warn_of_commas(FxDiagnostics *diagnostics, const FxSyntax *syntax) {
    if (!syntax)
        return;
    const FxSyntax *parts[] = {syntax->value, syntax->condition, syntax->other, syntax->body};
    for (size_t i = 0; i < FX_COUNT_OF(parts); i++)
        warn_of_commas(diagnostics, parts[i]);
    const FxSyntaxList *items = &syntax->items;
    bool has_spaced_comma = false;
    for (uint32_t i = 0; i < items->count; i++) {
        warn_of_commas(diagnostics, items->items[i]);
        has_spaced_comma |= i && items->items[i]->span.start > items->items[i - 1]->span.end + 1 &&
                            syntax->span.source->text[items->items[i - 1]->span.end + 1] == ' ';
    }
    /* A matrix is often written with spaces only between its columns. */
    if (syntax->kind == FX_SYNTAX_CALL && fx_declared_matrix_size(syntax->value->declaration))
        return;
    for (uint32_t i = 0; i + 1 < items->count; i++) {
        if (!is_decimal_comma(syntax, i, has_spaced_comma))
            continue;
        const uint32_t comma = items->items[i]->span.end;
        fx_report(diagnostics, (FxSpan){syntax->span.source, comma, comma + 1},
                  "this looks like a decimal comma, but it separates two values");
        fx_report_help(
            diagnostics,
            "write a fraction as 0.5 and thousands as 4_000; for two values, add a space");
        fx_report_as_warning(diagnostics, false);
    }
}

/* In a scene with no error, only a plain comment can hold such bytes. */
static void warn_of_encoding(FxDiagnostics *diagnostics, const FxSource *source) {
    for (uint32_t at = 0, size; at < source->size; at += size) {
        size = fx_utf8_decode(source->text + at, NULL);
        if (size)
            continue;
        fx_report(diagnostics, (FxSpan){source, at, at + 1}, "this comment is not UTF-8");
        fx_report_help(diagnostics, FX_NOT_UTF8_HELP);
        fx_report_as_warning(diagnostics, false);
        return;
    }
}

/* A declaration with an error may hide the uses of others, or be too deep to walk. */
void fx_warn(FxLoader *loader) {
    if (!loader->diagnostics.reports && !loader->options->allows_unused)
        warn_of_unused(loader);
    const FxSource *last = NULL;
    for (uint32_t i = 0; i < loader->declarations.count; i++) {
        const FxSyntax *declaration = loader->declarations.items[i];
        if (declaration->span.source->origin != FX_FROM_USER || declaration->flags & FX_IS_FAULTY)
            continue;
        warn_of_commas(&loader->diagnostics, declaration);
        if (declaration->span.source != last && !loader->diagnostics.reports)
            warn_of_encoding(&loader->diagnostics, declaration->span.source);
        last = declaration->span.source;
    }
}
