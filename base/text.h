/* Text and bytes that grow in an arena. */
#ifndef FX_BASE_TEXT_H
#define FX_BASE_TEXT_H

#include "base/arena.h"
#include "base/error.h"

#include <stdarg.h>

typedef struct {
    const void *data;
    size_t size;
} FxBytes;

/* Start one as `FxText text = fx_text(arena)`. `data` always ends with a zero byte. */
typedef struct {
    FxArena *arena;
    char *data;
    size_t size;
    size_t capacity;
} FxText;

FxText fx_text(FxArena *arena);
void fx_text_append(FxText *text, const void *data, size_t size);
void fx_text_print(FxText *text, const char *format, ...) FX_PRINTF(2);
void fx_text_vprint(FxText *text, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));
char *fx_format(FxArena *arena, const char *format, ...) FX_PRINTF(2);

#endif
