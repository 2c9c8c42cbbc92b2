/* The top-level names of a scene and the library: which declaration each means, and the refusal of
 * declarations that reach themselves. */
#include "compiler/frontend/syntax/syntax.h"

#include <string.h>

enum {
    MAX_SHOWN = 8 /* names at each end of a cycle */
};

static FxOrigin side_of(const FxSource *source) {
    return source->origin == FX_FROM_LIBRARY ? FX_FROM_LIBRARY : FX_FROM_USER;
}

/* The user's names hide the library's from the user, and are hidden from the library. */
static FxSyntax *visible(FxSyntax *const pair[2], const FxSource *source) {
    FxSyntax *library = pair[FX_FROM_LIBRARY];
    if (side_of(source) == FX_FROM_LIBRARY)
        return library;
    if (pair[FX_FROM_USER])
        return pair[FX_FROM_USER];
    return library && !(library->flags & FX_IS_PRIVATE) ? library : NULL;
}

FxSyntax *fx_find_function(const FxName *name, const FxSource *source) {
    return visible(name->function, source);
}

FxSyntax *fx_find_value(const FxName *name, const FxSource *source) {
    return visible(name->value, source);
}

static void enter(FxDiagnostics *diagnostics, FxSyntax *declaration) {
    FxName *name = declaration->name;
    const FxOrigin side = side_of(declaration->span.source);
    if (declaration->kind == FX_SYNTAX_BROKEN) {
        declaration->flags |= FX_IS_FAULTY;
        if (name && !name->value[side])
            name->value[side] = declaration;
        return;
    }
    FxSyntax **entry = fx_declares_value(declaration) ? &name->value[side] : &name->function[side];
    if (!*entry || (*entry)->kind == FX_SYNTAX_BROKEN) {
        *entry = declaration;
    } else if (strcmp(name->text, "main") != 0 ||
               (*entry)->span.source == declaration->span.source) {
        /* A file with a `main` of its own may still be imported. */
        fx_report(diagnostics, declaration->name_span, "`%s` is declared twice", name->text);
        if (diagnostics->last_was_listed) /* finding a line takes time */
            fx_report_help(diagnostics, "rename this one, or the one at %s:%u",
                           (*entry)->span.source->path, fx_span_line((*entry)->name_span));
    }
}

static void report_cycle(FxDiagnostics *diagnostics, const FxSyntaxList *path,
                         const FxSyntax *use) {
    use->declaration->flags |= FX_IS_FAULTY; /* which is enough to stop the expansion */
    if (diagnostics->overflowed)
        return;
    uint32_t first = path->count - 1;
    while (path->items[first] != use->declaration)
        first--;
    FxText loop = fx_text(diagnostics->arena);
    bool is_recursion = true;
    for (uint32_t i = first; i < path->count; i++) {
        path->items[i]->flags |= FX_IS_FAULTY;
        is_recursion &= path->items[i]->kind == FX_SYNTAX_FUNCTION;
        if (i - first < MAX_SHOWN || path->count - i <= MAX_SHOWN)
            fx_text_print(&loop, "%s -> ", path->items[i]->name->text);
        else if (i - first == MAX_SHOWN)
            fx_text_print(&loop, "... -> ");
    }
    fx_report(diagnostics, use->span, "`%s` %s: %s%s", use->name->text,
              is_recursion ? "is recursive" : "is part of a cycle", loop.data, use->name->text);
    const FxSyntax *hidden =
        (is_recursion ? use->name->function : use->name->value)[FX_FROM_LIBRARY];
    if (hidden && hidden != use->declaration && !(hidden->flags & FX_IS_PRIVATE)) {
        fx_report_help(diagnostics, "this `%s` hides the library's; give it another name",
                       use->name->text);
        return;
    }
    fx_report_help(diagnostics, "%s",
                   is_recursion ? "a function cannot call itself; use a `for` loop"
                                : "a node cannot depend on itself; only a simulation carries a "
                                  "value from one step to the next");
}

static void find_cycles(FxDiagnostics *diagnostics, FxSyntax *declaration, FxSyntaxList *path) {
    if (declaration->flags & FX_IS_VISITED)
        return;
    declaration->flags |= FX_IS_VISITED | FX_IS_VISITING;
    FX_PUSH(diagnostics->arena, *path, declaration);
    for (uint32_t i = 0; i < declaration->uses.count; i++) {
        const FxSyntax *use = declaration->uses.items[i];
        if (use->declaration->flags & FX_IS_VISITING)
            report_cycle(diagnostics, path, use);
        else
            find_cycles(diagnostics, use->declaration, path);
    }
    path->count--;
    declaration->flags &= ~(uint32_t)FX_IS_VISITING;
}

void fx_resolve(FxNames *names, FxDiagnostics *diagnostics, const FxSyntaxList *declarations) {
    for (uint32_t i = 0; i < declarations->count; i++)
        enter(diagnostics, declarations->items[i]);
    for (uint32_t i = 0; i < declarations->count; i++)
        if (!(declarations->items[i]->flags & FX_IS_UNREAD))
            fx_resolve_declaration(names, diagnostics, declarations->items[i]);
    FxSyntaxList path = {0};
    for (uint32_t i = 0; i < declarations->count; i++)
        find_cycles(diagnostics, declarations->items[i], &path);
}
