/* A document's diagnostics: those of `fxc --check`, but a file need not have a `main`. */
#include "compiler/compile.h"
#include "tools/fxc/lsp/answers.h"

#include <string.h>

/* The protocol's DiagnosticSeverity and DiagnosticTag. */
enum {
    SEVERITY_ERROR = 1,
    SEVERITY_WARNING = 2,
    TAG_UNNECESSARY = 1
};

/* The root's import of a file; failing that, its first that leads there. */
static FxSpan import_of(const FxLoader *loader, const FxSource *source) {
    const FxSyntaxList *imports = &loader->root->module->imports;
    for (uint32_t i = 0; i < imports->count; i++)
        if (imports->items[i]->module == source->module)
            return imports->items[i]->span;
    for (uint32_t i = 0; source->module && i < imports->count; i++)
        if (fx_leads_to(imports->items[i]->module, source->module))
            return imports->items[i]->span;
    return (FxSpan){loader->root, 0, 0};
}

static void write_related(FxWorkspace *workspace, FxJson *json, const FxDiagnostic *diagnostic) {
    const char *uri = fx_workspace_uri(workspace, json->text.arena, diagnostic->span.source);
    if (!uri)
        return;
    fx_json_open(json, "relatedInformation", '[');
    fx_json_open(json, NULL, '{');
    fx_json_open(json, "location", '{');
    fx_json_string(json, "uri", uri);
    fx_span_write(json, "range", diagnostic->span);
    fx_json_close(json, '}');
    fx_json_string(json, "message", diagnostic->message);
    fx_json_close(json, '}');
    fx_json_close(json, ']');
}

/* An error in another file may be there only for this one's calls, so it is shown in this one. */
static void write_diagnostic(FxWorkspace *workspace, const FxLoader *loader, FxJson *json,
                             const FxDiagnostic *diagnostic) {
    const FxSpan span = diagnostic->span;
    const bool is_here = span.source == loader->root;
    FxText message = fx_text(loader->arena);
    fx_json_open(json, NULL, '{');
    if (!is_here) {
        fx_text_print(&message, "in %s:%u: ", basename(span.source->path), fx_span_line(span));
        write_related(workspace, json, diagnostic);
    }
    fx_text_print(&message, "%s", diagnostic->message);
    if (diagnostic->help)
        fx_text_print(&message, "\nhelp: %s", diagnostic->help);
    fx_span_write(json, "range", is_here ? span : import_of(loader, span.source));
    fx_json_number(json, "severity", diagnostic->is_warning ? SEVERITY_WARNING : SEVERITY_ERROR);
    fx_json_string(json, "source", "fxc");
    fx_json_string(json, "message", message.data);
    if (diagnostic->marks_unused) {
        fx_json_open(json, "tags", '[');
        fx_json_number(json, NULL, TAG_UNNECESSARY);
        fx_json_close(json, ']');
    }
    fx_json_close(json, '}');
}

/* The library's functions are only checked when a scene calls them. */
static void check(FxLoader *loader) {
    if (loader->root->origin == FX_FROM_LIBRARY) {
        fx_resolve(loader);
        return;
    }
    const FxSyntax *main = fx_frontend_finish(loader) == FX_OK ? fx_load_main(loader) : NULL;
    FxProgram program;
    FxError error;
    if (main && fx_compile(loader->result->graph, FX_STAGE_KERNELS, 0, &program, &error) != FX_OK)
        fx_report(&loader->diagnostics, main->name_span, "%s", error.message);
}

FxJson fx_diagnose(FxWorkspace *workspace, FxArena *arena, const FxDocument *document) {
    FxJson json = fx_wire_notification(arena, "textDocument/publishDiagnostics");
    fx_json_open(&json, "params", '{');
    fx_json_string(&json, "uri", document->uri);
    fx_json_number(&json, "version", document->version);
    fx_json_open(&json, "diagnostics", '[');
    if (document->text.size) {
        FxLoader *loader = fx_workspace_load(workspace, arena, document, true);
        check(loader);
        for (uint32_t i = 0; i < loader->diagnostics.list.count; i++)
            write_diagnostic(workspace, loader, &json, &loader->diagnostics.list.items[i]);
    }
    fx_json_close(&json, ']');
    fx_json_close(&json, '}');
    return json;
}
