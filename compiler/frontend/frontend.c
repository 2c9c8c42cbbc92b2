#include "compiler/frontend/frontend.h"

#include "compiler/frontend/expand/expander.h"
#include "compiler/ir/optimise/dictionaries.h"
#include "compiler/ir/optimise/on_demand.h"

/* Every node of the user's is expanded, used or not, so that its errors show. The `main` of an
 * imported file is no part of the scene. */
static FxStatus expand(FxLoader *loader) {
    FxExpander expander = fx_expander_new(loader);
    for (uint32_t i = 0; i < loader->declarations.count; i++) {
        FxSyntax *declaration = loader->declarations.items[i];
        if (declaration->name && declaration->span.source->origin == FX_FROM_USER &&
            !fx_is_imported_main(declaration))
            fx_expand_declaration(&expander, declaration);
    }
    fx_export(&expander);
    fx_finish_params(&expander);
    if (expander.has_machine_fault)
        return FX_MACHINE;
    if (loader->diagnostics.reports)
        return expander.has_bad_setting ? FX_BAD_USAGE : FX_BAD_INPUT;
    fx_resolve_dictionaries(expander.graph);
    fx_drop_undemanded(expander.graph);
    loader->result->graph = expander.graph;
    return FX_OK;
}

FxStatus fx_frontend_finish(FxLoader *loader) {
    FxStatus status = FX_BAD_INPUT;
    if (!loader->is_incomplete) {
        fx_resolve(loader);
        status = expand(loader);
        if (loader->options->warns)
            fx_warn(loader);
    }
    loader->result->diagnostics = fx_diagnostics_text(&loader->diagnostics);
    loader->result->loader = loader;
    loader->result->found = loader->diagnostics;
    return status;
}

FxStatus fx_frontend_run(FxArena *arena, const FxFrontendOptions *options,
                         FxFrontendResult *result) {
    *result = (FxFrontendResult){0};
    FxLoader *loader = FX_NEW(arena, FxLoader, 1);
    *loader = fx_loader_new(arena, options, result);
    fx_load(loader);
    return fx_frontend_finish(loader);
}
