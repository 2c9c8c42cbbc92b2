/* Joins small passes into one SPIR-V module, which a single workgroup runs from end to end with a
 * barrier after each.
 *
 * Its parameters are the passes' own, each from a row of four words. Its storage buffers are all
 * those that they use, once each. It takes only the instructions that fxc emits. */
#ifndef FX_RUNTIME_VULKAN_LINK_H
#define FX_RUNTIME_VULKAN_LINK_H

#include "runtime/vulkan/program.h"

enum {
    FX_LINK_MAX_PASSES = 64
};

/* The parameters of a fill or a copy. Its count is where a kernel has its extent. */
enum {
    FX_LINK_TARGET = FX_SPIRV_EXTENT + 1,
    FX_LINK_SOURCE, /* or the word of a fill */
    FX_LINK_TRANSFER_WORDS = FX_SPIRV_EXTENT + 4,
};

typedef struct {
    const FxDeviceKernel *kernel; /* of one dimension; null for a fill or a copy */
    uint16_t row;
    bool flush;
    /* The module's buffer for each of its own: a kernel's report and then its bindings, or a
     * transfer's target and then any source. */
    uint8_t buffer_count;
    uint8_t buffers[FX_VULKAN_MAX_STORAGE + 4]; /* so that there is no padding to compare */
} FxLinkedPass;

typedef struct {
    const FxLinkedPass *passes;
    uint32_t count;
    uint32_t rows, buffer_count;
    uint32_t group; /* invocations */
} FxLinking;

FxStatus fx_vulkan_link(const FxLinking *linking, FxSpirv *module, FxError *error);

#endif
