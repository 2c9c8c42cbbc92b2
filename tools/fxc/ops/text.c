/* The reference for a terminal. Headings are comments, so that an editor can colour it as a scene.
 */
#include "tools/fxc/ops/ops.h"

#include <string.h>

enum {
    TEXT_WIDTH = 100,
    TITLE_WIDTH = 28
};

static void print_lines(FxText *text, const char *before, const char *lines) {
    while (lines && *lines) {
        const int length = (int)strcspn(lines, "\n");
        const int kept = (int)(length ? strlen(before) : strcspn(before, " "));
        fx_text_print(text, "%.*s%.*s\n", kept, before, length, lines);
        lines += length + (lines[length] != 0);
    }
}

static void start_paragraph(FxText *text) {
    fx_text_print(text, "%s", text->size ? "\n" : "");
}

/* A title, and words that are filled beside it. */
static void print_row(FxText *text, const char *title, const char *words) {
    const char *start = fx_format(text->arena, "//   %-*s ", TITLE_WIDTH, title);
    const char *margin = fx_format(text->arena, "//   %*s ", TITLE_WIDTH, "");
    fx_reference_fill(text, start, margin, words ? words : "", " ", TEXT_WIDTH);
    fx_text_print(text, "\n");
}

static const char *names_in(FxArena *arena, const FxOpsSection *section) {
    FxText names = fx_text(arena);
    for (uint32_t i = 0; i < section->entries.count; i++)
        fx_text_print(&names, "%s%s", i ? " " : "", section->entries.items[i].name);
    return names.data;
}

static void print_contents(FxText *text, const FxOpsPage *page) {
    fx_text_print(text, "// What every scene has, by topic. `fxc --ops WORD` shows one name, topic "
                        "or module.\n");
    for (uint32_t i = 0; i < page->sections.count; i++)
        print_row(text, page->sections.items[i].title,
                  names_in(text->arena, &page->sections.items[i]));
}

/* In a module's own listing, the import of that module goes without saying. */
static void print_entry(FxText *text, const FxReferenceEntry *entry, const char *known_import) {
    start_paragraph(text);
    fx_text_print(text, "%s\n", fx_reference_signature(text->arena, entry, TEXT_WIDTH));
    print_lines(text, "    ", entry->doc);
    if (entry->example)
        fx_text_print(text, "    Example: %s\n", entry->example);
    if (!known_import && entry->import)
        fx_text_print(text, "    To use it: %s, and write %s.%s\n", entry->import,
                      strrchr(entry->module, '.') + 1, entry->name);
    const char *known = fx_format(text->arena, "%s (", known_import ? known_import : "");
    const char *heading = "    To use the names in its signature:\n";
    for (uint32_t i = 0; i < entry->shown.count; i++) {
        if (strncmp(entry->shown.items[i], known, strlen(known)) == 0)
            continue;
        fx_text_print(text, "%s        %s\n", heading, entry->shown.items[i]);
        heading = "";
    }
}

static void print_section(FxText *text, const FxOpsSection *section) {
    if (section->title) {
        start_paragraph(text);
        fx_text_print(text, "// %s\n", section->import ? section->import : section->title);
        fx_text_print(text, "%s", section->doc ? "//\n" : "");
        print_lines(text, "// ", section->doc);
    }
    for (uint32_t i = 0; i < section->entries.count; i++)
        print_entry(text, &section->entries.items[i], section->import);
}

static void print_index(FxText *text, const FxOpsPage *page) {
    start_paragraph(text);
    fx_text_print(text, "// Modules, which a scene can import. `fxc --ops MODULE` shows one.\n");
    for (uint32_t i = 0; i < page->index.count; i++) {
        const FxOpsSection *module = &page->index.items[i];
        print_row(text, module->title, fx_reference_summary(text->arena, module->doc));
    }
}

FxBytes fx_ops_text(FxArena *arena, const FxOpsPage *page) {
    FxText text = fx_text(arena);
    if (page->is_whole)
        print_contents(&text, page);
    for (uint32_t i = 0; i < page->sections.count; i++)
        print_section(&text, &page->sections.items[i]);
    if (page->is_whole)
        fx_text_print(&text, "\n// Types\n");
    for (uint32_t i = 0; i < page->types.count; i++) {
        start_paragraph(&text);
        fx_text_print(&text, "type %s\n    %s\n", page->types.items[i]->name,
                      page->types.items[i]->doc);
    }
    if (page->index.count)
        print_index(&text, page);
    return (FxBytes){text.data, text.size};
}
