/* The refusal of declarations that reach themselves. */
#include "compiler/frontend/names/load.h"

#include <string.h>

enum {
    MAX_SHOWN = 8 /* names at each end of a cycle */
};

void fx_print_cycle_link(FxText *text, const char *name, uint32_t place, uint32_t length) {
    if (place < MAX_SHOWN || length - place <= MAX_SHOWN)
        fx_text_print(text, "%s -> ", name);
    else if (place == MAX_SHOWN)
        fx_text_print(text, "... -> ");
}

static bool calls_simulate(const FxSyntax *declaration) {
    for (uint32_t i = 0; i < declaration->uses.count; i++)
        if (strcmp(declaration->uses.items[i]->name->text, "simulate") == 0)
            return true;
    return false;
}

static const char *cycle_help(bool is_recursion, bool has_simulation) {
    if (is_recursion)
        return "a function cannot call itself; use a `for` loop";
    if (has_simulation)
        return "a simulation cannot read itself, or one that reads it; make one simulation, give "
               "each emitter a `group`, and test `other.group` in `neighbors(radius)`";
    return "a node cannot depend on itself; only a simulation carries a value from one step to the "
           "next";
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
    bool has_simulation = false;
    for (uint32_t i = first; i < path->count; i++) {
        path->items[i]->flags |= FX_IS_FAULTY;
        is_recursion &= path->items[i]->kind == FX_SYNTAX_FUNCTION;
        has_simulation |= calls_simulate(path->items[i]);
        fx_print_cycle_link(&loop, fx_outer_name(path->items[i])->text, i - first,
                            path->count - first);
    }
    fx_report(diagnostics, use->span, "`%s` %s: %s%s", use->name->text,
              is_recursion ? "is recursive" : "is part of a cycle", loop.data,
              fx_outer_name(use->declaration)->text);
    const FxSyntax *hidden = fx_find_in_prelude(fx_home(use), use->name,
                                                is_recursion ? FX_FUNCTION_NAME : FX_VALUE_NAME);
    if (hidden && hidden != use->declaration) {
        const char *alias;
        const char *import = fx_suggest_import(fx_home(use), fx_home(hidden), &alias);
        fx_report_help(diagnostics,
                       "this `%s` hides the library's; give it another name, or add `%s` and "
                       "write `%s.%s`",
                       use->name->text, import, alias, use->name->text);
        return;
    }
    fx_report_help(diagnostics, "%s", cycle_help(is_recursion, has_simulation));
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

void fx_refuse_cycles(FxLoader *loader) {
    FxSyntaxList path = {0};
    for (uint32_t i = 0; i < loader->declarations.count; i++)
        find_cycles(&loader->diagnostics, loader->declarations.items[i], &path);
}
