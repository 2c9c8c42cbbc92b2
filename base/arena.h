/* Arenas: zeroed memory that is freed all at once, and lists that grow in them. */
#ifndef FX_BASE_ARENA_H
#define FX_BASE_ARENA_H

#include "api/basics.h"

#define FX_COUNT_OF(array) (sizeof(array) / sizeof *(array))

typedef struct FxArenaBlock FxArenaBlock;

typedef struct FxCleanup FxCleanup;
struct FxCleanup {
    FxCleanup *next;
    void (*run)(FxCleanup *cleanup);
};

/* All zero is an empty arena. An arena belongs to one thread at a time. */
typedef struct {
    FxArenaBlock *blocks;
    char *next;
    size_t left;
    FxCleanup *cleanups;
    void (*exhausted)(void); /* must not return; without one, exhaustion aborts */
} FxArena;

/* Null when memory runs out. The runtime uses only this. */
void *fx_arena_try(FxArena *arena, size_t count, size_t size);
/* Never null. The compiler uses this, and its driver sets `exhausted`. */
void *fx_arena_alloc(FxArena *arena, size_t count, size_t size) __attribute__((returns_nonnull));
void *fx_arena_copy(FxArena *arena, const void *items, size_t count, size_t size);
char *fx_arena_string(FxArena *arena, const char *text, size_t length);
/* Gives back the pages of an allocation that nothing will read again, if it is a large one. */
void fx_arena_retire(void *memory, size_t size);
/* Has `run` called when the arena is freed, the latest first. `cleanup` lies in the arena. */
void fx_arena_defer(FxArena *arena, FxCleanup *cleanup, void (*run)(FxCleanup *cleanup));
void fx_arena_free(FxArena *arena);

#define FX_NEW(arena, type, count) ((type *)fx_arena_alloc(arena, count, sizeof(type)))

#define FX_LIST(type)      \
    struct {               \
        type *items;       \
        uint32_t count;    \
        uint32_t capacity; \
    }

typedef FX_LIST(uint32_t) FxWords;

void *fx_list_grow(FxArena *arena, void *items, uint32_t count, uint32_t *capacity, size_t size);

/* Appends to an FX_LIST. The item's expression must not itself append to that list. */
#define FX_PUSH(arena, list, ...)                                                            \
    do {                                                                                     \
        if ((list).count == (list).capacity)                                                 \
            (list).items = fx_list_grow(arena, (list).items, (list).count, &(list).capacity, \
                                        sizeof(__typeof__(*(list).items)));                  \
        (list).items[(list).count] = (__VA_ARGS__);                                          \
        (list).count++;                                                                      \
    } while (0)

#endif
