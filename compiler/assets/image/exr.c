/* An EXR as a picture. */
#include "base/exr/loader.h"
#include "compiler/assets/image/color_space.h"
#include "compiler/assets/image/form.h"
#include "compiler/assets/image/rows.h"

#include <string.h>

/* Which is newer than OpenEXR 3.3, and so a damaged header to it. */
static bool is_htj2k(FxBytes content) {
    static const char tag[] = "compression\0compression\0\1\0\0";
    const uint8_t *const found = memmem(content.data, content.size - 1, tag, sizeof tag);
    return found && (found[sizeof tag] == 10 || found[sizeof tag] == 11);
}

static FxStatus open_layer(const FxExrModule *module, const FxImageFile *file,
                           const FxImageForm *form, FxExrLayer *layer, FxStill *still) {
    if (!module->fx_exr_layer_open(layer, file->content.data, file->content.size, file->layer))
        return strstr(layer->cause, "ompression") && is_htj2k(file->content)
                   ? FX_FAIL(file->error, FX_BAD_INPUT,
                             "it is an EXR in HTJ2K, which is not read; save it with ZIP or PIZ")
                   : fx_image_refuse(file, form, layer->cause);
    if (file->layer && strcmp(file->layer, layer->name) != 0)
        return FX_FAIL(file->error, FX_BAD_INPUT, "it has no layer \"%s\"; %s%s", file->layer,
                       *layer->names ? "it has " : "its only layer has no name", layer->names);
    if (layer->is_guess)
        still->warning =
            fx_format(file->arena, "its layer \"%s\" is shown; choose among %s with `layer`",
                      layer->name, layer->names);
    return FX_OK;
}

static FxStatus read_layer(const FxExrModule *module, const FxImageFile *file,
                           const FxImageForm *form, FxExrLayer *layer, FxStill *still) {
    FX_TRY(open_layer(module, file, form, layer, still));
    const FxSize size = {layer->width, layer->height};
    FX_TRY(fx_image_check_size(file, size.width, size.height));
    FxChromaticities chromaticities;
    for (int i = 0; i < 8; i++)
        chromaticities.xy[i / 2][i % 2] = layer->chromaticities[i / 2][i % 2];
    const FxGamut gamut = fx_gamut_of(&chromaticities);
    FxImageRows rows = fx_image_rows_begin(file->arena, size, 1, FX_TEXELS_HALVES, still);
    for (uint32_t y = 0; y < size.height; y++) {
        if (!module->fx_exr_layer_read(layer, y, (float *)rows.light))
            return fx_image_refuse(file, form, layer->cause);
        for (uint32_t x = 0; x < size.width; x++) {
            FxLight light = rows.light[x];
            for (int c = 0; c < 4; c++)
                light[c] = fx_finite_sample(light[c]);
            rows.light[x] = fx_gamut_apply(&gamut, light);
        }
        fx_image_rows_add_light(&rows);
    }
    return FX_OK;
}

FxStatus fx_image_read_exr(const FxImageFile *file, const FxImageForm *form, FxStill *still) {
    FxExrModule module;
    FX_TRY(fx_exr_module_load(&module, file->error));
    FxExrLayer layer;
    const FxStatus status = read_layer(&module, file, form, &layer, still);
    module.fx_exr_layer_close(&layer);
    return status;
}
