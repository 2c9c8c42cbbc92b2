/* Loads the module that reads EXR, and with it OpenEXR, for the first such file. */
#ifndef FX_BASE_EXR_LOADER_H
#define FX_BASE_EXR_LOADER_H

#include "base/exr/module.h"
#include "base/library.h"

#define FX_EXR_CALLS(X) X(fx_exr_layer_open) X(fx_exr_layer_read) X(fx_exr_layer_close)

typedef struct {
    FX_EXR_CALLS(FX_SYMBOL_POINTER)
} FxExrModule;

FxStatus fx_exr_module_load(FxExrModule *module, FxError *error);

#endif
