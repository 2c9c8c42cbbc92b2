#include "runtime/cpu/memory.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    HUGE_PAGE = 2 << 20,
    PAGE = 64 << 10, /* a multiple of every small page */
    LARGE = HUGE_PAGE / 2,
};

/* A huge page must start at a multiple of its size, so this maps extra and gives the ends back. */
static void *map_large(size_t size) {
    char *start =
        mmap(NULL, size + HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED)
        return NULL;
    const size_t skipped = -(uintptr_t)start % HUGE_PAGE;
    if (skipped > 0)
        munmap(start, skipped);
    munmap(start + skipped + size, HUGE_PAGE - skipped);
    madvise(start + skipped, size, MADV_HUGEPAGE);
    return start + skipped;
}

static void *allocate_small(size_t size) {
    void *data = aligned_alloc(FX_CACHE_LINE, size);
    return data ? memset(data, 0, size) : NULL;
}

FxStatus fx_memory_reserve(FxMemory *memory, size_t size, FxError *error) {
    if (size <= memory->size)
        return FX_OK;
    fx_memory_free(memory);
    const size_t unit = size > LARGE ? PAGE : FX_CACHE_LINE;
    const size_t rounded = (size + unit - 1) / unit * unit;
    void *data = rounded > LARGE ? map_large(rounded) : allocate_small(rounded);
    if (!data)
        return FX_FAIL(error, FX_MACHINE, "out of memory: the CPU device needs %zu more bytes",
                       size);
    *memory = (FxMemory){data, rounded};
    return FX_OK;
}

void fx_memory_free(FxMemory *memory) {
    if (memory->size > LARGE)
        munmap(memory->data, memory->size);
    else
        free(memory->data);
    *memory = (FxMemory){0};
}

uint64_t fx_memory_installed(void) {
    return (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
}
