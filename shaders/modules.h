/* The SPIR-V of this folder, as libfx carries it. */
#ifndef FX_SHADERS_MODULES_H
#define FX_SHADERS_MODULES_H

#include "base/file.h"

typedef struct {
    const char *name; /* as "fill.spv"; null after the last */
    size_t size;
} FxShaderModule;

extern const FxShaderModule fx_shader_modules[];
/* One file: the modules end to end, in that order, compressed with zstd. */
extern const FxEmbedded fx_shaders_joined[];

#endif
