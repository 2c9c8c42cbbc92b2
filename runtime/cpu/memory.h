/* Zeroed memory for columns and scratch: aligned to cache lines, and in huge pages when large. */
#ifndef FX_RUNTIME_CPU_MEMORY_H
#define FX_RUNTIME_CPU_MEMORY_H

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

enum {
    FX_CACHE_LINE = 64
};

/* All zero holds nothing. */
typedef struct {
    void *data;
    size_t size;
} FxMemory;

/* Makes it hold at least `size` bytes. If it has to grow, it is all zeros again. */
FxStatus fx_memory_reserve(FxMemory *memory, size_t size, FxError *error);
/* Moves it to whole huge pages, unless it is tiny or there is no room. */
void fx_memory_enlarge_pages(FxMemory *memory);
void fx_memory_free(FxMemory *memory);

/* The bytes that the machine has, free or not. */
uint64_t fx_memory_installed(void);

#endif
