/* The reference for programs. */
#include "tools/fxc/ops/ops.h"

#include "tools/common/print.h"

static void add_parameter(FxJson *json, const FxReferenceParameter *parameter) {
    fx_json_open(json, NULL, '{');
    fx_json_string(json, "name", parameter->name);
    fx_json_string(json, "qualifier", parameter->qualifier);
    fx_json_string(json, "type", parameter->type);
    fx_json_string(json, "default", parameter->fallback);
    fx_json_string(json, "min", parameter->low);
    fx_json_string(json, "max", parameter->high);
    fx_json_string(json, "doc", parameter->note);
    fx_json_close(json, '}');
}

static void add_entry(FxJson *json, const FxReferenceEntry *entry, const char *section) {
    fx_json_open(json, NULL, '{');
    fx_json_string(json, "name", entry->name);
    fx_json_string(json, "kind", entry->kind);
    fx_json_string(json, "qualifier", entry->qualifier);
    fx_json_string(json, "type", entry->type);
    fx_json_string(json, "value", entry->value);
    fx_json_string(json, "min", entry->low);
    fx_json_string(json, "max", entry->high);
    fx_json_string(json, "file", entry->file);
    fx_json_string(json, "module", entry->module);
    fx_json_string(json, "section", section);
    fx_json_string(json, "import", entry->import);
    fx_json_string(json, "doc", entry->doc);
    fx_json_string(json, "example", entry->example);
    fx_json_open(json, "parameters", '[');
    for (uint32_t i = 0; i < entry->parameters.count; i++)
        add_parameter(json, &entry->parameters.items[i]);
    fx_json_close(json, ']');
    fx_json_open(json, "signature_imports", '[');
    for (uint32_t i = 0; i < entry->shown.count; i++)
        fx_json_string(json, NULL, entry->shown.items[i]);
    fx_json_close(json, ']');
    fx_json_close(json, '}');
}

static void add_entries(FxJson *json, const FxOpsSections *sections) {
    for (uint32_t i = 0; i < sections->count; i++)
        for (uint32_t k = 0; k < sections->items[i].entries.count; k++)
            add_entry(json, &sections->items[i].entries.items[k], sections->items[i].title);
}

static void add_named(FxJson *json, const char *name, const char *doc) {
    fx_json_open(json, NULL, '{');
    fx_json_string(json, "name", name);
    fx_json_string(json, "doc", doc);
    fx_json_close(json, '}');
}

/* A program has no need of an index, so a folder that is asked for comes with all its entries. */
FxBytes fx_ops_json(FxArena *arena, const FxOpsPage *page) {
    FxJson json = fx_json_begin(arena);
    fx_json_open(&json, "operators", '[');
    add_entries(&json, &page->sections);
    add_entries(&json, &page->index);
    fx_json_close(&json, ']');
    fx_json_open(&json, "types", '[');
    for (uint32_t i = 0; i < page->types.count; i++)
        add_named(&json, page->types.items[i]->name, page->types.items[i]->doc);
    fx_json_close(&json, ']');
    fx_json_open(&json, "modules", '[');
    for (uint32_t i = 0; i < page->index.count; i++)
        add_named(&json, page->index.items[i].title, page->index.items[i].doc);
    fx_json_close(&json, ']');
    return fx_json_end(&json);
}
