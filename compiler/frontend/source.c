#include "compiler/frontend/source.h"

#include "base/hash.h"

#include <string.h>

enum {
    FIRST_BUCKET_COUNT = 1 << 14
};

static void append_utf8(FxText *text, uint32_t code) {
    char bytes[4];
    const uint32_t size = fx_utf8_encode(code, bytes);
    fx_text_append(text, bytes, size);
}

static FxBytes from_utf16(FxArena *arena, const uint8_t *bytes, size_t size, size_t high) {
    FxText text = fx_text(arena);
    uint32_t lead = 0;
    for (size_t i = 0; i + 1 < size; i += 2) {
        const uint32_t unit = (uint32_t)bytes[i + high] << 8 | bytes[i + 1 - high];
        if (unit >> 10 == 0x37 && lead)
            append_utf8(&text, 0x10000 + ((lead & 0x3ff) << 10) + (unit & 0x3ff));
        else if (unit >> 10 != 0x36)
            append_utf8(&text, unit);
        lead = unit >> 10 == 0x36 ? unit : 0;
    }
    return (FxBytes){text.data, text.size};
}

/* A scene starts with ASCII, so a zero byte among its first two means UTF-16 even with no mark. */
static FxBytes to_utf8(FxArena *arena, FxBytes bytes) {
    const uint8_t *data = bytes.data;
    if (bytes.size < 2)
        return bytes;
    if ((data[0] == 0xff && data[1] == 0xfe) || (data[0] && !data[1]))
        return from_utf16(arena, data, bytes.size, 1);
    if ((data[0] == 0xfe && data[1] == 0xff) || (!data[0] && data[1]))
        return from_utf16(arena, data, bytes.size, 0);
    return bytes;
}

FxSource *fx_source_decode(FxArena *arena, const char *path, FxBytes bytes, FxOrigin origin) {
    bytes = to_utf8(arena, bytes);
    const char *data = bytes.data;
    char *text = FX_NEW(arena, char, bytes.size + 1);
    uint32_t size = 0;
    const bool marked = bytes.size >= 3 && memcmp(data, "\xef\xbb\xbf", 3) == 0;
    for (size_t i = marked ? 3 : 0; i < bytes.size; i++) {
        if (data[i] != '\r')
            text[size++] = data[i];
        else if (i + 1 == bytes.size || data[i + 1] != '\n')
            text[size++] = '\n';
    }
    FxSource *source = FX_NEW(arena, FxSource, 1);
    *source = (FxSource){.path = path, .text = text, .size = size, .origin = origin};
    return source;
}

FxPlace fx_source_place(const FxSource *source, uint32_t offset) {
    const char *end = source->text + offset;
    const char *start = source->text;
    uint32_t line = 1;
    for (const char *stop; (stop = memchr(start, '\n', (size_t)(end - start))); start = stop + 1)
        line++;
    return (FxPlace){line, 1 + fx_utf8_count(start, (size_t)(end - start)),
                     (uint32_t)(start - source->text)};
}

FxNames fx_names_new(FxArena *arena) {
    return (FxNames){.arena = arena,
                     .buckets = FX_NEW(arena, FxName *, FIRST_BUCKET_COUNT),
                     .bucket_count = FIRST_BUCKET_COUNT};
}

static FxName **bucket_of(const FxNames *names, const char *text, size_t length) {
    return &names->buckets[fx_hash(text, length).low & (names->bucket_count - 1)];
}

static void add_buckets(FxNames *names) {
    names->bucket_count *= 4;
    names->buckets = FX_NEW(names->arena, FxName *, names->bucket_count);
    for (uint32_t i = 0; i < names->all.count; i++) {
        FxName *name = names->all.items[i];
        FxName **bucket = bucket_of(names, name->text, strlen(name->text));
        name->next = *bucket;
        *bucket = name;
    }
}

FxName *fx_name_sized(FxNames *names, const char *text, size_t length) {
    if (names->all.count > names->bucket_count)
        add_buckets(names);
    FxName **bucket = bucket_of(names, text, length);
    for (FxName *name = *bucket; name; name = name->next)
        if (strncmp(name->text, text, length) == 0 && !name->text[length])
            return name;
    FxName *name = FX_NEW(names->arena, FxName, 1);
    name->text = fx_arena_string(names->arena, text, length);
    name->next = *bucket;
    *bucket = name;
    FX_PUSH(names->arena, names->all, name);
    return name;
}

FxName *fx_name(FxNames *names, const char *text) {
    return fx_name_sized(names, text, strlen(text));
}
