#include "tools/fxc/ops.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

enum {
    SIGNATURE_WIDTH = 72,
    SOURCE_WIDTH = 78
};

static const char opening[] =
    ".Dd December 25, 2026\n"
    ".Dt FX-OPS 7\n"
    ".Os\n"
    ".Sh NAME\n"
    ".Nm fx-ops\n"
    ".Nd the operators of the fx scene language\n"
    ".Sh DESCRIPTION\n"
    "These are the functions, records, signals and constants that every scene can\n"
    "use, listed by the file of the library that declares them.\n"
    ".Ic fxc --ops Ar name\n"
    "shows one.\n"
    ".Pp\n"
    "A parameter is followed by its type, its default and its range.\n"
    "It takes any expression, unless it is marked:\n"
    ".Bl -tag -width uniform\n"
    ".It Ic const\n"
    "It is constant, and compiled in.\n"
    ".It Ic fixed\n"
    "It is constant, but stays data.\n"
    ".It Ic uniform\n"
    "It varies at most with time.\n"
    ".El\n"
    ".Pp\n"
    "A\n"
    ".Ic componentwise\n"
    "function runs once for each part of a vector.\n"
    "A\n"
    ".Ic modifier\n"
    "is also an argument of any call whose result it can take, as in\n"
    ".Ql drag(enabled: false) .\n";

static const char closing[] = ".Sh SEE ALSO\n"
                              ".Xr fxc 1 ,\n"
                              ".Xr fxplay 1\n";

/* A backquote switches between prose and code, which is bold. */
static FxText escaped(FxArena *arena, const char *source, size_t length, bool *is_code) {
    FxText text = fx_text(arena);
    if (length && (source[0] == '.' || source[0] == '\''))
        fx_text_print(&text, "\\&");
    for (size_t i = 0; i < length; i++) {
        *is_code ^= source[i] == '`';
        if (source[i] == '`')
            fx_text_print(&text, "%s", *is_code ? "\\fB" : "\\fR");
        else if (source[i] == '\\')
            fx_text_print(&text, "\\e");
        else if (source[i] == '-' && (*is_code || !i || !isalnum((unsigned char)source[i - 1])))
            fx_text_print(&text, "\\-");
        else
            fx_text_append(&text, &source[i], 1);
    }
    return text;
}

/* roff wants each sentence to start a line. */
static void print_prose(FxText *page, const char *prose) {
    bool is_code = false;
    size_t column = 0;
    while (prose && *prose) {
        const size_t length = strcspn(prose, " \n");
        const FxText word = escaped(page->arena, prose, length, &is_code);
        const bool fits = column + 1 + word.size <= SOURCE_WIDTH;
        fx_text_print(page, "%s%s", !column ? "" : fits ? " " : "\n", word.data);
        column = (column && fits ? column + 1 : 0) + word.size;
        const bool ends_sentence = length && !is_code && strchr(".?!", prose[length - 1]);
        prose += length;
        const bool ends_paragraph = strncmp(prose, "\n\n", 2) == 0;
        prose += strspn(prose, " \n");
        if (ends_sentence || ends_paragraph || !*prose) {
            fx_text_print(page, "\n%s", ends_paragraph && *prose ? ".Pp\n" : "");
            column = 0;
        }
    }
}

static void print_entry(FxText *page, const FxReferenceEntry *entry) {
    const char *signature = fx_reference_signature(page->arena, entry, SIGNATURE_WIDTH);
    fx_text_print(page, ".Ss \\&%s\n.Bd -literal -compact\n%s\n.Ed\n", entry->name,
                  escaped(page->arena, signature, strlen(signature), &(bool){true}).data);
    fx_text_print(page, "%s", entry->doc ? ".Pp\n" : "");
    print_prose(page, entry->doc);
}

static void print_heading(FxText *page, const FxReferenceEntry *entry) {
    fx_text_print(page, ".Sh STDLIB/");
    for (const char *letter = strchr(entry->file, '/') + 1; *letter != '.'; letter++)
        fx_text_print(page, "%c", toupper((unsigned char)*letter));
    fx_text_print(page, "\n");
    print_prose(page, entry->topic);
}

FxBytes fx_ops_manual(FxArena *arena, const FxReference *reference) {
    FxText page = fx_text(arena);
    fx_text_print(&page, "%s", opening);
    for (uint32_t i = 0; i < reference->count; i++) {
        const FxReferenceEntry *entry = &reference->items[i];
        if (!i || entry->file != entry[-1].file)
            print_heading(&page, entry);
        print_entry(&page, entry);
    }
    fx_text_print(&page, "%s", closing);
    return (FxBytes){page.data, page.size};
}
