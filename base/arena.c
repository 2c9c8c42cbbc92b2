#include "base/arena.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* Under AddressSanitizer each allocation is a block of its own, so that overruns are seen. */
#ifndef __has_feature
#define __has_feature(feature) 0
#endif
#if defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer)
enum {
    BLOCK_SIZE = 0
};
#else
enum {
    BLOCK_SIZE = 256 * 1024
};
#endif
/* An arena that has grown past a few blocks takes ones that hold huge pages. Faulting in small
 * pages would be a third of a compile. */
enum {
    ALIGNMENT = 16,
    HUGE_PAGE = 2 * 1024 * 1024,
    LARGE_BLOCK_SIZE = 8 * HUGE_PAGE
};

struct FxArenaBlock {
    FxArenaBlock *next;
    size_t total; /* the size of this and all after it */
    _Alignas(ALIGNMENT) char bytes[];
};

static char *add_block(FxArena *arena, size_t size) {
    FxArenaBlock *block = calloc(1, sizeof *block + size);
    if (!block)
        return NULL;
#ifdef MADV_HUGEPAGE
    const size_t unaligned = -(uintptr_t)block->bytes % HUGE_PAGE;
    if (size >= unaligned + HUGE_PAGE)
        madvise(block->bytes + unaligned, (size - unaligned) / HUGE_PAGE * HUGE_PAGE,
                MADV_HUGEPAGE);
#endif
    block->total = size + (arena->blocks ? arena->blocks->total : 0);
    block->next = arena->blocks;
    arena->blocks = block;
    return block->bytes;
}

void *fx_arena_try(FxArena *arena, size_t count, size_t size) {
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 2)
        return NULL;
    const bool is_large = BLOCK_SIZE && arena->blocks && arena->blocks->total >= HUGE_PAGE / 2;
    const size_t block_size = is_large ? LARGE_BLOCK_SIZE : BLOCK_SIZE;
    if (bytes >= block_size / 4)
        return add_block(arena, bytes);
    bytes = (bytes + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    if (!arena->next || bytes > arena->left) {
        arena->next = add_block(arena, block_size);
        if (!arena->next)
            return NULL;
        arena->left = block_size;
    }
    void *memory = arena->next;
    arena->next += bytes;
    arena->left -= bytes;
    return memory;
}

void *fx_arena_alloc(FxArena *arena, size_t count, size_t size) {
    void *memory = fx_arena_try(arena, count, size);
    if (memory)
        return memory;
    if (arena->exhausted)
        arena->exhausted();
    abort();
}

void *fx_arena_copy(FxArena *arena, const void *items, size_t count, size_t size) {
    void *copy = fx_arena_alloc(arena, count, size);
    if (count)
        memcpy(copy, items, count * size);
    return copy;
}

char *fx_arena_string(FxArena *arena, const char *text, size_t length) {
    char *copy = fx_arena_alloc(arena, length + 1, 1);
    if (length)
        memcpy(copy, text, length);
    return copy;
}

void fx_arena_retire(void *memory, size_t size) {
    const size_t unaligned = -(uintptr_t)memory % HUGE_PAGE;
    if (size >= unaligned + HUGE_PAGE)
        madvise((char *)memory + unaligned, (size - unaligned) / HUGE_PAGE * HUGE_PAGE,
                MADV_DONTNEED);
}

void fx_arena_free(FxArena *arena) {
    while (arena->blocks) {
        FxArenaBlock *block = arena->blocks;
        arena->blocks = block->next;
        free(block);
    }
    arena->next = NULL;
    arena->left = 0;
}

void *fx_list_grow(FxArena *arena, void *items, uint32_t count, uint32_t *capacity, size_t size) {
    const size_t wanted = count < UINT32_MAX / 2 ? (size_t)count * 2 + 4 : SIZE_MAX;
    void *grown = fx_arena_alloc(arena, wanted, size);
    if (count)
        memcpy(grown, items, count * size);
    *capacity = (uint32_t)wanted;
    return grown;
}
