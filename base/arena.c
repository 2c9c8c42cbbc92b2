#include "base/arena.h"

#include "base/pages.h"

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
enum {
    ALIGNMENT = 16,
    FIRST_BLOCK_SIZE = 4 * 1024,
    LARGE_BLOCK_SIZE = 8 * FX_HUGE_PAGE
};

struct FxArenaBlock {
    FxArenaBlock *next;
    size_t total; /* the size of this and all after it */
    _Alignas(ALIGNMENT) char bytes[];
};

/* calloc may clear all of a large block, most of which is never used. */
static bool is_mapped(size_t size) {
    return BLOCK_SIZE != 0 && size >= FX_HUGE_PAGE;
}

static char *add_block(FxArena *arena, size_t size) {
    size += sizeof(FxArenaBlock);
    FxArenaBlock *block = is_mapped(size) ? fx_pages_map(size) : calloc(1, size);
    if (!block)
        return NULL;
    block->total = size + (arena->blocks ? arena->blocks->total : 0);
    block->next = arena->blocks;
    arena->blocks = block;
    return block->bytes;
}

/* A brief arena has little to zero. One that has grown past a few blocks takes ones that hold huge
 * pages, since faulting in small ones would be a third of a compile. */
static size_t next_block_size(const FxArena *arena) {
    const size_t total = arena->blocks ? arena->blocks->total : 0;
    if (BLOCK_SIZE == 0)
        return 0;
    if (total >= FX_HUGE_PAGE / 2)
        return LARGE_BLOCK_SIZE;
    return total >= BLOCK_SIZE ? BLOCK_SIZE : total + FIRST_BLOCK_SIZE;
}

static void *take(FxArena *arena, size_t bytes) {
    bytes = (bytes + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    void *memory = arena->next;
    arena->next += bytes;
    arena->left -= bytes;
    return memory;
}

__attribute__((noinline)) static void *take_from_new_block(FxArena *arena, size_t bytes) {
    const size_t block_size = next_block_size(arena) & ~(size_t)(ALIGNMENT - 1);
    if (bytes >= block_size / 4)
        return bytes > SIZE_MAX / 2 ? NULL : add_block(arena, bytes);
    char *block = add_block(arena, block_size);
    if (!block)
        return NULL;
    arena->next = block;
    arena->left = block_size;
    return take(arena, bytes);
}

void *fx_arena_try(FxArena *arena, size_t count, size_t size) {
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes))
        return NULL;
    return bytes < arena->left ? take(arena, bytes) : take_from_new_block(arena, bytes);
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
    const size_t unaligned = -(uintptr_t)memory % FX_HUGE_PAGE;
    if (size >= unaligned + FX_HUGE_PAGE)
        madvise((char *)memory + unaligned, (size - unaligned) / FX_HUGE_PAGE * FX_HUGE_PAGE,
                MADV_DONTNEED);
}

void fx_arena_defer(FxArena *arena, FxCleanup *cleanup, void (*run)(FxCleanup *cleanup)) {
    *cleanup = (FxCleanup){arena->cleanups, run};
    arena->cleanups = cleanup;
}

void fx_arena_free(FxArena *arena) {
    for (; arena->cleanups; arena->cleanups = arena->cleanups->next)
        arena->cleanups->run(arena->cleanups);
    while (arena->blocks) {
        FxArenaBlock *block = arena->blocks;
        arena->blocks = block->next;
        const size_t size = block->total - (block->next ? block->next->total : 0);
        if (is_mapped(size))
            fx_pages_unmap(block, size);
        else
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
