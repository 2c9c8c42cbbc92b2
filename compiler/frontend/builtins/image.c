/* The built-in functions that import pictures. */
#include "compiler/assets/image/form.h"
#include "compiler/frontend/builtins/asset_parts.h"
#include "compiler/ir/lower/lower.h"

static FxStatus import_image(FxImport *import, const FxValue **value) {
    FxExpander *expander = import->expander;
    const FxImageFile file = {expander->arena, import->path,
                              import->content, (uint32_t)import->numbers[0],
                              &import->error,  .layer = import->text};
    FxStill still;
    const FxStatus status = fx_image_import(&file, &still);
    for (uint32_t i = 0; i < still.companions.count; i++)
        fx_load_note(expander->loader, still.companions.items[i]);
    FX_TRY(status);
    import->warning = still.warning;
    const FxSize kept = still.texture.size;
    if (!still.is_drawing && (kept.width < still.size.width || kept.height < still.size.height))
        import->warning =
            fx_format(expander->arena, "it is %u x %u pixels, and was reduced to %u x %u",
                      still.size.width, still.size.height, kept.width, kept.height);
    *value = fx_import_still(import, &still);
    return FX_OK;
}

static const FxValue *read_image(FxExpander *expander, const FxBuiltinCall *call) {
    FxImport import = {.expander = expander};
    if (!fx_import_find(&import, call->arguments[0]))
        return &fx_poison;
    const FxImageForm *form = fx_image_form(import.path, import.content);
    import.reads_beside = form && form->reader == FX_READ_AS_SVG;
    if (import.reads_beside)
        import.numbers[0] = fx_import_number(expander, call->arguments[1]);
    if (*call->arguments[2]->text.name->text)
        import.text = call->arguments[2]->text.name->text;
    return fx_import_with(&import, call->arguments[0], import_image);
}

static const FxValue *by_default(FxExpander *expander, const FxBuiltinCall *call) {
    const FxRef ref = call->arguments[0]->number.parts[0];
    const FxNode *node = fx_node(expander->graph, ref);
    FxScalar scalar;
    FxError error;
    if (node->rate > FX_RATE_CONSTANT || node->free ||
        fx_graph_evaluate(expander->graph, ref, &scalar, &error) != FX_OK)
        return &fx_none;
    return fx_value_scalar(expander->arena, FX_AS_FLOAT,
                           fx_graph_constant(expander->graph, FX_FLOAT, scalar));
}

static const FxValue *is_same_number(FxExpander *expander, const FxBuiltinCall *call) {
    return fx_int(expander,
                  call->arguments[0]->number.parts[0] == call->arguments[1]->number.parts[0]);
}

const FxBuiltin fx_image_builtins[] = {
    {"read_image", read_image},
    {"by_default", by_default},
    {"is_same_number", is_same_number},
    {0},
};
