#include "runtime/cpu/memory.h"

#include "base/pages.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    LARGE = FX_HUGE_PAGE / 2
};

static void *allocate_small(size_t size) {
    void *data = aligned_alloc(FX_CACHE_LINE, size);
    return data ? memset(data, 0, size) : NULL;
}

FxStatus fx_memory_reserve(FxMemory *memory, size_t size, FxError *error) {
    if (size <= memory->size)
        return FX_OK;
    fx_memory_free(memory);
    /* The tail of a large block gets a huge page too, if that wastes little. */
    const size_t unit = -size % FX_HUGE_PAGE <= size / 7 ? FX_HUGE_PAGE : FX_CACHE_LINE;
    const size_t rounded = (size + unit - 1) / unit * unit;
    void *data = rounded > LARGE ? fx_pages_map(rounded) : allocate_small(rounded);
    if (!data)
        return FX_FAIL(error, FX_MACHINE, "out of memory: the CPU device needs %zu more bytes",
                       size);
    *memory = (FxMemory){data, rounded};
    return FX_OK;
}

void fx_memory_enlarge_pages(FxMemory *memory) {
    const size_t padding = -memory->size % FX_HUGE_PAGE;
    if (memory->size < FX_HUGE_PAGE / 16 || !padding)
        return;
    const FxMemory huge = {fx_pages_map(memory->size + padding), memory->size + padding};
    if (!huge.data)
        return;
    memcpy(huge.data, memory->data, memory->size);
    fx_memory_free(memory);
    *memory = huge;
}

void fx_memory_free(FxMemory *memory) {
    if (memory->size > LARGE)
        fx_pages_unmap(memory->data, memory->size);
    else
        free(memory->data);
    *memory = (FxMemory){0};
}

uint64_t fx_memory_installed(void) {
    return (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
}
