/* Diagnostics as JSON, for CI and for editors that run the compiler. */
#include "tools/common/print.h"
#include "tools/fxc/jobs.h"

#include <math.h>

static void add_place(FxJson *json, const char *line, const char *column, const FxSource *source,
                      uint32_t offset) {
    const bool is_placed = source && source->origin != FX_FROM_SETTING;
    const FxPlace place = is_placed ? fx_source_place(source, offset) : (FxPlace){0};
    fx_json_number(json, line, is_placed ? (double)place.line : NAN);
    fx_json_number(json, column, is_placed ? (double)place.column : NAN);
}

static void add_diagnostic(FxJson *json, const char *path, const FxDiagnostic *diagnostic) {
    const FxSpan span = diagnostic->span;
    fx_json_open(json, NULL, '{');
    fx_json_string(json, "severity", diagnostic->is_warning ? "warning" : "error");
    fx_json_string(json, "file", span.source ? span.source->path : path);
    add_place(json, "line", "column", span.source, span.start);
    add_place(json, "end_line", "end_column", span.source, span.end);
    fx_json_string(json, "message", diagnostic->message);
    fx_json_string(json, "help", diagnostic->help);
    fx_json_close(json, '}');
}

FxBytes fx_report_json(FxArena *arena, const char *path, const FxDiagnostics *found,
                       const char *failure, bool is_ok) {
    FxJson json = fx_json_begin(arena);
    fx_json_bool(&json, "ok", is_ok);
    fx_json_bool(&json, "truncated", found->overflowed);
    fx_json_open(&json, "diagnostics", '[');
    for (uint32_t i = 0; i < found->list.count; i++)
        add_diagnostic(&json, path, &found->list.items[i]);
    if (failure)
        add_diagnostic(&json, path, &(FxDiagnostic){.message = failure});
    fx_json_close(&json, ']');
    return fx_json_end(&json);
}
