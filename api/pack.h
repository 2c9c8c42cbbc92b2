/* A pack: a compiled scene, and what it tells of itself. Opening one runs none of its code.
 *
 * Playing never changes a pack, so any number of players and threads may share it. The strings and
 * handles that come from it last until it is closed. An index past a count gives null, or zeros. */
#ifndef FX_API_PACK_H
#define FX_API_PACK_H

#include "api/basics.h"

typedef struct FxPack FxPack;

/* A file of 16 MiB or more is mapped. If it is then written over, and not replaced by renaming, its
 * players fail, and the bytes of its assets are no longer its own. */
FxStatus fx_pack_open(const char *path, FxPack **pack, FxError *error);
/* The bytes must outlive the pack: they are copied only if they are not aligned to 8. `name` is for
 * messages. */
FxStatus fx_pack_open_memory(const void *data, size_t size, const char *name, FxPack **pack,
                             FxError *error);
/* Free its players first. Null is allowed. */
void fx_pack_close(FxPack *pack);
/* Whether some bytes start as a pack does, whatever its version or state. */
bool fx_is_pack(const void *data, size_t size);

/* What the output of `fxc --emit c` defines: `extern const FxKernels fx_kernels`. */
typedef struct FxKernels FxKernels;

/* Makes the CPU device run those kernels, and drops the pack's own native builds, so that it loads
 * no code. Call it before the pack has players: once, or once for each target that the program was
 * built for. Kernels that are not the pack's are FX_BAD_INPUT, and leave it as it was. */
FxStatus fx_pack_link(FxPack *pack, const FxKernels *kernels, FxError *error);

typedef struct {
    FxHash hashes[FX_HASH_CLASS_COUNT];
    bool has_build[FX_TARGET_COUNT];
    uint32_t param_count, output_count, asset_count, counter_count, system_count, kernel_count;
} FxPackInfo;

FxPackInfo fx_pack_info(const FxPack *pack);
/* Of the fxc that compiled the scene, such as "0.2.0". Null if the pack does not say: 0.1. */
const char *fx_pack_release(const FxPack *pack);
/* The files that the scene names, other than those whose names end in .fx. */
FxSourceFile fx_pack_source(const FxPack *pack, uint32_t index);

/* A value that the scene exposes. */
typedef struct {
    const char *name;
    const char *doc;
    const char *type; /* as the language spells it: "float", "vec3", "color", "enum" */
    const char *text; /* the value of one that is not a number or vector; else null */
    FxNotation notation;
    uint32_t width; /* components: 0 with `text`, else 1 to 4 */
    bool is_const;  /* compiled in, so it cannot be set */
    bool has_range;
    double low, high; /* inclusive, for each component */
    double values[4]; /* as compiled */
} FxParamInfo;

FxParamInfo fx_pack_param(const FxPack *pack, uint32_t index);
/* FX_NONE if there is none of that name. */
uint32_t fx_pack_find_param(const FxPack *pack, const char *name);

/* An image, model, font or track, as the compiler prepared it. */
typedef struct {
    const char *name;
    const void *data;
    size_t size;
} FxAssetInfo;

FxAssetInfo fx_pack_asset(const FxPack *pack, uint32_t index);
/* A counter that starts with "warning: " is worth showing when it is not zero. */
const char *fx_pack_counter_name(const FxPack *pack, uint32_t index);
/* A system is a simulation. */
const char *fx_pack_system_name(const FxPack *pack, uint32_t index);

/* Something that a player can compute: a few numbers, or an array with a column for each field.
 *
 * Every scene has "size" (two ints), "fps", "duration", "plan" and "image" (a two-dimensional array
 * of words whose bytes are sRGB red, green, blue and alpha, top row first). A node of the scene
 * that can be inspected is "node.NAME". */
typedef struct FxOutput FxOutput;
typedef struct FxField FxField;

typedef struct {
    const char *name;
    bool is_array;
    bool needs_device;
    uint32_t field_count;
} FxOutputInfo;

const FxOutput *fx_pack_output(const FxPack *pack, uint32_t index);
const FxOutput *fx_pack_find_output(const FxPack *pack, const char *name);
FxOutputInfo fx_output_info(const FxPack *pack, const FxOutput *output);
const FxField *fx_output_field(const FxOutput *output, uint32_t index);
const FxField *fx_output_find_field(const FxOutput *output, const char *name);
/* Of the component or column; empty for a lone number. */
const char *fx_field_name(const FxField *field);
FxNotation fx_field_notation(const FxField *field);

/* Something that a picture can hold for each pixel: a form of its colour, or an AOV. */
typedef struct {
    const char *name;
    bool is_aov;
    uint32_t field_count;      /* a pixel is this many 32-bit words */
    const char *const *fields; /* their names, in the output "image" */
} FxPlaneInfo;

/* Past the last one, the name is null. */
FxPlaneInfo fx_pack_plane(const FxPack *pack, uint32_t index);

#endif
