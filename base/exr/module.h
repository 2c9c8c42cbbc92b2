/* OpenEXR's C++ library behind a C interface. Its C library decodes neither DWA nor subsampled
 * chroma in version 3.1, and misreads RGBA halves. module.cpp is a shared object that fxc
 * and fxplay carry inside them: see loader.h. */
#ifndef FX_BASE_EXR_MODULE_H
#define FX_BASE_EXR_MODULE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The layer of a file that is its picture. */
typedef struct {
    uint32_t width, height;     /* of the display window */
    float chromaticities[4][2]; /* of red, green, blue and white */
    const char *name;
    const char *names; /* of all the file's layers, as a list in words */
    bool is_guess;     /* another has as good a claim to be the picture */
    struct FxExrReader *reader;
    char cause[256]; /* of the latest failure */
} FxExrLayer;

/* Reads the header. With no name `wanted`, it chooses the layer. Close it whatever this gives. */
bool fx_exr_layer_open(FxExrLayer *layer, const void *bytes, size_t size, const char *wanted);
/* A row from the top, as premultiplied red, green, blue and alpha. All outside the data window is
 * empty. */
bool fx_exr_layer_read(FxExrLayer *layer, uint32_t y, float *row);
void fx_exr_layer_close(FxExrLayer *layer);

#ifdef __cplusplus
}
#endif

#endif
