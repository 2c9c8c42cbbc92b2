/* Adds to a kernel's module the float controls that a driver offers. A module may declare only
 * those, so a pack's modules have none. */
#ifndef FX_RUNTIME_VULKAN_FLOAT_CONTROLS_H
#define FX_RUNTIME_VULKAN_FLOAT_CONTROLS_H

#include "base/text.h"

#include <stdbool.h>

typedef struct {
    bool round_to_even, keep_specials, flush_to_zero;
} FxFloatControls;

/* Gives a new module, which the caller frees. The old one may be any bytes at any alignment: what
 * is not a whole sequence of instructions with one compute entry point is FX_BAD_INPUT. */
FxStatus fx_vulkan_add_float_controls(FxBytes module, FxFloatControls controls, uint32_t **words,
                                      size_t *count, FxError *error);

#endif
