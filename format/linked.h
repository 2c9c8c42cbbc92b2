/* The table that ends `fxc --emit c`, by which a program offers libfx the kernels built into it.
 * That output holds this text too, after the prelude. */
#ifndef FX_FORMAT_LINKED_H
#define FX_FORMAT_LINKED_H

#ifndef FX_FORMAT_NATIVE_H
#include "format/native.h"
#endif

#define FX_SPELLING(name) #name
#define FX_SPELLING_OF(macro) FX_SPELLING(macro)

typedef struct {
    uint64_t high, low; /* the hash of its IR */
    FxNativeKernel *run;
} FxLinkedKernel;

/* The first member stays first in every release. */
struct FxKernels {
    const char *convention; /* the spelling of FX_NATIVE_ENTRY */
    const char *target;     /* by name */
    uint32_t count;
    const FxLinkedKernel *items;
};

#endif
