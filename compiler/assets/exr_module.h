/* OpenEXR's C++ library behind a C interface. Its C library decodes neither DWA nor subsampled
 * chroma in version 3.1, and misreads RGBA halves. exr_module.cpp is a shared object that fxc
 * carries inside it, and loads for the first EXR. */
#ifndef FX_COMPILER_ASSETS_EXR_MODULE_H
#define FX_COMPILER_ASSETS_EXR_MODULE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Its last pixel is inside it. */
typedef struct {
    int32_t left, top, right, bottom;
} FxExrWindow;

/* The layer of a file that is its picture. */
typedef struct {
    FxExrWindow data, display;
    float chromaticities[4][2]; /* of red, green, blue and white */
    bool is_grey, has_alpha;
    struct FxExrReader *reader;
    char cause[256]; /* of the latest failure */
} FxExrLayer;

/* Reads the header. Close it whatever this gives. */
bool fx_exr_layer_open(FxExrLayer *layer, const void *bytes, size_t size);
/* A row of the data window as red or grey, green, blue and alpha. What it lacks is not written. */
bool fx_exr_layer_read(FxExrLayer *layer, int32_t y, float *row);
void fx_exr_layer_close(FxExrLayer *layer);

#ifdef __cplusplus
}
#endif

#endif
