/* Errors and warnings with their places. They accumulate, so that one run reports them all. */
#ifndef FX_COMPILER_FRONTEND_DIAGNOSTICS_H
#define FX_COMPILER_FRONTEND_DIAGNOSTICS_H

#include "compiler/frontend/source.h"

typedef struct {
    FxSpan span;
    const char *message;
    const char *help; /* what to do about it, or null */
    bool is_warning;
    bool marks_unused; /* which an editor shows faded */
} FxDiagnostic;

typedef struct {
    FxArena *arena;
    FX_LIST(FxDiagnostic) list;
    uint32_t reports; /* of errors, counting repeats and others that are not listed */
    bool last_was_listed;
    bool overflowed;
} FxDiagnostics;

void fx_report(FxDiagnostics *diagnostics, FxSpan span, const char *format, ...) FX_PRINTF(3);
/* Gives the last report its suggestion. */
void fx_report_help(FxDiagnostics *diagnostics, const char *format, ...) FX_PRINTF(2);
/* Makes the last report a warning. */
void fx_report_as_warning(FxDiagnostics *diagnostics, bool marks_unused);

/* In source order: `file:line:column: error: ...`, the line, a caret, the suggestion. */
const char *fx_diagnostics_text(FxDiagnostics *diagnostics);

uint32_t fx_span_line(FxSpan span);

#endif
