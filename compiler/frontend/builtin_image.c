/* The built-in function that imports pictures. */
#include "compiler/assets/image.h"
#include "compiler/frontend/import.h"

static FxStatus import_image(FxImport *import, const FxValue **value) {
    FxTexture image;
    FX_TRY(fx_image_import(import->expander->arena, import->path, import->content, &image,
                           &import->error));
    *value = fx_import_image(import, &image);
    return FX_OK;
}

static const FxValue *read_image(FxExpander *expander, const FxBuiltinCall *call) {
    return fx_import_file(expander, call->arguments[0], import_image);
}

const FxBuiltin fx_image_builtins[] = {
    {"read_image", read_image},
    {0},
};
