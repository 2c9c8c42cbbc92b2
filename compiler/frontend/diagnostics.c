#include "compiler/frontend/diagnostics.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_LISTED = 100,
    MAX_QUOTED = 160
};

static bool is_repeat(const FxDiagnostics *diagnostics, FxSpan span, const char *message) {
    for (uint32_t i = 0; i < diagnostics->list.count; i++) {
        const FxDiagnostic *other = &diagnostics->list.items[i];
        if (other->span.source == span.source && other->span.start == span.start &&
            strcmp(other->message, message) == 0)
            return true;
    }
    return false;
}

void fx_report(FxDiagnostics *diagnostics, FxSpan span, const char *format, ...) {
    diagnostics->reports++;
    diagnostics->last_was_listed = false;
    if (diagnostics->overflowed)
        return;
    FxText message = fx_text(diagnostics->arena);
    va_list arguments;
    va_start(arguments, format);
    fx_text_vprint(&message, format, arguments);
    va_end(arguments);
    if (is_repeat(diagnostics, span, message.data))
        return;
    diagnostics->overflowed = diagnostics->list.count == MAX_LISTED;
    if (diagnostics->overflowed)
        return;
    FX_PUSH(diagnostics->arena, diagnostics->list,
            (FxDiagnostic){.span = span, .message = message.data});
    diagnostics->last_was_listed = true;
}

void fx_report_help(FxDiagnostics *diagnostics, const char *format, ...) {
    if (!diagnostics->last_was_listed)
        return;
    FxText help = fx_text(diagnostics->arena);
    va_list arguments;
    va_start(arguments, format);
    fx_text_vprint(&help, format, arguments);
    va_end(arguments);
    diagnostics->list.items[diagnostics->list.count - 1].help = help.data;
}

void fx_report_as_warning(FxDiagnostics *diagnostics, bool marks_unused) {
    diagnostics->reports--;
    if (!diagnostics->last_was_listed)
        return;
    FxDiagnostic *last = &diagnostics->list.items[diagnostics->list.count - 1];
    last->is_warning = true;
    last->marks_unused = marks_unused;
}

uint32_t fx_span_line(FxSpan span) {
    return fx_source_place(span.source, span.start).line;
}

/* The caret's line copies the tabs of the quoted one, so the two align at any tab width. */
static void print_quotation(FxText *out, FxSpan span, uint32_t line_start) {
    const char *text = span.source->text;
    uint32_t from = line_start;
    if (span.start - from > MAX_QUOTED / 2)
        for (from = span.start - MAX_QUOTED / 2;
             from < span.start && !fx_utf8_starts_character(text[from]);)
            from++;
    uint32_t to = span.start;
    while (to < span.source->size && text[to] != '\n' &&
           (to - from < MAX_QUOTED ||
            (!fx_utf8_starts_character(text[to]) && to - from < MAX_QUOTED + 4)))
        to++;
    fx_text_print(out, "    ");
    for (uint32_t i = from; i < to; i++)
        fx_text_append(out, iscntrl((unsigned char)text[i]) && text[i] != '\t' ? "?" : &text[i], 1);
    fx_text_print(out, "\n    ");
    for (uint32_t i = from; i < span.start; i++)
        if (fx_utf8_starts_character(text[i]))
            fx_text_append(out, text[i] == '\t' ? "\t" : " ", 1);
    fx_text_print(out, "^");
    for (uint32_t i = span.start + 1; i < span.end && i < to; i++)
        if (fx_utf8_starts_character(text[i]))
            fx_text_print(out, "~");
    fx_text_print(out, "\n");
}

static void print_diagnostic(FxText *out, const FxDiagnostic *diagnostic) {
    const FxSpan span = diagnostic->span;
    const char *severity = diagnostic->is_warning ? "warning" : "error";
    if (span.source->origin == FX_FROM_SETTING) {
        fx_text_print(out, "%s: %s: %s\n", span.source->path, severity, diagnostic->message);
    } else {
        const FxPlace place = fx_source_place(span.source, span.start);
        fx_text_print(out, "%s:%u:%u: %s: %s\n", span.source->path, place.line, place.column,
                      severity, diagnostic->message);
        print_quotation(out, span, place.line_start);
    }
    if (diagnostic->help)
        fx_text_print(out, "    help: %s\n", diagnostic->help);
}

static int by_place(const void *left, const void *right) {
    const FxDiagnostic *a = left;
    const FxDiagnostic *b = right;
    if (a->span.source != b->span.source)
        return a->span.source->order < b->span.source->order ? -1 : 1;
    if (a->span.start != b->span.start)
        return a->span.start < b->span.start ? -1 : 1;
    return strcmp(a->message, b->message);
}

const char *fx_diagnostics_text(FxDiagnostics *diagnostics) {
    if (diagnostics->list.count)
        qsort(diagnostics->list.items, diagnostics->list.count, sizeof(FxDiagnostic), by_place);
    FxText out = fx_text(diagnostics->arena);
    for (uint32_t i = 0; i < diagnostics->list.count; i++)
        print_diagnostic(&out, &diagnostics->list.items[i]);
    if (diagnostics->overflowed)
        fx_text_print(&out, "Only the first %d %s are shown.\n", MAX_LISTED,
                      diagnostics->reports ? "errors" : "warnings");
    return out.data;
}
