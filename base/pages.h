/* Memory straight from the system, for what is large. */
#ifndef FX_BASE_PAGES_H
#define FX_BASE_PAGES_H

#include <stdbool.h>
#include <stddef.h>

enum {
    FX_HUGE_PAGE = 2 << 20
};

/* Zeros that start at a huge page and cost nothing until they are used, or null. */
void *fx_pages_map(size_t size);
void fx_pages_unmap(void *pages, size_t size);
/* Whether so many bytes could be mapped now. */
bool fx_pages_are_available(size_t size);

#endif
