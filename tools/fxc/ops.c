#include "tools/fxc/ops.h"

#include "compiler/frontend/spelling.h"
#include "tools/common/print.h"

#include <string.h>

enum {
    TEXT_WIDTH = 100
};

static void print_indented(FxText *text, const char *lines) {
    while (lines && *lines) {
        const int length = (int)strcspn(lines, "\n");
        fx_text_print(text, "%s%.*s\n", length ? "    " : "", length, lines);
        lines += length + (lines[length] != 0);
    }
}

static FxBytes as_text(FxArena *arena, const FxReference *reference, bool has_headings) {
    FxText text = fx_text(arena);
    for (uint32_t i = 0; i < reference->count; i++) {
        const FxReferenceEntry *entry = &reference->items[i];
        fx_text_print(&text, "%s", i ? "\n" : "");
        if (has_headings && (!i || entry->file != entry[-1].file))
            fx_text_print(&text, "// %s: %s\n\n", entry->file, entry->topic);
        fx_text_print(&text, "%s\n", fx_reference_signature(arena, entry, TEXT_WIDTH));
        print_indented(&text, entry->doc);
    }
    return (FxBytes){text.data, text.size};
}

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

static FxBytes as_json(FxArena *arena, const FxReference *reference) {
    FxJson json = fx_json_begin(arena);
    fx_json_open(&json, "operators", '[');
    for (uint32_t i = 0; i < reference->count; i++) {
        const FxReferenceEntry *entry = &reference->items[i];
        fx_json_open(&json, NULL, '{');
        fx_json_string(&json, "name", entry->name);
        fx_json_string(&json, "kind", entry->kind);
        fx_json_string(&json, "qualifier", entry->qualifier);
        fx_json_string(&json, "type", entry->type);
        fx_json_string(&json, "value", entry->value);
        fx_json_string(&json, "file", entry->file);
        fx_json_string(&json, "doc", entry->doc);
        fx_json_open(&json, "parameters", '[');
        for (uint32_t k = 0; k < entry->parameters.count; k++)
            add_parameter(&json, &entry->parameters.items[k]);
        fx_json_close(&json, ']');
        fx_json_close(&json, '}');
    }
    fx_json_close(&json, ']');
    return fx_json_end(&json);
}

/* A function and a value may share a name. */
static FxStatus keep_named(FxReference *reference, const char *name, FxError *error) {
    FxSpelling spelling = {.word = name};
    uint32_t kept = 0;
    for (uint32_t i = 0; i < reference->count; i++) {
        fx_spelling_offer(&spelling, reference->items[i].name);
        if (strcmp(reference->items[i].name, name) == 0)
            reference->items[kept++] = reference->items[i];
    }
    reference->count = kept;
    if (kept)
        return FX_OK;
    if (spelling.best)
        return FX_FAIL(error, FX_BAD_INPUT, "there is no operator `%s`; did you mean `%s`?", name,
                       spelling.best);
    return FX_FAIL(error, FX_BAD_INPUT, "there is no operator `%s`; fxc --ops lists them all",
                   name);
}

FxStatus fx_ops_describe(FxArena *arena, const char *name, FxOpsForm form, FxBytes *result,
                         FxError *error) {
    FxReference reference = fx_reference(arena);
    if (name)
        FX_TRY(keep_named(&reference, name, error));
    *result = form == FX_OPS_JSON  ? as_json(arena, &reference)
              : form == FX_OPS_MAN ? fx_ops_manual(arena, &reference)
                                   : as_text(arena, &reference, !name);
    return FX_OK;
}
