/* The reference as a manual page. */
#include "tools/fxc/ops/ops.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

enum {
    SIGNATURE_WIDTH = 72,
    SOURCE_WIDTH = 78
};

static const char opening[] = ".Dd December 25, 2026\n"
                              ".Dt FX-OPS 7\n"
                              ".Os\n"
                              ".Sh NAME\n"
                              ".Nm fx-ops\n"
                              ".Nd the operators of the fx scene language\n"
                              ".Sh DESCRIPTION\n";

static const char scope[] =
    "These are the functions, records, signals and constants that every scene can\n"
    "use, by topic.\n"
    "The library's modules, which a scene can import for more, are listed last.\n"
    ".Ic fxc --ops Ar word\n"
    "shows one name, topic or module.\n"
    "In the examples,\n"
    ".Ql swarm\n"
    "is any simulation.\n"
    ".Pp\n";

static const char notation[] = "A parameter is followed by its type, its default and its range.\n"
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
                              ".Xr fxplay 1 ,\n"
                              ".Xr fx 5\n";

/* A backquote switches between prose and code, which is bold. */
static FxText escaped(FxArena *arena, const char *source, size_t length, bool *is_code) {
    FxText text = fx_text(arena);
    for (size_t i = 0; i < length; i++) {
        if ((!i || source[i - 1] == '\n') && (source[i] == '.' || source[i] == '\''))
            fx_text_print(&text, "\\&");
        *is_code ^= source[i] == '`';
        uint32_t code;
        const uint32_t size = fx_utf8_decode(source + i, &code);
        if (size > 1) {
            fx_text_print(&text, "\\[u%04X]", code);
            i += size - 1;
        } else if (source[i] == '`') {
            fx_text_print(&text, "%s", *is_code ? "\\fB" : "\\fR");
        } else if (source[i] == '\\') {
            fx_text_print(&text, "\\e");
        } else if (source[i] == '-' && (*is_code || !i || !isalnum((unsigned char)source[i - 1]))) {
            fx_text_print(&text, "\\-");
        } else {
            fx_text_append(&text, &source[i], 1);
        }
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

static void print_code(FxText *page, const char *options, const char *code) {
    fx_text_print(page, ".Bd -literal %s\n%s\n.Ed\n", options,
                  escaped(page->arena, code, strlen(code), &(bool){true}).data);
}

static void print_entry(FxText *page, const FxReferenceEntry *entry) {
    fx_text_print(page, ".Ss \\&%s\n", entry->name);
    print_code(page, "-compact", fx_reference_signature(page->arena, entry, SIGNATURE_WIDTH));
    fx_text_print(page, "%s", entry->doc ? ".Pp\n" : "");
    print_prose(page, entry->doc);
    if (entry->example)
        print_code(page, "-offset indent", entry->example);
    if (entry->import) {
        fx_text_print(page, ".Pp\nTo use it:\n");
        print_code(page, "-offset indent -compact", entry->import);
    }
    fx_text_print(page, "%s",
                  entry->shown.count ? ".Pp\nTo use the names in its signature:\n" : "");
    for (uint32_t i = 0; i < entry->shown.count; i++)
        print_code(page, "-offset indent -compact", entry->shown.items[i]);
}

/* A user's path may hold anything, and a line break would start a request. */
static void print_heading(FxText *page, const char *title) {
    FxText capitals = fx_text(page->arena);
    for (; *title; title++)
        fx_text_print(&capitals, "%c",
                      iscntrl((unsigned char)*title) ? ' ' : toupper((unsigned char)*title));
    fx_text_print(page, ".Sh \\&%s\n",
                  escaped(page->arena, capitals.data, capitals.size, &(bool){false}).data);
}

static void print_item(FxText *page, const char *name, const char *prose) {
    fx_text_print(page, ".It Sy \\&%s\n", name);
    print_prose(page, prose);
}

FxBytes fx_ops_manual(FxArena *arena, const FxOpsPage *found) {
    FxText page = fx_text(arena);
    fx_text_print(&page, "%s%s%s", opening, found->is_whole ? scope : "", notation);
    for (uint32_t i = 0; i < found->sections.count; i++) {
        const FxOpsSection *section = &found->sections.items[i];
        print_heading(&page, section->title ? section->title : "Operators");
        print_prose(&page, section->doc);
        for (uint32_t k = 0; k < section->entries.count; k++)
            print_entry(&page, &section->entries.items[k]);
    }
    if (found->types.count) {
        fx_text_print(&page, ".Sh TYPES\n.Bl -tag -width function\n");
        for (uint32_t i = 0; i < found->types.count; i++)
            print_item(&page, found->types.items[i]->name, found->types.items[i]->doc);
        fx_text_print(&page, ".El\n");
    }
    if (found->index.count) {
        fx_text_print(&page, ".Sh MODULES\n.Bl -tag -width Ds -compact\n");
        for (uint32_t i = 0; i < found->index.count; i++)
            print_item(&page, found->index.items[i].title,
                       fx_reference_summary(arena, found->index.items[i].doc));
        fx_text_print(&page, ".El\n");
    }
    fx_text_print(&page, "%s", closing);
    return (FxBytes){page.data, page.size};
}
