#include "base/text.h"

#include <stdio.h>
#include <string.h>

static void reserve(FxText *text, size_t more) {
    if (text->size + more < text->capacity)
        return;
    text->capacity = (text->size + more) * 2 + 16;
    char *grown = fx_arena_alloc(text->arena, text->capacity, 1);
    if (text->size)
        memcpy(grown, text->data, text->size);
    text->data = grown;
}

FxText fx_text(FxArena *arena) {
    FxText text = {.arena = arena};
    reserve(&text, 0);
    return text;
}

void fx_text_append(FxText *text, const void *data, size_t size) {
    reserve(text, size);
    if (size)
        memcpy(text->data + text->size, data, size);
    text->size += size;
    text->data[text->size] = '\0';
}

void fx_text_vprint(FxText *text, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    const size_t room = text->capacity - text->size;
    const int length = vsnprintf(text->data + text->size, room, format, arguments);
    if (length > 0) {
        if ((size_t)length >= room) {
            reserve(text, (size_t)length);
            vsnprintf(text->data + text->size, (size_t)length + 1, format, again);
        }
        text->size += (size_t)length;
    }
    va_end(again);
}

void fx_text_print(FxText *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fx_text_vprint(text, format, arguments);
    va_end(arguments);
}

char *fx_format(FxArena *arena, const char *format, ...) {
    char most_fit[256] = ""; /* so that few are formatted twice */
    FxText text = {arena, most_fit, .capacity = sizeof most_fit};
    va_list arguments;
    va_start(arguments, format);
    fx_text_vprint(&text, format, arguments);
    va_end(arguments);
    return text.data == most_fit ? fx_arena_string(arena, most_fit, text.size) : text.data;
}
