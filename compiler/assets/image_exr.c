/* An EXR as a picture: its display window, in which all outside the data window is empty. Its
 * colours are premultiplied already. */
#include "base/file.h"
#include "compiler/assets/color_space.h"
#include "compiler/assets/exr_module.h"
#include "compiler/assets/image_form.h"
#include "compiler/assets/image_rows.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

extern const FxEmbedded fx_exr_module[];

#define CALLS(X) X(fx_exr_layer_open) X(fx_exr_layer_read) X(fx_exr_layer_close)

typedef struct {
    CALLS(FX_SYMBOL_POINTER)
} Module;

/* The descriptor stays open, since the loader knows the module by its path. */
static FxStatus load_module(Module *module, FxError *error) {
    static char path[32];
    if (!path[0]) {
        const FxBytes code = fx_exr_module[0].content;
        const int descriptor = memfd_create("fx-exr", MFD_CLOEXEC);
        if (descriptor < 0 || write(descriptor, code.data, code.size) != (ssize_t)code.size)
            return FX_FAIL(error, FX_MACHINE, "the reader of EXR cannot be loaded: %s",
                           strerror(errno));
        snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);
    }
#define X(name) {#name, offsetof(Module, name)},
    static const FxLibrarySymbol symbols[] = {CALLS(X)};
#undef X
    return fx_library_load("that needs OpenEXR", &(const char *){path}, 1, symbols,
                           FX_COUNT_OF(symbols), module, error);
}

static FxStatus measure(const FxImageFile *file, FxExrWindow window, FxSize *size) {
    const int64_t width = (int64_t)window.right - window.left + 1;
    const int64_t height = (int64_t)window.bottom - window.top + 1;
    *size = (FxSize){(uint32_t)width, (uint32_t)height};
    return fx_image_check_size(file, width, height);
}

/* `data` is a row of the data window, or null. */
static void develop_row(const FxExrLayer *layer, const FxGamut *gamut, const FxLight *data,
                        const FxImageRows *rows) {
    for (uint32_t x = 0; x < rows->given.width; x++) {
        const int32_t at = layer->display.left + (int32_t)x;
        const bool has_data = data && at >= layer->data.left && at <= layer->data.right;
        FxLight light = has_data ? data[at - layer->data.left] : (FxLight){0};
        for (int c = 0; c < 4; c++)
            light[c] = fx_finite_sample(light[c]);
        light[3] = layer->has_alpha ? light[3] : 1;
        rows->light[x] = layer->is_grey ? (FxLight){light[0], light[0], light[0], light[3]}
                                        : fx_gamut_apply(gamut, light);
    }
}

static FxStatus read_layer(const Module *module, const FxImageFile *file, const FxImageForm *form,
                           FxExrLayer *layer, FxStill *still) {
    if (!module->fx_exr_layer_open(layer, file->content.data, file->content.size))
        return fx_image_refuse(file, form, layer->cause);
    FxSize size;
    FxSize data_size;
    FX_TRY(measure(file, layer->display, &size));
    FX_TRY(measure(file, layer->data, &data_size));
    FxChromaticities chromaticities;
    for (int i = 0; i < 8; i++)
        chromaticities.xy[i / 2][i % 2] = layer->chromaticities[i / 2][i % 2];
    const FxGamut gamut = fx_gamut_of(&chromaticities);
    FxImageRows rows = fx_image_rows_begin(file->arena, size, 1, FX_TEXELS_HALVES, still);
    FxLight *data = FX_NEW(file->arena, FxLight, data_size.width);
    for (uint32_t row = 0; row < size.height; row++) {
        const int32_t y = layer->display.top + (int32_t)row;
        const bool has_data = y >= layer->data.top && y <= layer->data.bottom;
        if (has_data && !module->fx_exr_layer_read(layer, y, (float *)data))
            return fx_image_refuse(file, form, layer->cause);
        develop_row(layer, &gamut, has_data ? data : NULL, &rows);
        fx_image_rows_add_light(&rows);
    }
    return FX_OK;
}

FxStatus fx_image_read_exr(const FxImageFile *file, const FxImageForm *form, FxStill *still) {
    Module module;
    FX_TRY(load_module(&module, file->error));
    FxExrLayer layer;
    const FxStatus status = read_layer(&module, file, form, &layer, still);
    module.fx_exr_layer_close(&layer);
    return status;
}
