/* Sizes in bytes, and how much memory this process can take before the system stops it. */
#ifndef FX_RUNTIME_MEMORY_H
#define FX_RUNTIME_MEMORY_H

#include <stdint.h>

/* The least of the machine's free memory, the limits of the process's control groups, and its own
 * resource limits. UINT64_MAX if nothing can be learnt. */
uint64_t fx_memory_available(void);

/* These two stop at UINT64_MAX. */
uint64_t fx_size_add(uint64_t a, uint64_t b);
uint64_t fx_size_of(uint32_t length, uint32_t columns);

typedef struct {
    char text[32];
} FxSizeText;

/* For people: "312 bytes", "1.50 GiB". */
FxSizeText fx_size_text(uint64_t bytes);

#endif
