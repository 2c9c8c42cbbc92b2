#include "base/pages.h"

#include <stdint.h>
#include <sys/mman.h>

enum {
    PAGE = 64 << 10 /* a multiple of every small page */
};

static size_t whole_pages(size_t size) {
    return (size + PAGE - 1) / PAGE * PAGE;
}

/* A huge page must start at a multiple of its size, so this maps extra and gives the ends back. */
void *fx_pages_map(size_t size) {
    size = whole_pages(size);
    char *start =
        mmap(NULL, size + FX_HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED)
        return NULL;
    const size_t skipped = -(uintptr_t)start % FX_HUGE_PAGE;
    if (skipped > 0)
        munmap(start, skipped);
    munmap(start + skipped + size, FX_HUGE_PAGE - skipped);
    madvise(start + skipped, size, MADV_HUGEPAGE);
    return start + skipped;
}

void fx_pages_unmap(void *pages, size_t size) {
    munmap(pages, whole_pages(size));
}

bool fx_pages_are_available(size_t size) {
    void *const pages = fx_pages_map(size);
    if (pages)
        fx_pages_unmap(pages, size);
    return pages != NULL;
}
