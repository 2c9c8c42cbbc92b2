/* The numbers in a glTF: its buffers, their views, which meshoptimizer may have compressed, and the
 * accessors into those, which may be quantized or sparse. */
#ifndef FX_COMPILER_ASSETS_MODEL_GLTF_DATA_H
#define FX_COMPILER_ASSETS_MODEL_GLTF_DATA_H

#include "compiler/assets/model/source.h"

#include <cJSON.h>

enum {
    FX_GLTF_I8 = 5120,
    FX_GLTF_U8,
    FX_GLTF_I16,
    FX_GLTF_U16,
    FX_GLTF_U32 = 5125,
    FX_GLTF_FLOAT
};

/* One of the file's top-level arrays, for access by index. */
typedef struct {
    const char *name;
    cJSON **items;
    uint32_t count;
} FxGltfTable;

typedef struct {
    FxModelSource *source;
    cJSON *root;
    FxBytes binary; /* a GLB's own buffer */
    FxGltfTable buffers, views, accessors;
    FxBytes *buffer_contents, *view_contents; /* each null until it is needed */
    size_t decoded;                           /* bytes so far */
} FxGltf;

/* An accessor's elements, end to end. */
typedef struct {
    FxBytes bytes;
    size_t count, width; /* of elements, and of numbers in each */
} FxGltfArray;

#define FX_GLTF_DAMAGED(gltf, ...) \
    FX_FAIL((gltf)->source->error, FX_BAD_INPUT, "it is damaged: " __VA_ARGS__)

/* These take null for an object. A number that is absent is `fallback`, and one that is no count
 * is UINT32_MAX. A string that is absent is empty. */
cJSON *fx_gltf_get(const cJSON *object, const char *key);
cJSON *fx_gltf_extension(const cJSON *object, const char *name);
size_t fx_gltf_count(const cJSON *number, size_t fallback);
const char *fx_gltf_string(const cJSON *string);

FxGltfTable fx_gltf_table(const FxGltf *gltf, const char *name);
/* The place in a table that a number refers to. */
FxStatus fx_gltf_index(const FxGltf *gltf, const FxGltfTable *table, const cJSON *number,
                       size_t *index);

/* Call it once `source`, `root` and `binary` are set. */
void fx_gltf_open(FxGltf *gltf);
FxStatus fx_gltf_view(FxGltf *gltf, const cJSON *number, FxBytes *content);
/* `type` is FX_GLTF_FLOAT, FX_GLTF_U32 or FX_GLTF_U16. */
FxStatus fx_gltf_read(FxGltf *gltf, const cJSON *accessor, size_t type, FxGltfArray *array);

#endif
