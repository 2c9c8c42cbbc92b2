/* Warnings of the nodes and params that `main` does not reach. Such a node is most often a layer or
 * a force that was never put in its list. */
#include "compiler/frontend/load.h"

static void need(FxArena *arena, FxSyntaxList *needed, FxSyntax *declaration) {
    if (declaration->flags & FX_IS_NEEDED || declaration->span.source->origin != FX_FROM_USER)
        return;
    declaration->flags |= FX_IS_NEEDED;
    FX_PUSH(arena, *needed, declaration);
}

/* An imported file serves many scenes, so only the root's own declarations are judged. */
void fx_warn_of_unused(FxLoader *loader) {
    const FxSyntaxList *declarations = &loader->declarations;
    const FxSyntax *main = fx_load_main(loader);
    if (!main)
        return;
    FxSyntaxList needed = {0};
    for (uint32_t i = 0; i < declarations->count; i++) {
        FxSyntax *declaration = declarations->items[i];
        if (declaration == main || declaration->flags & FX_IS_MODIFIER ||
            declaration->name->text[0] == '_')
            need(loader->arena, &needed, declaration);
    }
    for (uint32_t i = 0; i < needed.count; i++)
        for (uint32_t k = 0; k < needed.items[i]->uses.count; k++)
            need(loader->arena, &needed, needed.items[i]->uses.items[k]->declaration);
    for (uint32_t i = 0; i < declarations->count; i++) {
        const FxSyntax *node = declarations->items[i];
        if (node->span.source != loader->root || node->flags & FX_IS_NEEDED ||
            (node->kind != FX_SYNTAX_NODE && node->kind != FX_SYNTAX_PARAM))
            continue;
        fx_report(&loader->diagnostics, node->name_span, "`%s` is not used by `main`",
                  node->name->text);
        fx_report_help(&loader->diagnostics,
                       "use it or remove it; or name it `_%s` if it is only there to inspect",
                       node->name->text);
        fx_report_as_warning(&loader->diagnostics);
    }
}
